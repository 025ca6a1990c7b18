// Random programs, whose races a model finds by comparing every pair of operations byte by byte.
#include <bitset>

#include "check/checked.hpp"
#include "support/sanitizers.hpp"

namespace pitchwise::testing {
namespace {

#ifdef SANITIZED
constexpr std::size_t programs = 100;
#else
constexpr std::size_t programs = 1500;
#endif
constexpr std::size_t buffer_size = 256;
constexpr std::size_t buffer_count = 3;
constexpr std::size_t most_operations = 64;
constexpr std::size_t most_words = 32;

using Body = std::function<void()>;
using Operations = std::bitset<most_operations>;
using Footprint = std::bitset<buffer_size * buffer_count>;
using Races = std::set<std::pair<std::size_t, std::size_t>>;

// Findings name their parties by their stacks. So each operation is made under frames that spell
// its number, a hexadecimal digit each. A stack keeps only its innermost frames, so none is spare.
constexpr int number_digits = 5;
using Digit = void (*)(std::size_t rest, int digits, const Body& body);
Digit last_digit(std::size_t number);

template <std::size_t Value>
void digit(std::size_t rest, int digits, const Body& body) {
  digits == 0 ? body() : last_digit(rest)(rest / 16, digits - 1, body);
}

Digit last_digit(std::size_t number) {
  static constexpr auto frames = []<std::size_t... Values>(std::index_sequence<Values...>) {
    return std::array{digit<Values>...};
  }(std::make_index_sequence<16>());
  return frames[number % 16];
}

std::size_t number_in(const std::string& stack) {
  std::size_t number = 0;
  int digits = 0;
  for (auto at = stack.find("digit<"); at != std::string::npos; at = stack.find("digit<", at + 1)) {
    number = (number * 16) + std::stoul(stack.substr(at + 6, 2));
    ++digits;
  }
  EXPECT_EQ(digits, number_digits) << "the stack is cut short: " << stack;
  return number % most_operations;
}

struct Operation {
  Operations before;
  Footprint reads = {};
  Footprint writes = {};
};

struct Box {
  std::size_t buffer;
  std::size_t offset;
  unsigned pitch;
};

struct Line {
  Handle stream;
  bool blocks;
  /// What its next operation follows.
  Operations past = {};
};

class Program {
 public:
  Program(const Checked& driver, std::size_t seed, std::vector<Line> lines)
      : driver_(driver), seed_(seed), random_(seed), lines_(std::move(lines)) {
    for (Pointer& buffer : buffers_) buffer = driver.zeros(buffer_size);
  }

  void clean_up() const {
    for (Pointer buffer : buffers_) EXPECT_OK(driver_.free(buffer));
    EXPECT_OK(driver_.free(words_));
    for (Handle event : events_) EXPECT_OK(driver_.api("EventDestroy", event));
  }

  void run() {
    static constexpr std::array orderings{&Program::record,         &Program::record,
                                          &Program::wait_for_event, &Program::wait_for_event,
                                          &Program::synchronise,    &Program::download,
                                          &Program::signal,         &Program::wait_for_signal,
                                          &Program::signal_later,   &Program::graph};
    for (std::size_t steps = random_.between(4, 20); steps > 0; --steps) {
      const std::size_t line = random_.between(0, lines_.size() - 1);
      const bool works = random_.between(1, 5) <= 2;
      const std::size_t kind = works ? orderings.size() : random_.between(0, orderings.size() - 1);
      listing << "step of kind " << kind << " on line " << line << ", after " << operations_.size()
              << " operations\n";
      works ? work(lines_[line])() : (this->*orderings[kind])(lines_[line]);
    }
  }

  /// The pairs that share a written byte, and of those the ones without an order.
  [[nodiscard]] Races conflicts(bool unordered) const {
    Races pairs;
    for (std::size_t later = 0; later < operations_.size(); ++later) {
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        const Operation& a = operations_[earlier];
        const Operation& b = operations_[later];
        if (unordered && b.before[earlier]) continue;
        if (((a.writes & (b.reads | b.writes)) | (a.reads & b.writes)).any())
          pairs.emplace(earlier, later);
      }
    }
    return pairs;
  }

