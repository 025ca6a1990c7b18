#include "indices.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace binding {
namespace {

// Python's, NumPy's or PyTorch's.
bool is_boolean(nb::handle item) {
  if (PyLong_Check(item.ptr())) return PyBool_Check(item.ptr());
  const nb::str dtype(nb::getattr(item, "dtype", nb::none()));
  return std::string_view(dtype.c_str()).ends_with("bool");
}

bool is_row(nb::handle item) {
  if (PyList_Check(item.ptr()) || PyTuple_Check(item.ptr())) return true;
  return !PyLong_Check(item.ptr()) &&
         static_cast<bool>(nb::bool_(nb::getattr(item, "ndim", nb::none())));
}

}  // namespace

IndexTable::IndexTable(nb::handle object, Name name, std::size_t blocks, IndexRules rules,
                       Dispatcher* dispatcher)
    : name_(name), blocks_(blocks), rules_(rules) {
  if (Array::accepts(object)) {
    // The first two tests spare NumPy's and PyTorch's host arrays a call into Python.
    is_on_gpu_ =
        PyObject_CheckBuffer(object.ptr()) == 0 && !host_tensor_of(object) &&
        nb::cast<bool>(nb::module_::import_("pitchwise._dlpack").attr("is_on_gpu")(object));
    if (is_on_gpu_ && dispatcher == nullptr) {
      fail(PyExc_ValueError,
           "{} is on a GPU, but indices must be on the host, except for copy_blocks", name.text());
    }
    Dispatcher own(nb::none());
    read_array(array_.emplace(object, name, is_on_gpu_ ? *dispatcher : own));
  } else if (nb::isinstance<nb::iterable>(object) && !PyAnySet_Check(object.ptr())) {
    const nb::list items(object);
    // The first row at each depth gives the shape. A list may hold itself.
    constexpr std::size_t most_axes = 64;
    for (nb::object row = items; is_row(row) && shape_.size() < (rules.is_table ? most_axes : 1);) {
      shape_.push_back(static_cast<std::ptrdiff_t>(nb::len(row)));
      row = shape_.back() > 0 ? nb::object(row[0]) : nb::none();
    }
    read_items(items, 0);
  } else if (rules.is_table && PyIndex_Check(object.ptr()) != 0) {
    read_item(object);
  } else {
    fail(PyExc_TypeError, "{} is {!r}, not a list or array of integers", name.text(), object);
  }
  if (values_.empty()) values_ = read_;
}

std::string IndexTable::name_at(std::size_t position) const {
  std::string text;
  for (std::size_t axis = shape_.size(); axis-- > 0;) {
    const auto extent = std::max<std::size_t>(1, static_cast<std::size_t>(shape_[axis]));
    text.insert(0, (axis == 0 ? "[" : ", ") + std::to_string(position % extent));
    position /= extent;
  }
  return name_.text() + text + (text.empty() ? "" : "]");
}

std::int64_t IndexTable::checked(auto index, std::size_t position, const auto& as_given) {
  using enum IndexRules::Negative;
  const auto value = static_cast<std::int64_t>(+index);
  const auto blocks = static_cast<std::int64_t>(blocks_);
  if (std::cmp_greater_equal(index, 0) && std::cmp_less(index, blocks)) return value;
  if (std::cmp_less(index, 0) && rules_.negative == from_the_end && value >= -blocks)
    return value + blocks;
  if (std::cmp_equal(index, missing) && rules_.negative == may_be_missing) {
    has_missing_ = true;
    return missing;
  }
  fail(PyExc_IndexError, "{} is {}, which is out of range for {} blocks", name_at(position),
       as_given, blocks_);
}

