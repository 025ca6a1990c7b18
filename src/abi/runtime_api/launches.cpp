#include "abi/runtime_api/launches.hpp"

#include "abi/common/launches.hpp"

namespace pitchwise::abi::runtime_api {

void launch_over(Handle function, Dim3 grid, Dim3 block, void** arguments, std::size_t shared_bytes,
                 Handle stream) {
  launch({function, {grid, block, shared_bytes}, arguments}, stream);
}

void launch_cooperatively_over(Handle function, Dim3 grid, Dim3 block, void** arguments,
                               unsigned shared_bytes, Handle stream) {
  launch({function, {grid, block, shared_bytes}, arguments, nullptr, true}, stream);
}

void launch_widely_configured(const WideLaunchConfig* config, Handle function, void** arguments) {
  const auto& [grid, block, shared_bytes, stream, attributes, count] = required(config, "config");
  launch({function,
          {grid, block, shared_bytes},
          arguments,
          nullptr,
          read_attributes(attributes, count)},
         stream);
}

}  // namespace pitchwise::abi::runtime_api
