#include "torch.hpp"

#include <string_view>

namespace binding {
namespace {

namespace nb = nanobind;

// The start of DLPackExchangeAPI.
struct ExchangeTable {
  std::uint32_t major;
  std::uint32_t minor;
  void* previous;
  void* allocate;
  void* owned_tensor_of;
  void* object_of;
  int (*tensor_of)(void* object, nb::dlpack::dltensor* tensor);
};

// Never dropped, since static destructors run after the interpreter has gone.
struct Torch {
  nb::handle type;
  const ExchangeTable* table = nullptr;
  nb::handle requires_grad;
  nb::handle is_neg;
};

// A subclass may change what any of a tensor's methods do, so it does not count.
void look_for_torch(nb::handle type, Torch& torch) {
  if (std::string_view(reinterpret_cast<PyTypeObject*>(type.ptr())->tp_name) != "Tensor") return;
  const nb::object module = nb::module_::import_("sys").attr("modules").attr("get")("torch");
  if (!type.is(nb::getattr(module, "Tensor", nb::none()))) return;
  torch.requires_grad = PyUnicode_InternFromString("requires_grad");
  torch.is_neg = nb::getattr(type, "is_neg").release();
  torch.type = type.inc_ref();
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  constexpr const char* name = "dlpack_exchange_api";
  if (PyCapsule_IsValid(capsule.ptr(), name) == 0) return;
  const auto* table = static_cast<const ExchangeTable*>(PyCapsule_GetPointer(capsule.ptr(), name));
  if (table->major == 1 && table->tensor_of != nullptr) torch.table = table;
}

bool is_false(PyObject* result) { return nb::steal(result).ptr() == Py_False; }

}  // namespace

std::optional<nb::dlpack::dltensor> host_tensor_of(nb::handle object) {
  static Torch torch;
  if (!torch.type.is_valid()) look_for_torch(object.type(), torch);
  if (!object.type().is(torch.type) || torch.table == nullptr) return std::nullopt;
  // The table's function checks none of this. A complex tensor may be conjugated lazily.
  nb::dlpack::dltensor tensor;
  if (is_false(PyObject_GetAttr(object.ptr(), torch.requires_grad.ptr())) &&
      is_false(PyObject_CallOneArg(torch.is_neg.ptr(), object.ptr())) &&
      torch.table->tensor_of(object.ptr(), &tensor) == 0 &&
      tensor.device.device_type == nb::device::cpu::value &&
      tensor.dtype.code != static_cast<std::uint8_t>(nb::dlpack::dtype_code::Complex)) {
    return tensor;
  }
  PyErr_Clear();
  return std::nullopt;
}

}  // namespace binding
