// Lowering one instruction to IR. Lowering also validates the instruction and yields its traits, so
// each instruction's rules stand in one place.
#pragma once

#include <functional>
#include <span>
#include <unordered_map>

#include "ptx/lower/ir.hpp"
#include "ptx/lower/watch_plan.hpp"

namespace pitchwise::ptx {

/// What the analysis of a function needs to know of an instruction.
struct InstructionTraits {
  std::vector<Index> reads;
  std::vector<Index> writes;
  /// Instructions that it may jump to.
  std::vector<Index> targets;
  bool falls_through = true;
  /// It returns, or ends its thread.
  bool exits_function = false;
  /// Its results follow from its operands, the launch and the thread, and it does nothing else.
  bool pure = true;
  /// Its results may differ between threads whose operands are equal.
  bool is_varying = false;
  /// Its results are equal in all threads, even where the operands are not.
  bool is_always_uniform = false;
  /// It may be how a thread waits for another: an ordered load, an atomic or a fence.
  bool polls = false;
  /// A volatile access to what may be shared memory, as in code that counts on a warp's lockstep.
  bool in_lockstep = false;
  /// It may order this thread with others, as an atomic or a volatile or ordered access does.
  bool orders = false;
  /// No vector instruction does what it does.
  bool stays_scalar = false;
  /// It may tell the race detector of an AsyncEvent.
  bool tracks_copies = false;
  /// It needs a stack that is larger than the frames, as alloca does.
  bool moves_stack_limit = false;
  bool uses_heap = false;
  Site site;
  std::optional<MemoryAccess> access;
  std::optional<Scope> fence;

  std::optional<Index> callee;
  bool calls_indirectly = false;
  std::vector<Index> shared_variables;
  std::vector<Index> functions_pointed_to;
  /// The bytes of the callee's frame that a call writes.
  std::size_t outgoing_bytes = 0;
};

/// The options for lowering a kernel, and the sites collected so far. The defaults
/// serve for validation alone.
struct CodegenState {
  const Module& module;
  std::span<const std::uintptr_t> addresses = {};
  std::unordered_map<Index, std::size_t> shared_offsets = {};
  std::size_t static_shared_bytes = 0;
  std::size_t parameter_bytes = 0;
  std::optional<base::Extent3> block = {};
  bool notes_accesses = false;
  /// Whether writes go through services::redirect().
  bool probes = false;
  /// If set, accesses are instrumented.
  const WatchPlan* watch = nullptr;
  /// Indexed by what a thread returns, so the first two are not used.
  std::vector<Site> sites = {{}, {}};

  Value add_site(const Site& site);
};

/// Values that every function defines before its first instruction.
namespace predefined {

inline Value pointer(const char* name) { return {"ptr", name}; }
inline Value thread() { return {"i32", "%thread"}; }
/// Local addresses: of this function's frame, and of that of any function it calls.
inline Value frame() { return {"i64", "%frame"}; }
inline Value callee_frame() { return {"i64", "%callee_frame"}; }
/// Whether accesses go to the block's log, and not straight to services::record().
inline Value logs() { return {"i1", "%logs"}; }
inline Value reg(Index index) { return {"ptr", fmt::format("%r{}", index)}; }
inline std::string label(Index instruction) { return fmt::format("i{}", instruction); }
inline std::string function(Index index) { return fmt::format("@f{}", index); }
/// The arguments that all functions take, before their frame.
std::vector<Value> common_arguments();
/// The local address at which frames must end. It is kept only if KernelPlan::stack_may_grow.
Value stack_limit(Ir& ir);
void set_stack_limit(Ir& ir, const Value& limit);
/// A member of the BlockInfo.
Value info(Ir& ir, const std::string& type, std::size_t offset);

}  // namespace predefined

/// Callbacks that write the code to leave the function. They are empty during validation.
struct Exits {
  /// Saves what is live after the instruction, returns `code`, and goes on where the thread
  /// resumes. No value from before it may be used after it.
  std::function<void(const Value& code)> suspend;
  std::function<void(const Value& code)> leave;
};

/// Calls services::stop().
void emit_stop(Ir& ir, Cause cause, const Value& site);

class InstructionContext {
 public:
  InstructionContext(CodegenState& for_codegen, const Function& in_function,
                     const Instruction& of_instruction, Ir& into, const Exits& exits);

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> format, Args... args) const {
    refuse(instruction.location,
           fmt::vformat(base::text_of(format), fmt::make_format_args(args...)));
  }
  [[noreturn]] void refuse(Location location, const std::string& cause) const;

  // Each modifier must be taken, once. Lists of names are separated by spaces.
  bool take(std::string_view modifier);
  /// The position in the list of the first that is present.
  std::optional<std::size_t> take_any(std::string_view names);
  std::size_t take_one(std::string_view names);
  /// Takes the first type modifier that has not been taken yet.
  Type take_type(std::string_view allowed);
  Space take_space();
  /// The count of elements: 1 with no .v2, .v4 or .v8.
  unsigned take_vector();
  /// Drops the modifiers that start with one of these prefixes.
  void ignore(std::string_view prefixes);
  void check_all_taken() const;
  [[nodiscard]] std::span<const std::string_view> untaken() const { return modifiers_; }

  void expect_operands(std::size_t count) const { expect_operands(count, count); }
  void expect_operands(std::size_t least, std::size_t most) const;
  [[nodiscard]] std::size_t operand_count() const { return instruction.operands.size(); }
  const Operand& operator[](std::size_t index) const { return instruction.operands.at(index); }
  /// The elements of an operand that must be a vector of `count`, or a scalar for 1.
  [[nodiscard]] std::span<const Operand> elements(std::size_t index, unsigned count) const;

  /// Loads, stores and conversions may use a register that is wider than their type.
  enum class Fit : std::uint8_t { exact, wider };

  Value read(const Operand& operand, Type type, Fit fit = Fit::exact);
  Value read(std::size_t index, Type type) { return read((*this)[index], type); }
  void write(const Operand& operand, Type type, const Value& value, Fit fit = Fit::exact);
  /// Writes the first operand.
  void write(Type type, const Value& value) { write((*this)[0], type, value); }
  /// Writes a first operand that may be `d|p`.
  void write_with_flag(Type type, const Value& value, const Value& flag);
  Value read_register(Index index);
  void write_register(Index index, const Value& value);

  /// The address in the variable's own state space, with the operand's index and offset added.
  Value address_of_variable(const Operand& operand);

  /// This instruction as a site of faults.
  Value fault_site() { return codegen.add_site({.instruction = &instruction}); }
  void stop(Cause cause);
  void request(Site site);
  void suspend(const Value& code) const;
  void leave(const Value& code);

  CodegenState& codegen;
  const Function& function;
  const Instruction& instruction;
  Ir& ir;
  InstructionTraits traits;
  /// Whether an address in .param is one among the kernel's parameters, and not in a frame.
  bool means_kernel_parameters = function.is_kernel;

 private:
  Value constant_part_of_address(const Operand& operand);
  Type register_type(const Operand& operand, Type wanted, Fit fit) const;

  const Exits& exits_;
  std::vector<std::string_view> modifiers_;
};

/// As the text has it: `ld.global.f32`.
std::string full_name(const Instruction& instruction);

}  // namespace pitchwise::ptx
