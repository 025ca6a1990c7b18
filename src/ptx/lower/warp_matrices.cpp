// wmma. The ISA leaves open which lane holds which element, so its fragments are those of several
// `mma`s side by side.
#include <algorithm>

#include "ptx/lower/expansion.hpp"

namespace pitchwise::ptx {
namespace {

// `mma` multiplies a *tall* operand of 8 or 16 lines by a *narrow* one of 8. A is the tall one,
// unless B has more lines; then the transposed product is computed.
struct WarpShape {
  std::string_view name;
  unsigned tall;
  unsigned narrow;
  unsigned k;
  /// Of A and B; and of C and D.
  std::string_view factors;
  std::string_view sums;
  bool is_turned = false;

  [[nodiscard]] unsigned halves() const { return tall >= 16 ? 2 : 1; }
};

constexpr auto warp_shapes = std::to_array<WarpShape>({
    {"m16n16k16", 16, 16, 16, "f16 bf16 s8 u8", "f16 f32 s32"},
    {"m32n8k16", 32, 8, 16, "f16 bf16 s8 u8", "f16 f32 s32"},
    {"m8n32k16", 32, 8, 16, "f16 bf16 s8 u8", "f16 f32 s32", true},
    {"m16n16k8", 16, 16, 8, "tf32", "f32"},
    {"m8n8k4", 8, 8, 4, "f64", "f64"},
    {"m8n8k32", 8, 8, 32, "s4 u4", "s32"},
    {"m8n8k128", 8, 8, 128, "b1", "s32"},
});

const WarpShape& take_shape(InstructionContext& ctx) {
  ctx.take_one("sync");
  ctx.take("aligned");
  return warp_shapes.at(
      ctx.take_one("m16n16k16 m32n8k16 m8n32k16 m16n16k8 m8n8k4 m8n8k32 m8n8k128"));
}

struct ElementType {
  explicit ElementType(std::string_view type)
      : name(type),
        bits(static_cast<unsigned>(
            std::stoul(std::string(type.substr(type.find_first_of("13468")))))) {}

  [[nodiscard]] unsigned per_register() const { return std::max(32 / bits, 1U); }
  [[nodiscard]] Type in_register() const { return bits == 64 ? b64 : b32; }
  [[nodiscard]] unsigned rounds(const WarpShape& shape) const {
    return shape.k / 4 / per_register();
  }
  /// A fragment of A or B in f16 always has 8. Those after the first few repeat them.
  [[nodiscard]] unsigned factor_registers(const WarpShape& shape, unsigned lines) const {
    return name == "f16" ? 8 : lines / 8 * rounds(shape);
  }
  [[nodiscard]] unsigned sum_registers(const WarpShape& shape) const {
    return shape.tall * shape.narrow / base::warp_size / per_register();
  }

  std::string_view name;
  unsigned bits;
};

// The first type in the text that has not been taken, which must be among these.
ElementType take_element(InstructionContext& ctx, std::string_view allowed) {
  const std::string all = " f16 bf16 tf32 f32 f64 s32 s8 u8 s4 u4 b1 ";
  for (const std::string_view modifier : ctx.untaken()) {
    const std::string word = fmt::format(" {} ", modifier);
    if (all.find(word) == std::string::npos) continue;
    if (fmt::format(" {} ", allowed).find(word) == std::string::npos)
      ctx.refuse("type .{} does not suit this matrix and shape, which take: {}", modifier, allowed);
    ctx.take(modifier);
    return ElementType(modifier);
  }
  ctx.refuse("it needs one of the types: {}", allowed);
}

// A matrix in memory, from the first element of this lane on. Steps along its major axis are a
// stride apart. Lane 4g + t starts at g along one axis, and at t * `run` along the other.
class LaneMemory {
 public:
  LaneMemory(Expansion& out, std::size_t address, Space space, ElementType type, bool g_is_major,
             unsigned run, unsigned usual_stride)
      : out_(out), bits_(type.bits), space_(space) {
    const InstructionContext& ctx = out.ctx;
    if (space != Space::generic && space != Space::global && space != Space::shared)
      ctx.refuse("it works only on global and shared memory");
    const Operand start = out.pointer(ctx[address], space_);
    const Operand stride = ctx.operand_count() == 3 ? ctx[2] : Expansion::number(usual_stride);
    const Operand stride_bits =
        out.compute(b64, "mul.wide.u32", {stride, Expansion::number(bits_)});
    pitch_ = out.compute(b64, "shr.u64", {stride_bits, Expansion::number(3)});
    const Operand lane = out.compute(
        b64, "cvt.u64.u32",
        {out.compute(b32, "mov.u32", {{.kind = Operand::Kind::special, .name = "%laneid"}})});
    const Operand g = out.compute(b64, "shr.u64", {lane, Expansion::number(2)});
    const Operand t = out.compute(b64, "and.b64", {lane, Expansion::number(3)});
    const Operand major =
        g_is_major ? g : out.compute(b64, "mul.lo.u64", {t, Expansion::number(run)});
    const Operand minor_bytes = Expansion::number((g_is_major ? run : 1) * bits_ / 8);
    first_ = out.compute(
        b64, "mad.lo.u64",
        {major, pitch_, out.compute(b64, "mad.lo.u64", {g_is_major ? t : g, minor_bytes, start})});
  }

