#include "harness/report.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

namespace bench {
namespace {

struct PeerRatio {
  const Timing* own;
  const Timing* peer;
  double ratio;
};

std::vector<PeerRatio> peer_ratios(const Result& result) {
  std::vector<PeerRatio> ratios;
  for (const Timing& own : result.timings) {
    if (!is_pitchwise(own)) continue;
    const Timing* best = nullptr;
    for (const Timing& peer : result.timings) {
      if (is_pitchwise(peer) || peer.threads > own.threads) continue;
      if (best == nullptr || median(peer.seconds) < median(best->seconds)) best = &peer;
    }
    if (best == nullptr) continue;
    ratios.push_back({&own, best, speed_ratio(own.seconds, best->seconds)});
  }
  return ratios;
}

nlohmann::ordered_json to_json(const Result& result) {
  nlohmann::ordered_json json{{"group", result.group},
                              {"name", result.name},
                              {"bytes", result.payload},
                              {"verified", true}};
  for (const Timing& timing : result.timings) {
    json["timings"].push_back({{"name", timing.name},
                               {"threads", timing.threads},
                               {"seconds", median(timing.seconds)},
                               {"gb_per_s", gigabytes_per_second(result, timing)}});
  }
  for (const auto& [own, peer, ratio] : peer_ratios(result)) {
    json["ratios"].push_back({{"name", own->name},
                              {"threads", own->threads},
                              {"peer", peer->name},
                              {"peer_threads", peer->threads},
                              {"ratio", ratio}});
  }
  return json;
}

class Table {
 public:
  Table() { fmt::print(row_format, "case", "threads", "GB/s", "peer", "GB/s", "ratio", ""); }

  void add(const Result& result) {
    for (const auto& [own, peer, ratio] : peer_ratios(result)) {
      const bool planned = own->name == planned_name;
      fmt::print(row_format, result.name + (planned ? " (plan)" : ""), own->threads,
                 fmt::format("{:.2f}", gigabytes_per_second(result, *own)), peer->name,
                 fmt::format("{:.2f}", gigabytes_per_second(result, *peer)),
                 fmt::format("{:.2f}x", ratio),
                 peer_is_faster(ratio) ? "  faster: " + peer->name : "");
      if (!planned) logs_[own->threads].push_back(std::log(ratio));
    }
    std::fflush(stdout);
  }

  void finish() const {
    for (const auto& [threads, logs] : logs_) {
      if (logs.size() < 2) continue;
      const double mean =
          std::accumulate(logs.begin(), logs.end(), 0.0) / static_cast<double>(logs.size());
      fmt::print(row_format, "geometric mean", threads, "", "", "",
                 fmt::format("{:.2f}x", std::exp(mean)), "");
    }
    fmt::print("{}\nEvery result equals that of a plain byte loop.\n", ratio_legend);
  }

 private:
  static constexpr const char* row_format = "{:<34} {:>7} {:>7}  {:<10} {:>7} {:>7}{}\n";
  std::map<std::size_t, std::vector<double>> logs_;
};

// One line on a terminal, wiped when it goes out of scope.
class Progress {
 public:
  explicit Progress(const std::string& text) {
    if (shown_) fmt::print(stderr, "{}", text);
  }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (shown_) std::fputs("\r\033[K", stderr);
  }

 private:
  bool shown_ = isatty(STDERR_FILENO) != 0;
};

}  // namespace

void run_and_report(std::span<const Workload> workloads,
                    std::span<const Implementation> implementations, const Options& options) {
  Comparison comparison = [&] {
    const Progress progress("preparing memory");
    return Comparison(workloads, options.slack);
  }();
  const auto compare = [&](std::size_t index) {
    const Progress progress(
        fmt::format("[{}/{}] {}", index + 1, workloads.size(), workloads[index].name));
    return comparison.compare(workloads[index], implementations, options.rounds);
  };

  if (options.json) {
    const pitchwise::Info info = pitchwise::info();
    nlohmann::ordered_json json{{"version", 1},
                                {"pitchwise", info.version},
                                {"simd_target", info.simd_target},
                                {"rounds", options.rounds}};
    for (std::size_t i = 0; i < workloads.size(); ++i) json["cases"].push_back(to_json(compare(i)));
    fmt::print("{}\n", json.dump(1));
  } else {
    Table table;
    for (std::size_t i = 0; i < workloads.size(); ++i) table.add(compare(i));
    table.finish();
  }
}

}  // namespace bench
