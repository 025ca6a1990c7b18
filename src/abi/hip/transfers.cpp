#include "abi/hip/transfers.hpp"

#include "abi/common/descriptors.hpp"

namespace pitchwise::abi::hip {

MaybeCopy driver_copy_2d(const void* descriptor) {
  return dialect().copies.have_32_bit_descriptors
             ? described_copy(static_cast<const vendor::hip5::hip_Memcpy2D*>(descriptor))
             : described_copy(static_cast<const vendor::hip::hip_Memcpy2D*>(descriptor));
}

MaybeCopy driver_copy_3d(const void* descriptor) {
  return dialect().copies.have_32_bit_descriptors
             ? described_copy(static_cast<const vendor::hip5::HIP_MEMCPY3D*>(descriptor))
             : described_copy(static_cast<const vendor::hip::HIP_MEMCPY3D*>(descriptor));
}

void copy_with_stream(Address dst, Address src, std::size_t size, hipMemcpyKind kind,
                      Handle stream) {
  submit_and_wait(copy_1d(dst, src, size, kind), stream);
}

Work driver_copy_work(const void* descriptor) {
  return dialect().copies.have_32_bit_descriptors
             ? described_work(static_cast<const vendor::hip5::HIP_MEMCPY3D*>(descriptor))
             : described_work(static_cast<const vendor::hip::HIP_MEMCPY3D*>(descriptor));
}

Work memset_work(const MemsetNode* parameters) {
  const MemsetNode& set = required(parameters, "the parameters");
  const FillNode fill{set.dst, set.pitch, set.value, set.elementSize, set.width, set.height};
  return fill_work(&fill);
}

Work any_work(const AnyNode* parameters) {
  return typed_work<MemsetNode, memset_work, KernelNode, kernel_work, hipMemcpy3DParms>(parameters);
}

// ROCm 5 lacks this call.
void get_driver_copy_parameters(Handle node, void* descriptor) {
  using vendor::hip::HIP_MEMCPY3D;
  required(static_cast<HIP_MEMCPY3D*>(descriptor), "the output") = descriptor_for<HIP_MEMCPY3D>(
      work_of_node(node, Work::Kind::copy), vendor::hip::hipMemoryTypeUnified);
}

void get_memset_parameters(Handle node, MemsetNode* parameters) {
  FillNode fill{};
  get_fill_parameters(node, &fill);
  required(parameters, "the output") = {fill.dst,   fill.elementSize, fill.height,
                                        fill.pitch, fill.value,       fill.width};
}

void instantiate_with_parameters(Handle* executable, Handle graph,
                                 InstantiateParameters* parameters) {
  auto& [error_node, flags, result, stream] = required(parameters, "the parameters");
  instantiate_reporting(executable, graph, flags, stream, error_node, result);
}

}  // namespace pitchwise::abi::hip
