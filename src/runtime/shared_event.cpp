#include "runtime/shared_event.hpp"

#include "base/checked.hpp"
#include "base/pages.hpp"
#include "runtime/memory.hpp"
#include "runtime/observer.hpp"
#include "runtime/status.hpp"
#include "runtime/waiting.hpp"

namespace pitchwise::runtime {

// Records on different streams are reached in any order, so each has a slot of its own, until the
// numbers have gone round.
struct SharedEvent::Layout {
  struct Slot {
    std::uint64_t reached;
    /// Its queued write keeps the file open in that process.
    base::SharedFile::Name recorder;
  };

  static std::size_t file_size() { return base::round_up(sizeof(Layout), base::page_size()); }
  Slot& slot_of(std::uint64_t record) { return slots[record % slots.size()]; }

  std::atomic<std::uint64_t> numbers_taken;
  std::atomic<std::uint64_t> latest;
  std::array<Slot, 8191> slots;
};

SharedEvent::SharedEvent(Backend& backend)
    : SharedEvent(backend, base::SharedFile::create(Layout::file_size())) {}

SharedEvent::SharedEvent(Backend& backend, std::shared_ptr<const base::SharedFile> file)
    : backend_(backend) {
  const std::size_t size = Layout::file_size();
  if (file->size() != size) refuse(Status::invalid_value, "the handle is not that of an event");
  Backing pages = take_pages(backend, size);
  const plan::Address start = plan::address_of(pages.get());
  file->map_at(start, size);
  memory_ = std::make_shared<Allocation>(Allocation{.kind = Kind::pinned,
                                                    .size = size,
                                                    .start = start,
                                                    .backing = std::move(pages),
                                                    .file = std::move(file)});
  notify(&Observer::shared, *memory_);
}

SharedEvent::Layout& SharedEvent::layout() const {
  return *reinterpret_cast<Layout*>(memory_->start);
}

Word SharedEvent::word_for(std::uint64_t record) const {
  return {plan::address_of(&layout().slot_of(record).reached), sizeof(std::uint64_t), memory_};
}

void SharedEvent::record(Queue& queue, const Submission& submission) {
  own_record_ = ++layout().numbers_taken;
  layout().slot_of(own_record_).recorder = name();
  queue.submit(WriteValue{word_for(own_record_), WriteValue::By::assigning, own_record_},
               submission);
  layout().latest = own_record_;
}

std::optional<WaitValue> SharedEvent::foreign_record() const {
  const std::uint64_t record = layout().latest;
  if (record == own_record_) return std::nullopt;
  const auto is_gone = [recorder = layout().slot_of(record).recorder] {
    return !recorder.is_open();
  };
  return WaitValue{.word = word_for(record),
                   .until = WaitValue::Until::at_least,
                   .value = record,
                   .is_abandoned = std::make_shared<std::function<bool()>>(is_gone)};
}

SyncPoint SharedEvent::point_after(WaitValue wait) const {
  const std::shared_ptr<Queue> queue = backend_.make_queue();
  queue->submit(std::move(wait));
  return end_of(queue);
}

}  // namespace pitchwise::runtime
