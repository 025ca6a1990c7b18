// pitchwise._native. The signatures and documents that users see are in _api.py.
#include <pitchwise/pitchwise.hpp>
#include <utility>

#include "blocks.hpp"
#include "joining.hpp"
#include "plan.hpp"

namespace binding {
namespace {

void copy_pair(nb::handle dst, nb::handle src, nb::handle broadcasts, nb::handle stream) {
  Dispatcher dispatcher(stream);
  const Pair pair(dst, src, std::nullopt, static_cast<bool>(nb::bool_(broadcasts)), dispatcher);
  const Layout& to = pair.dst.layout();
  dispatcher.run(stream, to.bytes(), [&](const auto& executor) {
    if (to.view_count() == 1) {
      return executor.copy(pitchwise::Copy{.from = pair.source().view(0), .to = to.view(0)});
    }
    pitchwise::Batch batch;
    pair.add_to(batch);
    executor.copy(batch);
  });
}

void copy_many(nb::handle iterable, bool broadcasts, nb::handle stream) {
  Dispatcher dispatcher(stream);
  const Pairs pairs(iterable, broadcasts, dispatcher);
  if (pairs.empty()) return;  // with or without a stream
  dispatcher.run(stream, pairs.bytes(),
                 [&](const auto& executor) { executor.copy(pairs.batch()); });
}

void fill_with(const auto& executor, const Layout& to, const void* element) {
  for (std::size_t index = 0; index < to.view_count(); ++index)
    executor.fill(to.view(index), element, to.element_size);
}

void fill_array(nb::handle dst, nb::handle encode, nb::handle value, nb::handle stream) {
  Dispatcher dispatcher(stream);
  const Array array(dst, {"dst"}, dispatcher);
  array.check_writable();
  const Layout& to = array.layout();
  const auto element = nb::cast<nb::bytes>(encode(value, array.dtype(), to.element_size));
  const void* bytes = element.data();
  dispatcher.run(stream, to.bytes(), [&](const auto& executor) { fill_with(executor, to, bytes); });
}

void fill_pixels(nb::handle dst, nb::handle encode, const nb::list& values, nb::handle stream) {
  Dispatcher dispatcher(stream);
  const Array array(dst, {"dst"}, dispatcher);
  array.check_writable();
  const Layout& whole = array.layout();
  if (array.rank() == 0 || std::cmp_not_equal(whole.shape.back(), values.size())) {
    fail(PyExc_ValueError, "pixel has {} values, which is not the last extent of dst's shape {}",
         values.size(), array.shape());
  }
  std::string pixel;
  for (const nb::handle value : values) {
    pixel.append(nb::cast<nb::bytes>(encode(value, array.dtype(), whole.element_size)).c_str(),
                 whole.element_size);
  }
  const Layout channels = whole.axes(array.rank() - 1, 1);
  Layout plane = whole.axes(0, array.rank() - 1);
  dispatcher.run(stream, whole.bytes(), [&](const auto& executor) {
    if (channels.is_packed()) {
      plane.element_size = pixel.size();
      return fill_with(executor, plane, pixel.data());
    }
    // It refuses channels that overlap, before any is written.
    pitchwise::Batch check;
    add_copy(check, whole, whole);
    for (std::size_t channel = 0; channel < channels.count(); ++channel) {
      plane.data = channels.element(channel);
      fill_with(executor, plane, &pixel[channel * whole.element_size]);
    }
  });
}

PyObject* exception_for(pitchwise::ErrorCode code) {
  using enum pitchwise::ErrorCode;
  if (code == out_of_memory) return PyExc_MemoryError;
  const bool is_devices = code == invalid_state || code == invalid_module || code == kernel_fault ||
                          code == driver_failure;
  return is_devices ? PyExc_RuntimeError : PyExc_ValueError;
}

void translate(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const pitchwise::Error& error) {
    PyErr_SetString(exception_for(error.code()), error.what());
  }
}

void define(nb::module_& module) {
  // Objects that are alive at exit are no fault of the caller's.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  // The arguments take None too, so that the messages about them are ours.
  const auto any = nb::arg().none();
  module.attr("version") = PITCHWISE_VERSION;
  const nb::arg plain;
  module.def("copy", copy_pair, any, any, any, any);
  module.def("copy_many", copy_many, any, plain, any);
  module.def("copy_blocks", copy_blocks, any, any, any, any, plain, plain, plain, any);
  module.def("take", take, any, any, any, any, plain, any);
  module.def("put", put, any, any, any, any, plain, any);
  module.def("stack", stack, any, plain, any, any);
  module.def("concatenate", concatenate, any, any, any, any);
  module.def("fill", fill_array, any, any, any, any);
  module.def("fill_pixels", fill_pixels, any, any, plain, any);
  module.def("thread_count", pitchwise::thread_count);
  module.def("set_thread_count", pitchwise::set_thread_count);
  nb::class_<HeldPlan>(module, "Plan")
      .def(nb::init<nb::handle, nb::handle, bool>(), any, any, plain)
      .def("run", &HeldPlan::run, any, any);
}

}  // namespace
}  // namespace binding

NB_MODULE(_native, module) { binding::define(module); }
