// The streams of one back end that may have work outstanding. Only these are ever searched, so idle
// streams cost nothing however many they are.
#pragma once

#include "runtime/command.hpp"

namespace pitchwise::runtime {

class Stream;

class BusyStreams {
 public:
  void add(Stream& stream);
  /// Drops those that have become idle, and returns the rest.
  const std::vector<std::shared_ptr<Stream>>& sweep();

  /// The ends of the chosen streams that have work or a failure outstanding; by default, of all.
  std::vector<SyncPoint> unfinished_work(const std::function<bool(const Stream&)>& chosen = {});

  void note_kernel() { any_kernel_ = true; }
  /// Holds an allocation until all kernels that are queued now have run. Nothing tells which memory
  /// a kernel will reach.
  void retain_for_kernels(const AllocationRef& allocation);

  /// For a forked child, in which its parent's work will never finish.
  void disown();

 private:
  std::vector<std::shared_ptr<Stream>> streams_;
  /// A parent's streams are kept, since dropping them could run the user's destructors.
  std::vector<std::shared_ptr<Stream>> inherited_;
  std::size_t sweep_at_ = 64;
  /// Spares programs without kernels a sweep for each free.
  bool any_kernel_ = false;
};

}  // namespace pitchwise::runtime
