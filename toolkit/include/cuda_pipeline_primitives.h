/* Asynchronous copies from global to shared memory. */
#pragma once

#include <cuda_awbarrier_primitives.h>

#ifdef PITCHWISE_HAS_DEVICE_CODE

/* `bytes` is 4, 8 or 16, and the last `zeros` of them are not read. */
PITCHWISE_DEVICE void __pipeline_memcpy_async(void* shared, const void* global, size_t bytes,
                                              size_t zeros = 0) {
  const size_t to = __cvta_generic_to_shared(shared);
  const unsigned taken = bytes - zeros;
#define PITCHWISE_COPY(size)                                                                  \
  asm volatile("cp.async.ca.shared.global [%0], [%1], " #size ", %2;" ::"l"(to), "l"(global), \
               "r"(taken)                                                                     \
               : "memory")
  if (bytes == 4) {
    PITCHWISE_COPY(4);
  } else if (bytes == 8) {
    PITCHWISE_COPY(8);
  } else if (bytes == 16) {
    PITCHWISE_COPY(16);
  } else {
    __trap();
  }
#undef PITCHWISE_COPY
}

PITCHWISE_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/* The instruction takes only a constant. Beyond 8, this waits for more than it must. */
PITCHWISE_DEVICE void __pipeline_wait_prior(size_t groups) {
#define PITCHWISE_WAIT(count)                                     \
  case count:                                                     \
    asm volatile("cp.async.wait_group " #count ";" ::: "memory"); \
    break
  switch (groups < 8 ? groups : 8) {
    PITCHWISE_WAIT(0);
    PITCHWISE_WAIT(1);
    PITCHWISE_WAIT(2);
    PITCHWISE_WAIT(3);
    PITCHWISE_WAIT(4);
    PITCHWISE_WAIT(5);
    PITCHWISE_WAIT(6);
    PITCHWISE_WAIT(7);
    PITCHWISE_WAIT(8);
  }
#undef PITCHWISE_WAIT
}

PITCHWISE_DEVICE void __pipeline_arrive_on(__mbarrier_t* barrier) {
  asm volatile("cp.async.mbarrier.arrive.b64 [%0];" ::"l"(barrier) : "memory");
}

#endif
