#include "check/orphans.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace cli::check {
namespace {

constexpr std::chrono::seconds patience{3};

Processes living_children() {
  pid_t reaped = 0;
  while ((reaped = waitpid(-1, nullptr, WNOHANG)) > 0) continue;
  Processes children;
  if (reaped < 0) return children;
  for (const std::filesystem::directory_entry& entry :
       std::filesystem::directory_iterator("/proc")) {
    // "ID (NAME) STATE PARENT ...", where the name may hold any character.
    std::string line;
    std::getline(std::ifstream(entry.path() / "stat"), line, '\0');
    const std::size_t open = line.find('(');
    const std::size_t close = line.rfind(')');
    if (open == std::string::npos || close == std::string::npos) continue;
    char state = 0;
    pid_t parent = 0;
    std::istringstream(line.substr(close + 1)) >> state >> parent;
    if (parent != getpid()) continue;
    std::string& name = children[std::stoi(line)] = line.substr(open + 1, close - open - 1);
    std::erase_if(name, [](unsigned char character) { return character < ' ' || character > '~'; });
  }
  return children;
}

}  // namespace

Orphans::Orphans() : inherited_(living_children()) { prctl(PR_SET_CHILD_SUBREAPER, 1); }

// run_and_wait() has left these signals blocked.
Processes Orphans::wait() const {
  sigset_t awaited;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM}) sigaddset(&awaited, signal);
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (true) {
    Processes left = living_children();
    std::erase_if(left, [&](const auto& process) { return inherited_.contains(process.first); });
    if (left.empty() || std::chrono::steady_clock::now() > deadline) return left;
    const timespec pause{.tv_sec = 0, .tv_nsec = 100'000'000};
    const int signal = sigtimedwait(&awaited, nullptr, &pause);
    if (signal == SIGINT || signal == SIGTERM) return left;
  }
}

}  // namespace cli::check
