// What compiled code and the host that runs it agree on.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "base/kernel_heap.hpp"
#include "base/watch.hpp"
#include "ptx/syntax/module.hpp"

namespace pitchwise::ptx {

/// What a thread asks for when it suspends. The comments name what it leaves in the Exchange.
enum class Request : std::uint8_t {
  none,     ///< no suspension: a site that is only named in faults
  yield,    ///< that others may run
  fission,  ///< nothing: a fission point, which ends a parallel region
  // `second` is the barrier and `third` its count of threads, or 0 for all. Reductions take
  // `value`.
  barrier,
  arrive,
  barrier_count,
  barrier_all,
  barrier_any,
  // `mask` is the lanes that take part, and `value` the operand.
  warp_sync,
  shuffle_up,  ///< shuffles take the lane in `second`, and the clamp and segment in `third`
  shuffle_down,
  shuffle_butterfly,
  shuffle_index,
  vote_all,
  vote_any,
  vote_uniform,
  ballot,
  match_any,
  match_all,
  reduce_add,
  reduce_min,
  reduce_max,
  reduce_signed_min,
  reduce_signed_max,
  reduce_and,
  reduce_or,
  reduce_xor,
  // The whole warp takes part. Operands and results are in `fragments`; see MatrixForm.
  multiply_matrices,
  multiply_sparse,
  multiply_in_quads,  ///< four products of 8 x 4 by 4 x 8, by eight lanes each
  spread_rows,  ///< lane 8m + r has row r of matrix m in four words; each lane gets a word of each
                ///< matrix
  spread_columns,    ///< the same, transposed
  transpose_matrix,  ///< of one word in each lane
};

constexpr bool is_barrier(Request request) {
  return request >= Request::barrier && request < Request::warp_sync;
}
constexpr bool is_warp_wide(Request request) { return request >= Request::warp_sync; }

constexpr bool is_of_matrices(Request request) { return request >= Request::multiply_matrices; }

inline constexpr std::uint32_t barrier_count = 16;

enum class Rounding : std::uint8_t { nearest, zero, down, up, away };

/// D = A * B + C, where D has 8 columns and takes the place of C. Lane 4g + t has a quarter of row
/// g of A, and the same quarter of column g of B, in `depth` words each. It has columns 2t and 2t +
/// 1 of row g of C. A second half, rows 8 to 15, lies beside the first in the same way.
struct MatrixForm {
  /// What a word of A and B holds. A double takes two words, also in C.
  enum class Content : std::uint8_t { single, real, bytes, nibbles, bits_and, bits_xor };

  /// The first of the Exchange's fragments for each.
  static constexpr std::size_t a(std::size_t half) { return 4 * half; }
  static constexpr std::size_t b = 8;
  static constexpr std::size_t c = 12;
  static constexpr std::size_t words = 16;

  Content content = Content::single;
  std::uint8_t halves = 0;
  /// For the requests that spread matrices, how many there are.
  std::uint8_t depth = 0;
  bool is_a_signed = false;
  bool is_b_signed = false;
  bool saturates = false;
  Rounding rounding = Rounding::nearest;

  /// For Request::multiply_sparse. A has only the kept half of each row, in `depth` words, and B
  /// twice as many words. Reals in A and B stay as the registers have them.
  struct Sparse {
    enum class Real : std::uint8_t { none, f16, bf16, tf32 };
    static constexpr std::size_t metadata = 3;

    Real real;
    /// Which lanes of each four give the metadata.
    std::uint8_t selector;
  } sparse = {};

  /// For Request::multiply_in_quads, whose A, B and C start at these words.
  struct Quads {
    static constexpr std::size_t a = 0;
    static constexpr std::size_t b = 4;
    static constexpr std::size_t c = 8;

    bool a_by_rows;
    bool b_by_rows;
    /// Sums in f16 lie in other lanes than those in f32.
    bool c_is_half;
    bool d_is_half;
  } quads = {};
};

/// A place in compiled code where a thread may suspend or fault.
struct Site {
  Request request = Request::none;
  /// A warp operation with no mask: it takes the lanes that have come to it.
  bool takes_present_lanes = false;
  /// A warp operation whose mask is the constant for all lanes.
  bool names_all_lanes = false;
  /// A barrier for all threads whose number is a constant. The Exchange then holds neither.
  std::optional<std::uint8_t> plain_barrier = {};
  /// A barrier that all its threads must come to by this same instruction.
  bool is_aligned = false;
  MatrixForm matrices = {};
  const Instruction* instruction = nullptr;
  /// For a product of singles, once compiled. It takes the first word of the warp's first lane.
  void (*multiply)(std::uint32_t* fragments) = nullptr;
};

/// What a thread's code returns: one of these, or else the index of the site where it suspended. As
/// a state to resume from, `returned` means the function's entry.
inline constexpr std::uint32_t returned = 0;
inline constexpr std::uint32_t exited = 1;
/// The fission points of thread loops are the sites from this one on, in the order of
/// FissionPlan::points.
inline constexpr std::uint32_t first_fission_point = 2;
/// The block's state when its threads have diverged. Each thread's own state is then in the first
/// column of the spill area.
inline constexpr std::uint32_t diverged_state = ~std::uint32_t{0};

/// The coordinates of a thread in its block, or a block in its grid.
constexpr base::Extent3 coordinates_of(std::uint64_t number, const base::Extent3& extent) {
  return {static_cast<std::uint32_t>(number % extent[0]),
          static_cast<std::uint32_t>(number / extent[0] % extent[1]),
          static_cast<std::uint32_t>(number / extent[0] / extent[1])};
}

constexpr std::uint64_t number_at(const base::Extent3& at, const base::Extent3& extent) {
  return at[0] + (extent[0] * (at[1] + (std::uint64_t{extent[1]} * at[2])));
}

/// The operands and results of requests, by thread.
struct Exchange {
  template <class T>
  using Column = std::array<T, base::max_block_threads + 16>;  // not a multiple of a page apart

