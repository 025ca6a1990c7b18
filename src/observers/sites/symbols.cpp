#include "observers/sites/symbols.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <memory>

#include "base/shared_library.hpp"

namespace pitchwise::observers {

// Rust's older names are C++ names with a hash at their end, and escapes.
std::string demangled(const char* name) {
  if (name == nullptr) return {};
  const std::unique_ptr<char, void (*)(void*)> plain(
      name[0] == '_' ? ::abi::__cxa_demangle(name, nullptr, nullptr, nullptr) : nullptr, std::free);
  std::string text = plain ? plain.get() : name;
  constexpr std::size_t hash = sizeof("::h0123456789abcdef") - 1;
  if (text.size() > hash && text.compare(text.size() - hash, 3, "::h") == 0 &&
      text.find_first_not_of("0123456789abcdef", text.size() - hash + 3) == std::string::npos) {
    text.resize(text.size() - hash);
  }
  return text;
}

namespace {

class DebugInfo {
 public:
  // NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define PITCHWISE_LOAD(name) decltype(&::name) name = find<decltype(::name)>(#name)
  // NOLINTEND(bugprone-macro-parentheses)

  /// Innermost first. Empty if there is no library, or it knows nothing of the address.
  std::vector<Frame> frames_at(Dwarf_Addr address) {
    Dwfl_Module* module = module_at(address);
    if (module == nullptr) return {};
    std::vector<Frame> frames;
    // Not every compiler writes the table by which libdw would find the unit.
    Dwarf_Addr bias = 0;
    for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &bias)) != nullptr;) {
      if (dwarf_haspc(unit, address - bias) != 1) continue;
      descend(*unit, *unit, address - bias, frames);
      if (frames.empty()) frames.emplace_back();
      if (Dwarf_Line* line = dwarf_getsrc_die(unit, address - bias)) {
        frames.back().file = path_in(*unit, dwarf_linesrc(line, nullptr, nullptr));
        dwarf_lineno(line, &frames.back().line);
      }
      break;
    }
    if (frames.empty()) frames.emplace_back();
    if (frames.front().function.empty()) {
      frames.front().function = demangled(dwfl_module_addrname(module, address));
    }
    std::ranges::reverse(frames);
    return frames;
  }

 private:
  template <class Function>
  Function* find(const char* name) {
    auto* address = library_.find<Function>(name);
    complete_ = complete_ && address != nullptr;
    return address;
  }

  Dwfl_Module* module_at(Dwarf_Addr address) {
    if (!complete_) return nullptr;
    if (session_ == nullptr) session_ = dwfl_begin(&callbacks_);
    if (session_ == nullptr) return nullptr;
    // The program may have loaded more libraries since the last look-up.
    dwfl_report_begin(session_);
    dwfl_linux_proc_report(session_, getpid());
    dwfl_report_end(session_, nullptr, nullptr);
    return dwfl_addrmodule(session_, address);
  }

  // Adds a frame for each function that holds the address, outermost first.
  bool descend(Dwarf_Die& unit, Dwarf_Die& parent, Dwarf_Addr address, std::vector<Frame>& frames) {
    Dwarf_Die child;
    for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
      const int tag = dwarf_tag(&child);
      const bool holds = dwarf_haspc(&child, address) == 1;
      if (holds && (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)) {
        if (!frames.empty()) place_call(unit, child, frames.back());
        const char* name = string_of(child, DW_AT_linkage_name);
        const bool is_mangled = name != nullptr && std::string_view(name).starts_with("_Z");
        frames.push_back({demangled(is_mangled ? name : string_of(child, DW_AT_name)), {}});
      }
      // Namespaces and classes hold functions, and functions hold the classes of their lambdas.
      if (descend(unit, child, address, frames) || holds) return true;
    }
    return false;
  }

  void place_call(Dwarf_Die& unit, Dwarf_Die& inlined, Frame& caller) const {
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0;
    Dwarf_Word line = 0;
    Dwarf_Files* files = nullptr;
    if (dwarf_formudata(dwarf_attr_integrate(&inlined, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr_integrate(&inlined, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(&unit, &files, nullptr) != 0) {
      return;
    }
    caller.file = path_in(unit, dwarf_filesrc(files, file, nullptr, nullptr));
    caller.line = static_cast<int>(line);
  }

  const char* string_of(Dwarf_Die& entry, unsigned name) const {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute));
  }

  std::string path_in(Dwarf_Die& unit, const char* file) const {
    if (file == nullptr) return {};
    const char* folder = file[0] != '/' ? string_of(unit, DW_AT_comp_dir) : nullptr;
    const std::filesystem::path base = folder != nullptr && folder[0] == '/' ? folder : "";
    return (base / file).lexically_normal();
  }

  base::SharedLibrary library_{"libdw.so.1", RTLD_NOW};
  bool complete_ = true;
  PITCHWISE_LOAD(dwfl_begin);
  PITCHWISE_LOAD(dwfl_report_begin);
  PITCHWISE_LOAD(dwfl_report_end);
  PITCHWISE_LOAD(dwfl_linux_proc_report);
  PITCHWISE_LOAD(dwfl_linux_proc_find_elf);
  PITCHWISE_LOAD(dwfl_build_id_find_debuginfo);
  PITCHWISE_LOAD(dwfl_addrmodule);
  PITCHWISE_LOAD(dwfl_module_addrname);
  PITCHWISE_LOAD(dwfl_module_nextcu);
  PITCHWISE_LOAD(dwarf_haspc);
  PITCHWISE_LOAD(dwarf_child);
  PITCHWISE_LOAD(dwarf_siblingof);
  PITCHWISE_LOAD(dwarf_tag);
  PITCHWISE_LOAD(dwarf_attr_integrate);
  PITCHWISE_LOAD(dwarf_formstring);
  PITCHWISE_LOAD(dwarf_formudata);
  PITCHWISE_LOAD(dwarf_getsrcfiles);
  PITCHWISE_LOAD(dwarf_filesrc);
  PITCHWISE_LOAD(dwarf_getsrc_die);
  PITCHWISE_LOAD(dwarf_linesrc);
  PITCHWISE_LOAD(dwarf_lineno);
#undef PITCHWISE_LOAD
  // libdw's standard search would also ask debuginfod servers, and delay the program.
  Dwfl_Callbacks callbacks_{dwfl_linux_proc_find_elf, dwfl_build_id_find_debuginfo, nullptr,
                            nullptr};
  Dwfl* session_ = nullptr;
};

