// The part of an event that several processes see: a count of its records, and for each of the
// latest a word that is written when it is reached.
#pragma once

#include "base/shared_file.hpp"
#include "runtime/backend.hpp"

namespace pitchwise::runtime {

class SharedEvent {
 public:
  /// A new one, or the one in `file`. Throws Error.
  SharedEvent(Backend& backend, std::shared_ptr<const base::SharedFile> file);
  explicit SharedEvent(Backend& backend);

  [[nodiscard]] const base::SharedFile::Name& name() const { return memory_->file->name(); }

  /// Makes the end of the queue the latest record.
  void record(Queue& queue, const Submission& submission);
  /// The wait for the latest record; nothing if there is none, or this object has made it.
  [[nodiscard]] std::optional<WaitValue> foreign_record() const;
  /// A point that is reached when that wait is over.
  [[nodiscard]] SyncPoint point_after(WaitValue wait) const;

 private:
  struct Layout;

  [[nodiscard]] Layout& layout() const;
  [[nodiscard]] Word word_for(std::uint64_t record) const;

  Backend& backend_;
  std::shared_ptr<Allocation> memory_;
  std::uint64_t own_record_ = 0;
};

}  // namespace pitchwise::runtime
