// The checks that copy_blocks() and Stream::copy_blocks() share. They throw Error.
#pragma once

#include <pitchwise/blocks.hpp>

#include "cpu/indices.hpp"
#include "plan/region.hpp"

namespace pitchwise::api {

/// How many positions both sides have.
std::size_t count_of(const Blocks& from, const Blocks& to);

/// The copy from block 0 to block 0, which is empty if `count` is 0.
plan::Region lower_block(const View& from, const View& to, std::size_t count);

/// These pass over -1 if `skips_missing`.
void check_sources(cpu::Indices indices, std::size_t extent, bool skips_missing = false);
void check_destinations(cpu::Indices indices, std::size_t extent, bool skips_missing = false);

bool are_the_same(const View& a, const View& b);
/// Whether a byte of any block of `from` may be one of any block of `to`.
bool may_overlap(const View& from, const View& to);
/// The same for the blocks that are listed, by indices of the host's that have been checked.
bool may_overlap(const Blocks& from, const Blocks& to);

}  // namespace pitchwise::api