bool is_left_out(std::string_view binary) {
  constexpr std::array ours{"libpitchwise", "libcuda.so", "libcudart.so", "libamdhip64.so",
                            "libhiprtc.so", "libc.so",    "libstdc++.so", "libffi",
                            "ld-linux",     "_ctypes."};
  return std::ranges::any_of(ours, [&](const char* name) { return binary.starts_with(name); });
}

std::vector<Frame> look_up(std::uintptr_t address) {
  static auto* const debug_info = new DebugInfo;
  Dl_info object{};
  if (dladdr(reinterpret_cast<void*>(address), &object) == 0) return {};
  const std::string_view path = object.dli_fname;
  const std::string_view binary = path.substr(path.rfind('/') + 1);
  if (is_left_out(binary)) return {};
  std::vector<Frame> frames = debug_info->frames_at(address);
  if (frames.empty()) frames.push_back({demangled(object.dli_sname), {}});
  if (frames.front().file.empty()) {
    frames.front().binary = fmt::format(
        "{}+{:#x}", binary, address - reinterpret_cast<std::uintptr_t>(object.dli_fbase));
  }
  return frames;
}

}  // namespace

std::vector<Frame> frames_of(std::span<const std::uintptr_t> returns) {
  static auto* const known = new std::map<std::uintptr_t, std::vector<Frame>>;
  std::vector<Frame> frames;
  for (const std::uintptr_t address : returns) {
    const auto [entry, fresh] = known->try_emplace(address);
    if (fresh) entry->second = look_up(address - 1);  // the call, not what follows it
    frames.insert(frames.end(), entry->second.begin(), entry->second.end());
    if (frames.empty()) continue;
    const std::string& function = frames.back().function;
    if (function == "main" || function.ends_with("::main")) break;
  }
  return frames;
}

}  // namespace pitchwise::observers
