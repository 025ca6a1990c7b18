// What most programs do: the C library, once for each row.
#include <cstring>

#include "harness/implementation.hpp"

namespace bench {
namespace {

// Calls body(thread) on each thread.
template <class Body>
void in_parallel(std::size_t threads, const Body& body) {
  if (threads == 1) return body(0);
#pragma omp parallel for schedule(static) num_threads(threads)
  for (std::size_t thread = 0; thread < threads; ++thread) body(thread);
}

// Each thread takes an equal part of every box: some of its rows, or part of its only one.
template <class Row>
Runner by_rows(const Workload& workload, std::size_t threads, const std::byte* src, std::byte* dst,
               Row row) {
  return repeating([=, &workload] {
    in_parallel(threads, [&](std::size_t thread) {
      for (const Box& box : workload.boxes) {
        const auto part = [&](std::size_t count, std::size_t index) {
          return index == threads ? count : count / threads * index;
        };
        if (box.dims.empty()) {
          const std::size_t unit = std::max<std::size_t>(1, workload.fill_size);
          const std::size_t begin = part(box.width / unit, thread) * unit;
          const std::size_t end = part(box.width / unit, thread + 1) * unit;
          row(dst + box.to + begin, src + box.from + begin, end - begin);
          continue;
        }
        box.for_rows(part(box.rows(), thread), part(box.rows(), thread + 1),
                     [=, width = box.width](std::ptrdiff_t from, std::ptrdiff_t to) {
                       row(dst + to, src + from, width);
                     });
      }
    });
  });
}

// A 2D copy, with nothing between the loop and memcpy.
struct Copy2D {
  const std::byte* src;
  std::byte* dst;
  std::size_t width;
  Dim rows;

  void operator()() const {
    const std::byte* from = src;
    std::byte* to = dst;
    const std::size_t bytes = width;
    const Dim each = rows;
    for (std::ptrdiff_t row = 0; row < static_cast<std::ptrdiff_t>(each.extent); ++row) {
      std::memcpy(to + (row * each.to), from + (row * each.from), bytes);
    }
  }
};

// Each thread takes an equal number of whole boxes.
Runner by_boxes(const Workload& workload, std::size_t threads, const std::byte* src,
                std::byte* dst) {
  std::vector<Copy2D> copies;
  copies.reserve(workload.boxes.size());
  for (const Box& box : workload.boxes) {
    copies.push_back(
        {src + box.from, dst + box.to, box.width, box.dims.empty() ? Dim{1, 0, 0} : box.dims[0]});
  }
  if (copies.size() == 1) return repeating(copies.front());
  return repeating([copies, threads] {
    in_parallel(threads, [&](std::size_t thread) {
      const std::size_t end = copies.size() * (thread + 1) / threads;
      for (std::size_t i = copies.size() * thread / threads; i < end; ++i) copies[i]();
    });
  });
}

template <class T>
Runner filling(const Workload& workload, std::size_t threads, const std::byte* src,
               std::byte* dst) {
  T value;
  std::memcpy(&value, src, sizeof(T));
  return by_rows(workload, threads, src, dst,
                 [value](std::byte* to, const std::byte* /*from*/, std::size_t bytes) {
                   std::fill_n(reinterpret_cast<T*>(to), bytes / sizeof(T), value);
                 });
}

Runner bind(const Workload& workload, std::size_t threads, const std::byte* src, std::byte* dst) {
  if (workload.fill_size == 1) return filling<unsigned char>(workload, threads, src, dst);
  if (workload.fill_size == 4) return filling<std::uint32_t>(workload, threads, src, dst);
  if (workload.fill_size == 8) return filling<std::uint64_t>(workload, threads, src, dst);
  const bool flat =
      std::ranges::all_of(workload.boxes, [](const Box& box) { return box.dims.size() <= 1; });
  if (flat && (threads == 1 || workload.boxes.size() >= 8 * threads)) {
    return by_boxes(workload, threads, src, dst);
  }
  return by_rows(workload, threads, src, dst,
                 [](std::byte* to, const std::byte* from, std::size_t bytes) {
                   std::memcpy(to, from, bytes);
                 });
}

}  // namespace

Implementation row_loop(std::size_t threads) {
  return {"row loop", threads, [threads](const Workload& workload) -> Binder {
            return [threads, &workload](const std::byte* src, std::byte* dst) {
              return bind(workload, threads, src, dst);
            };
          }};
}

}  // namespace bench
