#include "ptx/race/run_list.hpp"

#include <cstring>

#include "base/bit_words.hpp"

namespace pitchwise::ptx {
namespace {

constexpr std::size_t long_run = 8;

std::size_t value_bytes(const EvenRun& run) {
  return std::min<std::size_t>(run.bytes, sizeof(std::uint32_t));
}

}  // namespace

// Marks the run's bytes as used. False if some were.
bool RunList::claim(const EvenRun& run) {
  std::uint64_t shared = 0;
  const bool is_dense = run.step == run.bytes;
  for (std::size_t index = 0; index < (is_dense ? 1U : run.count); ++index) {
    base::for_words(run.offset + (index * run.step),
                    std::uint64_t{run.bytes} * (is_dense ? run.count : 1U),
                    [&](std::uint64_t word, std::uint64_t mask) {
                      shared |= used_[word] & mask;
                      used_[word] |= mask;
                    });
  }
  return shared == 0;
}

bool RunList::add(const EvenRun& run, const std::uint32_t* values, const EpochLayout& layout) {
  // Beyond this, cells would be smaller.
  if (entries_.size() >= chunk_bytes / run.bytes / 2) return false;
  const auto is_by_same_threads = [&](const Entry& entry) {
    const EvenRun& other = entry.run;
    return std::tie(other.offset, other.step, other.count, other.bytes) ==
               std::tie(run.offset, run.step, run.count, run.bytes) &&
           layout.distance(other.first, run.first) == Distance::same_thread;
  };
  Entry* entry = nullptr;
  if (claim(run)) {
    // Long runs mostly go on to fill the chunk.
    if (entries_.empty() && run.count >= long_run)
      entries_.reserve(chunk_bytes / run.bytes / run.count);
    entry = &entries_.emplace_back();
  } else {
    // An access stands for its thread's earlier ones, but a read not for a write.
    const auto earlier = std::ranges::find_if(entries_, is_by_same_threads);
    if (earlier == entries_.end() || (earlier->values && values == nullptr)) return false;
    entry = &*earlier;
  }
  entry->run = run;
  if (values == nullptr) return true;
  const std::size_t width = value_bytes(run);
  if (!entry->values) {
    if (values_.empty() && run.count >= long_run) values_.reserve(chunk_bytes / run.bytes * width);
    entry->values = static_cast<std::uint16_t>(values_.size());
    values_.resize(values_.size() + (run.count * width));
  }
  std::uint8_t* const to = &values_[*entry->values];
  if (width == sizeof *values) {
    std::memcpy(to, values, run.count * width);
  } else {
    for (std::size_t byte = 0; byte < run.count * width; ++byte)
      to[byte] = static_cast<std::uint8_t>(width == 1 ? values[byte]
                                                      : values[byte / 2] >> (8 * (byte % 2)));
  }
  return true;
}

std::uint32_t RunList::value_at(const EvenRun& run, std::size_t start, std::size_t index) const {
  static_assert(std::endian::native == std::endian::little);
  std::uint32_t value = 0;
  std::memcpy(&value, &values_[start + (index * value_bytes(run))], value_bytes(run));
  return value;
}

unsigned RunList::narrowest_bytes() const {
  unsigned narrowest = chunk_bytes;
  for (const Entry& entry : entries_) narrowest = std::min<unsigned>(narrowest, entry.run.bytes);
  return narrowest;
}

}  // namespace pitchwise::ptx
