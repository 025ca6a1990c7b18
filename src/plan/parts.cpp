#include "plan/parts.hpp"

namespace pitchwise::plan {

void cut_rows(const RegionRef& region, std::size_t bytes, PartVisitor visit) {
  visit({region.src, region.dst, bytes, region.axes});
  visit({region.src + bytes, region.dst + bytes, region.width - bytes, region.axes});
}

void cut_axis(const RegionRef& region, std::size_t axis, PartVisitor visit) {
  const std::size_t extent = region.axes[axis].extent;
  for (const std::size_t first : {std::size_t{0}, extent / 2}) {
    Region half(region);
    half.narrow(axis, first, first == 0 ? extent / 2 : extent - first);
    half.fold();
    visit(half);
  }
}

void for_parts(const RegionRef& region, std::size_t most_bytes, std::size_t element_size,
               PartVisitor visit) {
  if (region.bytes() <= std::max(most_bytes, element_size)) return visit(region);
  const auto again = [&](const RegionRef& part) {
    for_parts(part, most_bytes, element_size, visit);
  };
  if (!region.axes.empty()) return cut_axis(region, region.axes.size() - 1, again);
  const std::size_t half = region.width / element_size / 2;
  cut_rows(region, (half < 16 ? half : half / 16 * 16) * element_size, again);
}

}  // namespace pitchwise::plan
