// Moves and conversions between registers.
#include "ptx/lower/formats.hpp"
#include "ptx/lower/lanes.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

using Fit = InstructionContext::Fit;

// The type of each of the parts that a `mov` packs or unpacks.
Type part_type(InstructionContext& ctx, Type whole, const Operand& parts) {
  const auto count = static_cast<unsigned>(parts.items.size());
  if (whole.kind != Type::Kind::bits || (count != 2 && count != 4) || whole.width / count < 8) {
    ctx.refuse(parts.location, fmt::format("a .{} cannot have {} parts", name_of(whole), count));
  }
  return whole.with_width(whole.width / count);
}

// %tid and its kin are vectors of four.
Operand components_of(const Operand& special) {
  Operand vector{.kind = Operand::Kind::vector, .location = special.location};
  for (Index component = 1; component <= 4; ++component) {
    vector.items.emplace_back(special).index = component;
  }
  return vector;
}

void move(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const auto vector = ctx.take_any("v2 v4 v8");
  const Type type = ctx.take_type("pred b16 b32 b64 b128 u16 u32 u64 s16 s32 s64 f32 f64");
  ctx.expect_operands(2);
  const Operand& to = ctx[0];
  const bool is_whole = vector && ctx[1].kind == Operand::Kind::special && ctx[1].index == 0;
  const Operand from = is_whole ? components_of(ctx[1]) : ctx[1];
  const bool packs = from.kind == Operand::Kind::vector;
  const bool unpacks = to.kind == Operand::Kind::vector;
  if (!vector && !packs && !unpacks) return ctx.write(type, ctx.read(1, type));
  const std::size_t count = std::size_t{2} << vector.value_or(0);
  if (vector ? !packs || !unpacks || to.items.size() != count || from.items.size() != count
             : packs && unpacks) {
    ctx.refuse("the operands' vectors do not match the instruction");
  }
  const Type part = vector ? type : part_type(ctx, type, packs ? from : to);
  Values parts;
  for (std::size_t i = 0; packs && i < from.items.size(); ++i) {
    parts.push_back(ctx.read(from.items[i], part));
  }
  if (!unpacks) return ctx.write(type, ir.concatenate(parts));
  for (unsigned i = 0; !packs && i < to.items.size(); ++i) {
    parts.push_back(ir.field(ctx.read(1, type), i * part.width, part.width));
  }
  for (std::size_t i = 0; i < parts.size(); ++i) ctx.write(to.items[i], part, parts[i]);
}

void copy(InstructionContext& ctx) {
  const Type type = ctx.take_type(ctx.instruction.modifiers[0]);
  ctx.write(ctx[0], type, ctx.read(ctx[1], type, Fit::wider), Fit::wider);
}

// A `cvt` of one lane.
class Conversion {
 public:
  Conversion(InstructionContext& ctx, Type to, Type from) : ir_(ctx.ir), to_(to), from_(from) {
    if (to.is_quarter() || from.is_quarter()) {
      ctx.take_one("rn");
      stays_finite_ = to.is_quarter() && ctx.take_one("satfinite") == 0;
      rectifies_ = ctx.take("relu");
      return;
    }
    const bool widens = from.is_real() && to.is_real() && to.width > from.width;
    if (from.is_real() && (!to.is_real() || to == from)) {
      const auto position =
          to == from ? ctx.take_any("rni rzi rmi rpi") : ctx.take_one("rni rzi rmi rpi");
      if (position) rounding_ = static_cast<Rounding>(*position);
    } else if (to.is_real() &&
               (!widens || from.kind == Type::Kind::bfloat)) {  // as NVIDIA's assembler
      const bool away = to.kind == Type::Kind::tensor_float && ctx.take("rna");
      rounding_ = away ? Rounding::away : take_rounding(ctx);
      if (!rounding_ && !widens && !(to.is_half() && from.is_half())) {
        ctx.refuse("it needs one of .rn, .rz, .rm, .rp");
      }
    }
    flushes_ = (to == f32 || from == f32) && ctx.take("ftz");
    const bool holds_all = to.is_signed() == from.is_signed()
                               ? to.width >= from.width
                               : to.is_signed() && to.width > from.width;
    saturates_ = (to.is_real() || from.is_real() || !holds_all) && ctx.take("sat");
    const bool narrows_single = from == f32 && to.is_real() && to != f32 && to != f64;
    rectifies_ = narrows_single && ctx.take("relu");
    stays_finite_ = narrows_single && ctx.take("satfinite");
  }

  Value operator()(const Value& value) const {
    if (!from_.is_real()) return to_.is_real() ? finish(from_integer(value)) : resized(value);
    Value real = decode(ir_, value, from_);
    // Hardware does not flush what goes to f16.
    if (flushes_ && from_ == f32 && (!to_.is_half() || to_.kind == Type::Kind::bfloat))
      real = flush(ir_, real, f32);
    if (flushes_ && to_ == f32 && may_round_outwards(rounding())) real = flush(ir_, real, f32);
    if (to_.is_real() && to_ != from_) return finish(round_to(ir_, real, to_, rounding()));
    if (rounding_) real = round_to_integer(ir_, real, *rounding_);
    return to_.is_real() ? finish(real) : to_integer(real);
  }

