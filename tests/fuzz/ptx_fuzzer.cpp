// Any bytes give a refusal, or a program that compiles: no crash, no hang, no other exception.
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>

#include "ptx/program.hpp"

namespace pitchwise {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

// The runtime copies arguments and allocates by these numbers.
void check_limits(const base::ModuleInfo& info) {
  for (const base::KernelInfo& kernel : info.kernels) {
    require(kernel.parameter_bytes <= base::max_parameter_bytes);
    require(kernel.shared_bytes <= base::max_shared_bytes);
    for (const auto& [offset, size] : kernel.parameters) {
      require(offset <= kernel.parameter_bytes && size <= kernel.parameter_bytes - offset);
    }
  }
  for (const base::VariableInfo& variable : info.variables) require(variable.size > 0);
}

// One kernel in one mode, picked by `choice`: compiling costs as much as parsing a hundred inputs.
void compile(const ptx::Program& program, std::size_t choice) {
  const base::ModuleInfo& info = program.info();
  std::vector<std::unique_ptr<void, void (*)(void*)>> variables;
  std::vector<base::VariablePlace> places;
  for (std::size_t total = 0; const base::VariableInfo& variable : info.variables) {
    constexpr std::size_t most = 1 << 20;
    if (variable.size > most - total) return;
    total += variable.size;
    void* memory = nullptr;
    require(posix_memalign(&memory, ptx::variable_alignment, variable.size) == 0);
    variables.emplace_back(memory, std::free);
    places.push_back({reinterpret_cast<std::uintptr_t>(memory)});
  }
  const ptx::Image image(program, places, choice % 2 == 0);
  if (info.kernels.empty()) return;

  // This host runs no tasks, since the fuzzer's code could write anywhere.
  const std::size_t kernel = choice / 2 % info.kernels.size();
  if (!info.kernels[kernel].refusal.empty()) return;  // the runtime never launches it
  const std::vector<std::byte> parameters(info.kernels[kernel].parameter_bytes);
  image.run(kernel, {{1, 1, 1}, {32, 1, 1}}, parameters,
            {1, [](std::size_t, std::size_t, base::FunctionRef<std::size_t>) {}});
}

}  // namespace
}  // namespace pitchwise

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pitchwise;
  std::optional<ptx::Program> program;
  try {
    program.emplace(std::string_view(reinterpret_cast<const char*>(data), size));
  } catch (const ptx::Failure& failure) {
    require(failure.code() == ErrorCode::invalid_module);
    return 0;
  }
  check_limits(program->info());
  compile(*program, size);
  return 0;
}
