// What the kernel knows about this process's memory.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pitchwise::base {

std::size_t page_size();
std::size_t physical_memory();

/// Whether every page of a range is mapped. It takes a system call.
bool is_mapped(std::uintptr_t start, std::size_t size);

}  // namespace pitchwise::base
