// A module's variables, and the code that its kernels have been compiled to.
#include <cstring>

#include "ptx/program.hpp"
#include "ptx/run/launch.hpp"

namespace pitchwise::ptx {

// Later block sizes share one variant, so that a sweep over sizes is not a sweep of compilations.
constexpr std::size_t most_specialised = 4;

// NOLINTBEGIN(misc-use-internal-linkage): compiled with its folder, this file is a header to GCC,
// which then wants the types of a class's members to have linkage.

// A kernel's variants. They are added under the CompilerLock, and found without it.
class Variants {
 public:
  [[nodiscard]] std::span<const std::unique_ptr<CompiledKernel>> all() const {
    return std::span(slots_).first(count_.load(std::memory_order_acquire));
  }

  [[nodiscard]] const CompiledKernel* find(const base::Extent3& block, bool probing) const {
    for (const auto& each : all()) {
      const Variant& variant = each->variant;
      if ((variant.mode == Mode::probing) == probing && variant.block.value_or(block) == block)
        return each.get();
    }
    return nullptr;
  }

  const CompiledKernel& add(std::unique_ptr<CompiledKernel> compiled) {
    const CompiledKernel& added = *(slots_.at(count_) = std::move(compiled));
    ++count_;
    return added;
  }

 private:
  std::array<std::unique_ptr<CompiledKernel>, most_specialised + 2> slots_;
  std::atomic<std::size_t> count_ = 0;
};
// NOLINTEND(misc-use-internal-linkage)

namespace {

void initialise(const Module& module, const Variable& variable,
                std::span<const std::uintptr_t> addresses) {
  auto* memory = reinterpret_cast<std::byte*>(addresses[variable.offset]);
  std::memset(memory, 0, variable.size);
  for (const auto& [offset, bytes] : variable.initial)
    std::memcpy(memory + offset, bytes.data(), bytes.size());
  for (const Variable::Pointer& pointer : variable.pointers) {
    const Operand& target = pointer.target;
    const std::uint64_t address =
        target.kind == Operand::Kind::function
            ? pointer_to(target.index)
            : addresses[module.variables[target.index].offset] + target.value;
    const std::uint64_t part = address >> (8 * pointer.first_byte);
    std::memcpy(memory + pointer.offset, &part, pointer.size);
  }
}

}  // namespace

struct Image::State {
  std::shared_ptr<const Module> module;
  std::vector<std::uintptr_t> addresses;
  Mode mode;
  /// By kernel, and then by Watching.
  std::vector<std::array<Variants, 3>> kernels;

  const CompiledKernel& compiled(std::size_t kernel, const base::Extent3& block, Watching watching,
                                 bool probing = false) {
    Variants& variants = kernels[kernel][static_cast<std::size_t>(watching)];
    if (const CompiledKernel* found = variants.find(block, probing)) return *found;
    const CompilerLock lock;
    if (const CompiledKernel* found = variants.find(block, probing)) return *found;
    Variant wanted{.mode = probing ? Mode::probing : mode, .watching = watching};
    if (variants.all().size() < most_specialised) wanted.block = block;
    return variants.add(std::make_unique<CompiledKernel>(*module, kernel, addresses, wanted));
  }
};

Image::Image(const Program& program, std::span<const base::VariablePlace> places, bool vectorise)
    : state_(new State{program.module_,
                       {},
                       vectorise ? Mode::loops : Mode::resumable,
                       std::vector<std::array<Variants, 3>>(program.module_->kernels.size())}) {
  for (const base::VariablePlace& place : places) state_->addresses.push_back(place.address);
  for (const Variable& variable : state_->module->variables) {
    if (variable.storage != Variable::Storage::module) continue;
    if (!places[variable.offset].is_initialised) {
      initialise(*state_->module, variable, state_->addresses);
    } else if (!variable.pointers.empty()) {  // it has the host's address for the same thing
      throw Failure(Cause::invalid_ptx,
                    fmt::format("the initialiser of the __managed__ variable {} holds an address, "
                                "which is not supported; assign that in the program",
                                variable.name));
    }
  }
}

Image::~Image() = default;

void Image::run(std::size_t kernel, const base::LaunchShape& shape,
                std::span<const std::byte> parameters, const Host& host) const {
  static constexpr std::byte none{};
  const Launch launch{shape, parameters.empty() ? &none : parameters.data(), host.heap};
  Watching watching = Watching::nothing;
  if (host.watch != nullptr)
    watching = host.watch->finds_races ? Watching::races : Watching::accesses;
  const CompiledKernel& compiled = state_->compiled(kernel, shape.block, watching);
  const std::optional<BlockFault> found = run_grid(compiled, launch, host);
  if (!found) return;
  if (!found->fault.thread) {
    // Vectorised code has no one thread to blame, so the block runs again, harmlessly.
    const CompiledKernel& probing = state_->compiled(kernel, shape.block, Watching::nothing, true);
    const std::optional<Fault> again = probe(probing, launch, found->block);
    if (again && again->cause == found->fault.cause)
      report(probing, launch, {*again, found->block});
  }
  report(compiled, launch, *found);
}

std::string Image::explain(std::size_t kernel) const {
  if (state_->mode != Mode::loops) return "resumable threads, since the module was loaded for them";
  const KernelPlan plan(*state_->module, state_->module->kernels[kernel], Mode::loops,
                        base::Extent3{base::warp_size, 1, 1}, true);
  if (plan.mode == Mode::warps)
    return "resumable threads, in loops over whole warps, since " + plan.obstacle;
  if (plan.mode != Mode::loops) return "resumable threads, since " + plan.obstacle;
  return "thread loops, since the threads of a block all synchronise at the same places, or never";
}

}  // namespace pitchwise::ptx
