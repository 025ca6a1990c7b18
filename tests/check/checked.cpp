#include "check/checked.hpp"

#include <filesystem>
#include <fstream>

#include "check/races.hpp"

namespace pitchwise::testing {
namespace {

namespace fs = std::filesystem;

class JournalFolder : public ::testing::Environment {
 public:
  void SetUp() override {
    fs::remove_all(folder_);
    fs::create_directory(folder_);
    setenv("PITCHWISE_CHECK_JOURNALS", folder_.c_str(), 1);
    const std::string schedule = "usual 0 " + std::to_string(hang_timeout.count());
    setenv("PITCHWISE_CHECK_SCHEDULE", schedule.c_str(), 1);
  }

  std::optional<std::string> next_line() {
    if (!journal_.is_open() && !fs::is_empty(folder_)) {
      journal_.open(fs::directory_iterator(folder_)->path());
    }
    journal_.clear();
    std::string line;
    return std::getline(journal_, line) ? std::optional(line) : std::nullopt;
  }

 private:
  // It stays, since the drop-in writes to it until the very end.
  fs::path folder_ = JOURNAL_FOLDER;
  std::ifstream journal_;
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): as GoogleTest's own registrations
auto* const journals =
    static_cast<JournalFolder*>(::testing::AddGlobalTestEnvironment(new JournalFolder));

// Quotes in values are escaped, so a member's name cannot be mistaken. A parser would take most of
// these tests' time.
std::string between(std::string_view line, std::string_view start, std::string_view end) {
  line.remove_prefix(line.find(start) + start.size());
  return std::string(line.substr(0, line.find(end)));
}

Report report_of(std::string_view line) {
  Report report{between(line, R"("kind":")", "\""), between(line, R"("text":")", "\"}}"), {}};
  constexpr std::string_view stack = R"("stack":)";
  for (auto at = line.find(stack); at != std::string::npos; at = line.find(stack, at + 1)) {
    report.stacks.push_back(between(line.substr(at), stack, R"("graph_launch":)"));
  }
  return report;
}

}  // namespace

::testing::Matcher<Report> is(const std::string& kind, const std::vector<std::string>& parts) {
  std::vector<::testing::Matcher<Report>> all{::testing::Field(&Report::kind, kind)};
  for (const std::string& part : parts) {
    all.emplace_back(::testing::Field(&Report::text, ::testing::HasSubstr(part)));
  }
  return ::testing::AllOfArray(all);
}

std::vector<Report> Checked::take_reports() {
  // A repeat of an earlier finding names it by its place here.
  static std::vector<Report> all;
  std::set<std::size_t> news;
  while (const auto line = journals->next_line()) {
    if (line->starts_with(R"({"key":)")) {
      news.insert(all.size());
      all.push_back(report_of(*line));
    } else if (line->starts_with(R"({"repeat":)")) {
      news.insert(std::stoul(between(*line, ":", ",")));
    }
  }
  std::vector<Report> taken;
  taken.reserve(news.size());
  for (const std::size_t index : news) taken.push_back(all.at(index));
  return taken;
}

std::vector<Report> Checked::reports() const {
  EXPECT_OK(synchronize());
  return take_reports();
}

void Checked::SetUp() {
  WithKernels::SetUp();
  module = load(check_ptx);
  a = new_stream();
  b = new_stream();
  c = new_stream();
}

void Checked::TearDown() {
  Driver::TearDown();
  EXPECT_THAT(take_reports(), ::testing::IsEmpty());
}

Pointer Checked::zeros(std::size_t size) const {
  Pointer memory = device_bytes(size);
  allow_races(memory, size);
  Handle stream = new_stream();
  EXPECT_OK(set_on(stream, memory, 0, size));
  wait(stream);
  EXPECT_OK(api("StreamDestroy", stream));
  return memory;
}

Pointer Checked::host_zeros(std::size_t size) const {
  Pointer memory = pinned_bytes(size);
  allow_races(memory, size);
  return memory;
}

void Checked::let_run(Handle stream) const {
  Pointer marks = host_zeros(2);
  EXPECT_OK(paint(stream, {marks, 0}, 2));
  EXPECT_TRUE(eventually([&] { return std::atomic_ref(marks[1]) == 1; }));
}

void Checked::order(Handle first, Handle then) const {
  Handle event = new_event();
  EXPECT_OK(api("EventRecord", event, first));
  EXPECT_OK(api("StreamWaitEvent", then, event, 0));
  EXPECT_OK(api("EventDestroy", event));
}

int Checked::copy_2d(Handle stream, Rect to, Rect from, unsigned width, unsigned rows) const {
  if (!is_cuda()) {
    return api("Memcpy2DAsync", to.start, to.pitch, from.start, from.pitch, width, rows,
               vendor::hip::hipMemcpyDefault, stream);
  }
  vendor::cuda::CUDA_MEMCPY2D copy{};
  copy.srcMemoryType = copy.dstMemoryType = vendor::cuda::CU_MEMORYTYPE_UNIFIED;
  copy.srcDevice = reinterpret_cast<std::uintptr_t>(from.start);
  copy.dstDevice = reinterpret_cast<std::uintptr_t>(to.start);
  copy.srcPitch = from.pitch;
  copy.dstPitch = to.pitch;
  copy.WidthInBytes = width;
  copy.Height = rows;
  return api("Memcpy2DAsync", &copy, stream);
}

int Checked::fill_2d(Handle stream, Rect to, unsigned width, unsigned rows) const {
  return either("MemsetD2D8Async", "Memset2DAsync", to.start, to.pitch, 1, width, rows, stream);
}

int Checked::batch(Handle stream, const std::vector<Span>& entries, Order source) const {
  std::vector<Pointer> to;
  std::vector<Pointer> from;
  std::vector<std::size_t> sizes;
  for (const Span& entry : entries) {
    to.push_back(entry.to);
    from.push_back(entry.from);
    sizes.push_back(entry.size);
  }
  abi::CopyAttributes attributes{};
  attributes.srcAccessOrder = static_cast<unsigned>(source);
  const std::size_t first = 0;
  std::size_t failed = 0;
  return api("MemcpyBatchAsync", to.data(), from.data(), sizes.data(), sizes.size(), &attributes,
             &first, 1, &failed, stream);
}

int Checked::paint(Handle stream, Rect to, unsigned width, unsigned rows) const {
  return launch(stream, function("paint"), {{rows, 1, 1}, {width, 1, 1}}, to.start, to.pitch);
}

int Checked::move(Handle stream, Rect to, Rect from, unsigned width, unsigned rows) const {
  return launch(stream, function("move"), {{rows, 1, 1}, {width, 1, 1}}, to.start, to.pitch,
                from.start, from.pitch);
}

}  // namespace pitchwise::testing
