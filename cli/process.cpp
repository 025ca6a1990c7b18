#include "process.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <system_error>

namespace cli {
namespace {

std::vector<char*> argument_vector(std::vector<std::string>& command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  return arguments;
}

ExitStatus exit_status_of(int wait_status) {
  if (WIFSIGNALED(wait_status)) return {128 + WTERMSIG(wait_status), WTERMSIG(wait_status)};
  return {WEXITSTATUS(wait_status)};
}

}  // namespace

std::filesystem::path own_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

void exec_program(Program program) {
  for (const auto& [name, value] : program.environment) setenv(name.c_str(), value.c_str(), 1);
  const std::vector<char*> arguments = argument_vector(program.command);
  execvp(arguments.front(), arguments.data());
  const int error = errno;
  fmt::print(stderr, "pitchwise: cannot run {}: {}\n", arguments.front(), std::strerror(error));
  std::_Exit(error == ENOENT ? 127 : 126);  // as a shell does
}

// The signals stay blocked afterwards, so that a second Ctrl-C does not cut the reports short.
ExitStatus run_and_wait(const Program& program) {
  sigset_t awaited;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
    sigaddset(&awaited, signal);
  }
  sigset_t inherited_mask;
  sigprocmask(SIG_BLOCK, &awaited, &inherited_mask);
  const auto inherited_action = std::signal(SIGCHLD, SIG_DFL);

  const pid_t child = fork();
  if (child < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start the program");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGCHLD, inherited_action);
    sigprocmask(SIG_SETMASK, &inherited_mask, nullptr);
    exec_program(program);
  }
  std::signal(SIGPIPE, SIG_IGN);
  int status = 0;
  // Others may have ended too: orphans that this process has taken on.
  for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) != child;) {
    if (ended > 0) continue;
    siginfo_t received{};
    const int signal = sigwaitinfo(&awaited, &received);
    // What a terminal sends has reached the child too.
    if (signal > 0 && signal != SIGCHLD && received.si_code != SI_KERNEL) kill(child, signal);
  }
  return exit_status_of(status);
}

ExitStatus run_tool(std::vector<std::string> command) {
  const std::vector<char*> arguments = argument_vector(command);
  const auto inherited_action = std::signal(SIGCHLD, SIG_DFL);  // or there may be no status
  pid_t child = 0;
  int status = 0;
  int error = posix_spawnp(&child, arguments.front(), nullptr, nullptr, arguments.data(), environ);
  if (error == 0 && waitpid(child, &status, 0) != child) error = errno;
  std::signal(SIGCHLD, inherited_action);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot run " + command.front());
  return exit_status_of(status);
}

}  // namespace cli
