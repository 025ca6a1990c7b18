// Modules of kernels, and the rules for launching one.
#pragma once

#include <map>

#include "runtime/stream.hpp"

namespace pitchwise::runtime {

/// Has a back end check the text, without the runtime's lock.
std::shared_ptr<const Program> parse(const Backend& backend, std::string_view text,
                                     bool vectorise = true);

/// These throw Error if there is no such thing.
std::size_t kernel_named(const Program& program, std::string_view name);
std::size_t variable_named(const Program& program, std::string_view name);

/// Memory for variables, by name, that has its values already and outlives the module.
using SharedVariables = std::map<std::string, std::shared_ptr<Allocation>>;

/// A program in a context. Launches share it, so it may be dropped on a back end's thread.
class Module {
 public:
  /// Allocates the variables, and initialises them without the runtime's lock. Throws Error.
  Module(std::shared_ptr<const Program> program, std::shared_ptr<Context> context,
         const SharedVariables& shared = {});

  /// Frees the variables. Launches that are queued, or in a graph, keep their memory.
  void unload() const;

  [[nodiscard]] const Program& program() const { return *program_; }
  [[nodiscard]] const base::KernelInfo& kernel(std::size_t index) const {
    return program_->info().kernels[index];
  }
  [[nodiscard]] const std::shared_ptr<Allocation>& variable(std::size_t index) const {
    return variables_[index];
  }
  [[nodiscard]] const Image& image() const { return *image_; }
  [[nodiscard]] Context& context() const { return *context_; }
  /// Whether it holds the engine's own kernels (see InternalUse).
  [[nodiscard]] bool is_internal() const { return is_internal_; }

 private:
  std::shared_ptr<const Program> program_;
  std::shared_ptr<Context> context_;
  std::vector<std::shared_ptr<Allocation>> variables_;
  std::unique_ptr<const Image> image_;
  bool is_internal_ = InternalUse::is_active();
};

/// Throws Error unless the kernel can run in this shape in the context. The parameters are zero.
Launch make_launch(std::shared_ptr<const Module> module, std::size_t kernel,
                   const base::LaunchShape& shape, const Context& context);

/// Copies an argument into its place. Throws Error if `size` is not the parameter's.
void set_argument(Launch& launch, std::size_t index, const void* value, std::size_t size);

}  // namespace pitchwise::runtime
