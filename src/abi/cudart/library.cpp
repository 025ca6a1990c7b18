// libcudart.so.12: the exports of entries.def.
#include "abi/common/arrays.hpp"
#include "abi/common/capture.hpp"
#include "abi/common/contexts.hpp"
#include "abi/common/descriptors.hpp"
#include "abi/common/devices.hpp"
#include "abi/common/export.hpp"
#include "abi/common/functions.hpp"
#include "abi/common/launches.hpp"
#include "abi/common/memory.hpp"
#include "abi/common/occupancy.hpp"
#include "abi/common/pointers.hpp"
#include "abi/common/pools.hpp"
#include "abi/common/registration.hpp"
#include "abi/common/sharing.hpp"
#include "abi/common/streams.hpp"
#include "abi/common/textures.hpp"
#include "abi/cuda/calls.hpp"
#include "abi/cuda/user_objects.hpp"
#include "abi/cudart/calls.hpp"
#include "abi/runtime_api/devices.hpp"
#include "abi/runtime_api/launches.hpp"
#include "abi/runtime_api/memory.hpp"
#include "abi/runtime_api/properties.hpp"
#include "abi/runtime_api/symbols.hpp"
#include "abi/runtime_api/textures.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the driver's
extern "C" int cuGetProcAddress_v2(const char* name, void** address, int version,
                                   std::uint64_t flags, int* status);

namespace pitchwise::abi::cudart {
namespace {

using namespace runtime_api;

constexpr const Dialect& this_dialect = cudart_dialect;

Status get_entry_point_of_version(const char* name, void** address, unsigned version,
                                  std::uint64_t flags, int* status) {
  constexpr std::uint64_t per_thread = 2;
  if (flags == 0 && current_entry().per_thread) flags = per_thread;
  return static_cast<Status>(
      cuGetProcAddress_v2(name, address, static_cast<int>(version), flags, status));
}

Status get_entry_point(const char* name, void** address, std::uint64_t flags, int* status) {
  return get_entry_point_of_version(name, address, static_cast<unsigned>(this_dialect.version),
                                    flags, status);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the names are NVIDIA's
#define RUNS(name, function) PITCHWISE_ENTRY(name, normal, function)
#define PLAIN(name, function) PITCHWISE_PLAIN_ENTRY(name, function)
#define QUERY(name, function) PITCHWISE_QUERY_ENTRY(name, normal, function)
#define DIRECT(name, function) PITCHWISE_DIRECT_ENTRY(name, function)
#define REFUSED(name) PITCHWISE_REFUSED_ENTRY(name)
#include "abi/cudart/entries.def"
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace pitchwise::abi::cudart
