#include "array.hpp"

#include <algorithm>
#include <cstdint>

#include "dtype.hpp"

namespace binding {
namespace {

// DLManagedTensorVersioned. Its forerunner starts with the tensor.
struct VersionedTensor {
  static constexpr std::uint64_t read_only = 1;
  static constexpr std::uint64_t is_copy = 2;

  std::uint32_t major;
  std::uint32_t minor;
  void* context;
  void* deleter;
  std::uint64_t flags;
  nb::dlpack::dltensor tensor;
};

template <class T>
const T* content_of(nb::handle capsule, const char* name) {
  if (PyCapsule_IsValid(capsule.ptr(), name) == 0) return nullptr;
  return static_cast<const T*>(PyCapsule_GetPointer(capsule.ptr(), name));
}

}  // namespace

Array::Array(nb::handle object, Name name, Dispatcher& dispatcher) : name_(name) {
  if (borrow_buffer(object)) {
    dispatcher.note_buffer();
  } else if (const auto tensor = dispatcher.host_tensor(object)) {
    owner_ = nb::borrow(object);
    describe(*tensor);
  } else {
    borrow_tensor(dispatcher.capsule_of(object, name));
  }
}

bool Array::accepts(nb::handle object) {
  return PyObject_CheckBuffer(object.ptr()) != 0 || nb::hasattr(object, "__dlpack__");
}

bool Array::borrow_buffer(nb::handle object) {
  if (PyObject_CheckBuffer(object.ptr()) == 0) return false;
  const char* format = nullptr;
  if (PyObject_GetBuffer(object.ptr(), &buffer_, PyBUF_RECORDS_RO) == 0) {
    format = buffer_.format != nullptr ? buffer_.format : "B";
  } else {
    // NumPy has no format for dates and for types that others have added.
    PyErr_Clear();
    if (PyObject_GetBuffer(object.ptr(), &buffer_, PyBUF_STRIDES) != 0) {
      const nb::python_error refusal;
      if (nb::hasattr(object, "__dlpack__")) return false;
      fail(PyExc_BufferError, "{} does not lend its memory: {}", name(), refusal.value());
    }
  }
  const auto rank = static_cast<std::size_t>(buffer_.ndim);
  layout_.data = static_cast<std::byte*>(buffer_.buf);
  layout_.element_size = static_cast<std::size_t>(buffer_.itemsize);
  layout_.shape = {buffer_.shape, rank};
  if (buffer_.strides != nullptr) {
    layout_.strides = {buffer_.strides, rank};
  } else {
    pack_strides();
  }
  read_only_ = buffer_.readonly != 0;

  if (format != nullptr) dtype_ = number_name(format, layout_.element_size);
  if (dtype_.empty()) {
    const nb::object name_of = nb::module_::import_("pitchwise._elements").attr("dtype_name");
    dtype_ = nb::cast<std::string>(name_of(object, format != nullptr ? format : "", name()));
  }
  return true;
}

// The capsule is not consumed, so dropping it hands the tensor back.
void Array::borrow_tensor(nb::object capsule) {
  owner_ = std::move(capsule);
  const auto* tensor = content_of<nb::dlpack::dltensor>(owner_, "dltensor");
  if (const auto* versioned = content_of<VersionedTensor>(owner_, "dltensor_versioned")) {
    if (versioned->major != 1) {
      fail(PyExc_BufferError, "{} has DLPack version {}, not 1", name(), versioned->major);
    }
    is_copy_ = (versioned->flags & VersionedTensor::is_copy) != 0;
    // Writing to a copy would change nothing that the caller can see.
    read_only_ = is_copy_ || (versioned->flags & VersionedTensor::read_only) != 0;
    tensor = &versioned->tensor;
  }
  if (tensor == nullptr) {
    fail(PyExc_BufferError, "__dlpack__ of {} has returned {!r}, not a tensor", name(), owner_);
  }
  describe(*tensor);
}

void Array::describe(const nb::dlpack::dltensor& tensor) {
  const unsigned bits = unsigned{tensor.dtype.bits} * tensor.dtype.lanes;
  if (bits % 8 != 0) {
    fail(PyExc_TypeError, "{} has elements of {} bits, which are not whole bytes", name(), bits);
  }
  dtype_ = dlpack_name(tensor.dtype);

  const auto rank = static_cast<std::size_t>(tensor.ndim);
  layout_.data = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
  layout_.element_size = bits / 8;
  const std::span numbers = numbers_for(rank);
  std::copy_n(tensor.shape, rank, numbers.last(rank).begin());
  layout_.shape = numbers.last(rank);
  if (tensor.strides == nullptr) return pack_strides();
  for (std::size_t axis = 0; axis < rank; ++axis) numbers[axis] = tensor.strides[axis] * (bits / 8);
  layout_.strides = numbers.first(rank);
}

std::span<std::ptrdiff_t> Array::numbers_for(std::size_t rank) {
  if (2 * rank <= few_numbers_.size()) return std::span(few_numbers_).first(2 * rank);
  more_numbers_.resize(2 * rank);
  return more_numbers_;
}

void Array::pack_strides() {
  const std::span strides = numbers_for(rank()).first(rank());
  auto stride = static_cast<std::ptrdiff_t>(layout_.element_size);
  for (std::size_t axis = rank(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= layout_.shape[axis];
  }
  layout_.strides = strides;
}

nb::tuple tuple_of(std::span<const std::ptrdiff_t> numbers) {
  nb::list items;
  for (const std::ptrdiff_t number : numbers) items.append(number);
  return nb::tuple(items);
}

std::size_t Array::axis_among(std::ptrdiff_t axis, std::size_t rank) const {
  const auto count = static_cast<std::ptrdiff_t>(rank);
  if (axis < -count || axis >= count) {
    fail(PyExc_ValueError, "{} has shape {}, and so no axis {}", name(), shape(), axis);
  }
  return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

void Array::check_writable() const {
  if (read_only_) fail(PyExc_ValueError, "{} is read-only", name());
}

void Array::check_not_a_copy() const {
  if (is_copy_) fail(PyExc_BufferError, "{} lends only a copy, which would go stale", name());
}

void Array::check_same_dtype(const Array& other) const {
  if (dtype_ == other.dtype_ && layout_.element_size == other.layout_.element_size) return;
  fail(PyExc_TypeError, "{} has dtype {}, but {} has dtype {}; nothing is converted", name(),
       dtype_, other.name(), other.dtype_);
}

void Array::check_same_shape(const Array& other) const {
  if (std::ranges::equal(layout_.shape, other.layout_.shape)) return;
  fail(PyExc_ValueError, "{} has shape {}, but {} has shape {}", name(), shape(), other.name(),
       other.shape());
}

}  // namespace binding
