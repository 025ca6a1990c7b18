// Every threshold of the GPU back end. They follow others' published figures for the H100, which
// docs/gpu.md lists, and have not been tuned on a card. `pitchwise bench --device --sweep` measures
// those of the choice.
#pragma once

#include <cstddef>

namespace pitchwise::gpu::tuning {

// The choice between our kernel and the driver, for what crosses the link to the host.

struct LinkThresholds {
  /// From this size on, a piece goes to the copy engine.
  std::size_t large_piece_bytes;
  /// A pitched piece stays with the kernel unless its rows are this wide.
  std::size_t wide_row_bytes;
  /// Fewer small pieces than this are not worth a launch.
  std::size_t many_pieces;
};
inline constexpr LinkThresholds from_host{std::size_t{28} << 10, 1024, 16};
inline constexpr LinkThresholds to_host{0, 1024, 16};
/// So many multiprocessors keep enough bytes in flight to fill the link.
inline constexpr unsigned link_sms = 12;
/// Beyond this, the driver reads the sources that must be read during a call, so that no pinned
/// memory is kept for them.
inline constexpr std::size_t most_staged_bytes = std::size_t{16} << 20;

/// A single copy of no more bytes and rows is offered to the driver before anything is looked up.
inline constexpr std::size_t small_copy_bytes = 4096;
inline constexpr std::size_t small_copy_rows = 64;
/// From so many copies on, those for the legacy stream go round it, in a batch on another.
inline constexpr std::size_t bridged_copies = 6;

// Within the kernel.

/// Entries of up to so many accesses go to one thread, to a group, and to a warp.
inline constexpr std::size_t thread_items = 8;
inline constexpr std::size_t group_items = 32;
inline constexpr std::size_t warp_items = 512;
/// Spans all go to the threads that the largest needs, if that is at most so many times their mean.
inline constexpr std::size_t like_sizes = 2;
/// Rows this wide move 16 bytes at a time whatever their alignment. Those of aligned 8-byte words
/// gain less, and start at the second width.
inline constexpr std::size_t shifted_row_bytes = 64;
inline constexpr std::size_t shifted_word_row_bytes = 256;
/// A transposition goes through tiles if both of its axes are this long.
inline constexpr std::size_t tiled_extent = 16;
/// With no cap, blocks beyond these take turns within the launch.
inline constexpr unsigned blocks_per_sm = 64;

}  // namespace pitchwise::gpu::tuning
