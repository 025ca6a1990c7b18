// The forms of a launch, kernels in graphs, and faults.
#include <cstring>

#include "abi/cuda/types.hpp"
#include "abi/hip/types.hpp"
#include "driver/kernels.hpp"

namespace pitchwise::testing {
namespace {

std::uintptr_t number_of(Handle handle) { return reinterpret_cast<std::uintptr_t>(handle); }

class Launches : public WithKernels {
 protected:
  // Whether a call that is given the kernel `shape` and its arguments launches it over `shape`.
  void expect_shape(const std::function<int(Handle kernel, void** arguments)>& launch_it) const {
    auto* out = reinterpret_cast<Words*>(pinned_bytes(sizeof(Words)));
    std::uint32_t base = 10;
    std::array<void*, 2> arguments{&base, static_cast<void*>(&out)};
    EXPECT_OK(launch_it(function("shape"), arguments.data()));
    EXPECT_OK(synchronize());
    EXPECT_EQ(*out, (Words{12, 11, 13, 15, 16, 14, 110}));
  }

  static constexpr Shape shape{{2, 1, 3}, {5, 6, 4}, 100};
};

TEST_P(Launches, TakeAPointerToEachArgument) {
  expect_shape([&](Handle kernel, void** arguments) {
    return launch_with(new_stream(), kernel, shape, arguments, nullptr);
  });
  expect_shape([&](Handle kernel, void** arguments) {
    return either("LaunchCooperativeKernel", "ModuleLaunchCooperativeKernel", kernel, 2, 1, 3, 5, 6,
                  4, 100, new_stream(), arguments);
  });
}

TEST_P(Launches, TakeABufferOfArguments) {
  expect_shape([&](Handle kernel, void** arguments) {
    std::array<char, 32> buffer{};
    std::memcpy(buffer.data(), arguments[0], 4);
    std::memcpy(&buffer[8], arguments[1], 8);
    std::size_t size = 15;
    std::array<void*, 5> extra{handle(1), buffer.data(), handle(2), &size,
                               handle(is_cuda() ? 0 : 3)};
    EXPECT_EQ(launch_with(nullptr, kernel, shape, nullptr, extra.data()), invalid_value);
    size = 32;
    if (is_cuda()) {
      EXPECT_EQ(launch_with(nullptr, kernel, shape, nullptr, extra.data()), 701);
    }
    size = 16;
    EXPECT_EQ(launch_with(nullptr, kernel, shape, arguments, extra.data()), invalid_value);
    return launch_with(nullptr, kernel, shape, nullptr, extra.data());
  });
}

using LaunchesSinceRocm7 = Launches;
ON_DRIVERS(LaunchesSinceRocm7, 0, 7);

TEST_P(LaunchesSinceRocm7, TakeAConfiguration) {
  abi::LaunchAttribute attribute{8, {1}};
  abi::LaunchConfig config{shape.grid, shape.block, 100, number_of(new_stream()), &attribute, 1};
  const auto launch_configured = [&](Handle kernel, void** arguments) {
    return either("LaunchKernelEx", "DrvLaunchKernelEx", &config, kernel, arguments, nullptr);
  };
  expect_shape(launch_configured);
  if (!is_cuda()) {
    const abi::hip::WideLaunchConfig wide{shape.grid, shape.block, 100, 0, &attribute, 1};
    expect_shape([&](Handle kernel, void** arguments) {
      return api("LaunchKernelExC", &wide, kernel, arguments);
    });
  }
  attribute = {4, {2, 1, 1}};
  EXPECT_EQ(launch_configured(function("step"), nullptr), not_supported) << "a cluster";
  attribute = {2, {1}};
  config.grid = {1025, 1, 1};
  EXPECT_EQ(launch_configured(function("step"), nullptr), too_large_to_cooperate);
}

using HipLaunches = Launches;
ON_DRIVERS(HipLaunches, 5, 6, 7);

TEST_P(HipLaunches, TakeHipsDim3ByValue) {
  struct dim3 {
    std::uint32_t x, y, z;
  };
  const dim3 grid{2, 1, 3};
  const dim3 block{5, 6, 4};
  for (const char* name : {"LaunchKernel", "LaunchKernel_spt"}) {
    expect_shape([&](Handle kernel, void** arguments) {
      return api(name, kernel, grid, block, arguments, 100, nullptr);
    });
  }
  expect_shape([&](Handle kernel, void** arguments) {
    return api("LaunchCooperativeKernel", kernel, grid, block, arguments, 100, new_stream());
  });
  expect_shape([&](Handle kernel, void** arguments) {
    return api("ExtLaunchKernel", kernel, grid, block, arguments, 100, new_stream(), nullptr,
               nullptr, 1);
  });
  EXPECT_EQ(api("LaunchKernel", &number_of, grid, block, nullptr, 0, nullptr), invalid_function);
}

TEST_P(HipLaunches, TakeHipsCountOfThreadsAndEvents) {
  Handle start = new_event();
  Handle stop = new_event();
  expect_shape([&](Handle kernel, void** arguments) {
    const auto launch_threads = [&](unsigned along_x, Handle last, unsigned flags) {
      return api("ExtModuleLaunchKernel", kernel, along_x, 6, 12, 5, 6, 4, 100, nullptr, arguments,
                 nullptr, start, last, flags);
    };
    EXPECT_EQ(launch_threads(21, stop, 0), not_supported);
    EXPECT_EQ(launch_threads(20, junk(), 0), invalid_handle);
    EXPECT_EQ(launch_threads(20, stop, 2), invalid_value);
    return launch_threads(10, stop, 0);
  });
  float milliseconds = 0;
  EXPECT_OK(api("EventElapsedTime", &milliseconds, start, stop));
  EXPECT_GT(milliseconds, 0);
}

TEST_P(Launches, AreRefusedWithTheVendorsCodes) {
  Handle step = function("step");
  EXPECT_EQ(launch(nullptr, step, {.grid = {0, 1, 1}}), bad_shape());
  EXPECT_EQ(launch(nullptr, step, {.grid = {1, 65536, 1}}), bad_shape());
  EXPECT_EQ(launch(nullptr, step, {.block = {1, 0, 1}}), bad_shape());
  EXPECT_EQ(launch(nullptr, step, {.block = {1024, 2, 1}}), bad_shape());
  EXPECT_EQ(launch(nullptr, function("exact"), {}), bad_shape());
  EXPECT_EQ(launch(nullptr, junk(), {}), bad_function());
  EXPECT_EQ(launch(junk(), step, {}), context_destroyed);
  std::array<void*, 2> nulls{};
  EXPECT_EQ(launch_with(nullptr, function("add"), {}, nulls.data(), nullptr), invalid_value);
  EXPECT_EQ(launch_with(nullptr, function("add"), {}, nullptr, nullptr), invalid_value);
  EXPECT_EQ(word_at(global("total")), 40U);
}

TEST_P(Launches, AllBlocksOfTheLargestCooperativeGridMeet) {
  Handle meet = function("meet");
  int blocks = 0;
  int processors = 0;
  EXPECT_OK(api("OccupancyMaxActiveBlocksPerMultiprocessor", &blocks, meet, 1, 0));
  EXPECT_OK(api("DeviceGetAttribute", &processors, is_cuda() ? 16 : 63, 0));
  std::uint32_t* word = new_word();
  auto goal = static_cast<std::uint32_t>(blocks * processors);
  std::array<void*, 2> arguments{static_cast<void*>(&word), &goal};
  for (const unsigned more : {1U, 0U}) {
    EXPECT_EQ(either("LaunchCooperativeKernel", "ModuleLaunchCooperativeKernel", meet, goal + more,
                     1, 1, 1, 1, 1, 0, nullptr, arguments.data()),
              more == 0 ? success : too_large_to_cooperate);
  }
  EXPECT_EQ(word_at(word), goal);
}

TEST_P(Launches, AreNodesOfGraphs) {
  Handle stream = new_stream();
  Handle graph = nullptr;
  std::uint32_t* word = new_word();
  ASSERT_OK(begin_capture(stream));
  EXPECT_OK(launch(stream, function("add"), {.grid = {2, 1, 1}, .block = {1, 3, 1}}, word, 1));
  ASSERT_OK(api("StreamEndCapture", stream, &graph));
  Handle node = nullptr;
  std::size_t count = 1;
  int type = -1;
  EXPECT_OK(api("GraphGetNodes", graph, &node, &count));
  EXPECT_OK(api("GraphNodeGetType", node, &type));
  EXPECT_EQ(type, 0);
  const auto added_by = [&](Handle executable) {
    *word = 0;
    EXPECT_OK(api("GraphLaunch", executable, stream));
    EXPECT_OK(synchronize());
    return *word;
  };

  const auto change = [&](auto parameters, void**& (*arguments_of)(decltype(parameters)&),
                          const std::string& form) {
    const auto node_call = [&](const char* name, auto... arguments) {
      return api(name + form, arguments...);
    };
    ASSERT_OK(node_call("GraphKernelNodeGetParams", node, &parameters));
    void**& arguments = arguments_of(parameters);
    EXPECT_EQ(*static_cast<int*>(arguments[1]), 1);
    int amount = 10;
    std::array<void*, 2> others{static_cast<void*>(&word), &amount};
    arguments = others.data();
    Handle executable = instantiate(graph);
    EXPECT_EQ(added_by(executable), 6U);
    EXPECT_OK(node_call("GraphExecKernelNodeSetParams", executable, node, &parameters));
    EXPECT_EQ(added_by(executable), 60U);
    EXPECT_OK(api("GraphNodeSetEnabled", executable, node, 0));
    EXPECT_EQ(added_by(executable), 0U);

    Handle second = nullptr;
    EXPECT_OK(node_call("GraphAddKernelNode", &second, graph, &node, 1, &parameters));
    EXPECT_EQ(added_by(instantiate(graph)), 66U);
    amount = 100;
    EXPECT_OK(node_call("GraphKernelNodeSetParams", second, &parameters));
    EXPECT_EQ(added_by(instantiate(graph)), 606U);
    EXPECT_OK(api("GraphDestroyNode", second));
    if (form.empty() && rocm() < 6) return;
    abi::AnyNode any{};
    std::memcpy(any.reserved1.data(), &parameters, sizeof(parameters));
    EXPECT_OK(api("GraphAddNode", &second, graph, nullptr, 0, &any));
    EXPECT_EQ(added_by(instantiate(graph)), 606U);
  };
  if (!is_cuda()) {
    return change(
        abi::hip::KernelNode{}, [](auto& all) -> void**& { return all.kernelParams; }, "");
  }
  change(abi::cuda::OldKernelNode{}, [](auto& all) -> void**& { return all.kernelParams; }, "");
  change(abi::cuda::KernelNode{}, [](auto& all) -> void**& { return all.old.kernelParams; }, "_v2");
}

TEST_P(Launches, AFaultSticksToItsContextUntilTheReset) {
  Handle stream = new_stream();
  Handle other = new_stream();
  Handle event = new_event();
  Handle add = function("add");
  std::uint32_t* word = new_word();
  Handle graph = nullptr;
  ASSERT_OK(begin_capture(stream));
  EXPECT_OK(launch(stream, add, {}, word, 1));
  ASSERT_OK(api("StreamEndCapture", stream, &graph));
  Handle executable = instantiate(graph);
  int told = -1;
  {
    const Gate gate(*this, stream);
    EXPECT_OK(launch(stream, add, {}, handle(64), 1));
    EXPECT_OK(launch(stream, add, {}, word, 1));
    const auto tell = +[](Handle, int status, void* out) { *static_cast<int*>(out) = status; };
    EXPECT_OK(api("StreamAddCallback", stream, tell, &told, 0));
    EXPECT_OK(api("EventRecord", event, stream));
    EXPECT_OK(api("StreamWaitEvent", other, event, 0));
  }
  EXPECT_EQ(api("StreamSynchronize", other), illegal_address);
  EXPECT_EQ(synchronize(), illegal_address);
  EXPECT_EQ(std::pair(*word, told), std::pair(0U, int{illegal_address}));
  Pointer memory = nullptr;
  EXPECT_EQ(either("MemAlloc", "Malloc", &memory, 4), illegal_address);
  EXPECT_EQ(api("EventQuery", event), illegal_address);
  EXPECT_EQ(launch(stream, add, {}, word, 1), illegal_address);

  use_device(1);
  EXPECT_OK(synchronize());
  EXPECT_OK(api("DevicePrimaryCtxReset", 0));
  use_device(0);
  EXPECT_EQ(api("GraphLaunch", executable, nullptr), illegal_address)
      << "its kernel is the old context's";
  module = load();
  EXPECT_OK(launch(nullptr, function("step"), {}));
  EXPECT_EQ(word_at(global("total")), 43U);
}

TEST_P(Launches, EachKindOfFaultHasItsCode) {
  const std::string start = R"(.version 7.8
.target sm_75
.address_size 64
.extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d, .param .b64 e);
.global .b8 text[2] = {120, 0};
.func deep() { call deep; call deep; ret; }
.visible .entry faulty() {
  .reg .b32 %r;
  .reg .b64 %a;
  mov.u32 %r, %ntid.x;
  cvta.global.u64 %a, text;
)";
  const std::array<std::tuple<const char*, int, int>, 5> faults{{
      {"call __assertfail, (%a, %a, %r, %a, 1);", 710, 710},
      {"call deep;", 714, launch_failed},
      {"bar.sync %r;", 715, launch_failed},
      {"none: .callprototype _ (); call %a, none;", 718, launch_failed},
      {"bar.sync 0, 64;", launch_failed, launch_failed},
  }};
  for (const auto& [statement, cuda, hip] : faults) {
    module = load((start + statement + "\nret;\n}").c_str());
    EXPECT_OK(launch(nullptr, function("faulty"), {.block = {32, 1, 1}}));
    EXPECT_EQ(synchronize(), is_cuda() ? cuda : hip) << statement;
    EXPECT_OK(api("DevicePrimaryCtxReset", 0));
    use_device(0);
  }
}

using CudaLaunches = Launches;
ON_DRIVERS(CudaLaunches, 0);

TEST_P(CudaLaunches, CanGoToTheThreadsOwnStream) {
  Handle own = handle(2);
  Handle graph = nullptr;
  std::size_t nodes = 0;
  ASSERT_OK(begin_capture(own));
  EXPECT_OK(
      api("LaunchKernel_ptsz", function("step"), 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
  ASSERT_OK(api("StreamEndCapture", own, &graph));
  EXPECT_OK(api("GraphGetNodes", graph, nullptr, &nodes));
  EXPECT_EQ(nodes, 1U);
}

TEST_P(Launches, AFaultEndsTheKernelsThatPollForIt) {
  std::uint32_t* word = new_word();
  EXPECT_OK(launch(new_stream(), function("meet"), {}, word, 2));
  ASSERT_TRUE(eventually([&] { return std::atomic_ref(*word) == 1; }));
  EXPECT_OK(launch(new_stream(), function("fail"), {.block = {8, 1, 1}}));
  EXPECT_EQ(synchronize(), launch_failed);
}

ON_DRIVERS(Launches, 0, 5, 6, 7);

}  // namespace
}  // namespace pitchwise::testing
