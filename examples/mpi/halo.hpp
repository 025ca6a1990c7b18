// One rank's part of a periodic 3D grid, and the exchange of its halo with 26 neighbours.
#pragma once

#include <mpi.h>

#include <array>
#include <pitchwise/pitchwise.hpp>
#include <vector>

namespace halo {

using Three = std::array<std::size_t, 3>;

/// What goes to one neighbour, and what comes from the opposite one, as boxes of the same extent.
struct Transfer {
  std::array<int, 3> direction;
  Three extent;
  Three edge;
  Three ghost;

  [[nodiscard]] std::size_t cells() const { return extent[0] * extent[1] * extent[2]; }
};

/// `size` cells of its own along each axis, slowest first, between `depth` ghost cells on each
/// side.
struct Block {
  Three size;
  std::size_t depth;

  [[nodiscard]] std::size_t padded(std::size_t axis) const { return size[axis] + (2 * depth); }
  [[nodiscard]] std::size_t cells() const { return padded(0) * padded(1) * padded(2); }
  [[nodiscard]] std::size_t index(std::size_t z, std::size_t y, std::size_t x) const {
    return (((z * padded(1)) + y) * padded(2)) + x;
  }

  [[nodiscard]] std::vector<Transfer> transfers() const {
    std::vector<Transfer> all;
    for (int code = 0; code < 27; ++code) {
      Transfer transfer{{(code / 9) - 1, (code / 3 % 3) - 1, (code % 3) - 1}, {}, {}, {}};
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const int step = transfer.direction[axis];
        transfer.extent[axis] = step == 0 ? size[axis] : depth;
        transfer.edge[axis] = step > 0 ? size[axis] : depth;
        transfer.ghost[axis] = step == 0 ? depth : 0;
        if (step < 0) transfer.ghost[axis] = depth + size[axis];
      }
      if (transfer.direction != std::array{0, 0, 0}) all.push_back(transfer);
    }
    return all;
  }
};

/// The rank at so many times a direction from this one, in a periodic Cartesian communicator.
inline int neighbour(MPI_Comm grid, const std::array<int, 3>& direction, int times) {
  int rank = 0;
  std::array<int, 3> place{};
  MPI_Comm_rank(grid, &rank);
  MPI_Cart_coords(grid, rank, 3, place.data());
  for (std::size_t axis = 0; axis < 3; ++axis) place[axis] += times * direction[axis];
  MPI_Cart_rank(grid, place.data(), &rank);
  return rank;
}

/// Plans once, for a field of the block's shape, and then serves any such field.
class Exchange {
 public:
  Exchange(MPI_Comm grid, const Block& block, double* field)
      : transfers_(block.transfers()),
        outgoing_(block.cells() - (block.size[0] * block.size[1] * block.size[2])),
        incoming_(outgoing_.size()),
        pack_(plan(block, field, true)),
        unpack_(plan(block, field, false)),
        requests_(2 * transfers_.size()) {
    std::size_t offset = 0;
    for (std::size_t index = 0; index < transfers_.size(); ++index) {
      const Transfer& transfer = transfers_[index];
      const auto count = static_cast<int>(transfer.cells());
      const auto tag = static_cast<int>(index);
      MPI_Recv_init(&incoming_[offset], count, MPI_DOUBLE, neighbour(grid, transfer.direction, -1),
                    tag, grid, &requests_[index]);
      MPI_Send_init(&outgoing_[offset], count, MPI_DOUBLE, neighbour(grid, transfer.direction, 1),
                    tag, grid, &requests_[transfers_.size() + index]);
      offset += transfer.cells();
    }
  }
  ~Exchange() {
    for (MPI_Request& request : requests_) MPI_Request_free(&request);
  }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  void operator()(double* field) {
    pack(field);
    std::vector<MPI_Status> statuses(requests_.size());
    MPI_Startall(static_cast<int>(requests_.size()), requests_.data());
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), statuses.data());
    unpack(field);
  }

  void pack(const double* field) {
    pitchwise::copy(pack_, {.from = field, .to = outgoing_.data()});
  }
  void unpack(double* field) { pitchwise::copy(unpack_, {.from = incoming_.data(), .to = field}); }

  /// All messages, one after another.
  [[nodiscard]] const std::vector<double>& outgoing() const { return outgoing_; }
  [[nodiscard]] const std::vector<double>& incoming() const { return incoming_; }

 private:
  pitchwise::Plan plan(const Block& block, double* field, bool packs) {
    const pitchwise::View whole(field, {block.padded(0), block.padded(1), block.padded(2)});
    double* const messages = packs ? outgoing_.data() : incoming_.data();
    pitchwise::Batch batch;
    std::size_t offset = 0;
    for (const Transfer& transfer : transfers_) {
      const auto& [z, y, x] = packs ? transfer.edge : transfer.ghost;
      const auto& [slices, rows, columns] = transfer.extent;
      const pitchwise::View box = whole.slice({z, z + slices}, {y, y + rows}, {x, x + columns});
      const pitchwise::View message(messages + offset, {slices, rows, columns});
      packs ? batch.add({.from = box, .to = message}) : batch.add({.from = message, .to = box});
      offset += transfer.cells();
    }
    return {batch, packs ? pitchwise::Bases{field, messages} : pitchwise::Bases{messages, field}};
  }

  std::vector<Transfer> transfers_;
  std::vector<double> outgoing_;
  std::vector<double> incoming_;
  pitchwise::Plan pack_;
  pitchwise::Plan unpack_;
  std::vector<MPI_Request> requests_;
};

/// All ranks, in a periodic grid that is as near to a cube as their number allows.
inline MPI_Comm periodic_grid() {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  std::array<int, 3> counts{};
  MPI_Dims_create(ranks, 3, counts.data());
  const std::array periodic{1, 1, 1};
  MPI_Comm grid = MPI_COMM_NULL;
  MPI_Cart_create(MPI_COMM_WORLD, 3, counts.data(), periodic.data(), 1, &grid);
  return grid;
}

}  // namespace halo
