// Launches that take a dim3. In place of a kernel's address they take a function of a PTX module.
#pragma once

#include "abi/common/call.hpp"
#include "abi/runtime_api/types.hpp"

namespace pitchwise::abi::runtime_api {

void launch_over(Handle function, Dim3 grid, Dim3 block, void** arguments, std::size_t shared_bytes,
                 Handle stream);
void launch_cooperatively_over(Handle function, Dim3 grid, Dim3 block, void** arguments,
                               unsigned shared_bytes, Handle stream);
void launch_widely_configured(const WideLaunchConfig* config, Handle function, void** arguments);

}  // namespace pitchwise::abi::runtime_api
