// The benchmark against other libraries. main.py calls run_peers() with its own implementations.
#include <CLI/CLI.hpp>

#include "base/shared_library.hpp"
#include "harness/report.hpp"
#include "peers.hpp"

namespace bench {

/// An implementation written in Python, as main.py declares it. Handles are positive.
struct PythonPeer {  // NOLINT(misc-use-internal-linkage): the exported function takes it
  const char* name;
  std::int64_t threads;
  /// Takes the numbers of describe(); gives 0 if it cannot run them.
  std::int64_t (*prepare)(const std::int64_t* numbers, std::int64_t count);
  std::int64_t (*bind)(std::int64_t prepared, const void* src, void* dst);
  void (*run)(std::int64_t bound, std::int64_t repeats);
  void (*release)(std::int64_t handle);
};

namespace {

// Fill size and both spans; then for each box its offsets, width, element, rank and dimensions.
std::vector<std::int64_t> describe(const Workload& workload) {
  std::vector<std::int64_t> numbers;
  const auto add = [&](auto... values) {
    (numbers.push_back(static_cast<std::int64_t>(values)), ...);
  };
  add(workload.fill_size, workload.buffer_sizes().first, workload.buffer_sizes().second);
  for (const Box& box : workload.boxes) {
    add(box.from, box.to, box.width, widest_element(box), box.dims.size());
    for (const Dim& dim : box.dims) add(dim.extent, dim.from, dim.to);
  }
  return numbers;
}

Implementation from_python(const PythonPeer& peer) {
  const auto owned = [&peer](std::int64_t handle) {
    return std::shared_ptr<void>(nullptr, [&peer, handle](void*) { peer.release(handle); });
  };
  return {peer.name, static_cast<std::size_t>(peer.threads),
          [&peer, owned](const Workload& workload) -> Binder {
            const auto numbers = describe(workload);
            const std::int64_t prepared = peer.prepare(numbers.data(), std::ssize(numbers));
            if (prepared == 0) return {};
            return [&peer, owned, prepared, keep = owned(prepared)](const std::byte* src,
                                                                    std::byte* dst) -> Runner {
              const std::int64_t bound = peer.bind(prepared, src, dst);
              return [&peer, bound, keep_bound = owned(bound)](std::size_t repeats) {
                peer.run(bound, static_cast<std::int64_t>(repeats));
              };
            };
          }};
}

class Mpi {
 public:
  Mpi(const char* name, const char* module) : implementation{name, 1, {}} {
    const pitchwise::base::SharedLibrary library(module, RTLD_NOW);
    stop_ = library.require<void()>("stop_mpi");
    library.require<void(Implementation&)>("start_mpi")(implementation);
  }
  Mpi(const Mpi&) = delete;
  Mpi& operator=(const Mpi&) = delete;
  ~Mpi() { stop_(); }

  Implementation implementation;

 private:
  void (*stop_)();
};

int run(int argc, const char* const* argv, std::span<const PythonPeer> python_peers) {
  Options options{.rounds = 15, .slack = std::size_t{3} << 29, .json = false};
  std::vector<std::string> filter;
  CLI::App app("Times Pitchwise beside other libraries, on one thread and on two.", "bench/run");
  app.add_option("--filter", filter, "Only these groups, or cases whose names contain these")
      ->delimiter(',');
  app.add_option("--rounds", options.rounds, "Rounds for each case")->check(CLI::Range(1, 1000));
  app.add_flag("--json", options.json, "Print JSON, as bench/report.py reads it");
  CLI11_PARSE(app, argc, argv);

  std::vector<Workload> workloads = standard_workloads(1);
  keep_matching(workloads, filter);
  const Mpi mpich("MPICH", MPICH_MODULE);
  const Mpi open_mpi("Open MPI", OPEN_MPI_MODULE);
  std::vector<Implementation> implementations{eigen(), opencv(), mpich.implementation,
                                              open_mpi.implementation};
  for (const std::size_t threads : {1U, 2U}) {
    implementations.insert(implementations.end(),
                           {pitchwise_call(threads), pitchwise_plan(threads), row_loop(threads)});
  }
  for (const PythonPeer& peer : python_peers) implementations.push_back(from_python(peer));
  run_and_report(workloads, implementations, options);
  return 0;
}

}  // namespace
}  // namespace bench

extern "C" [[gnu::visibility("default")]] int run_peers(int argc, const char* const* argv,
                                                        const bench::PythonPeer* peers,
                                                        std::size_t count) {
  try {
    return bench::run(argc, argv, {peers, count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench/run: %s\n", error.what());
    return 1;
  }
}
