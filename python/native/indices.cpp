#include "indices.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "array.hpp"

namespace binding {
namespace {

// Python's, NumPy's or PyTorch's.
bool is_boolean(nb::handle item) {
  if (PyLong_Check(item.ptr())) return PyBool_Check(item.ptr());
  const nb::str dtype(nb::getattr(item, "dtype", nb::none()));
  return std::string_view(dtype.c_str()).ends_with("bool");
}

class Reader {
 public:
  Reader(Name name, std::size_t blocks) : name_(name), blocks_(blocks) {}

  void read_items(nb::handle iterable) {
    for (const nb::handle item : iterable) {
      // Booleans would be meant as a mask.
      if (is_boolean(item) || PyIndex_Check(item.ptr()) == 0) {
        fail(PyExc_TypeError, "{}[{}] is {!r}, not an integer", name_.text(), indices.size(), item);
      }
      const Py_ssize_t clamped = PyNumber_AsSsize_t(item.ptr(), nullptr);
      if (PyErr_Occurred() != nullptr) throw nb::python_error();
      take(clamped, item);
    }
  }

  void read_array(const Array& array) {
    const Layout& layout = array.layout();
    if (layout.shape.size() != 1) {
      fail(PyExc_ValueError, "{} has shape {}, not one axis", array.name(), array.shape());
    }
    if (layout.shape[0] == 0) return;  // NumPy makes floats of an empty list
    const std::string& dtype = array.dtype();
    if (dtype == "int64") return read_as<std::int64_t>(layout);
    if (dtype == "int32") return read_as<std::int32_t>(layout);
    if (dtype == "int16") return read_as<std::int16_t>(layout);
    if (dtype == "int8") return read_as<std::int8_t>(layout);
    if (dtype == "uint64") return read_as<std::uint64_t>(layout);
    if (dtype == "uint32") return read_as<std::uint32_t>(layout);
    if (dtype == "uint16") return read_as<std::uint16_t>(layout);
    if (dtype == "uint8") return read_as<std::uint8_t>(layout);
    fail(PyExc_TypeError, "{} has dtype {}, not integers in this machine's byte order",
         array.name(), dtype);
  }

  std::vector<std::size_t> indices;

 private:
  template <class Integer>
  void read_as(const Layout& layout) {
    indices.reserve(static_cast<std::size_t>(layout.shape[0]));
    for (std::ptrdiff_t position = 0; position < layout.shape[0]; ++position) {
      Integer index = 0;
      std::memcpy(&index, layout.data + (position * layout.strides[0]), sizeof index);
      take(index, index);
    }
  }

  // Negative ones do not count from the end: in a block table, -1 stands for no block.
  void take(auto index, const auto& as_given) {
    if (std::cmp_less(index, 0) || std::cmp_greater_equal(index, blocks_)) {
      fail(PyExc_IndexError, "{}[{}] is {}, which is out of range for {} blocks", name_.text(),
           indices.size(), as_given, blocks_);
    }
    indices.push_back(static_cast<std::size_t>(index));
  }

  Name name_;
  std::size_t blocks_;
};

[[noreturn]] void refuse_repeat(Name name, std::size_t first, std::size_t second,
                                std::size_t index) {
  fail(PyExc_ValueError, "{0}[{1}] and {0}[{2}] are both {3}; a destination may not repeat",
       name.text(), first, second, index);
}

}  // namespace

std::vector<std::size_t> read_indices(nb::handle object, Name name, std::size_t blocks) {
  Reader reader(name, blocks);
  if (Array::accepts(object)) {
    Dispatcher dispatcher;
    const Array array(object, name, dispatcher);
    if (dispatcher.has_gpu_array()) {
      fail(PyExc_ValueError, "{} is on a GPU, but indices must be on the host", name.text());
    }
    reader.read_array(array);
  } else if (nb::isinstance<nb::iterable>(object) && !PyAnySet_Check(object.ptr())) {
    reader.read_items(object);
  } else {
    fail(PyExc_TypeError, "{} is {!r}, not a list or array of integers", name.text(), object);
  }
  return std::move(reader.indices);
}

std::vector<std::size_t> ascending(const std::vector<std::size_t>& indices, Name name,
                                   std::size_t blocks) {
  std::vector<std::size_t> positions;
  // A slot for each block is many times as fast as sorting, unless nearly all stay empty.
  constexpr std::size_t sparsest = 32;
  if (blocks / sparsest <= indices.size()) {
    const std::size_t empty = indices.size();
    positions.assign(blocks, empty);
    for (std::size_t position = 0; position < indices.size(); ++position) {
      const std::size_t earlier = std::exchange(positions[indices[position]], position);
      if (earlier != empty) refuse_repeat(name, earlier, position, indices[position]);
    }
    std::erase(positions, empty);
    return positions;
  }
  positions.resize(indices.size());
  std::iota(positions.begin(), positions.end(), std::size_t{0});
  const auto index_at = [&](std::size_t position) { return indices[position]; };
  std::ranges::sort(positions, {}, [&](std::size_t at) { return std::pair(indices[at], at); });
  const auto repeat = std::ranges::adjacent_find(positions, {}, index_at);
  if (repeat != positions.end()) refuse_repeat(name, repeat[0], repeat[1], indices[*repeat]);
  return positions;
}

}  // namespace binding
