// The entry points. table.hpp describes their parameters.
#include "moves.cuh"

#ifndef __launch_bounds__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#endif

namespace pitchwise::gpu {

/// The entry for blocks that a piece belongs to. Each has at least one, which narrows the search.
template <class Table>
INLINE U32 entry_of_piece(const Table& table, const Header& header, U32 piece) {
  const U32 spare = header.pieces - header.block_entries;
  U32 low = piece > spare ? piece - spare : 0;
  U32 high = least(piece, header.block_entries - 1);
  while (low < high) {
    const U32 middle = (low + high + 1) / 2;
    if (table[table.first_pieces() + middle] <= piece) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

/// A task is a piece of a large entry, an entry for each warp, or one for each thread.
template <U32 Words>
INLINE void run_task(const Parameters<Words>& parameters, U32 task, Tile& tile) {
  const Header& header = parameters.header;
  const Table<Words> table{parameters};
  U32 entry = 0;
  U32 piece = 0;
  U32 lanes = block_threads;
  if (task < header.pieces) {
    entry = entry_of_piece(table, header, task);
    piece = task - low_of(table[table.first_pieces() + entry]);
    if (Form::from(table[(entry * entry_words) + 2]).move == Move::tiles) {
      return move_tile(Box<Table<Words>>(table, entry, header), piece, tile);
    }
  } else if (const U32 small = task - header.pieces; small < header.warp_tasks()) {
    lanes = warp_threads;
    entry = header.block_entries + (small * block_warps) + (threadIdx.x / warp_threads);
    if (entry >= header.block_entries + header.warp_entries) return;
  } else {
    lanes = 1;
    entry = header.block_entries + header.warp_entries +
            ((small - header.warp_tasks()) * block_threads) + threadIdx.x;
    if (entry >= header.entries()) return;
  }

  const Box<Table<Words>> box(table, entry, header);
  const Share share{piece * piece_items, least((piece + 1) * piece_items, box.items),
                    threadIdx.x & (lanes - 1), lanes};
  if (box.form.move == Move::units) {
    move_units(box, share);
  } else if (box.form.move == Move::shifted) {
    move_bodies(box, share);
    move_row_ends(box, share);
  } else {
    fill(box, share);
  }
}

template <U32 Words>
INLINE void run_tasks(const Parameters<Words>& parameters) {
  __shared__ Tile tile;
#pragma unroll 1
  for (U32 task = blockIdx.x; task < parameters.header.tasks(); task += gridDim.x) {
    run_task(parameters, task, tile);
  }
}

extern "C" __global__ void __launch_bounds__(block_threads, 2)
    pitchwise_copy(const Parameters<few_words> parameters) {
  run_tasks(parameters);
}

extern "C" __global__ void __launch_bounds__(block_threads, 2)
    pitchwise_copy_many(const Parameters<many_words> parameters) {
  run_tasks(parameters);
}

INLINE U64 load_word(const WordOperation& operation) {
  U64 wide = 0;
  U32 narrow = 0;
  if (operation.size == 8) {
    asm volatile("ld.acquire.sys.u64 %0, [%1];" : "=l"(wide) : "l"(operation.address) : "memory");
  } else {
    asm volatile("ld.acquire.sys.u32 %0, [%1];" : "=r"(narrow) : "l"(operation.address) : "memory");
  }
  return wide | narrow;
}

/// Returns what the word held, and replaces it if that was `expected`.
INLINE U64 swap_word(const WordOperation& operation, U64 expected, U64 desired) {
  U64 wide = 0;
  U32 narrow = 0;
  if (operation.size == 8) {
    asm volatile("atom.acq_rel.sys.cas.b64 %0, [%1], %2, %3;"
                 : "=l"(wide)
                 : "l"(operation.address), "l"(expected), "l"(desired)
                 : "memory");
  } else {
    asm volatile("atom.acq_rel.sys.cas.b32 %0, [%1], %2, %3;"
                 : "=r"(narrow)
                 : "l"(operation.address), "r"(low_of(expected)), "r"(low_of(desired))
                 : "memory");
  }
  return wide | narrow;
}

// These two run as one thread, for what the driver's own stream operations cannot express.

extern "C" __global__ void pitchwise_wait(const WordOperation operation) {
  while (!operation.is_met_by(load_word(operation))) asm volatile("nanosleep.u32 200;");
}

extern "C" __global__ void pitchwise_change(const WordOperation operation) {
  U64 seen = load_word(operation);
  U64 expected = 0;
  do {
    expected = seen;
    seen = swap_word(operation, expected, operation.applied_to(expected));
  } while (seen != expected);
}

}  // namespace pitchwise::gpu
