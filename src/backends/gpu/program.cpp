#include "backends/gpu/program.hpp"

#include <fmt/format.h>

#include "backends/gpu/deferred_frees.hpp"
#include "runtime/module.hpp"

namespace pitchwise::gpu {
namespace {

using runtime::Status;

enum Attribute : int {
  max_threads = 0,
  shared_bytes = 1,
  local_bytes = 3,
  registers = 4,
  max_dynamic_shared_bytes = 8,
};

std::uint32_t attribute_of(FunctionHandle function, Attribute attribute) {
  int value = 0;
  driver().cuFuncGetAttribute(&value, attribute, function);
  return static_cast<std::uint32_t>(value);
}

base::KernelInfo info_of(FunctionHandle function, const char* name) {
  base::KernelInfo info;
  info.name = name;
  info.shared_bytes = attribute_of(function, shared_bytes);
  info.local_bytes = attribute_of(function, local_bytes);
  info.max_threads = attribute_of(function, max_threads);
  // Before CUDA 13.2, only a refusal tells how many there are.
  for (base::KernelInfo::Parameter next{};
       driver().cuFuncGetParamInfo.attempt(function, info.parameters.size(), &next.offset,
                                           &next.size) == Status::success;) {
    info.parameters.push_back(next);
    info.parameter_bytes = next.offset + next.size;
  }
  return info;
}

struct Image final : runtime::Image {
  [[nodiscard]] std::string explain(std::size_t kernel) const override { return notes[kernel]; }

  std::vector<std::string> notes;
};

class Program final : public runtime::Program {
 public:
  Program(Card& card, const std::string& text)
      : context_(card.context), module_(load_module(text.c_str()), [&card](ModuleHandle module) {
          free_later(card.context, [module] { driver().cuModuleUnload(module); });
        }) {
    unsigned count = 0;
    driver().cuModuleGetFunctionCount(&count, module_.get());
    functions_.resize(count);
    if (count > 0) driver().cuModuleEnumerateFunctions(functions_.data(), count, module_.get());
    for (FunctionHandle& function : functions_) {
      const char* name = nullptr;
      driver().cuFuncGetName(&name, function);
      driver().cuModuleGetFunction(&function, module_.get(), name);  // listing does not load it
      info_.kernels.push_back(info_of(function, name));
      image_.notes.push_back(fmt::format("{}: compiled by the driver for {}, with {} registers\n",
                                         name, card.model, attribute_of(function, registers)));
    }
  }

  [[nodiscard]] const base::ModuleInfo& info() const override { return info_; }

  [[nodiscard]] std::unique_ptr<const runtime::Image> instantiate(
      std::span<const base::VariablePlace> /*places*/) const override {
    return std::make_unique<Image>(image_);
  }

  [[nodiscard]] std::span<std::byte> own_variable(std::string_view name) const override {
    const InContext in_context(context_);
    Address start = 0;
    std::size_t size = 0;
    const auto& look_up = driver().cuModuleGetGlobal;
    const Status result = look_up.attempt(&start, &size, module_.get(), std::string(name).c_str());
    if (result == Status::not_found) return {};
    if (result != Status::success) refuse_result(look_up.name, result);
    return {reinterpret_cast<std::byte*>(start), size};
  }

  [[nodiscard]] FunctionHandle function(std::size_t kernel) const { return functions_[kernel]; }

 private:
  ContextHandle context_;
  std::shared_ptr<OpaqueModule> module_;
  std::vector<FunctionHandle> functions_;
  base::ModuleInfo info_;
  Image image_;
};

}  // namespace

std::shared_ptr<const runtime::Program> load_program(Card& card, std::string_view text) {
  // The driver would read as far as the file's own header says.
  if (text.starts_with("\177ELF") || text.starts_with("\x50\xed\x55\xba")) {
    base::fail(ErrorCode::invalid_module, "these {} bytes are machine code, not PTX", text.size());
  }
  const InContext in_context(card.context);
  const RelaxedCaptureMode relaxed_capture;
  return std::make_shared<Program>(card, std::string(text));
}

void launch(const runtime::Launch& command, StreamHandle stream) {
  FunctionHandle function =
      static_cast<const Program&>(command.module->program()).function(command.kernel);
  const base::KernelInfo& kernel = command.module->kernel(command.kernel);
  const auto& [grid, block, dynamic_bytes] = command.shape;
  if (kernel.shared_bytes + dynamic_bytes > base::default_shared_bytes) {
    static DriverMutex mutex;  // the limit must only ever rise
    const std::scoped_lock lock(mutex);
    if (dynamic_bytes > attribute_of(function, max_dynamic_shared_bytes)) {
      driver().cuFuncSetAttribute(function, max_dynamic_shared_bytes,
                                  static_cast<int>(dynamic_bytes));
    }
  }
  std::vector<void*> arguments;
  arguments.reserve(kernel.parameters.size());
  for (const auto& parameter : kernel.parameters) {
    arguments.push_back(const_cast<std::byte*>(command.parameters.data()) + parameter.offset);
  }
  driver().cuLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                          static_cast<unsigned>(dynamic_bytes), stream, arguments.data(), nullptr);
}

}  // namespace pitchwise::gpu
