#include "base/shared_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <vector>

#include "base/error.hpp"
#include "base/pages.hpp"
#include "base/signal_chain.hpp"

namespace pitchwise::base {
namespace {

// A peer that could shrink the file could crash us.
constexpr int size_seals = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL;

void check_file_call(bool has_worked) {
  if (has_worked) return;
  const bool lacks_room = errno == EMFILE || errno == ENFILE || errno == ENOMEM || errno == ENOSPC;
  fail(lacks_room ? ErrorCode::out_of_memory : ErrorCode::invalid_value,
       "the file for shared memory cannot be used: {}", std::generic_category().message(errno));
}

// Empty unless the process still has the file. Once its main thread has left, only the folders of
// its other threads list its descriptors.
std::string path_of(const SharedFile::Name& name) {
  const auto within = [&](const std::filesystem::path& folder) {
    const std::string path = fmt::format("{}/fd/{}", folder.string(), name.descriptor);
    struct stat status{};
    const bool is_same = stat(path.c_str(), &status) == 0 && status.st_dev == name.device &&
                         status.st_ino == name.inode;
    return is_same ? path : "";
  };
  const std::filesystem::path process = fmt::format("/proc/{}", name.process);
  std::string path = within(process);
  if (!path.empty()) return path;
  std::error_code error;
  for (std::filesystem::directory_iterator thread(process / "task", error), end;
       path.empty() && thread != end; thread.increment(error)) {
    path = within(thread->path());
  }
  return path;
}

}  // namespace

bool SharedFile::Name::is_open() const { return !path_of(*this).empty(); }

bool SharedFile::Name::is_own() const { return process == getpid(); }

std::shared_ptr<SharedFile> SharedFile::own(int descriptor) {
  check_file_call(descriptor >= 0);
  return std::shared_ptr<SharedFile>(new SharedFile(descriptor));
}

SharedFile::~SharedFile() { close(name_.descriptor); }

void SharedFile::identify() {
  struct stat status{};
  check_file_call(fstat(name_.descriptor, &status) == 0);
  if (fcntl(name_.descriptor, F_GET_SEALS) != size_seals)
    fail(ErrorCode::invalid_value, "the file is not memory that a software device has exported");
  if (status.st_uid != geteuid())
    fail(ErrorCode::invalid_value, "the memory belongs to user {}, and this is user {}",
         status.st_uid, geteuid());
  name_ = {getpid(), name_.descriptor, status.st_dev, status.st_ino};
  size_ = static_cast<std::size_t>(status.st_size);
}

std::shared_ptr<SharedFile> SharedFile::create(std::size_t size) {
  auto file = own(memfd_create("pitchwise", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  const int descriptor = file->name_.descriptor;
  check_file_call(fchmod(descriptor, S_IRUSR | S_IWUSR) == 0 &&
                  ftruncate(descriptor, static_cast<off_t>(size)) == 0 &&
                  fcntl(descriptor, F_ADD_SEALS, size_seals) == 0);
  file->identify();
  return file;
}

std::shared_ptr<SharedFile> SharedFile::open(const Name& name) {
  // Before it is opened too, since by now the number may be that of a pipe or a terminal.
  if (const std::string path = path_of(name); !path.empty()) {
    auto file = own(::open(path.c_str(), O_RDWR | O_CLOEXEC));
    file->identify();
    if (file->name_.inode == name.inode) return file;
  }
  fail(ErrorCode::invalid_value,
       "process {} no longer has what it exported, has ended, or is of another user or container",
       name.process);
}

std::shared_ptr<SharedFile> SharedFile::open(int descriptor) {
  if (fcntl(descriptor, F_GET_SEALS) != size_seals) {
    fail(ErrorCode::invalid_value,
         "{} is not a file descriptor that a software device has exported", descriptor);
  }
  auto file = own(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
  file->identify();
  return file;
}

int SharedFile::duplicate() const {
  const int descriptor = fcntl(name_.descriptor, F_DUPFD_CLOEXEC, 0);
  check_file_call(descriptor >= 0);
  return descriptor;
}

void SharedFile::map_at(std::uintptr_t start, std::size_t size) const {
  map_shared(start, size, name_.descriptor);
}

void SharedFile::take_over(std::uintptr_t start, std::size_t size) const {
  const std::vector<char> zeros(page_size());
  const FaultsWait writers_wait;
  protect(start, size, Protection::read);
  try {
    // Pages that were never touched go on costing nothing.
    for (std::size_t offset = 0; offset < size; offset += zeros.size()) {
      const auto* page = reinterpret_cast<const void*>(start + offset);
      if (std::memcmp(page, zeros.data(), zeros.size()) == 0) continue;
      check_file_call(pwrite(name_.descriptor, page, zeros.size(), static_cast<off_t>(offset)) ==
                      std::ssize(zeros));
    }
    map_at(start, size);
  } catch (...) {
    protect(start, size, Protection::read_write);
    throw;
  }
}

}  // namespace pitchwise::base
