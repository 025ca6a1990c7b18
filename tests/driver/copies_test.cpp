// Every form of copy and memset, between every kind of memory, against a byte loop.
#include <bit>
#include <thread>

#include "driver/driver.hpp"

namespace pitchwise::testing {
namespace {

using namespace vendor;

enum Kind : std::size_t { pageable, pinned, device, managed, array };
constexpr std::size_t element = 4;

struct Three {
  std::size_t x, y, z;  // x counts elements
};

struct Volume {
  Kind kind;
  Three size;
  Three corner;
  Bytes model;
  Bytes storage;
  void* memory;

  [[nodiscard]] std::size_t pitch() const { return size.x * element; }
  [[nodiscard]] std::size_t offset(std::size_t y = 0, std::size_t z = 0) const {
    return ((((corner.z + z) * size.y) + corner.y + y) * pitch()) + (corner.x * element);
  }
  [[nodiscard]] Pointer start() const { return static_cast<Pointer>(memory) + offset(); }
};

void model_copy(const Volume& from, Volume& to, Three extent) {
  for (std::size_t z = 0; z < extent.z; ++z) {
    for (std::size_t y = 0; y < extent.y; ++y) {
      std::copy_n(&from.model[from.offset(y, z)], extent.x * element, &to.model[to.offset(y, z)]);
    }
  }
}

template <class T>
T driver_descriptor(const Volume& from, const Volume& to, Three extent) {
  using Type = decltype(T::srcMemoryType);
  using Size = decltype(T::Height);
  const auto type_of = [](Kind kind) {
    if constexpr (std::same_as<Type, cuda::CUmemorytype>) {
      return std::array{cuda::CU_MEMORYTYPE_HOST, cuda::CU_MEMORYTYPE_HOST,
                        cuda::CU_MEMORYTYPE_DEVICE, cuda::CU_MEMORYTYPE_UNIFIED,
                        cuda::CU_MEMORYTYPE_ARRAY}[kind];
    } else {
      return std::array{Type::hipMemoryTypeHost, Type::hipMemoryTypeHost, Type::hipMemoryTypeDevice,
                        Type::hipMemoryTypeUnified, Type::hipMemoryTypeArray}[kind];
    }
  };
  T copy{};
#define SET_END(side, volume)                                                      \
  copy.side##MemoryType = type_of((volume).kind);                                  \
  if ((volume).kind <= pinned) copy.side##Host = (volume).memory;                  \
  if ((volume).kind == array)                                                      \
    copy.side##Array = static_cast<decltype(T::srcArray)>((volume).memory);        \
  if ((volume).kind == device || (volume).kind == managed) {                       \
    copy.side##Device = reinterpret_cast<decltype(T::srcDevice)>((volume).memory); \
  }                                                                                \
  copy.side##XInBytes = static_cast<Size>((volume).corner.x * element);            \
  copy.side##Y = static_cast<Size>((volume).corner.y);                             \
  copy.side##Pitch = static_cast<Size>((volume).pitch());                          \
  if constexpr (requires { T::Depth; }) {                                          \
    copy.side##Z = static_cast<Size>((volume).corner.z);                           \
    copy.side##Height = static_cast<Size>((volume).size.y);                        \
    copy.Depth = static_cast<Size>(extent.z);                                      \
  }
  SET_END(src, from)
  SET_END(dst, to)
#undef SET_END
  copy.WidthInBytes = static_cast<Size>(extent.x * element);
  copy.Height = static_cast<Size>(extent.y);
  return copy;
}

hip::hipMemcpy3DParms runtime_descriptor(const Volume& from, const Volume& to, Three extent) {
  hip::hipMemcpy3DParms copy{};
  const auto set = [](const Volume& end, hip::hipArray_t& handle, hip::hipPos& pos,
                      hip::hipPitchedPtr& pitched) {
    pos = {end.corner.x * (end.kind == array ? 1 : element), end.corner.y, end.corner.z};
    if (end.kind == array) {
      handle = static_cast<hip::hipArray_t>(end.memory);
    } else {
      pitched = {end.memory, end.pitch(), end.pitch(), end.size.y};
    }
  };
  set(from, copy.srcArray, copy.srcPos, copy.srcPtr);
  set(to, copy.dstArray, copy.dstPos, copy.dstPtr);
  copy.extent = {extent.x * (from.kind == array || to.kind == array ? 1 : element), extent.y,
                 extent.z};
  copy.kind = hip::hipMemcpyDefault;
  return copy;
}

hip::hipMemcpy3DBatchOp batch_entry(const Volume& from, const Volume& to, Three extent,
                                    std::size_t order) {
  const std::size_t scale = from.kind == array || to.kind == array ? 1 : element;
  const auto operand = [&](const Volume& end) {
    hip::hipMemcpy3DOperand result{hip::hipMemcpyOperandTypePointer, {}};
    if (end.kind == array) {
      result.type = hip::hipMemcpyOperandTypeArray;
      result.op.array = {static_cast<hip::hipArray_t>(end.memory),
                         {end.corner.x, end.corner.y, end.corner.z}};
    } else {
      result.op.ptr = {end.start(), end.size.x * scale, end.size.y, {}};
    }
    return result;
  };
  return {operand(from),
          operand(to),
          {extent.x * scale, extent.y, extent.z},
          static_cast<hip::hipMemcpySrcAccessOrder>(order),
          0};
}

class Copies : public Driver {
 protected:
  static Volume host_volume(Three size, Bytes& bytes) {
    return {pageable, size, {}, {}, {}, bytes.data()};
  }

