// What the manual's fragments take for granted. They are compiled, and not linked.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <cstdio>
#include <iostream>
#include <pitchwise/pitchwise.hpp>
#include <string>
#include <vector>

namespace given {

using namespace pitchwise;

struct Rgba {
  std::uint8_t red, green, blue, alpha;
};

extern Rgba black;
extern std::vector<Rgba> pixels, out;
extern View a, b, photo, tile, packed, table, cache;
extern std::vector<std::int64_t> slots, old_slots, new_slots;
extern double *grid, *message, *other_grid, *other_message, *field, *outgoing, *incoming;
extern std::size_t count, rows, width, first, *sizes;
extern std::ptrdiff_t pitch;
extern std::uint32_t done;
extern std::string ptx;

extern Device device;
extern Stream work;
extern Event cleared;
extern Buffer x, y;
extern Batch halo;
extern Plan plan, pack, unpack;

// The C calls take the driver's stream by the name that the C++ ones have for ours.
struct AnyStream : Stream {
  operator CUstream() const;
};
extern AnyStream stream;
extern CUstream cu_stream;
extern CUDA_MEMCPY2D descriptor;
extern CUDA_MEMCPY3D_BATCH_OP* ops;
extern CUdeviceptr *dsts, *srcs;
extern CUmemcpyAttributes attrs;
extern std::byte* device_pointer;
extern std::int64_t* device_indices;

void run_the_pipeline(const Device& device);
void exchange_messages();

}  // namespace given
