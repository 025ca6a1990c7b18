// A fixed point over registers, which ignores the order of instructions. Compilers write most
// registers once, and one that is reused just has a vaguer origin.
#include "ptx/compile/origins.hpp"

#include <algorithm>

#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

constexpr std::uint32_t no_variable = ~std::uint32_t{0};
// Several variables, or one in a way that gives no pointer into it, as in a difference.
constexpr std::uint32_t tangled = no_variable - 1;

// The default is a plain number, such as an index or what was loaded from memory.
struct Origin {
  std::uint32_t variable = no_variable;
  bool may_lack_variable = true;
  /// A bit for each PointerSource.
  std::uint64_t sources = 0;
  bool may_lack_source = true;

  bool operator==(const Origin&) const = default;
};

Origin sum_of(const Origin& a, const Origin& b) {
  const bool has_two = a.variable != no_variable && b.variable != no_variable;
  return {has_two ? tangled : std::min(a.variable, b.variable),
          a.may_lack_variable && b.may_lack_variable, a.sources | b.sources,
          a.may_lack_source && b.may_lack_source};
}

Origin either_of(const Origin& a, const Origin& b) {
  const bool differ =
      a.variable != b.variable && a.variable != no_variable && b.variable != no_variable;
  return {differ ? tangled : std::min(a.variable, b.variable),
          a.may_lack_variable || b.may_lack_variable, a.sources | b.sources,
          a.may_lack_source || b.may_lack_source};
}

Origin scrambled(const Origin& origin) {
  return {origin.variable != no_variable ? tangled : no_variable};
}

class OriginFinder {
 public:
  OriginFinder(const FlowGraph& flow, const CodegenState& codegen,
               std::vector<OwnVariable>& variables)
      : flow_(flow),
        body_(flow.function.body),
        codegen_(codegen),
        variables_(variables),
        registers_(flow.readers.size()),
        only_definition_(flow.readers.size(), no_index) {
    std::vector<std::size_t> definitions(registers_.size());
    for (const Slot& slot : flow.function.parameters) {
      if (slot.reg) ++definitions[*slot.reg];
    }
    std::vector<std::size_t> all = definitions;
    for (Index node = 0; node < flow.size(); ++node) {
      for (const Index reg : flow.traits[node].writes)
        only_definition_[reg] = ++all[reg] == 1 ? node : no_index;
    }
    for (Index reg = 0; reg < registers_.size(); ++reg) {
      if (definitions[reg] > 0 || all[reg] == 0) registers_[reg] = Origin{};
    }
  }

  std::map<Index, AddressOrigin> find() && {
    find_objects_in_depots();
    settle();
    // Those that are left are read before anything has written them.
    for (std::optional<Origin>& origin : registers_) origin = origin.value_or(Origin{});
    settle();
    std::map<Index, AddressOrigin> found;
    for (Index node = 0; node < flow_.size(); ++node) {
      if (!flow_.traits[node].access) continue;
      const Origin origin = origin_of(body_[node], *address_of(body_[node]));
      AddressOrigin& address = found[node];
      if (origin.variable < tangled && !origin.may_lack_variable)
        address.variable = origin.variable;
      for (std::size_t bit = 0; bit < sources_.size() && !origin.may_lack_source; ++bit) {
        if ((origin.sources >> bit & 1U) != 0) address.sources.push_back(sources_[bit]);
      }
    }
    return found;
  }

 private:
  Origin in_variable(const OwnVariable& variable) {
    const auto key = [](const OwnVariable& each) {
      return std::tie(each.name, each.space, each.offset, each.size, each.function);
    };
    auto known = std::ranges::find(variables_, key(variable), key);
    if (known == variables_.end()) known = variables_.insert(known, variable);
    return {static_cast<std::uint32_t>(known - variables_.begin()), false};
  }

  Origin from_source(const PointerSource& source) {
    const auto bit =
        static_cast<std::size_t>(std::ranges::find(sources_, source) - sources_.begin());
    if (bit == 64) return {};
    if (bit == sources_.size()) sources_.push_back(source);
    return {.sources = std::uint64_t{1} << bit, .may_lack_source = false};
  }

  Origin origin_of(const Instruction& instruction, const Operand& operand) {
    if (operand.kind == Operand::Kind::reg) return registers_[operand.index].value_or(Origin{});
    if (operand.kind != Operand::Kind::variable) return {};
    const Variable& variable = codegen_.module.variables[operand.index];
    if (variable.storage == Variable::Storage::module)
      return from_source({false, codegen_.addresses[variable.offset]});
    if (variable.space == Space::local) {
      return in_variable({variable.name, Space::local, instruction.frame_offset + variable.offset,
                          variable.size, &flow_.function});
    }
    if (variable.space != Space::shared) return {};
    const bool is_dynamic = variable.storage == Variable::Storage::dynamic_shared;
    return in_variable({variable.name, Space::shared, codegen_.shared_offsets.at(operand.index),
                        is_dynamic ? std::nullopt : std::optional(variable.size)});
  }

  // The instruction that names the variable of which this operand is just the address, or null.
  [[nodiscard]] const Instruction* naming(const Operand& operand, int depth = 2) const {
    if (depth == 0 || operand.kind != Operand::Kind::reg ||
        only_definition_[operand.index] == no_index)
      return nullptr;
    const Instruction& definition = body_[only_definition_[operand.index]];
    if (definition.opcode != "mov" && definition.opcode != "cvta") return nullptr;
    const Operand& source = definition.operands[1];
    return source.kind == Operand::Kind::variable && source.items.empty()
               ? &definition
               : naming(source, depth - 1);
  }

