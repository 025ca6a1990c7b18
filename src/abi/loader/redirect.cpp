// An auditing library for the dynamic loader (see rtld-audit(7)). It sends every search for a
// vendor's library to the drop-in beside it, also where an RPATH or a full path would win over
// LD_LIBRARY_PATH. Preloading could not do that: the three HIP versions share their names.
// It does the same for libpitchwise.so, which a program may bring a copy of: the drop-ins need the
// engine that they were built with, and a process has only one.
//
// Every process under `pitchwise run` loads this, so it needs nothing but the C library.
#include <dlfcn.h>
#include <link.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pitchwise/export.hpp>

namespace {

// The loader's lock guards these.
std::array<char, PATH_MAX> answer;
char rocm_in_use = '\0';

// Not strrchr(). Valgrind does not replace the copy that an auditing library gets, and takes its
// wide loads for reads of unwritten bytes.
const char* file_name_of(const char* path) {
  const char* name = path;
  for (; *path != '\0'; ++path) {
    if (*path == '/') name = path + 1;
  }
  return name;
}

// What follows ".so" in the name of this library, or null for any other name. Wheels add a dash and
// a hash to the stem.
const char* version_in(const char* path, const char* stem) {
  const char* name = file_name_of(path);
  const std::size_t length = std::strlen(stem);
  if (std::strncmp(name, stem, length) != 0) return nullptr;
  const char* rest = name + length;
  if (*rest == '-') rest += 1 + std::strspn(rest + 1, "0123456789abcdef");
  return std::strncmp(rest, ".so", 3) == 0 && (rest[3] == '\0' || rest[3] == '.') ? rest + 3
                                                                                  : nullptr;
}

// '\0' unless the version is one that we have.
char major_of(const char* version) {
  const bool known = version != nullptr && version[0] == '.' && version[1] >= '5' &&
                     version[1] <= '7' && (version[2] == '\0' || version[2] == '.');
  return known ? version[1] : '\0';
}

// For a name with no version: that of the file it links to, the one in use, the one chosen, or 7.
char default_major(const char* path, const char* stem) {
  if (path != file_name_of(path) && realpath(path, answer.data()) != nullptr) {
    if (const char linked = major_of(version_in(answer.data(), stem))) return linked;
  }
  if (rocm_in_use != '\0') return rocm_in_use;
  const char* chosen = std::getenv("PITCHWISE_ROCM");
  return chosen != nullptr && chosen[0] >= '5' && chosen[0] <= '7' ? chosen[0] : '7';
}

char* beside_us(const char* stem, char major) {
  Dl_info self{};
  if (dladdr(answer.data(), &self) == 0) return nullptr;
  const auto folder = static_cast<int>(file_name_of(self.dli_fname) - self.dli_fname);
  std::snprintf(answer.data(), answer.size(), "%.*s%s.so.%c", folder, self.dli_fname, stem, major);
  return answer.data();
}

char* drop_in_for(const char* name) {
  if (const char* version = version_in(name, "libpitchwise")) {
    const bool is_ours = *version == '\0' || version[1] == PITCHWISE_MAJOR;
    return is_ours ? beside_us("../libpitchwise", PITCHWISE_MAJOR) : nullptr;
  }
  if (version_in(name, "libcuda") != nullptr) return beside_us("libcuda", '1');
  for (const char* stem : {"libamdhip64", "libhiprtc"}) {
    const char* version = version_in(name, stem);
    if (version == nullptr) continue;
    const char major = *version == '\0' ? default_major(name, stem) : major_of(version);
    if (major == '\0') return nullptr;
    rocm_in_use = major;
    return beside_us(stem, major);
  }
  return nullptr;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
extern "C" PITCHWISE_API unsigned la_version(unsigned version) {
  return version < LAV_CURRENT ? version : LAV_CURRENT;
}

extern "C" PITCHWISE_API char* la_objsearch(const char* name, uintptr_t* /*cookie*/,
                                            unsigned flag) {
  char* drop_in = flag == LA_SER_ORIG ? drop_in_for(name) : nullptr;
  return drop_in != nullptr ? drop_in : const_cast<char*>(name);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
