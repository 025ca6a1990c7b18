// tex and tld4. The format and the modes are known only when the kernel runs, so one piece of code
// serves them all, with no branches, and vectorises. Its loads take whole words; a watched kernel
// also names the exact bytes of each texel that counts.
#include <bit>

#include "ptx/lower/addresses.hpp"
#include "ptx/lower/formats.hpp"
#include "ptx/lower/lanes.hpp"
#include "ptx/lower/opcodes.hpp"
#include "ptx/lower/texture_object.hpp"

namespace pitchwise::ptx {
namespace {

using base::Texture;

constexpr std::string_view texels_opcode = "(texels)";

// The pseudo-instructions have this as their second operand, and then object_and_coordinates().
struct SampleForm {
  enum class Result : std::uint8_t { raw_words, singles, halves, pairs };

  Geometry geometry;
  Result result;
  bool has_real_coordinates;
  /// tld4 gives one channel of each of four texels.
  bool gathers;
  std::uint8_t gathered_channel;
  std::uint16_t padding = 0;

  [[nodiscard]] bool blends() const {
    return has_real_coordinates && result != Result::raw_words && !gathers;
  }
  [[nodiscard]] unsigned texels() const { return blends() || gathers ? 1U << geometry.axes : 1; }
};

class Sampler {
 public:
  explicit Sampler(InstructionContext& ctx)
      : form(std::bit_cast<SampleForm>(ctx[1].value)),
        ir_(ctx.ir),
        object_(ctx.ir, ctx.read(2, b64), false) {
    Value start = object_.start();
    if (form.geometry.is_layered) {
      const Value layer =
          ir_.intrinsic("umin", {ctx.read(6, u32), ir_.op("sub", object_.extent(2), 1)});
      start = ir_.op("add", start, object_.offset_along(2, layer));
    }
    texels.push_back({start, constant(1, 1), constant(1, 1)});
    for (std::size_t axis = 0; axis < form.geometry.axes; ++axis)
      add_axis(axis, ctx.read(3 + axis, form.has_real_coordinates ? f32 : s32));
  }

  struct Texel {
    /// Within the texture, even for one that lies on the border.
    Value address;
    Value is_inside;
    Value has_weight;
  };

  /// The bits of one channel, after any filtering.
  Value sample(unsigned channel) {
    Values values;
    for (const Texel& texel : texels) values.push_back(fetch(texel, channel));
    for (const Value& weight : weights_) {
      Values blended;
      for (std::size_t first = 0; first < values.size(); first += 2)
        blended.push_back(blend(values[first], values[first + 1], weight));
      values = std::move(blended);
    }
    return values[0];
  }

  Value fetch(const Texel& texel, unsigned channel) {
    const Value is_present = ir_.compare("ugt", object_.word(offsetof(Texture, channels)), channel);
    const Value bytes = object_.word(offsetof(Texture, channel_bytes));
    const Value within = ir_.select(is_present, ir_.op("mul", bytes, channel), 0);
    const Value address = ir_.op("add", texel.address, ir_.resize(within, 64));
    const Value word =
        ir_.load("i32", ir_.offset(predefined::pointer("%zero"), ir_.op("and", address, -4)));
    const Value spare = ir_.op("sub", 32, ir_.op("shl", bytes, 3));
    const Value below = ir_.op("shl", ir_.op("and", ir_.resize(address, 32), 3), 3);
    const Value extended = ir_.op("ashr", ir_.op("shl", word, ir_.op("sub", spare, below)), spare);
    const Value all_bits = ir_.op("lshr", constant(32, UINT32_MAX), spare);
    Value value = ir_.op("and", extended, ir_.select(holds(Texture::signed_integer), -1, all_bits));
    if (form.result != SampleForm::Result::raw_words) value = promote(value, all_bits);
    const Value border = object_.word(offsetof(Texture, border_colour), channel);
    return ir_.select(is_present, ir_.select(texel.is_inside, value, border), 0);
  }

  [[nodiscard]] Value is_live() const { return ir_.compare("ne", object_.start(), 0); }

  SampleForm form;
  /// Bit k of an index says whether the texel is the further one along axis k.
  std::vector<Texel> texels;

 private:
  Value holds(Texture::Content content) {
    return ir_.compare("eq", object_.word(offsetof(Texture, content)),
                       static_cast<unsigned>(content));
  }
  Value has_mode(std::size_t axis, Texture::AddressMode mode) {
    return ir_.compare("eq", object_.word(offsetof(Texture, address_modes), axis),
                       static_cast<unsigned>(mode));
  }
  Value floor(const Value& real) { return ir_.intrinsic("floor", {real}); }

