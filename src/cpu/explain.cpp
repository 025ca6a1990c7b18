// Says in words what the engine would do, by asking the functions that decide it.
#include <fmt/format.h>

#include "cpu/copy.hpp"
#include "cpu/passes.hpp"
#include "cpu/threads.hpp"
#include "cpu/tile.hpp"

namespace pitchwise::cpu {
namespace {

std::string line(std::string_view label, std::string_view text) {
  return fmt::format("{:<10}{}\n", label, text);
}

std::string amount(std::size_t bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  auto value = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; value >= 1024 && unit + 1 < units.size(); ++unit) value /= 1024;
  return fmt::format("{:.4g} {}", value, units[unit]);
}

std::string describe_shape(plan::RegionRef region) {
  if (region.axes.empty())
    return line("folds to", fmt::format("{} contiguous bytes", region.width));
  std::string text = line("folds to", fmt::format("{} rows of {} B, {} in all", region.rows(),
                                                  region.width, amount(region.bytes())));
  for (const plan::Axis& axis : region.axes) {
    text += line("", fmt::format("x {}, source stride {}, destination stride {}", axis.extent,
                                 axis.src, axis.dst));
  }
  return text;
}

std::string describe_schedule(Cost cost, Schedule schedule, const Tuning& tuning) {
  std::string mode = "which the L2 caches of its threads hold";
  if (schedule.mode == CacheMode::far) {
    mode =
        fmt::format("more than L2 holds ({} a thread), but under the {} from which stores stream",
                    amount(tuning.far_footprint), amount(tuning.streaming_footprint));
  } else if (schedule.mode == CacheMode::streaming) {
    mode = fmt::format("past the {} from which stores bypass the cache where they can",
                       amount(tuning.streaming_footprint));
  }
  std::string probe;
  if (schedule.probed) {
    probe = line("", schedule.mode == CacheMode::streaming
                         ? "unless either end is found in the cache when the copy starts"
                         : "but they stream if both ends are found uncached when the copy starts");
  }
  return line("touches", fmt::format("{} of cache lines, {}", amount(cost.footprint), mode)) +
         probe +
         line("threads",
              fmt::format("{} of {}: one for each {} of work, and this is {}", schedule.threads,
                          thread_count(), amount(tuning.work_per_thread), amount(cost.work)));
}

// The kernel's name, and the reason for it.
std::pair<std::string, std::string> describe_method(const Pass& pass) {
  const Cells& cells = pass.cells;
  switch (pass.method) {
    case Method::deinterleave:
      return {"de-interleave",
              fmt::format("the destination is packed, and source rows lie {} widths apart",
                          base::magnitude(cells.src_pitch) / cells.width)};
    case Method::spread:
      return {"spread",
              fmt::format("the source is packed, and destination rows lie {} widths apart",
                          base::magnitude(cells.dst_pitch) / cells.width)};
    case Method::split:
      return {"split",
              fmt::format("{} packed planes alternate in a packed source", cells.along_src.extent)};
    case Method::interleave:
      return {"interleave", fmt::format("{} packed planes alternate in a packed destination",
                                        cells.along_dst.extent)};
    case Method::repeat:
      return {"repeat", "the destination is packed, and all its rows are one of the source"};
    case Method::shuffle:
      return {"shuffle", "the destination is packed, and one load holds several source rows"};
    case Method::transpose:
      return {fmt::format("transpose in tiles of {} x {}", cells.tile->rows,
                          cells.tile->columns * cells.tile->layers.ref().rows()),
              "source and destination are dense along different axes"};
    case Method::rows:
      break;
  }
  if (cells.width > widest_narrow_row) return {"wide rows", "each row is a loop of vector moves"};
  return {"narrow rows", "rows of this width are moved with no loop of their own"};
}

std::string describe_passes(plan::RegionRef region, CacheMode mode, const Config& config) {
  std::string text;
  for_each_pass(region, mode, config, [&](const Pass& pass) {
    const auto [name, reason] = describe_method(pass);
    const std::size_t rows = pass.region.ref().rows() * pass.rows_per_cell;
    text += line("kernel", fmt::format("{} ({}), {} rows of {} B, {} {}, {} stores", name,
                                       config.kernels.target, rows, pass.cells.width, pass.stripes,
                                       pass.stripes == 1 ? "lane" : "lanes",
                                       pass.streaming ? "streaming" : "cached"));
    text += line("  because", reason);
    if (pass.blocked && pass.method != Method::transpose) {
      text += line("", fmt::format("it runs in blocks of {} rows, whose lines other axes reuse",
                                   pass.method == Method::shuffle ? pass.cells.along_dst.extent
                                                                  : pass.region[0].extent));
    }
    if (mode == CacheMode::streaming && !pass.streaming) {
      text += line("", "it writes too few whole lines at a time to stream");
    }
  });
  return text;
}

std::string describe_direct(plan::RegionRef region, const Config& config) {
  const Cost cost = cost_of(region, config.tuning);
  const Schedule schedule = schedule_for(cost, config.tuning);
  return describe_schedule(cost, schedule, config.tuning) +
         describe_passes(region, schedule.mode, config);
}

std::string describe_staged(plan::RegionRef region, const Config& config) {
  const plan::Staged staged = plan::stage_through(region, 0);
  return line("overlap", fmt::format("the ends share bytes, so they go through a temporary of {}",
                                     amount(region.bytes()))) +
         line("first", "into the temporary") + describe_direct(staged.in, config) +
         line("then", "out of it") + describe_direct(staged.out, config);
}

}  // namespace

