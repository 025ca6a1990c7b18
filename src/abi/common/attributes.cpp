// Device attributes, by both vendors' numbers.
#include "abi/common/devices.hpp"

namespace pitchwise::abi {
namespace {

constexpr int none = -1;

struct Attribute {
  int cuda;
  int hip;
  int value;
};

std::vector<Attribute> attributes_of(const runtime::Device& device) {
  using namespace limits;
  const auto memory = static_cast<int>(std::min(device.memory_size(), runtime::max_pitch));
  return {
      {1, 56, block_threads},
      {2, 26, block[0]},
      {3, 27, block[1]},
      {4, 28, block[2]},
      {none, 55, block[0]},
      {5, 29, grid[0]},
      {6, 30, grid[1]},
      {7, 31, grid[2]},
      {8, 74, shared_bytes},
      {97, 75, processor_shared_bytes},  // for a block that opts in
      {81, 76, processor_shared_bytes},
      {none, 10002, processor_shared_bytes},
      {9, 83, constant_bytes},
      {none, 84, memory},
      {10, 87, warp},
      {11, 58, pitch},
      {12, 71, registers},  // a block
      {82, 72, registers},  // a processor
      {13, 5, kilohertz},   // the clock
      {36, 60, kilohertz},  // the memory's
      {none, 10000, kilohertz},
      {none, 10017, kilohertz},  // the wall clock
      {37, 59, bus_bits},
      {38, 19, l2_bytes()},
      {14, 81, alignment},  // textures
      {30, 79, alignment},  // surfaces
      {51, 82, limits::pitch_alignment},
      {16, 63, processor_count()},
      {none, 10015, processor_count()},
      {39, 57, processor_threads},
      {106, 25, processor_blocks},
      {40, 2, copy_engines},
      {75, 23, capability() / 10},
      {76, 61, capability() % 10},
      {33, 67, pci_bus_of(device.ordinal())},
      {21, 39, array_1d},
      {22, 43, array_2d[0]},
      {23, 44, array_2d[1]},
      {24, 49, array_3d},
      {25, 50, array_3d},
      {26, 51, array_3d},
      {42, 40, array_layered},
      {43, none, array_layers},
      {27, 46, array_layered},
      {28, none, array_layered},
      {29, none, array_layers},
      {69, 41, linear_texture},
      {70, 47, array_2d[0]},  // textures on rows
      {71, none, array_2d[1]},
      {72, none, texture_pitch},
      {45, 45, array_2d[0]},  // gathers
      {46, none, array_2d[1]},
      {55, 32, array_1d},  // surfaces
      {56, 34, array_2d[0]},
      {57, none, array_2d[1]},
      {58, 36, array_3d},
      {59, none, array_3d},
      {60, none, array_3d},
      {61, 33, array_layered},
      {62, none, array_layers},
      {63, 35, array_layered},
      {64, none, array_layered},
      {65, none, array_layers},
      {102, 89, dialect().memory.granularity != 0 ? 1 : 0},  // virtual memory
      {103, none, 1},     // which can be exported as a file descriptor
      {125, none, 1},     // events for several processes
      {15, 12, 1},        // copies overlap with other work
      {19, 3, 1},         // host memory can be mapped
      {31, 8, 1},         // streams run concurrently
      {95, 10, 1},        // cooperative launches
      {41, 85, 1},        // unified addressing
      {78, 78, 1},        // stream priorities
      {83, 24, 1},        // managed memory
      {89, 9, 1},         // which the host may use while the device does
      {101, 13, 1},       // and with no migration
      {86, 15, 1},        // atomics on host memory
      {91, 4, 1},         // registered memory keeps its address
      {99, 90, 1},        // host memory can be registered
      {113, none, 1},     // also read-only
      {115, 88, 1},       // pools
      {142, none, 1},     // of a NUMA node's memory
      {144, none, 1},     // of the host's
      {92, 10013, 1},     // stream memory operations
      {93, none, 1},      // of 64 bits, first version
      {94, none, 1},      // NOR, first version
      {122, none, 1},     // of 64 bits
      {123, none, 1},     // NOR
      {98, none, 1},      // flushing remote writes
      {148, none, 1},     // reductions
      {none, 10014, 1},   // arrays
      {none, 10016, 1},   // fine-grained memory
      {none, 10018, 1},   // one die
      {131, none, none},  // no NUMA node of its own
      {134, none, none},  // nor of the host
  };
}

bool is_defined(int attribute) {
  return std::ranges::any_of(dialect().devices.attributes,
                             [&](Numbers some) { return some.has(attribute); });
}

}  // namespace

void get_attribute(int* value, int attribute, int device) {
  required(value, "value");
  const std::vector<Attribute> attributes = attributes_of(device_at(device));
  if (!is_defined(attribute)) refuse(Status::invalid_value, "attribute {} is unknown", attribute);
  constexpr std::array columns{&Attribute::cuda, &Attribute::hip};
  const auto column = columns[static_cast<std::size_t>(dialect().devices.numbering)];
  const auto found = std::ranges::find(attributes, attribute, column);
  *value = found == attributes.end() ? 0 : found->value;
}

}  // namespace pitchwise::abi
