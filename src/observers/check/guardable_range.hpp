// Which pages of an allocation can lose their permissions without harm to anything else.
#pragma once

#include "runtime/allocation.hpp"

namespace pitchwise::check {

/// For pinned, managed or registered memory. The result may be empty. It leaves out the ends of a
/// registered range if their pages may hold a stack, a lock or the C library's buffers.
plan::Bounds guardable_range(const runtime::Allocation& allocation);

}  // namespace pitchwise::check
