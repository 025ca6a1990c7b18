// Where the pointers of a function come from: a shared or local variable, a kernel's parameter or a
// module's variable. An access must stay within the object that its pointer was derived from.
#pragma once

#include "ptx/compile/flow_graph.hpp"

namespace pitchwise::ptx {

struct AddressOrigin {
  /// An index into WatchPlan::variables, if the address is surely derived from that one.
  std::optional<std::uint32_t> variable;
  /// Not empty if the address is surely the sum of one of these and of other numbers.
  std::vector<PointerSource> sources;
};

/// By instruction, for those that access memory. Adds the variables that the function names to
/// `variables`.
std::map<Index, AddressOrigin> find_origins(const FlowGraph& flow, const CodegenState& codegen,
                                            std::vector<OwnVariable>& variables);

/// The operand in brackets, or null.
const Operand* address_of(const Instruction& instruction);

}  // namespace pitchwise::ptx
