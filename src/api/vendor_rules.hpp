// What each vendor's descriptors mean, and what its runtime accepts in them. Each lower() gives a
// folded region or throws Error. It takes runtime::Operands for a copy on a device, and else
// HostOnly.
#pragma once

#include "api/rules/batch.hpp"
#include "api/rules/parms.hpp"
#include "api/rules/typed.hpp"

namespace pitchwise::api {

/// Any descriptor, on host memory.
template <class T>
plan::Region lower(const T& copy) {
  HostOnly operands;
  return lower(copy, operands);
}

}  // namespace pitchwise::api
