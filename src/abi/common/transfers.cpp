// Submitting copies and memsets, and when the host waits for them.
#include "abi/common/transfers.hpp"

#include "runtime/batch.hpp"
#include "runtime/observer.hpp"

namespace pitchwise::abi {
namespace {

using runtime::AllocationRef;
using runtime::Kind;
using runtime::Stream;

// Real drivers stage about this much of a pageable source before they make the host wait.
constexpr std::size_t most_always_staged = std::size_t{64} << 10;

bool is_plain() { return current_entry().kind == EntryKind::plain; }
bool is_pageable(const AllocationRef& memory) { return is_pageable_to_vendor(memory); }
bool on_host(const AllocationRef& memory) { return is_pageable(memory) || memory->on_host(); }
bool on_device(const AllocationRef& memory) {
  return !on_host(memory) && memory->kind != Kind::managed;
}

std::shared_ptr<Stream> transfer_stream(Handle handle, bool plain) {
  auto stream = stream_for(handle);
  if (!plain || !runtime::any_capture()) return stream;
  if (dialect().copies.plain_calls_fail_in_captures) {
    runtime::forbid_during_captures(
        Status::capture_implicit, "a capture is under way", [](const runtime::Capture& capture) {
          return capture.streams.front()->context()->api == runtime::Api::vendor;
        });
  }
  stream->check_not_capturing();
  return stream;
}

bool host_waits_for(const runtime::Copy& copy) {
  if (is_pageable(copy.dst) || (on_host(copy.src) && on_host(copy.dst))) return true;
  if (!is_plain()) return false;
  return !on_device(copy.src) || !on_device(copy.dst) || copy.src->sync_memops ||
         copy.dst->sync_memops;
}

// Staging would move a large source twice, so the host rather waits. Some dialects do not if the
// stream is held up by something that this host may have to do.
bool waits_in_place_of_staging(const runtime::Copy& copy, Stream& stream) {
  if (copy.region.ref().bytes() <= most_always_staged) return false;
  if (dialect().copies.wait_for_pageable_sources) return true;
  const runtime::SyncPoint earlier = stream.mark();
  runtime::await({&earlier, 1}, runtime::WaitMode::until_stalled, runtime::Guarantee::none);
  return reached(earlier);
}

// For these the vendors promise only that the source is free on return, even where we wait.
bool may_be_staged(const runtime::Copy& copy) {
  return is_pageable(copy.src) && !on_host(copy.dst) &&
         !(is_plain() && (dialect().copies.wait_for_pageable_sources || copy.dst->sync_memops));
}

void run_as_if_staged(Stream& stream, runtime::Copy&& copy) {
  if (is_plain()) {
    const runtime::SyncPoint earlier = stream.mark();
    runtime::await({&earlier, 1});
  }
  runtime::EarlyReads reads;
  reads.add(copy.region.ref(), runtime::SourceRead::during_call);
  stream.run(std::move(copy), runtime::Guarantee::none,
             {.early_reads = &reads, .as_if_staged = true});
}

void submit_to(Stream& stream, runtime::Copy&& copy) {
  if (stream.capturing()) return stream.submit(std::move(copy));
  if (host_waits_for(copy) || (is_pageable(copy.src) && waits_in_place_of_staging(copy, stream))) {
    return runtime::observed() && may_be_staged(copy) ? run_as_if_staged(stream, std::move(copy))
                                                      : stream.run(std::move(copy));
  }
  const auto read =
      is_pageable(copy.src) ? runtime::SourceRead::during_call : runtime::SourceRead::in_order;
  submit_copy(stream, std::move(copy), read);
}

void order(Stream& first, Stream& second) {
  const auto event = std::make_shared<runtime::Event>(runtime::Event{.timed = false});
  first.record(event);
  second.wait(event);
}

}  // namespace

void submit(MaybeCopy copy, Handle stream) {
  const auto target = transfer_stream(stream, is_plain());
  if (copy) submit_to(*target, std::move(*copy));
}

void submit_and_wait(MaybeCopy copy, Handle stream) {
  const auto target = transfer_stream(stream, true);
  if (copy) target->run(std::move(*copy));
}

void submit_between(MaybeCopy copy, Context& source, Context& destination, Handle stream) {
  ensure_open(source);
  ensure_open(destination);
  if (!is_plain() || !copy) return submit(std::move(copy), stream);
  const auto target = transfer_stream(stream, true);
  const std::array peers{legacy_stream_of(source.live), legacy_stream_of(destination.live)};
  for (const auto& peer : peers) order(*peer, *target);
  submit_to(*target, std::move(*copy));
  for (const auto& peer : peers) order(*target, *peer);
}

void submit(MaybeFill fill, Handle stream) {
  const auto target = transfer_stream(stream, is_plain());
  if (!fill) return;
  const bool interior = fill->region.ref().dst != fill->dst->start;
  if (is_plain() && (!on_device(fill->dst) || fill->dst->sync_memops ||
                     (dialect().copies.interior_memsets_wait && interior))) {
    return target->run(std::move(*fill));
  }
  target->submit(std::move(*fill));
}

}  // namespace pitchwise::abi
