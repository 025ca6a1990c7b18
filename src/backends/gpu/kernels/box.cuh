// Finding an entry's rows. Span and Box have the same members.
#pragma once

#include "access.cuh"

namespace pitchwise::gpu {

INLINE Divisor divisor_from(U64 word) {
  return {low_of(word), high_of(word), bit_width(low_of(word) - 1)};
}

struct Ends {
  U64 src;
  U64 dst;
};

struct Entry {
  Ends start;
  Form form;
};

/// An entry of one row.
struct Span : Entry {
  INLINE explicit Span(const Entry& entry) : Entry(entry), items(form.row_items()) {}

  INLINE U32 row_of(U32 /*item*/) const { return 0; }
  INLINE U32 first_item_of(U32 /*row*/) const { return 0; }
  INLINE Ends row_at(U32 /*row*/) const { return start; }

  U32 items;
};

struct Stride {
  Divisor extent;
  U64 src;
  U64 dst;

  INLINE Ends moved(const Ends& at, U32 steps) const {
    return {at.src + (steps * src), at.dst + (steps * dst)};
  }
  /// Moves `at` by the lowest digit of `index`, and returns the others.
  INLINE U32 step(U32 index, Ends& at) const {
    const U32 rest = divide(index, extent);
    at = moved(at, index - (rest * extent.value));
    return rest;
  }
};

/// Any entry. What a pitched copy needs stays in registers, and further axes in the table.
template <class Table>
struct Box : Entry {
  INLINE Box(const Entry& entry, const Table& from) : Entry(entry), table(from) {
    if (form.shape == 0) {
      items = form.row_items();
      return;
    }
    shape = table.header().records + form.shape - 1;
    const U64 counts = table[shape];
    items = low_of(counts);
    row = divisor_from(table[shape + 1]);
    inner = axis(0);
    rank = high_of(counts);
    if (rank == 2) slice = {axis(1).src, axis(1).dst};
  }

  INLINE Stride axis(U32 index) const {
    const U32 at = shape + 2 + (index * axis_words);
    return {divisor_from(table[at]), table[at + 1], table[at + 2]};
  }

  INLINE U32 row_of(U32 item) const { return divide(item, row); }
  INLINE U32 first_item_of(U32 index) const { return index * row.value; }
  INLINE Ends row_at(U32 index) const {
    if (rank <= 1) return inner.moved(start, index);
    Ends at = start;
    index = inner.step(index, at);
    if (rank == 2) return {at.src + (index * slice.src), at.dst + (index * slice.dst)};
#pragma unroll 1
    for (U32 next = 1; index != 0; ++next) index = axis(next).step(index, at);
    return at;
  }

  const Table& table;
  U32 items = 0;
  U32 shape = 0;
  U32 rank = 0;
  // A lone row is endless, so that every item falls in it.
  Divisor row = {1U << 31, 0, 31};
  Stride inner = {};
  Ends slice = {};
};

/// The items that some threads move together, and this thread's place among them.
struct Share {
  U32 begin;
  U32 end;
  U32 lane;
  U32 lanes;
};

}  // namespace pitchwise::gpu
