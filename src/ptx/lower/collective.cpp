// Barriers and warp operations. Each leaves its operands in the Exchange and suspends.
#include <cstddef>

#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

Value cell(Ir& ir, std::size_t column, unsigned width) {
  const Value row = ir.op("mul", ir.resize(given::thread(), 64), width / 8);
  return ir.offset(ir.offset(given::pointer("%exchange"), column), row);
}

void put(Step& step, std::size_t column, const Value& value) {
  step.ir.store(value, cell(step.ir, column, value.width()));
}

void put_value(Step& step, const Value& value) {
  put(step, offsetof(Exchange, value), step.ir.resize(value, 64));
}

void take_result(Step& step, Type type, bool may_have_flag = false) {
  const auto get = [&](std::size_t column, unsigned width) {
    return step.ir.resize(step.ir.load("i32", cell(step.ir, column, 32)), width);
  };
  const Value result = get(offsetof(Exchange, result), type.width);
  if (!may_have_flag) return step.write(type, result);
  step.write_with_flag(type, result, get(offsetof(Exchange, flag), 1));
}

Request nth(Request first, std::size_t position) {
  return static_cast<Request>(static_cast<std::size_t>(first) + position);
}

// If it has a mask, that is its last operand.
void ask_warp(Step& step, Request request, bool has_mask = true) {
  if (has_mask) put(step, offsetof(Exchange, mask), step.read(step.operand_count() - 1, b32));
  step.facts.varies = true;
  step.request({.request = request, .takes_present_lanes = !has_mask});
}

void barrier(Step& step) {
  if (step.take("warp")) {
    step.take_one("sync");
    step.expect_operands(1);
    return ask_warp(step, Request::warp_sync);
  }
  step.take("cta");
  step.take("aligned");
  const std::size_t form = step.take_one("sync arrive red");
  const bool reduces = form == 2;
  Site site{.request = nth(Request::barrier, form + (reduces ? step.take_one("popc and or") : 0))};
  const Type result =
      reduces ? step.take_type(site.request == Request::barrier_count ? "u32" : "pred") : u32;
  const std::size_t least = reduces ? 3 : 1;
  step.expect_operands(site.request == Request::arrive ? 2 : least, least + 1);
  const Operand& number = step[reduces ? 1 : 0];
  const bool counts = step.operand_count() > least;
  const bool is_constant = number.kind == Operand::Kind::integer;
  if (is_constant && number.value >= barrier_count) {
    step.refuse("there is no barrier {}, only 0 to {}", number.value, barrier_count - 1);
  }
  if (is_constant && !counts) {
    site.plain_barrier = static_cast<std::uint8_t>(number.value);
  } else {
    put(step, offsetof(Exchange, second), step.read(number, u32));
    put(step, offsetof(Exchange, third),
        counts ? step.read(reduces ? 2 : 1, u32) : constant(32, 0));
  }
  if (reduces) put_value(step, step.read(step.operand_count() - 1, pred));
  step.request(site);
  // Only a barrier for all threads gives them all one result.
  step.facts.agrees = site.plain_barrier.has_value();
  step.facts.varies = !step.facts.agrees;
  if (reduces) take_result(step, result);
}

void shuffle(Step& step) {
  const bool has_mask = step.take("sync");
  const Request request = nth(Request::shuffle_up, step.take_one("up down bfly idx"));
  const Type type = step.take_type("b32");
  step.expect_operands(has_mask ? 5 : 4);
  put_value(step, step.read(1, type));
  put(step, offsetof(Exchange, second), step.read(2, type));
  put(step, offsetof(Exchange, third), step.read(3, type));
  ask_warp(step, request, has_mask);
  take_result(step, type, true);
}

void vote(Step& step) {
  const bool has_mask = step.take("sync");
  const Request request = nth(Request::vote_all, step.take_one("all any uni ballot"));
  const Type type = step.take_type(request == Request::ballot ? "b32" : "pred");
  step.expect_operands(has_mask ? 3 : 2);
  put_value(step, step.read(1, pred));
  ask_warp(step, request, has_mask);
  take_result(step, type);
}

void active_mask(Step& step) {
  const Type type = step.take_type("b32");
  step.expect_operands(1);
  put_value(step, constant(1, 1));
  ask_warp(step, Request::ballot, false);
  take_result(step, type);
}

void match(Step& step) {
  step.take_one("sync");
  const Request request = nth(Request::match_any, step.take_one("any all"));
  const Type type = step.take_type("b32 b64");
  step.expect_operands(3);
  put_value(step, step.read(1, type));
  ask_warp(step, request);
  take_result(step, b32, request == Request::match_all);
}

void reduce(Step& step) {
  step.take_one("sync");
  const auto logic = step.take_any("and or xor");
  Request request = logic ? nth(Request::reduce_and, *logic)
                          : nth(Request::reduce_add, step.take_one("add min max"));
  const Type type = step.take_type(logic ? "b32" : "u32 s32");
  if (type.is_signed() && request != Request::reduce_add) request = nth(request, 2);
  step.expect_operands(3);
  put_value(step, step.read(1, type));
  ask_warp(step, request);
  take_result(step, type);
}

// The ISA allows any delay from none to twice the time asked for.
void sleep(Step& step) {
  step.take_type("u32");
  step.expect_operands(1);
  step.read(0, u32);
  step.request({.request = Request::yield});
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
