// Capture, explicit nodes, and executable graphs.
#include <thread>

#include "abi/hip/types.hpp"
#include "driver/driver.hpp"

namespace pitchwise::testing {
namespace {

enum CaptureCode : int {
  unsupported = 900,
  invalidated,
  merge,
  unmatched,
  unjoined,
  isolation,
  implicit,
  captured_event,
  wrong_thread
};

class Graphs : public Driver {
 protected:
  std::size_t count(const char* name, Handle of) const {
    std::size_t found = 0;
    EXPECT_OK(api(name, of, nullptr, &found));
    return found;
  }

  Handle add(const std::string& type, Handle graph, std::vector<Handle> after,
             auto... parameters) const {
    Handle node = nullptr;
    EXPECT_OK(
        api("GraphAdd" + type, &node, graph, after.data(), after.size(), parameters..., nullptr));
    return node;
  }

  // Calls `use` with the vendor's parameters of a memset node.
  static auto with_memset(void* to, unsigned value, std::size_t size, const auto& use) {
    const auto address = reinterpret_cast<std::uintptr_t>(to);
    const abi::FillNode cuda{address, 0, value, 1, size, 1};
    const abi::hip::MemsetNode hip{address, 1, 1, 0, value, size};
    return use(is_cuda() ? static_cast<const void*>(&cuda) : &hip);
  }

  Handle add_memset(Handle graph, const std::vector<Handle>& after, void* to,
                    unsigned value) const {
    return with_memset(to, value, 1,
                       [&](const void* set) { return add("MemsetNode", graph, after, set); });
  }

  Handle add_copy(Handle graph, const std::vector<Handle>& after, void* to, void* from) const {
    if (!is_cuda())
      return add("MemcpyNode1D", graph, after, to, from, 1, vendor::hip::hipMemcpyDefault);
    vendor::cuda::CUDA_MEMCPY3D copy{};
    copy.srcMemoryType = copy.dstMemoryType = vendor::cuda::CU_MEMORYTYPE_UNIFIED;
    copy.srcDevice = reinterpret_cast<std::uintptr_t>(from);
    copy.dstDevice = reinterpret_cast<std::uintptr_t>(to);
    copy.WidthInBytes = copy.Height = copy.Depth = 1;
    return add("MemcpyNode", graph, after, &copy);
  }

  void run(Handle executable) const {
    ASSERT_OK(api("GraphLaunch", executable, nullptr));
    ASSERT_OK(synchronize());
  }

  int end_capture(Handle stream) { return api("StreamEndCapture", stream, &captured); }

