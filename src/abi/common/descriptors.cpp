#include "abi/common/descriptors.hpp"

namespace pitchwise::abi {
namespace {

using runtime::BatchBuilder;
using runtime::SourceRead;

std::shared_ptr<runtime::Stream> batch_stream(Handle handle) {
  auto stream = stream_for(handle, dialect().errors.unknown_batch_stream);
  if (dialect().batches.act_as_loops_of_copies) return stream;
  if (stream->kind() == runtime::Stream::Kind::legacy) {
    refuse(Status::invalid_value, "a batch cannot go on the legacy stream");
  }
  if (stream->capturing()) refuse(Status::capture_unsupported, "a batch cannot be captured");
  return stream;
}

void submit_batch(std::size_t count, std::size_t* failed, Handle handle,
                  const std::function<BatchBuilder()>& lower) try {
  if (failed != nullptr) *failed = SIZE_MAX;
  const auto stream = batch_stream(handle);
  if (count == 0) refuse(Status::invalid_value, "the batch has no entries");
  BatchBuilder batch = lower();
  batch.submit(*stream);
  const bool ends_in_call = batch.writes_pageable() || batch.copies_within_host();
  if (dialect().batches.act_as_loops_of_copies && (batch.reads_pageable() || ends_in_call) &&
      !stream->capturing()) {
    const runtime::SyncPoint end = stream->mark();
    runtime::await({&end, 1}, ends_in_call ? runtime::WaitMode::unless_blocked
                                           : runtime::WaitMode::until_stalled);
  }
} catch (const Error& error) {
  if (failed != nullptr) *failed = error.entry().value_or(SIZE_MAX);
  throw;
}

}  // namespace

PitchedCopy pitched_copy_of(const runtime::Work& work) {
  const auto* copy =
      work.commands.empty() ? nullptr : std::get_if<runtime::Copy>(work.commands.data());
  if (copy == nullptr) refuse(Status::invalid_value, "the node is not a single copy");
  const plan::RegionRef region = copy->region.ref();
  const auto extent_of = [&](std::size_t axis) {
    return axis < region.axes.size() ? region.axes[axis].extent : 1;
  };
  // The region comes from pitches, so its second stride is a multiple of its first.
  const auto end_of = [&](plan::Side side) {
    const auto stride = [&](std::size_t axis) {
      return base::magnitude(region.axes[axis].stride(side));
    };
    return PitchedCopy::End{region.start(side), region.axes.empty() ? region.width : stride(0),
                            region.axes.size() < 2 ? extent_of(0) : stride(1) / stride(0)};
  };
  return {end_of(plan::Side::source),
          end_of(plan::Side::destination),
          {region.width, extent_of(0), extent_of(1)}};
}

void copy_batch(const Address* dsts, const Address* srcs, const std::size_t* sizes,
                std::size_t count, const CopyAttributes* attributes,
                const std::size_t* attribute_starts, std::size_t attribute_count,
                std::size_t* failed, Handle stream) {
  submit_batch(count, failed, stream, [&] {
    if (dialect().batches.need_fail_index) required(failed, "failIdx");
    plan::check_entry_count(count);
    rules::SpanBatch spans(dsts, srcs, sizes, count, attributes, attribute_starts, attribute_count,
                           dialect().batches.rules);
    // With no access order to go by, a pageable source is free on return, as for any other copy.
    const bool stages_pageable = attribute_count == 0 && !stream_for(stream)->capturing();
    const auto lower = [&](std::size_t index, runtime::Operands& operands) {
      auto entry = spans.lower(index, operands);
      if (stages_pageable && is_pageable_to_vendor(operands[plan::Side::source])) {
        entry.read = SourceRead::during_call;
      }
      return entry;
    };
    return rules::build_batch(count, backend().allocations, lower);
  });
}

void copy_3d_batch(std::size_t count, const void* entries, std::size_t* failed,
                   unsigned long long flags, Handle stream) {
  submit_batch(count, failed, stream, [&] {
    check_flags(flags, 0);
    return dialect().batches.lower_3d(entries, count, backend().allocations);
  });
}

}  // namespace pitchwise::abi