std::string explain(plan::RegionRef region) {
  const Config& current = config();
  const std::string shape = describe_shape(region);
  switch (route_for(region, current.tuning)) {
    case Route::nothing:
      return shape + line("kernel", "none") + line("  because", "no byte would change");
    case Route::memmove:
      return shape + line("kernel", "the C library's memmove") +
             line("  because", plan::ends_overlap(region) ? "the ends overlap" : "it stays in L2");
    case Route::small:
      return shape +
             line("kernel", fmt::format("rows ({}), 1 thread, 1 lane, cached stores",
                                        current.kernels.target)) +
             line("  because",
                  "it stays in the cache, and is done sooner than other kernels are weighed");
    case Route::memmove_rows:
      return shape + line("kernel", "memmove for each row, in the safe order") +
             line("  because", "the ends overlap and have the same strides");
    case Route::staged:
      return shape + describe_staged(region, current);
    case Route::direct:
      break;
  }
  return shape + describe_direct(region, current);
}

std::string explain(const plan::BatchPlan& planned) {
  const plan::RegionList& batch = planned.regions;
  if (batch.size() == 1) return explain(batch[0]);
  const Config& current = config();
  std::size_t contiguous = 0;
  std::size_t largest = 0;
  for (std::size_t position = 0; position < batch.size(); ++position) {
    if (batch[position].axes.empty()) ++contiguous;
    if (batch[position].bytes() > batch[largest].bytes()) largest = position;
  }
  std::string text =
      line("joins to", fmt::format("{} regions, {} of them contiguous", batch.size(), contiguous));
  if (batch.empty()) return text;
  if (planned.writes_a_source) {
    return text + line("overlap", "a source is also written, so all go through a temporary");
  }
  const Cost cost = cost_of(planned, current.tuning);
  const Schedule schedule = schedule_for(cost, current.tuning);
  text += describe_schedule(cost, schedule, current.tuning);
  text += line("largest", "region:") + describe_shape(batch[largest]);
  if (joins_span_list(batch[largest], current.tuning)) {
    return text + line("kernel", fmt::format("list of spans ({})", current.kernels.target)) +
           line("  because", "short contiguous regions are fetched ahead of their turn");
  }
  return text + describe_passes(batch[largest], schedule.mode, current);
}

}  // namespace pitchwise::cpu
