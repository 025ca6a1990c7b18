#include "observers/trace/timeline.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <utility>

namespace pitchwise::trace {
namespace {

using observers::json_string;

constexpr std::size_t most_buffered = std::size_t{64} << 10;

std::string microseconds(Nanoseconds time) {
  return fmt::format("{}.{:03}", time / 1000, time % 1000);
}

}  // namespace

Nanoseconds now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Timeline::Timeline(const std::string& folder)
    : journal_(folder, ".trace"),
      process_(getpid()),

      next_arrow_(static_cast<std::uint64_t>(process_) << 36) {}

void Timeline::name_track(std::uint32_t track, std::string_view name) {
  const auto add = [&](const char* kind, std::string_view text) {
    lines_ += fmt::format(R"({{"ph":"M","name":"{}","pid":{},"tid":{},"args":{{"name":{}}}}})",
                          kind, process_, track, json_string(text));
    end_event();
  };
  if (!std::exchange(has_named_process_, true)) add("process_name", program_invocation_short_name);
  add("thread_name", name);
}

std::uint32_t Timeline::add_track(std::string_view name) {
  name_track(next_track_, name);
  return next_track_++;
}

std::uint32_t Timeline::thread_track() {
  // After a fork the thread has another id, and there is another timeline.
  static constinit thread_local std::pair<const Timeline*, std::uint32_t> known{};
  if (known.first != this) {
    const pid_t thread = gettid();
    known = {this, static_cast<std::uint32_t>(thread)};
    name_track(known.second, thread == process_ ? "main thread" : "host thread");
  }
  return known.second;
}

void Timeline::slice(TrackPoint start, Nanoseconds end, std::string_view name,
                     std::string_view details) {
  lines_ +=
      fmt::format(R"({{"ph":"X","name":{},"pid":{},"tid":{},"ts":{},"dur":{},"args":{{{}}}}})",
                  json_string(name), process_, start.track, microseconds(start.time),
                  microseconds(end - start.time), details.substr(details.empty() ? 0 : 1));
  end_event();
}

void Timeline::arrow(TrackPoint from, TrackPoint to, const char* name) {
  const auto add = [&](const char* phase, TrackPoint point) {
    lines_ +=
        fmt::format(R"({{{},"name":"{}","cat":"order","id":"{:#x}","pid":{},"tid":{},"ts":{}}})",
                    phase, name, next_arrow_, process_, point.track, microseconds(point.time));
    end_event();
  };
  add(R"("ph":"s")", from);
  add(R"("ph":"f","bp":"e")", to);
  ++next_arrow_;
}

void Timeline::end_event() {
  lines_ += '\n';
  if (lines_.size() >= most_buffered) flush();
}

void Timeline::flush() {
  if (!lines_.empty()) journal_.append(lines_);
  lines_.clear();
}

}  // namespace pitchwise::trace
