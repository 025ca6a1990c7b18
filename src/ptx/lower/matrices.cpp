// The instructions of tensor cores. Each lane leaves its fragments in the Exchange and suspends.
// Reals are converted here, where that vectorises.
#include <cstddef>

#include "ptx/lower/addresses.hpp"
#include "ptx/lower/exchange.hpp"
#include "ptx/lower/formats.hpp"
#include "ptx/lower/lanes.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

using Content = MatrixForm::Content;

std::size_t fragment_column(std::size_t word) {
  return offsetof(Exchange, fragments) + (word * sizeof(Exchange::Column<std::uint32_t>));
}

void put_words(InstructionContext& ctx, std::size_t first, const Values& words) {
  for (const Value& word : words) put(ctx, fragment_column(first++), ctx.ir.bits(word));
}

Value get_word(InstructionContext& ctx, std::size_t word) {
  return ctx.ir.load("i32", exchange_cell(ctx.ir, fragment_column(word), 32));
}

void ask_whole_warp(InstructionContext& ctx, Request request, MatrixForm form) {
  put(ctx, offsetof(Exchange, mask), constant(32, UINT32_MAX));
  ctx.traits.is_varying = true;
  ctx.request({.request = request, .names_all_lanes = true, .matrices = form});
}

void take_sync_aligned(InstructionContext& ctx) {
  ctx.take_one("sync");
  ctx.take_one("aligned");
}

// The type of a matrix's elements.
struct Element {
  std::string_view name;
  unsigned bits;
  Content content;
  /// For A: the shapes that have it.
  std::string_view shapes;
  std::string_view sparse_shapes = {};

  [[nodiscard]] bool is_real() const { return content <= Content::real; }
  [[nodiscard]] unsigned register_bits() const { return std::max(bits, 32U); }
};

constexpr auto matrix_elements = std::to_array<Element>({
    {"f16", 16, Content::single, "m16n8k8 m16n8k16", "m16n8k16 m16n8k32"},
    {"bf16", 16, Content::single, "m16n8k8 m16n8k16", "m16n8k16 m16n8k32"},
    {"tf32", 32, Content::single, "m16n8k4 m16n8k8", "m16n8k8 m16n8k16"},
    {"f64", 64, Content::real, "m8n8k4"},
    {"s8", 8, Content::bytes, "m8n8k16 m16n8k16 m16n8k32", "m16n8k32 m16n8k64"},
    {"u8", 8, Content::bytes, "m8n8k16 m16n8k16 m16n8k32", "m16n8k32 m16n8k64"},
    {"s4", 4, Content::nibbles, "m8n8k32 m16n8k32 m16n8k64", "m16n8k64 m16n8k128"},
    {"u4", 4, Content::nibbles, "m8n8k32 m16n8k32 m16n8k64", "m16n8k64 m16n8k128"},
    {"b1", 1, Content::bits_and, "m8n8k128 m16n8k128 m16n8k256"},
    {"f32", 32, Content::single, ""},
    {"s32", 32, Content::bytes, ""},
});

// Those of D, A, B and C.
std::array<Element, 4> take_elements(InstructionContext& ctx) {
  std::vector<Element> found;
  for (const std::string_view modifier : ctx.instruction.modifiers) {
    const auto* element = std::ranges::find(matrix_elements, modifier, &Element::name);
    if (element != matrix_elements.end() && ctx.take(modifier)) found.push_back(*element);
  }
  if (found.size() != 4)
    ctx.refuse(
        "it needs four of the types f16, bf16, tf32, f32, f64, s32, s8, u8, s4, u4 and b1, but has "
        "{}",
        found.size());
  const Element& a = found[1];
  const Element& b = found[2];
  if (a.shapes.empty() || (a.is_real() ? a.name != b.name : a.bits != b.bits))
    ctx.refuse("it cannot multiply .{} by .{}", a.name, b.name);
  std::string_view sum = a.content == Content::real ? "f64" : "f32";
  if (!a.is_real()) sum = "s32";
  for (const Element& given : {found[0], found[3]}) {
    if (given.name != sum && (given.name != "f16" || a.name != "f16"))
      ctx.refuse("products of .{} are summed as .{}, not .{}", a.name, sum, given.name);
  }
  return {found[0], a, b, found[3]};
}

