#include "driver/driver.hpp"

#include <dlfcn.h>

#include <thread>

namespace pitchwise::testing {
namespace {

template <class T>
T made_by(const std::function<int(T*)>& make) {
  T result{};
  if (const int code = make(&result); code != success) {
    throw std::runtime_error("set-up failed with " + std::to_string(code));
  }
  return result;
}

}  // namespace

Library::Library(int rocm) {
  static const std::string folder = [] {
    setenv("PITCHWISE_DEVICES", "2", 1);
    setenv("PITCHWISE_DEVICE_MEMORY", std::to_string(device_memory).c_str(), 1);
    const char* chosen = std::getenv("PITCHWISE_TEST_LIBRARIES");
    return chosen != nullptr ? chosen : DROP_IN_FOLDER;
  }();
  const std::string name = rocm == 0 ? "libcuda.so.1" : "libamdhip64.so." + std::to_string(rocm);
  library_ = dlopen((folder + "/" + name).c_str(), RTLD_NOW);
  if (library_ == nullptr) throw std::runtime_error(dlerror());
}

void* Library::address_of(const std::string& name) const { return dlsym(library_, name.c_str()); }

std::string Driver::name_of(const ::testing::TestParamInfo<int>& test) {
  return test.param == 0 ? "Cuda" : "Rocm" + std::to_string(test.param);
}

// Where CUDA's newer form has more parameters than HIP's call, the older one is the match.
std::string Driver::full_name(const std::string& name) const {
  if (!is_cuda()) return "hip" + name;
  const bool grew = name.starts_with("Graph") || name.starts_with("Ctx") ||
                    name.ends_with("BatchAsync") || name == "StreamGetCaptureInfo" ||
                    name == "LaunchHostFunc" || name == "MemPrefetchAsync" || name == "MemAdvise" ||
                    name == "StreamUpdateCaptureDependencies";
  const std::string newer = "cu" + name + "_v2";
  return !grew && call.address_of(newer) != nullptr ? newer : "cu" + name;
}

void Driver::SetUp() {
  ASSERT_OK(api("Init", 0));
  use_device(0);
}

void Driver::TearDown() {
  int count = 0;  // a real driver may have one
  EXPECT_OK(either("DeviceGetCount", "GetDeviceCount", &count));
  for (int device = 0; device < std::min(count, 2); ++device) {
    EXPECT_OK(api("DevicePrimaryCtxReset", device));
  }
}

void Driver::need_device(int device) const {
  int count = 0;
  ASSERT_OK(either("DeviceGetCount", "GetDeviceCount", &count));
  if (device < count || is_drop_in()) return;
  [device] { GTEST_SKIP() << "the rest needs device " << device; }();
  throw ::testing::AssertionException({::testing::TestPartResult::kSkip, __FILE__, __LINE__, ""});
}

void Driver::use_device(int device) const {
  if (device > 0) need_device(device);
  Handle context = nullptr;
  ASSERT_OK(api("DevicePrimaryCtxRetain", &context, device));
  ASSERT_OK(is_cuda() ? api("CtxSetCurrent", context) : api("SetDevice", device));
}

Pointer Driver::device_bytes(std::size_t size) const {
  return made_by<Pointer>([&](Pointer* out) { return either("MemAlloc", "Malloc", out, size); });
}

Pointer Driver::pinned_bytes(std::size_t size) const {
  auto* bytes = made_by<Pointer>(
      [&](Pointer* out) { return either("MemHostAlloc", "HostMalloc", out, size, 0); });
  std::fill_n(bytes, size, 0);
  return bytes;
}

Pointer Driver::managed_bytes(std::size_t size) const {
  return made_by<Pointer>(
      [&](Pointer* out) { return either("MemAllocManaged", "MallocManaged", out, size, 1); });
}

Pointer Driver::device_copy_of(const Bytes& bytes) const {
  Pointer memory = device_bytes(bytes.size());
  EXPECT_OK(copy(memory, bytes.data(), bytes.size()));
  return memory;
}

Bytes Driver::read(const void* from, std::size_t size) const {
  Bytes bytes(size);
  EXPECT_OK(copy(bytes.data(), from, size));
  return bytes;
}

Handle Driver::new_stream(unsigned flags) const {
  return made_by<Handle>(
      [&](Handle* out) { return either("StreamCreate", "StreamCreateWithFlags", out, flags); });
}

Handle Driver::new_event(unsigned flags) const {
  return made_by<Handle>(
      [&](Handle* out) { return either("EventCreate", "EventCreateWithFlags", out, flags); });
}

Handle Driver::new_array(const abi::Array3dDescriptor& descriptor) const {
  return made_by<Handle>([&](Handle* out) { return api("Array3DCreate", out, &descriptor); });
}

Handle Driver::new_graph() const {
  return made_by<Handle>([&](Handle* out) { return api("GraphCreate", out, 0); });
}

Handle Driver::instantiate(Handle graph) const {
  return made_by<Handle>(
      [&](Handle* out) { return api("GraphInstantiateWithFlags", out, graph, 0); });
}

// CUDA's calls ignore the arguments that only HIP's take last.
int Driver::copy(void* to, const void* from, std::size_t size) const {
  return api("Memcpy", to, from, size, vendor::hip::hipMemcpyDefault);
}

int Driver::wait_for_32(Handle stream, const void* word, std::uint32_t value,
                        unsigned flags) const {
  return api("StreamWaitValue32", stream, word, value, flags, ~0U);
}

int Driver::copy_on(Handle stream, void* to, const void* from, std::size_t size) const {
  return is_cuda() ? api("MemcpyAsync", to, from, size, stream)
                   : api("MemcpyAsync", to, from, size, vendor::hip::hipMemcpyDefault, stream);
}

int Driver::set_on(Handle stream, void* to, unsigned char value, std::size_t size) const {
  return api("MemsetD8Async", to, value, size, stream);
}

Gate::Gate(const Driver& driver, Handle stream)
    : word_(reinterpret_cast<std::uint32_t*>(driver.pinned_bytes(4))) {
  EXPECT_OK(driver.wait_for_32(stream, word_, 1, equal));
}

Bytes random_bytes(Random& random, std::size_t size) {
  Bytes bytes(size);
  for (unsigned char& byte : bytes) byte = static_cast<unsigned char>(random.between(0, 255));
  return bytes;
}

bool is_drop_in() { return dlopen("libpitchwise_driver.so", RTLD_NOW | RTLD_NOLOAD) != nullptr; }

std::chrono::seconds patience() {
  const char* chosen = std::getenv("PITCHWISE_TEST_PATIENCE");
  return std::chrono::seconds(chosen != nullptr ? std::stoi(chosen) : 60);
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + patience();
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

}  // namespace pitchwise::testing
