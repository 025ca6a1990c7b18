// Streams and events. Waits add no operation's name to what they throw, since that may be the
// user's own exception.
#include "api/descriptors.hpp"
#include "api/devices.hpp"
#include "api/handles.hpp"
#include "api/plan_state.hpp"
#include "api/views.hpp"

namespace pitchwise {
namespace {

using plan::Side;
using Dependence = runtime::BatchBuilder::Dependence;

// The public enums list the runtime's values in the same order.
template <class Inner, class Public>
Inner checked(Public value, Public last, const char* name) {
  if (value < Public{} || value > last) {
    base::fail(ErrorCode::invalid_value, "{} ({}) is unknown", name, static_cast<int>(value));
  }
  return static_cast<Inner>(value);
}

bool reads_now(SourceAccess access) {
  return checked<SourceAccess>(access, SourceAccess::any_time, "access") ==
         SourceAccess::during_call;
}

runtime::Copies copies_of(const std::shared_ptr<const plan::BatchPlan>& batch,
                          std::span<const runtime::EntryBounds> entries, plan::Shift shift,
                          SourceAccess access) {
  std::vector<runtime::Hold> holds = runtime::holds_for(entries, shift);
  if (!reads_now(access)) return {.batch = batch, .shift = shift, .holds = std::move(holds)};
  runtime::BatchBuilder builder(batch->regions.size());
  for (std::size_t index = 0; index < batch->regions.size(); ++index) {
    builder.add(shift(batch->regions[index]), {}, true);
  }
  runtime::Copies copies = std::move(builder).finish(api::copy_on_host, Dependence::as_library);
  copies.holds.insert(copies.holds.end(), holds.begin(), holds.end());
  return copies;
}

runtime::Word word_at(const volatile void* word, std::size_t size) {
  return runtime::word_at(reinterpret_cast<plan::Address>(word), size, runtime::Claim::anything);
}

}  // namespace

Event::Event() : state_(std::make_shared<State>()) {}

bool Event::reached() const {
  const runtime::Lock lock;
  return state_->query();
}

void Event::wait() const {
  const runtime::Lock lock;
  state_->synchronize();
}

std::chrono::nanoseconds Event::since(const Event& start) const {
  const runtime::Lock lock;
  while (true) {
    if (const auto time = runtime::elapsed(*start.state_, *state_)) return *time;
    start.state_->synchronize();
    state_->synchronize();
  }
}

void Stream::copy(const Copy& ends, SourceAccess access) const {
  api::locked("Stream::copy", [&] {
    const bool early = reads_now(access);
    const plan::Region region = api::lower(ends);
    if (region.empty()) return;
    runtime::Operands operands;
    operands.bind(region);
    runtime::Copy command = std::move(operands).into_copy(region);
    if (early) runtime::stage(command, api::copy_on_host);
    state_->stream->submit(std::move(command));
  });
}

void Stream::copy(const Batch& batch, SourceAccess access) const { copy(Plan(batch), access); }

void Stream::copy(const Plan& plan, SourceAccess access) const {
  api::locked("Stream::copy", [&] {
    state_->stream->submit(
        copies_of({plan.state_, &plan.state_->batch}, plan.state_->entries, {}, access));
  });
}

void Stream::copy(const Plan& plan, Bases bases, SourceAccess access) const {
  api::locked("Stream::copy", [&] {
    const plan::Shift shift = plan.state_->shift_to(bases);
    state_->stream->submit(
        copies_of({plan.state_, &plan.state_->batch}, plan.state_->entries, shift, access));
  });
}

void Stream::copy_descriptors(detail::Layout layout, const void* descriptors,
                              std::size_t count) const {
  api::locked("Stream::copy", [&] {
    state_->stream->submit(api::lower_on_device(layout, descriptors, count)
                               .finish(api::copy_on_host, Dependence::as_library));
  });
}

void Stream::fill(const View& to, const void* value, std::size_t size) const {
  api::locked("Stream::fill", [&] {
    const plan::Region region = api::lower_fill(to, value, size);
    if (region.empty()) return;
    runtime::Operands operands;
    operands.bind(Side::destination, region);
    state_->stream->submit(runtime::Fill{runtime::Box(region),
                                         std::string(static_cast<const char*>(value), size),
                                         operands[Side::destination]});
  });
}

void Stream::call(std::function<void()> function) const {
  api::locked("Stream::call", [&] {
    if (!function) base::fail(ErrorCode::invalid_value, "the function is empty");
    state_->stream->submit(
        runtime::Call{std::make_shared<std::function<void()>>(std::move(function))});
  });
}

void Stream::wait_for_word(const volatile void* word, std::size_t size, Until until,
                           std::uint64_t value, std::uint64_t mask) const {
  api::locked("Stream::wait_until", [&] {
    const auto condition = checked<runtime::Wait::Until>(until, Until::common_zero, "until");
    state_->stream->submit(runtime::Wait{word_at(word, size), condition, value, mask});
  });
}

void Stream::write_word(volatile void* word, std::size_t size, std::uint64_t value,
                        Update update) const {
  api::locked("Stream::write", [&] {
    const auto by = checked<runtime::Write::By>(update, Update::bit_or, "update");
    state_->stream->submit(runtime::Write{word_at(word, size), by, value});
  });
}

void Stream::fence() const {
  api::locked("Stream::fence", [&] { state_->stream->submit(runtime::Fence{}); });
}

void Stream::record(const Event& event) const {
  api::locked("Stream::record",
              [&] { state_->stream->record(event.state_, state_->events_are_nodes); });
}

Event Stream::mark() const {
  const Event event;
  record(event);
  return event;
}

void Stream::after(const Event& event) const {
  api::locked("Stream::after",
              [&] { state_->stream->wait(event.state_, state_->events_are_nodes); });
}

bool Stream::idle() const {
  const runtime::Lock lock;
  return state_->stream->query();
}

void Stream::wait() const {
  const runtime::Lock lock;
  state_->stream->synchronize();
}

}  // namespace pitchwise
