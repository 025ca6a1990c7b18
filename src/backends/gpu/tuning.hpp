// Every threshold of the GPU back end. They follow others' published figures for the H100, which
// docs/gpu.md lists, and have not been tuned on a card.
#pragma once

#include <cstddef>

namespace pitchwise::gpu::tuning {

// The choice between our kernel and the driver, for what crosses the link to the host.

/// From this size on, the copy engine moves a piece at the link's rate.
inline constexpr std::size_t large_piece_bytes = std::size_t{28} << 10;
/// The same holds for a pitched piece if its rows are this wide.
inline constexpr std::size_t wide_row_bytes = 1024;
/// Fewer small contiguous pieces than this are not worth a launch.
inline constexpr std::size_t many_pieces = 16;
/// So many multiprocessors keep enough bytes in flight to fill the link.
inline constexpr unsigned link_sms = 12;
/// Beyond this, the driver reads the sources that must be read during a call, so that no pinned
/// memory is kept for them.
inline constexpr std::size_t most_staged_bytes = std::size_t{16} << 20;

// Within the kernel.

/// Entries of up to so many accesses go to one thread, and to one warp.
inline constexpr std::size_t thread_items = 8;
inline constexpr std::size_t warp_items = 512;
/// Rows this wide move 16 bytes at a time whatever their alignment. Those of aligned 8-byte words
/// gain less, and start at the second width.
inline constexpr std::size_t shifted_row_bytes = 64;
inline constexpr std::size_t shifted_word_row_bytes = 256;
/// A transposition goes through tiles if both of its axes are this long.
inline constexpr std::size_t tiled_extent = 16;
/// With no cap, blocks beyond these take turns within the launch.
inline constexpr unsigned blocks_per_sm = 64;

}  // namespace pitchwise::gpu::tuning
