// Running PTX on the CPU. Other layers include only this header and failure.hpp.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string_view>

#include "base/function_ref.hpp"
#include "base/kernel.hpp"
#include "base/kernel_heap.hpp"
#include "base/watch.hpp"
#include "ptx/failure.hpp"

namespace pitchwise::ptx {

inline constexpr std::size_t max_module_bytes = std::size_t{64} << 20;
/// A variable's memory must be aligned to this.
inline constexpr std::size_t variable_alignment = 256;

struct Module;

/// A module's text, parsed and checked to the last instruction. Needs no LLVM.
class Program {
 public:
  /// Throws Failure, as in `line 12, column 5: wmma.load is not supported`, and for a vendor's
  /// machine code.
  explicit Program(std::string_view text);

  [[nodiscard]] const base::ModuleInfo& info() const;

 private:
  friend class Image;

  std::shared_ptr<const Module> module_;
};

/// Loads LLVM unless that has been done. Throws Failure if it cannot be.
void load_compiler();

/// For a process that exits while launches still run. Waits for the kernel that is being compiled;
/// later ones fail, since LLVM's static objects are about to be destroyed.
void retire_compiler();

/// What a launch may use of the host.
struct Host {
  std::size_t threads;
  /// As cpu::run_tasks().
  void (*run_tasks)(std::size_t tasks, std::size_t threads, base::FunctionRef<std::size_t> task);
  /// Once this is set, a launch that is only polling memory returns unfinished. May be null.
  const std::atomic<bool>* abandon = nullptr;
  /// If set, the launch runs code that records its accesses there, even if it then faults.
  base::Watch* watch = nullptr;
  /// Rises about every millisecond while the launch is only polling memory, and is set to 0 when a
  /// block that polled ends or, if it is watched, changes its registers. May be null.
  std::atomic<std::uint64_t>* idle_rounds = nullptr;
  /// Needed if KernelInfo::uses_heap.
  base::KernelHeap* heap = nullptr;
};

/// A program and the memory of its variables. Any thread may use it.
class Image {
 public:
  /// Gives each of info().variables its initial value, in its place. Without `vectorise`, all
  /// kernels run as resumable threads.
  Image(const Program& program, std::span<const base::VariablePlace> places, bool vectorise = true);
  ~Image();
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;

  /// Runs one of info().kernels to its end, and compiles it first if need be. The shape is within
  /// the limits, and `parameters` has the kernel's parameter_bytes. Throws Failure for a fault,
  /// naming kernel, block and thread; other blocks may or may not have run.
  void run(std::size_t kernel, const base::LaunchShape& shape,
           std::span<const std::byte> parameters, const Host& host) const;

  /// For people: starts with "thread loops" or "resumable threads", and says why.
  [[nodiscard]] std::string explain(std::size_t kernel) const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace pitchwise::ptx
