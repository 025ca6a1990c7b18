// Kernels with known accesses.
#pragma once

namespace pitchwise::testing {

inline constexpr const char* check_ptx = R"(.version 7.8
.target sm_75
.address_size 64

.extern .shared .align 4 .b8 tile[];

// Thread x of block y writes the byte in row y and column x.
.visible .entry paint(.param .u64 to, .param .u32 pitch) {
  .reg .b32 %pitch, %x, %y, %i;
  .reg .b64 %to, %offset;
  ld.param.u64 %to, [to];
  ld.param.u32 %pitch, [pitch];
  mov.u32 %x, %tid.x;
  mov.u32 %y, %ctaid.x;
  mad.lo.u32 %i, %y, %pitch, %x;
  cvt.u64.u32 %offset, %i;
  add.u64 %to, %to, %offset;
  st.global.u8 [%to], %x;
  ret;
}

// The same, with the byte from another box.
.visible .entry move(.param .u64 to, .param .u32 to_pitch, .param .u64 from, .param .u32 from_pitch) {
  .reg .b32 %pitch, %x, %y, %i, %byte;
  .reg .b64 %to, %from, %offset;
  mov.u32 %x, %tid.x;
  mov.u32 %y, %ctaid.x;
  ld.param.u64 %from, [from];
  ld.param.u32 %pitch, [from_pitch];
  mad.lo.u32 %i, %y, %pitch, %x;
  cvt.u64.u32 %offset, %i;
  add.u64 %from, %from, %offset;
  ld.global.u8 %byte, [%from];
  ld.param.u64 %to, [to];
  ld.param.u32 %pitch, [to_pitch];
  mad.lo.u32 %i, %y, %pitch, %x;
  cvt.u64.u32 %offset, %i;
  add.u64 %to, %to, %offset;
  st.global.u8 [%to], %byte;
  ret;
}

.visible .entry count(.param .u64 word) {
  .reg .b64 %word;
  ld.param.u64 %word, [word];
  red.global.add.u32 [%word], 1;
  ret;
}

// Each thread writes its own word of dynamic shared memory.
.visible .entry share() {
  .reg .b32 %x, %at;
  mov.u32 %x, %tid.x;
  mov.u32 %at, tile;
  mad.lo.u32 %at, %x, 4, %at;
  st.shared.u32 [%at], %x;
  ret;
}

.visible .entry publish(.param .u64 data, .param .u64 flag) {
  .reg .b64 %data, %flag;
  ld.param.u64 %data, [data];
  ld.param.u64 %flag, [flag];
  st.global.u32 [%data], 7;
  membar.sys;
  st.volatile.global.u32 [%flag], 1;
  ret;
}

// Polls until the flag is set, and then adds 1 to the data.
.visible .entry consume(.param .u64 data, .param .u64 flag) {
  .reg .pred %unset;
  .reg .b32 %value;
  .reg .b64 %data, %flag;
  ld.param.u64 %data, [data];
  ld.param.u64 %flag, [flag];
again:
  ld.volatile.global.u32 %value, [%flag];
  setp.eq.u32 %unset, %value, 0;
  @%unset bra again;
  ld.global.u32 %value, [%data];
  add.u32 %value, %value, 1;
  st.global.u32 [%data], %value;
  ret;
}

// The same, with an atomic that changes nothing as the poll.
.visible .entry consume_by_adding(.param .u64 data, .param .u64 flag) {
  .reg .pred %unset;
  .reg .b32 %value;
  .reg .b64 %data, %flag;
  ld.param.u64 %data, [data];
  ld.param.u64 %flag, [flag];
again:
  atom.global.add.u32 %value, [%flag], 0;
  setp.eq.u32 %unset, %value, 0;
  @%unset bra again;
  st.global.u32 [%data], 8;
  ret;
}

// Counts its rounds until the flag is set.
.visible .entry work_until(.param .u64 rounds, .param .u64 flag) {
  .reg .pred %unset;
  .reg .b32 %value, %count;
  .reg .b64 %rounds, %flag;
  ld.param.u64 %rounds, [rounds];
  ld.param.u64 %flag, [flag];
  mov.u32 %count, 0;
again:
  add.u32 %count, %count, 1;
  ld.volatile.global.u32 %value, [%flag];
  setp.eq.u32 %unset, %value, 0;
  @%unset bra again;
  st.global.u32 [%rounds], %count;
  ret;
}

// Writes the data, and raises the maximum to 5 by compare-and-swap.
.visible .entry raise(.param .u64 data, .param .u64 maximum) {
  .reg .pred %lost;
  .reg .b32 %found, %assumed, %next;
  .reg .b64 %data, %maximum;
  ld.param.u64 %data, [data];
  ld.param.u64 %maximum, [maximum];
  st.global.u32 [%data], 1;
  ld.global.u32 %found, [%maximum];
again:
  mov.u32 %assumed, %found;
  max.u32 %next, %assumed, 5;
  atom.global.cas.b32 %found, [%maximum], %assumed, %next;
  setp.ne.u32 %lost, %found, %assumed;
  @%lost bra again;
  ret;
}

// Copies a struct of two words, of which the second may be padding.
.visible .entry move_struct(.param .u64 to, .param .u64 from) {
  .reg .b32 %first, %second;
  .reg .b64 %to, %from;
  ld.param.u64 %to, [to];
  ld.param.u64 %from, [from];
  ld.global.u32 %first, [%from];
  ld.global.u32 %second, [%from+4];
  st.global.u32 [%to], %first;
  st.global.u32 [%to+4], %second;
  ret;
}
)";

}  // namespace pitchwise::testing
