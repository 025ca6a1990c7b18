#include "ptx/program.hpp"

#include "ptx/compile/jit.hpp"
#include "ptx/compile/linkage.hpp"
#include "ptx/compile/llvm.hpp"
#include "ptx/lower/math_library.hpp"
#include "ptx/lower/opcodes.hpp"
#include "ptx/syntax/parser.hpp"

namespace pitchwise::ptx {
namespace {

void refuse_machine_code(std::string_view image) {
  constexpr std::array<std::pair<std::string_view, const char*>, 5> kinds{{
      {"\177ELF", "a cubin or an AMD code object"},
      {"\x50\xed\x55\xba", "a fat binary"},
      {"\xb1\x43\x62\x46", "a fat binary"},
      {"__CLANG_OFFLOAD_BUNDLE__", "an offload bundle"},
      {"CCOB", "a compressed offload bundle"},
  }};
  for (const auto& [magic, kind] : kinds) {
    if (!image.starts_with(magic)) continue;
    throw Failure(
        Cause::machine_code,
        fmt::format("this is {}, and the software device cannot run a GPU's machine code. "
                    "Supply PTX text, as from nvcc -ptx, nvrtcGetPTX() or "
                    "clang -x cuda --cuda-device-only -S",
                    kind));
  }
}

}  // namespace

Program::Program(std::string_view text) {
  refuse_machine_code(text);
  if (text.size() > max_module_bytes) {
    throw Failure(Cause::invalid_ptx, fmt::format("the module has {} bytes; the limit is {}",
                                                  text.size(), max_module_bytes));
  }
  const auto module = std::make_shared<Module>();
  module->text = normalised(text);
  Parser::parse(*module, is_known);
  define_library_functions(*module);
  check(*module);
  module_ = module;
}

const base::ModuleInfo& Program::info() const { return module_->info; }

void retire_compiler() {
  const CompilerLock lock;
  llvm::retire();
}

void load_compiler() {
  // Without the lock after the first time, since another thread may be compiling.
  static constinit std::atomic<bool> loaded;
  if (loaded) return;
  const CompilerLock lock;
  llvm::api();
  loaded = true;
}

}  // namespace pitchwise::ptx
