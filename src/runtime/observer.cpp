#include "runtime/observer.hpp"

#include <fmt/format.h>

#include "runtime/waiting.hpp"

namespace pitchwise::runtime {

constinit std::array<std::atomic<Observer*>, 2> detail::observers{};

void attach(Observer& observer) {
  detail::observers.at(detail::observers[0] == nullptr ? 0 : 1) = &observer;
}

void detach(Observer& observer) {
  for (auto& slot : detail::observers) {
    if (slot == &observer) slot = nullptr;
  }
}

bool checked() {
  return std::ranges::any_of(detail::observers, [](const auto& slot) {
    const Observer* observer = slot.load(std::memory_order_acquire);
    return observer != nullptr && observer->is_checker();
  });
}

void run_observed(Queue& queue, SequenceNumber seqno, const Command& command,
                  Observer::Execute execute) {
  const auto through = [&](Observer* observer, Observer::Execute inner) {
    observer != nullptr ? observer->run(queue, seqno, command, inner) : inner(nullptr);
  };
  through(detail::observers[0], [&](base::Watch* outer) {
    through(detail::observers[1],
            [&](base::Watch* inner) { execute(outer != nullptr ? outer : inner); });
  });
}

bool is_settled(const SyncPoint& point) {
  if (!reached(point)) return false;
  return !point.queue || std::ranges::all_of(detail::observers, [&](const auto& slot) {
    Observer* observer = slot.load(std::memory_order_acquire);
    return observer == nullptr || observer->has_settled(point);
  });
}

std::string name_of(const Queue::Tag& tag) {
  using Owner = Queue::Tag::Owner;
  std::string name = "the default stream";
  if (tag.owner != Owner::legacy_stream) {
    name = fmt::format("{} {}", tag.owner == Owner::graph ? "graph branch" : "stream", tag.number);
  }
  if (tag.context != 0) name += fmt::format(" of context {}", tag.context);
  if (tag.device) name += fmt::format(" of device {}", *tag.device);
  return name;
}

void note_misuse(const std::string& reason) {
  if (const ApiCall* call = current_call()) notify(&Observer::misused, *call, reason);
}

void EarlyReads::add(const plan::RegionRef& region, SourceRead read) {
  if (read == SourceRead::in_order || region.width == 0 || !observed()) return;
  (read == SourceRead::any_time ? any_time : during_call).push_back(region);
}

}  // namespace pitchwise::runtime
