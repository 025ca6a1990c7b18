// Libraries that are loaded at run time, so that the build needs none of them.
#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace pitchwise::base {

/// It stays loaded for ever.
class SharedLibrary {
 public:
  /// All that the process has loaded globally.
  SharedLibrary() = default;
  /// The environment variable `setting`, if there is one, can name another file. After a failure,
  /// is_loaded() is false and dlerror() says why.
  SharedLibrary(const char* file, int mode, const char* setting = nullptr) : file_(file) {
    const char* chosen = setting != nullptr ? std::getenv(setting) : nullptr;
    if (chosen != nullptr && *chosen != '\0') file_ = chosen;
    handle_ = dlopen(file_, mode);
  }

  [[nodiscard]] bool is_loaded() const { return file_ == nullptr || handle_ != nullptr; }
  [[nodiscard]] const char* file() const { return file_; }

  /// A function or variable of type T; null if the library lacks it, or is not loaded.
  template <class T>
  [[nodiscard]] T* find(const char* name) const {
    return is_loaded() ? reinterpret_cast<T*>(dlsym(handle_, name)) : nullptr;
  }

  /// The same, but throws with the loader's message in place of giving null.
  template <class T = void>
  [[nodiscard]] T* require(const char* name) const {
    if (T* found = find<T>(name)) return found;
    const char* why = dlerror();
    throw std::runtime_error(why != nullptr ? why : std::string(name) + " cannot be loaded");
  }

 private:
  const char* file_ = nullptr;
  void* handle_ = RTLD_DEFAULT;
};

}  // namespace pitchwise::base
