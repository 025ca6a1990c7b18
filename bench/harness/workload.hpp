// A benchmark case, described so that any library can run it.
#pragma once

#include <cstddef>
#include <optional>
#include <pitchwise/pitchwise.hpp>
#include <string>
#include <vector>

namespace bench {

/// One dimension of a box; strides are in bytes.
struct Dim {
  std::size_t extent;
  std::ptrdiff_t from;
  std::ptrdiff_t to;
};

/// A box as the vendors' 3D copies describe it.
struct Pitched {
  struct End {
    std::size_t pitch;
    /// Rows from slice to slice.
    std::size_t height;
  };

  std::size_t height;
  std::size_t depth;
  End from;
  End to;
};

/// Rows of `width` bytes, at offsets into the source and the destination. Outermost `dims` first.
struct Box {
  std::size_t from;
  std::size_t to;
  std::size_t width;
  std::vector<Dim> dims;

  [[nodiscard]] std::size_t rows() const;
  [[nodiscard]] Box reversed() const;
  /// Nothing if no pitched copy has these strides.
  [[nodiscard]] std::optional<Pitched> pitched() const;
  [[nodiscard]] pitchwise::Copy views(const std::byte* src, std::byte* dst) const;

  /// Calls visit(source offset, destination offset) for rows `begin` to `end`.
  template <class Visit>
  void for_rows(std::size_t begin, std::size_t end, const Visit& visit) const {
    const Dim inner = dims.empty() ? Dim{1, 0, 0} : dims.back();
    while (begin < end) {
      auto [source, destination] = offsets_of(begin);
      const std::size_t stop = std::min(end, begin + inner.extent - (begin % inner.extent));
      for (; begin < stop; ++begin, source += inner.from, destination += inner.to) {
        visit(source, destination);
      }
    }
  }

  [[nodiscard]] std::pair<std::ptrdiff_t, std::ptrdiff_t> offsets_of(std::size_t row) const;
};

enum class Cache : std::uint8_t {
  cold,      ///< every run is on other memory
  reused,    ///< every run is on the same memory
  read_back  ///< likewise, and the whole destination is read after each, within the timing
};

/// Where a GPU finds the two ends; nothing stands for pageable memory.
struct Route {
  std::optional<pitchwise::Memory> from = pitchwise::Memory::device;
  std::optional<pitchwise::Memory> to = pitchwise::Memory::device;
};

struct Workload {
  std::string group;
  std::string name;
  std::vector<Box> boxes;
  Cache cache = Cache::cold;
  /// If not 0, the boxes are filled with this many bytes from the start of the source.
  std::size_t fill_size = 0;
  Route route = {};

  [[nodiscard]] std::size_t payload() const;
  /// Whether it is several boxes, each of them contiguous.
  [[nodiscard]] bool is_spans() const;
  [[nodiscard]] pitchwise::Batch batch(const std::byte* src, std::byte* dst) const;
  /// Bytes that the source, and the destination, must hold.
  [[nodiscard]] std::pair<std::size_t, std::size_t> buffer_sizes() const;
};

/// The standard cases. `shrink` divides the payload of the large ones.
std::vector<Workload> standard_workloads(std::size_t shrink);

/// Keeps those whose group is one of `texts`, or whose name contains one; all if there are none.
/// Throws std::invalid_argument if nothing is left.
void keep_matching(std::vector<Workload>& workloads, const std::vector<std::string>& texts);

}  // namespace bench