  // A register's elements are neighbours along the minor axis, or else along the major one.
  void load(const Operand& to, unsigned major, unsigned minor, bool along_minor) {
    if (along_minor || bits_ >= 32)
      return access("ld", std::max(bits_, 32U), {to, at(major, minor)});
    Operand packed = Expansion::number(0);
    for (unsigned i = 0; i < 32 / bits_; ++i) {
      const Operand part = out_.temporary(b32);
      access("ld", bits_, {part, at(major + i, minor)});
      packed = out_.compute(
          b32, "bfi.b32",
          {part, packed, Expansion::number(std::uint64_t{i} * bits_), Expansion::number(bits_)});
    }
    out_.emit("mov.b32", {to, packed});
  }

  void store(const Operand& from, unsigned major, unsigned minor, bool along_minor) {
    if (along_minor || bits_ >= 32)
      return access("st", std::max(bits_, 32U), {at(major, minor), from});
    for (unsigned i = 0; i < 32 / bits_; ++i) {
      const Operand part =
          out_.compute(b32, "shr.b32", {from, Expansion::number(std::uint64_t{i} * bits_)});
      access("st", bits_, {at(major + i, minor), part});
    }
  }

 private:
  Operand at(unsigned major, unsigned minor) {
    const Operand line =
        major == 0 ? first_
                   : out_.compute(b64, "mad.lo.u64", {pitch_, Expansion::number(major), first_});
    return Expansion::at(line, minor * bits_ / 8);
  }
  void access(const char* opcode, unsigned bits, Operands operands) {
    out_.emit(fmt::format("{}{}.b{}", opcode, modifier_for(space_), bits), std::move(operands));
  }

