// Relocatable device code is linked when the program runs. The host's linker must then have taken
// the right objects from static libraries, so it is told of the device's names too.
#pragma once

#include <istream>
#include <string>

namespace cli::cc {

/// Assembly, on one line, that defines or wants NAME.device for each linked name of the PTX.
std::string device_symbols(std::istream& ptx);

/// What clang adds to the file-local names of this relocatable PTX.
std::string file_hash(const std::string& ptx);

}  // namespace cli::cc
