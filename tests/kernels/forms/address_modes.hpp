#pragma once

namespace pitchwise::testing {

/// A way to reach a form's own bytes. `setup` leaves their address in %p.
struct AddressMode {
  const char* space;   ///< where they are, which also names the register with their address there
  const char* access;  ///< the modifier that goes with %p
  const char* setup;
};

inline constexpr AddressMode in_global{"global", ".global", ".reg .b64 %p; mov.b64 %p, %global;"};
inline constexpr AddressMode in_shared{"shared", ".shared", ".reg .b64 %p; mov.b64 %p, %shared;"};
inline constexpr AddressMode in_local{"local", ".local", ".reg .b64 %p; mov.b64 %p, %local;"};
inline constexpr AddressMode generic_global{"global", "",
                                            ".reg .b64 %p; cvta.global.u64 %p, %global;"};
inline constexpr AddressMode generic_shared{"shared", "",
                                            ".reg .b64 %p; cvta.shared.u64 %p, %shared;"};
inline constexpr AddressMode generic_local{"local", "", ".reg .b64 %p; cvta.local.u64 %p, %local;"};
/// Compilers keep shared addresses in 32 bits.
inline constexpr AddressMode short_shared{"shared", ".shared",
                                          ".reg .b32 %p; cvt.u32.u64 %p, %shared;"};

}  // namespace pitchwise::testing
