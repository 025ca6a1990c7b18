// Teaches the tests' driver a behaviour of NVIDIA's that the drop-in lacks.
#pragma once

#include <utility>

#include "backends/gpu/driver.hpp"

namespace pitchwise::testing {

/// While this lives, the back end's calls of a function go to `behaviour`, which gets the function
/// as it was, and the arguments. The back end's threads must be quiet when it is made and dropped.
template <class Behaviour, class... Parameters>
class Mock {
 public:
  Mock(gpu::Function<Parameters...>& function, Behaviour behaviour)
      : function_(function), real_(function), behaviour_(std::move(behaviour)) {
    current = this;
    function.address = [](Parameters... arguments) {
      const auto real = [](Parameters... passed) {
        return static_cast<int>(current->real_.attempt(passed...));
      };
      return static_cast<int>(current->behaviour_(real, arguments...));
    };
  }
  ~Mock() { function_.address = real_.address; }
  Mock(const Mock&) = delete;
  Mock& operator=(const Mock&) = delete;

 private:
  static inline Mock* current = nullptr;

  gpu::Function<Parameters...>& function_;
  gpu::Function<Parameters...> real_;
  Behaviour behaviour_;
};

}  // namespace pitchwise::testing
