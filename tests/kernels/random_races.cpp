#include "kernels/random_races.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

namespace pitchwise::testing::races {
namespace {

using enum Step::Kind;

bool is_shared(const Step& step) { return step.array >= arrays / 2; }

// %word is the thread's word of the table, and %p is false if that is `skipped`.
std::string text_of(const Step& step, std::size_t number) {
  const char* space = is_shared(step) ? "shared" : "global";
  const std::string own = fmt::format("%a{}", number);
  const std::string aim =
      fmt::format(".reg .b64 {0}, {0}b; mov.u64 {0}b, {1}; mad.wide.s32 {0}, %word, 1, {0}b; @%p",
                  own, is_shared(step) ? "cells" : "%memory");
  const std::string at = fmt::format("[{}+{}]", own, step.array % (arrays / 2) * array_bytes);
  const std::string flag =
      fmt::format("[%memory+{}]", (arrays / 2 * array_bytes) + (4 * step.flag));
  const auto wait = [&](const char* order) {
    return fmt::format(
        "@!%p bra done{0}; wait{0}: ld.{1}.global.u32 %seen, {2}; setp.ne.u32 %q, %seen, %word; "
        "@%q bra wait{0}; done{0}:",
        number, order, flag);
  };
  switch (step.kind) {
    case load:
      return fmt::format("{} ld.{}.u{} %v, {};", aim, space, 8 * step.bytes, at);
    case store:
      return fmt::format("{} st.{}.u{} {}, %own;", aim, space, 8 * step.bytes, at);
    case atomic:
      return fmt::format("{} red.{}.add.u32 {}, 1;", aim, space, at);
    case block_atomic:
      return fmt::format("{} red.cta.{}.add.u32 {}, 1;", aim, space, at);
    case barrier:
      return "bar.sync 0;";
    case warp_barrier:
      return "bar.warp.sync -1;";
    case lanes_barrier:
      return "@%p bar.warp.sync %word;";
    case counted_barrier:
      return fmt::format("@%p bar.sync {}, 64;", number + 1);
    case arrival:
      return fmt::format(
          "setp.eq.s32 %q, %word, 0; @%q bar.arrive {0}, 64; setp.eq.s32 %q, %word, 1; @%q "
          "bar.sync {0}, 64;",
          number + 1);
    case leave:
      return "@%p exit;";
    case block_fence:
      return "@%p fence.acq_rel.cta;";
    case device_fence:
      return "@%p fence.acq_rel.gpu;";
    case add:
      return fmt::format("@%p red.relaxed.gpu.global.add.u32 {}, 1;", flag);
    case release:
      return fmt::format("@%p red.release.gpu.global.add.u32 {}, 1;", flag);
    case relaxed_wait:
      return wait("relaxed.gpu");
    case acquire:
      return wait("acquire.gpu");
    case volatile_wait:
      return wait("volatile");
  }
  return {};
}

// For each thread, the number of its steps that are known to be over.
using Clock = std::array<std::uint8_t, threads>;

void join(Clock& into, const Clock& other) {
  for (std::size_t thread = 0; thread < threads; ++thread)
    into[thread] = std::max(into[thread], other[thread]);
}

// It makes up each step's words as it comes to it, and keeps a whole vector clock for each thread.
class Model {
 public:
  Model(const Skeleton& skeleton, std::size_t most_racing, Program& program, Random& random)
      : steps_(skeleton.steps), program_(program), random_(random) {
    program.table.assign(steps_.size() * threads, skipped);
    for (std::size_t i = random.between(2, 12); i > 0; --i) cast_.push_back(any_of(threads));
    for (std::size_t& left : races_left_) left = random.between(0, 1) * most_racing;
    for (step_ = 0; step_ < steps_.size(); ++step_) {
      for (std::uint32_t thread = 0; thread < threads; ++thread)
        state_[thread].clock[thread] = static_cast<std::uint8_t>(step_);
      take_step();
    }
  }

 private:
  // What a fence has ordered or a flag carries: for the threads of each block.
  using ByBlock = std::array<Clock, blocks>;
  struct Thread {
    Clock clock{};
    bool has_exited = false;
    Clock fenced_for_block{};
    Clock fenced_for_device{};
    Clock seen_from_block{};
    Clock seen_from_device{};
  };
  struct Flag {
    std::int32_t count = 0;
    ByBlock for_block{};
    Clock for_device{};
  };

  std::uint32_t any_of(std::size_t count) {
    return static_cast<std::uint32_t>(random_.between(0, count - 1));
  }
  std::int32_t& word(Touch touch) { return program_.table[(touch.step * threads) + touch.thread]; }
  std::int32_t& word(std::uint32_t thread) { return word({step_, thread}); }

  // The same few threads take most parts, so that their steps often form chains.
  std::set<std::uint32_t> choose_threads() {
    std::set<std::uint32_t> chosen;
    for (const std::uint32_t thread : cast_) {
      if (any_of(4) != 0) chosen.insert(thread);
    }
    const std::uint32_t first = any_of(threads);
    for (std::uint32_t i = any_of(3) == 0 ? any_of(threads) : 0; i > 0; --i)
      chosen.insert((first + i) % threads);
    std::erase_if(chosen, [&](std::uint32_t thread) { return state_[thread].has_exited; });
    return chosen;
  }

