// Programs whose cost could grow faster than their size.
#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "check/programs.hpp"
#include "device/driver.hpp"
#include "harness/rounds.hpp"

extern "C" {
int cuMemsetD2D8Async(void* dst, std::size_t pitch, unsigned char value, std::size_t width,
                      std::size_t rows, void* stream);
int cuStreamBeginCapture_v2(void* stream, int mode);
int cuStreamEndCapture(void* stream, void** graph);
int cuGraphCreate(void** graph, unsigned flags);
int cuGraphAddEmptyNode(void** node, void* graph, void* const* dependencies, std::size_t count);
int cuGraphDestroyNode(void* node);
int cuGraphGetNodes(void* graph, void** nodes, std::size_t* count);
int cuGraphInstantiateWithFlags(void** executable, void* graph, unsigned long long flags);
int cuGraphLaunch(void* executable, void* stream);
int cuModuleLoadData(void** module, const char* text);
}

namespace bench {
namespace {

constexpr std::size_t slot = 64;

// Device memory, and a model of what it must hold.
class Canvas {
 public:
  explicit Canvas(std::size_t size) : start(device_bytes(size)), model(size) {
    check(cuMemsetD8Async(start, 0, size, nullptr));
    check(cuCtxSynchronize());
  }

  void fill(void* stream, std::size_t offset, std::size_t width, std::size_t value,
            std::size_t rows = 1, std::size_t pitch = 0) {
    const auto byte = static_cast<unsigned char>(1 + (value % 255));
    check(rows == 1 ? cuMemsetD8Async(start + offset, byte, width, stream)
                    : cuMemsetD2D8Async(start + offset, pitch, byte, width, rows, stream));
    for (std::size_t row = 0; row < rows; ++row)
      std::fill_n(&model[offset + (row * pitch)], width, byte);
  }

  /// Times the work up to its end, and then compares the memory with the model.
  double time(const std::function<void()>& work) const {
    const double seconds = seconds_for([&] {
      work();
      check(cuCtxSynchronize());
    });
    std::vector<unsigned char> content(model.size());
    check(cuMemcpyAsync(content.data(), start, content.size(), nullptr));
    check(cuCtxSynchronize());
    check(content == model ? 0 : 1);
    return seconds;
  }

  unsigned char* start;
  std::vector<unsigned char> model;
};

void order(void* first, void* then) {
  static void* const event = [] {
    constexpr unsigned without_timing = 2;
    void* made = nullptr;
    check(cuEventCreate(&made, without_timing));
    return made;
  }();
  check(cuEventRecord(event, first));
  check(cuStreamWaitEvent(then, event, 0));
}

// It is captured from as many streams, and launched three times.
double wide_graph(std::size_t count) {
  Canvas canvas(count * slot);
  void* origin = new_stream();
  std::vector<void*> branches(count);
  std::ranges::generate(branches, new_stream);
  return canvas.time([&] {
    void* graph = nullptr;
    void* executable = nullptr;
    check(cuStreamBeginCapture_v2(origin, 0));
    for (std::size_t index = 0; index < count; ++index) {
      order(origin, branches[index]);
      canvas.fill(branches[index], index * slot, slot, index);
    }
    for (void* branch : branches) order(branch, origin);
    check(cuStreamEndCapture(origin, &graph));
    check(cuGraphInstantiateWithFlags(&executable, graph, 0));
    for (int launch = 0; launch < 3; ++launch) check(cuGraphLaunch(executable, origin));
  });
}

// Each fills bytes of its own, and some that all fill.
double forked_streams(std::size_t count) {
  Canvas canvas((count + 1) * slot);
  void* origin = new_stream();
  return canvas.time([&] {
    for (std::size_t index = 0; index < count; ++index) {
      void* stream = new_stream();
      order(origin, stream);
      canvas.fill(stream, index * slot, slot, index);
      canvas.fill(stream, count * slot, slot, index);
      order(stream, origin);
      check(cuStreamDestroy_v2(stream));
    }
  });
}

double turns(std::size_t count) {
  Canvas canvas(slot);
  const std::array streams{new_stream(), new_stream()};
  return canvas.time([&] {
    for (std::size_t index = 0; index < count; ++index) {
      canvas.fill(streams[index % 2], 0, slot, index);
      order(streams[index % 2], streams[1 - (index % 2)]);
    }
  });
}

// Two unordered streams, of which one has the even cells and the other the odd ones.
double unlike_pitches(std::size_t count) {
  constexpr std::size_t cell = 8;
  constexpr std::size_t rows = 4;
  Canvas canvas(2 * cell * count * (rows + 1));
  const std::array streams{new_stream(), new_stream()};
  std::minstd_rand random(count);
  return canvas.time([&] {
    for (std::size_t index = 0; index < count; ++index) {
      const std::size_t offset = cell * ((2 * (random() % count)) + (index % 2));
      canvas.fill(streams[index % 2], offset, cell, index, rows,
                  2 * cell * (1 + (random() % count)));
    }
  });
}

// Half of them depend on the first, and the others on the one before.
double destroyed_nodes(std::size_t count) {
  void* graph = nullptr;
  check(cuGraphCreate(&graph, 0));
  std::vector<void*> nodes(count);
  check(cuGraphAddEmptyNode(nodes.data(), graph, nullptr, 0));
  for (std::size_t index = 1; index < count; ++index)
    check(cuGraphAddEmptyNode(&nodes[index], graph, &nodes[index % 2 == 0 ? 0 : index - 1], 1));
  std::shuffle(nodes.begin() + 1, nodes.end(), std::minstd_rand(count));
  const double seconds = seconds_for([&] {
    for (std::size_t index = count; index-- > 0;) check(cuGraphDestroyNode(nodes[index]));
  });
  check(cuGraphGetNodes(graph, nullptr, &count));
  check(count == 0 ? 0 : 1);
  return seconds;
}

// Function n calls function n - 1, and adds 1 to its result.
std::string chain_of_calls(std::size_t count) {
  std::string text = R"(.version 7.8
.target sm_80
.address_size 64
.func (.param .b32 out) f0(.param .b32 in) {
  .reg .b32 %r;
  ld.param.b32 %r, [in];
  st.param.b32 [out], %r;
  ret;
})";
  for (std::size_t index = 1; index <= count; ++index) {
    text += fmt::format(R"(
.func (.param .b32 out) f{}(.param .b32 in) {{
  .reg .b32 %r;
  .param .b32 argument, result;
  ld.param.b32 %r, [in];
  st.param.b32 [argument], %r;
  call (result), f{}, (argument);
  ld.param.b32 %r, [result];
  add.s32 %r, %r, 1;
  st.param.b32 [out], %r;
  ret;
}})",
                        index, index - 1);
  }
  return text + fmt::format(R"(
.entry chain(.param .b64 to) {{
  .reg .b32 %r;
  .reg .b64 %p;
  .param .b32 argument, result;
  ld.param.b64 %p, [to];
  ld.global.b32 %r, [%p];
  st.param.b32 [argument], %r;
  call (result), f{}, (argument);
  ld.param.b32 %r, [result];
  st.global.b32 [%p], %r;
  ret;
}})",
                            count);
}

