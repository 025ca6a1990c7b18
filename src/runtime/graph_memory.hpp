// Graph nodes that allocate and free. An allocation keeps its address from the making of its node,
// so that other nodes can name it. It is live, and counts against the device's memory, only from a
// launch until its free.
#pragma once

#include "runtime/device.hpp"
#include "runtime/graph.hpp"

namespace pitchwise::runtime {

/// These throw Error.
Work allocation_work(Device& device, Kind kind, std::size_t size);
Work free_work(std::shared_ptr<Allocation> allocation);

/// Makes it live from the end of the queue on. The device must have room.
void begin_graph_allocation(const std::shared_ptr<Allocation>& allocation,
                            const std::shared_ptr<Queue>& queue);

}  // namespace pitchwise::runtime
