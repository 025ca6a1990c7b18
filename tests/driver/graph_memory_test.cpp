// Graph nodes that allocate and free.
#include "driver/driver.hpp"

namespace pitchwise::testing {
namespace {

class GraphMemory : public Driver {
 protected:
  Pointer add_allocation(Handle graph, std::size_t size, Handle* node) const {
    abi::AllocationNode parameters{
        {1, 0, {abi::Location::device, 0}, nullptr, 0, {}}, nullptr, 0, size, 0};
    EXPECT_OK(api("GraphAddMemAllocNode", node, graph, nullptr, 0, &parameters));
    return reinterpret_cast<Pointer>(parameters.dptr);
  }
  int add_free(Handle graph, Pointer pointer, Handle after = nullptr) const {
    Handle node = nullptr;
    return api("GraphAddMemFreeNode", &node, graph, &after, after != nullptr ? 1 : 0, pointer);
  }
  int run(Handle executable) const {
    const int code = api("GraphLaunch", executable, nullptr);
    return code != success ? code : synchronize();
  }
  [[nodiscard]] std::uint64_t used(int attribute = 0) const {
    std::uint64_t bytes = 0;
    EXPECT_OK(api("DeviceGetGraphMemAttribute", 0, attribute, &bytes));
    return bytes;
  }
};
ON_DRIVERS(GraphMemory, 0, 5, 7);

TEST_P(GraphMemory, ACaptureTakesScratchMemoryInTurn) {
  // Together they would not fit the device.
  constexpr std::size_t size = device_memory / 2;
  Handle stream = new_stream();
  Pointer results = device_bytes(3);
  Handle graph = nullptr;
  ASSERT_OK(begin_capture(stream));
  for (unsigned char turn = 0; turn < 3; ++turn) {
    Pointer scratch = nullptr;
    ASSERT_OK(either("MemAllocAsync", "MallocAsync", &scratch, size, stream));
    EXPECT_OK(set_on(stream, scratch + size - 1, static_cast<unsigned char>(turn + 1), 1));
    EXPECT_OK(copy_on(stream, results + turn, scratch + size - 1, 1));
    EXPECT_OK(either("MemFreeAsync", "FreeAsync", scratch, stream));
  }
  EXPECT_EQ(either("MemFreeAsync", "FreeAsync", results, stream), invalid_value);
  ASSERT_OK(api("StreamEndCapture", stream, &graph));
  Handle executable = instantiate(graph);
  EXPECT_OK(api("GraphDestroy", graph));
  const std::uint64_t zero = 0;
  EXPECT_OK(api("DeviceSetGraphMemAttribute", 0, 1, &zero));
  for (int launch = 0; launch < 2; ++launch) EXPECT_OK(run(executable));
  EXPECT_EQ(read(results, 3), (Bytes{1, 2, 3}));
  EXPECT_OK(api("DeviceGraphMemTrim", 0));
  EXPECT_EQ(std::pair(used(), used(1)), std::pair(zero, size));

  device_bytes(size);
  EXPECT_EQ(run(executable), out_of_memory);
  EXPECT_OK(api("GraphExecDestroy", executable));
}

TEST_P(GraphMemory, WhatItLeavesMustBeFreedBeforeTheNextLaunch) {
  Handle graph = new_graph();
  Handle node = nullptr;
  Pointer memory = add_allocation(graph, 100, &node);
  Handle freeing = new_graph();
  EXPECT_OK(add_free(freeing, memory));
  Handle allocates = instantiate(graph);
  Handle frees = instantiate(freeing);
  EXPECT_EQ(run(frees), invalid_value);
  EXPECT_EQ(free(memory), invalid_value);
  EXPECT_OK(run(allocates));
  EXPECT_EQ(run(allocates), invalid_value);
  EXPECT_OK(run(frees));
  EXPECT_OK(run(allocates));
  EXPECT_OK(either("MemFreeAsync", "FreeAsync", memory, nullptr));
  EXPECT_OK(api("GraphExecDestroy", allocates));

  constexpr unsigned free_on_launch = 1;
  ASSERT_OK(api("GraphInstantiateWithFlags", &allocates, graph, free_on_launch));
  for (int launch = 0; launch < 2; ++launch) EXPECT_OK(run(allocates));
  EXPECT_OK(api("GraphExecDestroy", allocates));
  EXPECT_OK(api("GraphDestroy", graph));
  EXPECT_OK(set_on(nullptr, memory, 5, 100));
  EXPECT_EQ(read(memory, 100), Bytes(100, 5));
  EXPECT_OK(free(memory));
  EXPECT_EQ(used(), 0U);
}

TEST_P(GraphMemory, ItsGraphCanOnlyGrow) {
  Handle graph = new_graph();
  Handle node = nullptr;
  Pointer memory = add_allocation(graph, 100, &node);
  EXPECT_OK(add_free(graph, memory, node));
  EXPECT_EQ(add_free(graph, memory, node), invalid_value);
  EXPECT_EQ(add_free(new_graph(), memory), invalid_value);

  int type = 0;
  abi::AllocationNode told{};
  EXPECT_OK(api("GraphNodeGetType", node, &type));
  EXPECT_OK(api("GraphMemAllocNodeGetParams", node, &told));
  EXPECT_EQ(std::tuple(type, told.bytesize, reinterpret_cast<Pointer>(told.dptr)),
            std::tuple(10, 100U, memory));

  Handle other = nullptr;
  EXPECT_EQ(api("GraphClone", &other, graph), not_supported);
  EXPECT_EQ(api("GraphAddChildGraphNode", &other, new_graph(), nullptr, 0, graph), not_supported);
  EXPECT_EQ(api("GraphDestroyNode", node), not_supported);
  instantiate(graph);
  EXPECT_EQ(api("GraphInstantiateWithFlags", &other, graph, 0), not_supported);
}

TEST_P(GraphMemory, AChildCannotGainAnAllocation) {
  Handle parent = new_graph();
  Handle node = nullptr;
  Handle child = nullptr;
  ASSERT_OK(api("GraphAddChildGraphNode", &node, parent, nullptr, 0, new_graph()));
  ASSERT_OK(api("GraphChildGraphNodeGetGraph", node, &child));
  add_allocation(child, 100, &node);
  Handle executable = nullptr;
  EXPECT_EQ(api("GraphInstantiateWithFlags", &executable, parent, 0), not_supported);
}

TEST_P(GraphMemory, AnUpdateMovesTheExecutableToTheOtherGraph) {
  const std::array graphs{new_graph(), new_graph()};
  Handle node = nullptr;
  for (Handle graph : graphs) add_allocation(graph, 100, &node);
  Handle executable = instantiate(graphs[0]);
  int result = 0;
  for (int turn = 0; turn < 2; ++turn)
    ASSERT_OK(api("GraphExecUpdate", executable, graphs[1], &node, &result));
  Handle other = nullptr;
  EXPECT_EQ(api("GraphInstantiateWithFlags", &other, graphs[1], 0), not_supported);
  instantiate(graphs[0]);
  EXPECT_EQ(api("GraphExecUpdate", executable, graphs[0], &node, &result), not_supported);
}

}  // namespace
}  // namespace pitchwise::testing
