// Lists and tables of block numbers.
#pragma once

#include <cstdint>
#include <vector>

#include "array.hpp"

namespace binding {

using Indices = std::span<const std::int64_t>;

/// In a block table, it stands for no block.
inline constexpr std::int64_t missing = -1;

struct IndexRules {
  enum class Negative : std::uint8_t { refused, from_the_end, may_be_missing };

  Negative negative = Negative::refused;
  /// Whether it may have any number of axes, and not just one.
  bool is_table = false;
};

/// Integers from an array, or from iterables. Making and dropping it needs the GIL.
class IndexTable {
 public:
  /// Raises unless each names one of `blocks`, by the rules. An array of int64 is only borrowed:
  /// the library checks it too, and most need no change. With the call's `dispatcher`, that may be
  /// on a GPU.
  IndexTable(nb::handle object, Name name, std::size_t blocks, IndexRules rules,
             Dispatcher* dispatcher = nullptr);

  /// If so, the host must not read values(), and the rules are not applied.
  [[nodiscard]] bool is_on_gpu() const { return is_on_gpu_; }

  /// Applies the rules to a borrowed array. False if it has changed nothing.
  bool apply_rules();

  /// In C's order. Once the rules are applied, each is `missing` or at least 0.
  [[nodiscard]] Indices values() const { return values_; }
  [[nodiscard]] bool has_missing() const { return has_missing_; }
  [[nodiscard]] std::span<const std::ptrdiff_t> shape() const { return shape_; }
  /// As "name[1, 2]".
  [[nodiscard]] std::string name_at(std::size_t position) const;

 private:
  void read_items(nb::handle iterable, std::size_t depth);
  void read_item(nb::handle item);
  void read_array(const Array& array);
  template <class Integer>
  void read_as(const Layout& layout);

  std::int64_t checked(auto index, std::size_t position, const auto& as_given);

  Name name_;
  std::size_t blocks_;
  IndexRules rules_;
  std::optional<Array> array_;
  std::vector<std::ptrdiff_t> shape_;
  std::vector<std::int64_t> read_;
  Indices values_;
  bool has_missing_ = false;
  bool is_on_gpu_ = false;
};

}  // namespace binding
