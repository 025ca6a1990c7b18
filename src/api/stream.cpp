// Streams and events. Waits add no operation's name to what they throw, since that may be the
// user's own exception.
#include "api/descriptors.hpp"
#include "api/devices.hpp"
#include "api/gpus.hpp"
#include "api/handles.hpp"
#include "api/plan_state.hpp"
#include "api/views.hpp"
#include "runtime/observer.hpp"

namespace pitchwise {
namespace {

using plan::Side;
using Dependence = runtime::BatchBuilder::Dependence;
using api::checked;
using runtime::SourceRead;

runtime::SourceRead read_of(SourceAccess access) {
  return checked<runtime::SourceRead>(access, SourceAccess::any_time, "access");
}

runtime::DeviceDirectory directory_of(const runtime::Stream& stream) {
  return runtime::DeviceDirectory(stream.context()->device);
}

runtime::HostCopy reader_for(const runtime::Stream& stream,
                             std::span<const runtime::Hold> holds = {}) {
  const gpu::Backend* gpu = api::gpu_of(*stream.context());
  return gpu != nullptr ? gpu->reader(holds) : api::copy_on_host;
}

// The same copies, from sources that have been read by now.
runtime::Copies staged(const runtime::Copies& planned, const runtime::Stream& stream) {
  const plan::RegionList& regions = planned.batch->regions;
  runtime::BatchBuilder builder(regions.size());
  for (std::size_t index = 0; index < regions.size(); ++index) {
    builder.add(planned.shift(regions[index]), {}, SourceRead::during_call);
  }
  runtime::Copies copies =
      std::move(builder).finish(reader_for(stream, planned.holds), Dependence::as_library);
  copies.holds.insert(copies.holds.end(), planned.holds.begin(), planned.holds.end());
  return copies;
}

void note_loose_sources(const runtime::Copies& planned) {
  const plan::RegionList& regions = planned.batch->regions;
  for (std::size_t index = 0; index < regions.size(); ++index) {
    note_source(planned.shift(regions[index]), SourceRead::any_time);
  }
}

runtime::Word word_at(const volatile void* word, std::size_t size, const runtime::Stream& stream) {
  runtime::DeviceDirectory directory = directory_of(stream);
  return runtime::word_at(reinterpret_cast<plan::Address>(word), size, runtime::Claim::anything,
                          &directory);
}

}  // namespace

void Stream::State::flush() const { gpu_queue->flush(); }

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
    runtime::DeviceDirectory directory = directory_of(*state_->stream);
    runtime::Operands operands(&directory);
    operands.bind(region);
    runtime::Copy command = std::move(operands).into_copy(region);
    if (read == SourceRead::during_call) runtime::stage(command, reader_for(*state_->stream));
    if (read == SourceRead::any_time) note_source(region, read);
    command.steering = state_->steering;
    state_->stream->submit(std::move(command));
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
    runtime::DeviceDirectory directory = directory_of(*state_->stream);
    runtime::Copies copies{.batch = {plan.state_, &planned.batch},
                           .shift = shift,
                           .holds = runtime::holds_for(planned.entries, shift, &directory),
                           .prepared = {plan.state_, &planned.prepared}};
    const SourceRead read = read_of(access);
    if (read == SourceRead::during_call) copies = staged(copies, *state_->stream);
    if (read == SourceRead::any_time && runtime::observed()) note_loose_sources(copies);
    copies.steering = state_->steering;
    state_->stream->submit(std::move(copies));
  });
}

void Stream::copy_descriptors(detail::Layout layout, const void* descriptors,
                              std::size_t count) const {
  state_->submit("Stream::copy", [&] {
    runtime::DeviceDirectory directory = directory_of(*state_->stream);
    runtime::Copies copies = api::lower_on_device(layout, descriptors, count, &directory)
                                 .finish(reader_for(*state_->stream), Dependence::as_library);
    copies.steering = state_->steering;
    state_->stream->submit(std::move(copies));
  });
}

void Stream::fill(const View& to, const void* value, std::size_t size) const {
  state_->submit("Stream::fill", [&] {
    const plan::Region region = api::lower_fill(to, value, size);
    if (region.empty()) return;
    runtime::DeviceDirectory directory = directory_of(*state_->stream);
    runtime::Operands operands(&directory);
    operands.bind(Side::destination, region);
    state_->stream->submit(runtime::Fill{runtime::Box(region),
                                         std::string(static_cast<const char*>(value), size),
                                         operands[Side::destination], state_->steering});
  });
}

void Stream::call(std::function<void()> function) const {
  state_->submit("Stream::call", [&] {
    if (!function) base::fail(ErrorCode::invalid_value, "the function is empty");
    state_->stream->submit(
        runtime::Call{std::make_shared<std::function<void()>>(std::move(function))});
  });
}

void Stream::wait_for_word(const volatile void* word, std::size_t size, Until until,
                           std::uint64_t value, std::uint64_t mask) const {
  state_->submit("Stream::wait_until", [&] {
    const auto condition = checked<runtime::Wait::Until>(until, Until::common_zero, "until");
    state_->stream->submit(
        runtime::Wait{word_at(word, size, *state_->stream), condition, value, mask});
  });
}

void Stream::write_word(volatile void* word, std::size_t size, std::uint64_t value,
                        Update update) const {
  state_->submit("Stream::write", [&] {
    const auto by = checked<runtime::Write::By>(update, Update::bit_or, "update");
    state_->stream->submit(runtime::Write{word_at(word, size, *state_->stream), by, value});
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
  if (!state_->gpu_queue) {
    base::fail(ErrorCode::not_supported, "Stream::native_handle: the stream is not a GPU's");
  }
  void* handle = state_->gpu_queue->share();
  state_->flush();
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
