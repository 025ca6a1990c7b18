// Races inside a launch, against a model that compares every pair of accesses.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <thread>

#include "kernels/random_races.hpp"
#include "ptx/program.hpp"

namespace pitchwise::testing::races {
namespace {

/// Two allocations: the memory, and the table that the kernel only reads.
class Memory final : public base::Watch {
 public:
  using Extent = std::pair<std::uintptr_t, std::uintptr_t>;

  explicit Memory(std::span<const std::int32_t> table)
      : extents{extent_of(std::as_bytes(std::span(bytes_))), extent_of(std::as_bytes(table))} {
    finds_races = true;
  }

  [[nodiscard]] base::ShadowRange range_at(std::uintptr_t address) const override {
    const auto [low, high] = allocation_at(address).value_or(Extent{address, address + 1});
    return {base::ShadowRange::Kind::written, low, high};
  }
  [[nodiscard]] std::optional<Extent> allocation_at(std::uintptr_t address) const override {
    for (const Extent& extent : extents) {
      if (extent.first <= address && address < extent.second) return extent;
    }
    return std::nullopt;
  }
  void still_running(const std::string& /*whereabouts*/) override {}

 private:
  static Extent extent_of(std::span<const std::byte> bytes) {
    const auto start = reinterpret_cast<std::uintptr_t>(bytes.data());
    return {start, start + bytes.size()};
  }

  alignas(8) std::array<std::byte, global_bytes> bytes_{};

 public:
  std::array<Extent, 2> extents;
};

void on_new_threads(std::size_t tasks, std::size_t /*threads*/,
                    base::FunctionRef<std::size_t> task) {
  std::vector<std::jthread> others;
  for (std::size_t i = 1; i < tasks; ++i) others.emplace_back([=] { task(i); });
  task(0);
}

void run(const ptx::Image& image, const base::LaunchShape& shape, Memory& memory) {
  const std::array pointers{memory.extents[0].first, memory.extents[1].first};
  image.run(0, shape, std::as_bytes(std::span(pointers)),
            {.threads = 2, .run_tasks = on_new_threads, .watch = &memory});
}

Touch touch_of(const base::ThreadAt& at) {
  return {at.site.ptx_line - 2, (at.block[0] * block_threads) + at.thread[0]};
}

using Races = std::set<std::pair<Touch, Touch>>;

/// Each must be one of the model's.
Races races_found(const ptx::Image& image, const Program& program, bool every_pair) {
  Memory memory(program.table);
  memory.finds_every_pair = every_pair;
  run(image, {{blocks, 1, 1}, {block_threads, 1, 1}}, memory);
  EXPECT_EQ(memory.gap, "");
  Races found;
  for (const base::Defect& defect : memory.defects) {
    if (defect.kind == base::Defect::Kind::unwritten) continue;
    EXPECT_TRUE(base::Defect::is_race(defect.kind));
    const Touch a = touch_of(defect.first);
    const Touch b = touch_of(defect.second.value_or(defect.first));
    EXPECT_TRUE(program.races.contains(std::minmax(a, b))) << fmt::format(
        "invented: step {} of thread {}, step {} of thread {}", a.step, a.thread, b.step, b.thread);
    found.insert(std::minmax(a, b));
  }
  return found;
}

/// A finding stands for all races between its two instructions.
std::set<std::pair<std::size_t, std::size_t>> instructions_of(const Races& races) {
  std::set<std::pair<std::size_t, std::size_t>> pairs;
  for (const auto& [a, b] : races) pairs.emplace(a.step, b.step);
  return pairs;
}

/// Those of the program's racing accesses that are in one of the races.
std::set<Touch> racing_in(const Races& races, const Program& program) {
  std::set<Touch> named;
  for (const auto& [a, b] : races) {
    for (const Touch touch : {a, b}) {
      if (program.racing.contains(touch)) named.insert(touch);
    }
  }
  return named;
}

// --gtest_random_seed=N gives others.
TEST(KernelRaces, AreThoseOfTheModel) {
  constexpr std::uint64_t skeletons = 60;
  constexpr std::size_t programs = 25;
  std::size_t with_races = 0;
  for (std::uint64_t i = 0; i < skeletons && !HasFailure(); ++i) {
    const std::uint64_t seed =
        (static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)) * skeletons) + i;
    Random random(seed);
    const Skeleton skeleton(random);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, skeleton.text()));
    const ptx::Image image(ptx::Program(skeleton.text()), {}, i % 4 != 0);
    for (std::size_t run_number = 0; run_number < programs && !HasFailure(); ++run_number) {
      // Where an array has one racing access, no other race can hide it.
      const Program sparse(skeleton, 1, random);
      EXPECT_EQ(racing_in(races_found(image, sparse, false), sparse), sparse.racing);
      with_races += sparse.races.empty() ? 0U : 1U;

      const Program dense(skeleton, random.pick({1, 3, 10, threads}), random);
      EXPECT_EQ(instructions_of(races_found(image, dense, true)), instructions_of(dense.races));
      EXPECT_EQ(races_found(image, dense, false).empty(), dense.races.empty());
    }
  }
  EXPECT_GT(with_races, skeletons * programs / 4);
  EXPECT_LT(with_races, skeletons * programs * 9 / 10);
}

