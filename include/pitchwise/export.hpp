#pragma once

/// Marks what libpitchwise.so exports.
#define PITCHWISE_API __attribute__((visibility("default")))
