// This process's pages: what the kernel knows of them, and changing them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace pitchwise::base {

std::size_t page_size();
std::size_t physical_memory();

/// Whether every page of a range is mapped. It takes a system call.
bool is_mapped(std::uintptr_t start, std::size_t size);

/// Each allows more than the one before.
enum class Protection : std::uint8_t { none, read, read_write };

// These take whole pages, and throw Error if the system refuses.
void protect(std::uintptr_t start, std::size_t size, Protection protection);
/// Replaces the pages by zeros that can have a second address: those of a file, if one is given.
void map_shared(std::uintptr_t start, std::size_t size, int descriptor = -1);
/// Makes pages from map_shared() appear at `to` as well.
void alias_pages(std::uintptr_t from, std::uintptr_t to, std::size_t size);

/// Replaces the pages by private zeros. False if the system refuses.
bool map_private(std::uintptr_t start, std::size_t size, Protection protection);

/// The bytes of the calling thread's stack that are left. Nothing on a coroutine's stack, whose
/// size cannot be known.
std::optional<std::size_t> stack_room();

}  // namespace pitchwise::base
