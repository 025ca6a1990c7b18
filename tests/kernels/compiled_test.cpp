// Whole kernels, as clang compiles them from cuda/ with and without optimisation.
#include <gmock/gmock.h>

#include <atomic>
#include <cmath>
#include <fstream>
#include <numeric>
#include <sstream>
#include <thread>

#include "kernels/cuda/record.hpp"
#include "kernels/launcher.hpp"
#include "support/random.hpp"
#include "support/refusal.hpp"

namespace pitchwise::testing {
namespace {

using ::testing::StartsWith;
using Numbers = std::vector<int>;

struct Build {
  const char* name;
  bool debug;
  bool vectorise;
};

class Compiled : public ::testing::TestWithParam<Build>, protected Launcher {
 protected:
  void SetUp() override {
    if (std::string_view(PTX_FOLDER).empty()) GTEST_SKIP() << "clang++-19 is needed to make PTX";
  }

  [[nodiscard]] Module load(const std::string& source) const {
    const std::ifstream file(PTX_FOLDER "/" + source + (GetParam().debug ? ".debug.ptx" : ".ptx"));
    std::ostringstream text;
    text << file.rdbuf();
    return device.load(text.str(), {.vectorise = GetParam().vectorise});
  }

  /// A kernel whose threads provably keep in step. Debug code hides the proof in local memory.
  [[nodiscard]] Kernel regular(const std::string& source, const char* name) const {
    const Kernel kernel = load(source).kernel(name);
    if (!GetParam().debug) {
      EXPECT_THAT(explain(kernel),
                  StartsWith(GetParam().vectorise ? "thread loops" : "resumable threads"));
    }
    return kernel;
  }

  Numbers numbers(std::size_t count) {
    Numbers values(count);
    for (int& value : values) value = static_cast<int>(random.between(0, 200)) - 100;
    return values;
  }
  /// Small integers, so that sums and products are exact.
  std::vector<float> floats(std::size_t count) {
    const Numbers values = numbers(count);
    return {values.begin(), values.end()};
  }

