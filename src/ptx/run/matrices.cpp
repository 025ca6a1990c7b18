#include "ptx/run/matrices.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace pitchwise::ptx {
namespace {

// A row or a column is spread over four lanes, and there are eight of each.
constexpr std::size_t quad = 4;
constexpr std::size_t side = 8;

class Fragments {
 public:
  Fragments(Exchange& exchange, std::uint32_t first) : exchange_(exchange), first_(first) {}

  [[nodiscard]] std::uint32_t& at(std::size_t word, std::size_t lane) const {
    return exchange_.fragments[word][first_ + lane];
  }
  [[nodiscard]] double real_at(std::size_t word, std::size_t lane) const {
    return std::bit_cast<double>(std::array{at(word, lane), at(word + 1, lane)});
  }
  /// Of C and D, whose elements take `words` each: the first word, and the lane.
  static std::pair<std::size_t, std::size_t> sum_at(std::size_t row, std::size_t column,
                                                    std::size_t words = 1) {
    return {MatrixForm::c + (words * ((2 * (row / side)) + (column % 2))),
            (quad * (row % side)) + (column / 2)};
  }

 private:
  Exchange& exchange_;
  std::size_t first_;
};

// Lanes 4q to 4q + 3 have the first four lines of product q, and the lanes 16 above them the
// others.
void multiply_quads(const Fragments& fragments, const MatrixForm::Quads& form) {
  using Quads = MatrixForm::Quads;
  for (std::size_t first = 0; first < base::warp_size / 2; first += quad) {
    const auto lane_of = [&](std::size_t line, std::size_t within) {
      return first + (line / quad * 16) + (within % quad);
    };
    const auto factor = [&](std::size_t word, std::size_t line, std::size_t k, bool along_k) {
      return std::bit_cast<float>(
          fragments.at(word + (along_k ? k : line % quad), lane_of(line, along_k ? line : k)));
    };
    const auto sum_at = [&](std::size_t row, std::size_t column, bool is_half) -> std::uint32_t& {
      if (is_half) return fragments.at(Quads::c + column, lane_of(row, row));
      return fragments.at(Quads::c + (column & 5) + (row & 2),
                          lane_of(row, (row & 1) + (column & 2)));
    };
    std::array<float, side * side> sums;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i] = std::bit_cast<float>(sum_at(i / side, i % side, form.c_is_half));
      for (std::size_t k = 0; k < quad; ++k)
        sums[i] += factor(Quads::a, i / side, k, form.a_by_rows) *
                   factor(Quads::b, i % side, k, !form.b_by_rows);
    }
    for (std::size_t i = 0; i < sums.size(); ++i)
      sum_at(i / side, i % side, form.d_is_half) = std::bit_cast<std::uint32_t>(sums[i]);
  }
}

double fused(double a, double b, double c, Rounding rounding) {
  if (rounding == Rounding::nearest) return std::fma(a, b, c);
  return services::rounded(static_cast<std::uint32_t>(Arithmetic::fused),
                           static_cast<std::uint32_t>(rounding), a, b, c);
}

void multiply_doubles(const Fragments& fragments, Rounding rounding) {
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t column = 0; column < side; ++column) {
      const auto [word, lane] = Fragments::sum_at(row, column, 2);
      double sum = fragments.real_at(word, lane);
      for (std::size_t k = 0; k < quad; ++k)
        sum = fused(fragments.real_at(MatrixForm::a(0), (quad * row) + k),
                    fragments.real_at(MatrixForm::b, (quad * column) + k), sum, rounding);
      const auto bits = std::bit_cast<std::array<std::uint32_t, 2>>(sum);
      fragments.at(word, lane) = bits[0];
      fragments.at(word + 1, lane) = bits[1];
    }
  }
}

std::int32_t dot_of_words(const MatrixForm& form, std::uint32_t a, std::uint32_t b) {
  using enum MatrixForm::Content;
  if (form.content >= bits_and) return std::popcount(form.content == bits_and ? a & b : a ^ b);
  const unsigned width = form.content == bytes ? 8 : 4;
  const auto top_of = [&](std::uint32_t word, bool is_signed) {
    return is_signed ? static_cast<std::int32_t>(word) >> (32 - width)
                     : static_cast<std::int32_t>(word >> (32 - width));
  };
  std::int32_t sum = 0;
  for (unsigned shift = 0; shift < 32; shift += width)
    sum += top_of(a << shift, form.is_a_signed) * top_of(b << shift, form.is_b_signed);
  return sum;
}

std::uint32_t word_of_a(const Fragments& fragments, std::size_t row, std::size_t k) {
  return fragments.at(MatrixForm::a(row / side) + (k / quad), (quad * (row % side)) + (k % quad));
}

std::uint32_t narrowed(const MatrixForm& form, std::int64_t sum) {
  return static_cast<std::uint32_t>(
      form.saturates ? std::clamp<std::int64_t>(sum, INT32_MIN, INT32_MAX) : sum);
}

void multiply_integers(const Fragments& fragments, const MatrixForm& form) {
  for (std::size_t row = 0; row < form.halves * side; ++row) {
    for (std::size_t column = 0; column < side; ++column) {
      const auto [word, lane] = Fragments::sum_at(row, column);
      std::int64_t sum = static_cast<std::int32_t>(fragments.at(word, lane));
      for (std::size_t k = 0; k < form.depth * quad; ++k) {
        sum += dot_of_words(form, word_of_a(fragments, row, k),
                            fragments.at(MatrixForm::b + (k / quad), (quad * column) + (k % quad)));
      }
      fragments.at(word, lane) = narrowed(form, sum);
    }
  }
}

