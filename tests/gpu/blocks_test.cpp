// Block tables on a GPU. The conformance suite has the shapes, with indices on the host.
#include "gpu/native_fixture.hpp"
#include "support/refusal.hpp"

namespace pitchwise::testing {
namespace {

using Indices = std::vector<std::int64_t>;

class BlockTables : public Gpu {
 protected:
  static View rows_of(const Buffer& buffer, std::size_t rows) {
    return {buffer.as<Word>(), {rows, buffer.shape()[0] / rows}};
  }
  static std::span<const std::int64_t> indices_in(const Buffer& buffer) {
    return {buffer.as<std::int64_t>(), buffer.shape()[0]};
  }
};
ON_DRIVERS(BlockTables, 0);

TEST_P(BlockTables, TakeOneLaunchForBlocksOfEverySizeWhereverTheIndicesLie) {
  const Indices from{5, -1, 0, 5, 3};
  const Indices to{1, 2, 4, 0, -1};
  const Buffer from_on_device = upload(from);
  const Buffer to_on_device = upload(to);
  for (const std::size_t words : {1U, 33U, 64U, 1000U, 20'001U}) {
    const Words source = counting(6 * words);
    Words expected(5 * words);
    for (const std::size_t at : {0U, 2U, 3U}) {
      std::copy_n(&source[static_cast<std::size_t>(from[at]) * words], words,
                  &expected[static_cast<std::size_t>(to[at]) * words]);
    }
    const Buffer pool = upload(source);
    for (const unsigned on_device : {0U, 1U, 2U}) {
      const Buffer out = upload(Words(5 * words));
      const DriverCalls calls;
      stream.copy_blocks({rows_of(pool, 6), on_device > 0 ? indices_in(from_on_device) : from},
                         {rows_of(out, 5), on_device > 1 ? indices_in(to_on_device) : to},
                         {.skip_missing = true});
      EXPECT_EQ(calls.of("cuLaunchKernel"), 1U);
      EXPECT_EQ(calls.of("cuMemcpy"), on_device == 2 ? 0U : 1U);
      EXPECT_EQ(download(out), expected);
    }
  }
}

TEST_P(BlockTables, IndicesAreReadDuringTheCallOnTheHostAndInOrderOnTheDevice) {
  const Buffer pool = upload(counting(4));
  const Buffer out = upload({0, 0, 0, 0});
  Indices on_host{3, 2};
  const Buffer on_device = upload(Indices{0, 0});
  const Graph graph = stream.capture([&] {
    stream.copy_blocks({pool, on_host}, {out.slice({0, 2})});
    stream.copy_blocks({pool, indices_in(on_device)}, {out.slice({2, 4})});
  });
  on_host = {0, 0};
  stream.fill(on_device, std::int64_t{1});
  stream.launch(graph);
  EXPECT_EQ(download(out), (Words{4, 3, 2, 2}));
}

TEST_P(BlockTables, BadOnesQueueNothing) {
  using enum ErrorCode;
  const Buffer pool = upload(counting(4));
  const Buffer out = upload({0, 0});
  const Buffer on_device = upload(Indices{0, 1});
  Words pageable(2);
  const DriverCalls calls;
  const auto is_refused = [&](const Blocks& from, const Blocks& to, ErrorCode code,
                              const char* words) {
    return refuses([&] { stream.copy_blocks(from, to); }, code, words);
  };
  EXPECT_TRUE(is_refused({pool, Indices{0, 4}}, {out}, out_of_bounds, "from.indices[1] is 4"));
  EXPECT_TRUE(is_refused({pool, Indices{-1, 0}}, {out}, out_of_bounds, "from.indices[0] is -1"));
  EXPECT_TRUE(is_refused({out}, {pool, Indices{2, 2}}, overlap, "are both 2"));
  EXPECT_TRUE(is_refused({View{pool.as<Word>(), {5}}, Indices{0, 1}}, {out}, out_of_bounds,
                         "4 bytes past"));
  EXPECT_TRUE(is_refused({pool, std::span(on_device.as<std::int64_t>() + 1, 2)}, {out},
                         out_of_bounds, "8 bytes past"));
  EXPECT_TRUE(is_refused({pool, indices_in(on_device)}, {pool.slice({2, 4})}, overlap,
                         "disjoint or the same"));
  EXPECT_TRUE(is_refused({pool, indices_in(on_device)}, {View{pageable.data(), {2}}}, not_supported,
                         "that its kernels reach"));
  EXPECT_EQ(calls.of("cuLaunchKernel") + calls.of("cuMemcpy"), 0U);
}

TEST_P(BlockTables, AnIndexOnTheDeviceThatIsOutOfRangeIsAFault) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // the fault sticks
  const auto provoke = [&] {
    const Buffer pool = upload(counting(4));
    const Buffer indices = upload(Indices{4});
    const Buffer out = upload({0});
    stream.copy_blocks({pool, indices_in(indices)}, {out});
    std::_Exit(refuses([&] { stream.wait(); }, ErrorCode::kernel_fault, "") ? 0 : 1);
  };
  EXPECT_EXIT(provoke(), ::testing::ExitedWithCode(0), "");
}

TEST(BlockTablesOnTheCpu, AreABatch) {
  const Device cpu = Device::open("cpu");
  const Stream stream = cpu.stream();
  Words words = counting(4);
  const View all{words.data(), {4}};
  stream.copy_blocks({all, Indices{0, 1, -1}}, {all, Indices{1, 0, 0}}, {.skip_missing = true});
  stream.wait();
  EXPECT_EQ(words, (Words{2, 1, 3, 4}));
  const Buffer on_device = cpu.allocate<std::int64_t>({4});
  EXPECT_TRUE(
      refuses([&] { stream.copy_blocks({all, std::span(on_device.as<std::int64_t>(), 4)}, {all}); },
              ErrorCode::not_supported, "need a GPU's stream"));
}

}  // namespace
}  // namespace pitchwise::testing