  Expansion& out_;
  unsigned bits_;
  Space space_;
  Operand pitch_;
  Operand first_;
};

void load_factor(Expansion& out, const WarpShape& shape, bool is_a, bool by_rows, Space space) {
  InstructionContext& ctx = out.ctx;
  const ElementType type = take_element(ctx, shape.factors);
  ctx.expect_operands(2, 3);
  const bool along_k = is_a == by_rows;
  if (type.bits < 8 && !along_k)
    ctx.refuse("with .{}, A must be .row and B must be .col", type.name);
  const bool is_tall = is_a != shape.is_turned;
  const unsigned lines = is_tall ? shape.tall : shape.narrow;
  const unsigned halves = is_tall ? shape.halves() : 1;
  const unsigned rounds = type.rounds(shape);
  const std::span registers = ctx.elements(0, type.factor_registers(shape, lines));
  LaneMemory memory(out, 1, space, type, along_k, type.per_register(), along_k ? shape.k : lines);
  const unsigned distinct = lines / 8 * rounds;
  for (unsigned i = 0; i < distinct; ++i) {
    const unsigned line = 8 * ((i / (halves * rounds) * halves) + (i % halves));
    const unsigned k = i / halves % rounds * 4 * type.per_register();
    memory.load(registers[i], along_k ? line : k, along_k ? k : line, along_k);
  }
  for (std::size_t i = distinct; i < registers.size(); ++i)
    out.emit("mov.b32", {registers[i], registers[i - distinct]});
}

void move_sums(Expansion& out, const WarpShape& shape, bool stores, bool by_rows, Space space) {
  InstructionContext& ctx = out.ctx;
  const ElementType type = take_element(ctx, shape.sums);
  ctx.expect_operands(2, 3);
  const bool tall_is_major = by_rows != shape.is_turned;
  const std::span registers = ctx.elements(stores ? 1 : 0, type.sum_registers(shape));
  LaneMemory memory(out, stores ? 0 : 1, space, type, tall_is_major, 2,
                    tall_is_major ? shape.narrow : shape.tall);
  for (unsigned element = 0; const Operand& each : registers) {
    const unsigned product = element / (2 * shape.halves());
    const unsigned tall =
        (16 * (product / (shape.narrow / 8))) + (8 * (element / 2 % shape.halves()));
    const unsigned narrow = (8 * (product % (shape.narrow / 8))) + (element % 2);
    const unsigned major = tall_is_major ? tall : narrow;
    const unsigned minor = tall_is_major ? narrow : tall;
    stores ? memory.store(each, major, minor, tall_is_major)
           : memory.load(each, major, minor, tall_is_major);
    element += type.per_register();
  }
}

// The modifiers that `mma` has too.
std::string take_options(InstructionContext& ctx) {
  std::string options;
  for (const std::string_view name : {"rn", "rz", "rm", "rp", "satfinite", "and", "xor", "popc"}) {
    if (ctx.take(name)) options += fmt::format(".{}", name);
  }
  return options;
}

void multiply_fragments(Expansion& out, const WarpShape& shape) {
  InstructionContext& ctx = out.ctx;
  // The layouts matter only to the loads.
  ctx.take_one("row col");
  ctx.take_one("row col");
  const std::string options = take_options(ctx);
  const ElementType d = take_element(ctx, shape.sums);
  const bool names_factors = ctx.untaken().size() > 1 || shape.k != 16;
  const ElementType a = names_factors ? take_element(ctx, shape.factors) : ElementType("f16");
  const ElementType b = names_factors ? take_element(ctx, shape.factors) : a;
  const ElementType c = take_element(ctx, shape.sums);
  ctx.expect_operands(4);
  const ElementType& of_tall = shape.is_turned ? b : a;
  const ElementType& of_narrow = shape.is_turned ? a : b;
  const std::span tall =
      ctx.elements(shape.is_turned ? 2 : 1, of_tall.factor_registers(shape, shape.tall));
  const std::span narrow =
      ctx.elements(shape.is_turned ? 1 : 2, of_narrow.factor_registers(shape, shape.narrow));
  const std::span addends = ctx.elements(3, c.sum_registers(shape));
  const std::span results = ctx.elements(0, d.sum_registers(shape));

  // A result may share its register with an operand of a later product.
  Operands sums;
  while (sums.size() < results.size()) sums.push_back(out.temporary(d.in_register()));
  const std::string name =
      fmt::format("mma.sync.aligned.m{}n8k{}.row.col{}.{}.{}.{}.{}", 8 * shape.halves(), shape.k,
                  options, d.name, of_tall.name, of_narrow.name, c.name);
  const unsigned across = shape.narrow / 8;
  const unsigned products = shape.tall / 8 / shape.halves() * across;
  const auto part = [](std::span<const Operand> all, std::size_t index, std::size_t count) {
    return Expansion::vector(all.subspan(index * count, count));
  };
  for (unsigned i = 0; i < products; ++i) {
    out.emit(name, {part(sums, i, sums.size() / products),
                    part(tall, i / across, std::size_t{shape.halves()} * of_tall.rounds(shape)),
                    part(narrow, i % across, of_narrow.rounds(shape)),
                    part(addends, i, addends.size() / products)});
  }
  for (std::size_t i = 0; i < sums.size(); ++i)
    out.emit(fmt::format("mov.{}", name_of(d.in_register())), {results[i], sums[i]});
}

}  // namespace

void expand_warp_matrices(Expansion& out) {
  InstructionContext& ctx = out.ctx;
  const std::size_t form = ctx.take_one("load store mma");
  const WarpShape& shape = take_shape(ctx);
  if (form == 2) return multiply_fragments(out, shape);
  const bool stores = form == 1;
  const std::size_t matrix = ctx.take_one(stores ? "d" : "c a b");
  const bool by_rows = ctx.take_one("row col") == 0;
  const Space space = ctx.take_space();
  // A program cannot know which lane touches which element, so the warp acts as one.
  const auto meet = [&] { out.emit("bar.warp.sync", {Expansion::number(UINT32_MAX)}); };
  meet();
  matrix == 0 ? move_sums(out, shape, stores, by_rows, space)
              : load_factor(out, shape, matrix == 1, by_rows, space);
  meet();
}

}  // namespace pitchwise::ptx
