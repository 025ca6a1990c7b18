#include "abi/runtime_api/launches.hpp"

#include "abi/common/launches.hpp"
#include "abi/common/libraries.hpp"

namespace pitchwise::abi::runtime_api {
namespace {

struct Configuration {
  base::LaunchShape shape;
  Handle stream;
};

// Not a vector, which would be gone before static destructors launch their kernels. A ring, since
// an exception in an argument leaves its configuration behind.
constinit thread_local std::array<Configuration, 16> configurations{};
constinit thread_local std::size_t configuration_depth = 0;

}  // namespace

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

int push_configuration(Dim3 grid, Dim3 block, std::size_t shared_bytes, Handle stream) {
  configurations[configuration_depth++ % configurations.size()] = {{grid, block, shared_bytes},
                                                                   stream};
  return 0;
}

int pop_configuration(Dim3* grid, Dim3* block, std::size_t* shared_bytes, Handle* stream) {
  // With none, the launch that follows is refused for its empty grid.
  Configuration top{{{0, 0, 0}, {0, 0, 0}, 0}, 0};
  if (configuration_depth > 0) top = configurations[--configuration_depth % configurations.size()];
  const auto& [top_grid, top_block, top_shared_bytes] = top.shape;
  *grid = top_grid;
  *block = top_block;
  *shared_bytes = top_shared_bytes;
  *stream = top.stream;
  return 0;
}

void get_registered_function(Handle* function, Address stub) {
  required(function, "the output") = function_for(stub)->handle;
}

Handle function_of_node(Handle node) {
  const NodeLaunch& shown = launch_of_node(node);
  const auto kernel = tables().kernels.find(shown.kernel);
  return kernel && kernel->stub != 0 ? kernel->stub : shown.request.function;
}

}  // namespace pitchwise::abi::runtime_api
