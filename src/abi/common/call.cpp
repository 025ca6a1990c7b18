#include "abi/common/call.hpp"

#include <cxxabi.h>
#include <fmt/format.h>
#include <pthread.h>

#include <cstdio>
#include <set>
#include <utility>

#include "abi/common/devices.hpp"
#include "base/settings.hpp"
#include "platform/devices.hpp"
#include "platform/observers.hpp"
#include "runtime/lock.hpp"
#include "runtime/observer.hpp"
#include "runtime/waiting.hpp"

namespace pitchwise::abi {
namespace {

constinit thread_local const Entry* running_entry = nullptr;
constinit thread_local LastResults results;

// Under the runtime's lock.
bool devices_in_use = false;
bool init_called = false;
bool forked = false;

// Neither vendor's driver can be used on both sides of a fork.
[[gnu::constructor]] void on_load() {
  runtime::note_drop_in_loaded();
  pthread_atfork(nullptr, nullptr, [] { forked = devices_in_use; });
}

void open_devices() {
  if (forked) {
    refuse(Status::not_initialized, "the process was forked after its parent had used the driver");
  }
  if (devices_in_use) return;
  try {
    platform::devices();
    capability();
  } catch (const Error& error) {
    say_once("settings", error.what());
    throw;
  }
  devices_in_use = true;
}

void check_ready(const Entry& entry) {
  if (entry.kind == EntryKind::before_init) return;
  init_called |= entry.dialect.contexts.are_shared_with_driver;
  if (!entry.dialect.contexts.are_implicit && !init_called) {
    refuse(Status::not_initialized, "cuInit has not been called");
  }
  open_devices();
}

// No program expects these, and the code alone would not tell its user what to do.
bool is_always_explained(Status status) {
  return status == Status::invalid_ptx || status == Status::newer_ptx ||
         status == Status::machine_code || status == Status::no_compiler ||
         status == Status::file_not_found || status == Status::invalid_function;
}

Status explained(const Entry& entry, Status cause, const char* reason) {
  const Status status = nearest_status(entry.dialect, cause);
  static const bool verbose = base::flag_setting("PITCHWISE_VERBOSE");
  const auto message = [&] {
    return fmt::format("{}: {} ({})", entry.name, reason,
                       find_error(entry.dialect, static_cast<int>(status))->name);
  };
  if (status == Status::not_supported) {
    say_once(entry.name, message());
  } else if (is_always_explained(cause)) {
    say_once(message(), message());
  } else if (verbose) {
    say(message());
  }
  return status;
}

const ErrorName& known_error(int code, const char** out) {
  required(out, "the output") = nullptr;
  const ErrorName* error = find_error(dialect(), code);
  if (error == nullptr) refuse(Status::invalid_value, "{} is no error code", code);
  return *error;
}

// Entries nest if the destructor of a host function calls one.
class Running {
 public:
  explicit Running(const Entry& entry) : outer_(std::exchange(running_entry, &entry)) {}
  ~Running() { running_entry = outer_; }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;

 private:
  const Entry* outer_;
};

}  // namespace

int run_entry(const Entry& entry, base::FunctionRef<Status&> body) {
  Status status = Status::success;
  const runtime::CallScope call(entry.name, runtime::Api::vendor, entry.is_query);
  if (runtime::observed() && runtime::is_in_host_function()) {
    runtime::note_misuse("a host function may not call the driver");
  }
  try {
    const runtime::Lock lock(runtime::Lock::IfNested::keep);
    const Running running(entry);
    check_ready(entry);
    body(status);
  } catch (const Error& error) {
    call.refuse(error);
    status = explained(entry, runtime::status_of(error), error.what());
  } catch (const std::bad_alloc&) {
    status = Status::out_of_memory;
  } catch (const std::exception& error) {
    status = explained(entry, Status::unknown, error.what());
  } catch (const __cxxabiv1::__forced_unwind&) {
    throw;  // the thread is being cancelled
  } catch (...) {
    status = explained(entry, Status::unknown, "a host function threw an exception");
  }
  if (entry.dialect.errors.are_remembered) {
    results.result = status;
    if (status != Status::success && status != Status::not_ready) results.error = status;
  }
  return static_cast<int>(status);
}

int run_unsupported(const Entry& entry) {
  return run_entry(entry, [](Status&) {
    refuse(Status::not_supported, "the software device does not support this call");
  });
}

void report_absent_library(const char* name) {
  constexpr const char* reason =
      "its library is AMD machine code, which the software device cannot run";
  const runtime::CallScope call(name, runtime::Api::vendor, false);
  try {
    refuse(Status::not_supported, "{}", reason);
  } catch (const Error& error) {
    call.refuse(error);
  }
  say_once(name, fmt::format("{}: {}", name, reason));
}

const Entry& current_entry() { return *running_entry; }

runtime::Backend& backend() {
  static runtime::Backend& software = platform::software_backend();
  return software;
}

Status nearest_status(const Dialect& dialect, Status status) {
  for (const auto& [lacking, substitute] : dialect.errors.substitutes) {
    if (lacking == status) return substitute;
  }
  return status;
}

const ErrorName* find_error(const Dialect& dialect, int code) {
  const auto found = std::ranges::find(dialect.errors.names, code, &ErrorName::code);
  return found == dialect.errors.names.end() ? nullptr : &*found;
}

void get_error_name(int code, const char** name) { *name = known_error(code, name).name; }
void get_error_text(int code, const char** text) { *text = known_error(code, text).text; }

void say(const std::string& message) {
  std::fputs(fmt::format("pitchwise: {}\n", message).c_str(), stderr);
}

void say_once(const std::string& key, const std::string& message) {
  const runtime::Lock lock;
  static auto* const said = new std::set<std::string>;
  if (said->insert(key).second) say(message);
}

void check_flags(std::uint64_t flags, std::uint64_t known) {
  if ((flags & ~known) != 0) {
    refuse(Status::invalid_value, "flags ({:#x}) has unknown bits ({:#x})", flags, flags & ~known);
  }
}

void init(unsigned flags) {
  check_flags(flags, 0);
  open_devices();
  init_called |= !dialect().contexts.are_implicit;
}

LastResults& last_results() { return results; }

// For the pytest plug-in, which finds it by name.
extern "C" void pitchwise_settle() { platform::settle(); }

}  // namespace pitchwise::abi
