// Bad copies, accesses and calls: each faulty program, and then the same one mended.
#include "check/checked.hpp"

namespace pitchwise::testing {
namespace {

using ::testing::ElementsAre;

class Misuse : public Checked {
 public:
  [[nodiscard]] Pointer allocate_on(Handle stream) const {
    Pointer memory = nullptr;
    EXPECT_OK(either("MemAllocAsync", "MallocAsync", &memory, block, stream));
    return memory;
  }
  int free_on(Handle stream, Pointer memory) const {
    return either("MemFreeAsync", "FreeAsync", memory, stream);
  }
  /// Whether or not the kernel has failed its context.
  [[nodiscard]] std::vector<Report> reports_of_kernel() const {
    (void)synchronize();
    return take_reports();
  }
};
ON_DRIVERS(Misuse, 0, 7);

TEST_P(Misuse, AFullPlaneOverflowsAHalfOne) {
  Pointer full = zeros(64UL * 32);
  Pointer half = zeros(64UL * 16);
  EXPECT_EQ(copy_2d(a, {half, 64}, {full, 64}, 48, 32), invalid_value);
  EXPECT_REPORTS(is("out-of-bounds", {"Memcpy2DAsync", "row 16", "48 bytes past", "1024 bytes"}));
  ASSERT_OK(copy_2d(a, {half, 64}, {full, 64}, 48, 16));
  EXPECT_SILENCE();
}

TEST_P(Misuse, AnEntryStraddlesTwoRegisteredRanges) {
  constexpr std::size_t page = 4096;
  Bytes host(2 * page);
  Pointer boundary = host.data() + page;
  ASSERT_OK(either("MemHostRegister", "HostRegister", host.data(), page, 0));
  ASSERT_OK(either("MemHostRegister", "HostRegister", boundary, page, 0));
  Pointer device = zeros(page);
  std::ostringstream address;
  address << static_cast<void*>(boundary);
  EXPECT_EQ(batch(a, {{device, host.data(), 8}, {device + 8, boundary - 8, 16}}), invalid_value);
  EXPECT_REPORTS(is("out-of-bounds", {"entry 1", address.str()}));
  ASSERT_OK(batch(a, {{device + 8, boundary - 8, 8}, {device + 16, boundary, 8}}));
  EXPECT_SILENCE();
}

TEST_P(Misuse, ACopysEndsOverlap) {
  Pointer frame = zeros(64UL * 32);
  ASSERT_OK(copy_2d(a, {frame + 16, 64}, {frame, 64}, 32, 8));
  EXPECT_REPORTS(is("overlap", {"temporary"}));
  ASSERT_OK(copy_2d(a, {frame + 32, 64}, {frame, 64}, 32, 8));
  EXPECT_SILENCE();
}

TEST_P(Misuse, EntriesOfABatchDependOnEachOther) {
  Pointer memory = zeros(4 * block);
  const Span first{memory + block, memory, block};
  ASSERT_OK(batch(a, {first, {memory + (2 * block), memory + block, block}}));
  EXPECT_REPORTS(is("overlap", {"entry 1", "entry 0"}));
  ASSERT_OK(batch(a, {first, {memory + (2 * block), memory, block}}));
  EXPECT_SILENCE();
}

TEST_P(Misuse, AStreamFreesWhatAnotherFills) {
  Pointer memory = allocate_on(a);
  order(a, b);
  ASSERT_OK(set_on(b, memory, 1, block));
  ASSERT_OK(free_on(a, memory));
  EXPECT_REPORTS(is("use-after-free", {named("MemAllocAsync", "MallocAsync"), "MemsetD8Async",
                                       named("MemFreeAsync", "FreeAsync")}));
  memory = allocate_on(a);
  order(a, b);
  ASSERT_OK(set_on(b, memory, 1, block));
  order(b, a);
  ASSERT_OK(free_on(a, memory));
  EXPECT_SILENCE();
}

TEST_P(Misuse, APoolsBlockComesBackAtOtherAddresses) {
  Pointer memory = nullptr;
  for (int round = 0; round < 8; ++round) {
    Handle stream = round % 2 == 0 ? b : a;
    memory = allocate_on(stream);
    ASSERT_OK(paint(stream, {memory, 0}, block));
    ASSERT_OK(free_on(stream, memory));
  }
  Pointer fresh = allocate_on(a);
  ASSERT_OK(paint(a, {fresh, 0}, block));
  EXPECT_SILENCE();
  ASSERT_OK(paint(a, {memory, 0}, block));
  EXPECT_THAT(reports_of_kernel(), ElementsAre(is("use-after-free", {"kernel paint"})));
}

TEST_P(Misuse, FreedMemoryIsUsedAndFreedAgain) {
  Pointer memory = zeros(block);
  Pointer other = zeros(block);
  ASSERT_OK(free(memory));
  EXPECT_NE(copy_on(a, other, memory, block), success);
  EXPECT_NE(free(memory), success);
  EXPECT_REPORTS(is("use-after-free", {"MemcpyAsync"}), is("use-after-free", {"free it once"}));
  ASSERT_OK(paint(a, {memory, 0}, block));
  EXPECT_THAT(reports_of_kernel(), ElementsAre(is("use-after-free", {"kernel paint"})));
}

TEST_P(Misuse, AKernelRunsPastItsAllocation) {
  Pointer memory = zeros(100);
  ASSERT_OK(paint(a, {memory, 0}, 100));
  EXPECT_SILENCE();
  ASSERT_OK(paint(a, {memory, 0}, 101));
  EXPECT_THAT(reports_of_kernel(),
              ElementsAre(is("out-of-bounds", {"thread (100, 0, 0)", "1 bytes past"})));
}

TEST_P(Misuse, AKernelRunsPastSharedMemory) {
  ASSERT_OK(launch(a, function("share"), {{1, 1, 1}, {32, 1, 1}, 128}));
  EXPECT_SILENCE();
  ASSERT_OK(launch(a, function("share"), {{1, 1, 1}, {33, 1, 1}, 128}));
  EXPECT_THAT(reports_of_kernel(),
              ElementsAre(is("out-of-bounds", {"element 32 of the dynamic shared variable"})));
}

TEST_P(Misuse, AKernelsAccessIsMisaligned) {
  ASSERT_OK(launch(a, function("count"), {}, zeros(8) + 2));
  EXPECT_THAT(reports_of_kernel(), ElementsAre(is("out-of-bounds", {"misaligned"})));
}

TEST_P(Misuse, AKernelReadsWhatNothingWrote) {
  Pointer source = device_bytes(block);
  Pointer target = device_bytes(block);
  ASSERT_OK(set_on(a, source, 1, block - 1));
  ASSERT_OK(move(a, {target, 0}, {source, 0}, block));
  EXPECT_REPORTS(is("uninitialized", {"kernel move", "thread (255, 0, 0)"}));
  ASSERT_OK(paint(a, {source, 0}, block));
  ASSERT_OK(move(a, {target, 0}, {source, 0}, block));
  EXPECT_SILENCE();
}

TEST_P(Misuse, AKernelMayCopyAStructsPadding) {
  Pointer structs = device_bytes(24);
  ASSERT_OK(set_on(a, structs, 1, 4));
  ASSERT_OK(launch(a, function("move_struct"), {}, structs + 8, structs));
  EXPECT_SILENCE();
  ASSERT_OK(launch(a, function("move_struct"), {}, structs, structs + 16));
  EXPECT_REPORTS(is("uninitialized", {"kernel move_struct"}));
}

TEST_P(Misuse, AKernelOnTheOtherHalfDoesNotHideAnUnwrittenRead) {
  Pointer halves = device_bytes(2 * block);
  ASSERT_OK(paint(a, {halves, 0}, block));
  ASSERT_OK(move(b, {zeros(block), 0}, {halves + block, 0}, block));
  EXPECT_REPORTS(is("uninitialized", {"kernel move"}));
}

TEST_P(Misuse, ADownloadMayHoldPaddingButNotOnlyThat) {
  Pointer frame = device_bytes(64UL * 32);
  Pointer host = pinned_bytes(64UL * 32);
  ASSERT_OK(fill_2d(a, {frame, 64}, 48, 32));
  ASSERT_OK(copy_on(a, host, frame, 64UL * 32));
  EXPECT_SILENCE();
  ASSERT_OK(copy_2d(a, {host, 64}, {frame + 48, 64}, 16, 32));
  EXPECT_REPORTS(is("uninitialized", {"Memcpy2DAsync"}));
}

TEST_P(Misuse, ARefusedCallIsExplainedButAQuestionIsNot) {
  EXPECT_NE(set_on(junk(), zeros(block), 1, block), success);
  EXPECT_REPORTS(is("invalid-argument", {"MemsetD8Async was refused"}));
  int local = 0;
  (void)api("PointerGetAttribute", &local, 2, &local);
  const Gate gate(*this, a);
  EXPECT_EQ(api("StreamQuery", a), not_ready);
  gate.open();
  EXPECT_SILENCE();
}

TEST_P(Misuse, AHostFunctionCallsTheDriver) {
  void (*const ask)(void*) = [](void* test) {
    int version = 0;
    EXPECT_OK(static_cast<const Driver*>(test)->api("DriverGetVersion", &version));
  };
  ASSERT_OK(api("LaunchHostFunc", a, ask, static_cast<Driver*>(this)));
  EXPECT_REPORTS(is("invalid-argument", {"a host function may not"}));
}

}  // namespace
}  // namespace pitchwise::testing
