#include "platform/devices.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "backends/gpu/backend.hpp"
#include "backends/soft/backend.hpp"
#include "base/settings.hpp"
#include "cpu/engine.hpp"
#include "cpu/threads.hpp"
#include "platform/gpu_host.hpp"
#include "runtime/lock.hpp"

namespace pitchwise::platform {
namespace {

using runtime::Api;

struct Gpu {
  explicit Gpu(gpu::Card& card)
      : backend(card, gpu_host_routines()),
        device(backend, fmt::format("cuda:{}", card.ordinal), card.ordinal, backend.memory().size) {
  }

  gpu::Backend backend;
  runtime::Device device;
  std::shared_ptr<runtime::Context> context =
      std::make_shared<runtime::Context>(device, Api::native);
};

template <class FindContext>
const std::shared_ptr<runtime::Context>& gpu_in(const FindContext& find_context) {
  gpu::Card& card = [&]() -> gpu::Card& {
    const runtime::Unlocked unlocked;  // this may load the driver
    gpu::ContextHandle handle = find_context();
    gpu::with_settings({});  // checks them
    return gpu::Card::in(handle);
  }();
  static auto* const gpus = new std::map<const gpu::Card*, Gpu>;
  return gpus->try_emplace(&card, card).first->second.context;
}

}  // namespace

std::deque<runtime::Device>& devices() {
  constexpr std::size_t most_devices = 64;
  constexpr std::size_t default_memory = std::size_t{8} << 30;
  // Never destroyed: static destructors may use a device.
  static auto* const all = new std::deque<runtime::Device>;
  if (all->empty()) {
    cpu::config();  // checks its own settings
    const std::size_t count = base::count_setting("PITCHWISE_DEVICES", most_devices).value_or(1);
    const std::size_t memory =
        base::size_setting("PITCHWISE_DEVICE_MEMORY").value_or(default_memory);
    while (all->size() < count) {
      const auto ordinal = static_cast<int>(all->size());
      all->emplace_back(soft::backend(), ordinal == 0 ? "cpu" : fmt::format("cpu:{}", ordinal),
                        ordinal, memory);
    }
  }
  return *all;
}

runtime::Backend& software_backend() { return soft::backend(); }

std::vector<std::string> device_names() {
  const runtime::Lock lock;
  std::vector<std::string> names;
  for (const runtime::Device& device : devices()) names.push_back(device.name());
  return names;
}

const std::shared_ptr<runtime::Context>& context_named(std::string_view name) {
  constexpr std::string_view cuda = "cuda:";
  if (name.starts_with(cuda)) {
    const auto ordinal = base::parse_count(name.substr(cuda.size()));
    if (ordinal) return gpu_in([&] { return gpu::primary_context(*ordinal); });
  }
  static auto* const contexts = new std::deque<std::shared_ptr<runtime::Context>>;
  for (runtime::Device& device : devices()) {
    const auto index = static_cast<std::size_t>(device.ordinal());
    if (contexts->size() == index) {
      contexts->push_back(std::make_shared<runtime::Context>(device, Api::native));
    }
    if (name == device.name() || (index == 0 && name == "cpu:0")) return (*contexts)[index];
  }
  base::fail(
      ErrorCode::invalid_value,
      "there is no device \"{}\", only {}; PITCHWISE_DEVICES sets how many, and a GPU is cuda:N",
      name, fmt::format("{}", fmt::join(device_names(), ", ")));
}

const std::shared_ptr<runtime::Context>& context_adopting(void* cuda_context) {
  return gpu_in([&] {
    return cuda_context != nullptr ? static_cast<gpu::ContextHandle>(cuda_context)
                                   : gpu::current_context();
  });
}

HostFigures host_figures() { return {cpu::thread_count(), cpu::config().tuning.caches.l2}; }

}  // namespace pitchwise::platform
