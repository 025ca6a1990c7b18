// A process whose main thread has called pthread_exit() ends with its last thread. The library's
// threads never end, so they must not count.
#pragma once

namespace pitchwise::cpu {

/// Called by each of the library's threads when it starts.
void count_own_thread();

}  // namespace pitchwise::cpu
