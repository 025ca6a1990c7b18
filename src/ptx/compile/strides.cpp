#include "ptx/compile/strides.hpp"

#include <algorithm>

#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

/// How much a value grows from one thread to the next, if that is a known constant.
using Stride = std::optional<std::uint64_t>;

class Strides {
 public:
  Strides(const FlowGraph& flow, const LoopNest& nest)
      : flow_(flow), strides_(flow.readers.size(), 0), is_set_(flow.readers.size()) {
    for (bool changed = true; std::exchange(changed, false);) {
      for (const Index node : nest.order) {
        const Stride found = of_result(node);
        for (const Index reg : flow.traits[node].writes) {
          const Stride merged = !is_set_[reg] || strides_[reg] == found ? found : std::nullopt;
          changed |= std::exchange(strides_[reg], merged) != merged;
          is_set_[reg] = true;
        }
      }
    }
  }

  /// Each thread's local memory lies apart from the next's.
  [[nodiscard]] Stride of_address(Index node) const {
    const Instruction& instruction = flow_.function.body[node];
    const auto address = std::ranges::find(instruction.operands, true, &Operand::bracketed);
    if (address == instruction.operands.end()) return 0;
    return std::ranges::count(instruction.modifiers, "local") > 0 ? std::nullopt : of(*address);
  }

 private:
  [[nodiscard]] Stride of(const Operand& operand) const {
    if (operand.kind == Operand::Kind::reg) return strides_[operand.index];
    if (operand.kind == Operand::Kind::variable && !operand.items.empty()) {
      return product(operand.items[0], operand.items[1]);
    }
    return operand.name == "%laneid" || (operand.name == "%tid" && operand.index == 1) ? 1 : 0;
  }

  static Stride sum(Stride a, Stride b) { return a && b ? Stride(*a + *b) : std::nullopt; }

  [[nodiscard]] Stride product(const Operand& a, const Operand& b, bool shifts = false) const {
    const Stride stride = of(a);
    if (!stride || b.kind != Operand::Kind::integer) {
      return stride == 0U && of(b) == 0U ? stride : std::nullopt;
    }
    return shifts ? *stride << (b.value % 64) : *stride * b.value;
  }

  [[nodiscard]] Stride of_result(Index node) const {
    const Instruction& instruction = flow_.function.body[node];
    const std::string_view opcode = instruction.opcode;
    const std::vector<Operand>& in = instruction.operands;
    const InstructionTraits& traits = flow_.traits[node];
    if (opcode == "mov" || opcode == copy_opcode || opcode == "cvt" ||
        (opcode == "cvta" && !traits.is_varying))
      return of(in[1]);
    if (opcode == "add") return sum(of(in[1]), of(in[2]));
    if (opcode == "sub") return sum(of(in[1]), of(in[2]) == 0U ? Stride(0) : std::nullopt);
    if (opcode == "mul" || opcode == "shl") return product(in[1], in[2], opcode == "shl");
    if (opcode == "mad") return sum(product(in[1], in[2]), of(in[3]));
    const bool is_same =
        (opcode == "ld" ? of_address(node) == 0U : !traits.is_varying) &&
        std::ranges::all_of(traits.reads, [&](Index reg) { return strides_[reg] == 0U; });
    return is_same ? Stride(0) : std::nullopt;
  }

  const FlowGraph& flow_;
  std::vector<Stride> strides_;
  std::vector<bool> is_set_;
};

}  // namespace

std::vector<AccessPattern> guess_access_patterns(const FlowGraph& flow, const LoopNest& nest) {
  constexpr std::uint64_t cache_line = 64;
  const Strides strides(flow, nest);
  std::vector<AccessPattern> patterns(flow.size(), AccessPattern::none);
  for (const Index node : nest.order) {
    // A texture read is mostly arithmetic, which gains from vectors wherever its texels lie.
    if (flow.function.body[node].opcode == touch_opcode) continue;
    const std::uint64_t stride = strides.of_address(node).value_or(UINT64_MAX);
    if (stride != 0)
      patterns[node] = stride <= cache_line ? AccessPattern::coalesced : AccessPattern::scattered;
  }
  return patterns;
}

}  // namespace pitchwise::ptx
