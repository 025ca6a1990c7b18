// Barriers and warp operations. Each leaves its operands in the Exchange and suspends.
#include <cstddef>

#include "ptx/lane_set.hpp"
#include "ptx/lower/exchange.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

void put_value(InstructionContext& ctx, const Value& value) {
  put(ctx, offsetof(Exchange, value), ctx.ir.resize(value, 64));
}

void take_result(InstructionContext& ctx, Type type, bool may_have_flag = false) {
  const auto get = [&](std::size_t column, unsigned width) {
    return ctx.ir.resize(ctx.ir.load("i32", exchange_cell(ctx.ir, column, 32)), width);
  };
  const Value result = get(offsetof(Exchange, result), type.width);
  if (!may_have_flag) return ctx.write(type, result);
  ctx.write_with_flag(type, result, get(offsetof(Exchange, flag), 1));
}

Request nth(Request first, std::size_t position) {
  return static_cast<Request>(static_cast<std::size_t>(first) + position);
}

// If the instruction has a mask, that is its last operand.
void ask_warp(InstructionContext& ctx, Request request, bool has_mask = true) {
  const Operand& mask = ctx[ctx.operand_count() - 1];
  if (has_mask) put(ctx, offsetof(Exchange, mask), ctx.read(mask, b32));
  const bool is_full = has_mask && mask.kind == Operand::Kind::integer &&
                       static_cast<Lanes>(mask.value) == all_lanes;
  ctx.traits.is_varying = true;
  ctx.request({.request = request, .takes_present_lanes = !has_mask, .names_all_lanes = is_full});
}

void barrier(InstructionContext& ctx) {
  if (ctx.take("warp")) {
    ctx.take_one("sync");
    ctx.expect_operands(1);
    return ask_warp(ctx, Request::warp_sync);
  }
  ctx.take("cta");
  const bool is_aligned = ctx.take("aligned") || ctx.instruction.opcode == "bar";
  const std::size_t form = ctx.take_one("sync arrive red");
  const bool reduces = form == 2;
  Site site{.request = nth(Request::barrier, form + (reduces ? ctx.take_one("popc and or") : 0))};
  site.is_aligned = is_aligned;
  const Type result =
      reduces ? ctx.take_type(site.request == Request::barrier_count ? "u32" : "pred") : u32;
  const std::size_t least = reduces ? 3 : 1;
  ctx.expect_operands(site.request == Request::arrive ? 2 : least, least + 1);
  const Operand& number = ctx[reduces ? 1 : 0];
  const bool counts = ctx.operand_count() > least;
  const bool is_constant = number.kind == Operand::Kind::integer;
  if (is_constant && number.value >= barrier_count) {
    ctx.refuse("there is no barrier {}, only 0 to {}", number.value, barrier_count - 1);
  }
  if (is_constant && !counts) {
    site.plain_barrier = static_cast<std::uint8_t>(number.value);
  } else {
    put(ctx, offsetof(Exchange, second), ctx.read(number, u32));
    put(ctx, offsetof(Exchange, third), counts ? ctx.read(reduces ? 2 : 1, u32) : constant(32, 0));
  }
  if (reduces) put_value(ctx, ctx.read(ctx.operand_count() - 1, pred));
  ctx.request(site);
  // Only a barrier for all threads gives them all one result.
  ctx.traits.is_always_uniform = site.plain_barrier.has_value();
  ctx.traits.is_varying = !ctx.traits.is_always_uniform;
  if (reduces) take_result(ctx, result);
}

void shuffle(InstructionContext& ctx) {
  const bool has_mask = ctx.take("sync");
  const Request request = nth(Request::shuffle_up, ctx.take_one("up down bfly idx"));
  const Type type = ctx.take_type("b32");
  ctx.expect_operands(has_mask ? 5 : 4);
  put_value(ctx, ctx.read(1, type));
  put(ctx, offsetof(Exchange, second), ctx.read(2, type));
  put(ctx, offsetof(Exchange, third), ctx.read(3, type));
  ask_warp(ctx, request, has_mask);
  take_result(ctx, type, true);
}

void vote(InstructionContext& ctx) {
  const bool has_mask = ctx.take("sync");
  const Request request = nth(Request::vote_all, ctx.take_one("all any uni ballot"));
  const Type type = ctx.take_type(request == Request::ballot ? "b32" : "pred");
  ctx.expect_operands(has_mask ? 3 : 2);
  put_value(ctx, ctx.read(1, pred));
  ask_warp(ctx, request, has_mask);
  take_result(ctx, type);
}

void active_mask(InstructionContext& ctx) {
  const Type type = ctx.take_type("b32");
  ctx.expect_operands(1);
  put_value(ctx, constant(1, 1));
  ask_warp(ctx, Request::ballot, false);
  take_result(ctx, type);
}

void match(InstructionContext& ctx) {
  ctx.take_one("sync");
  const Request request = nth(Request::match_any, ctx.take_one("any all"));
  const Type type = ctx.take_type("b32 b64");
  ctx.expect_operands(3);
  put_value(ctx, ctx.read(1, type));
  ask_warp(ctx, request);
  take_result(ctx, b32, request == Request::match_all);
}

void reduce(InstructionContext& ctx) {
  ctx.take_one("sync");
  const auto logic = ctx.take_any("and or xor");
  Request request = logic ? nth(Request::reduce_and, *logic)
                          : nth(Request::reduce_add, ctx.take_one("add min max"));
  const Type type = ctx.take_type(logic ? "b32" : "u32 s32");
  if (type.is_signed() && request != Request::reduce_add) request = nth(request, 2);
  ctx.expect_operands(3);
  put_value(ctx, ctx.read(1, type));
  ask_warp(ctx, request);
  take_result(ctx, type);
}

// The ISA allows any delay from none to twice the time asked for.
void sleep(InstructionContext& ctx) {
  ctx.take_type("u32");
  ctx.expect_operands(1);
  ctx.read(0, u32);
  ctx.request({.request = Request::yield});
}

}  // namespace

Opcodes collective_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>({
      {"bar", barrier},
      {"barrier", barrier},
      {"shfl", shuffle},
      {"vote", vote},
      {"activemask", active_mask},
      {"match", match},
      {"redux", reduce},
      {"nanosleep", sleep},
  });
  return opcodes;
}

}  // namespace pitchwise::ptx
