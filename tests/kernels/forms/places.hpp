#pragma once

namespace pitchwise::testing {

/// A way to reach a form's own bytes. `setup` leaves their address in %p.
struct Place {
  const char* space;   ///< where they are, which also names the register with their address there
  const char* access;  ///< the modifier that goes with %p
  const char* setup;
};

inline constexpr Place in_global{"global", ".global", ".reg .b64 %p; mov.b64 %p, %global;"};
inline constexpr Place in_shared{"shared", ".shared", ".reg .b64 %p; mov.b64 %p, %shared;"};
inline constexpr Place in_local{"local", ".local", ".reg .b64 %p; mov.b64 %p, %local;"};
inline constexpr Place generic_global{"global", "", ".reg .b64 %p; cvta.global.u64 %p, %global;"};
inline constexpr Place generic_shared{"shared", "", ".reg .b64 %p; cvta.shared.u64 %p, %shared;"};
inline constexpr Place generic_local{"local", "", ".reg .b64 %p; cvta.local.u64 %p, %local;"};
/// Compilers keep shared addresses in 32 bits.
inline constexpr Place short_shared{"shared", ".shared", ".reg .b32 %p; cvt.u32.u64 %p, %shared;"};

}  // namespace pitchwise::testing