  std::ostringstream listing;

 private:
  // The first line is the default stream, which takes turns with the blocking ones.
  Operations& enter(Line& line) {
    line.past |= known_;
    for (const Line& other : lines_) {
      if (line.stream == nullptr ? other.blocks : line.blocks && other.stream == nullptr) {
        line.past |= other.past;
      }
    }
    return line.past;
  }

  Operation& add(Operations& past) {
    operations_.push_back({past});
    past.set(operations_.size() - 1);
    return operations_.back();
  }

  Box box_in(std::size_t buffer, unsigned width, unsigned rows, Footprint& footprint) {
    const auto pitch = static_cast<unsigned>(random_.pick({width, width + 1, 24, 32, 32, 48}));
    const std::size_t offset =
        random_.between(0, buffer_size - width - ((rows - 1) * std::size_t{pitch}));
    for (std::size_t byte = 0; byte < std::size_t{width} * rows; ++byte) {
      footprint.set((buffer * buffer_size) + offset + (byte / width * pitch) + (byte % width));
    }
    return {buffer, offset, pitch};
  }

  [[nodiscard]] Rect rect_of(const Box& box) const {
    return {buffers_[box.buffer] + box.offset, box.pitch};
  }

  [[nodiscard]] Body numbered(const std::function<int()>& call) const {
    return [number = (seed_ * most_operations) + operations_.size() - 1, call] {
      last_digit(number)(number / 16, number_digits - 1, [&] { EXPECT_OK(call()); });
    };
  }

  // Enters an operation in the model, and returns what submits it.
  Body work_after(Operations& past, Handle stream, bool may_batch) {
    Operation& operation = add(past);
    const auto width = static_cast<unsigned>(random_.between(1, 24));
    const auto rows = static_cast<unsigned>(random_.between(1, 5));
    const std::size_t buffer = random_.between(0, buffer_count - 1);
    const Rect to = rect_of(box_in(buffer, width, rows, operation.writes));
    const std::size_t kind = random_.between(0, may_batch ? 4 : 3);
    if (kind == 0) return numbered([=, this] { return driver_.fill_2d(stream, to, width, rows); });
    if (kind == 1) return numbered([=, this] { return driver_.paint(stream, to, width, rows); });
    const std::size_t other = (buffer + random_.between(1, buffer_count - 1)) % buffer_count;
    const Rect from = rect_of(box_in(other, width, rows, operation.reads));
    if (kind == 2)
      return numbered([=, this] { return driver_.copy_2d(stream, to, from, width, rows); });
    if (kind == 3)
      return numbered([=, this] { return driver_.move(stream, to, from, width, rows); });
    std::vector<Span> entries(rows);
    for (std::size_t row = 0; row < rows; ++row) {
      entries[row] = {to.start + (row * to.pitch), from.start + (row * from.pitch), width};
    }
    random_.shuffle(entries);
    return numbered([=, this] { return driver_.batch(stream, entries); });
  }

  Body work(Line& line) { return work_after(enter(line), line.stream, line.stream != nullptr); }

  void record(Line& line) {
    recorded_.push_back(enter(line));
    EXPECT_OK(driver_.api("EventRecord", events_.emplace_back(driver_.new_event()), line.stream));
  }

  void wait_for_event(Line& line) {
    if (events_.empty()) return;
    const std::size_t event = random_.between(0, events_.size() - 1);
    enter(line) |= recorded_[event];
    EXPECT_OK(driver_.api("StreamWaitEvent", line.stream, events_[event], 0));
  }

  void synchronise(Line& line) {
    if (!events_.empty() && random_.one_in(2)) {
      const std::size_t event = random_.between(0, events_.size() - 1);
      known_ |= recorded_[event];
      EXPECT_OK(driver_.api("EventSynchronize", events_[event]));
      return;
    }
    record(line);
    known_ |= line.past;
    driver_.wait(line.stream);
  }

