#include "base/pages.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "base/error.hpp"

namespace pitchwise::base {
namespace {

int flags_for(Protection protection) {
  constexpr std::array flags{PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
  return flags[static_cast<std::size_t>(protection)];
}

void check_mapping(bool has_worked, std::size_t size) {
  if (has_worked) return;
  fail(ErrorCode::out_of_memory, "the system cannot map {} bytes: {} (see vm.max_map_count)", size,
       std::generic_category().message(errno));
}

}  // namespace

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

void protect(std::uintptr_t start, std::size_t size, Protection protection) {
  check_mapping(mprotect(reinterpret_cast<void*>(start), size, flags_for(protection)) == 0, size);
}

void map_shared(std::uintptr_t start, std::size_t size, int descriptor) {
  const int flags = MAP_SHARED | MAP_FIXED | MAP_NORESERVE | (descriptor < 0 ? MAP_ANONYMOUS : 0);
  check_mapping(mmap(reinterpret_cast<void*>(start), size, PROT_READ | PROT_WRITE, flags,
                     descriptor, 0) != MAP_FAILED,
                size);
}

// With an old size of 0, the old mapping stays.
void alias_pages(std::uintptr_t from, std::uintptr_t to, std::size_t size) {
  check_mapping(mremap(reinterpret_cast<void*>(from), 0, size, MREMAP_MAYMOVE | MREMAP_FIXED,
                       reinterpret_cast<void*>(to)) != MAP_FAILED,
                size);
}

bool map_private(std::uintptr_t start, std::size_t size, Protection protection) {
  return mmap(reinterpret_cast<void*>(start), size, flags_for(protection),
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) != MAP_FAILED;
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
