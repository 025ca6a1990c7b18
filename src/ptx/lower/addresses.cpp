#include "ptx/lower/addresses.hpp"

#include "ptx/lower/instrumentation.hpp"

namespace pitchwise::ptx {
namespace {

// Where a variable really lies: parameters other than a kernel's are in local memory.
Space storage_space(const Variable& variable) {
  return variable.storage == Variable::Storage::frame ? Space::local : variable.space;
}

Space space_for(const InstructionContext& ctx, const Operand& operand, Space named) {
  if (operand.kind == Operand::Kind::variable) {
    return storage_space(ctx.codegen.module.variables[operand.index]);
  }
  return named == Space::param && !ctx.means_kernel_parameters ? Space::local : named;
}

void check_within_parameters(const InstructionContext& ctx, const Operand& operand) {
  const Slot& last = ctx.function.parameters.back();
  const std::size_t at = ctx.codegen.module.variables[operand.index].offset + operand.value;
  if (at >= last.offset + last.size) {
    ctx.refuse(operand.location,
               fmt::format("byte {} lies past the kernel's {} bytes of parameters",
                           static_cast<std::int64_t>(at), last.offset + last.size));
  }
}

Value within(Ir& ir, const Value& address, const Value& start, const Value& size) {
  return ir.compare("ult", ir.op("sub", address, start), size);
}

Value bracketed_address(InstructionContext& ctx, const Operand& operand, Space space) {
  if (!operand.bracketed) ctx.refuse(operand.location, "an address in brackets is needed here");
  return address_in(ctx, operand, space);
}

}  // namespace

Value origin_of(const InstructionContext& ctx, Space space) {
  if (space == Space::shared) return predefined::pointer("%shared");
  if (space == Space::param && ctx.means_kernel_parameters) return predefined::pointer("%params");
  return predefined::pointer(space == Space::local || space == Space::param ? "%stack" : "%zero");
}

Value address_in(InstructionContext& ctx, const Operand& operand, Space space) {
  if (operand.kind == Operand::Kind::integer) return constant(64, operand.value);
  if (operand.kind == Operand::Kind::variable) {
    const Variable& variable = ctx.codegen.module.variables[operand.index];
    if (space != Space::generic && space != variable.space && space != storage_space(variable)) {
      ctx.refuse(operand.location,
                 fmt::format("{} is a .{} variable", variable.name, name_of(variable.space)));
    }
    return ctx.address_of_variable(operand);
  }
  if (operand.kind != Operand::Kind::reg) {
    ctx.refuse(operand.location,
               fmt::format("{} is not a declared register or variable", operand.name));
  }
  const Type type = ctx.function.registers[operand.index];
  const bool may_be_short = space != Space::generic && space != Space::global;
  if (type.is_real() || (type.width != 64 && (type.width != 32 || !may_be_short))) {
    ctx.refuse(operand.location,
               fmt::format("register {} has type .{}, which cannot hold a {} address", operand.name,
                           name_of(type), name_of(space)));
  }
  // Sign-extended, so that an offset can bring a 32-bit address that has wrapped back into range.
  const Value address =
      ctx.ir.op("add", ctx.ir.resize(ctx.read_register(operand.index), 64, true), operand.value);
  return space == Space::constant && type.width == 32 ? whole_constant_address(ctx, address)
                                                      : address;
}

Value whole_constant_address(InstructionContext& ctx, const Value& address) {
  Ir& ir = ctx.ir;
  Value whole = address;
  const auto& variables = ctx.codegen.module.info.variables;
  for (std::size_t i = 0; i < ctx.codegen.addresses.size(); ++i) {
    if (!variables[i].constant) continue;
    const Value start = ir.host_address(ctx.codegen.addresses[i]);
    const Value offset = ir.op("and", ir.op("sub", address, start), UINT32_MAX);
    whole =
        ir.select(ir.compare("ule", offset, variables[i].size), ir.op("add", offset, start), whole);
  }
  return whole;
}

Value lies_in(InstructionContext& ctx, const Value& generic_address, Space space) {
  Ir& ir = ctx.ir;
  const Value origin = ir.bits(origin_of(ctx, space));
  if (space == Space::shared) return within(ir, generic_address, origin, base::max_shared_bytes);
  if (space == Space::local) {
    ctx.traits.is_varying = true;
    return within(ir, generic_address, origin, {"i64", "%stack_bytes"});
  }
  if (space == Space::param) {
    return within(ir, generic_address, ir.bits(predefined::pointer("%params")),
                  ctx.codegen.parameter_bytes);
  }
  Value in_constants = constant(1, 0);
  const auto& variables = ctx.codegen.module.info.variables;
  for (std::size_t i = 0; i < ctx.codegen.addresses.size(); ++i) {
    if (!variables[i].constant) continue;
    in_constants = ir.op(
        "or", in_constants,
        within(ir, generic_address, ir.host_address(ctx.codegen.addresses[i]), variables[i].size));
  }
  if (space == Space::constant) return in_constants;
  // The window of a kernel's parameters lies within the global one.
  const Value elsewhere = ir.op("or", lies_in(ctx, generic_address, Space::shared),
                                lies_in(ctx, generic_address, Space::local));
  return ir.invert(ir.op("or", in_constants, elsewhere));
}

void check_address(InstructionContext& ctx, const Operand& operand, Space space) {
  bracketed_address(ctx, operand, space);
}

void note_access(InstructionContext& ctx) {
  if (!ctx.codegen.notes_accesses) return;
  const Value note =
      ctx.ir.offset(predefined::pointer("%exchange"), offsetof(Exchange, last_access));
  ctx.ir.line("store volatile {}, {}", ctx.fault_site().typed(), note.typed());
}

Value pointer_for(InstructionContext& ctx, const Operand& operand, Space space, MemoryAccess access,
                  std::span<const Value> stored) {
  const Value address = bracketed_address(ctx, operand, space);
  const Space real_space = space_for(ctx, operand, space);
  if (access.writes() && (real_space == Space::constant || real_space == Space::param)) {
    ctx.refuse(operand.location, "constant memory and a kernel's parameters cannot be written");
  }
  const bool named_parameter =
      space == Space::param && operand.kind == Operand::Kind::variable && operand.items.empty();
  ctx.traits.pure = named_parameter && real_space == Space::param;
  if (ctx.traits.pure) check_within_parameters(ctx, operand);
  // Even a load from a uniform address is varying: one thread may read before a store there, and
  // another after it.
  ctx.traits.is_varying |= real_space != Space::param && real_space != Space::constant;
  const bool is_parameter = space == Space::param || real_space == Space::param;
  if (!is_parameter) {
    access.space = real_space;
    access.instruction = &ctx.instruction;
    ctx.traits.access = access;
    ctx.traits.stays_scalar = access.use > base::Use::write;
    ctx.traits.orders = real_space != Space::local && access.semantics.order != Order::weak;
    if (ctx.codegen.watch != nullptr) watch_access(ctx, real_space, address, stored);
  }
  if (!named_parameter) note_access(ctx);
  Value pointer = ctx.ir.offset(origin_of(ctx, real_space), address);
  if (!access.writes() || !ctx.codegen.probes || space == Space::param) return pointer;
  return ctx.ir.call_host("ptr", services::redirect, {pointer, constant(32, access.bytes)});
}

Semantics take_semantics(InstructionContext& ctx, Order otherwise) {
  const auto named = ctx.take_any("relaxed acquire release acq_rel");
  const Order order =
      named ? static_cast<Order>(static_cast<std::size_t>(Order::relaxed) + *named) : otherwise;
  if (order < Order::unnamed) return {order};
  return {order, ctx.take_any("cta cluster gpu sys") == 0U ? Scope::block : Scope::device};
}

Semantics take_order(InstructionContext& ctx, Space space) {
  if (ctx.take("weak")) return {};
  const bool is_volatile = ctx.take("volatile");
  ctx.take("mmio");
  if (is_volatile) ctx.take_any("cta cluster gpu sys");
  const Semantics named =
      is_volatile ? Semantics{Order::uncached} : take_semantics(ctx, Order::weak);
  ctx.traits.in_lockstep = is_volatile && (space == Space::shared || space == Space::generic);
  return space != Space::local && space != Space::param ? named : Semantics{};
}

std::size_t take_cache_hints(InstructionContext& ctx) {
  const bool has_policy = ctx.take("L2::cache_hint");
  ctx.ignore("L1::evict_ L1::no_allocate L2::evict_ L2::64B L2::128B L2::256B");
  return has_policy ? 1 : 0;
}

}  // namespace pitchwise::ptx
