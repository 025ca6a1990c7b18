// The edge between a drop-in and the rest: the lock, errors, and who is calling.
#pragma once

#include "base/function_ref.hpp"
#include "plan/region.hpp"
#include "runtime/handles.hpp"
#include "runtime/status.hpp"

namespace pitchwise::abi {

using plan::Address;
using runtime::Handle;
using runtime::refuse;
using runtime::Status;

/// CUDA, or the major version of ROCm.
enum class Abi : std::uint8_t { cuda = 0, hip5 = 5, hip6 = 6, hip7 = 7 };

enum class Manner : std::uint8_t {
  normal,
  plain,  ///< a copy or memset that takes no stream, and may make the host wait
  early,  ///< allowed before cuInit
};

/// One exported name.
struct Entry {
  const char* name;
  Abi abi;
  Manner manner;
  /// Whether stream 0 is the thread's own, and not the legacy stream.
  bool per_thread;
};

/// Runs the body under the runtime's lock. It may set the status; what it throws is turned into
/// one, and explained on standard error if PITCHWISE_VERBOSE is set.
int run_entry(const Entry& entry, base::FunctionRef<Status&> body);

/// What an entry that we do not implement does. It says so, once.
int run_unsupported(const Entry& entry);

/// The entry that this thread is in.
const Entry& current_entry();
inline bool is_hip() { return current_entry().abi != Abi::cuda; }

/// The status itself, if the vendor has it.
Status nearest_status(Abi abi, Status status);

/// Writes "pitchwise: ..." to standard error; the second unless that has been done for this key.
void say(const std::string& message);
void say_once(const std::string& key, const std::string& message);

/// What a pointer argument points to. Throws Error if it is null.
template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(Status::invalid_value, "{} is null", name);
  return *pointer;
}

void check_flags(std::uint64_t flags, std::uint64_t known);

void init(unsigned flags);

/// This thread's results, for HIP.
struct LastResults {
  Status result = Status::success;
  /// The last that was neither a success nor "not ready".
  Status error = Status::success;
};
LastResults& last_results();

}  // namespace pitchwise::abi
