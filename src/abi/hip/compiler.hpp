// The calls of hiprtc that NVRTC lacks: its version, and hipLink* with hiprtc's codes.
#pragma once

#include "abi/common/call.hpp"
#include "abi/rtc/programs.hpp"

namespace pitchwise::abi::hip {

rtc::Result get_compiler_version(int* major, int* minor);

rtc::Result create_compiler_link(unsigned count, const int* options, void** values, Handle* link);
rtc::Result add_to_compiler_link(Handle link, int type, const char* data, std::size_t size,
                                 const char* name);
rtc::Result add_file_to_compiler_link(Handle link, int type, const char* path);
rtc::Result complete_compiler_link(Handle link, const char** image, std::size_t* size);
rtc::Result destroy_compiler_link(Handle link);

}  // namespace pitchwise::abi::hip
