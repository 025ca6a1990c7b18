// A 27-point stencil on a periodic grid that any number of ranks share:
//   mpiexec -n 8 example_stencil
// Each rank also solves the whole grid by itself, with no halo, and compares its part bit for bit.
#include <cstdio>

#include "halo.hpp"

namespace {

using halo::Three;

constexpr Three whole{37, 30, 41};
constexpr int steps = 5;

double at_start(std::size_t z, std::size_t y, std::size_t x) {
  return static_cast<double>(((z * 131) + (y * 17) + (x * x)) % 101);
}

// `value` takes offsets from 0 to 2. The weights differ, so a neighbour in the wrong place shows.
double weighted_mean(const auto& value) {
  double sum = 0;
  for (std::size_t k = 0; k < 27; ++k)
    sum += static_cast<double>(k + 1) * value(k / 9, k / 3 % 3, k % 3);
  return sum / 378;
}

void for_each_cell(const Three& size, const auto& visit) {
  for (std::size_t z = 0; z < size[0]; ++z) {
    for (std::size_t y = 0; y < size[1]; ++y) {
      for (std::size_t x = 0; x < size[2]; ++x) visit(z, y, x);
    }
  }
}

// Each coordinate wraps around.
std::size_t index_in_whole(std::size_t z, std::size_t y, std::size_t x) {
  return (((z % whole[0] * whole[1]) + (y % whole[1])) * whole[2]) + (x % whole[2]);
}

std::vector<double> solve_alone() {
  std::vector<double> field(whole[0] * whole[1] * whole[2]);
  std::vector<double> next(field.size());
  for_each_cell(
      whole, [&](auto z, auto y, auto x) { field[index_in_whole(z, y, x)] = at_start(z, y, x); });
  for (int step = 0; step < steps; ++step) {
    for_each_cell(whole, [&](auto z, auto y, auto x) {
      next[index_in_whole(z + 1, y + 1, x + 1)] = weighted_mean(
          [&](auto k, auto j, auto i) { return field[index_in_whole(z + k, y + j, x + i)]; });
    });
    field.swap(next);
  }
  return field;
}

std::vector<double> solve_part(MPI_Comm grid, const halo::Block& block, const Three& first) {
  std::vector<double> field(block.cells());
  std::vector<double> next(block.cells());
  for_each_cell(block.size, [&](auto z, auto y, auto x) {
    field[block.index(z + 1, y + 1, x + 1)] = at_start(first[0] + z, first[1] + y, first[2] + x);
  });
  halo::Exchange exchange(grid, block, field.data());
  for (int step = 0; step < steps; ++step) {
    exchange(field.data());
    for_each_cell(block.size, [&](auto z, auto y, auto x) {
      next[block.index(z + 1, y + 1, x + 1)] = weighted_mean(
          [&](auto k, auto j, auto i) { return field[block.index(z + k, y + j, x + i)]; });
    });
    field.swap(next);
  }
  return field;
}

int count_wrong_cells(MPI_Comm grid) {
  std::array<int, 3> counts{};
  std::array<int, 3> periodic{};
  std::array<int, 3> place{};
  MPI_Cart_get(grid, 3, counts.data(), periodic.data(), place.data());
  halo::Block block{.size = {}, .depth = 1};
  Three first{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto start_of = [&](int part) {
      return whole[axis] * static_cast<std::size_t>(part) / static_cast<std::size_t>(counts[axis]);
    };
    first[axis] = start_of(place[axis]);
    block.size[axis] = start_of(place[axis] + 1) - first[axis];
  }

  const std::vector<double> part = solve_part(grid, block, first);
  const std::vector<double> wanted = solve_alone();
  int wrong = 0;
  for_each_cell(block.size, [&](auto z, auto y, auto x) {
    wrong += part[block.index(z + 1, y + 1, x + 1)] !=
             wanted[index_in_whole(first[0] + z, first[1] + y, first[2] + x)];
  });
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, grid);
  return wrong;
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  pitchwise::set_thread_count(1);  // the ranks fill the cores
  const auto& grid = halo::periodic_grid();
  const int wrong = count_wrong_cells(grid);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(grid, &rank);
  MPI_Comm_size(grid, &ranks);
  if (rank == 0)
    std::printf("After %d steps on %d ranks, %d cells differ from one rank's.\n", steps, ranks,
                wrong);
  MPI_Finalize();
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