  Handle captured = nullptr;
};

TEST_P(Graphs, ACaptureForksAndJoinsAtEvents) {
  Handle main = new_stream();
  Handle side = new_stream();
  Handle event = new_event();
  Pointer memory = device_copy_of({0, 0, 0});
  Pointer word = device_copy_of(Bytes(4, 0));
  Bytes result(3);
  ASSERT_OK(begin_capture(main));
  ASSERT_OK(set_on(main, memory, 1, 1));
  ASSERT_OK(api("EventRecord", event, main));
  ASSERT_OK(api("StreamWaitEvent", side, event, 0));
  // Only branches that run side by side get past this.
  ASSERT_OK(wait_for_32(main, word, 1, equal));
  ASSERT_OK(copy_on(side, memory + 1, memory, 1));
  ASSERT_OK(api("StreamWriteValue32", side, word, 1, 0));
  ASSERT_OK(api("EventRecord", event, side));
  ASSERT_OK(api("StreamWaitEvent", main, event, 0));
  ASSERT_OK(copy_on(main, result.data(), memory, 3));
  int status = 0;
  ASSERT_OK(api("StreamIsCapturing", side, &status));
  EXPECT_EQ(status, 1);
  ASSERT_OK(end_capture(main));
  ASSERT_OK(api("StreamIsCapturing", side, &status));
  EXPECT_EQ(status, 0);
  EXPECT_EQ(read(memory, 3), (Bytes{0, 0, 0}));
  EXPECT_EQ(count("GraphGetNodes", captured), 5U);
  EXPECT_EQ(count("GraphGetRootNodes", captured), 1U);

  Handle executable = instantiate(captured);
  ASSERT_OK(api("GraphDestroy", captured));
  run(executable);
  EXPECT_EQ(result, (Bytes{1, 1, 0}));
}

TEST_P(Graphs, WhatACaptureForbids) {
  Handle stream = new_stream(blocking);
  Handle other = new_stream();
  Handle event = new_event();
  Pointer memory = device_bytes(8);
  const auto spoils = [&](int code, const std::function<int()>& action) {
    ASSERT_OK(begin_capture(stream));
    EXPECT_EQ(action(), code);
    EXPECT_EQ(set_on(stream, memory, 0, 8), invalidated) << code;
    EXPECT_EQ(end_capture(stream), invalidated) << code;
    EXPECT_EQ(captured, nullptr);
  };
  spoils(unsupported, [&] { return api("StreamQuery", stream); });
  spoils(unsupported, [&] { return synchronize(); });
  spoils(unsupported, [&] { return free(memory); });
  spoils(implicit, [&] { return api("MemsetD8", memory, 0, 8); });
  spoils(captured_event,
         [&] { return api("EventRecord", event, stream) + api("EventQuery", event); });
  spoils(isolation, [&] {
    return api("EventRecord", event, other) + api("StreamWaitEvent", stream, event, 0);
  });
  const auto fork_other = [&] {
    return api("EventRecord", event, stream) + api("StreamWaitEvent", other, event, 0);
  };
  spoils(unmatched, [&] { return fork_other() + end_capture(other); });
  spoils(merge, [&] { return begin_capture(other) + fork_other(); });
  EXPECT_EQ(end_capture(other), invalidated);

  ASSERT_OK(begin_capture(stream));
  EXPECT_EQ(begin_capture(stream), illegal_state);
  std::thread([&] { EXPECT_EQ(end_capture(stream), wrong_thread); }).join();
  ASSERT_OK(fork_other() + set_on(other, memory, 0, 8));
  EXPECT_EQ(end_capture(stream), unjoined);
  EXPECT_EQ(end_capture(stream), illegal_state);
  EXPECT_EQ(begin_capture(nullptr), unsupported);

  constexpr int relaxed = 2;
  ASSERT_OK(begin_capture(stream, relaxed));
  EXPECT_NE(device_bytes(8), nullptr);
  EXPECT_OK(end_capture(stream));
}

TEST_P(Graphs, ExplicitNodesOfEveryType) {
  Pointer memory = pinned_bytes(4);
  Handle before = new_event();
  Handle after = new_event();
  Handle child = new_graph();
  add_copy(child, {}, memory + 2, memory + 1);

  Handle graph = new_graph();
  const abi::HostNode add_ten{[](void* data) { *static_cast<Pointer>(data) += 10; }, memory + 2};
  std::vector nodes{add("EventWaitNode", graph, {}, before)};
  nodes.push_back(add_memset(graph, {nodes.back()}, memory, 5));
  nodes.push_back(add_copy(graph, {nodes.back()}, memory + 1, memory));
  nodes.push_back(add("ChildGraphNode", graph, {nodes.back()}, child));
  nodes.push_back(add("HostNode", graph, {nodes.back()}, &add_ten));
  nodes.push_back(add("EmptyNode", graph, {nodes.back(), nodes.front()}));
  nodes.push_back(add("EventRecordNode", graph, {nodes.back()}, after));
  std::vector<int> types(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i)
    ASSERT_OK(api("GraphNodeGetType", nodes[i], &types[i]));
  EXPECT_EQ(types, (std::vector{6, 2, 1, 4, 3, 5, 7}));
  EXPECT_EQ(count("GraphNodeGetDependentNodes", nodes.front()), 2U);

  Handle stream = new_stream();
  const Gate gate(*this, stream);
  ASSERT_OK(api("EventRecord", before, stream));
  ASSERT_OK(api("GraphLaunch", instantiate(graph), new_stream()));
  EXPECT_EQ(api("EventQuery", after), not_ready);
  gate.open();
  ASSERT_OK(api("EventSynchronize", after));
  EXPECT_EQ(Bytes(memory, memory + 4), (Bytes{5, 5, 15, 0}));
}

TEST_P(Graphs, ACaptureEndsWithTheThreadWhoseOwnStreamItIs) {
  std::thread([&] {
    use_device(0);
    EXPECT_OK(begin_capture(handle(2)));
  }).join();
  EXPECT_OK(synchronize());
}

TEST_P(Graphs, DriverStyleMemsetNodesChangeTheirStructInRocm7) {
  Pointer memory = pinned_bytes(1);
  const auto address = reinterpret_cast<std::uintptr_t>(memory);
  const abi::FillNode older{address, 64, 9, 1, 1, 1};
  const abi::hip::MemsetNode newer{address, 1, 1, 64, 9, 1};
  Handle graph = new_graph();
  Handle node = nullptr;
  ASSERT_OK(either("GraphAddMemsetNode", "DrvGraphAddMemsetNode", &node, graph, nullptr, 0,
                   rocm() == 7 ? static_cast<const void*>(&newer) : &older, nullptr));
  run(instantiate(graph));
  EXPECT_EQ(*memory, 9);
}

using GraphsSinceRocm6 = Graphs;
ON_DRIVERS(GraphsSinceRocm6, 0, 6, 7);

TEST_P(GraphsSinceRocm6, MemoryOperationNodes) {
  auto* word = reinterpret_cast<std::uint32_t*>(pinned_bytes(4));
  abi::MemoryOperation write{.waitValue = {abi::MemoryOperation::write_32,
                                           reinterpret_cast<std::uintptr_t>(word), 3, 0, 0}};
  abi::MemoryOperationNode parameters{0, 1, &write, 0};
  Handle graph = new_graph();
  Handle node = add("BatchMemOpNode", graph, {}, &parameters);
  Handle executable = instantiate(graph);
  run(executable);
  EXPECT_EQ(*word, 3U);
  write.waitValue.value64 = 4;
  ASSERT_OK(api("GraphExecBatchMemOpNodeSetParams", executable, node, &parameters));
  run(executable);
  EXPECT_EQ(*word, 4U);
  int type = 0;
  ASSERT_OK(api("GraphNodeGetType", node, &type));
  EXPECT_EQ(type, is_cuda() ? 12 : 14);
  ASSERT_OK(api("GraphBatchMemOpNodeGetParams", node, &parameters));
  EXPECT_EQ(parameters.paramArray->waitValue.value64, 3U) << "the graph itself is as it was";
}

TEST_P(Graphs, AnExecutableIsASnapshotThatCanBeUpdated) {
  Pointer memory = pinned_bytes(1);
  Handle graph = new_graph();
  Handle node = add_memset(graph, {}, memory, 1);
  Handle executable = instantiate(graph);
  ASSERT_OK(with_memset(
      memory, 2, 1, [&](const void* set) { return api("GraphMemsetNodeSetParams", node, set); }));
  run(executable);
  EXPECT_EQ(*memory, 1);

  Handle error_node = nullptr;
  int result = -1;
  ASSERT_OK(api("GraphExecUpdate", executable, graph, &error_node, &result));
  run(executable);
  EXPECT_EQ(*memory, 2);
  *memory = 0;
  ASSERT_OK(api("GraphNodeSetEnabled", executable, node, 0));
  run(executable);
  EXPECT_EQ(*memory, 0);

  add("EmptyNode", graph, {});
  EXPECT_EQ(api("GraphExecUpdate", executable, graph, &error_node, &result), 910);
  EXPECT_EQ(result, 2);
}

TEST_P(Graphs, AnUpdateNamesTheNodeThatItCannotTake) {
  Pointer host = pinned_bytes(1);
  Pointer device = device_copy_of({1});
  Handle graph = new_graph();
  Handle upload = add_copy(graph, {}, device, host);
  Handle executable = instantiate(graph);
  const auto update_to = [&](auto add_node) {
    Handle other = new_graph();
    Handle node = add_node(other);
    Handle named = nullptr;
    int result = -1;
    const int status = api("GraphExecUpdate", executable, other, &named, &result);
    return std::tuple(status, result, named == node);
  };
  EXPECT_EQ(update_to([&](Handle in) { return add_memset(in, {}, device, 1); }),
            std::tuple(910, 3, true));
  if (is_cuda()) return;
  EXPECT_EQ(update_to([&](Handle in) { return add_copy(in, {}, host, device); }),
            std::tuple(910, 5, true));
  EXPECT_EQ(api("GraphExecMemcpyNodeSetParams1D", executable, upload, host, device, 1,
                vendor::hip::hipMemcpyDefault),
            invalid_value);
  EXPECT_OK(api("GraphExecMemcpyNodeSetParams1D", executable, upload, device_bytes(1), host, 1,
                vendor::hip::hipMemcpyDefault));
}

TEST_P(Graphs, AnEmptyNodeIsNeitherEnabledNorDisabled) {
  Handle graph = new_graph();
  Handle node = add("EmptyNode", graph, {});
  unsigned enabled = 0;
  EXPECT_EQ(api("GraphNodeGetEnabled", instantiate(graph), node, &enabled), invalid_value);
}

TEST_P(Graphs, AGlobalCaptureOfHipBarsWaitsForOtherStreams) {
  constexpr int relaxed = 2;
  for (const int mode : {0, relaxed}) {
    Handle origin = new_stream();
    Handle other = new_stream();
    Handle graph = nullptr;
    const bool is_barred = !is_cuda() && mode == 0;
    ASSERT_OK(begin_capture(origin, mode));
    EXPECT_EQ(api("StreamSynchronize", other), is_barred ? int{unsupported} : success);
    EXPECT_EQ(api("StreamEndCapture", origin, &graph), is_barred ? int{invalidated} : success);
  }
}

TEST_P(Graphs, ACaptureBarsQueriesOfEventsAndOfItsStreamsIdentity) {
  Handle stream = new_stream();
  Handle event = new_event();
  const auto during_capture = [&](int mode, const auto& ask) {
    Handle graph = nullptr;
    EXPECT_OK(begin_capture(stream, mode));
    const int code = ask();
    EXPECT_EQ(api("StreamEndCapture", stream, &graph),
              code == success ? int{success} : invalidated);
    return code;
  };
  constexpr int relaxed = 2;
  for (const char* name : {"EventQuery", "EventSynchronize"}) {
    EXPECT_EQ(during_capture(0, [&] { return api(name, event); }), unsupported);
    EXPECT_OK(during_capture(relaxed, [&] { return api(name, event); }));
  }
  if (!is_cuda()) return;
  std::uint64_t answer = 0;
  for (const char* name : {"StreamGetId", "StreamGetDevice"})
    EXPECT_EQ(during_capture(relaxed, [&] { return api(name, stream, &answer); }), unsupported);
}

TEST_P(Graphs, CapturedNodesTellTheirParameters) {
  Handle stream = new_stream();
  Pointer memory = device_copy_of({1, 2, 3, 4});
  ASSERT_OK(begin_capture(stream));
  ASSERT_OK(copy_on(stream, memory + 2, memory, 2));
  ASSERT_OK(end_capture(stream));
  Handle node = nullptr;
  std::size_t room = 1;
  ASSERT_OK(api("GraphGetNodes", captured, &node, &room));
  vendor::cuda::CUDA_MEMCPY3D parameters{};  // room for HIP's too
  ASSERT_OK(api("GraphMemcpyNodeGetParams", node, &parameters));
  Handle twin = new_graph();
  add("MemcpyNode", twin, {}, &parameters);
  run(instantiate(twin));
  EXPECT_EQ(read(memory, 4), (Bytes{1, 2, 1, 2}));
}

TEST_P(Graphs, BadShapesAndHandles) {
  Handle graph = new_graph();
  Handle first = add("EmptyNode", graph, {});
  Handle second = add("EmptyNode", graph, {first});
  Handle foreign = add("EmptyNode", new_graph(), {});
  Handle out = nullptr;
  EXPECT_EQ(api("GraphAddEmptyNode", &out, graph, &foreign, 1), invalid_value);
  EXPECT_EQ(api("GraphAddEmptyNode", &out, graph, nullptr, 1), invalid_value);
  EXPECT_EQ(api("GraphAddEmptyNode", &out, junk(), nullptr, 0), invalid_value);
  EXPECT_EQ(api("GraphAddDependencies", graph, &first, &second, 1), invalid_value);
  ASSERT_OK(api("GraphAddDependencies", graph, &second, &first, 1));
  EXPECT_EQ(api("GraphInstantiateWithFlags", &out, graph, 0), invalid_value) << "a cycle";

  Handle clone = nullptr;
  ASSERT_OK(api("GraphClone", &clone, graph));
  ASSERT_OK(api("GraphNodeFindInClone", &out, second, clone));
  ASSERT_OK(api("GraphDestroyNode", out));
  EXPECT_EQ(api("GraphDestroyNode", out), invalid_value);
  EXPECT_EQ(std::pair(count("GraphGetNodes", graph), count("GraphGetRootNodes", clone)),
            std::pair(2UL, 1UL));
  ASSERT_OK(api("GraphDestroy", graph));
  EXPECT_EQ(api("GraphDestroy", graph), invalid_value);
  EXPECT_EQ(api("GraphDestroyNode", first), invalid_value);
  EXPECT_EQ(api("GraphLaunch", clone, nullptr), invalid_value);
}

TEST_P(Graphs, ADestroyedNodeIsNoOnesNeighbour) {
  Handle graph = new_graph();
  Handle hub = add("EmptyNode", graph, {});
  std::vector<Handle> spokes(5);
  for (Handle& spoke : spokes) spoke = add("EmptyNode", graph, {hub});
  Handle last = add("EmptyNode", graph, spokes);
  for (std::size_t left = spokes.size(); left-- > 0;) {
    ASSERT_OK(api("GraphDestroyNode", spokes[left]));
    EXPECT_EQ(count("GraphNodeGetDependentNodes", hub), left);
    EXPECT_EQ(count("GraphNodeGetDependencies", last), left);
  }
  EXPECT_EQ(count("GraphGetRootNodes", graph), 2U);
  EXPECT_OK(api("GraphLaunch", instantiate(graph), nullptr));
}

using CudaGraphs = Graphs;
ON_DRIVERS(CudaGraphs, 0);

TEST_P(CudaGraphs, AUserObjectLivesWhileTheCallerAGraphOrAnExecutableHasIt) {
  static std::atomic<int> destroyed;
  destroyed = 0;
  const auto destroy = +[](void* counter) { ++*static_cast<std::atomic<int>*>(counter); };
  Handle object = nullptr;
  EXPECT_EQ(api("UserObjectCreate", &object, &destroyed, destroy, 1, 0), invalid_value);
  EXPECT_EQ(api("UserObjectCreate", &object, &destroyed, destroy, 0, 1), invalid_value);
  ASSERT_OK(api("UserObjectCreate", &object, &destroyed, destroy, 1, 1));
  Handle graph = new_graph();
  Handle other = new_graph();
  EXPECT_OK(api("UserObjectRetain", object, 1));
  EXPECT_OK(api("GraphRetainUserObject", other, object, 2, 0));
  EXPECT_OK(api("GraphRetainUserObject", graph, object, 1, 1));  // takes one of the caller's
  EXPECT_OK(api("UserObjectRelease", object, 1));
  EXPECT_OK(api("GraphReleaseUserObject", other, object, 2));
  Handle executable = instantiate(graph);
  EXPECT_OK(api("GraphDestroy", graph));
  EXPECT_EQ(destroyed, 0);
  EXPECT_OK(api("GraphExecDestroy", executable));
  EXPECT_TRUE(eventually([] { return destroyed == 1; }));
}

ON_DRIVERS(Graphs, 0, 5, 6, 7);

}  // namespace
}  // namespace pitchwise::testing
