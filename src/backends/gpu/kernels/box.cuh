// Reading a table, and finding an entry's rows.
#pragma once

#include "access.cuh"

namespace pitchwise::gpu {

template <U32 Words>
struct Table {
  const Parameters<Words>& parameters;

  INLINE U64 operator[](U32 index) const {
    const U64 start = parameters.header.table;
    return start != 0 ? load_constant(start + (U64{index} * 8)) : parameters.words[index];
  }
  INLINE U32 first_pieces() const { return parameters.header.entries() * entry_words; }
  INLINE U32 records() const { return first_pieces() + parameters.header.block_entries; }
};

INLINE Divisor divisor_from(U64 word) {
  return {low_of(word), high_of(word), bit_width(low_of(word) - 1)};
}

struct Ends {
  U64 src;
  U64 dst;
};

struct Stride {
  Divisor extent;
  U64 src;
  U64 dst;

  /// Moves `at` by the lowest digit of `index`, and returns the others.
  INLINE U32 step(U32 index, Ends& at) const {
    const U32 rest = extent.divide(index);
    const U32 steps = index - (rest * extent.value);
    at.src += steps * src;
    at.dst += steps * dst;
    return rest;
  }
};

/// One entry. Its first two axes, which are all that a pitched copy has, stay in registers.
template <class Table>
struct Box {
  INLINE Box(const Table& from, U32 entry, const Header& header) : table(from) {
    start = {table[entry * entry_words] + header.src_shift,
             table[(entry * entry_words) + 1] + header.dst_shift};
    form = Form::from(table[(entry * entry_words) + 2]);
    items = form.row_items();
    if (form.shape == 0) return;
    shape = table.records() + form.shape - 1;
    const U64 counts = table[shape];
    items = low_of(counts);
    row = divisor_from(table[shape + 1]);
    inner = axis(0);
    if (high_of(counts) > 1) outer = axis(1);
  }

  INLINE Stride axis(U32 index) const {
    const U32 at = shape + 2 + (index * axis_words);
    return {divisor_from(table[at]), table[at + 1], table[at + 2]};
  }

  INLINE Ends row_at(U32 index) const {
    Ends at = start;
    index = outer.step(inner.step(index, at), at);
#pragma unroll 1
    for (U32 next = 2; index != 0; ++next) index = axis(next).step(index, at);
    return at;
  }

  const Table& table;
  Ends start;
  Form form;
  U32 items;
  U32 shape = 0;
  // What an entry lacks is endless, so that every index falls in its first step.
  Divisor row = {1U << 31, 0, 31};
  Stride inner = {{1U << 31, 0, 31}, 0, 0};
  Stride outer = {{1U << 31, 0, 31}, 0, 0};
};

/// The items that some threads move together, and this thread's place among them.
struct Share {
  U32 begin;
  U32 end;
  U32 lane;
  U32 lanes;
};

}  // namespace pitchwise::gpu
