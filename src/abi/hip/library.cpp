// libamdhip64.so.N, for N = PITCHWISE_ROCM: the exports of entries.def.
#include "abi/common/arrays.hpp"
#include "abi/common/capture.hpp"
#include "abi/common/contexts.hpp"
#include "abi/common/descriptors.hpp"
#include "abi/common/devices.hpp"
#include "abi/common/functions.hpp"
#include "abi/common/launches.hpp"
#include "abi/common/links.hpp"
#include "abi/common/memory.hpp"
#include "abi/common/memory_ops.hpp"
#include "abi/common/occupancy.hpp"
#include "abi/common/pointers.hpp"
#include "abi/common/pools.hpp"
#include "abi/common/registration.hpp"
#include "abi/common/sharing.hpp"
#include "abi/common/streams.hpp"
#include "abi/common/textures.hpp"
#include "abi/common/virtual_memory.hpp"
#include "abi/hip/compiler.hpp"
#include "abi/hip/devices.hpp"
#include "abi/hip/kernels.hpp"
#include "abi/hip/memory.hpp"
#include "abi/hip/support.hpp"
#include "abi/hip/transfers.hpp"
#include "abi/rtc/programs.hpp"
#include "abi/runtime_api/devices.hpp"
#include "abi/runtime_api/launches.hpp"
#include "abi/runtime_api/memory.hpp"
#include "abi/runtime_api/symbols.hpp"
#include "abi/runtime_api/textures.hpp"

namespace pitchwise::abi::hip {
namespace {

constexpr const Dialect& this_dialect = PITCHWISE_DIALECT;

#if PITCHWISE_ROCM >= 6
std::span<const Symbol> symbols();

void get_address(const char* name, void** address, int version, std::uint64_t flags, int* status) {
  find_address(symbols(), name, address, version, flags, status);
}
#endif

#if PITCHWISE_ROCM >= 7
void get_entry_point(const char* name, void** address, std::uint64_t flags, int* status) {
  constexpr std::uint64_t per_thread = 2;
  const bool own_stream = flags == 0 && current_entry().per_thread;
  get_address(name, address, 100 * PITCHWISE_ROCM, own_stream ? per_thread : flags, status);
}
#endif

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the names are AMD's
#define TAG(tag)
#define END_TAG(parent)
#define RUNS(name, function) PITCHWISE_ENTRY(name, normal, function)
#define PLAIN(name, function) PITCHWISE_PLAIN_ENTRY(name, function)
#define QUERY(name, function) PITCHWISE_QUERY_ENTRY(name, normal, function)
#define DIRECT(name, function) PITCHWISE_DIRECT_ENTRY(name, function)
#define REFUSED(name) PITCHWISE_REFUSED_ENTRY(name)
#define REFUSED_WITH(name, result) PITCHWISE_REFUSED_ENTRY_WITH(name, result)
#include "abi/hip/entries.def"
#undef RUNS
#undef PLAIN
#undef QUERY
#undef DIRECT
#undef REFUSED
#undef REFUSED_WITH
// NOLINTEND(bugprone-reserved-identifier)

#if PITCHWISE_ROCM >= 6
namespace {

std::span<const Symbol> symbols() {
#define REFUSED(name) {#name, reinterpret_cast<void*>(&(name))},
#define RUNS(name, function) REFUSED(name)
#define PLAIN RUNS
#define QUERY RUNS
#define DIRECT RUNS
#define REFUSED_WITH RUNS
  static const Symbol all[] = {
#include "abi/hip/entries.def"
  };
  return all;
}

}  // namespace
#endif
}  // namespace pitchwise::abi::hip
