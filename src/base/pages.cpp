#include "base/pages.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

namespace pitchwise::base {

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

std::size_t physical_memory() {
  static const std::size_t bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page_size();
  return bytes;
}

bool is_mapped(std::uintptr_t start, std::size_t size) {
  const std::size_t into_page = start % page_size();
  // With MS_ASYNC, Linux only checks the range.
  return msync(reinterpret_cast<void*>(start - into_page), into_page + size, MS_ASYNC) == 0 ||
         errno != ENOMEM;
}

std::optional<std::size_t> stack_room() {
  // Kept, since for the main thread this reads /proc.
  static thread_local void* bottom = nullptr;
  static thread_local std::size_t size = 0;
  if (pthread_attr_t attributes;
      size == 0 && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
  }
  const std::size_t room = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) -
                           reinterpret_cast<std::uintptr_t>(bottom);
  return room < size ? std::optional(room) : std::nullopt;
}

}  // namespace pitchwise::base
