#include "backends/gpu/prepared_job.hpp"

namespace pitchwise::gpu {

PreparedJob::PreparedJob(Card& card, const plan::BatchPlan& plan, plan::Shift shift,
                         MemoryMap memory_map, GpuOptions gpu_options)
    : card_(card),
      shift_(shift),
      memory_map_(std::move(memory_map)),
      route_(memory_map_.route_of(plan, shift)),
      gpu_options_(gpu_options),
      job_(plan, shift, memory_map_, gpu_options),
      lease_(card.staging_pool) {}

bool PreparedJob::suits(const Card& card, const plan::BatchPlan& plan, plan::Shift shift,
                        const MemoryMap& memory_map, GpuOptions gpu_options) const {
  if (&card != &card_ || gpu_options != gpu_options_) return false;
  const Address moved = (shift.src - shift_.src) | (shift.dst - shift_.dst);
  if (moved == 0 && memory_map == memory_map_) return true;
  return moved % 16 == 0 && !job_.uses_driver() && route_ &&
         route_ == memory_map.route_of(plan, shift);
}

void PreparedJob::submit(const Target& target, plan::Shift shift) {
  // A graph may outlive the plan, so it gets a table of its own.
  Address table = target.graph == nullptr ? kept_table(target) : 0;
  Lease own(target.card.staging_pool, target.stream, target.graph);
  if (table == 0) table = job_.upload(target, own);
  job_.submit(target, table, {shift.src - shift_.src, shift.dst - shift_.dst});
}

Address PreparedJob::kept_table(const Target& target) {
  std::unique_lock lock(mutex_);
  if (!std::exchange(has_uploader_, true)) {
    // The driver may block here, and others take the mutex under the runtime's lock.
    lock.unlock();
    const Address table = job_.upload(target, lease_);
    lock.lock();
    table_ = table;
    if (table_ != 0) uploading_on_ = target.stream;
  }
  // To wait for the other stream's upload would be to wait for all its earlier work.
  return uploading_on_ && *uploading_on_ != target.stream ? 0 : table_;
}

void PreparedJob::note_finished(StreamHandle stream) {
  const std::scoped_lock lock(mutex_);
  if (uploading_on_ == stream) uploading_on_.reset();
}

}  // namespace pitchwise::gpu
