// libcuda.so.1: the exports of entries.def.
#include "abi/common/arrays.hpp"
#include "abi/common/capture.hpp"
#include "abi/common/contexts.hpp"
#include "abi/common/devices.hpp"
#include "abi/common/functions.hpp"
#include "abi/common/launches.hpp"
#include "abi/common/links.hpp"
#include "abi/common/memory.hpp"
#include "abi/common/memory_ops.hpp"
#include "abi/common/occupancy.hpp"
#include "abi/common/pointers.hpp"
#include "abi/common/pools.hpp"
#include "abi/common/sharing.hpp"
#include "abi/common/streams.hpp"
#include "abi/common/textures.hpp"
#include "abi/common/virtual_memory.hpp"
#include "abi/cuda/calls.hpp"
#include "abi/cuda/user_objects.hpp"

namespace pitchwise::abi::cuda {
namespace {

constexpr const Dialect& this_dialect = cuda_dialect;

std::span<const Symbol> symbols();

void get_address_v2(const char* name, void** address, int version, std::uint64_t flags,
                    int* status) {
  find_address(symbols(), name, address, version, flags, status);
}

void get_address(const char* name, void** address, int version, std::uint64_t flags) {
  get_address_v2(name, address, version, flags, nullptr);
  if (*address == nullptr) refuse(Status::not_found, "version {} has no {}", version, name);
}

}  // namespace

#define RUNS(name, since, function) PITCHWISE_ENTRY(name, normal, function)
#define PLAIN(name, since, function) PITCHWISE_PLAIN_ENTRY(name, function)
#define QUERY(name, since, function) PITCHWISE_QUERY_ENTRY(name, normal, function)
#define EARLY_QUERY(name, since, function) PITCHWISE_QUERY_ENTRY(name, before_init, function)
#define EARLY(name, since, function) PITCHWISE_ENTRY(name, before_init, function)
#define REFUSED(name, since) PITCHWISE_REFUSED_ENTRY(name)
#include "abi/cuda/entries.def"
#undef RUNS
#undef PLAIN
#undef QUERY
#undef EARLY_QUERY
#undef EARLY
#undef REFUSED

namespace {

std::span<const Symbol> symbols() {
#define REFUSED(name, since) {#name, reinterpret_cast<void*>(&(name)), since},
#define RUNS(name, since, function) REFUSED(name, since)
#define PLAIN RUNS
#define QUERY RUNS
#define EARLY_QUERY RUNS
#define EARLY RUNS
  static const Symbol all[] = {
#include "abi/cuda/entries.def"
  };
  return all;
}

}  // namespace
}  // namespace pitchwise::abi::cuda
