#include "ptx/lower/expansion.hpp"

#include <algorithm>

#include "ptx/lower/addresses.hpp"
#include "ptx/lower/opcodes.hpp"
#include "ptx/syntax/scopes.hpp"

namespace pitchwise::ptx {

Operand Expansion::vector(std::span<const Operand> elements) {
  if (elements.size() == 1) return elements[0];
  return {.kind = Operand::Kind::vector, .items = {elements.begin(), elements.end()}};
}

Operand Expansion::at(Operand pointer, std::uint64_t offset) {
  pointer.bracketed = true;
  pointer.value += offset;
  return pointer;
}

Operand Expansion::temporary(Type type) { return add_register(function_, type, 1); }

void Expansion::emit(const std::string& name, Operands operands,
                     const std::optional<Operand>& guard) {
  Instruction& made = body_.emplace_back();
  made.location = ctx.instruction.location;
  made.source = ctx.instruction.source;
  made.written_as = *module_.expanded_names.insert(full_name(ctx.instruction)).first;
  std::string_view rest = *module_.expanded_names.insert(name).first;
  made.opcode = rest.substr(0, rest.find('.'));
  for (std::size_t dot = rest.find('.'); dot != std::string_view::npos; dot = rest.find('.')) {
    rest.remove_prefix(dot + 1);
    made.modifiers.push_back(rest.substr(0, rest.find('.')));
  }
  made.operands = std::move(operands);
  if (!guard) return;
  made.guard = guard->index;
  made.guard_negated = guard->negated;
}

Operand Expansion::compute(Type type, const std::string& name, Operands sources) {
  Operand result = temporary(type);
  sources.insert(sources.begin(), result);
  emit(name, std::move(sources));
  return result;
}

Operand Expansion::pointer(const Operand& operand, Space& space) {
  check_address(ctx, operand, space);
  if (operand.kind == Operand::Kind::variable) space = module_.variables[operand.index].space;
  Operand value = operand;
  value.bracketed = false;
  const bool is_short =
      operand.kind == Operand::Kind::reg && function_.registers[operand.index].width == 32;
  return compute(b64, is_short ? "cvt.s64.s32" : "mov.u64", {std::move(value)});
}

std::string modifier_for(Space space) {
  return space == Space::generic ? "" : fmt::format(".{}", name_of(space));
}

namespace {

using Expand = void (*)(Expansion&);

Expand expansion_of(const Instruction& instruction) {
  const std::string_view opcode = instruction.opcode;
  if (opcode == "cp") return expand_async_copy;
  if (opcode == "tex" || opcode == "tld4") return expand_texture_read;
  if (opcode == "suld" || opcode == "sust" || opcode == "sured") return expand_surface_access;
  return opcode == "wmma" ? expand_warp_matrices : nullptr;
}

std::optional<Operand> guard_of(const Instruction& instruction, bool inverted) {
  if (!instruction.guard) return std::nullopt;
  return Operand{.kind = Operand::Kind::reg,
                 .negated = instruction.guard_negated != inverted,
                 .index = *instruction.guard};
}

}  // namespace

bool is_expanded(const Instruction& instruction) { return expansion_of(instruction) != nullptr; }

void expand_instructions(Module& module, Function& function) {
  // What a function has taken by alloca goes back when it returns.
  const bool restores_stack =
      !function.is_kernel && std::ranges::count(function.body, "alloca", &Instruction::opcode) > 0;
  if (!restores_stack && std::ranges::none_of(function.body, is_expanded)) return;

  CodegenState codegen{module};
  const Exits no_exits;
  Ir unused;
  std::vector<Instruction> body;
  std::vector<Index> starts;
  std::vector<Index> new_labels;
  Operand stack;
  for (const Instruction& instruction : function.body) {
    InstructionContext ctx(codegen, function, instruction, unused, no_exits);
    Expansion out(ctx, module, function, body);
    if (restores_stack && body.empty()) stack = out.compute(b64, "stacksave.u64", {});
    starts.push_back(static_cast<Index>(body.size()));
    if (restores_stack && instruction.opcode == "ret")
      out.emit("stackrestore.u64", {stack}, guard_of(instruction, false));
    const Expand expand = expansion_of(instruction);
    if (expand == nullptr) {
      body.push_back(instruction);
      continue;
    }
    const auto label = static_cast<Index>(function.labels.size() + new_labels.size());
    if (instruction.guard)
      out.emit("bra", {{.kind = Operand::Kind::label, .index = label}},
               guard_of(instruction, true));
    expand(out);
    ctx.check_all_taken();
    if (instruction.guard) new_labels.push_back(static_cast<Index>(body.size()));
    unused.clear();
  }
  for (Index& target : function.labels) target = starts[target];
  function.labels.insert(function.labels.end(), new_labels.begin(), new_labels.end());
  function.body = std::move(body);
}

}  // namespace pitchwise::ptx