void IndexTable::read_items(nb::handle iterable, std::size_t depth) {
  // A tuple, since an item's __index__ might change a list.
  const nb::tuple items(iterable);
  if (std::cmp_not_equal(items.size(), shape_[depth])) {
    fail(PyExc_ValueError, "{} has rows of {} and of {} items", name_.text(), shape_[depth],
         items.size());
  }
  for (const nb::handle item : items) {
    if (depth + 1 == shape_.size()) {
      read_item(item);
    } else if (is_row(item)) {
      read_items(item, depth + 1);
    } else {
      fail(PyExc_ValueError, "{} has {!r} in the place of a row", name_.text(), item);
    }
  }
}

void IndexTable::read_item(nb::handle item) {
  // Booleans would be meant as a mask.
  if (is_boolean(item) || PyIndex_Check(item.ptr()) == 0) {
    fail(PyExc_TypeError, "{} is {!r}, not an integer", name_at(read_.size()), item);
  }
  const Py_ssize_t clamped = PyNumber_AsSsize_t(item.ptr(), nullptr);
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  read_.push_back(checked(clamped, read_.size(), item));
}

template <class Integer>
void IndexTable::read_as(const Layout& layout) {
  read_.resize(layout.count());
  const std::size_t last = layout.shape.empty() ? 0 : layout.shape.size() - 1;
  const Layout rows = layout.axes(0, last);
  const std::size_t length = read_.size() / rows.count();
  const std::ptrdiff_t stride = layout.shape.empty() ? 0 : layout.strides[last];
  const std::size_t blocks = blocks_;
  std::int64_t* const values = read_.data();
  for (std::size_t row = 0, position = 0; row < rows.count(); ++row) {
    const std::byte* const start = rows.element(row);
    for (std::size_t column = 0; column < length; ++column, ++position) {
      Integer index = 0;
      std::memcpy(&index, start + (static_cast<std::ptrdiff_t>(column) * stride), sizeof index);
      const auto value = static_cast<std::int64_t>(+index);
      values[position] =
          static_cast<std::size_t>(value) < blocks ? value : checked(index, position, index);
    }
  }
}

bool IndexTable::apply_rules() {
  if (!array_ || values_.data() == read_.data()) return false;
  read_as<std::int64_t>(array_->layout());
  return !std::ranges::equal(std::exchange(values_, read_), read_);
}

void IndexTable::read_array(const Array& array) {
  const Layout& layout = array.layout();
  if (!rules_.is_table && layout.shape.size() != 1) {
    fail(PyExc_ValueError, "{} has shape {}, not one axis; a table needs tables=True", array.name(),
         array.shape());
  }
  shape_.assign(layout.shape.begin(), layout.shape.end());
  if (layout.count() == 0) return;  // NumPy makes floats of an empty list
  const std::string& dtype = array.dtype();
  const bool is_aligned =
      reinterpret_cast<std::uintptr_t>(layout.data) % alignof(std::int64_t) == 0;
  if (dtype == "int64" && is_aligned && layout.is_packed() &&
      (is_on_gpu_ || rules_.negative != IndexRules::Negative::may_be_missing)) {
    values_ = {reinterpret_cast<const std::int64_t*>(layout.data), layout.count()};
    return;
  }
  if (is_on_gpu_) {
    fail(PyExc_ValueError,
         "{} has dtype {} and strides {}, but indices must be on the host unless they are packed "
         "int64",
         array.name(), dtype, tuple_of(layout.strides));
  }
  if (dtype == "int64") return read_as<std::int64_t>(layout);
  if (dtype == "int32") return read_as<std::int32_t>(layout);
  if (dtype == "int16") return read_as<std::int16_t>(layout);
  if (dtype == "int8") return read_as<std::int8_t>(layout);
  if (dtype == "uint64") return read_as<std::uint64_t>(layout);
  if (dtype == "uint32") return read_as<std::uint32_t>(layout);
  if (dtype == "uint16") return read_as<std::uint16_t>(layout);
  if (dtype == "uint8") return read_as<std::uint8_t>(layout);
  fail(PyExc_TypeError, "{} has dtype {}, not integers in this machine's byte order", array.name(),
       dtype);
}

}  // namespace binding
