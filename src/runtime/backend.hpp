// What a device must provide. All checks come before this interface.
#pragma once

#include <optional>
#include <string_view>

#include "runtime/allocation_table.hpp"
#include "runtime/busy_streams.hpp"
#include "runtime/queue.hpp"

namespace pitchwise::runtime {

/// A program with the memory of its variables, ready for a Launch. Any thread may use and drop it.
class Image {
 public:
  virtual ~Image() = default;

  /// For people: how a kernel runs, and why.
  [[nodiscard]] virtual std::string explain(std::size_t kernel) const = 0;
};

/// The text of a module, checked. Any thread may use and drop it.
class Program {
 public:
  virtual ~Program() = default;

  [[nodiscard]] virtual const base::ModuleInfo& info() const = 0;
  /// Gives each of info().variables its initial value, in its place.
  [[nodiscard]] virtual std::unique_ptr<const Image> instantiate(
      std::span<const base::VariablePlace> places) const = 0;
  /// The bytes of a variable that the program holds itself, and so leaves out of info().
  [[nodiscard]] virtual std::span<std::byte> own_variable(std::string_view /*name*/) const {
    return {};
  }
};

/// Copies a region to host memory, and returns when that is done.
using HostCopy = std::function<void(const plan::RegionRef& region)>;

/// Called under the runtime's lock, but for parse() and the const members that only describe it.
class Backend {
 public:
  struct Description {
    std::string model;
    /// Whether a CPU does the work.
    bool software;
  };

  virtual ~Backend() = default;

  [[nodiscard]] virtual Description describe() const = 0;
  /// Whether observers see its allocations and commands.
  [[nodiscard]] virtual bool is_observable() const = 0;
  /// Nothing if the device's budget is all that limits it.
  [[nodiscard]] virtual std::optional<std::size_t> memory_free() const { return std::nullopt; }

  /// Null, or Error, if there is no memory. In the host's memory, a block of a page or more shares
  /// no page with another. Before it gives up, it may let go of the lock.
  virtual Backing allocate(Kind kind, std::size_t size) = 0;
  /// Whether these addresses include any from which allocate() takes its memory, in use or not.
  [[nodiscard]] virtual bool reserves(plan::Bounds range) const = 0;
  /// Throws Error if its commands cannot use an allocation of another back end.
  virtual void check_reaches(const Allocation& allocation) const = 0;
  /// Keeps the caller's own memory within the device's reach while the result lives. Throws Error.
  virtual Backing pin(plan::Bounds /*range*/) { return nullptr; }
  /// The kind, start and size of memory that the caller has from the device's driver, or null.
  [[nodiscard]] virtual std::shared_ptr<Allocation> foreign_at(plan::Address /*address*/) const {
    return nullptr;
  }

  /// A function that copies sources to the host at once, for staging. Each lies in these
  /// allocations, or is pageable.
  [[nodiscard]] virtual HostCopy reader(std::span<const AllocationRef> sources) const = 0;

  /// Whether it would run these copies by their block table.
  [[nodiscard]] virtual bool takes_blocks(const BatchCopy& /*copies*/) const { return false; }

  /// Whether a wait that makes no progress ends, with Status::timeout.
  [[nodiscard]] virtual bool detects_stalls() const { return false; }
  /// For a checker, without the lock: returns when all queued work has run that can without the
  /// host. False if it has given up on work that takes long, and is not just polling.
  [[nodiscard]] virtual bool run_ahead() const { return true; }

  virtual std::shared_ptr<Queue> make_queue() = 0;
  /// A queue on a stream that the caller has from the device's driver; null if there is no driver.
  virtual std::shared_ptr<Queue> adopt_queue(void* /*stream*/) { return nullptr; }

  /// Throws Error for anything but PTX that this back end can run.
  [[nodiscard]] virtual std::shared_ptr<const Program> parse(std::string_view text,
                                                             bool vectorise) const = 0;
  /// parse() refuses more, so nobody need read further.
  [[nodiscard]] virtual std::size_t max_module_bytes() const = 0;

  // The runtime's records. Each back end has its own, because the GPU's may run on top of the
  // software one, through a drop-in. Both then list the same addresses, and a call of the drop-in
  // must not reach the GPU's queues, which would call the drop-in again.
  AllocationTable allocations{*this};
  BusyStreams busy_streams;
  std::size_t device_count = 0;
};

}  // namespace pitchwise::runtime
