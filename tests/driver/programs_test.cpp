// Random programs against a sequential model. A program is one list of steps on cells of memory.
// Wherever two steps on different streams conflict, one of the ways to order them is chosen; all
// else is left to race. Several threads then submit the steps of their own streams.
#include <deque>
#include <thread>

#include "driver/driver.hpp"

namespace pitchwise::testing {
namespace {

constexpr std::size_t thread_count = 3;
constexpr std::size_t stream_count = 12;
constexpr std::size_t cell_count = 24;
constexpr std::size_t cell_bytes = 256;

// The first thread has the legacy stream, and the blocking streams that are ordered with it.
std::size_t thread_of(std::size_t stream) { return stream % thread_count; }
bool is_ordered_anyway(std::size_t a, std::size_t b) {
  return a == b || (thread_of(a) == 0 && thread_of(b) == 0 && (a == 0 || b == 0));
}

void scramble(Pointer cell) {
  for (std::size_t i = 0; i < cell_bytes; ++i)
    cell[i] = static_cast<unsigned char>((cell[i] * std::size_t{31}) + i);
}

struct Edge {
  enum Way : std::size_t { event, host, value } way;
  Handle marker = nullptr;
  std::atomic<bool> recorded = false;
};

struct Step {
  enum Action : std::size_t { copy, fill, host_function } action;
  std::size_t stream, to, from;
  std::vector<Edge*> waits, signals;
};

class Programs : public Driver {
 protected:
  void generate(std::size_t length) {
    // The steps that have touched each cell since it was last written, that write included.
    std::vector<std::vector<std::size_t>> users(cell_count);
    for (std::size_t index = 0; index < length; ++index) {
      Step step{Step::Action{random.between(0, 2)},
                random.between(0, stream_count - 1),
                random.between(0, cell_count - 1),
                0,
                {},
                {}};
      // Host functions keep to the pinned half.
      if (step.action == Step::host_function) step.to /= 2;
      step.from = (step.to + random.between(1, cell_count - 1)) % cell_count;
      std::vector<std::size_t> conflicts = std::exchange(users[step.to], {index});
      if (step.action == Step::copy) {
        if (!users[step.from].empty()) conflicts.push_back(users[step.from].front());
        if (users[step.from].empty()) users[step.from].push_back(index);
        users[step.from].push_back(index);
      }
      for (const std::size_t earlier : conflicts) {
        if (is_ordered_anyway(steps[earlier].stream, step.stream)) continue;
        Edge& edge = edges.emplace_back();
        edge.way = Edge::Way{
            random.pick({Edge::event, Edge::event, Edge::value, Edge::value, Edge::host})};
        edge.marker = edge.way == Edge::value ? pinned_bytes(4) : new_event(2);
        steps[earlier].signals.push_back(&edge);
        step.waits.push_back(&edge);
      }
      steps.push_back(step);
    }
  }

  void apply(Bytes& model) const {
    for (const Step& step : steps) {
      Pointer to = &model[step.to * cell_bytes];
      if (step.action == Step::copy) std::copy_n(&model[step.from * cell_bytes], cell_bytes, to);
      if (step.action == Step::fill) std::fill_n(to, cell_bytes / 2, step.from);
      if (step.action == Step::host_function) scramble(to);
    }
  }

  void wait_for(const Edge& edge, Handle stream) const {
    if (edge.way == Edge::value) {
      EXPECT_OK(wait_for_32(stream, edge.marker, 1, equal));
      return;
    }
    edge.recorded.wait(false);
    EXPECT_OK(edge.way == Edge::event ? api("StreamWaitEvent", stream, edge.marker, 0)
                                      : api("EventSynchronize", edge.marker));
  }

  void submit(const Step& step) const {
    Handle stream = streams[step.stream];
    for (const Edge* edge : step.waits) wait_for(*edge, stream);
    Pointer to = cells[step.to];
    if (step.action == Step::copy) {
      EXPECT_OK(copy_on(stream, to, cells[step.from], cell_bytes));
    } else if (step.action == Step::fill) {
      EXPECT_OK(set_on(stream, to, static_cast<unsigned char>(step.from), cell_bytes / 2));
    } else {
      EXPECT_OK(api(
          "LaunchHostFunc", stream, +[](void* cell) { scramble(static_cast<Pointer>(cell)); }, to));
    }
    for (Edge* edge : step.signals) {
      EXPECT_OK(edge->way == Edge::value ? api("StreamWriteValue32", stream, edge->marker, 1, 0)
                                         : api("EventRecord", edge->marker, stream));
      edge->recorded = true;
      edge->recorded.notify_all();
    }
  }

  std::vector<Step> steps;
  std::deque<Edge> edges;
  std::vector<Handle> streams{nullptr};
  std::vector<Pointer> cells;
};

TEST_P(Programs, GiveTheResultOfRunningInOrder) {
  while (streams.size() < stream_count) {
    streams.push_back(new_stream(thread_of(streams.size()) == 0 ? blocking : non_blocking));
  }
  Bytes model = random_bytes(random, cell_count * cell_bytes);
  for (std::size_t cell = 0; cell < cell_count; ++cell) {
    cells.push_back(cell < cell_count / 2 ? pinned_bytes(cell_bytes) : device_bytes(cell_bytes));
    ASSERT_OK(copy(cells[cell], &model[cell * cell_bytes], cell_bytes));
  }
  for (int program = 0; program < 20; ++program) {
    steps.clear();
    edges.clear();
    generate(random.between(50, 400));
    apply(model);
    {
      std::vector<std::jthread> threads;
      threads.reserve(thread_count);
      for (std::size_t thread = 0; thread < thread_count; ++thread) {
        threads.emplace_back([this, thread] {
          use_device(0);
          for (const Step& step : steps) {
            if (thread_of(step.stream) == thread) submit(step);
          }
        });
      }
    }
    ASSERT_OK(synchronize());
    for (std::size_t cell = 0; cell < cell_count; ++cell) {
      const unsigned char* expected = &model[cell * cell_bytes];
      ASSERT_EQ(read(cells[cell], cell_bytes), Bytes(expected, expected + cell_bytes))
          << "program " << program << ", cell " << cell;
    }
  }
}

ON_DRIVERS(Programs, 0, 7);

}  // namespace
}  // namespace pitchwise::testing
