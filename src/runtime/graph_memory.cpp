#include "runtime/graph_memory.hpp"

#include "runtime/memory.hpp"
#include "runtime/observer.hpp"
#include "runtime/status.hpp"
#include "runtime/waiting.hpp"

namespace pitchwise::runtime {

Work allocation_work(Device& device, Kind kind, std::size_t size) {
  Backing block = size <= device.memory_size() || !is_budgeted(kind)
                      ? device.backend().allocate(kind, size)
                      : nullptr;
  if (!block) {
    refuse(Status::out_of_memory, "{} bytes are wanted, and device {} has {}", size,
           device.ordinal(), device.memory_size());
  }
  const auto allocation = add_allocation({.kind = kind,
                                          .size = size,
                                          .device = &device,
                                          .api = Api::vendor,
                                          .backing = std::move(block),
                                          .backing_size = size,
                                          .noun = "graph allocation",
                                          .in_graph = std::make_shared<InGraph>()});
  // To observers, a use before the first launch is one after a free.
  notify(&Observer::freed, *allocation, std::nullopt);
  notify(&Observer::released, *allocation);
  const auto end_node = [allocation](InGraph* state) {
    state->has_node = false;
    if (!state->is_live) allocation->device->backend().allocations.remove(allocation);
  };
  return {.kind = Work::Kind::allocate,
          .allocation = allocation,
          .listing = {allocation->in_graph.get(), end_node}};
}

Work free_work(std::shared_ptr<Allocation> allocation) {
  if (!allocation->in_graph) {
    refuse(Status::invalid_value, "a graph can free only what a graph has allocated, and not {}",
           describe(*allocation));
  }
  return {.kind = Work::Kind::free, .allocation = std::move(allocation)};
}

void begin_graph_allocation(const std::shared_ptr<Allocation>& allocation,
                            const std::shared_ptr<Queue>& queue) {
  allocation->in_graph->is_live = true;
  allocation->device->charge(allocation->kind, allocation->size);
  allocation->device->graph_memory.add(allocation->size);
  // As in a pool, a checker needs a place of its own for it.
  if (checked()) queue->submit(Fence{});
  announce(*allocation, end_of(queue));
}

}  // namespace pitchwise::runtime
