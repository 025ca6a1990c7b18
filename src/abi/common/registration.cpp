#include "abi/common/registration.hpp"

#include "runtime/lock.hpp"

namespace pitchwise::abi {
namespace {

struct Binary {
  const char* image;
  /// 0 until it is used.
  Handle library = 0;
  Handle handle = 0;
};

struct Registration {
  std::shared_ptr<Binary> binary;
  const char* name;
  /// For a kernel, once it has been used.
  std::weak_ptr<Kernel> kernel = {};
};

// Each file that instantiates a template registers it, at one address. Any of them will do.
using Registrations = std::multimap<Address, Registration>;

struct Registry {
  runtime::Handles<Binary> binaries;
  Registrations kernels;
  Registrations variables;
};

Registry& registry() {
  static auto* const only = new Registry;  // static destructors unregister
  return *only;
}

Registration* registered_at(Registrations& registrations, Address address) {
  const auto first = registrations.lower_bound(address);
  return first != registrations.end() && first->first == address ? &first->second : nullptr;
}

Handle library_of(Binary& binary) {
  if (binary.library != 0) return binary.library;
  Handle loaded = 0;
  load_library(&loaded, binary.image, nullptr, nullptr, 0, nullptr, nullptr, 0);
  // Another thread may have done the same while the lock was let go.
  if (binary.library != 0) {
    unload_library(loaded);
  } else {
    binary.library = loaded;
  }
  return binary.library;
}

}  // namespace

Handle register_binary(const BinaryWrapper* wrapper) {
  const runtime::Lock lock;
  return registry().binaries.add_owned(std::make_shared<Binary>(Binary{wrapper->image}));
}

void register_kernel(Handle binary, Address stub, const char* name) {
  const runtime::Lock lock;
  registry().kernels.emplace(stub, Registration{registry().binaries.find(binary), name});
}

void register_variable(Handle binary, Address shadow, const char* name) {
  const runtime::Lock lock;
  registry().variables.emplace(shadow, Registration{registry().binaries.find(binary), name});
}

void unregister_binary(Handle binary) {
  const runtime::Lock lock;
  for (Registrations* each : {&registry().kernels, &registry().variables}) {
    std::erase_if(*each, [&](const auto& entry) { return entry.second.binary->handle == binary; });
  }
  registry().binaries.remove(binary);
}

std::shared_ptr<Kernel> registered_kernel(Address stub) {
  const Registration* const found = registered_at(registry().kernels, stub);
  if (found == nullptr) return nullptr;
  if (auto kernel = found->kernel.lock()) return kernel;

  const Registration copy = *found;  // the lock may be let go
  Handle handle = 0;
  get_kernel(&handle, library_of(*copy.binary), copy.name);
  auto kernel = kernel_for(handle);
  kernel->stub = stub;
  if (Registration* const still = registered_at(registry().kernels, stub)) still->kernel = kernel;
  return kernel;
}

void get_symbol(Address* pointer, std::size_t* size, Address shadow) {
  const Registration* const found = registered_at(registry().variables, shadow);
  if (found == nullptr) {
    refuse(Status::invalid_symbol,
           "{:#x} is not a __device__ or __constant__ variable; pass the variable itself, and not "
           "its address or its name",
           shadow);
  }
  const Registration copy = *found;  // the lock may be let go
  get_library_global(pointer, size, library_of(*copy.binary), copy.name);
}

}  // namespace pitchwise::abi
