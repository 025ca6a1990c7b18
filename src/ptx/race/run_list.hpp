// The shadow of a chunk of global memory in which no byte has been used by two threads. That is how
// most of a kernel's output is used, and it takes far less room and time than a cell for each
// element.
#pragma once

#include <span>

#include "ptx/race/epoch.hpp"

namespace pitchwise::ptx {

inline constexpr std::size_t chunk_bytes = 1024;

/// Plain accesses by one instruction of neighbouring threads, at equal steps within a chunk.
struct EvenRun {
  Epoch first;
  std::uint16_t offset;
  std::uint16_t step;
  std::uint16_t count;
  std::uint8_t bytes;
};

class RunList {
 public:
  /// `values` is null for a read. Returns false, and adds nothing, if the chunk needs cells.
  bool add(const EvenRun& run, const std::uint32_t* values, const EpochLayout& layout);

  [[nodiscard]] unsigned narrowest_bytes() const;
  /// Calls visit(offset, bytes, epoch, value) for each access. Only a write has a value.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const Entry& entry : entries_) {
      const EvenRun& run = entry.run;
      const std::optional<std::uint16_t> values = entry.values;
      for (std::size_t index = 0; index < run.count; ++index) {
        visit(run.offset + (index * run.step), run.bytes, run.first + index,
              values ? std::optional(value_at(run, *values, index)) : std::nullopt);
      }
    }
  }

 private:
  struct Entry {
    EvenRun run;
    /// Where its values start in `values_`.
    std::optional<std::uint16_t> values;
  };

  [[nodiscard]] std::uint32_t value_at(const EvenRun& run, std::size_t start,
                                       std::size_t index) const;
  bool claim(const EvenRun& run);

  std::array<std::uint64_t, chunk_bytes / 64> used_{};
  std::vector<Entry> entries_;
  /// A hash is no wider than its value, so it takes no more bytes here.
  std::vector<std::uint8_t> values_;
};

}  // namespace pitchwise::ptx
