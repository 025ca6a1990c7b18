// Views and batches on a stream, direct and through a graph.
#include <pitchwise/pitchwise.hpp>

#include "support/engines.hpp"
#include "support/model.hpp"

namespace pitchwise::testing {
namespace {

class Streams : public OnEveryEngine {
 protected:
  SourceAccess any_access() { return static_cast<SourceAccess>(random.between(0, 2)); }
};

TEST_P(Streams, CopiesAndFillsOfAnyView) {
  for (int i = 0; i < 100; ++i) {
    const std::size_t element = random.pick({1, 3, 8, 40});
    const auto shape = random_shape(random, max_rank, 20'000 / element);
    const View to = random_layout(random, element, shape).placed(destination, random);
    const Copy ends{random_layout(random, element, shape).placed(source, random), to};
    if (random.one_in(3)) {
      expect_copy({View::untyped(ends.from.data(), element, {}).broadcast(shape), to}, destination);
      run([&] { stream.fill(to, Arena::readable(ends.from.data()), element); });
    } else {
      expect_copy(ends, destination);
      run([&] { stream.copy(ends, any_access()); });
    }
    ASSERT_TRUE(as_expected()) << describe(ends);
  }
}

TEST_P(Streams, BatchesReadAllSourcesFirst) {
  for (int i = 0; i < 40; ++i) {
    const std::vector shape{random.between(2, 9), random.between(1, 20), random.between(1, 50)};
    const Layout from = random_layout(random, 2, shape);
    const Layout to = random_layout(random, 2, shape);
    const std::size_t apart = random.between(0, 2 * to.span());
    std::byte* memory = destination.place(apart + std::max(from.span(), to.span()), random);
    const Copy whole{from.at(memory), to.at(memory + apart)};
    Batch batch;
    for (std::size_t n = 0; n < shape[0]; ++n) {
      batch.add({whole.from.slice({n, n + 1}), whole.to.slice({n, n + 1})});
    }
    expect_copy(whole, destination);
    run([&] { stream.copy(batch, any_access()); });
    ASSERT_TRUE(as_expected()) << describe(whole);
  }
}

RUN_ON_EVERY_ENGINE(Streams);

}  // namespace
}  // namespace pitchwise::testing