double compiled_calls(std::size_t count) {
  setenv("PITCHWISE_CACHE", "off", 1);
  Canvas canvas(4);
  const auto run = [&](const std::string& text) {
    void* module = nullptr;
    void* kernel = nullptr;
    void* argument = static_cast<void*>(&canvas.start);
    check(cuModuleLoadData(&module, text.c_str()));
    check(cuModuleGetFunction(&kernel, module, "chain"));
    check(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, &argument, nullptr));
  };
  canvas.time([&] { run(chain_of_calls(0)); });  // loads LLVM
  const std::string text = chain_of_calls(count);
  canvas.model = {static_cast<unsigned char>(count), static_cast<unsigned char>(count >> 8), 0, 0};
  return canvas.time([&] { run(text); });
}

// One stream counts up in a word, and the other waits for each number.
double value_waits(std::size_t count) {
  Canvas canvas(4);
  void* writer = new_stream();
  void* waiter = new_stream();
  for (std::size_t byte = 0; byte < 4; ++byte)
    canvas.model[byte] = static_cast<unsigned char>(count >> (8 * byte));
  return canvas.time([&] {
    for (std::uint32_t number = 1; number <= count; ++number) {
      check(cuStreamWriteValue32_v2(writer, canvas.start, number, 0));
      check(cuStreamWaitValue32_v2(waiter, canvas.start, number, 0));
    }
  });
}

// Two streams answer each other, and wait for equality.
double value_exchanges(std::size_t count) {
  constexpr unsigned equal = 1;
  Canvas canvas(8);
  const std::array streams{new_stream(), new_stream()};
  for (std::size_t byte = 0; byte < 8; ++byte)
    canvas.model[byte] = static_cast<unsigned char>(count / 2 >> (8 * (byte % 4)));
  return canvas.time([&] {
    for (std::uint32_t number = 1; number <= count / 2; ++number) {
      for (std::size_t side = 0; side < 2; ++side) {
        check(cuStreamWriteValue32_v2(streams[side], canvas.start + (4 * side), number, 0));
        check(cuStreamWaitValue32_v2(streams[1 - side], canvas.start + (4 * side), number, equal));
      }
    }
  });
}

}  // namespace

std::vector<Program> growth_programs() {
  std::vector<Program> all;
  const auto add = [&](const char* what, double (*run)(std::size_t), std::size_t size) {
    for (const std::size_t count : {size, 10 * size})
      all.push_back({fmt::format("growth: {} {}", count, what), [=] { return run(count); }});
  };
  add("parallel fills in a graph", wide_graph, 250);
  add("forked streams", forked_streams, 300);
  add("fills in turns", turns, 200'000);
  add("fills at unlike pitches", unlike_pitches, 2000);
  add("destroyed nodes", destroyed_nodes, 3000);
  add("nested calls to compile", compiled_calls, 100);
  add("value writes and waits", value_waits, 5000);
  add("values exchanged", value_exchanges, 5000);
  return all;
}

}  // namespace bench