float real_in(std::uint32_t word, std::size_t index, MatrixForm::Sparse::Real type) {
  using enum MatrixForm::Sparse::Real;
  if (type == tf32) return index == 0 ? std::bit_cast<float>(word & 0xffff'e000) : 0;
  const std::uint32_t bits = word >> (16 * index) << 16;
  if (type == bf16) return std::bit_cast<float>(bits);
  const std::uint32_t moved = (bits & 0x8000'0000) | (bits & 0x7fff'0000) >> 3;
  const bool is_finite = (bits & 0x7c00'0000) != 0x7c00'0000;
  return is_finite ? std::bit_cast<float>(moved) * 0x1p112F
                   : std::bit_cast<float>(moved | 0x7f80'0000);
}

// The parts of a column of B that meet word `word` of a sparse row. A row keeps two parts of every
// four, which are 16 bits of reals or 8 of integers, and two bits of metadata place each.
std::uint32_t partners_of(const Fragments& fragments, const MatrixForm& form, std::size_t row,
                          std::size_t word, std::size_t column) {
  const bool is_real = form.sparse.real != MatrixForm::Sparse::Real::none;
  const std::size_t parts = is_real ? 2 : 4;
  const std::size_t width = 32 / parts;
  const std::size_t half = row / side;
  // A lane has the metadata of four words: of both halves for reals, and of one for integers.
  const std::size_t round = (std::size_t{form.sparse.selector} * form.depth) + (word / quad);
  const std::size_t lane = (quad * (row % side)) + (is_real ? round : (2 * round) + half);
  const std::uint32_t places = fragments.at(MatrixForm::Sparse::metadata, lane) >>
                               ((is_real ? 16 * half : 0) + (2 * parts * (word % quad)));
  std::uint32_t partners = 0;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::size_t place = (((word * parts) + part) / 2 * 4) + (places >> (2 * part) & 3);
    const std::size_t k = place / parts;
    const std::uint32_t of_b =
        fragments.at(MatrixForm::b + (k / quad), (quad * column) + (k % quad));
    partners |= (of_b >> (width * (place % parts)) & ((1U << width) - 1)) << (width * part);
  }
  return partners;
}

void multiply_sparse(const Fragments& fragments, const MatrixForm& form) {
  const auto type = form.sparse.real;
  for (std::size_t row = 0; row < 2 * side; ++row) {
    for (std::size_t column = 0; column < side; ++column) {
      const auto [word, lane] = Fragments::sum_at(row, column);
      std::uint32_t& result = fragments.at(word, lane);
      std::int64_t integer = static_cast<std::int32_t>(result);
      auto real = std::bit_cast<float>(result);
      for (std::size_t k = 0; k < form.depth * quad; ++k) {
        const std::uint32_t a = word_of_a(fragments, row, k);
        const std::uint32_t b = partners_of(fragments, form, row, k, column);
        if (type == MatrixForm::Sparse::Real::none) {
          integer += dot_of_words(form, a, b);
        } else {
          real += real_in(a, 0, type) * real_in(b, 0, type);
          real += real_in(a, 1, type) * real_in(b, 1, type);
        }
      }
      result = type == MatrixForm::Sparse::Real::none ? narrowed(form, integer)
                                                      : std::bit_cast<std::uint32_t>(real);
    }
  }
}

// Of 8 x 8 matrices of 16 bits. Lane 4r + t gets columns 2t and 2t + 1 of row r.
void spread(const Fragments& fragments, Request request, std::size_t matrices) {
  for (std::size_t matrix = 0; matrix < matrices; ++matrix) {
    const auto pair_at = [&](std::size_t row, std::size_t pair) {
      return request == Request::transpose_matrix ? fragments.at(0, (quad * row) + pair)
                                                  : fragments.at(pair, (side * matrix) + row);
    };
    for (std::size_t lane = 0; lane < base::warp_size; ++lane) {
      const std::size_t row = lane / quad;
      const auto turned = [&](std::size_t column) {
        return pair_at(column, row / 2) >> (16 * (row % 2)) & 0xffffU;
      };
      const std::size_t pair = lane % quad;
      fragments.at(MatrixForm::c + matrix, lane) =
          request == Request::spread_rows ? pair_at(row, pair)
                                          : turned(2 * pair) | turned((2 * pair) + 1) << 16;
    }
  }
}

}  // namespace

void answer_matrices(const Site& site, Exchange& exchange, std::uint32_t first) {
  const Fragments fragments(exchange, first);
  const MatrixForm& form = site.matrices;
  if (site.request == Request::multiply_in_quads) return multiply_quads(fragments, form.quads);
  if (site.request == Request::multiply_sparse) return multiply_sparse(fragments, form);
  if (site.request != Request::multiply_matrices)
    return spread(fragments, site.request, form.depth);
  if (form.content == MatrixForm::Content::real) return multiply_doubles(fragments, form.rounding);
  if (form.content != MatrixForm::Content::single) return multiply_integers(fragments, form);
  site.multiply(&fragments.at(0, 0));
}

}  // namespace pitchwise::ptx