  // With a stream, or plainly.
  int driver_copy_3d(const Volume& from, const Volume& to, Three extent,
                     Handle stream = nullptr) const {
    const std::string name =
        std::string(is_cuda() ? "Memcpy3D" : "DrvMemcpy3D") + (stream != nullptr ? "Async" : "");
    const auto run = [&](const auto& descriptor) { return this->api(name, &descriptor, stream); };
    if (is_cuda()) return run(driver_descriptor<cuda::CUDA_MEMCPY3D>(from, to, extent));
    return rocm() == 5 ? run(driver_descriptor<hip5::HIP_MEMCPY3D>(from, to, extent))
                       : run(driver_descriptor<hip::HIP_MEMCPY3D>(from, to, extent));
  }

  int driver_copy_2d(const Volume& from, const Volume& to, Three extent,
                     Handle stream = nullptr) const {
    const std::string name =
        std::string(is_cuda() ? "Memcpy2D" : "MemcpyParam2D") + (stream != nullptr ? "Async" : "");
    const auto run = [&](const auto& descriptor) { return this->api(name, &descriptor, stream); };
    if (is_cuda()) return run(driver_descriptor<cuda::CUDA_MEMCPY2D>(from, to, extent));
    return rocm() == 5 ? run(driver_descriptor<hip5::hip_Memcpy2D>(from, to, extent))
                       : run(driver_descriptor<hip::hip_Memcpy2D>(from, to, extent));
  }

  Volume volume(Kind kind, Three extent, bool flat) {
    const Three corner{random.between(0, 3), random.between(0, 2), flat ? 0 : random.between(0, 2)};
    const Three size{corner.x + extent.x + random.between(0, 3),
                     corner.y + extent.y + random.between(0, 2),
                     flat ? 1 : corner.z + extent.z + random.between(0, 1)};
    Volume made{kind, size,   corner, random_bytes(random, size.x * size.y * size.z * element),
                {},   nullptr};
    const std::size_t bytes = made.model.size();
    if (kind == array) {
      const unsigned layered = flat ? 0 : static_cast<unsigned>(random.between(0, 1));
      made.memory = new_array({size.x, size.y, flat ? 0 : size.z, 2, 2, layered});
      EXPECT_OK(driver_copy_3d(host_volume(size, made.model),
                               {array, size, {}, {}, {}, made.memory}, size));
      return made;
    }
    made.storage.resize(bytes);
    made.memory = made.storage.data();
    if (kind == pinned) made.memory = pinned_bytes(bytes);
    if (kind == device) made.memory = device_bytes(bytes);
    if (kind == managed) made.memory = managed_bytes(bytes);
    EXPECT_OK(copy(made.memory, made.model.data(), bytes));
    return made;
  }

