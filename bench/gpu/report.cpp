#include "gpu/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "gpu/catalog.hpp"
#include "gpu/comparison.hpp"

namespace bench::gpu {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array peer_kinds{contiguous_name, driver_name, cub_name};
constexpr const char* row_format = "{:<34} {:>9} {:>8} {:>11} {:>8} {:>7}{}\n";

// Pitchwise's speed over that of the best peer of a kind, if one took part.
std::optional<double> ratio_to(const char* kind, const Timing& own, const Result& result) {
  const Timing* best = nullptr;
  for (const Timing& peer : result.timings) {
    if (!peer.name.starts_with(kind)) continue;
    if (best == nullptr || median(peer.seconds) < median(best->seconds)) best = &peer;
  }
  return best != nullptr ? std::optional(speed_ratio(own.seconds, best->seconds)) : std::nullopt;
}

std::vector<std::string> names_in(const Result& result) {
  std::vector<std::string> names;
  for (const Timing& timing : result.timings) {
    if (timing.name != contiguous_name) names.push_back(timing.name);
  }
  return names;
}

struct Threshold {
  const char* peer;
  double ratio;
};

std::vector<Threshold> thresholds_of(std::string_view group) {
  const Threshold level{driver_name, 0.95};
  if (group == "aligned") return {{contiguous_name, 0.9}, level};
  if (group == "odd") return {{contiguous_name, 0.8}, level};
  if (group == "boxes") return {{driver_name, 10}};
  if (group == "blocks") return {{contiguous_name, 0.85}, level};
  if (group == "spans") return {{cub_name, 1}, level};
  return {level};
}

// Format 1 of the JSON has these texts as its member "goals". The table gives only the ratios.
std::vector<std::string> threshold_texts(const Timing& own, const Result& result) {
  std::vector<std::string> texts;
  for (const auto& [peer, least] : thresholds_of(result.group)) {
    const std::optional<double> ratio = ratio_to(peer, own, result);
    const char* outcome = "not compared";
    if (ratio) outcome = *ratio >= least ? "met" : "MISSED";
    texts.push_back(fmt::format("{}x {} {}", least, peer, outcome));
  }
  return texts;
}

// Not the contiguous copy, which does other work. scripts/gpu-check counts these notes.
std::string note_on_faster_peers(const Timing& own, const Result& result) {
  std::vector<const char*> faster;
  for (const char* kind : {driver_name, cub_name}) {
    if (peer_is_faster(ratio_to(kind, own, result).value_or(1))) faster.push_back(kind);
  }
  return faster.empty() ? "" : fmt::format("  faster: {}", fmt::join(faster, ", "));
}

void print_timings(const Result& result) {
  for (const Timing& own : result.timings) {
    if (!is_pitchwise(own)) continue;
    const auto cell = [&](const char* kind) {
      const std::optional<double> ratio = ratio_to(kind, own, result);
      return ratio ? fmt::format("{:.2f}x", *ratio) : "-";
    };
    fmt::print(row_format, result.name + (own.name == planned_name ? " (plan)" : ""),
               fmt::format("{:.1f}", median(own.seconds) * 1e6),
               fmt::format("{:.1f}", gigabytes_per_second(result, own)), cell(contiguous_name),
               cell(driver_name), cell(cub_name), note_on_faster_peers(own, result));
  }
}

Json to_json(const Result& result, bool timed) {
  Json json{{"group", result.group},
            {"name", result.name},
            {"bytes", result.payload},
            {"verified", names_in(result)}};
  if (!timed) return json;
  for (const Timing& timing : result.timings) {
    Json entry{{"name", timing.name},
               {"seconds", median(timing.seconds)},
               {"gb_per_s", gigabytes_per_second(result, timing)}};
    if (is_pitchwise(timing)) {
      for (const char* kind : peer_kinds) {
        if (const auto ratio = ratio_to(kind, timing, result)) entry["ratios"][kind] = *ratio;
      }
      entry["goals"] = threshold_texts(timing, result);
    }
    json["timings"].push_back(entry);
  }
  return json;
}

}  // namespace

bool print_device(const Gpu& gpu) {
  const pitchwise::DeviceInfo info = gpu.device.info();
  if (info.software) {
    fmt::print(
        "{} is not a GPU: its driver is Pitchwise's drop-in, and the CPU does the work.\n"
        "Only the bytes are checked, since timings would say nothing of any GPU.\n",
        gpu.device.name());
  } else {
    fmt::print("{} is {}\n", gpu.device.name(), info.model);
  }
  return !info.software;
}

std::vector<Workload> workloads_for(const Gpu& gpu, const Options& options) {
  if (gpu.device.info().software) return standard_workloads(8);
  return standard_workloads(options.quick ? 2 : 1);
}

void run_and_report(const Gpu& gpu, std::span<const Workload> workloads,
                    std::span<const Implementation> implementations, const Options& options) {
  const pitchwise::DeviceInfo info = gpu.device.info();
  const bool timed = !info.software;
  const std::size_t rounds = timed ? options.rounds() : 0;
  Comparison comparison(gpu, workloads);

  if (options.json) {
    Json json{{"version", 1},
              {"pitchwise", pitchwise::info().version},
              {"device", gpu.device.name()},
              {"model", info.model},
              {"software", info.software},
              {"rounds", rounds}};
    for (const Workload& workload : workloads) {
      json["cases"].push_back(
          to_json(comparison.compare(workload, implementations, rounds), timed));
    }
    return fmt::print("{}\n", json.dump(1));
  }

  print_device(gpu);
  if (timed)
    fmt::print(row_format, "case", "us", "GB/s", contiguous_name, driver_name, cub_name, "");
  for (const Workload& workload : workloads) {
    const Result result = comparison.compare(workload, implementations, rounds);
    timed ? print_timings(result)
          : fmt::print("{:<34} right by {}\n", result.name, fmt::join(names_in(result), ", "));
    std::fflush(stdout);
  }
  if (timed) fmt::print("{}\n", ratio_legend);
  fmt::print("Every result equals that of a plain byte loop.\n");
}

}  // namespace bench::gpu
