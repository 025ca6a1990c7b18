// Seeded random permutations of axes, beside a contiguous copy and oneDNN's reorder.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <oneapi/dnnl/dnnl.hpp>

#include "trial.hpp"

namespace bench {
namespace {

using pitchwise::View;

struct Permutation {
  std::size_t element;
  std::vector<std::size_t> shape;
  /// As in NumPy's transpose.
  std::vector<std::size_t> order;

  [[nodiscard]] std::size_t bytes() const {
    return std::accumulate(shape.begin(), shape.end(), element, std::multiplies());
  }

  [[nodiscard]] pitchwise::Copy ends(const std::uint8_t* src, std::uint8_t* dst) const {
    const View from = View::untyped(src, element, shape).permute(order);
    return {from, View::untyped(dst, element, from.shape())};
  }
};

// In two of three, the last two axes have 4 to 48 steps. No two axes stay neighbours, since those
// would be one.
Permutation random_permutation(std::mt19937_64& random, std::size_t rank, std::size_t element,
                               double bytes) {
  Permutation made{element, std::vector<std::size_t>(rank), std::vector<std::size_t>(rank)};
  std::iota(made.order.begin(), made.order.end(), 0);
  const auto are_neighbours = [](std::size_t a, std::size_t b) { return a + 1 == b; };
  while (std::ranges::adjacent_find(made.order, are_neighbours) != made.order.end()) {
    std::swap(made.order[random() % rank], made.order[random() % rank]);
  }
  const bool has_short_axes = random() % 3 != 0;
  double left = bytes / static_cast<double>(element);
  for (std::size_t axis = rank; axis-- > 0;) {
    const double even = std::pow(left, 1 / static_cast<double>(axis + 1));
    const double spread = axis == 0 ? 1 : 0.6 + (static_cast<double>(random() % 100) / 100);
    const bool is_short = has_short_axes && axis > 0 && axis + 2 >= rank;
    made.shape[axis] = is_short ? 4 + (random() % 45)
                                : std::max<std::size_t>(2, static_cast<std::size_t>(even * spread));
    left /= static_cast<double>(made.shape[axis]);
  }
  return made;
}

// An element that it has no type for is a last axis of two halves. Without AVX-512, its bf16 is
// hundreds of times slower than that, and changes NaNs.
Move with_onednn(const Permutation& permutation) {
  using dnnl::memory;
  const pitchwise::Copy ends = permutation.ends(nullptr, nullptr);
  const auto avx512 = static_cast<unsigned>(dnnl::cpu_isa::avx512_core);
  const bool has_bf16 = (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & avx512) == avx512;
  const bool is_halved = permutation.element == 8 || (permutation.element == 2 && !has_bf16);
  const auto scalar = static_cast<memory::dim>(permutation.element / (is_halved ? 2 : 1));
  const auto type = std::array{memory::data_type::u8, memory::data_type::bf16,
                               memory::data_type::f32}[static_cast<std::size_t>(scalar / 2)];
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  const auto memory_of = [&](const View& view) {
    memory::dims shape(view.shape().begin(), view.shape().end());
    memory::dims strides;
    for (const std::ptrdiff_t stride : view.strides()) strides.push_back(stride / scalar);
    if (is_halved) {
      shape.push_back(2);
      strides.push_back(1);
    }
    return memory({shape, type, strides}, engine, DNNL_MEMORY_NONE);
  };
  memory from = memory_of(ends.from);
  memory to = memory_of(ends.to);
  return [from, to, reorder = dnnl::reorder(from, to), stream = dnnl::stream(engine)](
             const std::uint8_t* src, std::uint8_t* dst) mutable {
    from.set_data_handle(const_cast<std::uint8_t*>(src));
    to.set_data_handle(dst);
    reorder.execute(stream, from, to);
    stream.wait();
  };
}

void time_size(std::string_view filter, const char* label, double bytes, bool is_cached,
               bool in_powers_of_two = false) {
  std::mt19937_64 random(1);
  std::vector<double> of_contiguous;
  std::vector<double> of_onednn;
  for (std::size_t index = 0; index < 40; ++index) {
    Permutation permutation =
        random_permutation(random, 2 + (index / 8), std::size_t{1} << (index % 4), bytes);
    if (in_powers_of_two) {
      for (std::size_t& extent : permutation.shape) extent = std::bit_floor(extent + (extent / 2));
    }
    const std::string name =
        fmt::format("{} B | ({}) | ({})", permutation.element, fmt::join(permutation.shape, ", "),
                    fmt::join(permutation.order, ", "));
    if (fmt::format("tensors of {}: {}", label, name).find(filter) == std::string::npos) continue;
    if (of_onednn.empty())
      fmt::print(
          "| Element | Shape | Axes | GB/s | Of a contiguous copy | Of oneDNN "
          "|\n|---|---|---|--:|--:|--:|\n");
    const std::size_t size = permutation.bytes();
    const Move contiguous = [size](const std::uint8_t* src, std::uint8_t* dst) {
      pitchwise::copy({View{src, {size}}, View{dst, {size}}});
    };
    const Rounds rounds =
        run_trial({size, size, std::bind_front(&Permutation::ends, permutation), is_cached},
                  {with_onednn(permutation)}, {contiguous});
    of_onednn.push_back(rounds.ratio(0, 1));
    of_contiguous.push_back(rounds.ratio(0, 2));
    fmt::print("| {} | {:.1f} | {:.2f} | {:.2f} |\n", name,
               static_cast<double>(size) / rounds.median_seconds(0) / 1e9, of_contiguous.back(),
               of_onednn.back());
  }
  if (of_onednn.empty()) return;
  fmt::print("\nTensors of {}, of a contiguous copy: {}\n", label, summary_of(of_contiguous, 0.4));
  fmt::print("Tensors of {}, of oneDNN: {}\n\n", label, summary_of(of_onednn, 1));
}

}  // namespace

void time_tensors(std::string_view filter) {
  time_size(filter, "1 MB", 1e6, true);
  time_size(filter, "powers of two", 1e6, true, true);
  time_size(filter, "200 MB", 2e8, false);
}

}  // namespace bench
