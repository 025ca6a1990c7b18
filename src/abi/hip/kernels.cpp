#include "abi/hip/kernels.hpp"

#include "abi/common/functions.hpp"
#include "abi/common/launches.hpp"
#include "abi/common/occupancy.hpp"
#include "abi/runtime_api/launches.hpp"

namespace pitchwise::abi::hip {
namespace {

// It allows an overlap with earlier work, which need not happen.
constexpr unsigned any_order = 1;

// A size of 0 is left for the check of the shape to refuse.
unsigned blocks_of(unsigned threads, unsigned block) {
  if (block != 0 && threads % block != 0) {
    refuse(Status::not_supported, "{} threads are no multiple of {}, and PTX has no partial blocks",
           threads, block);
  }
  return threads / std::max(block, 1U);
}

}  // namespace

void launch_timed_over(Handle function, Dim3 grid, Dim3 block, void** arguments,
                       std::size_t shared_bytes, Handle stream, Handle start, Handle stop,
                       unsigned flags) {
  check_flags(flags, any_order);
  launch({function, {grid, block, shared_bytes}, arguments}, stream, start, stop);
}

void launch_threads(Handle function, unsigned all_x, unsigned all_y, unsigned all_z,
                    unsigned block_x, unsigned block_y, unsigned block_z, std::size_t shared_bytes,
                    Handle stream, void** arguments, void** extra, Handle start, Handle stop) {
  const Dim3 grid{blocks_of(all_x, block_x), blocks_of(all_y, block_y), blocks_of(all_z, block_z)};
  launch({function, {grid, {block_x, block_y, block_z}, shared_bytes}, arguments, extra}, stream,
         start, stop);
}

void launch_threads_with_flags(Handle function, unsigned all_x, unsigned all_y, unsigned all_z,
                               unsigned block_x, unsigned block_y, unsigned block_z,
                               std::size_t shared_bytes, Handle stream, void** arguments,
                               void** extra, Handle start, Handle stop, unsigned flags) {
  check_flags(flags, any_order);
  launch_threads(function, all_x, all_y, all_z, block_x, block_y, block_z, shared_bytes, stream,
                 arguments, extra, start, stop);
}

void get_function_attributes(FunctionAttributes* attributes, Handle function) {
  runtime_api::describe_function(required(attributes, "the output"), *function_for(function));
}

void suggest_fixed_block(int* grid, int* block, Handle function, std::size_t shared_bytes,
                         int limit) {
  suggest_block(grid, block, function, nullptr, shared_bytes, limit);
}

void suggest_fixed_block_with_flags(int* grid, int* block, Handle function,
                                    std::size_t shared_bytes, int limit, unsigned flags) {
  suggest_block_with_flags(grid, block, function, nullptr, shared_bytes, limit, flags);
}

runtime::Work kernel_work(const KernelNode* parameters) {
  const auto& [block, extra, function, grid, arguments, shared_bytes] =
      required(parameters, "the parameters");
  return launch_work({function, {grid, block, shared_bytes}, arguments, extra});
}

void get_kernel_parameters(Handle node, KernelNode* parameters) {
  const LaunchRequest& request = launch_of_node(node).request;
  const auto& [grid, block, shared_bytes] = request.shape;
  required(parameters, "the output") = {
      block, nullptr,           runtime_api::function_of_node(node),
      grid,  request.arguments, static_cast<unsigned>(shared_bytes)};
}

}  // namespace pitchwise::abi::hip