// The words that a register gives: its reals as singles, the halves of a double, or itself.
Values words_of(InstructionContext& ctx, const Operand& operand, const Element& element) {
  Ir& ir = ctx.ir;
  const Value whole = ctx.read(operand, b32.with_width(element.register_bits()));
  if (element.bits == 64) return {ir.field(whole, 0, 32), ir.field(whole, 32, 32)};
  if (element.name == "tf32") return {ir.op("and", whole, 0xffff'e000)};
  if (element.bits != 16) return {whole};
  const Type type = type_named(element.name).value_or(Type{});
  const auto single = [&](unsigned first) {
    return ir.cast("fptrunc", decode(ir, ir.field(whole, first, 16), type), "float");
  };
  return {single(0), single(16)};
}

void take_sums(InstructionContext& ctx, std::span<const Operand> registers, const Element& element,
               std::size_t word = MatrixForm::c) {
  Ir& ir = ctx.ir;
  const Type half = type_named("f16").value_or(Type{});
  const auto next = [&] {
    const Value bits = get_word(ctx, word++);
    return element.bits != 16
               ? bits
               : encode(ir, round_to(ir, ir.bitcast(bits, "float"), half, Rounding::nearest), half);
  };
  for (const Operand& each : registers) {
    Values parts{next()};
    if (element.bits != 32) parts.push_back(next());
    ctx.write(each, b32.with_width(element.register_bits()), ir.concatenate(parts));
  }
}

// mma.m8n8k4 of f16
void multiply_in_quads(InstructionContext& ctx, const std::array<Element, 4>& elements) {
  using Quads = MatrixForm::Quads;
  const auto& [d, a, b, c] = elements;
  if (d.bits < c.bits) ctx.refuse("a sum in .f32 cannot give one in .f16");
  const auto take_layout = [&] {
    const auto first =
        std::ranges::find_first_of(ctx.untaken(), std::array<std::string_view, 2>{"row", "col"});
    const bool by_rows = first != ctx.untaken().end() && *first == "row";
    ctx.take_one(by_rows ? "row" : "col");
    return by_rows;
  };
  MatrixForm form;
  form.quads = {take_layout(), take_layout(), c.bits == 16, d.bits == 16};
  ctx.expect_operands(4);
  const auto put_operand = [&](std::size_t operand, unsigned count, const Element& element,
                               std::size_t word) {
    for (const Operand& each : ctx.elements(operand, count * element.bits / 32)) {
      put_words(ctx, word, words_of(ctx, each, element));
      word += 32 / element.bits;
    }
  };
  put_operand(1, 4, a, Quads::a);
  put_operand(2, 4, b, Quads::b);
  put_operand(3, 8, c, Quads::c);
  ask_whole_warp(ctx, Request::multiply_in_quads, form);
  take_sums(ctx, ctx.elements(0, d.bits / 4), d, Quads::c);
}

// In both of these, A's registers take turns between the halves, and B has `registers`.
void put_dense_factors(InstructionContext& ctx, const Element& a, const Element& b,
                       unsigned registers, MatrixForm& form) {
  ctx.expect_operands(4);
  const std::span of_a = ctx.elements(1, registers * form.halves);
  for (std::size_t index = 0; const Operand& of_b : ctx.elements(2, registers)) {
    for (std::size_t half = 0; half < form.halves; ++half)
      put_words(ctx, MatrixForm::a(half) + form.depth, words_of(ctx, of_a[index++], a));
    const Values words = words_of(ctx, of_b, b);
    put_words(ctx, MatrixForm::b + form.depth, words);
    form.depth = static_cast<std::uint8_t>(form.depth + words.size());
  }
}

void put_sparse_factors(InstructionContext& ctx, const Element& a, unsigned registers,
                        MatrixForm& form) {
  using Real = MatrixForm::Sparse::Real;
  ctx.expect_operands(6);
  form.depth = static_cast<std::uint8_t>(registers / 2);
  const unsigned selectors = (a.is_real() ? 4U : 2U) / form.depth;
  if (ctx[5].kind != Operand::Kind::integer || ctx[5].value >= selectors)
    ctx.refuse("its sparsity selector must be a constant below {}", selectors);
  form.sparse.selector = static_cast<std::uint8_t>(ctx[5].value);
  if (a.is_real()) form.sparse.real = a.name == "f16" ? Real::f16 : Real::bf16;
  if (a.name == "tf32") form.sparse.real = Real::tf32;
  for (std::size_t index = 0; const Operand& each : ctx.elements(1, registers)) {
    put_words(ctx, MatrixForm::a(index % 2) + (index / 2), {ctx.read(each, b32)});
    ++index;
  }
  for (std::size_t word = MatrixForm::b; const Operand& each : ctx.elements(2, registers))
    put_words(ctx, word++, {ctx.read(each, b32)});
  put_words(ctx, MatrixForm::Sparse::metadata, {ctx.read(4, b32)});
}

// mma and mma.sp
void multiply_matrices(InstructionContext& ctx) {
  take_sync_aligned(ctx);
  const auto [d, a, b, c] = take_elements(ctx);
  const bool is_sparse = ctx.take_any("sp sp::ordered_metadata").has_value();
  if (is_sparse && a.sparse_shapes.empty()) ctx.refuse("matrices of .{} cannot be sparse", a.name);
  if (!is_sparse && a.name == "f16" && ctx.take("m8n8k4"))
    return multiply_in_quads(ctx, {d, a, b, c});
  std::string_view shape = is_sparse ? a.sparse_shapes : a.shapes;
  const std::size_t position = ctx.take_one(shape);
  for (std::size_t skipped = 0; skipped < position; ++skipped)
    shape.remove_prefix(shape.find(' ') + 1);
  const unsigned halves = shape.starts_with("m16") ? 2 : 1;
  const auto k = static_cast<unsigned>(std::stoul(std::string(shape.substr(shape.find('k') + 1))));
  const auto layout =
      std::ranges::search(ctx.instruction.modifiers, std::array<std::string_view, 2>{"row", "col"});
  if (layout.empty() || !ctx.take("row") || !ctx.take("col"))
    ctx.refuse("it needs the layouts .row.col");
  MatrixForm form{a.content, static_cast<std::uint8_t>(halves), 0, a.name[0] == 's',
                  b.name[0] == 's'};
  if (a.bits == 1) {
    form.content = ctx.take_one("and xor") == 0 ? Content::bits_and : Content::bits_xor;
    ctx.take_one("popc");
  }
  form.saturates = !a.is_real() && a.bits > 1 && ctx.take("satfinite");
  if (a.bits == 64) form.rounding = static_cast<Rounding>(ctx.take_any("rn rz rm rp").value_or(0));
  const unsigned registers = k * a.bits / 4 / a.register_bits();
  if (is_sparse) {
    put_sparse_factors(ctx, a, registers, form);
  } else {
    put_dense_factors(ctx, a, b, registers, form);
  }
  const auto sums = [&](std::size_t operand, const Element& element) {
    return ctx.elements(operand, element.bits == 16 ? halves : 2 * halves);
  };
  Values addends;
  for (const Operand& each : sums(3, c))
    std::ranges::copy(words_of(ctx, each, c), std::back_inserter(addends));
  put_words(ctx, MatrixForm::c, addends);
  ask_whole_warp(ctx, is_sparse ? Request::multiply_sparse : Request::multiply_matrices, form);
  take_sums(ctx, sums(0, d), d);
}

// ldmatrix. Eight lanes for each matrix load a row each.
void load_matrices(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  take_sync_aligned(ctx);
  ctx.take_one("m8n8");
  const unsigned count = 1U << ctx.take_one("x1 x2 x4");
  const Request request = ctx.take("trans") ? Request::spread_columns : Request::spread_rows;
  const Space space = ctx.take_space();
  if (space != Space::shared && space != Space::generic)
    ctx.refuse("it loads only from shared memory");
  ctx.take_type("b16");
  ctx.expect_operands(2);
  const std::span results = ctx.elements(0, count);
  ir.when(ir.compare("ult", ir.op("and", predefined::thread(), base::warp_size - 1), 8 * count),
          [&] {
            const Value row = pointer_for(ctx, ctx[1], space, {base::Use::read, 16, 2, true, {}});
            for (std::size_t word = 0; word < 4; ++word)
              put_words(ctx, word, {ir.load("i32", ir.offset(row, 4 * word))});
          });
  ask_whole_warp(ctx, request, {.depth = static_cast<std::uint8_t>(count)});
  for (std::size_t word = MatrixForm::c; const Operand& result : results)
    ctx.write(result, b32, get_word(ctx, word++));
}

// movmatrix
void move_matrix(InstructionContext& ctx) {
  take_sync_aligned(ctx);
  ctx.take_one("m8n8");
  ctx.take_one("trans");
  ctx.take_type("b16");
  ctx.expect_operands(2);
  put_words(ctx, 0, {ctx.read(1, b32)});
  ask_whole_warp(ctx, Request::transpose_matrix, {.depth = 1});
  ctx.write(b32, get_word(ctx, MatrixForm::c));
}

}  // namespace

Opcodes matrix_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>(
      {{"mma", multiply_matrices}, {"ldmatrix", load_matrices}, {"movmatrix", move_matrix}});
  return opcodes;
}

}  // namespace pitchwise::ptx
