#include "abi/common/images.hpp"

#include <cstdio>
#include <cstring>

#include "runtime/lock.hpp"
#include "runtime/module.hpp"

namespace pitchwise::abi {
namespace {

// A log's size is the option after its buffer.
enum Option : int { wall_time = 2, info_log = 3, error_log = 5 };

// Null if the caller has not given the option.
void** value_of(const JitOptions& jit, int option) {
  const int* const end = jit.options + jit.count;
  const int* const found = std::find(jit.options, end, option);
  return found == end ? nullptr : jit.values + (found - jit.options);
}

// Numbers lie in the values themselves. The size comes back as that of the text, without its zero.
void write_log(const JitOptions& jit, Option log, std::string_view text) {
  void* const* const buffer = value_of(jit, log);
  void** const size = value_of(jit, log + 1);
  if (size == nullptr) return;
  const auto room = static_cast<unsigned>(plan::address_of(*size));
  std::size_t written = 0;
  if (buffer != nullptr && *buffer != nullptr && room > 0) {
    auto* const out = static_cast<char*>(*buffer);
    written = text.copy(out, room - 1);
    out[written] = '\0';
  }
  *size = reinterpret_cast<void*>(written);
}

template <class Read>
std::shared_ptr<const runtime::Program> parse(const JitOptions& jit, const Read& read) {
  check_jit_options(jit);
  const auto start = std::chrono::steady_clock::now();
  const auto report = [&](std::string_view error) {
    write_log(jit, info_log, "");
    write_log(jit, error_log, error);
    const std::chrono::duration<float, std::milli> time = std::chrono::steady_clock::now() - start;
    const float milliseconds = time.count();
    if (void** const out = value_of(jit, wall_time)) {
      std::memcpy(static_cast<void*>(out), &milliseconds, sizeof(float));
    }
  };
  try {
    auto program = runtime::parse(backend(), read(backend().max_module_bytes() + 1));
    report("");
    return program;
  } catch (const Error& error) {
    report(error.what());
    throw;
  }
}

}  // namespace

void check_jit_options(const JitOptions& jit) {
  if (jit.count == 0) return;
  required(jit.values, "the list of the options' values");
  for (const int option : std::span(&required(jit.options, "the list of options"), jit.count)) {
    if (option < 0 || option > dialect().kernels.last_jit_option) {
      refuse(Status::invalid_value, "JIT option {} is unknown", option);
    }
  }
}

std::string text_of_file(const char* path, std::size_t most) {
  const runtime::Unlocked unlocked;
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path, "rbe"));
  std::string text;
  std::array<char, 4096> part{};
  for (bool more = file != nullptr; more && text.size() < most;) {
    const std::size_t size = std::fread(part.data(), 1, part.size(), file.get());
    text.append(part.data(), size);
    more = size == part.size();
  }
  if (!file || std::ferror(file.get()) != 0) {
    refuse(Status::file_not_found, "\"{}\" cannot be read: {}", path,
           std::generic_category().message(errno));
  }
  return text;
}

std::shared_ptr<const runtime::Program> program_at(const char* image, const JitOptions& jit) {
  required(image, "the image");
  return parse(jit,
               [&](std::size_t most) { return std::string_view(image, strnlen(image, most)); });
}

std::shared_ptr<const runtime::Program> program_in(const char* path, const JitOptions& jit) {
  required(path, "the file's name");
  return parse(jit, [&](std::size_t most) { return text_of_file(path, most); });
}

}  // namespace pitchwise::abi
