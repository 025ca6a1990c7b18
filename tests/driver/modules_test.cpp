// Loading modules and libraries, and asking about what is in them.
#include <bit>
#include <filesystem>
#include <fstream>

#include "abi/hip/types.hpp"
#include "driver/kernels.hpp"

namespace pitchwise::testing {
namespace {

using ::testing::HasSubstr;

class Modules : public WithKernels {
 protected:
  int attribute(Handle kernel, int number) const {
    int value = -100;
    EXPECT_OK(api("FuncGetAttribute", &value, number, kernel));
    return value;
  }

  int occupancy(Handle kernel, int threads, std::size_t shared_bytes) const {
    int blocks = -1;
    EXPECT_OK(
        api("OccupancyMaxActiveBlocksPerMultiprocessor", &blocks, kernel, threads, shared_bytes));
    return blocks;
  }
};

TEST_P(Modules, LoadFromFiles) {
  const std::string path = ::testing::TempDir() + "pitchwise-" + std::to_string(getpid()) + ".ptx";
  std::ofstream(path) << std::string(5000, '\n') << sample_ptx;
  EXPECT_OK(api("ModuleLoad", &module, path.c_str()));
  EXPECT_EQ(word_at(global("total")), 40U);
  std::filesystem::remove(path);
  EXPECT_EQ(api("ModuleLoad", &module, path.c_str()), file_not_found);
  EXPECT_EQ(api("ModuleLoad", &module, "/"), file_not_found);
}

TEST_P(Modules, AFileIsReadPastItsZeroBytes) {
  const std::string path = ::testing::TempDir() + "pitchwise-" + std::to_string(getpid()) + ".ptx";
  std::string utf16 = "\xff\xfe";
  for (const char c : std::string_view(sample_ptx)) utf16 += {c, '\0'};
  std::ofstream(path) << utf16;
  EXPECT_OK(api("ModuleLoad", &module, path.c_str()));
  EXPECT_EQ(word_at(global("total")), 40U);
  std::ofstream(path) << sample_ptx << '\0' << "more";
  EXPECT_EQ(api("ModuleLoad", &module, path.c_str()), invalid_ptx);
  std::filesystem::remove(path);
}

TEST_P(Modules, MustBePtx) {
  Handle out = nullptr;
  EXPECT_EQ(api("ModuleLoadData", &out, nullptr), invalid_value);
  EXPECT_EQ(api("ModuleLoadData", &out, ""), invalid_ptx);
  EXPECT_EQ(api("ModuleLoadData", &out, "\177ELF\2\1\1"), no_binary);
  EXPECT_EQ(api("ModuleLoadData", &out, ".version 99.0\n.target sm_75\n.address_size 64\n"),
            is_cuda() ? newer_ptx : invalid_ptx);
  if (is_cuda()) {
    EXPECT_EQ(api("ModuleLoadFatBinary", &out, "\x50\xed\x55\xba\1"), no_binary);
  }
  EXPECT_EQ(out, nullptr);
}

TEST_P(Modules, FillTheCallersLogs) {
  const std::array options{3, 4, 6, 5, 2};
  std::string info(20, 'x');
  std::string error(200, 'x');
  std::array<void*, 5> values{};
  const auto load_with = [&](const char* text, std::size_t room) {
    values = {info.data(), handle(info.size()), handle(room), error.data(), nullptr};
    return api("ModuleLoadDataEx", &module, text, options.size(), options.data(), values.data());
  };
  EXPECT_EQ(load_with(malformed_ptx, 8), invalid_ptx);
  EXPECT_EQ(error.substr(0, 9), std::string("line 5,\0x", 9));
  EXPECT_EQ(load_with(malformed_ptx, error.size()), invalid_ptx);
  EXPECT_THAT(error.c_str(), AllOf(HasSubstr("line 5, column 3"), HasSubstr("frobnicate")));
  EXPECT_EQ(values[2], handle(error.find('\0')));
  EXPECT_OK(load_with(sample_ptx, error.size()));
  EXPECT_EQ(std::tuple(info[0], error[0], values[1], values[2]),
            std::tuple('\0', '\0', nullptr, nullptr));
  EXPECT_GT((std::bit_cast<std::array<float, 2>>(values[4])[0]), 0);
  const int unknown = 1000;
  EXPECT_EQ(api("ModuleLoadDataEx", &module, sample_ptx, 1, &unknown, values.data()),
            invalid_value);
}

TEST_P(Modules, VariablesAreAllocations) {
  Pointer steps = nullptr;
  std::size_t size = 0;
  ASSERT_OK(api("ModuleGetGlobal", &steps, &size, module, "steps"));
  EXPECT_EQ(size, 8U);
  const Words values{0, 100};
  EXPECT_EQ(copy(steps, values.data(), 9), invalid_value);
  EXPECT_EQ(free(steps), invalid_value);
  EXPECT_OK(copy(steps, values.data(), 8));
  EXPECT_OK(launch(nullptr, function("step"), {.block = {3, 1, 1}}));
  EXPECT_EQ(word_at(global("total")), 340U);
  EXPECT_EQ(api("ModuleGetGlobal", &steps, &size, module, "step"), not_found);
  EXPECT_EQ(api("ModuleGetFunction", &steps, module, "steps"), not_found);
}

TEST_P(Modules, CanBeUnloadedWithLaunchesQueued) {
  Handle stream = new_stream();
  Handle add = function("add");
  Pointer total = global("total");
  std::uint32_t* word = new_word();
  const Gate gate(*this, stream);
  EXPECT_OK(launch(stream, add, {}, word, 6));
  EXPECT_OK(api("ModuleUnload", module));
  EXPECT_EQ(api("ModuleUnload", module), invalid_handle);
  EXPECT_EQ(launch(stream, add, {}, word, 6), bad_function());
  EXPECT_EQ(set_on(stream, total, 0, 4), invalid_value);
  gate.open();
  EXPECT_OK(synchronize());
  EXPECT_EQ(*word, 6U);
}

TEST_P(Modules, BelongToTheirContext) {
  Handle step = function("step");
  use_device(1);
  EXPECT_EQ(launch(nullptr, step, {}), invalid_handle);
  EXPECT_OK(api("DevicePrimaryCtxReset", 0));
  EXPECT_EQ(api("ModuleUnload", module), invalid_handle);
}

TEST_P(Modules, FunctionsHaveAttributes) {
  Handle small = function("small");
  const std::array<std::pair<int, int>, 7> wanted{
      {{0, 64}, {1, 1000}, {2, 8}, {5, 75}, {6, 80}, {8, 48'152}, {9, -1}}};
  for (const auto& [number, value] : wanted) EXPECT_EQ(attribute(small, number), value) << number;
  EXPECT_EQ(launch(nullptr, small, {.shared_bytes = 48'153}), invalid_value);
  int most = 0;
  EXPECT_OK(api("DeviceGetAttribute", &most, is_cuda() ? 97 : 75, 0));
  EXPECT_EQ(api("FuncSetAttribute", small, 8, most - 999), invalid_value);
  EXPECT_OK(api("FuncSetAttribute", small, 8, most - 1000));
  EXPECT_OK(launch(nullptr, small, {.shared_bytes = static_cast<unsigned>(most - 1000)}));
  EXPECT_OK(synchronize());
  EXPECT_EQ(api("FuncSetAttribute", small, 0, 32), invalid_value);
  EXPECT_OK(api("FuncSetCacheConfig", small, 3));
  EXPECT_EQ(api("FuncSetCacheConfig", small, 4), invalid_value);
  if (is_cuda()) {
    EXPECT_OK(api("FuncSetBlockShape", small, 8, 8, 1));
    EXPECT_EQ(api("FuncSetBlockShape", small, 8, 0, 1), invalid_value);
    return;
  }
  abi::hip::FunctionAttributes all{};
  EXPECT_OK(api("FuncGetAttributes", &all, small));
  EXPECT_EQ(std::tuple(all.maxThreadsPerBlock, all.sharedSizeBytes, all.maxDynamicSharedSizeBytes),
            std::tuple(64, 1000U, most - 1000));
}

TEST_P(Modules, OccupancyFollowsThreadsAndSharedMemory) {
  Handle add = function("add");
  EXPECT_EQ(occupancy(add, 1024, 0), 2);
  EXPECT_EQ(occupancy(add, 673, 0), 2) << "whole warps count";
  EXPECT_EQ(occupancy(add, 32, 48 << 10), 3);
  EXPECT_EQ(occupancy(add, 32, (48 << 10) + 1), 0);
  EXPECT_EQ(occupancy(function("small"), 65, 0), 0);
  int grid = 0;
  int block = 0;
  int processors = 0;
  EXPECT_OK(api("DeviceGetAttribute", &processors, is_cuda() ? 16 : 63, 0));
  EXPECT_OK(is_cuda() ? api("OccupancyMaxPotentialBlockSize", &grid, &block, add, nullptr, 0, 700)
                      : api("ModuleOccupancyMaxPotentialBlockSize", &grid, &block, add, 0, 700));
  EXPECT_EQ(std::pair(grid, block), std::pair(4 * processors, 512));
  if (!is_cuda()) return;
  const auto per_thread = +[](int threads) { return static_cast<std::size_t>(threads) * 1024; };
  EXPECT_OK(api("OccupancyMaxPotentialBlockSize", &grid, &block, add, per_thread, 0, 0));
  EXPECT_EQ(block, 32);
  std::size_t bytes = 0;
  EXPECT_OK(api("OccupancyAvailableDynamicSMemPerBlock", &bytes, add, 4, 32));
  EXPECT_EQ(std::pair(occupancy(add, 32, bytes), occupancy(add, 32, bytes + 1)), std::pair(4, 3));
}

ON_DRIVERS(Modules, 0, 5, 6, 7);

class Libraries : public WithKernels {
 protected:
  Handle load_library(const char* text = sample_ptx) const {
    Handle library = nullptr;
    EXPECT_OK(api("LibraryLoadData", &library, text, nullptr, nullptr, 0, nullptr, nullptr, 0));
    return library;
  }

  Handle kernel(Handle library, const char* name) const {
    Handle found = nullptr;
    EXPECT_OK(api("LibraryGetKernel", &found, library, name));
    return found;
  }
};

TEST_P(Libraries, ServeEveryContext) {
  Handle library = load_library();
  Handle add = kernel(library, "add");
  for (const int device : {0, 1, 0}) {
    use_device(device);
    std::uint32_t* word = new_word();
    EXPECT_OK(launch(nullptr, add, {}, word, 3));
    EXPECT_EQ(word_at(word), 3U);
    EXPECT_OK(api("DevicePrimaryCtxReset", 0));
  }
  use_device(1);
  EXPECT_OK(api("LibraryUnload", library));
  EXPECT_EQ(launch(nullptr, add, {}, new_word(), 3), bad_function());
  EXPECT_EQ(api("LibraryUnload", library), invalid_handle);
}

TEST_P(Libraries, ListTheirKernels) {
  Handle library = load_library();
  unsigned count = 0;
  EXPECT_OK(api("LibraryGetKernelCount", &count, library));
  EXPECT_EQ(count, sample_kernels);
  std::array<Handle, 3> kernels{};
  EXPECT_OK(api("LibraryEnumerateKernels", kernels.data(), 2, library));
  EXPECT_THAT(kernels,
              ::testing::ElementsAre(kernel(library, "shape"), kernel(library, "add"), nullptr));
  const char* name = nullptr;
  Handle owner = nullptr;
  EXPECT_OK(api("KernelGetName", &name, kernels[1]));
  EXPECT_OK(api("KernelGetLibrary", &owner, kernels[1]));
  EXPECT_STREQ(name, "add");
  EXPECT_EQ(owner, library);
}

ON_DRIVERS(Libraries, 0, 7);

using CudaLibraries = Libraries;

TEST_P(CudaLibraries, HaveAModuleInEachContext) {
  Handle library = load_library();
  Handle step = kernel(library, "step");
  for (const int device : {0, 1}) {
    use_device(device);
    Pointer total = nullptr;
    Handle found = nullptr;
    EXPECT_OK(launch(nullptr, step, {}));
    EXPECT_OK(api("LibraryGetGlobal", &total, nullptr, library, "total"));
    EXPECT_EQ(word_at(total), 43U);
    EXPECT_OK(api("LibraryGetModule", &module, library));
    EXPECT_OK(api("KernelGetFunction", &found, step));
    EXPECT_EQ(found, function("step"));
    EXPECT_EQ(api("ModuleUnload", module), not_permitted);
  }
}

TEST_P(CudaLibraries, SetAttributesForOneDevice) {
  Handle step = kernel(load_library(), "step");
  EXPECT_OK(api("KernelSetAttribute", 8, 60'000, step, 1));
  for (const int device : {0, 1}) {
    use_device(device);
    int most = 0;
    EXPECT_OK(api("KernelGetAttribute", &most, 8, step, device));
    EXPECT_EQ(most, device == 1 ? 60'000 : 48 << 10);
    EXPECT_EQ(launch(nullptr, step, {.shared_bytes = 60'000}),
              device == 1 ? success : invalid_value);
  }
}

TEST_P(CudaLibraries, KeepManagedVariablesToOneContext) {
  Handle library = load_library(managed_ptx);
  std::uint32_t* both = nullptr;
  ASSERT_OK(api("LibraryGetManaged", &both, nullptr, library, "both"));
  EXPECT_EQ(*both, 7U);
  EXPECT_EQ(api("LibraryGetManaged", &both, nullptr, library, "plain"), not_found);
  use_device(1);
  EXPECT_EQ(api("LibraryGetManaged", &both, nullptr, library, "both"), not_supported);
}

TEST_P(CudaLibraries, FunctionsTellOfThemselves) {
  std::array<Handle, sample_kernels> functions{};
  EXPECT_OK(api("ModuleEnumerateFunctions", functions.data(), functions.size(), module));
  EXPECT_EQ(functions.back(), function("exact"));
  Handle owner = nullptr;
  EXPECT_OK(api("FuncGetModule", &owner, functions[0]));
  EXPECT_EQ(owner, module);
  std::size_t offset = 0;
  std::size_t size = 0;
  EXPECT_OK(api("FuncGetParamInfo", functions[1], 1, &offset, &size));
  EXPECT_EQ(std::pair(offset, size), std::pair(8UL, 4UL));
  EXPECT_EQ(api("FuncGetParamInfo", functions[1], 2, &offset, &size), invalid_value);
}

ON_DRIVERS(CudaLibraries, 0);

}  // namespace
}  // namespace pitchwise::testing
