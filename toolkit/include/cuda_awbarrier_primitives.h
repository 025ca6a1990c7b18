/* Barriers in shared memory, at which a thread arrives first and waits later. */
#pragma once

#include <cuda_runtime.h>

typedef __UINT64_TYPE__ __mbarrier_t;
typedef __UINT64_TYPE__ __mbarrier_token_t;

#ifdef PITCHWISE_HAS_DEVICE_CODE

PITCHWISE_DEVICE unsigned __mbarrier_maximum_count() { return (1U << 20) - 1; }

PITCHWISE_DEVICE void __mbarrier_init(__mbarrier_t* barrier, unsigned count) {
  asm volatile("mbarrier.init.b64 [%0], %1;" ::"l"(barrier), "r"(count) : "memory");
}

PITCHWISE_DEVICE void __mbarrier_inval(__mbarrier_t* barrier) {
  asm volatile("mbarrier.inval.b64 [%0];" ::"l"(barrier) : "memory");
}

PITCHWISE_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) {
  __mbarrier_token_t token;
  asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");
  return token;
}

PITCHWISE_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
  __mbarrier_token_t token;
  asm volatile("mbarrier.arrive_drop.b64 %0, [%1];" : "=l"(token) : "l"(barrier) : "memory");
  return token;
}

PITCHWISE_DEVICE bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
  unsigned is_over;
  asm volatile(
      "{ .reg .pred over; mbarrier.test_wait.b64 over, [%1], %2; selp.u32 %0, 1, 0, over; }"
      : "=r"(is_over)
      : "l"(barrier), "l"(token)
      : "memory");
  return is_over != 0;
}

PITCHWISE_DEVICE unsigned __mbarrier_token_pending_count(__mbarrier_token_t token) {
  unsigned count;
  asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
  return count;
}

#endif
