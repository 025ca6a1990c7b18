// Gathering and scattering by lists of indices.
#pragma once

#include <cstdint>
#include <optional>
#include <pitchwise/export.hpp>
#include <pitchwise/view.hpp>
#include <span>

namespace pitchwise {

/// Steps of a view's first axis: those that `indices` lists or, without that, all in turn.
struct Blocks {
  View view;
  std::optional<std::span<const std::int64_t>> indices = {};
};

/// For Stream::copy_blocks(). Later releases may add members.
struct BlockOptions {
  /// An index of -1, on either side, leaves its position out.
  bool skip_missing = false;
};

/// Copies each block of `from` to the block of `to` at the same position. Both have as many blocks,
/// of one shape and element size. Indices count from 0, and those of `to` may not repeat. They
/// must not change during the call, unless by the copy itself.
/// In all else it is as copy(): ends may overlap, and Error is thrown before anything is written.
PITCHWISE_API void copy_blocks(const Blocks& from, const Blocks& to);

}  // namespace pitchwise
