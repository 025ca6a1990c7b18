// The arithmetic of `mma` on singles. It is compiled with the kernel, and so uses the widest
// vectors that the host has.
#pragma once

#include "ptx/kernel_abi.hpp"
#include "ptx/lower/ir.hpp"

namespace pitchwise::ptx {

/// The name of the function for Site::multiply; empty if the site needs none.
std::string product_name(const Site& site);

/// Defines those of all the sites.
void write_products(Ir& ir, std::span<const Site> sites);

}  // namespace pitchwise::ptx
