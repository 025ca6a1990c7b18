// How a checked function uses .param variables: its own parameters, and those of its calls.
#pragma once

#include <set>
#include <span>

#include "ptx/syntax/module.hpp"

namespace pitchwise::ptx {

/// Views into a checked `call`.
struct CallOperands {
  explicit CallOperands(const Instruction& call);

  std::span<const Operand> results;
  /// None for an indirect call.
  std::optional<Index> callee;
  std::span<const Operand> arguments;
};

/// An ld.param or st.param that names its variable.
struct ParameterAccess {
  Index variable;
  std::uint64_t offset;
  Type type;
  bool stores;
  std::span<const Operand> elements;
};

std::optional<ParameterAccess> parameter_access(const Instruction& instruction);

class ParameterUses {
 public:
  ParameterUses(const Module& module, const Function& function);

  /// Whether, for a call by this function, each load of a parameter or a result can only get the
  /// low bytes of one element that was stored.
  [[nodiscard]] bool can_pass_in_registers(const CallOperands& call,
                                           const ParameterUses& callee) const;

  /// None for a .reg, or if it is never used.
  [[nodiscard]] std::optional<Index> variable_of(const Slot& slot) const;
  [[nodiscard]] std::set<std::uint64_t> loaded_offsets(Index variable) const;

 private:
  /// The offset and the size of each element.
  using Elements = std::set<std::pair<std::uint64_t, unsigned>>;
  struct Uses {
    Elements loaded;
    Elements stored;
    /// As an operand of any other instruction: a call, or one that takes its address.
    std::size_t others = 0;
  };

  void count_others(const Module& module, std::span<const Operand> operands);
  [[nodiscard]] bool can_pass(const Operand& operand, const ParameterUses& callee,
                              const Slot& slot) const;

  const Function& function_;
  std::map<Index, Uses> uses_;
  /// By offset in the frame; meaningful for those of slots.
  std::map<std::size_t, Index> variables_;
  /// Whether the function accesses .param through an address in a register.
  bool computes_addresses_ = false;
};

}  // namespace pitchwise::ptx
