#include "base/pages.hpp"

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

}  // namespace pitchwise::base
