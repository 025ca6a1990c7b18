// cuLink* and its twins in HIP. Where they give machine code, this gives PTX units that the
// software device loads as one module.
#pragma once

#include "abi/common/state.hpp"

namespace pitchwise::abi {

/// The options' arrays must live as long as the link, whose errors go to the log that they name.
void create_link(unsigned count, const int* options, void** values, Handle* link);
/// PTX text, or an object or a static library that `pitchwise cc -dc` has made.
void add_to_link(Handle link, int type, const char* data, std::size_t size, const char* name);
void add_file_to_link(Handle link, int type, const char* path);
/// The image lives as long as the link. Either output may be null.
void complete_link(Handle link, const char** image, std::size_t* size);
void destroy_link(Handle link);

}  // namespace pitchwise::abi
