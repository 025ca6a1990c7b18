// All that a watched launch records, and how it becomes the watch's results.
#pragma once

#include "ptx/watch/recorder.hpp"

namespace pitchwise::ptx {

class Recording {
 public:
  Recording(const CompiledKernel& kernel, const std::byte* parameters, base::Watch& watch,
            const BlockInfo& info, std::size_t runners);

  /// Each runner calls this at most once, on its own thread.
  Recorder& start_recorder(std::size_t runner);
  /// Once all runners have ended: fills in the watch, or throws what a recorder has caught.
  void finish();

 private:
  void list_footprints();

  WatchedLaunch launch_;
  std::vector<std::unique_ptr<Recorder>> recorders_;
};

}  // namespace pitchwise::ptx