  Random random{1};
};

INSTANTIATE_TEST_SUITE_P(, Compiled,
                         ::testing::Values(Build{"vectorised", false, true},
                                           Build{"resumable", false, false},
                                           Build{"debug", true, true},
                                           Build{"debug_resumable", true, false}),
                         [](const auto& test) { return test.param.name; });

std::span<int> block_of(Numbers& values, std::size_t block, std::size_t size) {
  return std::span(values).subspan(block * size, size);
}

int sum_of(std::span<const int> values) { return std::reduce(values.begin(), values.end()); }

TEST_P(Compiled, SaxpyStopsAtItsCount) {
  std::vector<float> wanted = floats(1024);
  const auto x = upload(floats(1024));
  const auto y = upload(wanted);
  run(regular("grids", "saxpy"), {8, 128}, 1001U, 3.0F, x.data(), y.data());
  for (std::size_t i = 0; i < 1001; ++i) wanted[i] += 3 * x[i];
  EXPECT_EQ(copy_of(y), wanted);
}

TEST_P(Compiled, GridStrideLoop) {
  Numbers wanted(5000);
  std::iota(wanted.begin(), wanted.end() - 3, 0);
  const auto values = zeros(5000);
  run(regular("grids", "stride_over"), {3, 100}, 4997U, values.data());
  EXPECT_EQ(copy_of(values), wanted);
}

TEST_P(Compiled, ThreeDimensionalGridOfThreeDimensionalBlocks) {
  Numbers wanted;
  for (int z = 0; z < 4 * 3; ++z) {
    for (int y = 0; y < 2 * 5; ++y) {
      for (int x = 0; x < 3 * 7; ++x) wanted.push_back(z << 16 | y << 8 | x);
    }
  }
  const auto cells = zeros(wanted.size());
  run(regular("grids", "label_cells"), {{3, 2, 4}, {7, 5, 3}}, cells.data());
  EXPECT_EQ(copy_of(cells), wanted);
}

TEST_P(Compiled, TiledTranspose) {
  constexpr unsigned rows = 45;
  constexpr unsigned columns = 70;
  Numbers wanted(std::size_t{rows} * columns);
  const auto in = upload(numbers(wanted.size()));
  const auto out = zeros(wanted.size());
  run(regular("grids", "transpose"), {{3, 2}, {32, 8}}, rows, columns, in.data(), out.data());
  for (std::size_t i = 0; i < in.size(); ++i) wanted[(i % columns * rows) + (i / columns)] = in[i];
  EXPECT_EQ(copy_of(out), wanted);
}

TEST_P(Compiled, TiledMatrixProduct) {
  constexpr std::size_t size = 40;
  std::vector<float> wanted(size * size);
  const auto a = upload(floats(wanted.size()));
  const auto b = upload(floats(wanted.size()));
  const auto product = upload(wanted);
  run(regular("grids", "multiply"), {{3, 3}, {16, 16}}, unsigned{size}, a.data(), b.data(),
      product.data());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    for (std::size_t k = 0; k < size; ++k) {
      wanted[i] += a[(i / size * size) + k] * b[(k * size) + (i % size)];
    }
  }
  EXPECT_EQ(copy_of(product), wanted);
}

TEST_P(Compiled, Histogram) {
  const auto values = upload(numbers(20'000));
  const auto totals = zeros(64);
  run(regular("grids", "histogram"), {24, 128}, 20'000U, values.data(), totals.data());
  Numbers wanted(64);
  for (const int value : values) ++wanted[static_cast<std::size_t>(value & 63)];
  EXPECT_EQ(copy_of(totals), wanted);
}

TEST_P(Compiled, OneKernelTakesManyBlockSizesAndDynamicSharedMemory) {
  const Kernel kernel = regular("grids", "reverse_blocks");
  for (const unsigned size : {1U, 2U, 7U, 31U, 32U, 33U, 64U, 100U, 255U, 513U, 1024U, 7U}) {
    Numbers wanted = numbers(std::size_t{3} * size);
    const auto values = upload(wanted);
    run(kernel, {3, size, size * sizeof(int)}, values.data());
    for (std::size_t block = 0; block < 3; ++block) {
      std::ranges::reverse(block_of(wanted, block, size));
    }
    for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i] += static_cast<int>(i % size % 3) + 1;
    EXPECT_EQ(copy_of(values), wanted) << size << " threads";
  }
}

TEST_P(Compiled, BitonicSort) {
  Numbers wanted = numbers(1024);
  const auto values = upload(wanted);
  run(regular("grids", "bitonic_sort"), {4, 256, 256 * sizeof(int)}, values.data());
  for (std::size_t block = 0; block < 4; ++block) std::ranges::sort(block_of(wanted, block, 256));
  EXPECT_EQ(copy_of(values), wanted);
}

TEST_P(Compiled, LoopUntilNoThreadChanges) {
  Numbers wanted = numbers(150);
  const auto values = upload(wanted);
  run(regular("grids", "spread_minimum"), {3, 50, 50 * sizeof(int)}, values.data());
  for (std::size_t block = 0; block < 3; ++block) {
    const auto part = block_of(wanted, block, 50);
    std::ranges::fill(part, std::ranges::min(part));
  }
  EXPECT_EQ(copy_of(values), wanted);
}

TEST_P(Compiled, HalfAndBfloat16) {
  std::vector<float> in(64);
  std::iota(in.begin(), in.end(), -32.0F);
  std::vector<float> wanted;
  for (const float x : in) {
    // Halves hold all of these exactly. A bfloat16 steps by 4 below 1024, and by 8 above.
    const float step = x < 0 ? 4 : 8;
    wanted.insert(wanted.end(), {std::min((x * x) + 1, ((x + 1) * (x + 1)) + 2), (x / 4) - (x + 1),
                                 2 * step * std::nearbyint((x + 1024) / step)});
  }
  const auto out = upload(std::vector<float>(wanted.size()));
  run(regular("grids", "small_floats"), {2, 32}, upload(in).data(), out.data());
  EXPECT_EQ(copy_of(out), wanted);
}

TEST_P(Compiled, WarpShuffleReduction) {
  const auto values = upload(numbers(3000));
  const auto total = zeros(1);
  run(load("warps").kernel("shuffle_sum"), {12, 256}, 3000U, values.data(), total.data());
  EXPECT_EQ(total[0], sum_of(values));
}

TEST_P(Compiled, VolatileWarpSynchronousReduction) {
  Numbers values = numbers(256);
  const auto sums = zeros(2);
  run(load("warps").kernel("volatile_sum"), {2, 128}, upload(values).data(), sums.data());
  EXPECT_EQ(copy_of(sums),
            (Numbers{sum_of(block_of(values, 0, 128)), sum_of(block_of(values, 1, 128))}));
}

TEST_P(Compiled, CompactionByBallot) {
  Numbers wanted = numbers(512);
  const auto kept = zeros(512);
  const auto count = zeros(1);
  run(regular("warps", "keep_odd"), {4, 128}, upload(wanted).data(), kept.data(), count.data());
  std::erase_if(wanted, [](int value) { return value % 2 == 0; });
  ASSERT_EQ(count[0], std::ssize(wanted));
  Numbers got = copy_of(kept.first(wanted.size()));
  std::ranges::sort(got);
  std::ranges::sort(wanted);
  EXPECT_EQ(got, wanted);
}

TEST_P(Compiled, ThreadsReturnBeforeABarrier) {
  Numbers wanted = numbers(384);
  const auto values = upload(wanted);
  run(load("warps").kernel("leave_early"), {3, 128}, 173U, values.data());
  std::rotate(wanted.begin(), wanted.begin() + 1, wanted.begin() + 128);
  std::rotate(wanted.begin() + 128, wanted.begin() + 129, wanted.begin() + 173);
  EXPECT_EQ(copy_of(values), wanted);
}

TEST_P(Compiled, BarriersAndShufflesInsideFunctions) {
  Numbers wanted = numbers(192);
  const auto values = upload(wanted);
  run(regular("warps", "scan_twice"), {2, 96}, values.data());
  for (const std::size_t block : {0U, 0U, 1U, 1U}) {
    const auto part = block_of(wanted, block, 96);
    std::partial_sum(part.begin(), part.end(), part.begin());
  }
  EXPECT_EQ(copy_of(values), wanted);
}

TEST_P(Compiled, BarriersInsideARecursiveFunction) {
  const auto values = upload(numbers(64));
  int wanted = sum_of(values);
  for (int width = 2; width <= 64; width *= 2) wanted = (wanted * 2) + width;
  run(load("warps").kernel("recursive_sum"), {1, 64}, values.data());
  EXPECT_EQ(copy_of(values), Numbers(64, wanted));
}

TEST_P(Compiled, DecoupledLookBackScan) {
  constexpr unsigned blocks = 200;
  Numbers wanted = numbers(std::size_t{blocks} * 64);
  const auto values = upload(wanted);
  run(load("warps").kernel("look_back_scan"), {blocks, 64}, values.data(), zeros(blocks).data(),
      zeros(blocks).data(), zeros(blocks).data());
  std::partial_sum(wanted.begin(), wanted.end(), wanted.begin());
  EXPECT_EQ(copy_of(values), wanted);
}

TEST_P(Compiled, SpinLockBetweenLanes) {
  const auto counts = zeros(3);
  run(load("waiting").kernel("lock_lanes"), {3, 70}, counts.data());
  EXPECT_EQ(copy_of(counts), Numbers(3, 70));
}

TEST_P(Compiled, SpinLockBetweenBlocks) {
  const auto counter = zeros(1);
  run(load("waiting").kernel("lock_blocks"), {20, 33}, zeros(1).data(), counter.data());
  EXPECT_EQ(counter[0], 20 * 33);
}

TEST_P(Compiled, ThreadsWaitForLaterOnes) {
  Numbers wanted(80);
  std::iota(wanted.rbegin(), wanted.rend(), 0);
  std::partial_sum(wanted.begin(), wanted.end(), wanted.begin());
  const auto order = zeros(80);
  run(load("waiting").kernel("take_turns"), {1, 80}, order.data());
  EXPECT_EQ(copy_of(order), wanted);
}

// These two have more blocks than there are threads to run them, so blocks must be parked.
TEST_P(Compiled, BlocksWaitForLaterOnes) {
  const auto blocks = static_cast<unsigned>(thread_count()) + 20;
  Numbers wanted(blocks + 1);
  std::iota(wanted.rbegin(), wanted.rend(), 1);
  const auto chain = zeros(wanted.size());
  chain.back() = 1;
  run(load("waiting").kernel("wait_for_next_block"), {blocks, 40}, chain.data());
  EXPECT_EQ(copy_of(chain), wanted);
}

TEST_P(Compiled, GridWideBarrier) {
  const auto blocks = static_cast<unsigned>(thread_count()) + 6;
  Numbers wanted = numbers(std::size_t{blocks} * 48);
  const auto values = upload(wanted);
  run(load("waiting").kernel("rotate_grid"), {blocks, 48}, 3, values.data(), zeros(1).data());
  std::ranges::rotate(wanted, wanted.begin() + (std::ptrdiff_t{3} * 49));
  EXPECT_EQ(copy_of(values), wanted);
}

TEST_P(Compiled, AKernelAndTheHostWaitForEachOther) {
  const auto flags = zeros(3);
  stream.launch(load("waiting").kernel("wait_for_host"), {}, flags.data());
  while (std::atomic_ref(flags[0]).load() == 0 && !stream.idle()) std::this_thread::yield();
  std::atomic_ref(flags[1]).store(41);
  stream.wait();
  EXPECT_EQ(flags[2], 42);
}

TEST_P(Compiled, StructParameters) {
  const auto out = zeros(4);
  const Record record{-3, 2.0, {10, -20, 30}, out.data(), true};
  run(regular("language", "use_record"), {1, 4}, char{5}, record, short{-100});
  EXPECT_EQ(copy_of(out), (Numbers{503 - 20, 503 + 38, 503 - 64, 503 - 26}));
}

TEST_P(Compiled, VariablesWithInitialisers) {
  const Module module = load("language");
  const auto out = zeros(5);
  run(module.kernel("use_variables"), {1, 5}, out.data());
  constexpr int even = 'b' - 7;
  constexpr int odd = 'z' + 400;
  EXPECT_EQ(copy_of(out), (Numbers{even + 1, odd - 12, even + 2, odd - 28, even}));

  // Neither a constant nor a global may have been folded into the code.
  module.global("offsets").as<int>()[1] = 201;
  module.global("factors").as<double>()[0] = 1;
  module.global("primes").as<int>()[4] = 11;
  run(module.kernel("use_variables"), {1, 5}, out.data());
  EXPECT_EQ(copy_of(out), (Numbers{even + 2, odd - 10, even + 5, odd - 26, even + 11}));
  EXPECT_EQ(*module.global("launches").as<int>(), 10);
  EXPECT_EQ(*load("language").global("launches").as<int>(), 0);
}

TEST_P(Compiled, Recursion) {
  Numbers fibonacci{0, 1};
  while (fibonacci.size() < 16) fibonacci.push_back(sum_of(std::span(fibonacci).last(2)));
  Numbers wanted;
  for (int i = 0; i < 40; ++i) {
    wanted.push_back((1000 * fibonacci[wanted.size() % 16]) + (i * (i + 1) / 2));
  }
  const auto out = zeros(40);
  run(load("language").kernel("recurse"), {1, 40}, out.data());
  EXPECT_EQ(copy_of(out), wanted);
}

TEST_P(Compiled, FunctionPointersAndVirtualCalls) {
  Numbers wanted;
  for (int i = 0; i < 50; ++i) {
    const int area = i * i / (1 + (i % 2));
    wanted.push_back(std::array{area + 7, area - 7, area * 7}[wanted.size() % 3]);
  }
  const auto out = zeros(50);
  run(load("language").kernel("call_indirectly"), {1, 50}, out.data());
  EXPECT_EQ(copy_of(out), wanted);
}

TEST_P(Compiled, LocalArraysAreEachThreadsOwn) {
  Numbers wanted(128);
  Numbers values = numbers(9 * wanted.size());
  const auto medians = upload(wanted);
  run(regular("language", "median_of_nine"), {2, 64}, upload(values).data(), medians.data());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    std::ranges::sort(block_of(values, i, 9));
    wanted[i] = values[(9 * i) + 4];
  }
  EXPECT_EQ(copy_of(medians), wanted);
}

TEST_P(Compiled, Printf) {
  const Kernel kernel = load("language").kernel("print");
  ::testing::internal::CaptureStdout();
  EXPECT_NO_THROW(run(kernel, {1, 4}, 1ULL << 40));
  EXPECT_EQ(::testing::internal::GetCapturedStdout(),
            "-1 4000000000 0xff -1099511627776 1099511627776 q|  abc|7   |1.50 1e+100 "
            "2.500000e-01 100%\nno arguments\n   9 -2 1099511627776 yz\n");
}

TEST_P(Compiled, AFailedAssertionSaysWhatAndWhere) {
  const Kernel kernel = load("language").kernel("insist");
  const auto values = zeros(96);
  run(kernel, {3, 32}, values.data());
  values[69] = 1;
  for (const char* words :
       {"insist", "value == 0", "checks.cu:41", "block (2, 0, 0)", "thread (5, 0, 0)"}) {
    EXPECT_TRUE(
        refuses([&] { run(kernel, {3, 32}, values.data()); }, ErrorCode::kernel_fault, words));
  }
}

}  // namespace
}  // namespace pitchwise::testing
