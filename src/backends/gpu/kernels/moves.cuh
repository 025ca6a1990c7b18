// One function for each Move. None touches a byte outside the entry's rows.
#pragma once

#include "box.cuh"

namespace pitchwise::gpu {

/// A thread's next accesses. All loads come before the first store, so that they overlap.
template <U32 Count>
struct Round {
  Ends at[Count];
  bool is_live[Count];

  template <class T, bool AllLive = false>
  INLINE void move() const {
    T values[Count] = {};  // else the assembler would keep registers for them through all loops
#pragma unroll
    for (U32 i = 0; i < Count; ++i) {
      if (AllLive || is_live[i]) load(values[i], at[i].src);
    }
#pragma unroll
    for (U32 i = 0; i < Count; ++i) {
      if (AllLive || is_live[i]) store(at[i].dst, values[i]);
    }
  }
};

template <class Box>
INLINE void move_units(const Box& box, const Share& share) {
  const U32 unit = box.form.unit;
#pragma unroll 1
  for (U32 first = share.begin + share.lane; first < share.end;
       first += items_in_flight * share.lanes) {
    Round<items_in_flight> round;
#pragma unroll
    for (U32 i = 0; i < items_in_flight; ++i) {
      round.is_live[i] = first + (i * share.lanes) < share.end;
      const U32 item = round.is_live[i] ? first + (i * share.lanes) : first;
      const U32 row = box.row_of(item);
      const U32 offset = (item - box.first_item_of(row)) << unit;
      const Ends at = box.row_at(row);
      round.at[i] = {at.src + offset, at.dst + offset};
    }
    if (unit == 4 && round.is_live[items_in_flight - 1]) {
      round.move<Vector, true>();
    } else if (unit == 4) {
      round.move<Vector>();
    } else if (unit == 3) {
      round.move<Unit<8>>();
    } else if (unit == 2) {
      round.move<Unit<4>>();
    } else if (unit == 1) {
      round.move<Unit<2>>();
    } else {
      round.move<Unit<1>>();
    }
  }
}

/// The bytes of a row that whole vectors can move. Fewer than 32 are left at each end.
struct Body {
  INLINE Body(const Ends& row, U32 width) {
    begin = (0 - low_of(row.dst)) % 16;
    skew = (low_of(row.src) + begin) % 16;
    if (skew > begin) begin += 16;
    const U32 reach = skew == 0 ? 16 : 32 - skew;
    end = begin + ((width - begin - reach) / 16 * 16) + 16;
  }

