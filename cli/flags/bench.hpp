#pragma once

namespace cli {

/// Shown by both `pitchwise --help` and `pitchwise bench --help`, which are different programs.
inline constexpr const char* bench_summary =
    "Time the standard workloads, or one copy, beside a row loop or a GPU's driver";

}  // namespace cli
