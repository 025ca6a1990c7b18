// What the library asks of the heap, seen by replacing operator new.
#include <gtest/gtest.h>

#include <atomic>
#include <limits>
#include <pitchwise/pitchwise.hpp>

namespace {

std::atomic<std::size_t> allocations;
std::atomic<std::size_t> largest_allowed = std::numeric_limits<std::size_t>::max();

}  // namespace

[[gnu::visibility("default"), gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  void* block = size <= largest_allowed ? std::malloc(size) : nullptr;
  if (block == nullptr) throw std::bad_alloc();
  return block;
}
[[gnu::visibility("default"), gnu::noinline]] void operator delete(void* block) noexcept {
  std::free(block);
}
[[gnu::visibility("default")]] void operator delete(void* block, std::size_t /*size*/) noexcept {
  operator delete(block);
}

namespace pitchwise {
namespace {

template <class Body>
std::size_t allocations_when_repeated(const Body& body) {
  body();  // the first call reads the cache sizes and starts the threads
  const std::size_t before = allocations;
  body();
  return allocations - before;
}

TEST(Memory, CopiesAndFillsAllocateNothingAtAnySize) {
  for (const std::size_t side : {16U, 4096U}) {
    std::vector<char> memory(2 * side * side);
    const View both{memory.data(), {side, 2 * side}};
    const View left = both.slice({}, {0, side});
    const View right = both.slice({}, {side, 2 * side});
    const Plan plan({left, right});
    const vendor::hip::hipMemcpy3DParms descriptor{nullptr,
                                                   {},
                                                   {memory.data(), 2 * side, side, side},
                                                   nullptr,
                                                   {side, 0, 0},
                                                   {memory.data(), 2 * side, side, side},
                                                   {side, side, 1},
                                                   vendor::hip::hipMemcpyDefault};
    EXPECT_EQ(allocations_when_repeated([&] {
                copy({left, right});
                copy({left.permute({1, 0}), right});
                copy(descriptor);
                copy(plan);
                fill(right, 'x');
              }),
              0U);
    EXPECT_EQ(allocations_when_repeated([&] { copy({left.flip(0), left}); }), 1U);
  }
}

TEST(Memory, BandsThatJoinTakeNoMoreThanOtherEntries) {
  namespace hip = vendor::hip;
  constexpr std::size_t count = 100'000;
  std::vector<char> from(32 * count, 'x');
  std::vector<char> to(17 * count);
  std::vector<hip::hipMemcpy3DBatchOp> ops(count);
  for (std::size_t i = 0; i < count; ++i) {
    ops[i] = {{hip::hipMemcpyOperandTypePointer, {.ptr = {&from[32 * i], 16, 0, {}}}},
              {hip::hipMemcpyOperandTypePointer, {.ptr = {&to[(16 * i) + (i / 1000)], 8, 0, {}}}},
              {8, 2, 1},
              hip::hipMemcpySrcAccessOrderAny,
              0};
  }
  largest_allowed = 64 * count;
  EXPECT_NO_THROW(copy_batch(ops.data(), count));
  largest_allowed = std::numeric_limits<std::size_t>::max();
  EXPECT_EQ(std::ranges::count(to, 'x'), 16 * count);
}

TEST(Memory, NoRoomForATemporaryIsAnErrorAndWritesNothing) {
  std::vector<char> memory(1 << 20);
  memory.front() = 1;
  const View all{memory.data(), {memory.size()}};
  largest_allowed = memory.size() - 1;
  try {
    copy({all.flip(0), all});
    ADD_FAILURE() << "the copy was accepted";
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ErrorCode::out_of_memory);
  }
  largest_allowed = std::numeric_limits<std::size_t>::max();
  EXPECT_EQ(memory.front(), 1);
  EXPECT_EQ(memory.back(), 0);
}

}  // namespace
}  // namespace pitchwise