  void meet(const std::vector<std::uint32_t>& arriving, const std::vector<std::uint32_t>& waiting) {
    for (Clock Thread::* const member :
         {&Thread::clock, &Thread::fenced_for_block, &Thread::fenced_for_device}) {
      Clock all{};
      for (const std::uint32_t thread : arriving) join(all, state_[thread].*member);
      for (const std::uint32_t thread : waiting) {
        if (!state_[thread].has_exited) state_[thread].*member = all;
      }
    }
  }

  static std::vector<std::uint32_t> range(std::uint32_t first, std::uint32_t count) {
    std::vector<std::uint32_t> all(count);
    std::iota(all.begin(), all.end(), first);
    return all;
  }

  void meet_in_warp(std::uint32_t first, std::uint32_t lanes) {
    if (steps_[step_].kind == warp_barrier) return meet(range(first, lanes), range(first, lanes));
    std::array<std::vector<std::uint32_t>, 3> groups;
    for (const std::uint32_t thread : range(first, lanes)) {
      if (!state_[thread].has_exited) groups[any_of(groups.size())].push_back(thread);
    }
    for (const std::vector<std::uint32_t>& group : std::span(groups).first(2)) {
      std::uint32_t mask = 0;
      for (const std::uint32_t thread : group) mask |= 1U << (thread - first);
      if (static_cast<std::int32_t>(mask) == skipped) continue;
      for (const std::uint32_t thread : group) word(thread) = static_cast<std::int32_t>(mask);
      meet(group, group);
    }
  }

  void meet_in_block(std::uint32_t first) {
    const Step::Kind kind = steps_[step_].kind;
    if (kind == barrier) return meet(range(first, block_threads), range(first, block_threads));
    if (kind == warp_barrier || kind == lanes_barrier) {
      for (std::uint32_t lane = 0; lane < block_threads; lane += 32)
        meet_in_warp(first + lane, std::min(32U, block_threads - lane));
      return;
    }
    const std::vector<std::uint32_t> waiting =
        kind == arrival ? range(first + (32 * any_of(2)), 32) : range(first, 64);
    for (const std::uint32_t thread : range(first, 64)) word(thread) = 0;
    for (const std::uint32_t thread : waiting) word(thread) = 1;
    meet(range(first, 64), waiting);
  }

  [[nodiscard]] bool conflict(Touch a, Touch b) const {
    const Step& one = steps_[a.step];
    const Step& other = steps_[b.step];
    const bool in_one_block = a.thread / block_threads == b.thread / block_threads;
    if (is_shared(one) && !in_one_block) return false;
    if (one.kind >= atomic && other.kind >= atomic)
      return !in_one_block && (one.kind == block_atomic || other.kind == block_atomic);
    return one.kind != load || other.kind != load;
  }

  void try_access(std::uint32_t thread) {
    const Step& step = steps_[step_];
    const Touch touch{step_, thread};
    const std::size_t offset =
        (stride_ != 0 ? thread * stride_ % array_bytes : any_of(any_of(2) == 0 ? 128 : 16)) /
        step.bytes * step.bytes;
    std::vector<Touch> racing;
    std::size_t neighbours = 0;
    for (const Touch earlier : touches_[step.array]) {
      const auto start = static_cast<std::size_t>(word(earlier));
      if (start >= offset + step.bytes || offset >= start + steps_[earlier.step].bytes) continue;
      ++neighbours;
      if (earlier.thread != thread && earlier.step >= state_[thread].clock[earlier.thread] &&
          conflict(earlier, touch))
        racing.push_back(earlier);
    }

    // A race with one access of many is the hardest to find.
    if (!racing.empty() && (any_of(racing.size() == 1 && neighbours > 1 ? 2 : 40) != 0 ||
                            races_left_[step.array] == 0))
      return;
    if (!racing.empty()) {
      --races_left_[step.array];
      program_.racing.insert(touch);
    }
    for (const Touch earlier : racing)
      program_.races.emplace(std::min(earlier, touch), std::max(earlier, touch));
    word(thread) = static_cast<std::int32_t>(offset);
    touches_[step.array].push_back(touch);
  }

