#include "ptx/compile/jit.hpp"

#include <pthread.h>

#include <cstdlib>
#include <mutex>

#include "ptx/compile/llvm.hpp"
#include "ptx/failure.hpp"

namespace pitchwise::ptx {
namespace {

using llvm::Ref;
using Owned = std::unique_ptr<void, void (*)(Ref)>;

constinit std::mutex compiling;

// The kernel is inlined before anything else looks at it, so that each loop gets one stretch.
constexpr const char* passes = "function(sroa),always-inline,globaldce,default<O3>";

[[noreturn]] void fail(const std::string& message) {
  throw Failure(Cause::invalid_ptx,
                "LLVM cannot compile this kernel, which is a bug in Pitchwise: " + message);
}

std::string take(char* message) {
  std::string text = message != nullptr ? message : "";
  llvm::api().DisposeMessage(message);
  return text;
}

// For functions that return true on failure, with a message.
template <class Call>
void check_status(const Call& call) {
  char* message = nullptr;
  const bool failed = call(&message) != 0;
  const std::string text = take(message);
  if (failed) fail(text);
}

void check(Ref error) {
  if (error == nullptr) return;
  char* message = llvm::api().GetErrorMessage(error);
  const std::string text = message;
  llvm::api().DisposeErrorMessage(message);
  fail(text);
}

Owned host_machine(const std::string& triple) {
  const llvm::Api& api = llvm::api();
  Ref target = nullptr;
  check_status([&](char** why) { return api.GetTargetFromTriple(triple.c_str(), &target, why); });
  return {api.CreateTargetMachine(target, triple.c_str(), take(api.GetHostCPUName()).c_str(),
                                  take(api.GetHostCPUFeatures()).c_str(), llvm::default_level,
                                  llvm::position_independent, llvm::small_code_model),
          api.DisposeTargetMachine};
}

Ref object_for(const std::string& ir) {
  const llvm::Api& api = llvm::api();
  const std::string triple = take(api.GetDefaultTargetTriple());
  const Owned machine = host_machine(triple);
  const Owned context(api.ContextCreate(), api.ContextDispose);
  Ref module = nullptr;  // the context's
  check_status([&](char** why) {
    Ref text = api.CreateMemoryBufferWithMemoryRangeCopy(ir.data(), ir.size(), "kernel");
    return api.ParseIRInContext(context.get(), text, &module, why);
  });
  api.SetTarget(module, triple.c_str());
  api.SetModuleDataLayout(
      module, Owned(api.CreateTargetDataLayout(machine.get()), api.DisposeTargetData).get());
  // The optimiser may crash on what does not pass this.
  check_status([&](char** why) { return api.VerifyModule(module, llvm::return_status, why); });

  const Owned options(api.CreatePassBuilderOptions(), api.DisposePassBuilderOptions);
  api.PassBuilderOptionsSetSLPVectorization(options.get(), 1);
  check(api.RunPasses(module, passes, machine.get(), options.get()));
  if (const char* path = std::getenv("PITCHWISE_DUMP_IR")) {
    check_status([&](char** why) { return api.PrintModuleToFile(module, path, why); });
  }
  Ref object = nullptr;
  check_status([&](char** why) {
    return api.TargetMachineEmitToMemoryBuffer(machine.get(), module, llvm::object_file, why,
                                               &object);
  });
  return object;
}

}  // namespace

CompilerLock::CompilerLock() {
  [[maybe_unused]] static const int hooked = pthread_atfork(
      [] { compiling.lock(); }, [] { compiling.unlock(); }, [] { compiling.unlock(); });
  compiling.lock();
}

CompilerLock::~CompilerLock() { compiling.unlock(); }

MachineCode::MachineCode(const std::string& ir) {
  const llvm::Api& api = llvm::api();
  Ref jit = nullptr;
  check(api.OrcCreateLLJIT(&jit, nullptr));
  jit_ = {jit, [dispose = api.OrcDisposeLLJIT](Ref done) {
            if (!llvm::is_gone()) dispose(done);
          }};
  // A program that loads us with dlopen() need not have this in its global scope.
  Ref library = api.OrcLLJITGetMainJITDylib(jit);
  Ref mathematics = nullptr;
  check(api.OrcCreateDynamicLibrarySearchGeneratorForPath(&mathematics, "libm.so.6", '\0', nullptr,
                                                          nullptr));
  api.OrcJITDylibAddGenerator(library, mathematics);
  check(api.OrcLLJITAddObjectFile(jit, library, object_for(ir)));
}

std::uintptr_t MachineCode::address_of(const std::string& function) const {
  std::uint64_t address = 0;
  check(llvm::api().OrcLLJITLookup(jit_.get(), &address, function.c_str()));
  return address;
}

}  // namespace pitchwise::ptx
