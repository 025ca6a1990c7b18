// printf and assert. Their pointers come from the kernel and may be wild, so the C library only
// ever sees copies, and nothing on the stack needs a destructor.
#include <algorithm>
#include <array>
#include <cstdio>

#include "ptx/run/faults.hpp"

namespace pitchwise::ptx {
namespace {

template <class T>
__attribute__((no_sanitize("address", "thread", "undefined"), noinline)) T peek(const void* from) {
  return *static_cast<const volatile T*>(from);
}

void append_string(std::string& to, const char* text, std::size_t most = SIZE_MAX) {
  if (text == nullptr) text = "(null)";
  for (; most > 0 && peek<char>(text) != '\0'; --most) to += peek<char>(text++);
}

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

class Printer {
 public:
  Printer(FaultScope& scope, const char* format, const std::byte* arguments)
      : scope_(scope), format_(format), arguments_(arguments) {}

  // Returns the number of arguments.
  std::int32_t run() {
    while (current() != '\0') {
      if (current() == '%') {
        conversion();
      } else {
        scope_.text += peek<char>(format_++);
      }
    }
    return count_;
  }

 private:
  // As the size of a GPU's whole buffer for printf.
  static constexpr int widest = 1 << 20;

  [[nodiscard]] char current() const { return peek<char>(format_); }

  // Each lies at a multiple of its size.
  template <class T>
  T argument() {
    offset_ = round_up(offset_, sizeof(T)) + sizeof(T);
    ++count_;
    return peek<T>(arguments_ + offset_ - sizeof(T));
  }

  int number() {
    if (current() == '*') {
      ++format_;
      return std::clamp(argument<int>(), -widest, widest);
    }
    int value = 0;
    for (; current() >= '0' && current() <= '9'; ++format_) {
      value = std::min((value * 10) + (current() - '0'), widest);
    }
    return value;
  }

  void add(std::string_view part) {
    for (const char c : part) specification_.at(length_++) = c;
    specification_.at(length_) = '\0';
  }

  template <class T>
  void print(std::string_view size, char kind, T value) {
    add(size);
    add({&kind, 1});
    const auto write = [&](char* to, std::size_t room) {
      return std::snprintf(to, room, specification_.data(), width_, precision_, value);
    };
    std::string& text = scope_.text;
    const auto more = static_cast<std::size_t>(std::max(write(nullptr, 0), 0));
    text.resize(text.size() + more);
    write(text.data() + text.size() - more, more + 1);
  }

  void conversion() {
    const char* const start = format_++;
    length_ = 0;
    add("%");
    for (; is_one_of(current(), "#0- +"); ++format_) {
      const char flag = current();
      if (!is_one_of(flag, {specification_.data(), length_})) add({&flag, 1});
    }
    add("*.*");
    width_ = number();
    precision_ = -1;
    if (current() == '.') {
      ++format_;
      precision_ = number();
    }
    bool is_long = false;
    std::size_t halvings = 0;
    for (; is_one_of(current(), "hlzjt"); ++format_)
      current() == 'h' ? void(++halvings) : void(is_long = true);
    const char kind = current();
    if (kind != '\0') ++format_;
    if (is_one_of(kind, "diouxX") && is_long) return print("ll", kind, argument<long long>());
    if (is_one_of(kind, "diouxX"))
      return print(std::string_view("hh").substr(0, halvings), kind, argument<int>());
    if (is_one_of(kind, "eEfFgGaA")) return print("", kind, argument<double>());
    if (kind == 'c') return print("", kind, argument<int>());
    if (kind == 'p') return print("", kind, argument<void*>());
    if (kind == '%') return scope_.text.push_back('%');
    if (kind != 's')
      return append_string(scope_.text, start, static_cast<std::size_t>(format_ - start));
    scope_.piece.clear();
    append_string(scope_.piece, argument<const char*>(),
                  precision_ < 0 ? SIZE_MAX : static_cast<std::size_t>(precision_));
    print("", kind, scope_.piece.c_str());
  }

  FaultScope& scope_;
  const char* format_;
  const std::byte* arguments_;
  std::size_t offset_ = 0;
  std::int32_t count_ = 0;
  std::array<char, 16> specification_{};
  std::size_t length_ = 0;
  int width_ = 0;
  int precision_ = 0;
};

}  // namespace

std::int32_t services::print(const char* format, const std::byte* arguments) {
  if (format == nullptr) return -1;
  FaultScope& scope = FaultScope::current();
  scope.text.clear();
  const std::int32_t count = Printer(scope, format, arguments).run();
  if (scope.probed != nullptr) return count;
  std::fwrite(scope.text.data(), 1, scope.text.size(), stdout);
  scope.has_printed = true;
  return count;
}

void services::fail_assertion(const char* text, const char* file, std::uint32_t line,
                              const char* function, std::uint32_t site, std::uint32_t thread) {
  FaultScope& scope = FaultScope::current();
  std::string& message = scope.text = "assertion `";
  append_string(message, text);
  message += "` failed in ";
  append_string(message, function);
  message += " at ";
  append_string(message, file);
  message += ':' + std::to_string(line);
  scope.fault.detail = message;
  scope.stop(Cause::failed_assertion, site, thread);
}

}  // namespace pitchwise::ptx
