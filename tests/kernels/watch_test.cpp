// Watched launches, against a model that looks at one byte at a time.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <set>
#include <thread>

#include "kernels/random_accesses.hpp"
#include "ptx/program.hpp"
#include "support/random.hpp"

namespace pitchwise::testing {
namespace {

using Kind = base::ShadowRange::Kind;
using Wrong = base::Violation::Kind;
using Bytes = std::set<std::size_t>;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// All around it is forbidden.
class Arena final : public base::Watch {
 public:
  Arena() { mark(0, Kind::written); }

  [[nodiscard]] std::uintptr_t start() const { return reinterpret_cast<std::uintptr_t>(&memory_); }
  /// From there up to the next mark.
  void mark(std::size_t offset, Kind kind) { marks_[start() + offset] = kind; }
  [[nodiscard]] Kind kind_at(std::size_t offset) const { return range_at(start() + offset).kind; }

  [[nodiscard]] base::ShadowRange range_at(std::uintptr_t address) const override {
    const auto above = marks_.upper_bound(address);
    const auto& [low, kind] = *std::prev(above);
    return {kind, low, above == marks_.end() ? UINTPTR_MAX : above->first};
  }

  [[nodiscard]] std::optional<std::pair<std::uintptr_t, std::uintptr_t>> allocation_at(
      std::uintptr_t /*address*/) const override {
    return std::nullopt;
  }
  void still_running(const std::string& /*whereabouts*/) override {}

 private:
  alignas(64) std::array<std::byte, arena_bytes> memory_{};
  std::map<std::uintptr_t, Kind> marks_{{0, Kind::forbidden},
                                        {start() + arena_bytes, Kind::forbidden}};
};

void run_tasks(std::size_t tasks, std::size_t /*threads*/, base::FunctionRef<std::size_t> task) {
  std::vector<std::jthread> threads;
  threads.reserve(tasks);
  for (std::size_t i = 0; i < tasks; ++i) threads.emplace_back([=] { task(i); });
}

class Watched : public ::testing::TestWithParam<bool> {
 protected:
  void run(const std::string& text, const base::LaunchShape& shape) {
    const ptx::Image image(ptx::Program(text), {}, GetParam());
    const std::uintptr_t start = arena->start();
    image.run(0, shape, std::as_bytes(std::span(&start, 1)),
              {.threads = 3, .run_tasks = run_tasks, .watch = arena.get()});
  }

  /// The body starts at line 2. %own points to the thread's word of the arena.
  void launch(const base::LaunchShape& shape, std::string_view body) {
    run(fmt::format(".version 8.5 .target sm_90 .address_size 64 .extern .shared .b8 more[]; "
                    ".entry test(.param .u64 arena) {{ .reg .pred %p; .reg .b32 %t, %i, %v; "
                    ".reg .b64 %arena, %own, %at; .shared .align 8 .b32 cells[32]; "
                    "mov.u32 %t, %tid.x; mov.u32 %i, %ctaid.x; mad.lo.u32 %i, %i, {}, %t; "
                    "ld.param.u64 %arena, [arena]; mad.wide.u32 %own, %i, 4, %arena;\n{}\n}}",
                    shape.block[0], body),
        shape);
  }

  /// As "line: start+width*count/pitch".
  [[nodiscard]] std::vector<std::string> rows() const {
    std::vector<std::string> all;
    for (const auto& [site, rows] : arena->footprints) {
      for (const base::Rows& each : rows) {
        all.push_back(
            fmt::format("{}: {}+{}", site.ptx_line, each.start - arena->start(), each.width));
        if (each.count > 1) all.back() += fmt::format("*{}/{}", each.count, each.pitch);
      }
    }
    return all;
  }

  [[nodiscard]] std::vector<std::string> violations() const {
    constexpr std::array names{"forbidden", "misaligned", "unwritten"};
    std::vector<std::string> all;
    for (const base::Violation& each : arena->violations) {
      all.push_back(fmt::format("{}: {} {}+{} by {}.{}", each.site.ptx_line,
                                names.at(static_cast<std::size_t>(each.kind)),
                                static_cast<std::intptr_t>(each.address - arena->start()),
                                each.size, each.block[0], each.thread[0]));
    }
    for (const base::Defect& each : arena->defects) {
      all.push_back(fmt::format("{}: {} {}+{} by {}.{} of {}", each.first.site.ptx_line,
                                each.kind == base::Defect::Kind::overrun ? "outside" : "misaligned",
                                each.place.offset, each.place.bytes, each.first.block[0],
                                each.first.thread[0], each.place.variable_bytes));
    }
    return all;
  }

