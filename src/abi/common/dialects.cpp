// The table of dialects. The members are explained in dialect.hpp.
#include "abi/common/error_names.hpp"
#include "rules/descriptors.hpp"

namespace pitchwise::abi {
namespace {

using Until = runtime::WaitValue::Until;

constexpr std::array cuda_substitutes{
    std::pair{Status::invalid_configuration, Status::invalid_value},
    std::pair{Status::invalid_filter, Status::invalid_value},
};

constexpr std::array hip_substitutes{
    std::pair{Status::invalid_filter, Status::invalid_value},
    std::pair{Status::newer_ptx, Status::invalid_ptx},
    std::pair{Status::no_compiler, Status::not_supported},
    std::pair{Status::stack_overflow, Status::launch_failed},
    std::pair{Status::illegal_instruction, Status::launch_failed},
    std::pair{Status::invalid_call, Status::launch_failed},
};

constexpr Dialect hip_of_rocm(int major) noexcept {
  using namespace vendor;
  using Types = Dialect::Memory::Types;
  // major * 10^7 + minor * 10^5 + patch, as the build's stand-in for hipconfig prints them.
  constexpr std::array versions{PITCHWISE_HIP_VERSIONS};
  return {
      .version = versions[static_cast<std::size_t>(major - 5)],
      .errors = {.names = hip_errors,
                 .substitutes = hip_substitutes,
                 .are_remembered = true,
                 .null_array = Status::invalid_value,
                 .unknown_bus_id = Status::invalid_value,
                 .unknown_function = Status::invalid_function,
                 .unknown_batch_stream = Status::invalid_handle,
                 .unknown_waiting_stream = Status::invalid_handle,
                 .unknown_event_to_destroy = Status::context_destroyed},
      .devices = {.numbering = Dialect::Devices::Numbering::hip,
                  // 10005 and 10006 are pointers.
                  .attributes = {{{0, 91}, {10000, 10004}, {10007, 10020}}},
                  .peer_attributes = {0, 3}},
      .contexts = {.are_implicit = true,
                   .are_shared_with_driver = false,
                   .flags = 0x1f,
                   .limits = {0, 2}},
      .memory = {.pitch_alignment = 256,
                 .allocates_no_bytes = true,
                 .pinned_flags = 0xf0000007,
                 .implied_pinned_flags = 0,
                 .register_flags = major >= 7 ? 0x8000000f : 0xf,
                 .free_takes_pinned = true,
                 .free_in_order_takes_null = false,
                 .free_waits_for_all_work = true,
                 .extra_advice = {100, 101},  // coarse grain
                 .last_pointer_attribute = 17,
                 .has_narrow_pointer_attributes = true,
                 .last_pool_attribute = 8,
                 .has_host_and_managed_pools = false,
                 .types = major == 5 ? Types{hip5::hipMemoryTypeHost, hip5::hipMemoryTypeDevice,
                                             hip5::hipMemoryTypeManaged}
                                     : Types{hip::hipMemoryTypeHost, hip::hipMemoryTypeDevice,
                                             hip::hipMemoryTypeManaged},
                 .has_unregistered_type = major >= 6,
                 // ROCm 5 has two layouts of the properties under one name.
                 .granularity = major >= 6 ? 4096U : 0,
                 .imports_through_pointer = major < 7,
                 .exports_keep_offsets = true},
      .arrays = {.have_special_formats = false,
                 .flags = 0xb,
                 .are_public = major == 5,
                 .always_have_views = true},
      .copies = {.device_operand = runtime::DeclaredMemory::device_or_mapped,
                 .have_32_bit_descriptors = major == 5,
                 .plain_calls_fail_in_captures = true,
                 .wait_for_pageable_sources = true,
                 .memsets_must_be_aligned = false,
                 .interior_memsets_wait = true},
      .batches = {.rules = rules::hip_batches,
                  .lower_3d = rules::lower_batch<hip::hipMemcpy3DBatchOp>,
                  .need_fail_index = true,
                  .act_as_loops_of_copies = true},
      .streams = {.priorities = {-1, 1},
                  .event_flags = 0xe0000007,
                  .null_has_no_flags = true,
                  .captures_bar_waits = true,
                  .captures_bar_identity = false},
      .memory_ops = {.most_in_batch = 256,
                     .greater_or_equal = Until::at_least,
                     .wait_flags = 3,
                     .write_flags = ~0U,  // ROCm ignores them up to 7.2
                     .take_managed_memory = true,
                     .have_barriers_and_reductions = false},
      .kernels = {.end_of_extra = 3,
                  .last_jit_option = 28,
                  .cluster_attributes = {},
                  .extra_may_be_longer = true},
      .graphs = {.memory_ops_node = 14,
                 .any_node_has_memory_ops = false,
                 .any_node_has_child_ownership = false,
                 .updates_keep_places = true},
  };
}

constexpr Dialect cuda_driver{
    .version = 13020,
    .errors = {.names = cuda_errors,
               .substitutes = cuda_substitutes,
               .are_remembered = false,
               .null_array = Status::invalid_handle,
               .unknown_bus_id = Status::invalid_device,
               .unknown_function = Status::invalid_handle,
               .unknown_batch_stream = Status::context_destroyed,
               .unknown_waiting_stream = Status::context_destroyed,
               .unknown_event_to_destroy = Status::invalid_handle},
    .devices = {.numbering = Dialect::Devices::Numbering::cuda,
                .attributes = {{{1, 148}, {}, {}}},
                .peer_attributes = {1, 5}},
    .contexts = {.are_implicit = false,
                 .are_shared_with_driver = false,
                 .flags = 0xff,
                 .limits = {0, 6}},
    .memory = {.pitch_alignment = runtime::pitch_alignment,
               .allocates_no_bytes = false,
               .pinned_flags = 7,
               .implied_pinned_flags = 2,  // with unified addressing, all pinned memory is mapped
               .register_flags = 0xf,
               .free_takes_pinned = false,
               .free_in_order_takes_null = true,
               .free_waits_for_all_work = false,  // NVIDIA does not document how long it waits
               .extra_advice = {},
               .last_pointer_attribute = 21,
               .has_narrow_pointer_attributes = false,
               .last_pool_attribute = 14,
               .has_host_and_managed_pools = true,
               .types = {vendor::cuda::CU_MEMORYTYPE_HOST, vendor::cuda::CU_MEMORYTYPE_DEVICE,
                         vendor::cuda::CU_MEMORYTYPE_DEVICE},
               .has_unregistered_type = false,
               .granularity = 2 << 20,
               .imports_through_pointer = false,
               .exports_keep_offsets = false},
    .arrays = {.have_special_formats = true,
               .flags = 0x1ff,
               .are_public = false,
               .always_have_views = false},
    .copies = {.device_operand = runtime::DeclaredMemory::device,
               .have_32_bit_descriptors = false,
               .plain_calls_fail_in_captures = false,
               .wait_for_pageable_sources = false,
               .memsets_must_be_aligned = true,
               .interior_memsets_wait = false},
    .batches = {.rules = rules::cuda_batches,
                .lower_3d = rules::lower_batch<vendor::cuda::CUDA_MEMCPY3D_BATCH_OP>,
                .need_fail_index = false,
                .act_as_loops_of_copies = false},
    .streams = {.priorities = {-5, 0},
                .event_flags = 7,
                .null_has_no_flags = false,
                .captures_bar_waits = false,
                .captures_bar_identity = true},
    .memory_ops = {.most_in_batch = 255,
                   .greater_or_equal = Until::reached,
                   .wait_flags = 0x40000003,  // the high one flushes, and nothing is ever held back
                   .write_flags = 1,          // no barrier
                   .take_managed_memory = false,
                   .have_barriers_and_reductions = true},
    .kernels = {.end_of_extra = 0,
                .last_jit_option = 35,
                .cluster_attributes = {10, 15},
                .extra_may_be_longer = false},
    .graphs = {.memory_ops_node = 12,
               .any_node_has_memory_ops = true,
               .any_node_has_child_ownership = true,
               .updates_keep_places = false},
};

// The runtime does its work through the driver, and so follows most of its rules.
constexpr Dialect cuda_runtime() noexcept {
  constexpr unsigned host = 1;
  constexpr unsigned device = 2;
  constexpr unsigned managed = 3;
  Dialect made = cuda_driver;
  made.version = 12080;
  made.errors.names = cudart_errors;
  made.errors.substitutes = {};
  made.errors.are_remembered = true;
  made.errors.unknown_function = Status::invalid_function;
  made.contexts.are_implicit = true;
  made.contexts.are_shared_with_driver = true;
  made.memory.allocates_no_bytes = true;
  made.memory.types = {host, device, managed};
  made.memory.has_unregistered_type = true;
  made.copies.device_operand = runtime::DeclaredMemory::device_or_mapped;
  return made;
}

}  // namespace

constinit const Dialect cuda_dialect = cuda_driver;
constinit const Dialect cudart_dialect = cuda_runtime();
constinit const Dialect hip5_dialect = hip_of_rocm(5);
constinit const Dialect hip6_dialect = hip_of_rocm(6);
constinit const Dialect hip7_dialect = hip_of_rocm(7);

}  // namespace pitchwise::abi
