#include "harness/workload.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

namespace bench {

std::size_t Box::rows() const {
  std::size_t rows = 1;
  for (const Dim& dim : dims) rows *= dim.extent;
  return rows;
}

Box Box::reversed() const {
  Box box{to, from, width, dims};
  for (Dim& dim : box.dims) std::swap(dim.from, dim.to);
  return box;
}

std::optional<Pitched> Box::pitched() const {
  if (dims.size() > 2) return std::nullopt;
  const auto bytes = static_cast<std::ptrdiff_t>(width);
  const Dim row = dims.empty() ? Dim{1, bytes, bytes} : dims.back();
  const auto height = static_cast<std::ptrdiff_t>(row.extent);
  const Dim slice = dims.size() == 2 ? dims[0] : Dim{1, row.from * height, row.to * height};
  const auto fits = [&](std::ptrdiff_t pitch, std::ptrdiff_t stride) {
    return pitch >= bytes && stride % pitch == 0 && stride / pitch >= height;
  };
  if (!fits(row.from, slice.from) || !fits(row.to, slice.to)) return std::nullopt;
  const auto end = [](std::ptrdiff_t pitch, std::ptrdiff_t stride) {
    return Pitched::End{static_cast<std::size_t>(pitch), static_cast<std::size_t>(stride / pitch)};
  };
  return Pitched{row.extent, slice.extent, end(row.from, slice.from), end(row.to, slice.to)};
}

pitchwise::Copy Box::views(const std::byte* src, std::byte* dst) const {
  std::vector<std::size_t> shape;
  std::vector<std::ptrdiff_t> from_strides;
  std::vector<std::ptrdiff_t> to_strides;
  for (const Dim& dim : dims) {
    shape.push_back(dim.extent);
    from_strides.push_back(dim.from);
    to_strides.push_back(dim.to);
  }
  return {.from = pitchwise::View::untyped(src + from, width, shape, from_strides),
          .to = pitchwise::View::untyped(dst + to, width, shape, to_strides)};
}

std::pair<std::ptrdiff_t, std::ptrdiff_t> Box::offsets_of(std::size_t row) const {
  auto source = static_cast<std::ptrdiff_t>(from);
  auto destination = static_cast<std::ptrdiff_t>(to);
  for (std::size_t i = dims.size(); i-- > 0 && row > 0; row /= dims[i].extent) {
    const auto index = static_cast<std::ptrdiff_t>(row % dims[i].extent);
    source += index * dims[i].from;
    destination += index * dims[i].to;
  }
  return {source, destination};
}

std::size_t Workload::payload() const {
  std::size_t bytes = 0;
  for (const Box& box : boxes) bytes += box.rows() * box.width;
  return bytes;
}

bool Workload::is_spans() const {
  return boxes.size() > 1 &&
         std::ranges::all_of(boxes, [](const Box& box) { return box.dims.empty(); });
}

pitchwise::Batch Workload::batch(const std::byte* src, std::byte* dst) const {
  pitchwise::Batch entries;
  for (const Box& box : boxes) entries.add(box.views(src, dst));
  return entries;
}

std::pair<std::size_t, std::size_t> Workload::buffer_sizes() const {
  std::size_t source = 0;
  std::size_t destination = 0;
  for (const Box& box : boxes) {
    std::size_t source_end = box.from + box.width;
    std::size_t destination_end = box.to + box.width;
    for (const Dim& dim : box.dims) {
      if (dim.from > 0) source_end += (dim.extent - 1) * static_cast<std::size_t>(dim.from);
      if (dim.to > 0) destination_end += (dim.extent - 1) * static_cast<std::size_t>(dim.to);
    }
    source = std::max(source, source_end);
    destination = std::max(destination, destination_end);
  }
  return {source, destination};
}

void keep_matching(std::vector<Workload>& workloads, const std::vector<std::string>& texts) {
  if (texts.empty()) return;
  std::erase_if(workloads, [&](const Workload& workload) {
    return std::ranges::none_of(texts, [&](const std::string& text) {
      return workload.group == text || workload.name.find(text) != std::string::npos;
    });
  });
  if (workloads.empty()) {
    throw std::invalid_argument(fmt::format("no case matches \"{}\"", fmt::join(texts, ",")));
  }
}

}  // namespace bench