  std::unique_ptr<Arena> arena = std::make_unique<Arena>();
};

INSTANTIATE_TEST_SUITE_P(, Watched, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "vectorised" : "resumable"; });

auto fields(const base::AccessSite& site) {
  return std::tie(site.use, site.opcode, site.ptx_line, site.file, site.line);
}

Bytes recorded_bytes(const Arena& arena, const base::AccessSite& site) {
  Bytes bytes;
  for (const base::Footprint& footprint : arena.footprints) {
    if (fields(footprint.site) != fields(site)) continue;
    EXPECT_THAT(bytes, IsEmpty()) << "two footprints";
    for (const base::Rows& rows : footprint.rows) {
      for (std::size_t row = 0; row < rows.count; ++row) {
        const std::size_t first = rows.start + (row * rows.pitch) - arena.start();
        EXPECT_TRUE(bytes.empty() || first > *bytes.rbegin() + 1) << "runs touch or go back";
        for (std::size_t i = 0; i < rows.width; ++i) bytes.insert(bytes.end(), first + i);
      }
    }
  }
  return bytes;
}

/// Whether a read of what another thread writes is a violation depends on which comes first. So an
/// instruction has violations that it must report, and accesses that it may name.
class Model {
 public:
  using Instruction = RandomAccesses::Instruction;

  Model(const RandomAccesses& kernel, const Arena& arena) : arena_(arena) {
    for (const Instruction& instruction : kernel.instructions) {
      if (instruction.writes) written_by_any_.merge(permitted_bytes(instruction));
    }
  }

  /// Called in the kernel's order. Returns the number of footprints and violations that it has
  /// matched.
  std::size_t check(const Instruction& instruction) {
    const Bytes wanted = permitted_bytes(instruction);
    EXPECT_TRUE(recorded_bytes(arena_, instruction.site) == wanted);
    std::map<Wrong, const base::Violation*> reported;
    for (const base::Violation& each : arena_.violations) {
      if (fields(each.site) == fields(instruction.site)) reported[each.kind] = &each;
    }
    std::set<Wrong> justified;
    for (const RandomAccesses::Access& access : instruction.accesses) {
      Bytes& own = written_by_thread_[{access.block, access.thread}];
      for (const Wrong kind : wrongs(instruction, access.offset, written_by_any_)) {
        if (!reported.contains(kind)) ADD_FAILURE() << "missed at " << access.offset;
      }
      for (const Wrong kind : wrongs(instruction, access.offset, own)) {
        const base::Violation* found = reported.contains(kind) ? reported[kind] : nullptr;
        if (found != nullptr && found->block == access.block && found->thread == access.thread &&
            found->address == arena_.start() + access.offset && found->size == instruction.bytes) {
          justified.insert(kind);
        }
      }
      for (std::size_t i = 0; instruction.writes && i < instruction.bytes; ++i) {
        own.insert(access.offset + i);
      }
    }
    EXPECT_EQ(justified.size(), reported.size());
    return justified.size() + (wanted.empty() ? 0 : 1);
  }

 private:
  [[nodiscard]] Bytes permitted_bytes(const Instruction& instruction) const {
    Bytes bytes;
    for (const RandomAccesses::Access& access : instruction.accesses) {
      for (std::size_t at = access.offset; at < access.offset + instruction.bytes; ++at) {
        if (arena_.kind_at(at) != Kind::forbidden) bytes.insert(at);
      }
    }
    return bytes;
  }

  [[nodiscard]] std::set<Wrong> wrongs(const Instruction& instruction, std::size_t offset,
                                       const Bytes& written) const {
    std::set<Wrong> found;
    if (offset % instruction.bytes != 0) found.insert(Wrong::misaligned);
    if (instruction.reads) found.insert(Wrong::unwritten);
    for (std::size_t at = offset; at < offset + instruction.bytes; ++at) {
      const Kind kind = arena_.kind_at(at);
      if (kind == Kind::forbidden) found.insert(Wrong::forbidden);
      if (kind != Kind::unwritten || written.contains(at)) found.erase(Wrong::unwritten);
    }
    return found;
  }

  const Arena& arena_;
  Bytes written_by_any_;
  std::map<std::pair<base::Extent3, base::Extent3>, Bytes> written_by_thread_;
};

// --gtest_random_seed=N gives other kernels.
TEST_P(Watched, RandomKernelsAgreeWithTheModel) {
  constexpr int count = 24;
  for (int i = 0; i < count && !HasFailure(); ++i) {
    const auto seed =
        static_cast<std::uint64_t>((std::int64_t{GTEST_FLAG_GET(random_seed)} * count) + i);
    const RandomAccesses kernel = random_accesses(seed);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, kernel.text));
    arena = std::make_unique<Arena>();
    Random random(seed);
    for (std::size_t marks = random.between(0, 12); marks > 0; --marks) {
      arena->mark(random.between(0, 8000), static_cast<Kind>(random.between(0, 2)));
    }
    run(kernel.text, kernel.shape);
    Model model(kernel, *arena);
    std::size_t matched = 0;
    for (const RandomAccesses::Instruction& instruction : kernel.instructions) {
      SCOPED_TRACE(instruction.site.ptx_line);
      matched += model.check(instruction);
    }
    EXPECT_EQ(matched, arena->footprints.size() + arena->violations.size());
  }
}

