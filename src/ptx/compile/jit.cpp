#include "ptx/compile/jit.hpp"

#include <pthread.h>

#include <array>
#include <cstdlib>
#include <mutex>

#include "ptx/compile/llvm.hpp"
#include "ptx/failure.hpp"

namespace pitchwise::ptx {
namespace {

using llvm::Ref;
using Owned = std::unique_ptr<void, void (*)(Ref)>;

constinit std::mutex compiling;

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

// For a vector type such as v8f32: a store that is masked only if it must be.
std::string guarded_store(std::string_view vector) {
  const std::size_t split = vector.find_first_not_of("0123456789", 1);
  std::string_view element = vector.substr(split);
  if (element == "f32" || element == "f64") element = element == "f32" ? "float" : "double";
  return fmt::format(R"(
declare void @llvm.masked.store.{0}.p0(<{1} x {2}>, ptr, i32, <{1} x i1>)
define linkonce_odr void @store.{0}(<{1} x {2}> %value, ptr %to, i32, <{1} x i1> %mask) alwaysinline {{
  %lanes = bitcast <{1} x i1> %mask to i{1}
  %any = icmp ne i{1} %lanes, 0
  br i1 %any, label %some, label %none
some:
  %all = icmp eq i{1} %lanes, -1
  br i1 %all, label %whole, label %part
whole:
  store <{1} x {2}> %value, ptr %to, align 1
  ret void
part:
  call void @llvm.masked.store.{0}.p0(<{1} x {2}> %value, ptr %to, i32 1, <{1} x i1> %mask)
  ret void
none:
  ret void
}})",
                     vector, vector.substr(1, split - 1), element);
}

class Compilation {
 public:
  explicit Compilation(const std::string& ir) : module_(parse(ir)) {}

  Ref into_object() && {
    // Told that threads are independent, LLVM forgets the order of one thread's own accesses, and
    // would merge strided ones across another that they overlap. Set each time, since the program
    // may use the same library.
    constexpr std::array options{"pitchwise", "-enable-interleaved-mem-accesses=false"};
    api_.ParseCommandLineOptions(options.size(), options.data(), "");
    // The kernel is inlined before anything else looks at it, so that each loop gets one region.
    run("function(sroa,adce),always-inline,globaldce,default<O3>");
    guard_masked_stores();
    if (const char* path = std::getenv("PITCHWISE_DUMP_IR")) {
      check_status([&](char** why) { return api_.PrintModuleToFile(module_, path, why); });
    }
    Ref object = nullptr;
    check_status([&](char** why) {
      return api_.TargetMachineEmitToMemoryBuffer(machine_.get(), module_, llvm::object_file, why,
                                                  &object);
    });
    return object;
  }

 private:
  // The context owns the result.
  [[nodiscard]] Ref parse(const std::string& ir) const {
    Ref module = nullptr;
    check_status([&](char** why) {
      Ref text = api_.CreateMemoryBufferWithMemoryRangeCopy(ir.data(), ir.size(), "kernel");
      return api_.ParseIRInContext(context_.get(), text, &module, why);
    });
    api_.SetTarget(module, triple_.c_str());
    api_.SetModuleDataLayout(
        module, Owned(api_.CreateTargetDataLayout(machine_.get()), api_.DisposeTargetData).get());
    // The optimiser may crash on what does not pass this.
    check_status([&](char** why) { return api_.VerifyModule(module, llvm::return_status, why); });
    return module;
  }

  void run(const char* passes) const {
    const Owned options(api_.CreatePassBuilderOptions(), api_.DisposePassBuilderOptions);
    api_.PassBuilderOptionsSetSLPVectorization(options.get(), 1);
    check(api_.RunPasses(module_, passes, machine_.get(), options.get()));
  }

  // Neighbouring threads mostly agree, as on `if (i < n)`, and a masked store takes up to twenty
  // times as long as a plain one. Where no lane stores, the work that leads up to it is skipped
  // too.
  void guard_masked_stores() const {
    constexpr std::string_view prefix = "llvm.masked.store.";
    std::string guards;
    for (Ref each = api_.GetFirstFunction(module_); each != nullptr;
         each = api_.GetNextFunction(each)) {
      std::size_t length = 0;
      const char* start = api_.GetValueName2(each, &length);
      const std::string_view name(start, length);
      if (!name.starts_with(prefix)) continue;
      const std::string_view vector = name.substr(prefix.size(), name.rfind('.') - prefix.size());
      if (!vector.starts_with('v') || vector.ends_with("p0")) continue;
      const std::string guard = fmt::format("store.{}", vector);
      api_.ReplaceAllUsesWith(
          each, api_.AddFunction(module_, guard.c_str(), api_.GlobalGetValueType(each)));
      guards += guarded_store(vector);
    }
    if (guards.empty()) return;
    if (api_.LinkModules2(module_, parse(guards)) != 0) fail("its stores cannot be linked");
    run("always-inline,function(sink)");
  }

  const llvm::Api& api_ = llvm::api();
  std::string triple_ = take(api_.GetDefaultTargetTriple());
  Owned machine_ = host_machine(triple_);
  Owned context_{api_.ContextCreate(), api_.ContextDispose};
  Ref module_;
};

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
  check(api.OrcLLJITAddObjectFile(jit, library, Compilation(ir).into_object()));
}

std::uintptr_t MachineCode::address_of(const std::string& function) const {
  std::uint64_t address = 0;
  check(llvm::api().OrcLLJITLookup(jit_.get(), &address, function.c_str()));
  return address;
}

}  // namespace pitchwise::ptx
