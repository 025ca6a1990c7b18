#include "abi/hip/compiler.hpp"

#include "abi/common/links.hpp"

namespace pitchwise::abi::hip {
namespace {

using rtc::Result;

Result as_entry(const char* name, base::FunctionRef<> call) {
  const Entry entry{name, hip7_dialect, EntryKind::normal, false, false};
  const LastResults kept = last_results();  // hipGetLastError() does not tell of these calls
  const auto status = static_cast<Status>(run_entry(entry, [&](Status&) { call(); }));
  last_results() = kept;
  if (status == Status::success) return Result::success;
  return status == Status::invalid_value || status == Status::invalid_handle ? Result::invalid_input
                                                                             : Result::linking;
}

}  // namespace

// AMD's library gives this, and not ROCm's version.
Result get_compiler_version(int* major, int* minor) {
  return rtc::give_version(9, 0, major, minor);
}

Result create_compiler_link(unsigned count, const int* options, void** values, Handle* link) {
  return as_entry("hiprtcLinkCreate", [&] { create_link(count, options, values, link); });
}

Result add_to_compiler_link(Handle link, int type, const char* data, std::size_t size,
                            const char* name) {
  return as_entry("hiprtcLinkAddData", [&] { add_to_link(link, type, data, size, name); });
}

Result add_file_to_compiler_link(Handle link, int type, const char* path) {
  return as_entry("hiprtcLinkAddFile", [&] { add_file_to_link(link, type, path); });
}

Result complete_compiler_link(Handle link, const char** image, std::size_t* size) {
  return as_entry("hiprtcLinkComplete", [&] { complete_link(link, image, size); });
}

Result destroy_compiler_link(Handle link) {
  return as_entry("hiprtcLinkDestroy", [&] { destroy_link(link); });
}

}  // namespace pitchwise::abi::hip
