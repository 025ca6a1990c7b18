// The video instructions, on parts of words. All compute in wide signed integers.
#include <numeric>

#include "ptx/lower/lanes.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

// What a selector such as .b1 or .h32 names: parts of `width` bits, the lowest lane's first.
struct Selection {
  unsigned width = 32;
  std::vector<unsigned> parts;
};

class Video {
 public:
  explicit Video(InstructionContext& ctx)
      : ctx_(ctx), ir_(ctx.ir), operation_(ctx.instruction.opcode.substr(1)) {
    if (operation_.ends_with('2') || operation_.ends_with('4')) {
      lanes_ = static_cast<unsigned>(operation_.back() - '0');
      operation_.remove_suffix(1);
    }
    if (operation_ != "set") result_ = ctx.take_type("u32 s32");
    types_ = {ctx.take_type("u32 s32"), ctx.take_type(is_shift() ? "u32" : "u32 s32")};
    saturates_ = operation_ != "set" && ctx.take("sat");
    if (operation_ == "set") mode_ = ctx.take_one("eq ne lt le gt ge");
    if (is_shift()) mode_ = ctx.take_one("clamp wrap");
  }

  void lower() {
    if (operation_ == "mad") return multiply_and_add();
    ctx_.write(b32, lanes_ == 1 ? scalar() : packed());
  }

 private:
  [[nodiscard]] bool is_shift() const { return operation_.starts_with("sh"); }

  // It must name from `least` to `most` parts, each less than `words` * 32 / width.
  Selection selection_of(std::size_t index, std::size_t least, std::size_t most,
                         unsigned words) const {
    const std::string_view text = ctx_[index].selector;
    Selection found{text.starts_with('b') ? 8U : 16U, {}};
    bool is_valid = (text.starts_with('b') || text.starts_with('h')) && text.size() > least &&
                    text.size() <= most + 1 && (lanes_ == 1 || found.width == 32 / lanes_);
    for (std::size_t at = text.size(); is_valid && at > 1; --at) {
      found.parts.push_back(static_cast<unsigned>(text[at - 1] - '0'));
      is_valid = found.parts.back() < words * 32 / found.width;
    }
    if (!is_valid)
      ctx_.refuse(ctx_[index].location, fmt::format("selector .{} is not supported here", text));
    return found;
  }

  Selection scalar_selection(std::size_t index) const {
    return ctx_[index].selector.empty() ? Selection{32, {0}} : selection_of(index, 1, 1, 1);
  }

  // Only vmad's operands may have a minus sign.
  Value word(std::size_t index) {
    Operand operand = ctx_[index];
    operand.negated &= operation_ != "mad";
    if (index == 3 && !operand.selector.empty())
      ctx_.refuse(operand.location, "this operand takes no selector");
    return ctx_.read(operand, b32);
  }

  Value scalar_source(std::size_t index) {
    const auto [width, parts] = scalar_selection(index);
    return ir_.resize(ir_.field(word(index), parts[0] * width, width), 64,
                      types_.at(index - 1).is_signed());
  }

  Value clamped(const Value& value, unsigned width) {
    if (!saturates_) return value;
    return ir_.resize(saturate(ir_, value, true, result_.with_width(width)), 64,
                      result_.is_signed());
  }

  Value operate(const Value& a, const Value& b) {
    if (operation_ == "add" || operation_ == "sub") return ir_.op(operation_, a, b);
    if (operation_ == "min" || operation_ == "max")
      return ir_.intrinsic(fmt::format("s{}", operation_), {a, b});
    if (operation_ == "absdiff")
      return ir_.op("sub", ir_.intrinsic("smax", {a, b}), ir_.intrinsic("smin", {a, b}));
    if (operation_ == "set") {
      constexpr std::array conditions{"eq", "ne", "slt", "sle", "sgt", "sge"};
      return ir_.resize(ir_.compare(conditions.at(mode_), a, b), 64);
    }
    if (operation_ == "avrg") {
      const Value sum = ir_.op("add", a, b);
      return ir_.op("ashr", ir_.op("add", sum, ir_.resize(ir_.compare("sge", sum, 0), 64)), 1);
    }
    const Value by = mode_ == 0 ? ir_.intrinsic("umin", {b, 32}) : ir_.op("and", b, 31);
    if (operation_ == "shr") return ir_.op("ashr", a, by);
    return ir_.resize(ir_.resize(ir_.op("shl", a, by), 34), 64,
                      true);  // as wide as the ISA's result
  }

  Value merged(const Value& into, const Value& value, unsigned first, unsigned width) {
    const std::uint64_t mask = ((std::uint64_t{1} << width) - 1) << first;
    const Value moved = ir_.op("shl", ir_.resize(value, 32), first);
    return ir_.op("or", ir_.op("and", into, constant(32, ~mask)),
                  ir_.op("and", moved, constant(32, mask)));
  }

