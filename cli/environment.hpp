// The environment variables that put a program on the drop-ins. `run` sets them; `env` prints them.
#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cli {

struct Variable {
  std::string name;
  std::string value;
};

/// Throws if the drop-ins are not where this command expects them.
std::filesystem::path drop_in_folder();

class DeviceFlags {
 public:
  explicit DeviceFlags(CLI::App& command);

  /// With `for_building`, or with --rocm, also what a build needs to find the libraries.
  /// Throws if the drop-ins are not where this command expects them.
  [[nodiscard]] std::vector<Variable> environment(bool for_building) const;

 private:
  std::optional<std::size_t> devices_;
  std::optional<std::size_t> memory_;
  std::optional<std::size_t> rocm_;
  std::optional<std::string> capability_;
  bool toolkit_ = false;
  bool verbose_ = false;
};

/// `export NAME='value'`
std::string for_shell(const Variable& variable);

}  // namespace cli
