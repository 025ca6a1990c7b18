#include "ptx/lower/addresses.hpp"

#include "ptx/lower/watching.hpp"

namespace pitchwise::ptx {
namespace {

// Where a variable really lies: parameters other than a kernel's are in local memory.
Space home_space(const Variable& variable) {
  return variable.home == Variable::Home::frame ? Space::local : variable.space;
}

Space space_for(const Step& step, const Operand& operand, Space named) {
  if (operand.kind == Operand::Kind::variable) {
    return home_space(step.setting.module.variables[operand.index]);
  }
  return named == Space::param && !step.means_kernel_parameters ? Space::local : named;
}

void check_within_parameters(const Step& step, const Operand& operand) {
  const Slot& last = step.function.parameters.back();
  const std::size_t at = step.setting.module.variables[operand.index].offset + operand.value;
  if (at >= last.offset + last.size) {
    step.refuse(operand.place, fmt::format("byte {} lies past the kernel's {} bytes of parameters",
                                           static_cast<std::int64_t>(at), last.offset + last.size));
  }
}

Value within(Ir& ir, const Value& address, const Value& start, const Value& size) {
  return ir.compare("ult", ir.op("sub", address, start), size);
}

Value bracketed_address(Step& step, const Operand& operand, Space space) {
  if (!operand.bracketed) step.refuse(operand.place, "an address in brackets is needed here");
  return address_in(step, operand, space);
}

}  // namespace

Value origin_of(const Step& step, Space space) {
  if (space == Space::shared) return given::pointer("%shared");
  if (space == Space::param && step.means_kernel_parameters) return given::pointer("%params");
  return given::pointer(space == Space::local || space == Space::param ? "%stack" : "%zero");
}

Value address_in(Step& step, const Operand& operand, Space space) {
  if (operand.kind == Operand::Kind::integer) return constant(64, operand.value);
  if (operand.kind == Operand::Kind::variable) {
    const Variable& variable = step.setting.module.variables[operand.index];
    if (space != Space::generic && space != variable.space && space != home_space(variable)) {
      step.refuse(operand.place,
                  fmt::format("{} is a .{} variable", variable.name, name_of(variable.space)));
    }
    return step.address_of_variable(operand);
  }
  if (operand.kind != Operand::Kind::reg) {
    step.refuse(operand.place,
                fmt::format("{} is not a declared register or variable", operand.name));
  }
  const Type type = step.function.registers[operand.index];
  const bool may_be_short = space != Space::generic && space != Space::global;
  if (type.is_real() || (type.width != 64 && (type.width != 32 || !may_be_short))) {
    step.refuse(operand.place,
                fmt::format("register {} has type .{}, which cannot hold a {} address",
                            operand.name, name_of(type), name_of(space)));
  }
  // With its sign, so that an offset can bring a wrapped address back.
  const Value address =
      step.ir.op("add", step.ir.resize(step.read_register(operand.index), 64, true), operand.value);
  return space == Space::constant && type.width == 32 ? whole_constant_address(step, address)
                                                      : address;
}

Value whole_constant_address(Step& step, const Value& address) {
  Ir& ir = step.ir;
  Value whole = address;
  const auto& variables = step.setting.module.info.variables;
  for (std::size_t i = 0; i < step.setting.addresses.size(); ++i) {
    if (!variables[i].constant) continue;
    const std::uintptr_t start = step.setting.addresses[i];
    const Value offset = ir.op("and", ir.op("sub", address, start), UINT32_MAX);
    whole =
        ir.select(ir.compare("ule", offset, variables[i].size), ir.op("add", offset, start), whole);
  }
  return whole;
}

Value lies_in(Step& step, const Value& generic_address, Space space) {
  Ir& ir = step.ir;
  const Value origin = ir.bits(origin_of(step, space));
  if (space == Space::shared) return within(ir, generic_address, origin, base::max_shared_bytes);
  if (space == Space::local) {
    step.facts.varies = true;
    return within(ir, generic_address, origin, {"i64", "%stack_bytes"});
  }
  if (space == Space::param) {
    return within(ir, generic_address, ir.bits(given::pointer("%params")),
                  step.setting.parameter_bytes);
  }
  Value in_constants = constant(1, 0);
  const auto& variables = step.setting.module.info.variables;
  for (std::size_t i = 0; i < step.setting.addresses.size(); ++i) {
    if (!variables[i].constant) continue;
    in_constants = ir.op("or", in_constants,
                         within(ir, generic_address, step.setting.addresses[i], variables[i].size));
  }
  if (space == Space::constant) return in_constants;
  // The window of a kernel's parameters lies within the global one.
  const Value elsewhere = ir.op("or", lies_in(step, generic_address, Space::shared),
                                lies_in(step, generic_address, Space::local));
  return ir.invert(ir.op("or", in_constants, elsewhere));
}

void check_address(Step& step, const Operand& operand, Space space) {
  bracketed_address(step, operand, space);
}

Value pointer_for(Step& step, const Operand& operand, Space space, MemoryAccess access) {
  const Value address = bracketed_address(step, operand, space);
  const Space real_space = space_for(step, operand, space);
  if (access.writes() && (real_space == Space::constant || real_space == Space::param)) {
    step.refuse(operand.place, "constant memory and a kernel's parameters cannot be written");
  }
  const bool named_parameter =
      space == Space::param && operand.kind == Operand::Kind::variable && operand.items.empty();
  step.facts.pure = named_parameter && real_space == Space::param;
  if (step.facts.pure) check_within_parameters(step, operand);
  // Even at one address: a thread may read before it writes there, and another afterwards.
  step.facts.varies |= real_space != Space::param && real_space != Space::constant;
  if (real_space != Space::local && real_space != Space::param) {
    access.is_shared = real_space == Space::shared;
    access.instruction = &step.instruction;
    step.facts.access = access;
    step.facts.stays_scalar = step.facts.orders = access.use > base::Use::write;
    if (step.setting.watches) watch_access(step, access, address);
  }
  if (step.setting.notes_accesses && !named_parameter) {
    const Value note = step.ir.offset(given::pointer("%exchange"), offsetof(Exchange, last_access));
    step.ir.line("store volatile {}, {}", step.fault_site().typed(), note.typed());
  }
  Value pointer = step.ir.offset(origin_of(step, real_space), address);
  if (!access.writes() || !step.setting.probes || space == Space::param) return pointer;
  return step.ir.call("ptr", Ir::host_function(services::redirect),
                      {pointer, constant(32, access.bytes)});
}

bool take_order(Step& step, Space space) {
  if (step.take("weak")) return false;
  const bool is_volatile = step.take("volatile");
  step.take("mmio");
  if (!is_volatile && !step.take_any("relaxed acquire release acq_rel")) return false;
  step.take_any("cta cluster gpu sys");
  step.facts.in_lockstep = is_volatile && (space == Space::shared || space == Space::generic);
  return space != Space::local && space != Space::param;
}

std::size_t take_cache_hints(Step& step) {
  const bool has_policy = step.take("L2::cache_hint");
  step.ignore("L1::evict_ L1::no_allocate L2::evict_ L2::64B L2::128B L2::256B");
  return has_policy ? 1 : 0;
}

}  // namespace pitchwise::ptx
