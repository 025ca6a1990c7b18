// libnvrtc.so.12: the exports of entries.def.
#include "abi/common/export.hpp"
#include "abi/rtc/programs.hpp"

namespace pitchwise::abi::rtc {
namespace {

constexpr const Dialect& this_dialect = cuda_dialect;
constexpr std::array architectures{50, 52, 53, 60, 61, 62, 70, 72, 75, 80};

Result get_nvrtc_version(int* major, int* minor) {
  return give_version(cudart_dialect.version / 1000, cudart_dialect.version % 1000 / 10, major,
                      minor);
}

Result count_architectures(int* count) {
  if (count == nullptr) return Result::invalid_input;
  *count = architectures.size();
  return Result::success;
}

Result list_architectures(int* list) {
  if (list == nullptr) return Result::invalid_input;
  std::ranges::copy(architectures, list);
  return Result::success;
}

}  // namespace

#define DIRECT(name, function) PITCHWISE_DIRECT_ENTRY(name, function)
#define REFUSED_WITH(name, result) PITCHWISE_REFUSED_ENTRY_WITH(name, result)
#include "abi/rtc/entries.def"

}  // namespace pitchwise::abi::rtc
