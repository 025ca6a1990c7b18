// The kernels and variables that a compiler has put into a program. The program's constructors
// register them by their addresses on the host. Their PTX becomes a library when one is first used.
// The relocatable binaries of one executable or shared library are linked into one.
#pragma once

#include "abi/common/libraries.hpp"

namespace pitchwise::abi {

/// What a compiler wraps its output in.
struct BinaryWrapper {
  int magic, version;
  const char* image;
};

// The compilers call these outside any entry, so they take the runtime's lock themselves. They
// pass more arguments than are needed here.
Handle register_binary(const BinaryWrapper* wrapper);
void register_kernel(Handle binary, Address stub, const char* name);
void register_variable(Handle binary, Address shadow, const char* name);
/// This one runs as an entry. The host reaches the variable through `*pointer`.
void register_managed_variable(Handle binary, void** pointer, void* initial, const char* name,
                               std::size_t size);
/// Forgets the addresses. The variables stay, since queued work may use them.
void unregister_binary(Handle binary);

/// Null unless a kernel is registered at this address. Lets go of the runtime's lock at first use.
std::shared_ptr<Kernel> registered_kernel(Address stub);

/// In the current context. Throws Error unless a variable is registered at this address.
void get_symbol(Address* pointer, std::size_t* size, Address shadow);

}  // namespace pitchwise::abi
