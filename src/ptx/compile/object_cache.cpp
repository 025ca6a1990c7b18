#include "ptx/compile/object_cache.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <vector>

#include "base/settings.hpp"
#include "ptx/compile/llvm.hpp"

namespace pitchwise::ptx {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t default_cache_bytes = std::size_t{512} << 20;
// An entry lies in the folder of its first hexadecimal digit, so that making room lists few files.
constexpr std::size_t cache_shards = 16;

std::string digest_of(std::initializer_list<std::string_view> parts) {
  const llvm::Api& api = llvm::api();
  llvm::Hasher hasher{};
  api.hasher_init(&hasher);
  for (const std::string_view part : parts) api.hasher_update(&hasher, part.data(), part.size());
  std::array<std::uint8_t, 32> digest{};
  api.hasher_finalize(&hasher, digest.data(), digest.size());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

fs::path folder_in(const char* variable) {
  const char* setting = secure_getenv(variable);
  return setting != nullptr ? setting : "";
}

fs::path cache_folder() {
  if (const fs::path chosen = folder_in("PITCHWISE_CACHE"); !chosen.empty()) {
    return chosen == "off" ? fs::path() : chosen / "kernels";
  }
  if (const fs::path caches = folder_in("XDG_CACHE_HOME"); caches.is_absolute()) {
    return caches / "pitchwise/kernels";
  }
  const fs::path home = folder_in("HOME");
  return home.empty() ? home : home / ".cache/pitchwise/kernels";
}

// What is in the folder gets run, so nobody else may be able to write there.
bool make_private_folder(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat found{};
  return lstat(folder.c_str(), &found) == 0 && S_ISDIR(found.st_mode) &&
         found.st_uid == geteuid() && (found.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

// Other processes add and remove files meanwhile, so any step may fail.
void trim_shard(const fs::path& shard, std::size_t most_bytes) {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> files;
  std::error_code error;
  for (fs::directory_iterator each(shard, error), end; each != end; each.increment(error)) {
    const std::uintmax_t size = each->file_size(error);
    if (!error) files.emplace_back(each->last_write_time(error), size, each->path());
  }
  std::ranges::sort(files, std::greater());
  for (std::uintmax_t kept = 0; const auto& [time, size, path] : files) {
    kept += size;
    if (kept > most_bytes) fs::remove(path, error);
  }
}

// Writing past this limit would end the program by a signal.
bool may_write_file_of(std::size_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
}

}  // namespace

CacheEntry::CacheEntry(std::string_view recipe)
    : shard_bytes_(base::size_setting("PITCHWISE_CACHE_SIZE").value_or(default_cache_bytes) /
                   cache_shards) {
  const fs::path folder = cache_folder();
  if (folder.empty() || !make_private_folder(folder)) return;
  const std::string key = digest_of({recipe});
  file_ = folder / key.substr(0, 1) / key;
}

// With the key, so that a file under another's name does not pass.
std::string CacheEntry::checksum_of(std::string_view object) const {
  return digest_of({file_.filename().native(), object});
}

std::optional<std::string> CacheEntry::load() const {
  constexpr std::size_t checksum_size = 64;
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file_, error);
  if (error || size < checksum_size || size > shard_bytes_) return std::nullopt;
  std::string bytes(size, '\0');
  std::ifstream(file_, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  std::string object = bytes.substr(checksum_size);
  if (!bytes.starts_with(checksum_of(object))) return std::nullopt;
  fs::last_write_time(file_, fs::file_time_type::clock::now(), error);
  return object;
}

void CacheEntry::store(std::string_view object) const {
  if (file_.empty()) return;
  const std::string bytes = checksum_of(object).append(object);
  if (bytes.size() > shard_bytes_ || !may_write_file_of(bytes.size())) return;
  std::error_code error;
  fs::create_directory(file_.parent_path(), error);
  // Renamed when it is whole, so that no other process sees half of it.
  const fs::path unfinished = fmt::format("{}.{}", file_.native(), getpid());
  if (std::ofstream(unfinished, std::ios::binary) << bytes << std::flush)
    fs::rename(unfinished, file_, error);
  fs::remove(unfinished, error);
  trim_shard(file_.parent_path(), shard_bytes_);
}

}  // namespace pitchwise::ptx
