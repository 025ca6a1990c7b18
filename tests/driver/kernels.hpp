// A drop-in with the sample kernels loaded.
#pragma once

#include "driver/driver.hpp"
#include "driver/sample_ptx.hpp"

namespace pitchwise::testing {

using abi::Dim3;
using Words = std::array<std::uint32_t, 7>;

struct Shape {
  Dim3 grid{1, 1, 1};
  Dim3 block{1, 1, 1};
  unsigned shared_bytes = 0;
};

class WithKernels : public Driver {
 public:
  Handle load(const char* text = sample_ptx) const {
    Handle loaded = nullptr;
    EXPECT_OK(api("ModuleLoadData", &loaded, text));
    return loaded;
  }

  Handle function(const char* name) const {
    Handle found = nullptr;
    EXPECT_OK(api("ModuleGetFunction", &found, module, name));
    return found;
  }

  Pointer global(const char* name) const {
    Pointer found = nullptr;
    EXPECT_OK(api("ModuleGetGlobal", &found, nullptr, module, name));
    return found;
  }

  int launch_with(Handle stream, Handle kernel, const Shape& shape, void** arguments,
                  void** extra) const {
    const auto& [grid, block, shared_bytes] = shape;
    return either("LaunchKernel", "ModuleLaunchKernel", kernel, grid[0], grid[1], grid[2], block[0],
                  block[1], block[2], shared_bytes, stream, arguments, extra);
  }

  template <class... Arguments>
  int launch(Handle stream, Handle kernel, const Shape& shape, Arguments... arguments) const {
    std::array<void*, sizeof...(Arguments)> list{static_cast<void*>(&arguments)...};
    return launch_with(stream, kernel, shape, list.data(), nullptr);
  }

  std::uint32_t* new_word() const { return reinterpret_cast<std::uint32_t*>(pinned_bytes(4)); }

  std::uint32_t word_at(const void* address) const {
    std::uint32_t word = 0;
    EXPECT_OK(copy(&word, address, sizeof(word)));
    return word;
  }

  [[nodiscard]] static int bad_shape() { return is_cuda() ? invalid_value : invalid_configuration; }
  [[nodiscard]] static int bad_function() { return is_cuda() ? invalid_handle : invalid_function; }

  Handle module = nullptr;

 protected:
  void SetUp() override {
    Driver::SetUp();
    module = load();
  }
};

}  // namespace pitchwise::testing
