#include "support/engines.hpp"
#include "support/model.hpp"
#include "support/refusal.hpp"

namespace pitchwise::testing {
namespace {

Batch batch_of(const std::vector<Copy>& copies) {
  Batch batch;
  for (const Copy& ends : copies) batch.add(ends);
  return batch;
}

class Batches : public OnEveryEngine {
 protected:
  // Cuts a box into up to `pieces` smaller ones, listed so that many continue the one before.
  void cut(std::array<Range, 3> box, std::size_t pieces, std::vector<std::array<Range, 3>>& boxes) {
    const std::size_t axis = random.between(0, 2);
    if (pieces <= 1 || box[axis].end - box[axis].begin < 2) return boxes.push_back(box);
    auto upper = box;
    upper[axis].begin = box[axis].end = random.between(box[axis].begin + 1, box[axis].end - 1);
    cut(box, pieces / 2, boxes);
    cut(upper, pieces - (pieces / 2), boxes);
  }

  // Most of the pieces of a copy of three axes.
  std::vector<Copy> pieces_of(const Copy& whole) {
    const Shape& shape = whole.to.shape();
    std::vector<std::array<Range, 3>> boxes;
    cut({Range{0, shape[0]}, Range{0, shape[1]}, Range{0, shape[2]}}, random.pick({2, 9, 60, 900}),
        boxes);
    if (random.one_in(2)) random.shuffle(boxes);
    std::vector<Copy> copies;
    for (const auto& [z, y, x] : boxes) {
      if (!random.one_in(8)) copies.push_back({whole.from.slice(z, y, x), whole.to.slice(z, y, x)});
    }
    return copies;
  }

  std::vector<std::size_t> volume() {
    return {random.between(1, 12), random.between(1, 24), random.between(1, 48)};
  }

