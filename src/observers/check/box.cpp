#include "observers/check/box.hpp"

#include "plan/overlap.hpp"

namespace pitchwise::check {
namespace {

using plan::Axis;
using plan::Side;

plan::Region region_of(const Box& box) {
  plan::Region region(box.start, box.start, box.width);
  const auto add = [&](std::size_t extent, std::size_t pitch) {
    const auto stride = static_cast<std::ptrdiff_t>(pitch);
    if (extent > 1) region.push({extent, stride, stride});
  };
  add(box.rows, box.pitch);
  add(box.slices, box.slice_pitch);
  return region;
}

void visit_folded(const plan::RegionRef& region, base::FunctionRef<const Box&> visit) {
  if (region.axes.size() > 2) {
    for (std::size_t step = 0; step < region.axes.back().extent; ++step) {
      visit_folded(region.at_step(step), visit);
    }
    return;
  }
  const auto axis = [&](std::size_t index) {
    return index < region.axes.size() ? region.axes[index] : Axis{1, 0, 0};
  };
  visit({region.dst, region.width, base::magnitude(axis(0).dst), axis(0).extent,
         base::magnitude(axis(1).dst), axis(1).extent});
}

}  // namespace

// For hash tables. XXH3 is no faster on these 48 bytes.
std::size_t Box::hash() const {
  std::size_t mixed = 0;
  for (const std::size_t part :
       {start, width, pitch + (rows << 32), slice_pitch + (slices << 32)}) {
    mixed = (mixed ^ (mixed >> 29) ^ part) * 0x9e3779b97f4a7c15;
  }
  return mixed ^ (mixed >> 32);
}

std::array<Box, 2> Box::halves(Address cut) const {
  if (contiguous()) return {of({start, cut}), of({cut, end()})};
  const auto count = slices > 1 ? &Box::slices : &Box::rows;
  const auto stride = slices > 1 ? &Box::slice_pitch : &Box::pitch;
  std::array parts{*this, *this};
  parts[0].*count /= 2;
  parts[1].*count -= parts[0].*count;
  parts[1].start += parts[0].*count * this->*stride;
  for (Box& part : parts) {
    if (part.*count == 1) part.*stride = 0;
  }
  return parts;
}

bool overlaps(const Box& a, const Box& b) {
  if (!a.bounds().meets(b.bounds())) return false;
  if (a.start == b.start || (a.contiguous() && b.contiguous())) return true;
  return plan::overlap(region_of(a), Side::destination, region_of(b), Side::destination) ==
         plan::Overlap::yes;
}

void for_each_box(const plan::RegionRef& region, Side side, base::FunctionRef<const Box&> visit) {
  if (region.axes.empty()) return visit({region.start(side), region.width});
  plan::Region end(region.start(side), region.start(side), region.width);
  for (const Axis& axis : region.axes) {
    if (axis.stride(side) != 0) end.push({axis.extent, axis.stride(side), axis.stride(side)});
  }
  end.fold();
  // The rows of a source may overlap.
  while (end.rank() > 0 && base::magnitude(end[0].dst) <= end.width) {
    const Axis axis = end.remove(0);
    end.width += (axis.extent - 1) * base::magnitude(axis.dst);
  }
  visit_folded(end, visit);
}

}  // namespace pitchwise::check
