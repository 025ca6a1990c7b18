// pitchwise._native. The signatures and documents that users see are in _api.py.
#include <pitchwise/pitchwise.hpp>

#include "blocks.hpp"
#include "pairs.hpp"

namespace binding {
namespace {

void copy_pair(nb::handle dst, nb::handle src, nb::handle stream) {
  Dispatcher dispatcher(stream);
  const Pair pair(dst, src, std::nullopt, dispatcher);
  const Layout& to = pair.dst.layout();
  dispatcher.run(stream, to.bytes(), [&](const auto& executor) {
    if (to.view_count() == 1) {
      return executor.copy(pitchwise::Copy{.from = pair.src.layout().view(0), .to = to.view(0)});
    }
    pitchwise::Batch batch;
    pair.add_to(batch);
    executor.copy(batch);
  });
}

void copy_many(nb::handle iterable, nb::handle stream) {
  Dispatcher dispatcher(stream);
  const Pairs pairs(iterable, dispatcher);
  if (pairs.empty()) return;  // with or without a stream
  dispatcher.run(stream, pairs.bytes(),
                 [&](const auto& executor) { executor.copy(pairs.batch()); });
}

void copy_blocks(nb::handle dst, nb::handle src, nb::handle dst_index, nb::handle src_index,
                 std::ptrdiff_t axis, nb::handle stream) {
  Dispatcher dispatcher(stream);
  const Array to(dst, {"dst"}, dispatcher);
  const Array from(src, {"src"}, dispatcher);
  const BlockMoves moves(to, from, dst_index, src_index, axis);
  dispatcher.run(stream, moves.bytes(),
                 [&](const auto& executor) { executor.copy(moves.batch()); });
}

void fill_array(nb::handle dst, nb::handle encode, nb::handle value, nb::handle stream) {
  Dispatcher dispatcher(stream);
  const Array array(dst, {"dst"}, dispatcher);
  array.check_writable();
  const Layout& to = array.layout();
  const auto element = nb::cast<nb::bytes>(encode(value, array.dtype(), to.element_size));
  const void* bytes = element.data();
  dispatcher.run(stream, to.bytes(), [&](const auto& executor) {
    for (std::size_t index = 0; index < to.view_count(); ++index) {
      executor.fill(to.view(index), bytes, to.element_size);
    }
  });
}

class HeldPlan {
 public:
  explicit HeldPlan(nb::handle pairs) : pairs_(pairs, dispatcher_), plan_(pairs_.batch()) {
    pairs_.check_sources_are_live();
  }

  void run(nb::handle stream) const {
    if (pairs_.empty()) return;
    dispatcher_.run(stream, pairs_.bytes(), [&](const auto& executor) { executor.copy(plan_); });
  }

 private:
  Dispatcher dispatcher_;
  Pairs pairs_;
  pitchwise::Plan plan_;
};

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
  module.def("copy", copy_pair, any, any, any);
  module.def("copy_many", copy_many, any, any);
  module.def("copy_blocks", copy_blocks, any, any, any, any, nb::arg(), any);
  module.def("fill", fill_array, any, any, any, any);
  nb::class_<HeldPlan>(module, "Plan")
      .def(nb::init<nb::handle>(), any)
      .def("run", &HeldPlan::run, any);
}

}  // namespace
}  // namespace binding

NB_MODULE(_native, module) { binding::define(module); }