  ::testing::AssertionResult copies(const std::vector<Copy>& entries) {
    expect_copies(entries, destination);
    random.one_in(2) ? copy(batch_of(entries)) : copy(Plan(batch_of(entries)));
    return as_expected();
  }
};
RUN_ON_EVERY_ENGINE(Batches);

TEST_P(Batches, PiecesOfAVolume) {
  for (int i = 0; i < 120; ++i) {
    const auto shape = volume();
    const std::size_t element = random.pick({1, 3, 8, 24});
    const Copy whole{random_layout(random, element, shape).placed(source, random),
                     random_layout(random, element, shape).placed(destination, random)};
    ASSERT_TRUE(copies(pieces_of(whole))) << describe(whole);
  }
}

TEST_P(Batches, ShuffledTilesGoIntoAnImageAndOutOfIt) {
  constexpr std::size_t side = 20;
  for (int i = 0; i < 6; ++i) {
    const std::size_t width = random.pick({3, 8, 20});
    const std::size_t height = random.between(4, 6);
    const auto row = static_cast<std::ptrdiff_t>(width);
    const auto tile = row * static_cast<std::ptrdiff_t>(height);
    const std::ptrdiff_t pitch = (row * std::ptrdiff_t{side}) + (random.one_in(2) ? 7 : 0);
    const std::vector shape{side, side, height};
    Layout from{width, shape, {tile * std::ptrdiff_t{side}, tile, row}};
    Layout to{width, shape, {pitch * static_cast<std::ptrdiff_t>(height), row, pitch}};
    if (i % 2 == 1) std::swap(from, to);
    const Copy whole{from.placed(source, random), to.placed(destination, random)};
    std::vector<Copy> entries;
    entries.reserve((side * side) + 1);
    for (std::size_t n = 0; n < side * side; ++n) {
      const std::size_t y = n * 173 % (side * side) / side;
      const std::size_t x = n * 173 % side;
      entries.push_back(
          {whole.from.slice({y, y + 1}, {x, x + 1}), whole.to.slice({y, y + 1}, {x, x + 1})});
    }
    ASSERT_TRUE(copies(entries)) << describe(whole);
    entries.push_back(entries[77]);
    ASSERT_TRUE(refuses([&] { copy(batch_of(entries)); }, ErrorCode::overlap, "of entry 77 (",
                        entries.size() - 1));
  }
}

TEST_P(Batches, EverySourceIsReadBeforeAnyDestinationIsWritten) {
  for (int i = 0; i < 120; ++i) {
    const auto shape = volume();
    const Layout to = random_layout(random, 2, shape);
    const Layout from = random.one_in(2) ? to : random_layout(random, 2, shape);
    const std::size_t apart = random.between(0, random.pick({4, to.span()}));
    std::byte* memory = destination.place(apart + std::max(from.span(), to.span()), random);
    const Copy whole{from.at(memory), to.at(memory + apart)};
    ASSERT_TRUE(copies(pieces_of(whole))) << describe(whole);
  }
}

TEST_P(Batches, OneByteWrittenTwiceRefusesTheWholeBatch) {
  for (int i = 0; i < 60; ++i) {
    const auto shape = volume();
    const Copy whole{random_layout(random, 4, shape).placed(source, random),
                     random_layout(random, 4, shape).placed(destination, random)};
    std::vector<Copy> entries = pieces_of(whole);
    if (entries.empty()) continue;
    const std::size_t victim = random.between(0, entries.size() - 1);
    const auto bytes = bytes_of(entries[victim].to);
    auto* shared = const_cast<std::byte*>(bytes[random.between(0, bytes.size() - 1)]);
    entries.push_back({whole.from.slice({0, 0}), whole.to.slice({0, 0})});
    entries.push_back({View::untyped(whole.from.data(), 1, {}), View{shared, {}}});
    ASSERT_TRUE(refuses([&] { copy(batch_of(entries)); }, ErrorCode::overlap,
                        "overlaps that of entry " + std::to_string(victim) + " (",
                        entries.size() - 1));
    ASSERT_TRUE(as_expected());
  }
}

TEST_P(Batches, FieldsOfRecordsGoToSeparateArraysAndBack) {
  for (int i = 0; i < 12; ++i) {
    const std::size_t field = random.pick({1, 4, 6, 8});
    const std::vector shape{random.between(2, 5), random.between(2048, 3000)};
    const auto step = static_cast<std::ptrdiff_t>(field);
    Layout from{field, shape, {step, step * 7}};
    Layout to = random_layout(random, field, shape);
    if (i % 2 == 1) std::swap(from, to);
    const Copy whole{from.placed(source, random), to.placed(destination, random)};
    std::vector<Copy> entries;
    entries.reserve(shape[0]);
    for (std::size_t n = 0; n < shape[0]; ++n) {
      entries.push_back({whole.from.slice({n, n + 1}), whole.to.slice({n, n + 1})});
    }
    ASSERT_TRUE(copies(entries)) << describe(whole);
  }
}

TEST_P(Batches, APlanRunsOnOtherBasesWhetherOrNotTheyOverlap) {
  for (int i = 0; i < 60; ++i) {
    const auto shape = volume();
    const Layout from = random_layout(random, 2, shape);
    const Layout to = random_layout(random, 2, shape);
    const auto place = [&]() -> std::pair<std::byte*, std::byte*> {
      if (random.one_in(2)) {
        return {source.place(from.span(), random), destination.place(to.span(), random)};
      }
      std::byte* memory = destination.place(100 + std::max(from.span(), to.span()), random);
      return {memory + random.between(0, 100), memory + random.between(0, 100)};
    };
    const Random same_pieces = random;
    const auto entries_at = [&](std::byte* src, std::byte* dst) {
      const Random resumed = std::exchange(random, same_pieces);
      auto entries = pieces_of({from.at(src), to.at(dst)});
      random = resumed;
      return entries;
    };

    const auto [first_src, first_dst] = place();
    const Plan batch_plan(batch_of(entries_at(first_src, first_dst)), {first_src, first_dst});
    const Plan single_plan({from.at(first_src), to.at(first_dst)});
    for (int run = 0; run < 3; ++run) {
      const auto [src, dst] = place();
      expect_copies(entries_at(src, dst), destination);
      copy(batch_plan, Bases{.from = src, .to = dst});
      ASSERT_TRUE(as_expected());

      const Copy whole{from.at(src), to.at(dst)};
      expect_copy(whole, destination);
      copy(single_plan, Bases{.from = whole.from.data(), .to = const_cast<void*>(whole.to.data())});
      ASSERT_TRUE(as_expected());
    }
  }
}

}  // namespace
}  // namespace pitchwise::testing
