// cuGetProcAddress.
#include "abi/cuda/calls.hpp"

namespace pitchwise::abi::cuda {
namespace {

enum Found : int { found, unknown_name, only_later };

// Suffixes are all that follows an underscore.
std::string_view base_name_of(const Symbol& symbol) {
  const std::string_view name = symbol.name;
  return name.substr(0, name.find('_'));
}

}  // namespace

void find_address(std::span<const Symbol> symbols, const char* name, void** address, int version,
                  std::uint64_t flags, int* status) {
  constexpr std::uint64_t per_thread_flag = 2;
  required(address, "the output") = nullptr;
  const std::string_view wanted = &required(name, "the name");
  if (flags > per_thread_flag) refuse(Status::invalid_value, "flags ({:#x}) is unknown", flags);
  if (version > dialect().version) {
    refuse(Status::invalid_value, "version {} is past the driver's {}", version, dialect().version);
  }
  const Symbol* best = nullptr;
  Found result = unknown_name;
  const auto rank = [](const Symbol& symbol) {
    return std::pair(symbol.since, is_per_thread(symbol.name));
  };
  for (const Symbol& symbol : symbols) {
    if (base_name_of(symbol) != wanted || (is_per_thread(symbol.name) && flags != per_thread_flag))
      continue;
    result = only_later;
    if (symbol.since <= version && (best == nullptr || rank(*best) < rank(symbol))) best = &symbol;
  }
  if (best != nullptr) *address = best->address;
  if (status != nullptr) *status = best != nullptr ? found : result;
}

}  // namespace pitchwise::abi::cuda
