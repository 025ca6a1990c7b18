#include "dispatcher.hpp"

#include <unistd.h>

namespace binding {

std::optional<nb::dlpack::dltensor> Dispatcher::host_tensor(nb::handle array) {
  const auto tensor = stream_.is_valid() ? host_tensor_of(array) : std::nullopt;
  if (tensor) host_tensors_.push_back(array);
  return tensor;
}

nb::object Dispatcher::capsule_of(nb::handle array, Name name) {
  if (!exchange_.is_valid()) {
    // Never dropped, since static destructors run after the interpreter has gone.
    static nb::handle type;
    if (!type.is_valid()) {
      type = nb::getattr(nb::module_::import_("pitchwise._dlpack"), "Exchange").release();
    }
    exchange_ = type();
  }
  return exchange_.attr("export")(array, name.text(), stream_.is_valid() ? stream_ : nb::none());
}

// An interpreter that is ending unwinds a daemon thread here, which would drop arrays without the
// GIL.
Dispatcher::GilRelease::~GilRelease() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    for (;;) pause();
  }
}

bool Dispatcher::has_gpu_array() const {
  return exchange_.is_valid() && !exchange_.attr("gpu").is_none();
}

std::optional<Dispatcher::Gpu> Dispatcher::choose(nb::handle stream) const {
  if (!has_gpu_array()) {
    if (stream.is_none()) return std::nullopt;
    fail(PyExc_ValueError, "stream is {!r}, but no array is on a GPU", stream);
  }
  for (const nb::handle tensor : host_tensors_)
    exchange_.attr("note_host")(tensor.attr("__dlpack_device__")()[0]);
  return Gpu{nb::cast<int>(exchange_.attr("gpu")),
             nb::cast<std::uintptr_t>(exchange_.attr("handle")(stream)),
             has_buffers_ || nb::cast<bool>(exchange_.attr("waits")(stream))};
}

// Adopted anew for each call, since the caller may destroy a stream and get its handle again.
pitchwise::Stream Dispatcher::Gpu::adopt() const {
  return pitchwise::Device::open("cuda:" + std::to_string(ordinal))
      .adopt_stream(reinterpret_cast<void*>(stream));
}

}  // namespace binding