  U32 begin;
  U32 end;
  /// From the aligned address below a vector's source.
  U32 skew;
};

template <class Box>
INLINE void move_bodies(const Box& box, const Share& share) {
  constexpr U32 count = items_in_flight / 2;  // each takes two loads
#pragma unroll 1
  for (U32 first = share.begin + share.lane; first < share.end; first += count * share.lanes) {
    Vector low[count] = {};
    Vector high[count] = {};
    U64 to[count];
    U32 skew[count];
    bool is_live[count];
#pragma unroll
    for (U32 i = 0; i < count; ++i) {
      is_live[i] = first + (i * share.lanes) < share.end;
      const U32 item = is_live[i] ? first + (i * share.lanes) : first;
      const U32 row = box.row_of(item);
      const Ends at = box.row_at(row);
      const Body body(at, box.form.width);
      const U32 offset = body.begin + (16 * (item - box.first_item_of(row)));
      is_live[i] &= offset < body.end;
      to[i] = at.dst + offset;
      skew[i] = body.skew;
      const U64 from = at.src + (offset - body.skew);
      if (is_live[i]) {
        load(low[i], from);

        if (body.skew != 0) load(high[i], from + 16);
      }
    }
#pragma unroll
    for (U32 i = 0; i < count; ++i) {
      if (is_live[i]) store(to[i], realign(low[i], high[i], skew[i]));
    }
  }
}

/// The ends of the rows whose first item is in the share. A group takes a row, and moves its bytes
/// side by side.
template <class Box>
INLINE void move_row_ends(const Box& box, const Share& share) {
  constexpr U32 count = 32 / group_threads;
  const U32 lane = share.lane % group_threads;
  const U32 begin = share.begin == 0 ? 0 : box.row_of(share.begin - 1) + 1;
  const U32 end = box.row_of(share.end - 1) + 1;
#pragma unroll 1
  for (U32 row = begin + (share.lane / group_threads); row < end;
       row += share.lanes / group_threads) {
    const Ends at = box.row_at(row);
    const Body body(at, box.form.width);
    const Ends head{at.src + lane, at.dst + lane};
    const Ends tail{head.src + body.end, head.dst + body.end};
    Round<2 * count> round;
#pragma unroll
    for (U32 i = 0; i < count; ++i) {
      const U32 offset = i * group_threads;
      round.at[i] = {head.src + offset, head.dst + offset};
      round.is_live[i] = lane + offset < body.begin;
      round.at[count + i] = {tail.src + offset, tail.dst + offset};
      round.is_live[count + i] = lane + offset < box.form.width - body.end;
    }
    round.template move<Unit<1>>();
  }
}

/// The 16 bytes of a pattern from byte `phase`.
template <class Table>
INLINE Vector pattern_at(const Table& table, U32 bytes, U32 phase) {
  const U64 a = table[bytes + (phase / 8)];
  const U64 b = table[bytes + (phase / 8) + 1];
  const U64 c = table[bytes + (phase / 8) + 2];
  return realign({{low_of(a), high_of(a), low_of(b), high_of(b)}}, {{low_of(c), high_of(c), 0, 0}},
                 phase % 8);
}

/// Stores bytes `begin` to `end` of a vector.
INLINE void store_part(U64 at, const Vector& value, U32 begin, U32 end) {
#pragma unroll
  for (U32 i = 0; i < 4; ++i) {
    if (begin <= 4 * i && (4 * i) + 4 <= end) {
      store(at + (4 * i), Unit<4>{value.word[i]});
      continue;
    }
#pragma unroll 1
    for (U32 byte = begin > 4 * i ? begin : 4 * i; byte < least(end, (4 * i) + 4); ++byte) {
      store(at + byte, Unit<1>{value.word[i] >> (8 * (byte % 4))});
    }
  }
}

template <class Box>
INLINE void fill(const Box& box, const Share& share) {
  const U32 pattern = box.table.header().records + low_of(box.start.src);
  const Divisor element = divisor_from(box.table[pattern]);
  // Whole elements, enough to keep the position of an item that starts before its row positive.
  const U32 bias = element.value < 16 ? 16 * element.value : element.value;
#pragma unroll 1
  for (U32 item = share.begin + share.lane; item < share.end; item += share.lanes) {
    const U32 row = box.row_of(item);
    const U32 offset = 16 * (item - box.first_item_of(row));
    const U64 start = box.row_at(row).dst;
    const U32 before = low_of(start) % 16;
    if (offset >= before + box.form.width) continue;
    const U32 position = bias + offset - before;
    const Vector value =
        pattern_at(box.table, pattern + 1, position - (divide(position, element) * element.value));
    const U32 begin = offset == 0 ? before : 0;
    const U32 end = least(16, before + box.form.width - offset);
    if (end - begin == 16) {
      store(start - before + offset, value);
    } else {
      store_part(start - before + offset, value, begin, end);
    }
  }
}

/// A cell more in each row keeps a column's cells in different banks.
using Tile = U64[tile_x][tile_y + 1];

/// One tile: its corner, its strides in bytes, and how much of it lies in the entry.
struct TilePlace {
  Ends corner;
  Ends along_x;
  Ends along_y;
  U32 width;
  U32 height;
};

template <class T>
INLINE void turn(const TilePlace& place, Tile& tile) {
  const U32 thread = thread_index();
  T values[items_in_flight] = {};
#pragma unroll
  for (U32 i = 0; i < items_in_flight; ++i) {
    const U32 x = (thread + (i * block_threads)) / tile_y;
    const U32 y = thread % tile_y;
    if (x < place.width && y < place.height) {
      load(values[i], place.corner.src + (x * place.along_x.src) + (y * place.along_y.src));
    }
  }
#pragma unroll
  for (U32 i = 0; i < items_in_flight; ++i) {
    tile[(thread + (i * block_threads)) / tile_y][thread % tile_y] = values[i].bits;
  }
  __syncthreads();
#pragma unroll
  for (U32 i = 0; i < items_in_flight; ++i) {
    const U32 x = thread % tile_x;
    const U32 y = (thread + (i * block_threads)) / tile_x;
    if (x < place.width && y < place.height) {
      store(place.corner.dst + (x * place.along_x.dst) + (y * place.along_y.dst),
            T{static_cast<decltype(T::bits)>(tile[x][y])});
    }
  }
  __syncthreads();
}

/// For all threads of a block.
template <class Box>
INLINE void move_tile(const Box& box, U32 index, Tile& tile) {
  const auto per_element = [](const Stride& axis, long long elements) {
    return Ends{static_cast<U64>(static_cast<long long>(axis.src) / elements),
                static_cast<U64>(static_cast<long long>(axis.dst) / elements)};
  };
  const Stride outer = box.axis(1);
  const U32 rest = divide(index, box.inner.extent);
  const U32 x = tile_x * (index - (rest * box.inner.extent.value));
  const U32 y = tile_y * (rest - (divide(rest, outer.extent) * outer.extent.value));
  const U64 extents = box.table[box.shape + 1];
  const TilePlace place{box.row_at(index), per_element(box.inner, tile_x),
                        per_element(outer, tile_y), low_of(extents) - x, high_of(extents) - y};
  if (box.form.unit == 3) turn<Unit<8>>(place, tile);
  if (box.form.unit == 2) turn<Unit<4>>(place, tile);
  if (box.form.unit == 1) turn<Unit<2>>(place, tile);
  if (box.form.unit == 0) turn<Unit<1>>(place, tile);
}

}  // namespace pitchwise::gpu
