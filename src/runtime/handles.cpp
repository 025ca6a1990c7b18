#include "runtime/handles.hpp"

namespace pitchwise::runtime {

std::uint64_t fresh_id() {
  static constinit std::uint64_t last = 0;
  return ++last;
}

}  // namespace pitchwise::runtime
