// What differs between processors in the state that a signal handler is given.
#pragma once

#include <ucontext.h>

#include <csignal>
#include <cstdint>
#include <cstring>

namespace pitchwise::check {

#ifdef __x86_64__

/// Whether a thread can have itself trapped after its next instruction.
inline constexpr bool can_single_step = true;

inline void set_single_step(ucontext_t& context, bool is_on) {
  constexpr greg_t trap_flag = 0x100;
  greg_t& flags = context.uc_mcontext.gregs[REG_EFL];
  flags = is_on ? flags | trap_flag : flags & ~trap_flag;
}

inline bool faulted_on_write(const ucontext_t& context) {
  return (context.uc_mcontext.gregs[REG_ERR] & 2) != 0;
}

inline void shift_instruction_pointer(ucontext_t& context, int bytes) {
  context.uc_mcontext.gregs[REG_RIP] += bytes;
}

#else

inline constexpr bool can_single_step = false;

inline void set_single_step(ucontext_t& /*context*/, bool /*is_on*/) {}

#ifdef __aarch64__

/// False if the kernel has not passed the exception's syndrome on.
inline bool faulted_on_write(const ucontext_t& context) {
  constexpr std::uint64_t write_not_read = 0x40;
  for (const unsigned char* next = context.uc_mcontext.__reserved;;) {
    esr_context record{};
    std::memcpy(&record, next, sizeof(record));
    if (record.head.magic == ESR_MAGIC) return (record.esr & write_not_read) != 0;
    if (record.head.size == 0) return false;
    next += record.head.size;
  }
}

inline void shift_instruction_pointer(ucontext_t& context, int bytes) {
  context.uc_mcontext.pc += static_cast<decltype(context.uc_mcontext.pc)>(bytes);
}

#else

inline bool faulted_on_write(const ucontext_t& /*context*/) { return false; }
inline void shift_instruction_pointer(ucontext_t& /*context*/, int /*bytes*/) {}

#endif
#endif

}  // namespace pitchwise::check
