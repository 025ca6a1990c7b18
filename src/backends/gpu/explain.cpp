#include "backends/gpu/explain.hpp"

#include <fmt/format.h>

#include <map>

#include "backends/gpu/job.hpp"
#include "backends/gpu/tuning.hpp"

namespace pitchwise::gpu {
namespace {

std::string words_for(Reason reason, const tuning::LinkThresholds& thresholds) {
  const std::size_t large = thresholds.large_piece_bytes >> 10;
  switch (reason) {
    case Reason::kernel_forced:
    case Reason::driver_forced:
    case Reason::overlap_preferred:
      return "it was asked for";
    case Reason::not_pitched:
      return "no single copy of the driver's has these strides";
    case Reason::on_device:
      return "within the device, one launch takes any number of entries and rows";
    case Reason::narrow_rows:
      return fmt::format("the copy engine is slow for rows under {} B", thresholds.wide_row_bytes);
    case Reason::small_pieces:
      return fmt::format("the copy engine is slow for many pieces under {} KiB", large);
    case Reason::out_of_reach:
      return "a kernel cannot reach pageable memory, arrays or other GPUs";
    case Reason::host_to_host:
      return "neither end is on the device";
    case Reason::lone_span:
      return "a single contiguous copy is the driver's best case";
    case Reason::large_piece:
      if (large == 0) return "in this direction the copy engine fills the link, and takes no SM";
      return fmt::format("from {} KiB on, the copy engine fills the link and takes no SM", large);
    case Reason::few_pieces:
      break;
  }
  return fmt::format("fewer than {} pieces are not worth a launch", thresholds.many_pieces);
}

std::string words_for(const Method& method) {
  constexpr std::array crews{"shared among blocks", "a warp each", "part of a warp each",
                             "a thread each"};
  const char* size_class = crews[method.size_class];
  if (method.move == Move::shifted) return fmt::format("realigned 16 B accesses, {}", size_class);
  if (method.move == Move::units)
    return fmt::format("{} B accesses, {}", 1 << method.unit, size_class);
  return fmt::format("transposed in {} x {} tiles, {}", tile_x, tile_y, size_class);
}

const char* name_of(MemorySpace space) {
  constexpr std::array names{"device memory", "managed memory", "pinned memory", "pageable memory",
                             "an array"};
  return names[static_cast<std::size_t>(space)];
}

std::string launch_of(const Encoder& table, unsigned cap) {
  const std::size_t bytes = table.words() * sizeof(U64);
  return fmt::format("launch    one, on {}; its table of {} B {}\n",
                     cap == 0 ? "all SMs" : fmt::format("at most {} SMs", cap), bytes,
                     table.words() <= many_words ? "goes among the parameters"
                                                 : "is uploaded, and a Plan keeps it there");
}

}  // namespace

std::string explain(const plan::BatchPlan& plan, Route route, GpuOptions gpu_options) {
  struct Total {
    std::size_t regions = 0;
    std::size_t bytes = 0;
  };
  std::map<std::pair<Reason, std::string>, Total> groups;
  Encoder table;
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < plan.regions.size(); ++index) {
    const plan::RegionRef region = plan.regions[index];
    const Reason reason = choose(region, route, plan.regions.size(), gpu_options);
    std::string how = is_pitched(region) ? "by its copy calls" : "packed first, or row by row";
    if (chooses_kernel(reason)) {
      how = words_for(method_for(region));
      // One too large to be real would only take long to cut up.
      if (region.bytes() >> 40 != 0) {
        base::fail(ErrorCode::not_supported, "no GPU holds {} bytes", region.bytes());
      }
      table.add_copy(region);
      bytes += region.bytes();
    }
    Total& total = groups[{reason, how}];
    ++total.regions;
    total.bytes += region.bytes();
  }

  std::string text = fmt::format("route     {} to {}\n", name_of(route.from), name_of(route.to));
  if (plan.writes_a_source) text += "overlap   both halves go through a temporary on the device\n";
  for (const auto& [group, total] : groups) {
    text += fmt::format("{}    {} region{} of {} B in all, {}\n  because {}\n",
                        chooses_kernel(group.first) ? "kernel" : "driver", total.regions,
                        total.regions == 1 ? "" : "s", total.bytes, group.second,
                        words_for(group.first, thresholds_of(route)));
  }
  if (table.empty()) return text;
  return text +
         launch_of(table, sm_cap(gpu_options, bytes, route.has(MemorySpace::pinned) ? bytes : 0));
}

}  // namespace pitchwise::gpu
