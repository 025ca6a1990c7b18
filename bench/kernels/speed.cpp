// Kernels that have been compiled already.
#include <fmt/format.h>

#include <deque>
#include <set>
#include <utility>

#include "harness/rounds.hpp"
#include "runners.hpp"
#include "tables.hpp"

namespace bench {

KernelTimes compare_with_pocl(const Job& job, int launches_per_sample) {
  std::vector<std::function<void()>> calls;
  const auto add_call = [&](const auto& runner) {
    runner.run();
    runner.verify();
    calls.emplace_back([&runner, launches_per_sample] {
      for (int i = 0; i < launches_per_sample; ++i) runner.run();
    });
  };
  const OnPitchwise ours(job);
  const OnPitchwise resumable(job, {.vectorise = false});
  add_call(ours);
  add_call(resumable);
  const std::size_t equal = std::min(pitchwise::thread_count(), pocl_threads());
  const std::set<std::size_t> thread_counts{1, equal, pocl_threads()};
  std::deque<OnPocl> peers;
  for (const std::size_t threads : thread_counts) add_call(peers.emplace_back(job, threads));

  const Rounds rounds = time_calls(calls, 21);
  KernelTimes result{{},
                     {},
                     rounds.median_seconds(0) / launches_per_sample,
                     ours.mode(),
                     rounds.median_seconds(1) / launches_per_sample};
  for (std::size_t index = 2; const std::size_t threads : thread_counts) {
    const KernelTimes::Peer peer{threads, rounds.median_seconds(index) / launches_per_sample,
                                 rounds.ratio(0, index)};
    if (threads == equal) result.equal = peer;
    if (threads == 1 || peer.seconds < result.best.seconds) result.best = peer;
    ++index;
  }
  return result;
}

void time_kernels(std::string_view filter) {
  const std::pair<std::string_view, Job (*)()> rows[] = {
      {"saxpy, 4 Mi floats", saxpy_job},
      {"3D stencil, 160³", stencil_job},
      {"tiled transpose, 2048²", transpose_job},
      {"tiled matrix product, 512²", product_job},
      {"tree reduction, 4 Mi floats", reduction_job},
      {"histogram, 4 Mi values", histogram_job},
      {"expf and sinf, 4 Mi floats", waves_job},
      {"n-body step, 4,096 bodies", bodies_job}};
  bool started = false;
  for (const auto& [name, make] : rows) {
    if (name.find(filter) == std::string_view::npos) continue;
    if (!std::exchange(started, true)) {
      fmt::print(
          "| Kernel | PoCL at its best, ms (threads) | PoCL at equal threads, ms | Pitchwise, ms "
          "({} threads) | Ratio to best | Ratio at equal threads | Mode | Thread by thread, ms "
          "|\n"
          "|---|--:|--:|--:|--:|--:|---|--:|\n",
          pitchwise::thread_count());
    }
    const KernelTimes result = compare_with_pocl(make(), 1);
    fmt::print("| {} | {:.2f} ({}) | {:.2f} | {:.2f} | {:.2f} | {:.2f} | {} | {:.2f} |\n", name,
               result.best.seconds * 1e3, result.best.threads, result.equal.seconds * 1e3,
               result.seconds * 1e3, result.best.ratio, result.equal.ratio, result.mode,
               result.resumable_seconds * 1e3);
  }
  if (started) fmt::print("\n");
}

void time_warps(std::string_view filter) {
  const std::pair<std::string_view, Job (*)()> rows[] = {
      {"block sum whose last warp shuffles, 4 Mi floats", block_sum_job},
      {"look-back scan by warps, 4 Mi floats", scan_job},
      {"softmax by warps, 16,384 rows of 256", softmax_job}};
  bool started = false;
  for (const auto& [name, make] : rows) {
    if (name.find(filter) == std::string_view::npos) continue;
    if (!std::exchange(started, true))
      fmt::print("| Kernel | Pitchwise, ms | Thread by thread, ms | Ratio |\n|---|--:|--:|--:|\n");
    const Job job = make();
    const OnPitchwise ours(job);
    const OnPitchwise resumable(job, {.vectorise = false});
    const Rounds rounds = time_calls({[&] { ours.run(); }, [&] { resumable.run(); }}, 21);
    ours.verify();
    resumable.verify();
    fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} |\n", name, rounds.median_seconds(0) * 1e3,
               rounds.median_seconds(1) * 1e3, rounds.ratio(0, 1));
  }
  if (started) fmt::print("\n");
}

}  // namespace bench
