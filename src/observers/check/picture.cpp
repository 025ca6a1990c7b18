#include "observers/check/picture.hpp"

#include <fmt/format.h>

namespace pitchwise::check {
namespace {

using Runs = std::vector<Bounds>;

// At most this many rows of a box are listed. Beyond that, a report says "at least".
constexpr std::size_t most_listed = std::size_t{1} << 21;
constexpr std::size_t picture_rows = 10;
constexpr std::size_t picture_columns = 48;

void add_runs(const Box& box, Bounds within, Runs& runs) {
  if (runs.size() >= most_listed || !box.bounds().meets(within)) return;
  if (box.contiguous()) return runs.push_back(box.bounds());
  for (const Box& half : box.halves(0)) add_runs(half, within, runs);
}

Runs runs_of(const Box& box, Bounds within) {
  Runs runs;
  add_runs(box, within, runs);
  std::ranges::sort(runs, {}, &Bounds::low);
  return runs;
}

Runs shared_runs(const Box& a, const Box& b) {
  const Runs first = runs_of(a, b.bounds());
  const Runs second = runs_of(b, a.bounds());
  Runs shared;
  for (auto x = first.begin(), y = second.begin(); x != first.end() && y != second.end();) {
    if (x->meets(*y)) shared.push_back({std::max(x->low, y->low), std::min(x->high, y->high)});
    ++(x->high < y->high ? x : y);
  }
  return shared;
}

// An allocation seen as rows.
struct Grid {
  Address origin;
  std::size_t pitch;

  struct Area {
    Bounds rows;
    Bounds columns;
  };

  /// Splits each run into up to three rectangles: part of a row, whole rows, and part of another.
  [[nodiscard]] std::vector<Area> areas_of(const Runs& runs) const {
    std::vector<Area> areas;
    for (const Bounds& run : runs) {
      for (std::size_t offset = run.low - origin; offset < run.high - origin;) {
        const std::size_t left = run.high - origin - offset;
        const std::size_t column = offset % pitch;
        const std::size_t width = std::min(left, pitch - column);
        const std::size_t rows = width == pitch ? left / pitch : 1;
        areas.push_back({{offset / pitch, (offset / pitch) + rows}, {column, column + width}});
        offset += rows * width;
      }
    }
    return areas;
  }

  static Area around(const std::vector<Area>& areas, Area all = {}) {
    for (const Area& area : areas) {
      all.rows.include(area.rows);
      all.columns.include(area.columns);
    }
    return all;
  }
};

Grid grid_for(const Box& a, const Box& b, std::optional<Address> origin) {
  return {origin.value_or(std::min(a.start, b.start)), a.pitch != 0 ? a.pitch : b.pitch};
}

std::string show(const char* noun, Bounds range) {
  if (range.high - range.low == 1) return fmt::format("{} {}", noun, range.low);
  return fmt::format("{}s {} to {}", noun, range.low, range.high - 1);
}

std::string describe_runs(const Runs& runs, const Grid& grid, bool is_pageable) {
  if (runs.empty()) return {};
  std::size_t bytes = 0;
  for (const Bounds& run : runs) bytes += run.high - run.low;
  std::string where =
      show("offset", {runs.front().low - grid.origin, runs.back().high - grid.origin});
  if (grid.pitch != 0) {
    const Grid::Area all = Grid::around(grid.areas_of(runs));
    where = fmt::format("{}, {} at a pitch of {}", show("row", all.rows),
                        show("column", all.columns), grid.pitch);
  }
  return fmt::format("{}{}: {}{}", runs.size() >= most_listed ? "at least " : "", bytes, where,
                     is_pageable ? fmt::format(", from {:#x}", grid.origin) : "");
}

}  // namespace

std::string describe_bytes(const Box& box, std::optional<Address> origin) {
  return describe_runs(runs_of(box, box.bounds()), grid_for(box, box, origin), !origin);
}

std::string describe_shared(const Box& a, const Box& b, std::optional<Address> origin) {
  return describe_runs(shared_runs(a, b), grid_for(a, b, origin), !origin);
}

std::vector<std::string> draw(const Box& a, const Box& b, std::optional<Address> origin) {
  const Grid grid = grid_for(a, b, origin);
  if (grid.pitch == 0) return {};
  const std::array layers{grid.areas_of(runs_of(a, a.bounds())),
                          grid.areas_of(runs_of(b, b.bounds())), grid.areas_of(shared_runs(a, b))};
  const Grid::Area all = Grid::around(layers[2], Grid::around(layers[1], Grid::around(layers[0])));
  const std::size_t cell_rows = base::ceil_div(all.rows.high - all.rows.low, picture_rows);
  const std::size_t cell_bytes =
      base::ceil_div(all.columns.high - all.columns.low, picture_columns);
  std::vector<std::string> cells(
      base::ceil_div(all.rows.high - all.rows.low, cell_rows),
      std::string(base::ceil_div(all.columns.high - all.columns.low, cell_bytes), '.'));
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    for (const Grid::Area& area : layers[layer]) {
      const std::size_t left = (area.columns.low - all.columns.low) / cell_bytes;
      const std::size_t width = ((area.columns.high - 1 - all.columns.low) / cell_bytes) + 1 - left;
      for (std::size_t row = (area.rows.low - all.rows.low) / cell_rows;
           row <= (area.rows.high - 1 - all.rows.low) / cell_rows; ++row) {
        cells[row].replace(left, width, width, "ab#"[layer]);
      }
    }
  }
  const std::size_t digits = fmt::formatted_size("{}", all.rows.high - 1);
  std::vector<std::string> lines{
      fmt::format("a is the first, b the second, # both; {}", show("column", all.columns))};
  for (std::size_t row = 0; row < cells.size(); ++row) {
    lines.push_back(
        fmt::format("row {:>{}} |{}|", all.rows.low + (row * cell_rows), digits, cells[row]));
  }
  return lines;
}

}  // namespace pitchwise::check
