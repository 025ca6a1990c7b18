// Many copies as one submission.
//
// Entries run in no particular order, with the result of reading every source before writing any
// destination. Two entries that write the same byte are an error. If any entry is refused, none
// runs. A batch holds at most 2^28 entries.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <pitchwise/copy.hpp>
#include <pitchwise/descriptors.hpp>
#include <pitchwise/export.hpp>
#include <string>

namespace pitchwise {

class Batch;
class Plan;

namespace detail {
struct PlanAccess;
}  // namespace detail

/// The pointers from which a plan's sources, and its destinations, are reckoned.
struct Bases {
  const void* from = nullptr;
  void* to = nullptr;
};

/// Checks, plans and runs a batch.
PITCHWISE_API void copy(const Batch& batch);

/// Runs a plan on the memory that it was made for.
PITCHWISE_API void copy(const Plan& plan);

/// Runs a plan with every source moved as its `from` base has moved, and every destination as its
/// `to` base has. Overlap is judged anew.
PITCHWISE_API void copy(const Plan& plan, Bases bases);

/// Tells what a plan's entries were joined to and how they run. For people; the text may change.
[[nodiscard]] PITCHWISE_API std::string explain(const Plan& plan);

/// A list of copies. It keeps their addresses and shapes, not their memory.
class PITCHWISE_API Batch {
 public:
  Batch() noexcept;
  Batch(const Batch& other);
  Batch(Batch&& other) noexcept;
  Batch& operator=(const Batch& other);
  Batch& operator=(Batch&& other) noexcept;
  ~Batch();

  /// Appends an entry. One that is invalid by itself throws Error, and the batch stays as it was.
  void add(const Copy& ends);
  template <Descriptor T>
  void add(const T& descriptor) {
    add_descriptor(detail::layout_of<T>(), &descriptor);
  }

  [[nodiscard]] std::size_t size() const noexcept;
  /// Makes room for `count` entries in all, which spares the copies of growing.
  void reserve(std::size_t count);
  /// Removes all entries and keeps their storage for the next ones.
  void clear() noexcept;

 private:
  friend class Plan;
  friend void copy(const Batch& batch);
  struct Entries;

  void add_descriptor(detail::Layout layout, const void* descriptor);
  Entries& entries();

  std::unique_ptr<Entries> entries_;
};

/// Copies that are checked and planned once, to be run many times. A plan never changes, so
/// copies of it share their storage and threads may use one at the same time.
class PITCHWISE_API Plan {
 public:
  /// Its bases are the two views' data pointers.
  explicit Plan(const Copy& ends);
  /// Only a plan that was given bases can run on other ones.
  explicit Plan(const Batch& batch) : Plan(batch, std::nullopt) {}
  Plan(const Batch& batch, Bases bases) : Plan(batch, std::optional(bases)) {}

  // There are no moves, which would leave a plan that cannot run.
  Plan(const Plan&) = default;
  Plan& operator=(const Plan&) = default;
  ~Plan() = default;

 private:
  friend void copy(const Plan& plan);
  friend void copy(const Plan& plan, Bases bases);
  friend std::string explain(const Plan& plan);
  friend class Stream;
  friend struct detail::PlanAccess;
  struct State;

  Plan(const Batch& batch, const std::optional<Bases>& bases);

  std::shared_ptr<const State> state_;
};

}  // namespace pitchwise
