// What the kernel knows about this process's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace pitchwise::base {

std::size_t page_size();
std::size_t physical_memory();

/// Whether every page of a range is mapped. It takes a system call.
bool is_mapped(std::uintptr_t start, std::size_t size);

/// The bytes of the calling thread's stack that are left. Nothing on a coroutine's stack, whose
/// size cannot be known.
std::optional<std::size_t> stack_room();

}  // namespace pitchwise::base