  // Halves and normalised integers become singles.
  Value promote(const Value& value, const Value& all_bits) {
    const Type half{Type::Kind::ieee, 16};
    const Value is_half = holds(Texture::half);
    // Other bits might look like subnormal numbers, which are slow.
    const Value half_bits =
        ir_.resize(ir_.op("and", value, ir_.select(is_half, constant(32, 0xffff), 0)), 16);
    const Value from_half = ir_.cast("fptrunc", decode(ir_, half_bits, half), "float");
    const Value greatest = ir_.op("lshr", all_bits, ir_.resize(holds(Texture::signed_integer), 32));
    const Value limited = ir_.intrinsic("smax", {value, ir_.op("sub", 0, greatest)});
    const Value fraction =
        ir_.op("fdiv", ir_.cast("sitofp", limited, "float"), ir_.cast("uitofp", greatest, "float"));
    return ir_.select(
        is_half, ir_.bits(from_half),
        ir_.select(object_.flag(offsetof(Texture, reads_normalised)), ir_.bits(fraction), value));
  }

  Value blend(const Value& near, const Value& far, const Value& weight) {
    const Value sum =
        ir_.op("fadd", ir_.op("fmul", ir_.op("fsub", 1.0, weight), ir_.bitcast(near, "float")),
               ir_.op("fmul", weight, ir_.bitcast(far, "float")));
    return ir_.select(ir_.compare("oeq", weight, 0.0), near, ir_.bits(sum));
  }

  // In texels, and no more than two outside the texture.
  Value position_of(std::size_t axis, const Value& coordinate) {
    const Value whole = floor(coordinate);
    const Value part = ir_.op("fsub", coordinate, whole);
    const Value is_odd =
        ir_.compare("one", ir_.op("fmul", floor(ir_.op("fmul", whole, 0.5)), 2.0), whole);
    const Value mirrors = has_mode(axis, Texture::mirror);
    const Value folded =
        ir_.select(ir_.op("and", mirrors, is_odd), ir_.op("fsub", 1.0, part), part);
    const Value repeats = ir_.op("or", mirrors, has_mode(axis, Texture::wrap));
    const Value size = ir_.cast("uitofp", object_.extent(axis), "float");
    const Value scale =
        ir_.select(object_.flag(offsetof(Texture, has_normalised_coordinates)), size, 1.0);
    const Value scaled = ir_.op("fmul", ir_.select(repeats, folded, coordinate), scale);
    const Value not_below = ir_.select(ir_.compare("ogt", scaled, -2.0), scaled, -2.0);
    const Value beyond = ir_.op("fadd", size, 2.0);
    return ir_.select(ir_.compare("olt", not_below, beyond), not_below, beyond);
  }

  // The nearer texel, and the weight of the further one in 256ths.
  std::pair<Value, Value> split(const Value& position) {
    const Value filters =
        form.gathers ? constant(1, 1) : object_.flag(offsetof(Texture, filters_linearly));
    const Value from_centre =
        ir_.op("fsub", position, ir_.select(filters, typed_as(position, 0.5), 0.0));
    const Value whole = floor(from_centre);
    const Value precision = ir_.select(filters, typed_as(position, 256.0), 0.0);
    const Value steps = ir_.cast(
        "fptosi",
        ir_.op("fadd", ir_.op("fmul", ir_.op("fsub", from_centre, whole), precision), 0.5), "i32");
    return {ir_.op("add", ir_.cast("fptosi", whole, "i32"), ir_.op("lshr", steps, 8)),
            ir_.op("and", steps, 255)};
  }

  void add_axis(std::size_t axis, const Value& coordinate) {
    const auto [index, steps] = form.has_real_coordinates ? split(position_of(axis, coordinate))
                                                          : std::pair(coordinate, constant(32, 0));
    const std::vector<Texel> before = std::exchange(texels, {});
    const auto add = [&](const Value& wanted, const Value& has_weight) {
      const Value size = object_.extent(axis);
      const Value period = ir_.select(has_mode(axis, Texture::wrap), size, 0);
      const Value wrapped = ir_.select(
          ir_.compare("slt", wanted, 0), ir_.op("add", wanted, period),
          ir_.select(ir_.compare("sge", wanted, size), ir_.op("sub", wanted, period), wanted));
      const Value held =
          ir_.intrinsic("smin", {ir_.intrinsic("smax", {wrapped, 0}), ir_.op("sub", size, 1)});
      const Value is_inside = ir_.op("or", ir_.invert(has_mode(axis, Texture::border)),
                                     ir_.compare("eq", held, wanted));
      const Value offset = object_.offset_along(axis, held);
      for (const Texel& texel : before) {
        texels.push_back({ir_.op("add", texel.address, offset),
                          ir_.op("and", texel.is_inside, is_inside),
                          ir_.op("and", texel.has_weight, has_weight)});
      }
    };
    add(index, constant(1, 1));
    if (form.texels() == 1) return;
    add(ir_.op("add", index, 1), form.gathers ? constant(1, 1) : ir_.compare("ne", steps, 0));
    weights_.push_back(ir_.op("fmul", ir_.cast("sitofp", steps, "float"), 1.0 / 256));
  }

