#include "observers/trace/slice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "observers/journal.hpp"
#include "observers/sites/symbols.hpp"
#include "runtime/memory.hpp"
#include "runtime/module.hpp"
#include "runtime/observer.hpp"

namespace pitchwise::trace {
namespace {

std::string detail(const char* name, const std::string& text) {
  return fmt::format(R"(,"{}":{})", name, observers::json_string(text));
}

std::string memory_of(const runtime::AllocationRef& allocation) {
  if (!allocation) return "pageable memory";
  return allocation->device != nullptr ? describe(*allocation)
                                       : "memory that was read during the call";
}

std::string shape_of(const plan::RegionRef& region) {
  std::string text = fmt::format("{} B", region.width);
  for (const plan::Axis& axis : region.axes) text += fmt::format(" x {}", axis.extent);
  return text;
}

std::string end_of(const char* name, const plan::RegionRef& region, plan::Side side,
                   const runtime::AllocationRef& allocation) {
  std::string text = memory_of(allocation);
  const char* lead = ", strides";
  for (const plan::Axis& axis : region.axes) {
    text += fmt::format("{} {}", std::exchange(lead, ","), axis.stride(side));
  }
  return detail(name, text);
}

std::string word_details(const runtime::Word& word, std::uint64_t value) {
  return detail("word", fmt::format("{:#x}", word.address)) +
         detail("value", std::to_string(value));
}

struct Describe {
  Slice operator()(const runtime::Copy& copy) const {
    const plan::RegionRef region = copy.region.ref();
    return {"copy",
            detail("shape", shape_of(region)) +
                end_of("from", region, plan::Side::source, copy.src) +
                end_of("to", region, plan::Side::destination, copy.dst),
            region.bytes()};
  }
  Slice operator()(const runtime::BatchCopy& copies) const {
    const plan::RegionList& regions = copies.batch->regions;
    if (regions.empty()) return {};
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < regions.size(); ++index) bytes += regions[index].bytes();
    const std::string first = shape_of(regions[0]);
    return {"batch",
            detail("shape", regions.size() == 1 ? first
                                                : fmt::format("{} regions, the first of {}",
                                                              regions.size(), first)),
            bytes};
  }
  Slice operator()(const runtime::Fill& fill) const {
    const plan::RegionRef region = fill.region.ref();
    return {
        "fill",
        detail("shape", shape_of(region)) + end_of("to", region, plan::Side::destination, fill.dst),
        region.bytes()};
  }
  Slice operator()(const runtime::Launch& launch) const {
    const auto show = [](const base::Extent3& extent) {
      return fmt::format("{}", fmt::join(extent, " x "));
    };
    return {observers::demangled(launch.module->kernel(launch.kernel).name.c_str()),
            detail("grid", show(launch.shape.grid)) + detail("block", show(launch.shape.block))};
  }
  Slice operator()(const runtime::HostCall& /*call*/) const { return {"host function"}; }
  Slice operator()(const runtime::WaitValue& wait) const {
    return {"value seen", word_details(wait.word, wait.value)};
  }
  Slice operator()(const runtime::WriteValue& write) const {
    return {"value write", word_details(write.word, write.value)};
  }
  Slice operator()(const runtime::Dependency& after) const {
    if (!after.point.queue) return {};
    return {fmt::format("after {}", name_of(after.point.queue->tag))};
  }
  Slice operator()(const auto& /*bookkeeping*/) const { return {}; }
};

}  // namespace

Slice slice_of(const runtime::Command& command) { return std::visit(Describe{}, command); }

}  // namespace pitchwise::trace
