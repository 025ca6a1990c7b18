// Memory that other processes can map. It is a file with no path, so nothing is left of it once
// they have all ended, however they end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace pitchwise::base {

/// Its size is fixed. Members throw Error.
class SharedFile {
 public:
  /// How another process of the same user finds the file, for as long as this one has it open.
  struct Name {
    std::int32_t process;
    std::int32_t descriptor;
    std::uint64_t device;
    std::uint64_t inode;

    [[nodiscard]] bool is_open() const;
    [[nodiscard]] bool is_own() const;
  };

  /// Full of zeros.
  static std::shared_ptr<SharedFile> create(std::size_t size);
  static std::shared_ptr<SharedFile> open(const Name& name);
  /// From a descriptor that the caller keeps.
  static std::shared_ptr<SharedFile> open(int descriptor);

  ~SharedFile();
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;

  [[nodiscard]] const Name& name() const { return name_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Another descriptor, for the caller to close.
  [[nodiscard]] int duplicate() const;

  /// Puts the file's first pages in place of those at `start`.
  void map_at(std::uintptr_t start, std::size_t size) const;
  /// The same for a new file, which takes their content. Threads that write to them meanwhile wait.
  void take_over(std::uintptr_t start, std::size_t size) const;

 private:
  explicit SharedFile(int descriptor) : name_{0, descriptor, 0, 0} {}
  static std::shared_ptr<SharedFile> own(int descriptor);
  void identify();

  Name name_;
  std::size_t size_ = 0;
};

}  // namespace pitchwise::base