  Ir& ir_;
  TextureObject object_;
  Values weights_;
};

// The address of each texel that counts, or else 0.
void locate_texels(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const Sampler sampler(ctx);
  const std::span results = ctx.elements(0, sampler.form.texels());
  for (std::size_t index = 0; const Sampler::Texel& texel : sampler.texels) {
    const Value counts =
        ir.op("and", ir.op("and", texel.is_inside, texel.has_weight), sampler.is_live());
    ctx.write(results[index++], b64, ir.select(counts, texel.address, 0));
  }
}

// [address], handle, size. An access has a fixed size, so there is one of these for each that a
// texel may have.
void touch_texel(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const auto bytes = static_cast<unsigned>(ctx[2].value);
  const TextureObject object(ir, ctx.read(1, b64), false);
  const Value applies = ir.op("and", ir.compare("eq", object.stride(0), bytes),
                              ir.compare("ne", ctx.read_register(ctx[0].index), 0));
  ir.when(ctx.codegen.watch != nullptr ? applies : constant(1, 0), [&] {
    pointer_for(ctx, ctx[0], Space::global, {base::Use::read, bytes, bytes, true, {}});
  });
}

void sample_texture(InstructionContext& ctx) {
  using Result = SampleForm::Result;
  Ir& ir = ctx.ir;
  ctx.traits.pure = false;
  ctx.traits.is_varying = true;
  note_access(ctx);
  Sampler sampler(ctx);
  const SampleForm& form = sampler.form;
  const Type half{Type::Kind::ieee, 16};
  // Anticlockwise, from the first texel of the further row.
  constexpr std::array<std::size_t, 4> gather_order{2, 3, 1, 0};
  Values values;
  for (unsigned index = 0; index < 4; ++index) {
    const Value bits =
        form.gathers ? sampler.fetch(sampler.texels[gather_order[index]], form.gathered_channel)
                     : sampler.sample(index);
    values.push_back(
        form.result < Result::halves
            ? bits
            : encode(ir, round_to(ir, ir.bitcast(bits, "float"), half, Rounding::nearest), half));
  }
  if (form.result == Result::pairs)
    values = {ir.concatenate({values[0], values[1]}), ir.concatenate({values[2], values[3]})};
  for (std::size_t index = 0;
       const Operand& result : ctx.elements(0, static_cast<unsigned>(values.size())))
    ctx.write(result, b32.with_width(values[0].width()), values[index++]);
}

}  // namespace

void expand_texture_read(Expansion& out) {
  InstructionContext& ctx = out.ctx;
  SampleForm form{};
  form.gathers = ctx.instruction.opcode == "tld4";
  if (form.gathers) form.gathered_channel = static_cast<std::uint8_t>(ctx.take_one("r g b a"));
  // A texture has one level, so it does not matter which is asked for.
  const std::size_t level_operands = form.gathers ? 0 : ctx.take_any("base level grad").value_or(0);
  form.geometry = take_geometry(ctx);
  if (form.gathers && form.geometry.axes != 2) ctx.refuse("it needs one of .2d, .a2d");
  const bool has_pairs = ctx.take_one("v4 v2") == 1;
  const Type result = ctx.take_type(has_pairs ? "f16x2" : "u32 s32 f16 f32");
  if (result.is_real())
    form.result = result == f32 ? SampleForm::Result::singles : SampleForm::Result::halves;
  if (has_pairs) form.result = SampleForm::Result::pairs;
  form.has_real_coordinates = ctx.take_type(form.gathers ? "f32" : "s32 f32").is_real();
  ctx.expect_operands(2 + level_operands);

  Operands operands = object_and_coordinates(ctx, 1, form.geometry);
  const Operand handle = operands[0];
  Operands addresses;
  while (addresses.size() < form.texels()) addresses.push_back(out.temporary(b64));
  operands.insert(operands.begin(), {Expansion::vector(addresses),
                                     Expansion::number(std::bit_cast<std::uint64_t>(form))});
  out.emit(std::string(texels_opcode), operands);
  for (const Operand& address : addresses) {
    for (unsigned bytes = 1; bytes <= 16; bytes *= 2)
      out.emit(std::string(touch_opcode),
               {Expansion::at(address), handle, Expansion::number(bytes)});
  }
  operands[0] = ctx[0];
  out.emit(std::string(sample_opcode), operands);
}

Opcodes texture_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>({
      {texels_opcode, locate_texels},
      {touch_opcode, touch_texel},
      {sample_opcode, sample_texture},
      {"txq", query_object},
  });
  return opcodes;
}

}  // namespace pitchwise::ptx
