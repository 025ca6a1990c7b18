#include "harness/pages.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <stdexcept>

namespace bench {

void check_host_memory(std::size_t needed) {
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (needed > installed / 4 * 3) {
    throw std::runtime_error(fmt::format("this needs {} MiB of memory, and the machine has {} MiB",
                                         needed >> 20, installed >> 20));
  }
}

Pages::Pages(std::size_t size)
    : data_(static_cast<std::byte*>(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0))),
      size_(size) {
  if (data_ == MAP_FAILED) throw std::runtime_error(fmt::format("cannot map {} bytes", size));
}

Pages::~Pages() { munmap(data_, size_); }

void Pages::fill_with_noise() {
  for (std::size_t at = 0; at + 8 <= size_; at += 8) {
    std::uint64_t word = (at + 1) * 0x9E3779B97F4A7C15;
    word ^= word >> 29;
    std::memcpy(data_ + at, &word, 8);
  }
}

}  // namespace bench
