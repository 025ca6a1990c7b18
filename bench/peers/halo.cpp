// The halo exchange of examples/mpi beside MPI's subarray datatypes. Start it with mpiexec.
#include "halo.hpp"

#include <fmt/format.h>

#include "device/check.hpp"
#include "harness/rounds.hpp"

namespace {

using halo::Block;
using halo::Three;
using halo::Transfer;

constexpr std::size_t rounds = 21;

class Datatypes {
 public:
  Datatypes(MPI_Comm grid, const Block& block, double* field) : grid_(grid), field_(field) {
    const auto ints = [](const Three& three) {
      return std::array{static_cast<int>(three[0]), static_cast<int>(three[1]),
                        static_cast<int>(three[2])};
    };
    const auto box = [&](const Three& start, const Three& extent) {
      MPI_Datatype type{};
      MPI_Type_create_subarray(3, ints({block.padded(0), block.padded(1), block.padded(2)}).data(),
                               ints(extent).data(), ints(start).data(), MPI_ORDER_C, MPI_DOUBLE,
                               &type);
      MPI_Type_commit(&type);
      return type;
    };
    for (const Transfer& transfer : block.transfers()) {
      const auto tag = static_cast<int>(edges_.size());
      edges_.push_back(box(transfer.edge, transfer.extent));
      ghosts_.push_back(box(transfer.ghost, transfer.extent));
      MPI_Recv_init(field, 1, ghosts_.back(), halo::neighbour(grid, transfer.direction, -1), tag,
                    grid, &requests_.emplace_back());
      MPI_Send_init(field, 1, edges_.back(), halo::neighbour(grid, transfer.direction, 1), tag,
                    grid, &requests_.emplace_back());
    }
  }
  ~Datatypes() {
    for (MPI_Request& request : requests_) MPI_Request_free(&request);
    for (MPI_Datatype& type : edges_) MPI_Type_free(&type);
    for (MPI_Datatype& type : ghosts_) MPI_Type_free(&type);
  }
  Datatypes(const Datatypes&) = delete;
  Datatypes& operator=(const Datatypes&) = delete;

  void pack(std::vector<double>& messages) const {
    int position = 0;
    for (const auto& type : edges_)
      MPI_Pack(field_, 1, type, messages.data(), bytes_of(messages), &position, grid_);
  }
  void unpack(const std::vector<double>& messages) const {
    int position = 0;
    for (const auto& type : ghosts_)
      MPI_Unpack(messages.data(), bytes_of(messages), &position, field_, 1, type, grid_);
  }
  void exchange() {
    std::vector<MPI_Status> statuses(requests_.size());
    MPI_Startall(static_cast<int>(requests_.size()), requests_.data());
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), statuses.data());
  }

 private:
  static int bytes_of(const std::vector<double>& messages) {
    return static_cast<int>(messages.size() * sizeof(double));
  }

  MPI_Comm grid_;
  double* field_;
  std::vector<MPI_Datatype> edges_;
  std::vector<MPI_Datatype> ghosts_;
  std::vector<MPI_Request> requests_;
};

void compare(MPI_Comm grid, int rank, std::size_t side, std::size_t depth) {
  const Block block{{side, side, side}, depth};
  std::vector<double> field(block.cells());
  const auto reset = [&] { std::iota(field.begin(), field.end(), 1e9 * rank); };
  halo::Exchange plans(grid, block, field.data());
  Datatypes datatypes(grid, block, field.data());
  std::vector<double> packed(plans.outgoing().size());

  reset();
  plans(field.data());
  const std::vector<double> wanted = field;
  reset();
  datatypes.pack(packed);
  datatypes.unpack(plans.incoming());
  bench::check(packed != plans.outgoing() || field != wanted ? 1 : 0);
  reset();
  datatypes.exchange();
  bench::check(field != wanted ? 1 : 0);

  const std::size_t repeats = std::max<std::size_t>(1, 500'000 / packed.size());
  const auto ratio = [&](const std::function<void()>& ours, const std::function<void()>& theirs) {
    const auto repeated = [&](const std::function<void()>& body) {
      return [&] {
        for (std::size_t repeat = 0; repeat < repeats; ++repeat) body();
        MPI_Barrier(grid);
      };
    };
    const bench::Rounds times = bench::time_calls({repeated(ours), repeated(theirs)}, rounds);
    return fmt::format("{:.0f} | {:.2f}",
                       1e6 * times.median_seconds(0) / static_cast<double>(repeats),
                       times.ratio(0, 1));
  };
  const std::string pack =
      ratio([&] { plans.pack(field.data()); }, [&] { datatypes.pack(packed); });
  const std::string unpack =
      ratio([&] { plans.unpack(field.data()); }, [&] { datatypes.unpack(plans.incoming()); });
  const std::string exchange = ratio([&] { plans(field.data()); }, [&] { datatypes.exchange(); });
  if (rank == 0)
    fmt::print("| {}³, depth {} | {} | {} | {} |\n", side, depth, pack, unpack, exchange);
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  pitchwise::set_thread_count(1);
  const auto& grid = halo::periodic_grid();
  int rank = 0;
  MPI_Comm_rank(grid, &rank);
  if (rank == 0) {
    fmt::print(
        "| Block | Pack, µs | Ratio | Unpack, µs | Ratio | Exchange, µs | Ratio |\n"
        "|---|--:|--:|--:|--:|--:|--:|\n");
  }
  for (const std::size_t side : {64U, 256U}) {
    for (const std::size_t depth : {1U, 3U}) compare(grid, rank, side, depth);
  }
  return MPI_Finalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
