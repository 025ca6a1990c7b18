// Kernels for the tests of modules and launches, in the native API and the drop-ins.
#pragma once

namespace pitchwise::testing {

inline constexpr const char* sample_ptx = R"(.version 7.8
.target sm_75
.address_size 64

.visible .global .align 4 .u32 total = 40;
.visible .const .align 4 .u32 steps[2] = {2, 3};

// Raises seven words to base + the sizes of the grid, the block and the dynamic shared memory.
.visible .entry shape(.param .u32 base, .param .u64 out) {
  .reg .b32 %b, %n<7>;
  .reg .b64 %out;
  ld.param.u32 %b, [base];
  ld.param.u64 %out, [out];
  mov.u32 %n0, %ctaid.x;
  mov.u32 %n1, %ctaid.y;
  mov.u32 %n2, %ctaid.z;
  mov.u32 %n3, %tid.x;
  mov.u32 %n4, %tid.y;
  mov.u32 %n5, %tid.z;
  mov.u32 %n6, %dynamic_smem_size;
  add.u32 %n6, %n6, %b;
  add.u32 %b, %b, 1;
  add.u32 %n0, %n0, %b;
  add.u32 %n1, %n1, %b;
  add.u32 %n2, %n2, %b;
  add.u32 %n3, %n3, %b;
  add.u32 %n4, %n4, %b;
  add.u32 %n5, %n5, %b;
  red.global.max.u32 [%out], %n0;
  red.global.max.u32 [%out+4], %n1;
  red.global.max.u32 [%out+8], %n2;
  red.global.max.u32 [%out+12], %n3;
  red.global.max.u32 [%out+16], %n4;
  red.global.max.u32 [%out+20], %n5;
  red.global.max.u32 [%out+24], %n6;
  ret;
}

// Each thread adds to a word.
.visible .entry add(.param .u64 word, .param .u32 amount) {
  .reg .b32 %r;
  .reg .b64 %word;
  ld.param.u64 %word, [word];
  ld.param.u32 %r, [amount];
  red.global.add.u32 [%word], %r;
  ret;
}

// Each thread adds steps[1] to total.
.visible .entry step() {
  .reg .b32 %r;
  ld.const.u32 %r, [steps+4];
  red.global.add.u32 [total], %r;
  ret;
}

// Each thread adds 1 to a word, and polls until that has reached the goal.
.visible .entry meet(.param .u64 word, .param .u32 goal) {
  .reg .pred %p;
  .reg .b32 %goal, %now;
  .reg .b64 %word;
  ld.param.u64 %word, [word];
  ld.param.u32 %goal, [goal];
  red.global.add.u32 [%word], 1;
again:
  ld.volatile.global.u32 %now, [%word];
  setp.lt.u32 %p, %now, %goal;
  @%p bra again;
  ret;
}

// Adds 1 to a word, and then never ends and never polls.
.visible .entry endless(.param .u64 word) {
  .reg .b64 %word;
  ld.param.u64 %word, [word];
  red.global.add.u32 [%word], 1;
again:
  bra again;
}

.visible .entry fail() {
  .reg .pred %p;
  .reg .b32 %r;
  mov.u32 %r, %tid.x;
  setp.eq.u32 %p, %r, 5;
  @%p trap;
  ret;
}

.visible .entry small() .maxntid 64, 1, 1 {
  .shared .align 4 .b8 tile[1000];
  .reg .b32 %r;
  mov.u32 %r, 0;
  st.shared.u32 [tile], %r;
  ret;
}

.visible .entry exact() .reqntid 8, 4, 1 {
  ret;
}
)";

inline constexpr unsigned sample_kernels = 8;

inline constexpr const char* managed_ptx = R"(.version 7.8
.target sm_75
.address_size 64
.visible .global .attribute(.managed) .align 4 .u32 both = 7;
.visible .global .align 4 .u32 plain;
)";

/// The fault is in line 5.
inline constexpr const char* malformed_ptx = R"(.version 7.8
.target sm_75
.address_size 64
.visible .entry broken() {
  frobnicate;
}
)";

}  // namespace pitchwise::testing
