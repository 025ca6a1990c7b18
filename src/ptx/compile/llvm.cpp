#include "ptx/compile/llvm.hpp"

#include <atomic>
#include <cstdlib>
#include <optional>

#include "base/shared_library.hpp"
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

template <class Signature>
void find(Signature*& function, const base::SharedLibrary& library, const std::string& name) {
  function = library.find<Signature>(name.c_str());
  if (function == nullptr) give_up(fmt::format("the library has no {}", name));
}

Api load() {
  const base::SharedLibrary library("libLLVM.so.19.1", RTLD_LAZY, "PITCHWISE_LLVM");
  if (!library.is_loaded()) give_up(fmt::format("it cannot be loaded: {}", dlerror()));
  Api loaded{};
#define PITCHWISE_FIND(name, signature) find(loaded.name, library, "LLVM" #name);
  PITCHWISE_LLVM_FUNCTIONS(PITCHWISE_FIND)
#undef PITCHWISE_FIND
  find(loaded.hasher_init, library, "llvm_blake3_hasher_init");
  find(loaded.hasher_update, library, "llvm_blake3_hasher_update");
  find(loaded.hasher_finalize, library, "llvm_blake3_hasher_finalize");
  unsigned major = 0;
  loaded.GetVersion(&major, nullptr, nullptr);
  if (major != 19) give_up(fmt::format("the library is version {}", major));
  for (const char* part : {"TargetInfo", "Target", "TargetMC", "AsmPrinter"}) {
    void (*initialise)() = nullptr;
    find(initialise, library, fmt::format("LLVMInitialize{}{}", architecture, part));
    initialise();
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