  Bytes contents(const Volume& of) {
    if (of.kind != array) return read(of.memory, of.model.size());
    Bytes bytes(of.model.size());
    EXPECT_OK(driver_copy_3d({array, of.size, {}, {}, {}, of.memory}, host_volume(of.size, bytes),
                             of.size));
    return bytes;
  }

  using Form =
      std::function<int(const Volume& from, const Volume& to, Three extent, Handle stream)>;

  void expect_all_kinds_copy(bool flat, const Form& form) {
    Handle stream = new_stream();
    for (std::size_t pair = 0; pair < 75; ++pair) {
      const Three extent{random.between(1, 40), random.between(1, 5),
                         flat ? 1 : random.between(1, 3)};
      const Volume from = volume(Kind{pair % 5}, extent, flat);
      Volume to = volume(Kind{pair / 5 % 5}, extent, flat);
      ASSERT_OK(form(from, to, extent, stream)) << "pair " << pair;
      ASSERT_OK(synchronize());
      model_copy(from, to, extent);
      ASSERT_EQ(contents(to), to.model) << "pair " << pair;
    }
  }

  Handle maybe(Handle stream) { return random.one_in(2) ? stream : nullptr; }
};

TEST_P(Copies, DriverDescriptors3d) {
  expect_all_kinds_copy(false,
                        [&](const Volume& from, const Volume& to, Three extent, Handle stream) {
                          return driver_copy_3d(from, to, extent, maybe(stream));
                        });
}

TEST_P(Copies, DriverDescriptors2d) {
  expect_all_kinds_copy(true,
                        [&](const Volume& from, const Volume& to, Three extent, Handle stream) {
                          return driver_copy_2d(from, to, extent, maybe(stream));
                        });
}

TEST_P(Copies, CapturedAndLaunched) {
  expect_all_kinds_copy(false,
                        [&](const Volume& from, const Volume& to, Three extent, Handle stream) {
                          Handle graph = nullptr;
                          EXPECT_OK(begin_capture(stream));
                          EXPECT_OK(driver_copy_3d(from, to, extent, stream));
                          EXPECT_OK(api("StreamEndCapture", stream, &graph));
                          EXPECT_EQ(contents(to), to.model);
                          return api("GraphLaunch", instantiate(graph), stream);
                        });
}

TEST_P(Copies, BetweenDevices) {
  const Bytes bytes = random_bytes(random, 1000);
  std::array<Handle, 2> contexts{};
  std::array<Pointer, 2> memory{};
  for (const std::size_t index : {1U, 0U}) {
    use_device(static_cast<int>(index));
    ASSERT_OK(api("CtxGetCurrent", &contexts[index]));
    memory[index] = device_copy_of(index == 0 ? bytes : Bytes(1000));
  }
  const auto peer = [&](std::size_t index) { return is_cuda() ? contexts[index] : handle(index); };
  {
    const Gate gate(*this, nullptr);
    ASSERT_OK(api("MemcpyPeer", memory[1], peer(1), memory[0], peer(0), 1000));
    use_device(1);
    EXPECT_EQ(api("StreamQuery", nullptr), not_ready) << "the other device's work follows the copy";
  }
  EXPECT_EQ(read(memory[1], 1000), bytes);
  EXPECT_EQ(api("MemcpyPeer", memory[1], peer(1), memory[0], is_cuda() ? junk() : handle(2), 1000),
            is_cuda() ? invalid_context : invalid_device);
}

TEST_P(Copies, AlongTheRowOfAnArray) {
  const Bytes bytes = random_bytes(random, 64);
  Handle row = new_array({64, 0, 0, 1, 1, 0});
  ASSERT_OK(api("MemcpyHtoA", row, 0, bytes.data(), 64));
  Bytes middle(8);
  ASSERT_OK(api("MemcpyAtoH", middle.data(), row, 20, 8));
  EXPECT_EQ(middle, Bytes(&bytes[20], &bytes[28]));
  EXPECT_EQ(api("MemcpyAtoH", middle.data(), row, 57, 8), invalid_value);
  if (rocm() == 5) return;  // it has no more of these
  Pointer memory = device_bytes(8);
  Handle other = new_array({16, 0, 0, 1, 1, 0});
  ASSERT_OK(api("MemcpyAtoA", other, 8, row, 40, 8));
  ASSERT_OK(api("MemcpyAtoD", memory, other, 8, 8));
  ASSERT_OK(api("MemcpyDtoA", row, 0, memory, 8));
  ASSERT_OK(api("MemcpyAtoHAsync", middle.data(), row, 0, 8, nullptr));
  EXPECT_EQ(middle, Bytes(&bytes[40], &bytes[48]));
}

TEST_P(Copies, Memsets) {
  for (const std::size_t size : {1U, 2U, 4U}) {
    Bytes model = random_bytes(random, 400);
    Pointer memory = device_copy_of(model);
    const std::string bits = std::to_string(8 * size);
    const auto set = [&](std::size_t start, std::size_t count) {
      for (std::size_t at = 0; at < count * size; ++at) {
        model[start + at] = static_cast<unsigned char>((at % size) + 1);
      }
    };
    const std::uint64_t value = 0x04030201 & ((std::uint64_t{1} << (8 * size)) - 1);
    ASSERT_OK(api("MemsetD" + bits, memory + 4, value, 5));
    ASSERT_OK(api("MemsetD" + bits + "Async", memory + 40, value, 3, nullptr));
    set(4, 5);
    set(40, 3);
    if (is_cuda() || rocm() == 7) {
      ASSERT_OK(api("MemsetD2D" + bits, memory + 100, 40, value, 7, 3));
      for (const std::size_t start : {100U, 140U, 180U}) set(start, 7);
    }
    EXPECT_EQ(api("MemsetD" + bits, memory + 400 - size, value, 2), invalid_value);
    EXPECT_EQ(api("MemsetD" + bits, model.data(), value, 1), invalid_value);
    EXPECT_OK(api("MemsetD" + bits, nullptr, value, 0));
    EXPECT_EQ(read(memory, 400), model);
  }
}

TEST_P(Copies, WhatLeavesItsAllocationOrArrayIsRefusedWhole) {
  for (const Kind kind : {pinned, device, managed, array}) {
    const Volume from = volume(pageable, {8, 4, 3}, false);
    Volume to = volume(kind, {8, 4, 3}, false);
    const Three corner = std::exchange(to.corner, {0, 0, to.size.z - 2});
    EXPECT_EQ(driver_copy_3d(from, to, {8, 4, 3}), invalid_value);
    to.corner = corner;
    EXPECT_EQ(contents(to), to.model);
  }
}

TEST_P(Copies, FreedMemoryIsNotTakenForTheHosts) {
  Pointer memory = device_bytes(64);
  Bytes bytes(64);
  ASSERT_OK(free(memory));
  EXPECT_EQ(copy(memory, bytes.data(), 64), invalid_value);
  EXPECT_EQ(copy(bytes.data(), memory, 64), invalid_value);
  EXPECT_EQ(api("MemcpyHtoD", junk(), pinned_bytes(64), 64), invalid_value);
  EXPECT_EQ(copy(nullptr, bytes.data(), 64), invalid_value);
  EXPECT_OK(copy(nullptr, nullptr, 0));
}

ON_DRIVERS(Copies, 0, 5, 6, 7);

using HipCopies = Copies;

TEST_P(HipCopies, RuntimeDescriptors) {
  expect_all_kinds_copy(
      false, [&](const Volume& from, const Volume& to, Three extent, Handle stream) {
        const hip::hipMemcpy3DParms descriptor = runtime_descriptor(from, to, extent);
        return random.one_in(2) ? api("Memcpy3D", &descriptor)
                                : api("Memcpy3DAsync", &descriptor, stream);
      });
}

TEST_P(HipCopies, RowsByArguments) {
  expect_all_kinds_copy(
      true, [&](const Volume& from, const Volume& to, Three extent, Handle stream) {
        const std::size_t width = extent.x * element;
        const auto kind = hip::hipMemcpyDefault;
        if (from.kind == array && to.kind == array) {
          if (rocm() == 5) return driver_copy_2d(from, to, extent);  // it has no such call
          return api("Memcpy2DArrayToArray", to.memory, to.corner.x * element, to.corner.y,
                     from.memory, from.corner.x * element, from.corner.y, width, extent.y, kind);
        }
        const std::string async = random.one_in(2) ? "Async" : "";
        if (to.kind == array) {
          return api("Memcpy2DToArray" + async, to.memory, to.corner.x * element, to.corner.y,
                     from.start(), from.pitch(), width, extent.y, kind, stream);
        }
        if (from.kind == array) {
          return api("Memcpy2DFromArray" + async, to.start(), to.pitch(), from.memory,
                     from.corner.x * element, from.corner.y, width, extent.y, kind, stream);
        }
        return api("Memcpy2D" + async, to.start(), to.pitch(), from.start(), from.pitch(), width,
                   extent.y, kind, stream);
      });
}

TEST_P(HipCopies, MemsetOfABox) {
  const Three extent{5, 3, 2};
  Volume to = volume(device, extent, false);
  ASSERT_OK(api("Memset3D", hip::hipPitchedPtr{to.start(), to.pitch(), to.pitch(), to.size.y},
                0x1ab, hip::hipExtent{extent.x * element, extent.y, extent.z}));
  model_copy({pageable, extent, {}, Bytes(120, 0xab), {}, nullptr}, to, extent);
  EXPECT_EQ(contents(to), to.model);
}

TEST_P(HipCopies, CodesOfItsOwn) {
  Pointer memory = device_bytes(256);
  Bytes bytes(256);
  EXPECT_EQ(api("Memcpy2D", memory, 7, bytes.data(), 8, 8, 2, 1), invalid_pitch);
  EXPECT_EQ(api("Memcpy2D", memory, 1UL << 31, bytes.data(), 8, 8, 1, 1), invalid_value);
  EXPECT_EQ(api("Memcpy", memory, bytes.data(), 8, 5), invalid_direction);
  EXPECT_EQ(api("Memcpy", &bytes[8], bytes.data(), 8, hip::hipMemcpyHostToDevice), invalid_value);
  EXPECT_OK(api("Memcpy", memory, bytes.data(), 8, hip::hipMemcpyDeviceToHost));
  EXPECT_EQ(api("Memcpy2DToArray", nullptr, 0, 0, bytes.data(), 8, 8, 1, 1), invalid_handle);
  hip::hipMemcpy3DParms descriptor{nullptr,
                                   {},
                                   {memory, 8, 9, 1},
                                   nullptr,
                                   {},
                                   {bytes.data(), 8, 8, 1},
                                   {8, 1, 1},
                                   hip::hipMemcpyDefault};
  EXPECT_EQ(api("Memcpy3D", &descriptor), invalid_pitch);
  descriptor.srcPtr.xsize = 8;
  descriptor.srcPos.x = 1;
  EXPECT_EQ(api("Memcpy3D", &descriptor), invalid_value);
}

ON_DRIVERS(HipCopies, 5, 6, 7);

class Batches : public Copies {
 protected:
  enum Order : unsigned { in_order = 1, during_call = 2, any_time = 3 };

