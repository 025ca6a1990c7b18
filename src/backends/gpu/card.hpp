// A GPU in one context, and what the back end keeps there.
#pragma once

#include <string>

#include "backends/gpu/staging_pool.hpp"

namespace pitchwise::gpu {

/// Loads PTX into the current context. Throws Error, with the compiler's log.
ModuleHandle load_module(const char* text);

/// Any thread may use one. They are never destroyed, since the context may be gone at exit.
class Card {
 public:
  /// Made at first use, which loads our kernels. Throws Error.
  static Card& in(ContextHandle context);

  /// The allocation that holds a byte, if the driver knows one. The context must be current.
  [[nodiscard]] std::optional<Range> range_at(Address address) const;

  ContextHandle context;
  /// The same, but the primary context for a green one.
  ContextHandle memory_context = nullptr;
  int ordinal = 0;
  std::string model;
  /// Whether the device calls itself Pitchwise's, so that a CPU does the work. Only shown to users.
  bool is_drop_in = false;
  unsigned sms = 0;
  bool has_64_bit_operations = false;
  bool has_nor_waits = false;

  /// For a table of few words, of many, and in memory.
  struct CopyKernels {
    FunctionHandle few;
    FunctionHandle many;
    FunctionHandle in_memory;
  };
  CopyKernels copy_spans{};
  CopyKernels copy_boxes{};
  /// For block tables.
  FunctionHandle block_spans = nullptr;
  FunctionHandle block_boxes = nullptr;
  FunctionHandle wait_for_word = nullptr;
  FunctionHandle change_word = nullptr;

  /// For reading sources ahead of their stream. Nothing on it waits for other work.
  StreamHandle side_stream = nullptr;
  /// Takes batches for the legacy stream, which the driver's batch calls refuse. The events order
  /// it after that stream, and that stream after it.
  StreamHandle legacy_bridge = nullptr;
  std::array<EventHandle, 2> bridge_ends{};
  StagingPool staging_pool;

 private:
  explicit Card(ContextHandle handle);
};

/// Where work goes. The card's context is current.
struct Target {
  Card& card;
  StreamHandle stream;
  /// Null unless the stream is being captured.
  GraphHandle graph = nullptr;
};

}  // namespace pitchwise::gpu
