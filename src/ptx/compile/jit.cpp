#include "ptx/compile/jit.hpp"

#include <fmt/ranges.h>
#include <pthread.h>

#include <array>
#include <cstdlib>
#include <mutex>

#include "ptx/compile/llvm.hpp"
#include "ptx/compile/object_cache.hpp"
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

// Told that threads are independent, LLVM forgets the order of one thread's own accesses, and would
// merge strided ones across another that they overlap.
constexpr std::array llvm_options{"pitchwise", "-enable-interleaved-mem-accesses=false"};
// The kernel is inlined before anything else looks at it, so that each loop gets one region.
constexpr const char* main_passes = "function(sroa,adce),always-inline,globaldce,default<O3>";
constexpr const char* passes_after_guards = "always-inline,function(sink)";
// Raise this when Compilation changes in a way that recipe_for() does not show.
constexpr int compilation_version = 1;

class Compilation {
 public:
  explicit Compilation(const std::string& ir) : module_(parse(ir)) {}

  std::string into_object() && {
    // Set each time, since the program may use the same library.
    api_.ParseCommandLineOptions(llvm_options.size(), llvm_options.data(), "");
    run(main_passes);
    guard_masked_stores();
    if (const char* path = std::getenv("PITCHWISE_DUMP_IR")) {
      check_status([&](char** why) { return api_.PrintModuleToFile(module_, path, why); });
    }
    Ref object = nullptr;
    check_status([&](char** why) {
      return api_.TargetMachineEmitToMemoryBuffer(machine_.get(), module_, llvm::object_file, why,
                                                  &object);
    });
    const Owned buffer(object, api_.DisposeMemoryBuffer);
    return {api_.GetBufferStart(object), api_.GetBufferSize(object)};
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
    run(passes_after_guards);
  }

  const llvm::Api& api_ = llvm::api();
  std::string triple_ = take(api_.GetDefaultTargetTriple());
  Owned machine_ = host_machine(triple_);
  Owned context_{api_.ContextCreate(), api_.ContextDispose};
  Ref module_;
};

// All that the machine code depends on.
std::string recipe_for(const std::string& ir) {
  const llvm::Api& api = llvm::api();
  unsigned major = 0;
  unsigned minor = 0;
  unsigned patch = 0;
  api.GetVersion(&major, &minor, &patch);
  return fmt::format("{} {}.{}.{} {} {} {} {} {} {} {}\n{}", compilation_version, major, minor,
                     patch, take(api.GetDefaultTargetTriple()), take(api.GetHostCPUName()),
                     take(api.GetHostCPUFeatures()), fmt::join(llvm_options, " "), main_passes,
                     passes_after_guards, guarded_store("v8f32"), ir);
}

std::string object_for(const std::string& ir) {
  const CacheEntry entry(recipe_for(ir));
  if (std::getenv("PITCHWISE_DUMP_IR") == nullptr) {
    if (auto cached = entry.load()) return std::move(*cached);
  }
  std::string object = Compilation(ir).into_object();
  entry.store(object);
  return object;
}

}  // namespace

CompilerLock::CompilerLock() {
  [[maybe_unused]] static const int hooked = pthread_atfork(
      [] { compiling.lock(); }, [] { compiling.unlock(); }, [] { compiling.unlock(); });
  compiling.lock();
}

CompilerLock::~CompilerLock() { compiling.unlock(); }

MachineCode::MachineCode(const IrModule& ir) {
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
  std::vector<llvm::SymbolValue> symbols;
  for (const std::uintptr_t address : ir.host_addresses) {
    Ref name = api.OrcLLJITMangleAndIntern(jit, host_symbol(symbols.size()).c_str());
    symbols.push_back({name, address, llvm::exported, 0});
  }
  check(api.OrcJITDylibDefine(library, api.OrcAbsoluteSymbols(symbols.data(), symbols.size())));
  const std::string object = object_for(ir.text);
  check(api.OrcLLJITAddObjectFile(
      jit, library,
      api.CreateMemoryBufferWithMemoryRangeCopy(object.data(), object.size(), "kernel")));
}

std::uintptr_t MachineCode::address_of(const std::string& function) const {
  std::uint64_t address = 0;
  check(llvm::api().OrcLLJITLookup(jit_.get(), &address, function.c_str()));
  return address;
}

}  // namespace pitchwise::ptx
