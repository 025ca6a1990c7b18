// Streams and events. Waits add no operation's name to what they throw, since that may be the
// user's own exception.
#include "api/descriptors.hpp"
#include "api/handles.hpp"
#include "api/plan_state.hpp"
#include "api/views.hpp"

namespace pitchwise {
namespace {

using plan::Side;

using api::checked;
using runtime::SourceRead;

runtime::SourceRead read_of(SourceAccess access) {
  return checked<runtime::SourceRead>(access, SourceAccess::any_time, "access");
}

runtime::DeviceLookup lookup_for(const runtime::Stream& stream) {
  return runtime::DeviceLookup(stream.context()->device);
}

runtime::Word word_at(const volatile void* word, std::size_t size, const runtime::Stream& stream) {
  runtime::DeviceLookup lookup = lookup_for(stream);
  return runtime::word_at(reinterpret_cast<plan::Address>(word), size,
                          runtime::DeclaredMemory::anything, lookup);
}

}  // namespace

Event::Event() : state_(std::make_shared<State>()) {}

bool Event::reached() const {
  const api::Call call("Event::reached");
  return state_->query();
}

void Event::wait() const {
  const api::Call call("Event::wait");
  state_->synchronize();
}

std::chrono::nanoseconds Event::since(const Event& start) const {
  const api::Call call("Event::since");
  while (true) {
    if (const auto time = runtime::elapsed(*start.state_, *state_)) return *time;
    start.state_->synchronize();
    state_->synchronize();
  }
}

void Stream::copy(const Copy& ends, SourceAccess access) const {
  state_->submit("Stream::copy", [&] {
    const SourceRead read = read_of(access);
    const plan::Region region = api::lower(ends);
    if (region.empty()) return;
    runtime::DeviceLookup lookup = lookup_for(*state_->stream);
    runtime::Operands operands(lookup);
    operands.bind(region);
    runtime::Copy command = std::move(operands).into_copy(region);
    command.gpu_options = state_->gpu_options;
    submit_copy(*state_->stream, std::move(command), read);
  });
}

void Stream::copy(const Batch& batch, SourceAccess access) const { copy(Plan(batch), access); }

void Stream::copy(const Plan& plan, SourceAccess access) const { copy_plan(plan, nullptr, access); }

void Stream::copy(const Plan& plan, Bases bases, SourceAccess access) const {
  copy_plan(plan, &bases, access);
}

void Stream::copy_plan(const Plan& plan, const Bases* bases, SourceAccess access) const {
  state_->submit("Stream::copy", [&] {
    const Plan::State& planned = *plan.state_;
    const plan::Shift shift = bases != nullptr ? planned.shift_to(*bases) : plan::Shift{};
    runtime::DeviceLookup lookup = lookup_for(*state_->stream);
    runtime::BatchCopy copies{
        .batch = {plan.state_, &planned.batch},
        .shift = shift,
        .allocations = planned.operands.allocations_for(planned.batch, shift, lookup),
        .prepared = {plan.state_, &planned.prepared},
        .gpu_options = state_->gpu_options};
    submit_copy(*state_->stream, std::move(copies), read_of(access));
  });
}

void Stream::copy_descriptors(detail::Layout layout, const void* descriptors,
                              std::size_t count) const {
  state_->submit("Stream::copy", [&] {
    runtime::DeviceLookup lookup = lookup_for(*state_->stream);
    api::lower_on_device(layout, descriptors, count, lookup)
        .submit(*state_->stream, state_->gpu_options);
  });
}

void Stream::fill(const View& to, const void* value, std::size_t size) const {
  state_->submit("Stream::fill", [&] {
    const plan::Region region = api::lower_fill(to, value, size);
    if (region.empty()) return;
    runtime::DeviceLookup lookup = lookup_for(*state_->stream);
    runtime::Operands operands(lookup);
    operands.bind(Side::destination, region);
    state_->stream->submit(runtime::Fill{runtime::CompactRegion(region),
                                         std::string(static_cast<const char*>(value), size),
                                         operands[Side::destination], state_->gpu_options});
  });
}

void Stream::call(std::function<void()> function) const {
  state_->submit("Stream::call", [&] {
    if (!function) base::fail(ErrorCode::invalid_value, "the function is empty");
    state_->stream->submit(runtime::HostCall{
        std::make_shared<std::function<void()>>(std::move(function)), runtime::Api::native});
  });
}

void Stream::wait_for_word(const volatile void* word, std::size_t size, Until until,
                           std::uint64_t value, std::uint64_t mask) const {
  state_->submit("Stream::wait_until", [&] {
    const auto condition = checked<runtime::WaitValue::Until>(until, Until::common_zero, "until");
    state_->stream->submit(
        runtime::WaitValue{word_at(word, size, *state_->stream), condition, value, mask});
  });
}

void Stream::write_word(volatile void* word, std::size_t size, std::uint64_t value,
                        Update update) const {
  state_->submit("Stream::write", [&] {
    const auto by = checked<runtime::WriteValue::By>(update, Update::bit_or, "update");
    state_->stream->submit(runtime::WriteValue{word_at(word, size, *state_->stream), by, value});
  });
}

void Stream::fence() const {
  state_->submit("Stream::fence", [&] { state_->stream->submit(runtime::Fence{}); });
}

void Stream::record(const Event& event) const {
  state_->submit("Stream::record",
                 [&] { state_->stream->record(event.state_, state_->events_are_nodes); });
}

Event Stream::mark() const {
  const Event event;
  record(event);
  return event;
}

void Stream::after(const Event& event) const {
  state_->submit("Stream::after",
                 [&] { state_->stream->wait(event.state_, state_->events_are_nodes); });
}

void* Stream::native_handle() const {
  runtime::Queue& queue = state_->stream->queue();
  void* handle = base::for_operation("Stream::native_handle", [&] { return queue.share(); });
  queue.flush();
  return handle;
}

bool Stream::idle() const {
  const api::Call call("Stream::idle");
  return state_->stream->query();
}

void Stream::wait() const {
  const api::Call call("Stream::wait");
  state_->stream->synchronize();
}

}  // namespace pitchwise
