// Everything in the Pitchwise C++ API.
#pragma once

// IWYU pragma: begin_exports
#include <pitchwise/batch.hpp>
#include <pitchwise/blocks.hpp>
#include <pitchwise/buffer.hpp>
#include <pitchwise/check.hpp>
#include <pitchwise/copy.hpp>
#include <pitchwise/descriptors.hpp>
#include <pitchwise/device.hpp>
#include <pitchwise/error.hpp>
#include <pitchwise/graph.hpp>
#include <pitchwise/machine.hpp>
#include <pitchwise/module.hpp>
#include <pitchwise/pool.hpp>
#include <pitchwise/stream.hpp>
#include <pitchwise/vendor.hpp>
#include <pitchwise/view.hpp>
// IWYU pragma: end_exports
