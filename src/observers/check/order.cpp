#include "observers/check/order.hpp"

namespace pitchwise::check {
namespace {

const Lane* lane_of(const Place& place) { return place.lane.get(); }

}  // namespace

SequenceNumber Lane::known_at(Time time) const {
  if (marks_.empty()) return retired_;
  const auto later = std::ranges::upper_bound(marks_, time, {}, &Mark::time);
  return later == marks_.begin() ? retired_ : std::prev(later)->seqno;
}

const Clock* Lane::clock_at(SequenceNumber seqno) const {
  if (clocks_.empty()) return nullptr;
  const auto later = std::ranges::upper_bound(clocks_, seqno, {}, &Change::from);
  return later == clocks_.begin() ? nullptr : &std::prev(later)->clock;
}

SequenceNumber Lane::seen_of(const Lane& other, Time time) const {
  if (&other == this) return ~SequenceNumber{0};
  const SequenceNumber known = other.known_at(std::max(time, horizon()));
  if (clocks_.empty()) return known;
  const std::vector<Place>& places = clocks_.back().clock.places;
  const auto found = std::ranges::lower_bound(places, &other, {}, lane_of);
  return found != places.end() && lane_of(*found) == &other ? std::max(known, found->seqno) : known;
}

void Lane::follow(SequenceNumber seqno, const Place& place, Time horizon) {
  Clock merged = clocks_.empty() ? Clock{} : clocks_.back().clock;
  merged.horizon = std::max(merged.horizon, horizon);
  if (place.lane) {
    if (const Clock* theirs = place.lane->clock_at(place.seqno)) {
      merged.horizon = std::max(merged.horizon, theirs->horizon);
      merged.places.insert(merged.places.end(), theirs->places.begin(), theirs->places.end());
    }
    merged.places.push_back(place);
  }
  // Puts the latest place of each lane first, and keeps only that.
  std::ranges::sort(merged.places, [](const Place& a, const Place& b) {
    return a.lane != b.lane ? a.lane < b.lane : a.seqno > b.seqno;
  });
  const auto repeated = std::ranges::unique(merged.places, {}, lane_of);
  merged.places.erase(repeated.begin(), repeated.end());
  std::erase_if(merged.places, [&](const Place& other) {
    return lane_of(other) == this || other.seqno <= other.lane->retired_;
  });
  if (!clocks_.empty() && clocks_.back().from == seqno) clocks_.pop_back();
  clocks_.push_back({seqno, std::move(merged)});
}

void Lane::retire_up_to(Time time) {
  for (; !marks_.empty() && marks_.front().time <= time; marks_.pop_front()) {
    retired_ = marks_.front().seqno;
  }
  // The host has learnt all that these clocks hold.
  while (!clocks_.empty() && clocks_.front().from <= retired_) clocks_.pop_front();
}

void HostKnowledge::learn(const Place& place, Time time, base::FunctionRef<Lane&> changed) {
  const auto mark = [&](const Place& over) {
    Lane& lane = *over.lane;
    if (over.seqno <= lane.known()) return;
    if (lane.marks_.empty()) marked_.push_back(over.lane);
    // Times never fall, although one lesson may have had to wait for its place to be judged.
    lane.marks_.push_back(
        {lane.marks_.empty() ? time : std::max(time, lane.marks_.back().time), over.seqno});
    changed(lane);
  };
  if (place.seqno <= place.lane->known()) return;
  mark(place);
  if (const Clock* clock = place.lane->clock_at(place.seqno)) {
    for (const Place& earlier : clock->places) mark(earlier);
  }
}

void HostKnowledge::retire_up_to(Time time) {
  std::erase_if(marked_, [&](const std::shared_ptr<Lane>& lane) {
    lane->retire_up_to(time);
    return lane->marks_.empty();
  });
}

}  // namespace pitchwise::check
