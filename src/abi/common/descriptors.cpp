#include "abi/common/descriptors.hpp"

#include "api/descriptors.hpp"
#include "api/devices.hpp"

namespace pitchwise::abi {
namespace {

using runtime::BatchBuilder;
using runtime::SourceRead;

std::shared_ptr<runtime::Stream> batch_stream(Handle handle) {
  if (is_hip()) return stream_for(handle, Status::invalid_handle);
  auto stream = stream_for(handle);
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
  const bool reads_pageable = batch.reads_pageable();
  const bool writes_pageable = batch.writes_pageable();
  stream->submit(std::move(batch).finish(api::copy_on_host, BatchBuilder::Dependence::in_order));
  // ROCm runs a batch as a loop of copies, so its users may count on a wait for pageable memory.
  if (is_hip() && (reads_pageable || writes_pageable) && !stream->capturing()) {
    const runtime::Point end = stream->mark();
    runtime::await({&end, 1}, writes_pageable ? runtime::Patience::unless_blocked
                                              : runtime::Patience::while_moving);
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
  const plan::RegionRef region = copy->box.region();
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
  const bool hip = is_hip();
  submit_batch(count, failed, stream, [&] {
    required(dsts, "dsts");
    required(srcs, "srcs");
    required(sizes, "sizes");
    if (hip) required(failed, "failIdx");
    if (attribute_count > 0) required(attributes, "attrs");
    BatchBuilder batch(count);
    api::check_attribute_indices(attribute_starts, attribute_count, count, !hip);
    runtime::Operands operands;
    SourceRead read = SourceRead::in_order;
    // With no access order to go by, a pageable source is free on return, as for any other copy.
    const bool stages_pageable = attribute_count == 0 && !stream_for(stream)->capturing();
    for (std::size_t index = 0, next = 0; index < count; ++index) {
      base::for_entry(index, [&] {
        if (next < attribute_count && attribute_starts[next] == index) {
          api::check_attributes(attributes[next], !hip);
          read = api::source_read_of(attributes[next++]);
        }
        const plan::RegionRef region = api::lower_span(dsts[index], srcs[index], sizes[index]);
        if (region.width == 0 && hip) refuse(Status::invalid_value, "its size is 0");
        if (region.width != 0) operands.bind(region);
        batch.add(
            region, operands,
            stages_pageable && !operands[plan::Side::source] ? SourceRead::during_call : read);
      });
    }
    return batch;
  });
}

void copy_3d_batch(std::size_t count, const void* entries, std::size_t* failed,
                   unsigned long long flags, Handle stream) {
  submit_batch(count, failed, stream, [&] {
    check_flags(flags, 0);
    return api::lower_on_device(
        is_hip() ? detail::Layout::hip_batch_op : detail::Layout::cuda_batch_op, entries, count);
  });
}

}  // namespace pitchwise::abi
