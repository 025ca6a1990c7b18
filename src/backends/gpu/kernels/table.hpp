// What the host and the kernels share: the table that describes a batch, and a word's operations.
//
// A table is 64-bit words. In order:
//   entries       3 words each: source, destination, Form. They stand in the order of
//                 their SizeClass.
//   first pieces  for each entry for blocks, the number of pieces before it
//   records       shapes, which like entries share, and the patterns of fills
// A shape is (items, rank), then the Divisor of a row's items, then for each axis the Divisor of
// its extent and its two strides. A pattern is the Divisor of an element's size, then its bytes,
// repeated for 24 more.
#pragma once

#ifdef __CUDACC__
#define PITCHWISE_EVERYWHERE __host__ __device__ __forceinline__
#elif defined(__CUDA__)
#define PITCHWISE_EVERYWHERE __attribute__((host, device, always_inline)) inline
#else
#define PITCHWISE_EVERYWHERE inline
#endif

namespace pitchwise::gpu {

using U32 = unsigned;
using U64 = unsigned long long;

/// Who moves an entry. Entries for blocks are cut into pieces, so all get about as many bytes. A
/// group is a part of a warp.
enum SizeClass : U32 { for_blocks, for_warps, for_groups, for_threads, size_classes };

/// The threads of each, as powers of two.
constexpr U32 block_bits = 9;
constexpr U32 warp_bits = 5;
constexpr U32 group_bits = 3;
constexpr U32 block_threads = 1U << block_bits;
constexpr U32 group_threads = 1U << group_bits;
/// A thread loads so many items before it stores any.
constexpr U32 items_in_flight = 4;
/// A block takes one piece of an entry at a time.
constexpr U32 piece_items = block_threads * items_in_flight;
/// A tile's elements along the axis that is contiguous in the destination, and in the source.
constexpr U32 tile_x = 64;
constexpr U32 tile_y = piece_items / tile_x;

constexpr U32 entry_words = 3;
constexpr U32 axis_words = 3;
constexpr U32 pattern_overhang = 24;
/// Records are numbered in 30 bits, and tasks in 31.
constexpr U32 most_table_words = 1U << 30;
constexpr U32 most_pieces = 1U << 30;

/// How an entry's bytes move, and so what an item of it is.
enum class Move : U32 {
  /// An aligned unit of 1 << unit bytes.
  units,
  /// 16 aligned bytes of the destination, cut from two aligned loads. The ends of a row, for which
  /// those would reach outside it, go byte by byte. Rows have at least 64 bytes.
  shifted,
  /// A tile of elements of 1 << unit bytes. The first two axes count tiles, and in place of the
  /// row's Divisor stand their extents in elements.
  tiles,
  /// 16 aligned bytes of the destination, or those of them that lie in the row. In place of the
  /// source stands the number of a pattern.
  fill,
};

/// The third word of an entry.
struct Form {
  U32 width;
  Move move;
  U32 unit;
  /// 1 + the number of its shape among the records' words, or 0 for one row.
  U32 shape;

  PITCHWISE_EVERYWHERE U64 packed() const {
    return width | U64{unit} << 29 | U64{static_cast<U32>(move)} << 32 | U64{shape} << 34;
  }
  PITCHWISE_EVERYWHERE static Form from(U64 word) {
    return {static_cast<U32>(word) & most_width, static_cast<Move>(word >> 32 & 3),
            static_cast<U32>(word) >> 29, static_cast<U32>(word >> 34)};
  }

  /// Not for tiles. A fill's rows start up to (1 << unit) short of 16 bytes into their first item.
  PITCHWISE_EVERYWHERE U32 row_items() const {
    if (move == Move::fill) return (width + 31 - (1U << unit)) / 16;
    return width >> (move == Move::shifted ? 4 : unit);
  }

  static constexpr U32 most_width = (1U << 29) - 1;
};

PITCHWISE_EVERYWHERE U64 pair_of(U32 low, U32 high) { return low | U64{high} << 32; }
PITCHWISE_EVERYWHERE U32 low_of(U64 word) { return static_cast<U32>(word); }
PITCHWISE_EVERYWHERE U32 high_of(U64 word) { return static_cast<U32>(word >> 32); }

/// Divides numbers below 2^31 by a multiplication. In a table it is (value, magic).
struct Divisor {
  U32 value;
  U32 magic;
  /// The bits of value - 1.
  U32 shift;
};

/// How the parameter of a copy kernel starts.
struct Header {
  /// Where the table is, or 0 if it follows among the parameters.
  U64 table;
  /// Added to every source, and to every destination.
  U64 src_shift;
  U64 dst_shift;
  /// Where each SizeClass ends among the entries, and among the tasks. A task is what one block
  /// does at a time: a piece, or an entry for each of its warps, groups or threads.
  U32 entry_end[size_classes];
  U32 task_end[size_classes];
  /// Where those parts of the table start, in words.
  U32 first_pieces;
  U32 records;

  PITCHWISE_EVERYWHERE U32 tasks() const { return task_end[for_threads]; }
};

/// A launch costs more the more parameters it has, so there are two sizes. Every driver takes 4
/// KiB.
constexpr U32 few_words = 24;
constexpr U32 many_words = (4096 - sizeof(Header)) / sizeof(U64);

template <U32 Words>
struct Parameters {
  Header header;
  U64 words[Words];
};

/// One side of a block table.
struct IndexList {
  /// Of 64-bit numbers, or 0 if the blocks come in turn.
  U64 address;
  U64 pitch;
  /// Any other index stops the kernel.
  U64 blocks;
};

/// The table has one entry, for block 0 of both sides. The header counts one for each position in
/// the lists.
struct BlockParameters {
  Parameters<32> first;
  IndexList from;
  IndexList to;
  /// For entries for blocks.
  Divisor pieces_each;
  /// If not 0, an index of -1 leaves its position out.
  U32 skips_missing;
};

/// The runtime's Wait::Until and Write::By, in their order.
enum class Condition : U32 { reached, at_least, equal, common_bit, common_zero };
enum class Change : U32 { assigning, adding, anding, oring };

/// The parameter of the kernels that wait for a word or change it.
struct WordOperation {
  U64 address;
  U64 value;
  /// No wider than the word, as is the value.
  U64 mask;
  U32 size;
  /// A Condition or a Change.
  U32 kind;

  PITCHWISE_EVERYWHERE bool is_met_by(U64 whole) const {
    const U64 word = whole & mask;
    switch (static_cast<Condition>(kind)) {
      case Condition::reached:
        return ((word - value) >> ((8 * size) - 1) & 1) == 0;
      case Condition::at_least:
        return word >= value;
      case Condition::equal:
        return word == value;
      case Condition::common_bit:
        return (word & value) != 0;
      case Condition::common_zero:
        break;
    }
    return (~(word | value) & mask) != 0;
  }

  PITCHWISE_EVERYWHERE U64 applied_to(U64 word) const {
    switch (static_cast<Change>(kind)) {
      case Change::adding:
        return word + value;
      case Change::anding:
        return word & value;
      case Change::oring:
        return word | value;
      case Change::assigning:
        break;
    }
    return value;
  }
};

}  // namespace pitchwise::gpu