  // Compilers put all of a function's local objects into one array, and take the address of each by
  // adding its offset to that array's.
  void find_objects_in_depots() {
    std::map<const Instruction*, std::map<std::size_t, std::vector<Index>>> depots;
    for (Index node = 0; node < flow_.size(); ++node) {
      const std::vector<Operand>& operands = body_[node].operands;
      if (body_[node].opcode != "add" || operands[2].kind != Operand::Kind::integer) continue;
      const Instruction* base = naming(operands[1]);
      if (base == nullptr) continue;
      const Variable& variable = codegen_.module.variables[base->operands[1].index];
      if (variable.space == Space::local && variable.name.starts_with("__local_depot") &&
          operands[2].value < variable.size)
        depots[base][operands[2].value].push_back(node);
    }
    for (const auto& [base, objects] : depots) {
      const Variable& depot = codegen_.module.variables[base->operands[1].index];
      for (auto object = objects.begin(); object != objects.end(); ++object) {
        const std::size_t end =
            std::next(object) != objects.end() ? std::next(object)->first : depot.size;
        const Origin origin = in_variable({depot.name, Space::local,
                                           base->frame_offset + depot.offset + object->first,
                                           end - object->first, &flow_.function});
        for (const Index node : object->second) objects_[node] = origin;
      }
    }
  }

  // `reg` is one of those that the load writes.
  Origin loaded(const Instruction& load, Index reg) {
    const Operand& address = *address_of(load);
    const Instruction* base = naming(address);
    const Operand& named = base != nullptr ? base->operands[1] : address;
    if (named.kind != Operand::Kind::variable || !named.items.empty()) return {};
    const Variable& variable = codegen_.module.variables[named.index];
    const auto is_word = [](std::string_view name) {
      return type_named(name).value_or(Type{}).width == 64;
    };
    if (variable.storage != Variable::Storage::kernel_parameter ||
        std::ranges::none_of(load.modifiers, is_word))
      return {};
    const std::vector<Operand>& elements = load.operands[0].items;
    const auto element = static_cast<std::size_t>(
        std::ranges::find(elements, reg, &Operand::index) - elements.begin());
    const std::size_t offset =
        variable.offset + named.value + (base != nullptr ? address.value : 0) + (8 * element);
    return offset < codegen_.parameter_bytes && codegen_.parameter_bytes - offset >= 8
               ? from_source({true, offset})
               : Origin{};
  }

  Origin computed(Index node, Index reg) {
    const Instruction& instruction = body_[node];
    const std::string_view opcode = instruction.opcode;
    const auto operand = [&](std::size_t index) {
      return origin_of(instruction, instruction.operands[index]);
    };
    if (const auto object = objects_.find(node); object != objects_.end()) return object->second;
    if (opcode == "ld") return loaded(instruction, reg);
    if (flow_.traits[node].access || flow_.function.registers[reg].is_predicate()) return {};
    const bool is_scalar = std::ranges::none_of(instruction.operands, [](const Operand& each) {
      return each.kind == Operand::Kind::vector;
    });
    const bool aligns = opcode == "and" && instruction.operands[2].kind == Operand::Kind::integer &&
                        (instruction.operands[2].value >> 31 & 1U) != 0;
    if (aligns || (is_scalar && (opcode == "mov" || opcode == copy_opcode || opcode == "cvt" ||
                                 opcode == "cvta")))
      return operand(1);
    if (opcode == "add" || opcode == "or") return sum_of(operand(1), operand(2));
    if (opcode == "sub") return sum_of(operand(1), scrambled(operand(2)));
    if (opcode == "mad") return sum_of(scrambled(sum_of(operand(1), operand(2))), operand(3));
    if (opcode == "selp") return either_of(operand(1), operand(2));
    Origin result;
    for (const Index read : flow_.traits[node].reads)
      result = sum_of(result, registers_[read].value_or(Origin{}));
    return scrambled(result);
  }

  void settle() {
    for (bool changed = true; std::exchange(changed, false);) {
      for (Index node = 0; node < flow_.size(); ++node) changed |= update(node);
    }
  }

  bool update(Index node) {
    const InstructionTraits& traits = flow_.traits[node];
    // A value that goes round a loop gets its origin from the way into the loop first.
    const auto is_pending = [&](Index reg) { return !registers_[reg] && reg != body_[node].guard; };
    if (!traits.access && std::ranges::any_of(traits.reads, is_pending)) return false;
    bool changed = false;
    for (const Index reg : traits.writes) {
      const Origin result = computed(node, reg);
      const Origin merged = either_of(registers_[reg].value_or(result), result);
      changed |= std::exchange(registers_[reg], merged) != merged;
    }
    return changed;
  }

  const FlowGraph& flow_;
  const std::vector<Instruction>& body_;
  const CodegenState& codegen_;
  std::vector<OwnVariable>& variables_;
  std::vector<PointerSource> sources_;
  /// Empty until a definition has been seen.
  std::vector<std::optional<Origin>> registers_;
  std::vector<Index> only_definition_;
  std::map<Index, Origin> objects_;
};

}  // namespace

std::map<Index, AddressOrigin> find_origins(const FlowGraph& flow, const CodegenState& codegen,
                                            std::vector<OwnVariable>& variables) {
  return OriginFinder(flow, codegen, variables).find();
}

const Operand* address_of(const Instruction& instruction) {
  const auto found = std::ranges::find_if(instruction.operands, &Operand::bracketed);
  return found != instruction.operands.end() ? &*found : nullptr;
}

}  // namespace pitchwise::ptx
