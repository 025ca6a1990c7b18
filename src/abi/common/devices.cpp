#include "abi/common/devices.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdio>

#include "base/capability.hpp"
#include "platform/devices.hpp"

namespace pitchwise::abi {
namespace {

void write_text(char* out, int length, const std::string& text) {
  required(out, "the buffer");
  if (length <= 0) refuse(Status::invalid_value, "the buffer's length is {}", length);
  std::snprintf(out, static_cast<std::size_t>(length), "%s", text.c_str());
}

std::string pci_bus_id_of(int ordinal) {
  return fmt::format("0000:{:02x}:00.0", pci_bus_of(ordinal));
}

}  // namespace

runtime::Device& device_at(int ordinal) {
  auto& devices = platform::devices();
  if (ordinal < 0 || static_cast<std::size_t>(ordinal) >= devices.size()) {
    refuse(Status::invalid_device, "there is no device {}: there are {}", ordinal, devices.size());
  }
  return devices[static_cast<std::size_t>(ordinal)];
}

int capability() try {
  static const int reported = base::reported_capability();
  return reported;
} catch (const std::invalid_argument& error) {
  refuse(Status::invalid_value, "{}: {}", base::capability_variable, error.what());
}

int processor_count() { return static_cast<int>(platform::host_figures().threads); }

int l2_bytes() { return static_cast<int>(platform::host_figures().l2_bytes); }

void get_version(int* version) { required(version, "the output") = dialect().version; }

void get_device_count(int* count) {
  required(count, "count") = static_cast<int>(platform::devices().size());
}

void get_device(int* device, int ordinal) {
  int& out = required(device, "device");
  out = device_at(ordinal).ordinal();
}

void get_device_name(char* name, int length, int device) {
  device_at(device);
  write_text(name, length, limits::name);
}

void get_device_uuid(Uuid* uuid, int device) {
  Uuid& out = required(uuid, "uuid");
  const auto ordinal = static_cast<unsigned char>(device_at(device).ordinal());
  out = {'p', 'i', 't', 'c', 'h', 'w', 'i', 's', 'e', '-', 'c', 'p', 'u', '-', 0, ordinal};
}

void get_total_memory(std::size_t* bytes, int device) {
  std::size_t& out = required(bytes, "bytes");
  out = device_at(device).memory_size();
}

void get_compute_capability(int* major, int* minor, int device) {
  required(major, "major");
  required(minor, "minor");
  device_at(device);
  *major = capability() / 10;
  *minor = capability() % 10;
}

void get_pci_bus_id(char* text, int length, int device) {
  write_text(text, length, pci_bus_id_of(device_at(device).ordinal()));
}

void get_by_pci_bus_id(int* device, const char* text) {
  required(device, "device");
  // [domain:]bus:device[.function]
  const std::string_view id = &required(text, "the bus id");
  const std::size_t bus_end = id.rfind(':');
  const std::size_t bus_start = bus_end == 0 ? 0 : id.rfind(':', bus_end - 1) + 1;
  const auto only = [](std::string_view part, const char* characters) {
    return part.find_first_not_of(characters) == std::string_view::npos;
  };
  int bus = 0;
  if (bus_end != std::string_view::npos && only(id.substr(0, bus_start), "0:") &&
      only(id.substr(bus_end + 1), "0.")) {
    std::from_chars(text + bus_start, text + bus_end, bus, 16);
  }
  for (const runtime::Device& candidate : platform::devices()) {
    if (pci_bus_of(candidate.ordinal()) != bus) continue;
    *device = candidate.ordinal();
    return;
  }
  refuse(dialect().errors.unknown_bus_id, "no device is at \"{}\"", id);
}

void can_access_peer(int* can, int device, int peer) {
  int& out = required(can, "the output");
  out = &device_at(device) != &device_at(peer) ? 1 : 0;
}

void get_peer_attribute(int* value, int attribute, int source, int destination) {
  required(value, "value");
  if (&device_at(source) == &device_at(destination)) {
    refuse(Status::invalid_device, "both devices are {}", source);
  }
  // Performance rank, access, atomics, access to arrays, and CUDA's "only some atomics".
  constexpr std::array values{0, 1, 1, 1, 0};
  const Numbers known = dialect().devices.peer_attributes;
  if (!known.has(attribute)) {
    refuse(Status::invalid_value, "attribute {} is unknown", attribute);
  }
  *value = values[static_cast<std::size_t>(attribute - known.first)];
}

}  // namespace pitchwise::abi
