#include "kernels/forms/cases.hpp"

#include <array>
#include <cmath>
#include <map>

#include "kernels/forms/rounding.hpp"
#include "support/random.hpp"

namespace pitchwise::testing {
namespace {

using Values = std::vector<Bits>;

Values float_edges(const Type& type) {
  const Bits normal = Bits{1} << type.mantissa;
  const Bits one = type.one();
  Values edges;
  for (const Bits size : {Bits{0}, Bits{1}, normal - 1, normal, one - normal, one - 1, one, one + 1,
                          rounded(type, 1.5), rounded(type, 2.5), type.infinity() - 1,
                          type.infinity(), type.infinity() + 1, type.canonical_nan()}) {
    edges.insert(edges.end(), {size, size | type.sign()});
  }
  return edges;
}

Values edges_of(const Type& type) {
  if (type.kind == Kind::predicate) return {0, 1};
  if (type.kind == Kind::few) return {0, 1, type.sign(), type.sign() + 1};
  if (type.kind == Kind::count) {
    return {0,  1,  2,  7,  8,  15,  16,  17,  24,      31,
            32, 33, 63, 64, 65, 255, 256, 257, 1 << 16, ones(32)};
  }
  if (type.is_float()) return float_edges(type);
  Values edges{0, 1, 2, 3, ~Bits{0}, ~Bits{1}, 0x5555'5555'5555'5555, type.sign() + 1};
  for (const unsigned width : {8U, 16U, 24U, 32U, 64U}) {
    if (width <= type.width) edges.insert(edges.end(), {ones(width - 1), ones(width - 1) + 1});
    if (width < type.width) edges.insert(edges.end(), {ones(width), ones(width) + 1});
  }
  return edges;
}

class Generator {
 public:
  Bits next(const Type& type, const Values& edges) {
    Bits bits = 0;
    for (unsigned i = 0; i < type.lanes; ++i) {
      bits |= (one_lane(type, edges) & type.mask()) << (i * type.width);
    }
    return bits;
  }

  /// For sums that cancel and comparisons that are close.
  Bits near(const Type& type, Bits other) {
    if (type.is_float() && random.one_in(2)) other ^= type.sign();
    return other + random.pick({0, 0, 1, ~Bits{0}});
  }

  Random random{1};

 private:
  Bits any(unsigned width) {
    const Bits high = random.between(0, ones(32));
    return (high << 32 | random.between(0, ones(32))) & ones(width);
  }
  unsigned up_to(unsigned most) { return static_cast<unsigned>(random.between(0, most)); }

  /// Ending in a run of zeros or ones, as ties and carries do.
  Bits digits(unsigned width) {
    const Bits bits = any(width);
    if (random.one_in(3)) return bits;
    const Bits tie = bits & ~ones(up_to(width));
    return (tie + random.pick({0, 0, 1, ~Bits{0}})) & ones(width);
  }

  /// Mostly near one, or near the end of some type's range.
  Bits next_float(const Type& type) {
    if (random.one_in(4)) return any(type.width);
    constexpr std::array limits{-149, -133, -126, -24, -14, 7,  8,  15,
                                16,   24,   31,   32,  53,  63, 64, 128};
    int exponent = random.one_in(2) ? limits[up_to(limits.size() - 1)] - 1 : 0;
    exponent += static_cast<int>(exponent == 0 ? up_to(14) : 7 + up_to(1)) - 7;
    const auto field = static_cast<Bits>(std::clamp(exponent + type.bias(), 0, 2 * type.bias()));
    const Bits fraction = random.one_in(4) ? ones(type.mantissa) - up_to(1) : digits(type.mantissa);
    return (random.one_in(2) ? type.sign() : 0) | field << type.mantissa | fraction;
  }

  Bits one_lane(const Type& type, const Values& edges) {
    if (type.kind == Kind::few || random.one_in(6))
      return edges[random.between(0, edges.size() - 1)];
    if (type.kind == Kind::count) return random.one_in(8) ? any(32) : up_to(66);
    if (type.is_float()) return next_float(type);
    if (type.width == 1 || random.one_in(2)) return any(type.width);
    const Bits size = digits(up_to(type.width));
    return random.one_in(3) ? -size : size;
  }
};

std::vector<Case> make_cases(const std::vector<Type>& operands) {
  constexpr std::array members{&Case::a, &Case::b, &Case::c, &Case::x};
  constexpr unsigned runs_from = case_count - (6 * block_threads);
  Generator generator;
  std::vector<Case> cases(case_count);
  std::size_t combinations = 1;
  for (std::size_t n = 0; n < operands.size(); ++n) {
    const Type& type = operands[n];
    const Values edges = edges_of(type);
    const std::size_t step = combinations;
    const bool crossed = step * edges.size() <= case_count / 2;
    if (crossed) combinations *= edges.size();
    for (unsigned i = 0; i < case_count; ++i) {
      Bits value = generator.next(type, edges);
      if (i >= runs_from && i % block_threads != 0) {
        const bool whole_block = i / block_threads % 2 == 0;
        if (whole_block || !generator.random.one_in(24)) value = cases[i - 1].*members[n];
      } else if (n > 0 && type == operands[0] && generator.random.one_in(6)) {
        value = generator.near(type, cases[i].a);
      }
      cases[i].*members[n] = value & ones(type.width * type.lanes);
    }
    // Earlier operands repeat their cycle, so that each meets every edge of this one.
    for (std::size_t i = 0; crossed && i < combinations; ++i) {
      for (std::size_t k = 0; k < n; ++k) cases[i].*members[k] = cases[i % step].*members[k];
      Bits& value = cases[i].*members[n];
      value = (value & ~type.mask()) | (edges[i / step] & type.mask());
    }
  }
  for (unsigned i = 0; i < case_count; ++i) cases[i].thread = i % block_threads;
  return cases;
}

}  // namespace

const std::vector<Case>& cases_for(const std::vector<Type>& operands) {
  static std::map<std::string, std::vector<Case>> known;
  std::string key;
  for (const Type& type : operands) key += fmt::format("{}/{} ", type, static_cast<int>(type.kind));
  std::vector<Case>& cases = known[key];
  if (cases.empty()) cases = make_cases(operands);
  return cases;
}

}  // namespace pitchwise::testing
