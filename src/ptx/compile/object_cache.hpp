// Machine code on disk, so that a kernel is compiled once and not in each process. Whatever goes
// wrong here costs time and nothing else. Use it under the CompilerLock.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pitchwise::ptx {

/// The place of one object file in the cache.
class CacheEntry {
 public:
  /// `recipe` is all that the object depends on. Throws Error if PITCHWISE_CACHE_SIZE is no size.
  explicit CacheEntry(std::string_view recipe);

  /// Nothing if it is not there, or is damaged.
  [[nodiscard]] std::optional<std::string> load() const;
  /// Drops the entries that have gone unused the longest, to keep the cache within its size.
  void store(std::string_view object) const;

 private:
  [[nodiscard]] std::string checksum_of(std::string_view object) const;

  /// Empty if there is no cache.
  std::filesystem::path file_;
  std::size_t shard_bytes_ = 0;
};

}  // namespace pitchwise::ptx
