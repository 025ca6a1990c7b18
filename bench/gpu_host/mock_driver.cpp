// The drop-in, with two additions: it can drop the back end's work, so that only the host's time is
// left, and it can count the instructions that kernels execute. Whatever is not defined here is
// found in the drop-in, which this is linked to.
#include <dlfcn.h>
#include <fmt/format.h>

#include <sstream>
#include <string>
#include <string_view>
#include <utility>

namespace {

bool drops_work = false;
unsigned long long counter_address = 0;

// `Name` gives each function its own `real`.
template <char Name, class... Parameters>
void make_droppable(void*& address) {
  static int (*real)(Parameters...) = nullptr;
  real = reinterpret_cast<decltype(real)>(address);
  address = reinterpret_cast<void*>(
      +[](Parameters... arguments) { return drops_work ? 0 : real(arguments...); });
}

// Each thread counts in a register, and adds that to the counter when it returns. clang writes a
// statement a line, and no function but kernels.
std::string counting(const char* text) {
  std::istringstream lines(text);
  std::string result;
  bool has_begun = true;
  for (std::string line; std::getline(lines, line); result += line + '\n') {
    if (line == "{") has_begun = false;
    const bool is_instruction = line.size() > 1 && line[0] == '\t' &&
                                (std::islower(line[1]) != 0 || line[1] == '@' || line[1] == '{');
    if (!is_instruction) continue;
    if (!std::exchange(has_begun, true)) result += ".reg .u64 %count; mov.u64 %count, 0;\n";
    result += "add.u64 %count, %count, 1;\n";
    if (line == "\tret;") {
      result +=
          fmt::format("{{ .reg .u64 %at; mov.u64 %at, {}; red.global.add.u64 [%at], %count; }}\n",
                      counter_address);
    }
  }
  return result;
}

int (*load_module)(void**, const char*, unsigned, const int*, void**) = nullptr;

int load_counting(void** module, const char* text, unsigned count, const int* options,
                  void** values) {
  return load_module(module, counter_address != 0 ? counting(text).c_str() : text, count, options,
                     values);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int mock_drop_work(int on) {
  drops_work = on != 0;
  return 0;
}

/// For modules that are loaded later.
int mock_count_instructions(unsigned long long counter) {
  counter_address = counter;
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): the driver's name
int cuGetProcAddress_v2(const char* name, void** address, int version, unsigned long long flags,
                        int* status) {
  using P = void*;
  using U = unsigned;
  const auto next = reinterpret_cast<decltype(&cuGetProcAddress_v2)>(dlsym(RTLD_NEXT, __func__));
  const int result = next(name, address, version, flags, status);
  const std::string_view function = name;
  if (function == "cuLaunchKernel") make_droppable<'l', P, U, U, U, U, U, U, U, P, P, P>(*address);
  if (function == "cuMemcpyAsync") make_droppable<'c', P, P, P, P>(*address);
  if (function == "cuModuleLoadDataEx") {
    load_module = reinterpret_cast<decltype(load_module)>(*address);
    *address = reinterpret_cast<void*>(&load_counting);
  }
  return result;
}
}
#pragma GCC visibility pop
