// Where a call runs: on the CPU, or on a stream of the GPU that its arrays lie on.
#pragma once

#include <optional>
#include <pitchwise/pitchwise.hpp>
#include <vector>

#include "errors.hpp"
#include "torch.hpp"

namespace binding {

/// The rules are in _dlpack.py. A call whose arrays all have the buffer protocol, or are PyTorch's
/// on the host, never runs that Python code, which keeps it quick.
class Dispatcher {
 public:
  /// For a plan, which has no stream yet.
  Dispatcher() = default;
  /// The arrays' owners are asked to order their earlier work before this `stream` argument.
  explicit Dispatcher(nb::handle stream) : stream_(stream) {}

  void note_buffer() { has_buffers_ = true; }
  /// As host_tensor_of(). A plan takes a capsule instead, which holds on to the memory.
  [[nodiscard]] std::optional<nb::dlpack::dltensor> host_tensor(nb::handle array);
  [[nodiscard]] nb::object capsule_of(nb::handle array, Name name);
  [[nodiscard]] bool has_gpu_array() const;

  /// Calls `work` with a pitchwise::Stream, or with Cpu, which has the same members. Releases the
  /// GIL unless the call is on the CPU and has few `bytes`.
  template <class Work>
  void run(nb::handle stream, std::size_t bytes, const Work& work) const {
    if (const std::optional<Gpu> gpu = choose(stream)) {
      const GilRelease released;
      const pitchwise::Stream queue = gpu->adopt();
      work(queue);
      if (gpu->waits) queue.wait();
    } else if (bytes < gil_release_bytes) {
      work(Cpu{});
    } else {
      const GilRelease released;
      work(Cpu{});
    }
  }

 private:
  /// A smaller copy takes microseconds, and getting the GIL back from a busy thread takes
  /// milliseconds.
  static constexpr std::size_t gil_release_bytes = 16 << 10;

  /// Releases the GIL.
  class GilRelease {
   public:
    GilRelease() = default;
    GilRelease(const GilRelease&) = delete;
    GilRelease& operator=(const GilRelease&) = delete;
    ~GilRelease();

   private:
    PyThreadState* state_ = PyEval_SaveThread();
  };

  struct Cpu {
    static void copy(const auto&... work) { pitchwise::copy(work...); }
    static void copy_blocks(const pitchwise::Blocks& from, const pitchwise::Blocks& to) {
      pitchwise::copy_blocks(from, to);
    }
    static void fill(const pitchwise::View& to, const void* value, std::size_t size) {
      pitchwise::fill(to, value, size);
    }
  };

  struct Gpu {
    [[nodiscard]] pitchwise::Stream adopt() const;

    int ordinal;
    std::uintptr_t stream;
    bool waits;
  };

  [[nodiscard]] std::optional<Gpu> choose(nb::handle stream) const;

  nb::handle stream_;
  nb::object exchange_;
  bool has_buffers_ = false;
  /// Only a call on a GPU needs to know whether they are pinned.
  std::vector<nb::handle> host_tensors_;
};

}  // namespace binding
