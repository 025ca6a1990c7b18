#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace bench {

/// A library that stays loaded until the process ends. Its symbols are not made global.
class SharedLibrary {
 public:
  /// Throws if the library cannot be loaded.
  explicit SharedLibrary(const std::string& path)
      : path_(path), handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) throw std::runtime_error(dlerror());
  }

  /// `Signature` is a function type, or void for a bare address. Throws if there is no such symbol.
  template <class Signature = void>
  [[nodiscard]] Signature* function(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) throw std::runtime_error(path_ + " lacks " + name);
    return reinterpret_cast<Signature*>(address);
  }

 private:
  std::string path_;
  void* handle_;
};

}  // namespace bench
