// The settings that `pitchwise check` gives to the processes of its program.
#pragma once

#include <map>
#include <string>

namespace pitchwise::platform {

/// They come from the environment. A process whose parent has cleared that must still be checked,
/// so it takes them from the nearest `pitchwise check` among its ancestors.
class CheckSettings {
 public:
  CheckSettings();

  /// Empty if it is not set.
  [[nodiscard]] std::string operator[](const char* name) const;

 private:
  std::map<std::string, std::string, std::less<>> of_ancestor_;
};

inline constexpr const char* check_journals_variable = "PITCHWISE_CHECK_JOURNALS";

}  // namespace pitchwise::platform
