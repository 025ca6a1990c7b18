#include "observers/sites/libraries.hpp"

#include <array>

namespace pitchwise::observers {

bool is_in_library(const Frame& frame) {
  constexpr std::array folders{"/pitchwise/toolkit/", "/usr/include/",   "/include/c++/",
                               "/include/pitchwise/", "/rustc/",         "/rustlib/",
                               "/registry/src/",      "/site-packages/", "/dist-packages/",
                               "/lib/python3",        "<frozen"};
  // A stub is what a compiler puts between `<<<...>>>` and the runtime.
  return frame.function.find("__device_stub__") != std::string::npos ||
         std::ranges::any_of(folders, [&](const char* folder) {
           return frame.file.find(folder) != std::string::npos;
         });
}

bool is_made_from_text(const Frame& frame) {
  constexpr std::array prompts{"<stdin", "<python-input", "<ipython-input", "<doctest"};
  return frame.file.starts_with('<') && std::ranges::none_of(prompts, [&](const char* prompt) {
           return frame.file.starts_with(prompt);
         });
}

}  // namespace pitchwise::observers
