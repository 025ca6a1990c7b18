// The files through which the processes of a program report to the pitchwise command. Each line is
// a JSON object, and is written whole, so what was written outlasts a crash.
#pragma once

#include <string>
#include <string_view>

namespace pitchwise::observers {

class Journal {
 public:
  /// The file is made with the first line, and has a name of its own that ends in `suffix`.
  Journal(std::string folder, std::string suffix)
      : folder_(std::move(folder)), suffix_(std::move(suffix)) {}

  /// `lines` end in a newline. If they cannot be written, says so once on standard error, and
  /// returns false.
  bool append(std::string_view lines);
  [[nodiscard]] const std::string& folder() const { return folder_; }

 private:
  std::string folder_;
  std::string suffix_;
  std::string path_;
  bool has_complained_ = false;
};

/// As a JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

}  // namespace pitchwise::observers
