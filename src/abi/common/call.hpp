// The edge between a drop-in and the rest: the lock, errors, and who is calling.
#pragma once

#include "abi/common/dialect.hpp"
#include "base/function_ref.hpp"

namespace pitchwise::abi {

using plan::Address;
using runtime::Handle;
using runtime::refuse;

enum class EntryKind : std::uint8_t {
  normal,
  plain,        ///< a copy or memset that takes no stream, and may make the host wait
  before_init,  ///< allowed before cuInit
};

/// One exported name.
struct Entry {
  const char* name;
  const Dialect& dialect;
  EntryKind kind;
  /// As runtime::ApiCall::is_query.
  bool is_query;
  /// Whether stream 0 is the thread's own, and not the legacy stream.
  bool per_thread;
};

/// Runs the body under the runtime's lock. It may set the status; what it throws is turned into
/// one, and explained on standard error if PITCHWISE_VERBOSE is set.
int run_entry(const Entry& entry, base::FunctionRef<Status&> body);

/// What an entry that we do not implement does. It says so, once.
int run_unsupported(const Entry& entry);
/// The same for a call of a vendor's other libraries, which has its own status and leaves the
/// thread's last error alone.
void report_absent_library(const char* name);

/// The entry that this thread is in.
const Entry& current_entry();
inline const Dialect& dialect() { return current_entry().dialect; }

/// The back end of the drop-ins' devices.
runtime::Backend& backend();

/// The status itself, if the ABI has it.
Status nearest_status(const Dialect& dialect, Status status);
/// Null for a number that the ABI does not define.
const ErrorName* find_error(const Dialect& dialect, int code);
void get_error_name(int code, const char** name);
void get_error_text(int code, const char** text);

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

/// This thread's results, in the ABIs that remember them.
struct LastResults {
  Status result = Status::success;
  /// The last that was neither a success nor "not ready".
  Status error = Status::success;
};
LastResults& last_results();

}  // namespace pitchwise::abi
