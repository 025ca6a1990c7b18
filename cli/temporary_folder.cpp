#include "temporary_folder.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

namespace cli {

TemporaryFolder::TemporaryFolder() {
  const char* setting = std::getenv("TMPDIR");
  const auto parent =
      std::filesystem::absolute(setting != nullptr && *setting != '\0' ? setting : "/tmp");
  std::string name = parent / "pitchwise-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::runtime_error(fmt::format("cannot make a folder in {}: {}; set TMPDIR",
                                         parent.string(), std::strerror(errno)));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace cli
