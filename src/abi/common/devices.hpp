// What the drop-ins tell of their devices.
#pragma once

#include <optional>

#include "abi/common/call.hpp"
#include "abi/common/types.hpp"
#include "base/kernel.hpp"
#include "runtime/device.hpp"

namespace pitchwise::abi {

/// A device in round numbers, with the limits of compute capability 8.0.
namespace limits {
inline constexpr const char* name = "Pitchwise software device";

inline constexpr int warp = base::warp_size;
inline constexpr int block_threads = base::max_block_threads;
inline constexpr std::array<int, 3> block{base::max_block[0], base::max_block[1],
                                          base::max_block[2]};
inline constexpr std::array<int, 3> grid{base::max_grid[0], base::max_grid[1], base::max_grid[2]};
inline constexpr int resident_blocks = base::max_resident_blocks;
inline constexpr int processor_threads = 2048;
inline constexpr int processor_blocks = 32;
inline constexpr int registers = 65536;
inline constexpr int shared_bytes = base::default_shared_bytes;
/// Also the most that one block can have, if its kernel opts in.
inline constexpr int processor_shared_bytes = base::max_shared_bytes;
inline constexpr int constant_bytes = base::max_constant_bytes;
inline constexpr int kilohertz = 1'000'000;
inline constexpr int bus_bits = 256;
inline constexpr int copy_engines = 2;
inline constexpr int alignment = 512;
inline constexpr int pitch_alignment = 32;
inline constexpr int pitch = static_cast<int>(runtime::max_pitch);
/// Elements along each axis of an array.
inline constexpr int array_1d = 1 << 17;
inline constexpr std::array array_2d{1 << 17, 1 << 16};
inline constexpr int array_3d = 1 << 14;
inline constexpr int array_layered = 1 << 15;
inline constexpr int array_layers = 2048;
/// Elements of a texture on linear memory, and the pitch of one on rows.
inline constexpr int linear_texture = 1 << 28;
inline constexpr int texture_pitch = (1 << 21) - pitch_alignment;
}  // namespace limits

/// Throws Error if there is no such device.
runtime::Device& device_at(int ordinal);
/// As 80 for 8.0. Throws Error if its setting is malformed.
int capability();
int processor_count();
int l2_bytes();
inline int pci_bus_of(int ordinal) { return ordinal + 1; }

/// By the calling vendor's number. Features that the device lacks are 0.
void get_attribute(int* value, int attribute, int device);

void get_version(int* version);
void get_device_count(int* count);
void get_device(int* device, int ordinal);
void get_device_name(char* name, int length, int device);
void get_device_uuid(Uuid* uuid, int device);
void get_total_memory(std::size_t* bytes, int device);
void get_compute_capability(int* major, int* minor, int device);
void get_pci_bus_id(char* text, int length, int device);
void get_by_pci_bus_id(int* device, const char* text);
void can_access_peer(int* can, int device, int peer);
void get_peer_attribute(int* value, int attribute, int source, int destination);

}  // namespace pitchwise::abi
