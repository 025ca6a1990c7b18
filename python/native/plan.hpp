// Pairs that are planned once.
#pragma once

#include <optional>

#include "pairs.hpp"

namespace binding {

/// The arrays that all of a plan's destinations, and all of its sources, are cut from.
struct BaseArrays {
  BaseArrays(nb::handle pair, Dispatcher& dispatcher);

  Array dst;
  Array src;
};

class HeldPlan {
 public:
  /// `bases` may be None. A plan of one pair then has that pair as its bases.
  HeldPlan(nb::handle pairs, nb::handle bases, bool broadcasts);

  void run(nb::handle bases, nb::handle stream) const;

 private:
  [[nodiscard]] std::pair<const Array*, const Array*> own_bases() const;

  Dispatcher dispatcher_;
  Pairs pairs_;
  std::optional<BaseArrays> bases_;
  pitchwise::Plan plan_{pitchwise::Batch()};
};

}  // namespace binding
