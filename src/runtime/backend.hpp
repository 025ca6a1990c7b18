// What a device must provide. All checks come before this interface.
#pragma once

#include <exception>
#include <string_view>
#include <utility>

#include "runtime/command.hpp"
#include "runtime/visit.hpp"

namespace pitchwise::runtime {

/// When a waiting host gives up.
enum class Patience : std::uint8_t {
  /// As soon as the work stalls on a value, a host function or a kernel, which may be polling.
  while_moving,
  /// When the work needs a value that no other work is on its way to write. This very thread may
  /// be about to store it.
  unless_blocked,
  unlimited,
};

/// Runs commands in order, concurrently with the host and with other queues. Dropping a queue
/// lets its work finish.
class Queue {
 public:
  virtual ~Queue() = default;

  /// Never blocks. Called under the runtime's lock, unlike the other members.
  Ticket submit(Command&& command) {
    push(std::move(command));
    return ++last_;
  }
  [[nodiscard]] Ticket last() const { return last_; }

  [[nodiscard]] virtual bool reached(Ticket ticket) const = 0;
  /// Says that the host is polling for this queue's work.
  virtual void hasten() = 0;
  virtual void wait(Ticket ticket, Patience patience) = 0;

  /// Whether a command has failed since the last take_failure(). Later ones still run.
  [[nodiscard]] virtual bool failed() const = 0;
  virtual std::exception_ptr take_failure() = 0;

  /// If so, it times Stamps by a clock of its own, takes an After for a point of any queue, and is
  /// itself followed by software queues only through wait().
  [[nodiscard]] virtual bool on_gpu() const { return false; }

  /// How observers name it.
  struct Tag {
    enum class Owner : std::uint8_t { graph, stream, legacy_stream };

    Owner owner = Owner::graph;
    /// Streams count from 1, in the order of their making; graphs' queues count by themselves.
    std::uint64_t number = 0;
    Site made = Visit::site();
  } tag;
  /// A checker's own.
  std::shared_ptr<void> dossier;

 private:
  virtual void push(Command&& command) = 0;

  Ticket last_ = 0;
};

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
  /// Gives each of info().variables its initial value, at its address.
  [[nodiscard]] virtual std::unique_ptr<const Image> instantiate(
      std::vector<plan::Address> addresses) const = 0;
  /// The bytes of a variable that the program holds itself, and so leaves out of info().
  [[nodiscard]] virtual std::span<std::byte> own_variable(std::string_view /*name*/) const {
    return {};
  }
};

/// Called under the runtime's lock, but for parse().
class Backend {
 public:
  virtual ~Backend() = default;

  /// Null, or Error, if there is no memory.
  virtual Block allocate(Kind kind, std::size_t size) = 0;
  /// Whether these addresses include any from which allocate() takes its memory, in use or not.
  [[nodiscard]] virtual bool reserves(plan::Bounds range) const = 0;
  virtual std::shared_ptr<Queue> make_queue() = 0;

  /// If so, the host cannot touch its device memory.
  [[nodiscard]] virtual bool on_gpu() const { return false; }
  /// Keeps the caller's own memory within the device's reach while the result lives. Throws Error.
  virtual Block pin(plan::Bounds /*range*/) { return nullptr; }
  /// The kind, start and size of memory that the caller has from the device's driver, or null.
  [[nodiscard]] virtual std::shared_ptr<Allocation> foreign_at(plan::Address /*address*/) const {
    return nullptr;
  }

  /// Throws Error for anything but PTX that this back end can run.
  [[nodiscard]] virtual std::shared_ptr<const Program> parse(std::string_view text,
                                                             bool vectorise) const = 0;
  /// parse() refuses more, so nobody need read further.
  [[nodiscard]] virtual std::size_t max_module_bytes() const = 0;
};

}  // namespace pitchwise::runtime
