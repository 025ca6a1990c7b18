#include "abi/common/registration.hpp"

#include <dlfcn.h>

#include <cstring>

#include "abi/common/devices.hpp"
#include "runtime/lock.hpp"
#include "runtime/memory.hpp"

namespace pitchwise::abi {
namespace {

struct Binary {
  /// Several only if they are relocatable.
  std::vector<const char*> images;
  runtime::SharedVariables managed = {};
  /// 0 until it is used.
  Handle library = 0;
  Handle handle = 0;
};

struct Registration {
  std::shared_ptr<Binary> binary;
  std::string name;
  /// For a kernel, once it has been used.
  std::weak_ptr<Kernel> kernel = {};
};

// Each file that instantiates a template registers it, at one address. Any of them will do.
using Registrations = std::multimap<Address, Registration>;

struct Registry {
  runtime::Handles<Binary> binaries;
  /// By the start of their executable or shared library.
  std::map<const void*, std::weak_ptr<Binary>> relocatable;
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

// clang tells file-local names apart as x.static.hash on the host, and x__static__hash in PTX.
std::string name_in_ptx(std::string_view name) {
  std::string result;
  for (const char each : name) each == '.' ? result += "__" : result += each;
  return result;
}

// A file registers all that it has twice: before any constructor of the program, and among them.
void add_registration(Registrations& registrations, Address address, Handle handle,
                      const char* name) {
  const auto binary = registry().binaries.find(handle);
  const auto [first, last] = registrations.equal_range(address);
  if (std::any_of(first, last, [&](const auto& each) { return each.second.binary == binary; }))
    return;
  registrations.emplace(address, Registration{binary, name_in_ptx(name)});
}

// The host holds pointers to managed variables, so they outlast the contexts that use them.
const runtime::Context& context_of_managed_variables() {
  static const auto* const context = new runtime::Context(device_at(0), runtime::Api::vendor);
  return *context;
}

Handle library_of(Binary& binary) {
  if (binary.library != 0) return binary.library;
  Handle loaded = 0;
  std::string text;
  for (const char* image : binary.images) text += image;
  load_library(&loaded, text.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  // Another thread may have done the same while the lock was let go.
  if (binary.library != 0) {
    unload_library(loaded);
  } else {
    binary.library = loaded;
    tables().libraries.find(loaded)->managed = binary.managed;
  }
  return binary.library;
}

// clang numbers a function's lambdas anew in each pass. If one pass skips a lambda, the names of
// the later ones stand for their neighbours, and the last has no kernel.
void check_lambdas(const Registration& wanted, Handle library) {
  const std::size_t lambda = wanted.name.find("Ul");
  if (!wanted.name.starts_with("_Z") || lambda == std::string::npos) return;
  const auto& kernels = tables().libraries.find(library)->program->info().kernels;
  for (const auto& [stub, other] : registry().kernels) {
    if (other.binary != wanted.binary ||
        other.name.compare(0, lambda + 2, wanted.name, 0, lambda + 2) != 0 ||
        std::ranges::find(kernels, other.name, &base::KernelInfo::name) != kernels.end())
      continue;
    refuse(
        Status::invalid_function,
        "the host and the device count the lambdas of a function differently, so {} is missing. "
        "Move "
        "any lambda that only one of them sees, as under #ifdef __CUDA_ARCH__, to another function",
        other.name);
  }
}

}  // namespace

Handle register_binary(const BinaryWrapper* wrapper) {
  Dl_info object{};
  const bool is_relocatable = std::string_view(wrapper->image).starts_with(base::unit_directive) &&
                              dladdr(wrapper, &object) != 0;
  const runtime::Lock lock;
  auto binary = is_relocatable ? registry().relocatable[object.dli_fbase].lock() : nullptr;
  if (!binary || binary->library != 0) binary = std::make_shared<Binary>();
  if (is_relocatable) registry().relocatable[object.dli_fbase] = binary;
  binary->images.push_back(wrapper->image);
  return registry().binaries.add_owned(binary);
}

void register_kernel(Handle binary, Address stub, const char* name) {
  const runtime::Lock lock;
  add_registration(registry().kernels, stub, binary, name);
}

void register_variable(Handle binary, Address shadow, const char* name) {
  const runtime::Lock lock;
  add_registration(registry().variables, shadow, binary, name);
}

void register_managed_variable(Handle binary, void** pointer, void* initial, const char* name,
                               std::size_t size) {
  const auto found = look_up(registry().binaries, binary, "binary");
  const std::string key = name_in_ptx(name);
  if (*pointer == nullptr) *pointer = initial;  // for the host, should the rest fail
  if (!found->managed.contains(key)) {
    const runtime::Context& context = context_of_managed_variables();
    const auto memory = runtime::allocate({.kind = runtime::Kind::managed,
                                           .size = size,
                                           .device = &context.device,
                                           .context = &context,
                                           .label = key,
                                           .of_module = true});
    std::memcpy(memory->backing.get(), initial, size);
    found->managed.emplace(key, memory);
  }
  *pointer = found->managed.at(key)->backing.get();
  add_registration(registry().variables, plan::address_of(*pointer), binary, name);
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
  const Handle library = library_of(*copy.binary);
  check_lambdas(copy, library);
  get_kernel(&handle, library, copy.name.c_str());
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
  get_library_global(pointer, size, library_of(*copy.binary), copy.name.c_str());
}

}  // namespace pitchwise::abi