 private:
  [[nodiscard]] Rounding rounding() const { return rounding_.value_or(Rounding::nearest); }

  [[nodiscard]] Value resized(const Value& value) const {
    return saturates_ ? saturate(ir_, value, from_.is_signed(), to_)
                      : ir_.resize(value, to_.width, from_.is_signed());
  }

  [[nodiscard]] Value from_integer(const Value& value) const {
    const std::string_view cast = from_.is_signed() ? "sitofp" : "uitofp";
    if (!to_.is_half() && rounding() == Rounding::nearest)
      return ir_.cast(cast, value, ir_type(to_));
    if (from_.width < 64) return round_to(ir_, ir_.cast(cast, value, "double"), to_, rounding());
    // Each half is exact as a double.
    const Value upper = ir_.op("fmul", ir_.cast(cast, ir_.field(value, 32, 32), "double"), 0x1p32);
    const Value lower = ir_.cast("uitofp", ir_.resize(value, 32), "double");
    if (to_ == f64) return calculate(ir_, Arithmetic::add, {upper, lower}, f64, rounding());
    return round_to(ir_, sticky_sum(ir_, upper, lower), to_, rounding());
  }

  [[nodiscard]] Value to_integer(const Value& real) const {
    const std::string name = fmt::format("@llvm.fpto{}i.sat.i{}.f{}", to_.is_signed() ? 's' : 'u',
                                         to_.width, real.width());
    Value integer = ir_.call(ir_type(to_), name, {real});
    if (from_ != f64 && to_.width != 64) return integer;  // NaN gives 0
    return ir_.select(is_nan(ir_, real), constant(to_.width, std::uint64_t{1} << (to_.width - 1)),
                      integer);
  }

  [[nodiscard]] Value finish(Value real) const {
    if (flushes_ && to_ == f32) real = flush(ir_, real, f32);
    if (saturates_) real = clamp_to_unit(ir_, real);
    if (rectifies_) real = rectify(ir_, real);
    if (stays_finite_) real = clamp_to_finite(ir_, real, to_);
    return encode(ir_, real, to_);
  }

  Ir& ir_;
  Type to_;
  Type from_;
  std::optional<Rounding> rounding_;
  bool flushes_ = false;
  bool saturates_ = false;
  bool rectifies_;
  bool stays_finite_;
};

// cvt.pack
void pack_integers(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  ctx.take_one("sat");
  const auto form = static_cast<unsigned>(ctx.take_one("u2 s2 u4 s4 u8 s8 u16 s16"));
  const Type part = (form % 2 == 0 ? u32 : s32).with_width(2U << (form / 2));
  const bool has_rest = part.width < 16;
  ctx.take_type("s32");
  if (has_rest) ctx.take_type("b32");
  ctx.expect_operands(has_rest ? 4 : 3);
  const Value packed = ir.resize(ir.concatenate({saturate(ir, ctx.read(2, s32), true, part),
                                                 saturate(ir, ctx.read(1, s32), true, part)}),
                                 32);
  ctx.write(
      b32, has_rest ? ir.op("or", packed, ir.op("shl", ctx.read(3, b32), 2 * part.width)) : packed);
}

std::string_view sources_for(Type to) {
  if (to.is_quarter()) return "f32 f16x2 bf16x2";
  if (to.lanes == 2) return "f32 e4m3x2 e5m2x2";
  return to.kind == Type::Kind::tensor_float ? "f32"
                                             : "u8 u16 u32 u64 s8 s16 s32 s64 f16 bf16 f32 f64";
}

void convert(InstructionContext& ctx) {
  if (ctx.take("pack")) return pack_integers(ctx);
  const Type to = ctx.take_type(
      "u8 u16 u32 u64 s8 s16 s32 s64 f16 bf16 f32 f64 f16x2 bf16x2 tf32 e4m3x2 e5m2x2");
  const Type from = ctx.take_type(sources_for(to));
  const Conversion conversion(ctx, to.lane(), from.lane());
  const std::size_t sources = to.lanes / from.lanes;
  ctx.expect_operands(1 + sources);
  // The first source becomes the upper lane.
  Values lanes;
  for (std::size_t index = sources; index > 0; --index) {
    const Value source = ctx.read(ctx[index], from, Fit::wider);
    for (unsigned lane = 0; lane < from.lanes; ++lane) {
      lanes.push_back(conversion(lane_of(ctx.ir, source, from, lane)));
    }
  }
  ctx.write(ctx[0], to, to.lanes == 1 ? lanes[0] : ctx.ir.concatenate(lanes), Fit::wider);
}

}  // namespace

Opcodes conversion_opcodes() {
  static constexpr auto opcodes =
      std::to_array<Opcode>({{"mov", move}, {"cvt", convert}, {copy_opcode, copy}});
  return opcodes;
}

}  // namespace pitchwise::ptx
