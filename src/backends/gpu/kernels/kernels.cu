// The entry points. table.hpp describes their parameters.
#include "entries.cuh"
#include "moves.cuh"

#ifndef __launch_bounds__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#endif

namespace pitchwise::gpu {

/// What a kernel can move. One that has only spans needs less code, and no shared memory.
enum class Content : U32 { spans, copies, all };

template <class Box>
INLINE void copy(const Box& box, const Share& share) {
  if (box.form.move == Move::units) return move_units(box, share);
  move_bodies(box, share);
  move_row_ends(box, share);
}

template <Content content, class Entries>
INLINE void run_task(const Entries& entries, U32 task) {
  // A copy, since a choice among the parameters' addresses would move them all to local memory.
  const Header header = entries.table.header();
  const U32 thread = thread_index();
  Piece piece{0, 0};
  U32 bits = block_bits;
  if (task < header.task_end[for_blocks]) {
    piece = entries.piece_of(task);
  } else {
    U32 end = 0;
    const auto take = [&](SizeClass size_class, U32 lane_bits) {
      bits = lane_bits;
      end = header.entry_end[size_class];
      piece.entry = header.entry_end[size_class - 1] + (thread >> bits) +
                    ((task - header.task_end[size_class - 1]) << (block_bits - bits));
    };
    if (task < header.task_end[for_warps]) {
      take(for_warps, warp_bits);
    } else if (task < header.task_end[for_groups]) {
      take(for_groups, group_bits);
    } else {
      take(for_threads, 0);
    }
    if (piece.entry >= end) return;
  }

  Entry entry;
  if (!entries.read(piece.entry, entry)) return;
  const auto share_of = [&](U32 items) {
    const U32 begin = piece.number * piece_items;
    return Share{begin, least(begin + piece_items, items), thread & ((1U << bits) - 1), 1U << bits};
  };
  if constexpr (content == Content::spans) {
    const Span span(entry);
    copy(span, share_of(span.items));
  } else {
    const Box box(entry, entries.table);
    if (entry.form.move < Move::tiles) {
      copy(box, share_of(box.items));
    } else if (content == Content::copies || entry.form.move == Move::tiles) {
      __shared__ Tile tile;
      move_tile(box, piece.number, tile);
    } else {
      fill(box, share_of(box.items));
    }
  }
}

template <Content content, class Entries>
INLINE void run_tasks(const Entries& entries) {
#pragma unroll 1
  for (U32 task = blockIdx.x; task < entries.table.header().tasks(); task += gridDim.x) {
    run_task<content>(entries, task);
  }
}

#define COPY_KERNEL extern "C" __global__ void __launch_bounds__(block_threads, 2)

COPY_KERNEL pitchwise_spans(const Parameters<few_words> parameters) {
  run_tasks<Content::spans>(Listed<AmongParameters<few_words>>{{parameters}});
}
COPY_KERNEL pitchwise_spans_many(const Parameters<many_words> parameters) {
  run_tasks<Content::spans>(Listed<AmongParameters<many_words>>{{parameters}});
}
COPY_KERNEL pitchwise_spans_table(const Header header) {
  run_tasks<Content::spans>(Listed<InMemory>{{header}});
}

COPY_KERNEL pitchwise_copy(const Parameters<few_words> parameters) {
  run_tasks<Content::all>(Listed<AmongParameters<few_words>>{{parameters}});
}
COPY_KERNEL pitchwise_copy_many(const Parameters<many_words> parameters) {
  run_tasks<Content::all>(Listed<AmongParameters<many_words>>{{parameters}});
}
COPY_KERNEL pitchwise_copy_table(const Header header) {
  run_tasks<Content::all>(Listed<InMemory>{{header}});
}

COPY_KERNEL pitchwise_block_spans(const BlockParameters parameters) {
  run_tasks<Content::spans>(Indexed{parameters});
}
// With two of its blocks on a multiprocessor, this one would spill.
extern "C" __global__ void __launch_bounds__(block_threads, 1)
    pitchwise_block_boxes(const BlockParameters parameters) {
  run_tasks<Content::copies>(Indexed{parameters});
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
