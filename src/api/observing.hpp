// Attaching the checker and the tracer, for the pitchwise command and for the public Checker.
#pragma once

#include "backends/soft/supervision.hpp"
#include "observers/check/checker.hpp"

namespace pitchwise::api {

/// A process may hold the engine twice.
enum class Engine : std::uint8_t { library, drop_ins };

/// Attaches what `pitchwise check` or `--trace` asks for, until the process ends. For a library's
/// constructor.
void observe_for_command(Engine engine);

using soft::settle;

/// Keeps the process's one checker attached, and the devices on a schedule. The latest claim's
/// schedule holds. Made and dropped under the runtime's lock.
class CheckerClaim {
 public:
  explicit CheckerClaim(const soft::Supervision& supervision);
  ~CheckerClaim();
  CheckerClaim(const CheckerClaim&) = delete;
  CheckerClaim& operator=(const CheckerClaim&) = delete;

  /// Those since the claim was made.
  [[nodiscard]] std::vector<check::Finding> findings() const;

 private:
  soft::Supervision supervision_;
  const check::Checker* first_checker_;
  std::vector<std::size_t> earlier_counts_;
};

}  // namespace pitchwise::api
