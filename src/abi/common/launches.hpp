// Launching a kernel, on a stream or as a node of a graph.
#pragma once

#include "abi/common/state.hpp"
#include "abi/common/types.hpp"

namespace pitchwise::abi {

/// What all the vendors' forms come down to.
struct LaunchRequest {
  /// A function or a kernel.
  Handle function;
  base::LaunchShape shape;
  /// One of these has the arguments: a pointer to each, or keys and values that name a buffer.
  void** arguments;
  void** extra = nullptr;
  /// Whether all blocks must be able to wait for each other.
  bool cooperative = false;
};

/// The events, if not 0, are recorded before and after the kernel.
void launch(const LaunchRequest& request, Handle stream, Handle start = 0, Handle stop = 0);

/// Whether they ask for a cooperative launch. Throws Error for any that the device cannot honour.
bool read_attributes(const LaunchAttribute* attributes, unsigned count);

void launch_kernel(Handle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   Handle stream, void** arguments, void** extra);
void launch_cooperative_kernel(Handle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                               unsigned block_x, unsigned block_y, unsigned block_z,
                               unsigned shared_bytes, Handle stream, void** arguments);
void launch_configured_kernel(const LaunchConfig* config, Handle function, void** arguments,
                              void** extra);

/// A kernel stands for its function in `context`, by default the current one.
runtime::Work launch_work(const LaunchRequest& request,
                          const std::shared_ptr<runtime::Context>& context = {});

/// What a kernel node tells of itself. The arguments are the node's, and valid until that changes.
struct NodeLaunch {
  LaunchRequest request;
  Handle kernel;
  Handle context;
};
const NodeLaunch& launch_of_node(Handle node);

}  // namespace pitchwise::abi