  int copy_1d(std::vector<void*> to, std::vector<const void*> from, std::vector<std::size_t> sizes,
              Order order, Handle stream) {
    const abi::CopyAttributes attributes{order, {}, {}, 0};
    const std::size_t first = 0;
    return api("MemcpyBatchAsync", to.data(), from.data(), sizes.data(), sizes.size(), &attributes,
               &first, 1, &failed, stream);
  }

  std::size_t failed = 0;
};

TEST_P(Batches, EntriesOfEveryKindAndOrder) {
  expect_all_kinds_copy(false, [&](const Volume& from, const Volume& to, Three extent,
                                   Handle stream) {
    // One entry for each slice.
    std::vector<hip::hipMemcpy3DBatchOp> entries;
    for (std::size_t z = 0; z < extent.z; ++z) {
      const auto slice = [&](const Volume& end) {
        return Volume{end.kind, end.size, {end.corner.x, end.corner.y, end.corner.z + z},
                      {},       {},       end.memory};
      };
      entries.push_back(
          batch_entry(slice(from), slice(to), {extent.x, extent.y, 1}, random.between(1, 3)));
    }
    const int code = api("Memcpy3DBatchAsync", entries.size(), entries.data(), &failed, 0, stream);
    EXPECT_EQ(failed, SIZE_MAX);
    return code;
  });
}

TEST_P(Batches, TheSourceIsReadWhenItsOrderSays) {
  Handle stream = new_stream();
  Pointer source = pinned_bytes(2);
  Pointer target = device_bytes(2);
  {
    const Gate gate(*this, stream);
    source[0] = source[1] = 1;
    ASSERT_OK(copy_1d({target}, {source}, {1}, during_call, stream));
    ASSERT_OK(copy_1d({target + 1}, {source + 1}, {1}, in_order, stream));
    source[0] = source[1] = 2;
  }
  ASSERT_OK(api("StreamSynchronize", stream));
  EXPECT_EQ(read(target, 2), (Bytes{1, 2}));
}

TEST_P(Batches, WithNoAttributesHipStagesAPageableSource) {
  Handle stream = new_stream();
  Bytes bytes(1, 1);
  const void* source = bytes.data();
  Pointer target = device_copy_of({0});
  const std::size_t size = 1;
  {
    const Gate gate(*this, stream);
    EXPECT_EQ(
        api("MemcpyBatchAsync", &target, &source, &size, 1, nullptr, nullptr, 0, &failed, stream),
        is_cuda() ? invalid_value : success);
    bytes[0] = 2;
  }
  ASSERT_OK(synchronize());
  EXPECT_EQ(*target, is_cuda() ? 0 : 1);
}

TEST_P(Batches, HipWaitsForEntriesBetweenPinnedBuffers) {
  Handle stream = new_stream();
  Pointer memory = pinned_bytes(2);
  memory[0] = 1;
  memory[1] = 0;
  const auto pause =
      +[](void* /*data*/) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
  ASSERT_OK(api("LaunchHostFunc", stream, pause, nullptr));
  ASSERT_OK(copy_1d({memory + 1}, {memory}, {1}, in_order, stream));
  if (is_cuda()) {
    ASSERT_OK(synchronize());
  }
  EXPECT_EQ(memory[1], 1);
}

TEST_P(Batches, DependentEntriesRunInTheirOrder) {
  Handle stream = new_stream();
  Pointer memory = device_copy_of({1, 2, 3, 4});
  ASSERT_OK(copy_1d({memory + 1, memory + 2, memory + 1}, {memory, memory + 1, memory + 3},
                    {1, 1, 1}, in_order, stream));
  ASSERT_OK(synchronize());
  EXPECT_EQ(read(memory, 4), (Bytes{1, 4, 1, 4}));
}

TEST_P(Batches, OneBadEntryIsNamedAndNothingRuns) {
  Handle stream = new_stream();
  Pointer source = device_copy_of(Bytes(8, 1));
  Pointer target = device_copy_of(Bytes(8, 0));
  EXPECT_EQ(copy_1d({target, target + 4}, {source, source}, {4, 5}, in_order, stream),
            invalid_value);
  EXPECT_EQ(failed, 1U);
  EXPECT_EQ(copy_1d({target}, {source}, {4}, Order{0}, stream), invalid_value);
  EXPECT_EQ(copy_1d({}, {}, {}, in_order, stream), invalid_value);
  EXPECT_EQ(failed, SIZE_MAX);
  EXPECT_EQ(copy_1d({target}, {source}, {4}, any_time, junk()),
            is_cuda() ? context_destroyed : invalid_handle);
  if (is_cuda()) {
    EXPECT_EQ(copy_1d({target}, {source}, {4}, any_time, nullptr), invalid_value);
  }
  ASSERT_OK(synchronize());
  EXPECT_EQ(read(target, 8), Bytes(8, 0));
}

ON_DRIVERS(Batches, 0, 7);

}  // namespace
}  // namespace pitchwise::testing
