#include "abi/hip/devices.hpp"

#include "abi/common/contexts.hpp"

namespace pitchwise::abi::hip {

void find_address(std::span<const Symbol> symbols, const char* name, void** address, int version,
                  std::uint64_t flags, int* status) {
  required(address, "the output") = nullptr;
  std::string wanted = &required(name, "the name");
  if (flags > 2) refuse(Status::invalid_value, "flags ({:#x}) is unknown", flags);
  if (version >= 600 && (wanted == "hipGetDeviceProperties" || wanted == "hipChooseDevice")) {
    wanted += "R0600";
  }
  const auto find = [&](const std::string& text) {
    return std::ranges::find_if(symbols, [&](const Symbol& symbol) { return symbol.name == text; });
  };
  auto found = flags == 2 ? find(wanted + "_spt") : symbols.end();
  if (found == symbols.end()) found = find(wanted);
  if (status != nullptr) *status = found == symbols.end() ? 1 : 0;
  if (found == symbols.end()) refuse(Status::invalid_value, "there is no {}", wanted);
  *address = found->address;
}

void create_context(Handle* context, unsigned flags, int device) {
  check_context_flags(flags);
  retain_primary(context, device);
  push_context(*context);
}

void destroy_context(Handle context) {
  if (context == 0) refuse(Status::invalid_value, "the context is null");
  auto& stack = context_stack();
  if (const auto found = context_for(context); !stack.empty() && stack.back() == found) {
    stack.pop_back();
  }
}

}  // namespace pitchwise::abi::hip
