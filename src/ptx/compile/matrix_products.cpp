// A vector holds one word of all 32 lanes. For a word of C, that is every other column of 8 rows.
#include "ptx/compile/matrix_products.hpp"

#include <fmt/format.h>

namespace pitchwise::ptx {
namespace {

constexpr const char* warp_word = "<32 x float>";

// Lane 4g + t gets lane source(g, t).
template <class Source>
Value spread_lanes(Ir& ir, const Value& word, const Source& source) {
  std::string indices;
  for (std::size_t lane = 0; lane < base::warp_size; ++lane)
    indices += fmt::format("{}i32 {}", lane == 0 ? "" : ", ", source(lane / 4, lane % 4));
  return ir.emit(warp_word, "shufflevector {0}, {0}, <32 x i32> <{1}>", word.typed(), indices);
}

// The products of such narrow factors are exact, so fusing them with the sum changes nothing.
void write_product(Ir& ir, const std::string& name, const MatrixForm& form) {
  ir.line(R"(define void @{}(ptr %first) nounwind "min-legal-vector-width"="512" {{)", name);
  const auto word_at = [&](std::size_t word) {
    return ir.offset({"ptr", "%first"}, word * sizeof(Exchange::Column<std::uint32_t>));
  };
  std::vector<Value> sums(std::size_t{2} * form.halves, Value{warp_word, "poison"});
  for (std::size_t word = 0; word < sums.size(); ++word)
    sums[word] = ir.load(warp_word, word_at(MatrixForm::c + word));
  for (std::size_t k = 0; k < std::size_t{4} * form.depth; ++k) {
    for (std::size_t word = 0; word < sums.size(); ++word) {
      const Value a =
          spread_lanes(ir, ir.load(warp_word, word_at(MatrixForm::a(word / 2) + (k / 4))),
                       [&](std::size_t row, std::size_t) { return (4 * row) + (k % 4); });
      const Value b = spread_lanes(
          ir, ir.load(warp_word, word_at(MatrixForm::b + (k / 4))),
          [&](std::size_t, std::size_t pair) { return (4 * ((2 * pair) + (word % 2))) + (k % 4); });
      sums[word] = ir.call(warp_word, "@llvm.fmuladd.v32f32", {a, b, sums[word]});
    }
  }
  for (std::size_t word = 0; word < sums.size(); ++word)
    ir.store(sums[word], word_at(MatrixForm::c + word));
  ir.line("ret void\n}}");
}

}  // namespace

std::string product_name(const Site& site) {
  const MatrixForm& form = site.matrices;
  if (site.request != Request::multiply_matrices || form.content != MatrixForm::Content::single)
    return {};
  return fmt::format("product{}x{}", form.halves, form.depth);
}

void write_products(Ir& ir, std::span<const Site> sites) {
  std::set<std::string> written{""};
  for (const Site& site : sites) {
    if (const std::string name = product_name(site); written.insert(name).second)
      write_product(ir, name, site.matrices);
  }
}

}  // namespace pitchwise::ptx
