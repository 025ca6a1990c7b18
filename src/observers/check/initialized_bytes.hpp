// Which bytes of an allocation have been written.
#pragma once

#include <map>
#include <utility>

#include "base/watch.hpp"
#include "observers/check/box_log.hpp"

namespace pitchwise::check {

/// Boxes are kept whole, and are broken into rows only for a kernel, or once they would take more
/// room than a bitmap.
class InitializedBytes {
 public:
  explicit InitializedBytes(Bounds whole) : whole_(whole) {}

  void add(const Box& box);
  void add_all();
  void remove(Bounds run);
  [[nodiscard]] bool touches(const Box& box);
  /// A quick test, which may say no although all of the box is written.
  [[nodiscard]] bool surely_covers(const Box& box);
  /// The first run of unwritten bytes within `range`.
  [[nodiscard]] std::optional<Bounds> first_missing(Bounds range);
  [[nodiscard]] bool has_bitmap() const { return bytes_ != nullptr; }
  /// The range around an address of the allocation whose bytes have one state. If there is a
  /// bitmap, that is the whole allocation, with the bitmap as its exceptions.
  base::ShadowRange range_at(Address address);

 private:
  void flatten();
  void add_rows(const Box& box);
  void add_run(Bounds run);
  void limit_runs();

  Bounds whole_;
  bool full_ = false;
  /// The start of each written run, by its end. They do not touch.
  std::map<Address, Address> runs_;
  /// A bitmap that replaces the runs once they are many.
  std::shared_ptr<base::ByteMap> bytes_;
  BoxLog boxes_;
  std::uint64_t added_ = 0;
};

}  // namespace pitchwise::check
