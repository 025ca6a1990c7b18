// One datatype for each side: MPI_Pack or MPI_Unpack if the other is packed, else a send to self.
#include <mpi.h>

#include <memory>

#include "peers.hpp"

namespace bench {
namespace {

MPI_Datatype basic_type(std::size_t element) {
  if (element == 8) return MPI_UINT64_T;
  if (element == 4) return MPI_UINT32_T;
  return element == 2 ? MPI_UINT16_T : MPI_BYTE;
}

// The sources of some boxes.
class Datatype {
 public:
  explicit Datatype(const std::vector<Box>& boxes) {
    std::vector<MPI_Datatype> parts;
    std::vector<MPI_Datatype> made;
    std::vector<MPI_Aint> offsets;
    std::vector<int> lengths;
    std::size_t end = boxes.front().from;
    for (const Box& box : boxes) {
      const std::size_t element = widest_element(box);
      MPI_Datatype type = basic_type(element);
      auto length = static_cast<int>(box.width / element);
      packed_ = packed_ && box.from == end;
      std::size_t bytes = box.width;
      for (std::size_t i = box.dims.size(); i-- > 0; length = 1) {
        const Dim& dim = box.dims[i];
        MPI_Type_create_hvector(static_cast<int>(dim.extent), length, dim.from, type, &type);
        made.push_back(type);
        packed_ = packed_ && dim.from == static_cast<std::ptrdiff_t>(bytes);
        bytes *= dim.extent;
      }
      end += bytes;
      parts.push_back(type);
      offsets.push_back(static_cast<MPI_Aint>(box.from));
      lengths.push_back(length);
    }
    MPI_Type_create_struct(static_cast<int>(parts.size()), lengths.data(), offsets.data(),
                           parts.data(), &type_);
    MPI_Type_commit(&type_);
    for (MPI_Datatype& type : made) MPI_Type_free(&type);
  }
  Datatype(const Datatype&) = delete;
  Datatype& operator=(const Datatype&) = delete;
  ~Datatype() { MPI_Type_free(&type_); }

  [[nodiscard]] MPI_Datatype get() const { return type_; }
  [[nodiscard]] bool packed() const { return packed_; }

 private:
  MPI_Datatype type_{};
  bool packed_ = true;
};

Binder prepare(const Workload& workload) {
  if (workload.fill_size != 0) return {};
  std::vector<Box> reversed;
  reversed.reserve(workload.boxes.size());
  for (const Box& box : workload.boxes) reversed.push_back(box.reversed());
  const auto from = std::make_shared<Datatype>(workload.boxes);
  const auto to = std::make_shared<Datatype>(reversed);
  const auto bytes = static_cast<int>(workload.payload());
  return [=, &first = workload.boxes.front()](const std::byte* src, std::byte* dst) {
    return repeating([=, &first] {
      int position = 0;
      if (to->packed()) {
        MPI_Pack(src, 1, from->get(), dst + first.to, bytes, &position, MPI_COMM_SELF);
      } else if (from->packed()) {
        MPI_Unpack(src + first.from, bytes, &position, dst, 1, to->get(), MPI_COMM_SELF);
      } else {
        MPI_Sendrecv(src, 1, from->get(), 0, 0, dst, 1, to->get(), 0, 0, MPI_COMM_SELF,
                     MPI_STATUS_IGNORE);
      }
    });
  };
}

}  // namespace
}  // namespace bench

extern "C" [[gnu::visibility("default")]] void start_mpi(bench::Implementation& implementation) {
  MPI_Init(nullptr, nullptr);
  implementation.prepare = bench::prepare;
}

extern "C" [[gnu::visibility("default")]] void stop_mpi() { MPI_Finalize(); }