  void synchronise(std::uint32_t thread) {
    const Step& step = steps_[step_];
    Thread& own = state_[thread];
    Flag& flag = flags_[step.flag];
    Clock& for_block = flag.for_block[thread / block_threads];
    word(thread) = step.kind >= relaxed_wait ? flag.count : 0;
    if (step.kind == leave) {
      own.has_exited = true;
    } else if (step.kind == block_fence || step.kind == device_fence) {
      join(own.clock, own.seen_from_block);
      if (step.kind == device_fence) join(own.clock, own.seen_from_device);
      own.fenced_for_block = own.clock;
      if (step.kind == device_fence) own.fenced_for_device = own.clock;
    } else if (step.kind == add || step.kind == release) {
      ++flag.count;
      join(for_block, step.kind == release ? own.clock : own.fenced_for_block);
      join(flag.for_device, step.kind == release ? own.clock : own.fenced_for_device);
    } else {
      join(step.kind == relaxed_wait ? own.seen_from_block : own.clock, for_block);
      join(step.kind == relaxed_wait ? own.seen_from_device : own.clock, flag.for_device);
      if (step.kind != volatile_wait) return;
      join(own.fenced_for_block, flag.for_device);
      join(own.fenced_for_device, flag.for_device);
    }
  }

  void take_step() {
    const Step::Kind kind = steps_[step_].kind;
    if (kind >= barrier && kind <= arrival) {
      for (std::uint32_t block = 0; block < blocks; ++block) meet_in_block(block * block_threads);
      return;
    }
    stride_ = any_of(3) == 0 ? steps_[step_].bytes * random_.pick({1, 1, 2, 3}) : 0;
    for (const std::uint32_t thread : choose_threads()) {
      if (kind < barrier) {
        for (int tries = 0; tries < (stride_ != 0 ? 1 : 3) && word(thread) == skipped; ++tries)
          try_access(thread);
      } else if (kind != leave || any_of(3) == 0) {
        synchronise(thread);
      }
    }
  }

  const std::vector<Step>& steps_;
  Program& program_;
  Random& random_;
  std::size_t step_ = 0;
  /// From one thread's access to the next one's in this step, or 0 for random ones.
  std::size_t stride_ = 0;
  std::vector<std::uint32_t> cast_;
  std::vector<Thread> state_{threads};
  std::array<Flag, most_steps> flags_;
  std::array<std::vector<Touch>, arrays> touches_;
  std::array<std::size_t, arrays> races_left_{};
};

}  // namespace

// The detector takes shortcuts by what a kernel lacks, so each has only some ways to synchronise.
Skeleton::Skeleton(Random& random) {
  const std::vector<std::vector<Step::Kind>> families{
      {barrier},
      {barrier, warp_barrier},
      {barrier, leave},
      {warp_barrier, lanes_barrier, barrier, leave},
      {counted_barrier, arrival, lanes_barrier},
      {block_fence, barrier},
      {device_fence, block_fence, barrier, warp_barrier},
      {release, device_fence, lanes_barrier, arrival},
      {device_fence, barrier, leave}};
  const auto pick = [&](const auto& choices) {
    return choices[random.between(0, choices.size() - 1)];
  };
  const std::vector<Step::Kind> family = pick(families);
  const std::array used_arrays{random.between(0, 1), random.between(2, 3)};
  while (steps.size() < most_steps) {
    for (std::size_t count = random.between(1, 3); count > 0; --count) {
      const Step::Kind kind =
          pick(std::array{load, load, load, store, store, store, atomic, block_atomic});
      steps.push_back(
          {kind, pick(used_arrays), kind >= atomic ? 4 : std::size_t{1} << random.between(0, 3)});
    }
    const Step::Kind kind = pick(family);
    if (kind != release) steps.push_back({kind});
    if (kind < block_fence) continue;
    if (const Step::Kind between = pick(family); between < leave) steps.push_back({between});
    const std::size_t flag = std::min(steps.size(), most_steps - 1);
    steps.push_back({.kind = kind == release ? release : add, .flag = flag});
    steps.push_back({.kind = pick(std::array{relaxed_wait, relaxed_wait, acquire, volatile_wait}),
                     .flag = flag});
    if (steps.back().kind == relaxed_wait)
      steps.push_back({kind == block_fence ? kind : pick(std::array{block_fence, device_fence})});
  }
  steps.erase(steps.begin() + most_steps, steps.end());
}

std::string Skeleton::text() const {
  std::string text = fmt::format(
      ".version 8.5 .target sm_90 .address_size 64 .entry test(.param .u64 memory, .param .u64 "
      "table) {{ "
      ".reg .pred %p, %q; .reg .b32 %t, %b, %word, %seen; .reg .b64 %memory, %table, %row, %own, "
      "%v; "
      ".shared .align 8 .b8 cells[{}]; ld.param.u64 %memory, [memory]; ld.param.u64 %table, "
      "[table]; "
      "mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mad.lo.u32 %t, %b, {}, %t; cvt.u64.u32 %own, %t; "
      "mad.wide.u32 %row, %t, 4, %table;\n",
      arrays / 2 * array_bytes, block_threads);
  for (std::size_t number = 0; number < steps.size(); ++number) {
    text += fmt::format("ld.global.u32 %word, [%row+{}]; setp.ne.s32 %p, %word, {}; {}\n",
                        4 * number * threads, skipped, text_of(steps[number], number));
  }
  return text + "ret; }";
}

Program::Program(const Skeleton& skeleton, std::size_t most_racing, Random& random) {
  const Model model(skeleton, most_racing, *this, random);
}

}  // namespace pitchwise::testing::races
