#include "ptx/compile/llvm.hpp"

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <optional>

#include "ptx/failure.hpp"

namespace pitchwise::ptx::llvm {
namespace {

#ifdef __aarch64__
constexpr const char* architecture = "AArch64";
#else
constexpr const char* architecture = "X86";
#endif

std::atomic<bool> gone;

[[noreturn]] void give_up(const std::string& cause) {
  throw Failure(Cause::no_compiler,
                fmt::format("kernels need LLVM 19, but {}; install it (Debian and Ubuntu: "
                            "libllvm19), or name its library in PITCHWISE_LLVM",
                            cause));
}

void* open_library() {
  const char* chosen = std::getenv("PITCHWISE_LLVM");
  const bool by_default = chosen == nullptr || *chosen == '\0';
  void* library = dlopen(by_default ? "libLLVM.so.19.1" : chosen, RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) give_up(fmt::format("it cannot be loaded: {}", dlerror()));
  return library;
}

template <class Signature>
Signature* find(void* library, const std::string& name) {
  void* symbol = dlsym(library, name.c_str());
  if (symbol == nullptr) give_up(fmt::format("the library has no {}", name));
  return reinterpret_cast<Signature*>(symbol);
}

Api load() {
  void* library = open_library();
  Api loaded{};
#define PITCHWISE_FIND(name, signature) loaded.name = find<signature>(library, "LLVM" #name);
  PITCHWISE_LLVM_FUNCTIONS(PITCHWISE_FIND)
#undef PITCHWISE_FIND
  unsigned major = 0;
  loaded.GetVersion(&major, nullptr, nullptr);
  if (major != 19) give_up(fmt::format("the library is version {}", major));
  for (const char* part : {"TargetInfo", "Target", "TargetMC", "AsmPrinter"}) {
    find<void()>(library, fmt::format("LLVMInitialize{}{}", architecture, part))();
  }
  std::atexit(retire);
  return loaded;
}

}  // namespace

const Api& api() {
  static constinit std::optional<Api> loaded;
  if (gone) give_up("the process is exiting and has unloaded it");
  if (!loaded) loaded = load();
  return *loaded;
}

void retire() { gone = true; }

bool is_gone() { return gone; }

}  // namespace pitchwise::ptx::llvm
