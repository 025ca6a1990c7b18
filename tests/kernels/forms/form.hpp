// A form is an instruction with its modifiers, and what the ISA says that it gives.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "kernels/forms/types.hpp"

namespace pitchwise::testing {

inline constexpr unsigned block_threads = 64;

/// One thread's operands. Those of a block lie side by side.
struct Case {
  Bits a = 0;
  Bits b = 0;
  Bits c = 0;
  Bits x = 0;
  unsigned thread = 0;

  [[nodiscard]] unsigned lane() const { return thread % 32; }
  [[nodiscard]] const Case& in_lane(unsigned other) const { return (this - lane())[other]; }
  [[nodiscard]] const Case& in_thread(unsigned other) const { return (this - thread)[other]; }
};

/// Bits beyond the result's width are dropped, and any NaN stands for any other.
struct Wanted {
  Wanted(Wide value) : bits(static_cast<Bits>(value)) {}

  static Wanted anything() {
    Wanted wanted = 0;
    wanted.open = ~Bits{0};
    return wanted;
  }
  static Wanted exactly(Bits value) {
    Wanted wanted = value;
    wanted.fixed = ~Bits{0};
    return wanted;
  }

  Bits bits;
  Bits open = 0;   ///< bits that the ISA leaves open
  Bits fixed = 0;  ///< bits that must be right even in a NaN or an approximation
  /// An approximation must be within either of these.
  Bits ulps = 0;
  double error = 0;
};

using Reference = std::function<Wanted(const Case&)>;

struct Form {
  struct Result {
    Type type;
    Reference reference;
  };

  Form& gives(const Type& type, Reference reference) {
    results.push_back({type, std::move(reference)});
    return *this;
  }

  /// Statements that read %a, %b, %c and %x and write %d, %e, %f and %g, in a scope of their own.
  /// Without a semicolon it is an opcode, which gets the results and the operands in order.
  std::string code;
  std::vector<Type> operands;
  std::vector<Result> results;
};

struct Forms {
  Form& add(std::string code, std::vector<Type> operands) {
    return all.emplace_back(Form{std::move(code), std::move(operands), {}});
  }

  std::vector<Form> all;
};

/// For packed types, from the reference for one lane.
Reference lanewise(const Type& type, Reference reference);

/// Every string made of one choice from each list, in order.
std::vector<std::string> spellings(const std::vector<std::vector<std::string>>& choices);
/// Whether an opcode has this modifier or base name, given without its dot.
bool has(std::string_view opcode, std::string_view part);

/// Besides its operands, a form has 32 bytes of its own at each of %global, %shared and %local, and
/// its number in the block in %thread. The shared bytes are those of `cells`. The constant `table`,
/// the global `fixed` and the parameter `blob` each hold pattern(0), pattern(1), and so on.
inline constexpr unsigned pattern_bytes = 64;
constexpr std::uint8_t pattern(Bits index) { return static_cast<std::uint8_t>((index * 167) + 13); }

void integer_forms(Forms& forms);
void division_forms(Forms& forms);
void bit_forms(Forms& forms);
void video_forms(Forms& forms);
void float_forms(Forms& forms);
void directed_rounding_forms(Forms& forms);
void approximate_forms(Forms& forms);
void comparison_forms(Forms& forms);
void conversion_forms(Forms& forms);
void move_forms(Forms& forms);
void control_forms(Forms& forms);
void memory_forms(Forms& forms);
void ordered_memory_forms(Forms& forms);
void atomic_forms(Forms& forms);
void collective_forms(Forms& forms);
void divergent_forms(Forms& forms);

struct Family {
  const char* name;
  void (*list)(Forms&);
  /// Whether these must run as thread loops, lest resumable threads be tested twice.
  bool in_step = true;
};

/// What no vector instruction does is kept apart, since it makes its whole kernel scalar.
inline constexpr Family families[] = {{"integers", integer_forms},
                                      {"division", division_forms},
                                      {"bits", bit_forms},
                                      {"video", video_forms},
                                      {"floats", float_forms},
                                      {"directed_rounding", directed_rounding_forms},
                                      {"approximations", approximate_forms},
                                      {"comparisons", comparison_forms},
                                      {"conversions", conversion_forms},
                                      {"moves", move_forms},
                                      {"control", control_forms},
                                      {"memory", memory_forms},
                                      {"ordered_memory", ordered_memory_forms, false},
                                      {"atomics", atomic_forms},
                                      {"collectives", collective_forms},
                                      {"divergence", divergent_forms, false}};

}  // namespace pitchwise::testing

template <>
struct fmt::formatter<pitchwise::testing::Type> : formatter<std::string_view> {
  auto format(const pitchwise::testing::Type& type, format_context& context) const {
    return formatter<std::string_view>::format(type.name, context);
  }
};