// All threads read a word and then count themselves, one of them with no fence between. Thread 0
// overwrites the word once it has seen the whole count.
TEST(KernelRaces, OneUnorderedReaderAmongManyIsFound) {
  const ptx::Image image(
      ptx::Program(
          ".version 8.5 .target sm_90 .address_size 64 .entry test(.param .u64 memory, .param .u64 "
          "table) { "
          ".reg .pred %p; .reg .b32 %t, %b, %odd, %v; .reg .b64 %m, %table; "
          "ld.param.u64 %m, [memory]; ld.param.u64 %table, [table]; ld.global.u32 %odd, [%table]; "
          "mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mad.lo.u32 %t, %b, 72, %t;\n"
          "ld.global.u32 %v, [%m];\n"
          "setp.ne.u32 %p, %t, %odd; @%p fence.acq_rel.gpu; red.relaxed.gpu.global.add.u32 [%m+4], "
          "1; "
          "setp.ne.u32 %p, %t, 0; @%p ret; "
          "wait: ld.acquire.gpu.global.u32 %v, [%m+4]; setp.ne.u32 %p, %v, 216; @%p bra wait;\n"
          "st.global.u32 [%m], 1; ret; }"),
      {});
  for (std::int32_t odd = 1; odd <= std::int32_t{threads}; ++odd) {
    const std::vector table{odd};
    Memory memory(table);
    run(image, {{blocks, 1, 1}, {block_threads, 1, 1}}, memory);
    ASSERT_EQ(memory.defects.size(), odd < std::int32_t{threads} ? 1 : 0) << odd;
    for (const base::Defect& defect : memory.defects) EXPECT_EQ(touch_of(defect.first).thread, odd);
  }
}

TEST(KernelRaces, AStoreThatStraysIntoAnotherAllocationIsAGap) {
  const std::vector<std::int32_t> table(4);
  Memory memory(table);
  const ptx::Program program(
      fmt::format(".version 8.5 .target sm_90 .address_size 64 .entry test(.param .u64 memory, "
                  ".param .u64 table) {{ .reg .b64 %at; "
                  "ld.param.u64 %at, [memory]; add.u64 %at, %at, {}; st.global.u32 [%at], 0; }}",
                  memory.extents[1].first - memory.extents[0].first));
  run(ptx::Image(program, {}), {{1, 1, 1}, {1, 1, 1}}, memory);
  EXPECT_EQ(memory.gap, "writes to one allocation through a pointer into another");
}

}  // namespace
}  // namespace pitchwise::testing::races