  Value scalar() {
    const auto second = ctx_.take_any("add min max");
    const auto [width, parts] = scalar_selection(0);
    if (second && width != 32) ctx_.refuse("it cannot both merge and have a second operation");
    ctx_.expect_operands(second || width != 32 ? 4 : 3);
    const Value value = clamped(operate(scalar_source(1), scalar_source(2)), width);
    if (width != 32) return merged(word(3), value, parts[0] * width, width);
    if (!second) return ir_.resize(value, 32);
    const Value c = ir_.resize(word(3), 64, result_.is_signed());
    return ir_.resize(second == 0U ? ir_.op("add", value, c)
                                   : ir_.intrinsic(second == 1U ? "smin" : "smax", {value, c}),
                      32);
  }

  Value packed() {
    const bool sums = !saturates_ && ctx_.take("add");
    ctx_.expect_operands(4);
    const unsigned width = 32 / lanes_;
    const auto parts_of = [&](std::size_t index) {
      if (!ctx_[index].selector.empty())
        return selection_of(index, index == 0 ? 1 : lanes_, lanes_, index == 0 ? 1 : 2).parts;
      std::vector<unsigned> own(lanes_);
      std::iota(own.begin(), own.end(), index == 2 ? lanes_ : 0);
      return own;
    };
    const Value both = ir_.concatenate({word(1), word(2)});
    const auto source = [&](std::size_t index, unsigned lane) {
      return ir_.resize(ir_.field(both, parts_of(index)[lane] * width, width), 64,
                        types_.at(index - 1).is_signed());
    };
    Value result = word(3);
    for (const unsigned lane : parts_of(0)) {
      const Value value = clamped(operate(source(1, lane), source(2, lane)), width);
      result = sums ? ir_.op("add", result, ir_.resize(value, 32))
                    : merged(result, value, lane * width, width);
    }
    return result;
  }

  void multiply_and_add() {
    const bool adds_one = ctx_.take("po");
    const auto scale = ctx_.take_any("shr7 shr15");
    ctx_.expect_operands(4);
    if (!ctx_[0].selector.empty()) ctx_.refuse(ctx_[0].location, "this operand takes no selector");
    const bool negates_product = ctx_[1].negated != ctx_[2].negated;
    const bool negates_addend = ctx_[3].negated;
    if (int{adds_one} + int{negates_product} + int{negates_addend} > 1)
      ctx_.refuse("it can negate the product, or negate c, or have .po, but only one of these");
    const bool is_signed =
        types_[0].is_signed() || types_[1].is_signed() || negates_product || negates_addend;
    const Value product = ir_.op("mul", ir_.resize(scalar_source(1), 128, true),
                                 ir_.resize(scalar_source(2), 128, true));
    const Value c = ir_.resize(word(3), 128, is_signed);
    Value sum = negates_product ? ir_.op("sub", c, product)
                                : ir_.op(negates_addend ? "sub" : "add", product, c);
    if (adds_one) sum = ir_.op("add", sum, 1);
    if (scale) sum = ir_.op("ashr", sum, scale == 0U ? 7 : 15);
    if (saturates_) {
      sum = ir_.intrinsic("smin", {sum, is_signed ? std::int64_t{INT32_MAX} : UINT32_MAX});
      sum = ir_.intrinsic("smax", {sum, is_signed ? INT32_MIN : 0});
    }
    ctx_.write(b32, ir_.resize(sum, 32));
  }

  InstructionContext& ctx_;
  Ir& ir_;
  std::string_view operation_;
  unsigned lanes_ = 1;
  Type result_ = u32;
  std::array<Type, 2> types_;
  bool saturates_ = false;
  /// The comparison of vset, or how a shift's count is limited.
  std::size_t mode_ = 0;
};

void video(InstructionContext& ctx) { Video(ctx).lower(); }

}  // namespace

Opcodes video_opcodes() {
  static constexpr auto opcodes = [] {
    constexpr std::array names{"vadd",      "vsub",      "vabsdiff", "vmin",  "vmax",  "vshl",
                               "vshr",      "vmad",      "vset",     "vadd2", "vsub2", "vavrg2",
                               "vabsdiff2", "vmin2",     "vmax2",    "vset2", "vadd4", "vsub4",
                               "vavrg4",    "vabsdiff4", "vmin4",    "vmax4", "vset4"};
    std::array<Opcode, names.size()> all{};
    for (std::size_t i = 0; i < names.size(); ++i) all[i] = {names[i], video};
    return all;
  }();
  return opcodes;
}

}  // namespace pitchwise::ptx