TEST_P(Watched, RegularRunsAreGathered) {
  launch({{50, 1, 1}, {32, 1, 1}}, R"(st.global.u32 [%own], 1;
    setp.lt.u32 %p, %t, 20; @%p ld.u32 %v, [%own+8];
    ld.global.u8 %v, [%own];)");
  EXPECT_THAT(rows(), ElementsAre("2: 0+6400", "3: 8+80*50/128", "4: 0+1*1600/4"));
  EXPECT_THAT(violations(), IsEmpty());
}

TEST_P(Watched, ABlocksOwnMemoryIsNotGlobal) {
  launch({{2, 1, 1}, {32, 1, 1}}, R"(.local .b32 mine;
    cvta.local.u64 %at, mine; st.u32 [%at], %t;
    cvta.shared.u64 %at, cells; mad.wide.u32 %at, %t, 4, %at; st.u32 [%at], %t;
    cvta.param.u64 %at, arena; ld.u32 %v, [%at];)");
  EXPECT_THAT(rows(), IsEmpty());
  EXPECT_THAT(violations(), IsEmpty());
}

TEST_P(Watched, SharedMemoryHasBoundsAndAlignment) {
  launch({{1, 1, 1}, {33, 1, 1}}, R"(mov.u64 %at, cells; mad.wide.u32 %at, %t, 4, %at;
    st.shared.u32 [%at], %t;
    setp.eq.u32 %p, %t, 5; @%p ld.shared.u32 %v, [%at+2];
    bar.sync 0; cvta.shared.u64 %at, %at; ld.u32 %v, [%at+-4];)");
  EXPECT_THAT(violations(),
              ElementsAre("3: outside 128+4 by 0.32 of 128", "4: misaligned 22+4 by 0.5 of 128",
                          "5: outside -4+4 by 0.0 of 128"));
}

TEST_P(Watched, DynamicSharedMemoryEndsWhereTheLaunchSays) {
  launch({{1, 1, 1}, {11, 1, 1}, 42}, R"(st.shared.u32 [cells], 0;
    mov.u64 %at, more; mad.wide.u32 %at, %t, 4, %at; st.shared.u32 [%at], %t;)");
  EXPECT_THAT(violations(), ElementsAre("3: outside 40+4 by 0.10 of 42"));
}

TEST_P(Watched, WhatTheLaunchHasWrittenMayBeRead) {
  arena->mark(0, Kind::unwritten);
  launch({{1, 1, 1}, {32, 1, 1}}, R"(st.global.u8 [%own+1], %t;
    ld.global.u32 %v, [%own];
    bar.sync 0; ld.global.u32 %v, [%own+4]; add.u32 %v, %v, 1;)");
  EXPECT_THAT(violations(), ElementsAre("4: unwritten 128+4 by 0.31"));
}

TEST_P(Watched, WhatAnotherBlockHasSignalledMayBeRead) {
  arena->mark(64, Kind::unwritten);
  launch({{8, 1, 1}, {1, 1, 1}}, R"(setp.eq.u32 %p, %i, 0; @%p bra write;
    wait: ld.acquire.gpu.u32 %v, [%own+-4]; setp.eq.u32 %p, %v, 0; @%p bra wait;
    ld.u32 %v, [%own+60];
    write: st.u32 [%own+64], %v;
    st.release.gpu.u32 [%own], 1;)");
  EXPECT_THAT(rows(), ElementsAre("3: 0+28", "4: 64+28", "5: 64+32", "6: 0+32"));
  EXPECT_THAT(violations(), IsEmpty());
}

TEST_P(Watched, AFaultKeepsWhatCameBefore) {
  EXPECT_THROW(launch({{1, 1, 1}, {1, 1, 1}}, R"(st.global.u32 [%own], 1;
    ld.global.u64 %at, [%own+8];
    st.global.u32 [%at+16], 1;)"),
               ptx::Failure);
  EXPECT_THAT(rows(), ElementsAre("2: 0+4", "3: 8+8"));
  ASSERT_EQ(arena->violations.size(), 1U);
  EXPECT_EQ(arena->violations[0].kind, Wrong::forbidden);
  EXPECT_EQ(arena->violations[0].address, 16U);
}

}  // namespace
}  // namespace pitchwise::testing
