// mma, ldmatrix and movmatrix, against whole matrices that are dealt out as the ISA's figures show.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <bit>

#include "kernels/launcher.hpp"
#include "support/random.hpp"

namespace pitchwise::testing {
namespace {

constexpr std::size_t warp_lanes = 32;
constexpr std::size_t warps = 2;
/// Each thread has so many registers, which go from memory to the instruction and back.
constexpr std::size_t own_cells = 17;

struct Number {
  std::string_view name;
  std::size_t bits;
  std::int64_t least;
  std::int64_t most;

  [[nodiscard]] std::size_t per_register() const { return std::max<std::size_t>(32 / bits, 1); }
  /// The values are small enough to be exact, and so are their sums.
  [[nodiscard]] std::uint64_t encoded(std::int64_t value) const {
    if (name == "f64") return std::bit_cast<std::uint64_t>(static_cast<double>(value));
    const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    if (name == "f32") return single;
    if (name == "tf32") return single | 0x1fff;  // these bits are ignored
    if (name == "bf16") return single >> 16;
    if (name == "f16")
      return value == 0 ? 0
                        : (single >> 16 & 0x8000) | (((single & 0x7fff'ffff) >> 13) - (112 << 10));
    return static_cast<std::uint64_t>(value) & ((std::uint64_t{1} << bits) - 1);
  }
};

constexpr Number as_f16{"f16", 16, -8, 8};
constexpr Number as_f32{"f32", 32, -99, 99};
constexpr Number as_f64{"f64", 64, -99'999, 99'999};
constexpr Number as_s32{"s32", 32, -99'999, 99'999};

struct Product {
  std::size_t m;
  std::size_t k;
  Number a;
  Number b;
  Number sum;
  /// Those that come before the types, and after them.
  std::string_view before = {};
  std::string_view after = {};

  [[nodiscard]] std::int64_t term(std::int64_t x, std::int64_t y) const {
    return after == ".xor.popc" ? x ^ y : x * y;
  }
};

std::vector<Product> all_products() {
  constexpr Number bf16{"bf16", 16, -99, 99};
  constexpr Number tf32{"tf32", 32, -999, 999};
  constexpr Number s8{"s8", 8, -128, 127};
  constexpr Number u8{"u8", 8, 0, 255};
  constexpr Number s4{"s4", 4, -8, 7};
  constexpr Number u4{"u4", 4, 0, 15};
  constexpr Number bit{"b1", 1, 0, 1};
  std::vector<Product> all{
      {8, 4, as_f64, as_f64, as_f64},
      {16, 32, u8, u8, {"s32", 32, INT32_MAX - 999'999, INT32_MAX}, ".satfinite"},
      {16, 32, u8, u8, {"s32", 32, INT32_MAX - 999'999, INT32_MAX}}};
  for (const std::size_t k : {8U, 16U}) {
    all.insert(all.end(), {{16, k, as_f16, as_f16, as_f16},
                           {16, k, as_f16, as_f16, as_f32},
                           {16, k, bf16, bf16, as_f32},
                           {16, k / 2, tf32, tf32, as_f32}});
  }
  for (const auto& [m, k] : {std::pair<std::size_t, std::size_t>{8, 16}, {16, 16}, {16, 32}}) {
    all.insert(all.end(), {{m, k, s8, u8, as_s32},
                           {m, k, u8, s8, as_s32},
                           {m, 2 * k, s4, u4, as_s32},
                           {m, 2 * k, u4, s4, as_s32},
                           {m, 8 * k, bit, bit, as_s32, "", ".and.popc"},
                           {m, 8 * k, bit, bit, as_s32, "", ".xor.popc"}});
  }
  return all;
}

class Matrices : public ::testing::TestWithParam<bool>, protected Launcher {
 protected:
  using Cells = std::vector<std::uint64_t>;

  /// %r0 and on hold the thread's cells, and %t its number.
  Cells after(const Cells& before, const std::string& body, std::size_t width = 32) {
    std::string loads;
    std::string stores;
    for (std::size_t i = 0; i < own_cells; ++i) {
      loads += fmt::format("ld.global.b{} %r{}, [%own+{}];", width, i, 8 * i);
      stores += fmt::format("st.global.b{} [%own+{}], %r{};", width, 8 * i, i);
    }
    const std::string text = fmt::format(
        "{}.entry test(.param .u64 cells) {{ .reg .b{} %r<{}>; .reg .b32 %t, %at; .reg .b64 %own; "
        "ld.param.u64 %own, [cells]; mov.u32 %t, %tid.x; "
        "mad.wide.u32 %own, %t, {}, %own; {}\n{}\n{} }}",
        ptx_header, width, own_cells, 8 * own_cells, loads, body, stores);
    const auto cells = upload(before);
    run(device.load(text, {.vectorise = GetParam()}).kernel("test"),
        {.grid = 1, .block = warps * warp_lanes}, cells.data());
    return copy_of(cells);
  }

  static std::string list(std::size_t first, std::size_t count) {
    std::vector<std::string> names;
    while (names.size() < count) names.push_back(fmt::format("%r{}", first + names.size()));
    return fmt::format("{{{}}}", fmt::join(names, ", "));
  }

  /// Sets element `index` of the registers from `first` on.
  static void deal(Cells& memory, std::size_t thread, std::size_t first, std::size_t index,
                   const Number& type, std::int64_t value) {
    memory[(thread * own_cells) + first + (index / type.per_register())] |=
        type.encoded(value) << (index % type.per_register() * type.bits);
  }

  std::vector<std::int64_t> random_matrix(const Number& type, std::size_t count) {
    std::vector<std::int64_t> all(count);
    for (std::int64_t& value : all)
      value = type.least + static_cast<std::int64_t>(
                               random.between(0, static_cast<std::size_t>(type.most - type.least)));
    return all;
  }

  /// What is kept of A is in the registers from 0 on, B from 4, C from 8, and D from 12.
  void deal_warp(const Product& form, std::size_t warp, const std::vector<std::int64_t>& a,
                 const std::vector<std::int64_t>& kept, Cells& given, Cells& sums) {
    const std::size_t kept_k = kept.size() / form.m;
    const std::vector b = random_matrix(form.b, form.k * 8);
    const std::vector c = random_matrix(form.sum, form.m * 8);
    const std::size_t run = form.a.per_register();
    for (std::size_t row = 0; row < form.m; ++row) {
      for (std::size_t k = 0; k < form.k; ++k) {
        const std::size_t thread = (warp * warp_lanes) + (4 * (row % 8)) + (k / run % 4);
        const std::size_t round = k / run / 4;
        if (k < kept_k)
          deal(given, thread, (round * form.m / 8) + (row / 8), k % run, form.a,
               kept[(row * kept_k) + k]);
        if (row < 8) deal(given, thread, 4 + round, k % run, form.b, b[(k * 8) + row]);
      }
      for (std::size_t column = 0; column < 8; ++column) {
        std::int64_t sum = c[(row * 8) + column];
        const std::size_t thread = (warp * warp_lanes) + (4 * (row % 8)) + (column / 2);
        const std::size_t index = (row / 8 * 2) + (column % 2);
        deal(given, thread, 8, index, form.sum, sum);
        for (std::size_t k = 0; k < form.k; ++k)
          sum += form.term(a[(row * form.k) + k], b[(k * 8) + column]);
        deal(sums, thread, 12, index, form.sum,
             form.before.empty() ? sum : std::min<std::int64_t>(sum, INT32_MAX));
      }
    }
  }

  /// The same for the kept half of A, with its metadata in register 16.
  void deal_sparse_warp(const Product& form, std::size_t warp, std::size_t selector, Cells& given,
                        Cells& sums) {
    std::vector a = random_matrix(form.a, 16 * form.k);
    std::vector<std::int64_t> kept;
    // Of tf32, one in two is kept; of 4 bits, two pairs in four; else two in four.
    const std::size_t run = form.a.bits == 4 ? 2 : 1;
    const std::size_t places = form.a.bits == 32 ? 2 : 4;
    const std::size_t chunks = form.k / run / places;
    for (std::size_t chunk = 0; chunk < 16 * chunks; ++chunk) {
      const std::size_t first = random.between(0, places == 2 ? 1 : 2);
      const std::size_t second = places == 2 ? first : random.between(first + 1, 3);
      for (std::size_t i = 0; i < run * places; ++i) {
        std::int64_t& value = a[(chunk * run * places) + i];
        if (i / run == first || i / run == second) {
          kept.push_back(value);
        } else {
          value = 0;
        }
      }
      const std::size_t code = places == 2 ? 0b0100 + (first * 0b1010) : first + (4 * second);
      const auto [lane, nibble] =
          metadata_place(form, chunks, selector, chunk / chunks, chunk % chunks);
      given[(((warp * warp_lanes) + lane) * own_cells) + 16] |= code << (4 * nibble);
    }
    deal_warp(form, warp, a, kept, given, sums);
  }

  /// The lane and the nibble for a chunk of a row.
  static std::pair<std::size_t, std::size_t> metadata_place(const Product& form, std::size_t chunks,
                                                            std::size_t selector, std::size_t row,
                                                            std::size_t chunk) {
    const std::size_t first = (4 * (row % 8)) + (selector * chunks / 4);
    if (form.a.bits >= 16) return {first + (chunk / 4), (row / 8 * 4) + (chunk % 4)};
    return {first + (chunk / 8 * 2) + (row / 8), chunk % 8};
  }

  Random random{1};
};

INSTANTIATE_TEST_SUITE_P(, Matrices, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "vectorised" : "resumable"; });

TEST_P(Matrices, ProductsOfEveryShapeAndType) {
  for (const Product& form : all_products()) {
    Cells given(warps * warp_lanes * own_cells);
    Cells wanted = given;
    for (std::size_t warp = 0; warp < warps; ++warp) {
      const std::vector a = random_matrix(form.a, form.m * form.k);
      deal_warp(form, warp, a, a, given, wanted);
    }
    for (std::size_t cell = 0; cell < given.size(); ++cell) wanted[cell] |= given[cell];
    const std::size_t depth = form.k / 4 / form.a.per_register();
    const std::size_t sums = form.m / 4 / form.sum.per_register();
    const std::string instruction = fmt::format(
        "mma.sync.aligned.m{}n8k{}.row.col{}.{}.{}.{}.{}{} {}, {}, {}, {};", form.m, form.k,
        form.before, form.sum.name, form.a.name, form.b.name, form.sum.name, form.after,
        list(12, sums), list(0, depth * form.m / 8), list(4, depth), list(8, sums));
    EXPECT_TRUE(after(given, instruction, std::max<std::size_t>(form.a.bits, 32)) == wanted)
        << instruction;
  }
}

TEST_P(Matrices, SparseProductsOfEveryShapeAndSelector) {
  for (Product form : all_products()) {
    if (form.m != 16 || form.a.bits == 1) continue;
    const std::size_t registers = form.k / 2 / form.a.per_register();
    form.k *= 2;
    const std::size_t selectors = (form.a.bits >= 16 ? 8 : 4) / registers;
    for (std::size_t selector = 0; selector < selectors; ++selector) {
      Cells given(warps * warp_lanes * own_cells);
      Cells wanted = given;
      for (std::size_t warp = 0; warp < warps; ++warp)
        deal_sparse_warp(form, warp, selector, given, wanted);
      for (std::size_t cell = 0; cell < given.size(); ++cell) wanted[cell] |= given[cell];
      const std::size_t sums = 4 / form.sum.per_register();
      const std::string instruction = fmt::format(
          "mma.sp{}.sync.aligned.m16n8k{}.row.col{}.{}.{}.{}.{} {}, {}, {}, {}, %r16, {};",
          selector == 1 ? "::ordered_metadata" : "", form.k, form.before, form.sum.name,
          form.a.name, form.b.name, form.sum.name, list(12, sums), list(0, registers),
          list(4, registers), list(8, sums), selector);
      EXPECT_TRUE(after(given, instruction) == wanted) << instruction;
    }
  }
}

// For element i of a lane's fragment, the row and the column in its product.
using QuadPlace = std::pair<std::size_t, std::size_t>;
QuadPlace quad_line(std::size_t lane, std::size_t i, bool along_k) {
  const std::size_t upper = lane % warp_lanes < 16 ? 0 : 4;
  return along_k ? QuadPlace{(lane % 4) + upper, i} : QuadPlace{i + upper, lane % 4};
}
QuadPlace quad_sum(std::size_t lane, std::size_t i, const Number& type) {
  if (type.bits == 16) return quad_line(lane, i, true);
  return {(lane & 1) + (i & 2) + (lane % warp_lanes < 16 ? 0 : 4), (i & 4) + (lane & 2) + (i & 1)};
}

TEST_P(Matrices, FourSmallProductsAtOnce) {
  for (std::size_t form = 0; form < 12; ++form) {
    const bool a_by_rows = (form & 1) != 0;
    const bool b_by_rows = (form & 2) != 0;
    const Number c_type = form < 8 ? as_f16 : as_f32;
    const Number d_type = form < 4 ? as_f16 : as_f32;
    const std::size_t products = 4 * warps;
    const std::vector a = random_matrix(as_f16, products * 32);
    const std::vector b = random_matrix(as_f16, products * 32);
    const std::vector c = random_matrix(as_f16, products * 64);
    Cells given(warps * warp_lanes * own_cells);
    Cells wanted = given;
    for (std::size_t thread = 0; thread < warps * warp_lanes; ++thread) {
      const std::size_t first = 8 * ((thread / warp_lanes * 4) + (thread / 4 % 4));
      const auto at = [&](const auto& matrix, QuadPlace place, std::size_t width) {
        return matrix[((first + place.first) * width) + place.second];
      };
      for (std::size_t i = 0; i < 8; ++i) {
        if (i < 4) deal(given, thread, 0, i, as_f16, at(a, quad_line(thread, i, a_by_rows), 4));
        if (i < 4) deal(given, thread, 2, i, as_f16, at(b, quad_line(thread, i, !b_by_rows), 4));
        deal(given, thread, 8, i, c_type, at(c, quad_sum(thread, i, c_type), 8));
        const auto [row, column] = quad_sum(thread, i, d_type);
        std::int64_t sum = at(c, {row, column}, 8);
        for (std::size_t k = 0; k < 4; ++k) sum += at(a, {row, k}, 4) * at(b, {column, k}, 4);
        deal(wanted, thread, 8, i, d_type, sum);
      }
      std::copy_n(&given[thread * own_cells], 4, &wanted[thread * own_cells]);
    }
    const std::string instruction =
        fmt::format("mma.sync.aligned.m8n8k4.{}.{}.{}.f16.f16.{} {}, {}, {}, {};",
                    a_by_rows ? "row" : "col", b_by_rows ? "row" : "col", d_type.name, c_type.name,
                    list(8, d_type.bits / 4), list(0, 2), list(2, 2), list(8, c_type.bits / 4));
    EXPECT_TRUE(after(given, instruction) == wanted) << instruction;
  }
}

TEST_P(Matrices, DoublesAreRoundedAsAsked) {
  Cells given(warps * warp_lanes * own_cells);
  for (std::size_t thread = 0; thread < given.size() / own_cells; ++thread) {
    given[thread * own_cells] = std::bit_cast<std::uint64_t>(thread % 4 == 0 ? 0x1p-40 : 0.0);
    given[(thread * own_cells) + 1] = as_f64.encoded(1);
  }
  for (const std::string mode : {"rn", "rz", "rm", "rp"}) {
    const Cells result = after(given,
                               "mma.sync.aligned.m8n8k4.row.col." + mode +
                                   ".f64.f64.f64.f64 {%r2, %r3}, %r0, %r0, {%r1, %r1};",
                               64);
    EXPECT_EQ(result[2], as_f64.encoded(1) + (mode == "rp" ? 1 : 0)) << mode;
  }
}

// Element (row, column) of matrix m holds 256m + 8row + column. Thread 8m + row stores that row,
// and thread t names the row of thread t ^ 7, so that the rows come out upside down.
TEST_P(Matrices, AreLoadedAndTransposed) {
  const auto pair = [](std::size_t matrix, std::size_t first, std::size_t second) {
    return ((256 * matrix) + first) | ((256 * matrix) + second) << 16;
  };
  Cells given(warps * warp_lanes * own_cells);
  for (std::size_t thread = 0; thread < warps * warp_lanes; ++thread) {
    for (std::size_t word = 0; word < 4; ++word)
      given[(thread * own_cells) + word] =
          pair(thread / 8, (8 * (thread % 8)) + (2 * word), (8 * (thread % 8)) + (2 * word) + 1);
  }
  const Cells result = after(given, R"(.shared .align 128 .b8 rows[1024]; .reg .b64 %generic, %wide;
    mov.u32 %at, rows; mad.lo.u32 %at, %t, 16, %at; st.shared.v4.b32 [%at], {%r0, %r1, %r2, %r3};
    bar.warp.sync -1; xor.b32 %at, %at, 112;
    ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%r4, %r5, %r6, %r7}, [%at];
    ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%r8, %r9}, [%at];
    cvta.shared.u64 %generic, rows; cvt.u64.u32 %wide, %at; add.u64 %generic, %generic, %wide;
    ldmatrix.sync.aligned.m8n8.x1.b16 {%r10}, [%generic];
    movmatrix.sync.aligned.m8n8.trans.b16 %r11, %r5;)");
  for (std::size_t thread = 0; thread < warps * warp_lanes; ++thread) {
    const std::size_t first = thread / warp_lanes * 4;
    const std::size_t group = thread % warp_lanes / 4;
    const std::size_t column = 2 * (thread % 4);
    const auto plain = [&](std::size_t matrix) {
      return pair(first + matrix, (8 * (7 - group)) + column, (8 * (7 - group)) + column + 1);
    };
    const auto turned = [&](std::size_t matrix) {
      return pair(first + matrix, (8 * (7 - column)) + group, (8 * (6 - column)) + group);
    };
    const auto own = std::span(result).subspan((thread * own_cells) + 4, 8);
    ASSERT_EQ(Cells(own.begin(), own.end()), (Cells{plain(0), plain(1), plain(2), plain(3),
                                                    turned(0), turned(1), plain(0), turned(1)}))
        << thread;
  }
}

}  // namespace
}  // namespace pitchwise::testing
