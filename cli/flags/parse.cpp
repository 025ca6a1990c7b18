#include "flags/parse.hpp"

#include <fmt/format.h>

#include <charconv>
#include <pitchwise/machine.hpp>

namespace cli {

CLI::Validator in_range(std::int64_t least, std::int64_t most) {
  const auto check = [=](std::string& text) -> std::string {
    std::int64_t value = 0;
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (status != std::errc{} || end != text.data() + text.size() || value < least ||
        value > most) {
      return fmt::format("\"{}\" is not a whole number from {} to {}", text, least, most);
    }
    text = std::to_string(value);  // CLI11 would read a leading zero as octal
    return {};
  };
  return {check, ""};
}

void add_threads_flag(CLI::App& command) {
  command
      .add_option_function<std::size_t>("--threads", pitchwise::set_thread_count,
                                        "Threads to use (default: as `pitchwise info` shows)")
      ->transform(in_range(1, 1024))
      ->type_name("N");
}

int parse_and_run(CLI::App& app, int argc, const char* const* argv) try {
  app.parse(argc, argv);
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
  return 0;
} catch (const CLI::RuntimeError& status) {
  return status.get_exit_code();
} catch (const CLI::ParseError& error) {
  if (error.get_exit_code() == 0) return app.exit(error);  // --help or --version
  fmt::print(stderr, "pitchwise: {}\nRun with --help for more information.\n", error.what());
  return 2;
}

}  // namespace cli