  Column<std::uint64_t> value;
  Column<std::uint32_t> second;
  Column<std::uint32_t> third;
  Column<std::uint32_t> mask;
  Column<std::uint32_t> result;
  Column<std::uint32_t> flag;
  std::array<Column<std::uint32_t>, MatrixForm::words> fragments;
  /// Resumable threads note here the site of each memory access, before they make it.
  volatile std::uint32_t last_access;
  /// Watched loops count this down, and call services::still_running() at 0.
  std::uint32_t fuel;
};

/// The threads for which an access is atomic, or a fence gives order.
enum class Scope : std::uint8_t { block, device };

/// The memory order that an instruction names.
enum class Order : std::uint8_t {
  weak,
  uncached,  ///< .volatile, or a cache operator that goes past L1, as older code uses for flags
  unnamed,   ///< an atomic that names none
  relaxed,
  acquire,
  release,
  acquire_release,
};

struct Semantics {
  Order order = Order::weak;
  Scope scope = Scope::device;
};

/// An instruction that uses memory other than parameters.
struct MemoryAccess {
  base::Use use;
  /// A power of two.
  unsigned bytes;
  /// Less than `bytes` for a vector.
  unsigned element_bytes;
  /// Whether the bytes that it reads matter, so that reading unwritten ones is a violation.
  bool needs_value;
  Semantics semantics;
  /// Where it goes. That is generic only if neither the instruction nor its pointer's origin tells.
  Space space = Space::generic;
  const Instruction* instruction = nullptr;
  /// As in base::AccessSite.
  bool may_acquire = false;
  bool may_release = false;
  /// Whether the value that it reads may decide a branch, as a flag's does; and whether a loop may
  /// wait on it.
  bool is_tested = false;
  bool spins = false;
  /// A store that is in flight until its thread has waited for it.
  bool is_async = false;
  /// A test of an mbarrier, which acquires only what came before the last complete phase.
  bool tests_phase = false;
  /// Whether what is computed from its value cannot be thrown away.
  bool is_surely_used = true;
  /// The shared or local variable that its pointer comes from, as an index into
  /// WatchPlan::variables.
  std::optional<std::uint32_t> variable = {};
  /// Its column of the log, or 0 if the recorder need not hear of it.
  std::uint32_t column = 0;

