// What `pitchwise check` does, from inside a program. docs/check.md tells what it finds.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <pitchwise/export.hpp>
#include <string>
#include <vector>

namespace pitchwise {

/// When queued work runs. Races between streams are found under each.
enum class Schedule : std::uint8_t {
  usual,
  late,    ///< only when something waits for it
  random,  ///< the same, in an order that the seed gives
};

struct CheckOptions {
  Schedule schedule = Schedule::usual;
  std::uint64_t seed = 0;
  /// A wait throws when nothing has moved for so long. 0 for never.
  std::chrono::milliseconds hang_timeout{10'000};
};

struct Finding {
  /// As "race" or "use-after-free".
  std::string kind;
  bool is_warning = false;
  /// How often it has happened.
  std::size_t count = 1;
  /// The report for people, in lines.
  std::string text;
  /// One object, as in the list that `pitchwise check --json` writes.
  std::string json;
};

/// Checks the work that is queued on the software devices during its life, by any thread. Memory
/// that exists already counts as written. There may be several; the latest one's options hold.
class PITCHWISE_API Checker {
 public:
  explicit Checker(const CheckOptions& options = {});
  ~Checker();
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;

  /// So far. Wait for the work first: a kernel, and all that follows it, is checked once it has
  /// run.
  [[nodiscard]] std::vector<Finding> findings() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace pitchwise
