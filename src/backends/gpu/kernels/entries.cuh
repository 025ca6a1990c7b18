// Where a kernel finds its entries: listed in a table, or numbered by a block table.
#pragma once

#include "box.cuh"

namespace pitchwise::gpu {

/// An entry for blocks, and one of its pieces.
struct Piece {
  U32 entry;
  U32 number;
};

template <U32 Words>
struct AmongParameters {
  const Parameters<Words>& parameters;

  INLINE const Header& header() const { return parameters.header; }
  INLINE U64 operator[](U32 index) const { return parameters.words[index]; }
};

struct InMemory {
  const Header& parameters;

  INLINE const Header& header() const { return parameters; }
  INLINE U64 operator[](U32 index) const {
    return load_constant(parameters.table + (U64{index} * 8));
  }
};

template <class Table>
struct Listed {
  Table table;

  /// Each entry has at least one piece, which narrows the search.
  INLINE Piece piece_of(U32 task) const {
    const Header& header = table.header();
    const U32 spare = header.task_end[for_blocks] - header.entry_end[for_blocks];
    if (spare == 0) return {task, 0};
    U32 low = task > spare ? task - spare : 0;
    U32 high = least(task, header.entry_end[for_blocks] - 1);
    while (low < high) {
      const U32 middle = (low + high + 1) / 2;
      if (table[header.first_pieces + middle] <= task) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return {low, low == 0 ? task : task - low_of(table[header.first_pieces + low])};
  }

  /// False if there is nothing to move.
  INLINE bool read(U32 number, Entry& entry) const {
    const U32 at = number * entry_words;
    entry = {{table[at] + table.header().src_shift, table[at + 1] + table.header().dst_shift},
             Form::from(table[at + 2])};
    return true;
  }
};

struct Indexed {
  const BlockParameters& parameters;
  AmongParameters<32> table{parameters.first};

  INLINE Piece piece_of(U32 task) const {
    const U32 entry = divide(task, parameters.pieces_each);
    return {entry, task - (entry * parameters.pieces_each.value)};
  }

  INLINE bool read(U32 number, Entry& entry) const {
    const auto index_in = [&](const IndexList& list) {
      return list.address != 0 ? load_constant(list.address + (U64{number} * 8)) : number;
    };
    const U64 from = index_in(parameters.from);
    const U64 to = index_in(parameters.to);
    if (from >= parameters.from.blocks || to >= parameters.to.blocks) {
      const auto passes = [&](U64 index, const IndexList& list) {
        return index < list.blocks || (index == ~U64{0} && parameters.skips_missing != 0);
      };
      if (!passes(from, parameters.from) || !passes(to, parameters.to)) asm volatile("trap;");
      return false;
    }

    entry = {{table[0] + (from * parameters.from.pitch), table[1] + (to * parameters.to.pitch)},
             Form::from(table[2])};
    return true;
  }
};

}  // namespace pitchwise::gpu
