#include "backends/gpu/prepared.hpp"

namespace pitchwise::gpu {

Prepared::Prepared(Card& card, const plan::BatchPlan& plan, plan::Shift shift, Places places,
                   Steering steering)
    : card_(card),
      shift_(shift),
      places_(std::move(places)),
      route_(places_.route_of(plan, shift)),
      steering_(steering),
      job_(plan, shift, places_, steering),
      lease_(card.stock) {}

bool Prepared::suits(const Card& card, const plan::BatchPlan& plan, plan::Shift shift,
                     const Places& places, Steering steering) const {
  if (&card != &card_ || steering != steering_) return false;
  const Address moved = (shift.src - shift_.src) | (shift.dst - shift_.dst);
  if (moved == 0 && places == places_) return true;
  return moved % 16 == 0 && !job_.uses_driver() && route_ && route_ == places.route_of(plan, shift);
}

void Prepared::submit(const Target& target, plan::Shift shift) {
  std::unique_lock lock(mutex_);
  if (table_ == 0) {
    table_ = job_.upload(target, lease_);
    if (table_ != 0) uploading_on_ = target.stream;
  }
  // To wait for the other stream's upload would be to wait for all its earlier work.
  const bool needs_own_table = uploading_on_ && *uploading_on_ != target.stream;
  const Address kept = table_;
  lock.unlock();
  Lease own(target.card.stock, target.stream, nullptr);
  job_.submit(target, needs_own_table ? job_.upload(target, own) : kept,
              {shift.src - shift_.src, shift.dst - shift_.dst});
}

void Prepared::note_finished(StreamHandle stream) {
  const std::scoped_lock lock(mutex_);
  if (uploading_on_ == stream) uploading_on_.reset();
}

}  // namespace pitchwise::gpu
