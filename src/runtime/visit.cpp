#include "runtime/visit.hpp"

#include "runtime/observer.hpp"

namespace pitchwise::runtime {
namespace {

constinit thread_local Visit::Notes* current = nullptr;

}  // namespace

Visit::Visit(const char* name, Rules rules) {
  if (!observed()) return;
  outer_ = std::exchange(current, &notes_.emplace(Notes{name, rules}));
  notify(&Observer::entered, *current);
}

Visit::~Visit() {
  if (!notes_) return;
  notify(&Observer::left, *notes_);
  current = outer_;
}

void Visit::refuse(const Error& error) const {
  if (notes_) notify(&Observer::refused, *notes_, error);
}

Visit::Notes* Visit::notes() { return observed() ? current : nullptr; }

void blame(plan::Address address) {
  if (Visit::Notes* notes = Visit::notes()) notes->blamed = address;
}

void note_source(const plan::RegionRef& region, SourceRead read) {
  Visit::Notes* notes = read != SourceRead::in_order ? Visit::notes() : nullptr;
  if (notes == nullptr || region.width == 0) return;
  (read == SourceRead::any_time ? notes->read_any_time : notes->read_during_call).push_back(region);
}

}  // namespace pitchwise::runtime
