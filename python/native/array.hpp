// An argument's memory, borrowed through the buffer protocol or DLPack.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "dispatcher.hpp"
#include "errors.hpp"
#include "layout.hpp"

namespace binding {

nb::tuple tuple_of(std::span<const std::ptrdiff_t> numbers);

/// The memory stays valid while this lives. Making and dropping it needs the GIL.
class Array {
 public:
  Array(nb::handle object, Name name, Dispatcher& dispatcher);

  [[nodiscard]] static bool accepts(nb::handle object);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const std::string& dtype() const { return dtype_; }
  [[nodiscard]] std::string name() const { return name_.text(); }
  [[nodiscard]] nb::tuple shape() const { return tuple_of(layout_.shape); }
  /// Raises unless `axis` is one of `rank` axes. A negative one counts from the end.
  [[nodiscard]] std::size_t axis_among(std::ptrdiff_t axis, std::size_t rank) const;
  [[nodiscard]] std::size_t rank() const { return layout_.shape.size(); }

  // These raise if it is not so.
  void check_writable() const;
  void check_not_a_copy() const;
  void check_same_dtype(const Array& other) const;
  void check_same_shape(const Array& other) const;

 private:
  /// It cannot move, since an exporter may point the shape into it.
  struct Buffer : Py_buffer {
    Buffer() : Py_buffer{} {}
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() { PyBuffer_Release(this); }
  };

  bool borrow_buffer(nb::handle object);
  void borrow_tensor(nb::object capsule);
  void describe(const nb::dlpack::dltensor& tensor);
  void pack_strides();
  [[nodiscard]] std::span<std::ptrdiff_t> numbers_for(std::size_t rank);

  Name name_;
  Layout layout_;
  std::string dtype_;
  bool read_only_ = false;
  bool is_copy_ = false;
  Buffer buffer_;
  nb::object owner_;  ///< a capsule or a tensor
  /// Strides, where the owner has none in bytes, and then a tensor's shape.
  std::array<std::ptrdiff_t, 6> few_numbers_{};
  std::vector<std::ptrdiff_t> more_numbers_;
};

}  // namespace binding