  // A blocking call, on the default stream.
  void download(Line& /*line*/) {
    Operations& past = enter(lines_.front());
    const Rect from = rect_of(box_in(random_.between(0, buffer_count - 1), 16, 1, add(past).reads));
    numbered([&] { return driver_.copy(Bytes(16).data(), from.start, 16); })();
    known_ |= past;
  }

  void signal(Line& line) {
    EXPECT_OK(driver_.write_32(line.stream, words_ + (4 * signalled_.size()), 1));
    signalled_.push_back(enter(line));
  }

  void wait_for_signal(Line& line) {
    if (signalled_.empty()) return;
    const std::size_t word = random_.between(0, signalled_.size() - 1);
    enter(line) |= signalled_[word];
    EXPECT_OK(driver_.wait_for_32(line.stream, words_ + (4 * word), 1, at_least));
  }

  // The wait, and work behind it, are submitted before the work that they follow.
  void signal_later(Line& line) {
    Line& writer = lines_.back();
    if (line.blocks || &line == &writer) return;
    const Body first = work(writer);
    Pointer word = words_ + (4 * signalled_.size());
    enter(line) |= signalled_.emplace_back(writer.past);
    EXPECT_OK(driver_.wait_for_32(line.stream, word, 1, at_least));
    work(line)();
    first();
    EXPECT_OK(driver_.write_32(writer.stream, word, 1));
  }

  // Two branches, with an edge from the first node of one to the other or not.
  void graph(Line& line) {
    Operations left = enter(line);
    Operations right = left;
    ASSERT_OK(driver_.begin_capture(driver_.a));
    driver_.order(driver_.a, driver_.b);
    work_after(left, driver_.a, false)();
    if (random_.one_in(2)) {
      driver_.order(driver_.a, driver_.b);
      right |= left;
    }
    work_after(left, driver_.a, false)();
    work_after(right, driver_.b, false)();
    driver_.order(driver_.b, driver_.a);
    line.past = left | right;
    Handle captured = nullptr;
    ASSERT_OK(driver_.api("StreamEndCapture", driver_.a, &captured));
    Handle executable = driver_.instantiate(captured);
    EXPECT_OK(driver_.api("GraphLaunch", executable, line.stream));
    EXPECT_OK(driver_.api("GraphExecDestroy", executable));
    EXPECT_OK(driver_.api("GraphDestroy", captured));
  }

  const Checked& driver_;
  std::size_t seed_;
  Random random_;
  std::vector<Line> lines_;
  std::array<Pointer, buffer_count> buffers_{};
  Pointer words_ = driver_.zeros(4 * most_words);
  std::vector<Operation> operations_;
  /// What the host has waited for.
  Operations known_;
  std::vector<Handle> events_;
  std::vector<Operations> recorded_;
  std::vector<Operations> signalled_;
};

using RandomPrograms = Checked;
ON_DRIVERS(RandomPrograms, 0, 7);

TEST_P(RandomPrograms, HaveTheRacesOfTheModel) {
  const std::vector<Line> lines{
      {nullptr, true},       {new_stream(blocking), true}, {new_stream(blocking), true},
      {new_stream(), false}, {new_stream(), false},        {new_stream(), false}};
  std::size_t races = 0;
  std::size_t conflicts = 0;
  for (std::size_t index = 0; index < programs && !HasFailure(); ++index) {
    const std::size_t seed = index + (is_cuda() ? 0 : programs);
    Program program(*this, seed, lines);
    program.run();
    Races found;
    for (const Report& report : reports()) {
      ASSERT_THAT(report, is("race")) << "seed " << seed;
      found.insert(std::minmax(number_in(report.stacks.at(0)), number_in(report.stacks.at(1))));
    }
    EXPECT_EQ(found, program.conflicts(true)) << "seed " << seed << '\n' << program.listing.str();
    program.clean_up();
    races += found.size();
    conflicts += program.conflicts(false).size();
  }
  // Both answers are common.
  EXPECT_GT(races, programs);
  EXPECT_GT(conflicts - races, programs);
}

}  // namespace
}  // namespace pitchwise::testing
