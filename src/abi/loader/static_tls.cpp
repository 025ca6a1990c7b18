// With an auditing library, glibc sizes static thread-local storage before it has seen a program's
// libraries, and then refuses those that need much of it: rustc's, jemalloc, GCC's sanitizers.
// Reserving more for all programs would come out of every thread's stack. So a program that needs
// more is started again with a larger reserve, while it is loading and none of its code has run.
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pitchwise/export.hpp>

namespace {

constexpr const char* tunable = "glibc.rtld.optional_static_tls=";
constexpr std::size_t default_reserve = 512;
// Left for libraries that are loaded later.
constexpr std::size_t headroom = 4096;

bool loading = true;
std::size_t needed = 0;

std::size_t static_tls_of(const link_map& library) {
  bool is_static = false;
  for (const auto* entry = library.l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    is_static |= entry->d_tag == DT_FLAGS && (entry->d_un.d_val & DF_STATIC_TLS) != 0;
  }
  const int file = is_static ? open(library.l_name, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0) return 0;
  std::size_t bytes = 0;
  ElfW(Ehdr) header{};
  ElfW(Phdr) segment{};
  if (read(file, &header, sizeof(header)) > 0 &&
      lseek(file, static_cast<off_t>(header.e_phoff), SEEK_SET) > 0) {
    for (int i = 0; i < header.e_phnum && read(file, &segment, sizeof(segment)) > 0; ++i) {
      if (segment.p_type == PT_TLS) bytes = segment.p_memsz + segment.p_align;
    }
  }
  close(file);
  return bytes;
}

// The last setting counts.
std::size_t reserve_in(const char* tunables) {
  std::size_t reserve = default_reserve;
  while ((tunables = std::strstr(tunables, tunable)) != nullptr) {
    tunables += std::strlen(tunable);
    reserve = std::strtoul(tunables, nullptr, 0);
  }
  return reserve;
}

// Returns only if that fails; the loader then says what is wrong.
// NOLINTBEGIN(clang-analyzer-unix.*): what is allocated here ends with the process
void start_again(const char* tunables, std::size_t reserve) {
  std::array<char, PATH_MAX> program{};
  FILE* command_line = std::fopen("/proc/self/cmdline", "re");
  char* setting = nullptr;
  if (command_line == nullptr ||
      readlink("/proc/self/exe", program.data(), program.size() - 1) < 0 ||
      asprintf(&setting, "%s%s%s%zu", tunables, *tunables != '\0' ? ":" : "", tunable, reserve) <
          0) {
    return;
  }
  char** arguments = nullptr;
  for (std::size_t count = 0, size = 0;; ++count) {
    void* grown = std::realloc(static_cast<void*>(arguments), (count + 1) * sizeof(char*));
    if (grown == nullptr) return;
    arguments = static_cast<char**>(grown);
    arguments[count] = nullptr;
    if (getdelim(&arguments[count], &size, '\0', command_line) >= 0) continue;
    arguments[count] = nullptr;
    break;
  }
  if (setenv("GLIBC_TUNABLES", setting, 1) == 0) execv(program.data(), arguments);
}
// NOLINTEND(clang-analyzer-unix.*)

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
extern "C" PITCHWISE_API unsigned la_objopen(link_map* library, Lmid_t /*space*/,
                                             uintptr_t* /*cookie*/) {
  // The program itself has no name here, and glibc has counted it.
  if (!loading || *library->l_name == '\0') return 0;
  needed += static_tls_of(*library);
  const char* tunables = std::getenv("GLIBC_TUNABLES");
  if (tunables == nullptr) tunables = "";
  if (needed > reserve_in(tunables)) start_again(tunables, needed + headroom);
  return 0;
}

extern "C" PITCHWISE_API void la_activity(uintptr_t* /*cookie*/, unsigned flag) {
  if (flag == LA_ACT_CONSISTENT) loading = false;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