  [[nodiscard]] bool is_in_own_memory() const {
    return space == Space::shared || space == Space::local;
  }
  [[nodiscard]] bool writes() const { return use != base::Use::read && use != base::Use::poll; }
};

/// The length of a column, an array with one cell for each thread. It is padded, since columns a
/// power of two apart would share cache sets.
constexpr std::size_t column_cells(const std::optional<base::Extent3>& block) {
  return round_up(block ? base::volume(*block) : base::max_block_threads, 16) + 16;
}

/// The log of a watched block has columns of addresses, which in shared memory are offsets. The
/// first two are for the checks that compiled code makes itself, of shared and local memory. A cell
/// there holds the number of the access above its 32-bit offset in the variable.
inline constexpr std::uint32_t bad_address_column = 0;
inline constexpr std::uint32_t unwritten_column = 1;
inline constexpr std::uint32_t first_access_column = 2;
/// Each byte of shared and local memory has a mark. It is 0 once the byte has been written.
inline constexpr std::uint8_t unwritten_mark = 0xff;
/// Marks an empty cell of the log. Null and its neighbours are too likely as wild pointers.
inline constexpr std::uint64_t no_address = 0xa5c3'96e1'7b2d'48f7;

/// At least so many bytes on each side of a block's shared and local memory belong to nothing else.
inline constexpr std::size_t least_guard = std::size_t{1} << 20;

class Block;
class BlockRaces;
class Recorder;

/// What compiled code knows of its block and launch. It does not change while that code runs.
struct BlockInfo {
  base::Extent3 index;
  base::Extent3 block;
  base::Extent3 grid;
  std::uint32_t dynamic_shared_bytes;
  std::uint32_t processor;
  std::uint32_t processors;
  std::uint64_t launch;
  /// Recursion takes the host's stack too, and stops at this address.
  std::uintptr_t host_stack_limit;
  /// Null, but the compiler cannot know. Generic addresses are offsets from it, since LLVM follows
  /// strides through offsets and not through integers that are cast to pointers.
  std::byte* zero;
  /// Shared and local addresses are offsets too: from here, and from a thread's part of `stacks`.
  std::byte* shared;
  std::byte* stacks;
  Exchange* exchange;
  base::KernelHeap* heap;
  /// The rest is for watched launches. The size is that of all shared memory.
  std::uint64_t shared_bytes;
  Block* owner;
  Recorder* recorder;
  /// Null unless races are sought.
  BlockRaces* races;
  std::uint64_t* log;
  /// Beside each address that a plain store logs, a hash of its value.
  std::uint32_t* logged_values;
  /// At the same offsets as in `shared` and `stacks`.
  std::uint8_t* shared_marks;
  std::uint8_t* local_marks;
};

/// Runs one thread from the state at the start of its stack until it suspends or exits.
using ThreadCode = std::uint32_t (*)(const BlockInfo* info, const std::byte* parameters,
                                     std::uint32_t x, std::uint32_t y, std::uint32_t z,
                                     std::uint32_t thread);

/// Runs threads along x from their state in `states`, and leaves their next one there. It comes in
/// two forms. One runs a whole warp whose lanes are in one state, and returns their next state, or
/// diverged_state. The other runs one thread, past any fission points, and returns its state.
using WarpCode = std::uint32_t (*)(const BlockInfo* info, const std::byte* parameters,
                                   std::byte* spills, std::uint32_t* states, std::uint32_t x,
                                   std::uint32_t y, std::uint32_t z, std::uint32_t thread);

/// Runs all threads of a block from one state to the next. The state and then the uniform
/// registers, which are equal in all threads, are read from `before` and written to `after`.
/// `spills` holds the other registers. `iterations` counts, for each fission point, the iterations
/// of the loop that starts there.
using LoopCode = void (*)(const BlockInfo* info, const std::byte* parameters, std::byte* spills,
                          const std::uint64_t* before, std::uint64_t* after,
                          const std::uint64_t* iterations);

/// What the race detector must hear of cp.async and mbarrier, beside their accesses.
enum class AsyncEvent : std::uint8_t {
  commit_group,
  wait_for_groups,  ///< for all but the latest few
  tie_to_barrier,   ///< the thread's copies so far hold up an mbarrier's phase
  complete_phase,
  see_phase,  ///< a test has succeeded
};

enum class Arithmetic : std::uint8_t { add, multiply, fused, divide, root };

/// What compiled code calls. Enums are passed as 32-bit integers.
namespace services {

[[noreturn]] void stop(std::uint32_t cause, std::uint32_t site, std::uint32_t thread);
[[noreturn]] void fail_assertion(const char* text, const char* file, std::uint32_t line,
                                 const char* function, std::uint32_t site, std::uint32_t thread);
std::int32_t print(const char* format, const std::byte* arguments);
std::uint64_t nanoseconds();
std::uintptr_t allocate(const BlockInfo* info, std::uint64_t size) noexcept;
void deallocate(const BlockInfo* info, std::uintptr_t start, std::uint32_t site,
                std::uint32_t thread);
/// The member of 4 or 8 bytes at an offset in a base::Texture.
std::uint64_t texture_member(std::uint64_t handle, std::uint32_t is_surface, std::uint32_t offset,
                             std::uint32_t bytes);
double rounded(std::uint32_t arithmetic, std::uint32_t rounding, double a, double b, double c);
/// Where a probing run writes in place of `address`. It faults if that could not be written.
std::byte* redirect(std::byte* address, std::uint32_t size);
/// Tells the block's recorder of an access that is about to be made.
void record(const BlockInfo* info, std::uint32_t access, std::uintptr_t address,
            std::uint32_t thread, std::uint32_t value) noexcept;
/// Tells it of a cell that would have gone to one of the log's first two columns.
void record_suspect(const BlockInfo* info, std::uint32_t column, std::uint64_t cell,
                    std::uint32_t thread) noexcept;
void record_fence(const BlockInfo* info, std::uint32_t scope, std::uint32_t thread) noexcept;
/// `operand` is a count of groups, or the generic address of an mbarrier.
void record_async(const BlockInfo* info, std::uint32_t event, std::uint64_t operand,
                  std::uint32_t thread) noexcept;
/// A thread has gone round a loop many times.
void still_running(const BlockInfo* info, std::uint32_t site, std::uint32_t thread) noexcept;

}  // namespace services
}  // namespace pitchwise::ptx
