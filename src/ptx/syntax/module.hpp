// A parsed module. Names are resolved to indices, and views point into its text.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/checked.hpp"
#include "base/kernel.hpp"
#include "ptx/syntax/lexer.hpp"
#include "ptx/syntax/types.hpp"

namespace pitchwise::ptx {

using Index = std::uint32_t;

struct Operand {
  enum class Kind : std::uint8_t {
    sink,     ///< _
    reg,      ///< `index` into the function's registers
    special,  ///< such as %tid.y: `name`, and in `index` 0 or the component, from 1
    integer,  ///< `value` holds the bits of these three
    single,
    real,       ///< a double
    variable,   ///< `index` into the module's variables
    function,   ///< `index` into the module's functions
    label,      ///< `index` into the function's labels
    prototype,  ///< what an indirect call names last
    vector,     ///< {a, b}; or if bracketed, a texture's [handle, {coordinates}]
    pair,       ///< a|b
    list,       ///< (a, b), or the labels of a .branchtargets
  };

  Kind kind = Kind::sink;
  bool negated = false;
  bool bracketed = false;
  Index index = 0;
  /// For a register or a variable, the offset added to it.
  std::uint64_t value = 0;
  Location location = {};
  std::string_view name = {};
  /// For a variable, the register of `a[%r]` and the size of an element, or none.
  std::vector<Operand> items = {};
  /// In a video instruction, as "b1" or "h10".
  std::string_view selector = {};
};

/// From a .loc directive. Line 0 means none.
struct SourceLine {
  std::uint32_t file = 0;
  std::uint32_t line = 0;
};

struct Instruction {
  Location location;
  SourceLine source;
  std::string_view opcode;
  /// Without their dots.
  std::vector<std::string_view> modifiers;
  std::vector<Operand> operands;
  /// The predicate register of `@p` or `@!p`.
  std::optional<Index> guard;
  bool guard_negated = false;
  /// Once inlined: where its own function's variables begin in the frame.
  std::size_t frame_offset = 0;
  /// In an expansion, the full name of the instruction that the text has.
  std::string_view written_as = {};
};

/// Whether other units see a name, and what a second definition means.
enum class Linkage : std::uint8_t {
  local,
  external,  ///< .extern: only a declaration
  strong,    ///< .visible
  weak,      ///< .weak and .common: it gives way to a strong one, and to an earlier weak one
};

struct Variable {
  enum class Storage : std::uint8_t {
    undefined,  ///< .extern, and not defined later
    module,     ///< global or constant memory; `offset` indexes ModuleInfo::variables
    shared,     ///< laid out for each kernel
    dynamic_shared,
    frame,             ///< at `offset` in its function's frame
    kernel_parameter,  ///< at `offset` in the launch's parameters
  };
  struct Bytes {
    std::size_t offset;
    std::string bytes;
  };
  /// `size` bytes of an address, from byte `first_byte` of it on.
  struct Pointer {
    std::size_t offset;
    unsigned size;
    unsigned first_byte;
    Operand target;
  };

  std::string_view name;
  Location location;
  Space space = Space::global;
  Storage storage = Storage::undefined;
  std::size_t size = 0;
  std::size_t element_size = 0;
  std::size_t alignment = 1;
  std::size_t offset = 0;
  /// The initialiser. All else is zero.
  std::vector<Bytes> initial = {};
  std::vector<Pointer> pointers = {};
  Linkage linkage = Linkage::local;
};

/// A function's frame lies in its thread's local memory: a header, a slot for each result and then
/// each parameter, its variables, and last the registers that it saves while suspended. Slots
/// depend on sizes alone, so a caller needs no more than its own operands to find them.
inline constexpr std::size_t frame_header_bytes = 16;
inline constexpr std::size_t frame_target_offset = 8;
/// In the kernel's frame: see predefined::stack_limit().
inline constexpr std::size_t stack_limit_offset = 4;
inline constexpr std::size_t max_alignment = 1024;
/// The slot of a last parameter that is an array with no size.
inline constexpr std::size_t unsized_parameter_bytes = 1024;
using base::round_up;

constexpr std::size_t slot_bytes(std::size_t size) { return round_up(size, 16); }

/// A parameter or result.
struct Slot {
  std::size_t offset;
  std::size_t size;
  Type type;
  /// If it is a .reg and not a .param.
  std::optional<Index> reg = {};
  /// A call may pass less than `size`, or nothing.
  bool is_unsized = false;
};

struct Function {
  /// The register that holds the carry flag.
  static constexpr Index carry = 0;

  std::string_view name;
  Location location;
  bool is_kernel = false;
  bool is_defined = false;
  Linkage linkage = Linkage::local;
  std::vector<Slot> results = {};
  std::vector<Slot> parameters = {};
  std::uint32_t max_threads = base::max_block_threads;
  std::optional<base::Extent3> required_block = {};

  std::vector<Type> registers = {pred};
  /// The last is a `ret`.
  std::vector<Instruction> body = {};
  /// Indices into the body.
  std::vector<Index> labels = {};
  /// Up to the end of its variables.
  std::size_t frame_bytes = frame_header_bytes;

  // Found by checking its instructions.
  std::vector<Index> callees = {};
  std::vector<Index> shared_variables = {};
  bool calls_indirectly = false;
  bool address_is_taken = false;
  bool uses_heap = false;
  /// Why it cannot run, or empty.
  std::string refusal = {};
};

struct Module {
  std::string text;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::map<std::uint32_t, std::string> files;
  /// What the views of instructions that are not in the text point to.
  std::set<std::string> expanded_names;
  /// Every frame's size is a multiple of this.
  std::size_t frame_alignment = 16;

  base::ModuleInfo info;
  /// The functions of info.kernels.
  std::vector<Index> kernels;

  /// The source file of an instruction that has line information.
  [[nodiscard]] std::optional<std::string_view> file_of(const Instruction& instruction) const {
    const auto file = files.find(instruction.source.file);
    if (instruction.source.line == 0 || file == files.end()) return std::nullopt;
    return file->second;
  }
};

/// What `mov` gives for a function: never a usable address, and the same in every kernel.
constexpr std::uint64_t pointer_to(Index function) {
  return (std::uint64_t{0xf0c0} << 48) + (std::uint64_t{function} * 16);
}

}  // namespace pitchwise::ptx
