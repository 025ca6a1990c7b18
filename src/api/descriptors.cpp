#include "api/descriptors.hpp"

#include "cpu/engine.hpp"
#include "rules/descriptors.hpp"

namespace pitchwise {
namespace api {
namespace {

// Calls visit<T>(name) for the struct that has this layout.
template <class Visit>
decltype(auto) with_struct(detail::Layout layout, const Visit& visit) {
  using enum detail::Layout;
  using namespace vendor;
  switch (layout) {
    case cuda_2d:
      return visit.template operator()<cuda::CUDA_MEMCPY2D>("CUDA_MEMCPY2D");
    case cuda_3d:
      return visit.template operator()<cuda::CUDA_MEMCPY3D>("CUDA_MEMCPY3D");
    case cuda_batch_op:
      return visit.template operator()<cuda::CUDA_MEMCPY3D_BATCH_OP>("CUDA_MEMCPY3D_BATCH_OP");
    case hip_2d:
      return visit.template operator()<hip::hip_Memcpy2D>("hip_Memcpy2D");
    case hip_3d:
      return visit.template operator()<hip::HIP_MEMCPY3D>("HIP_MEMCPY3D");
    case hip_3d_parms:
      return visit.template operator()<hip::hipMemcpy3DParms>("hipMemcpy3DParms");
    case hip_batch_op:
      return visit.template operator()<hip::hipMemcpy3DBatchOp>("hipMemcpy3DBatchOp");
    case hip5_2d:
      return visit.template operator()<hip5::hip_Memcpy2D>("hip_Memcpy2D");
    case hip5_3d:
      return visit.template operator()<hip5::HIP_MEMCPY3D>("HIP_MEMCPY3D");
    case none:
      break;
  }
  base::fail(ErrorCode::not_supported, "descriptor layout {} is unknown to this release",
             static_cast<int>(layout));
}

}  // namespace

plan::Region lower(detail::Layout layout, const void* descriptor) {
  return with_struct(layout, [&]<class T>(const char*) {
    return rules::lower(rules::element_of<T>(descriptor, 0));
  });
}

runtime::BatchBuilder lower_on_device(detail::Layout layout, const void* descriptors,
                                      std::size_t count, runtime::AllocationLookup& lookup) {
  return with_struct(layout, [&]<class T>(const char*) {
    return rules::lower_batch<T>(descriptors, count, lookup);
  });
}

}  // namespace api

[[gnu::flatten]] void detail::copy_descriptor(Layout layout, const void* descriptor) {
  api::with_struct(layout, [&]<class T>(const char* name) {
    base::for_operation(name,
                        [&] { cpu::copy(rules::lower(rules::element_of<T>(descriptor, 0))); });
  });
}

void detail::copy_descriptors(Layout layout, const void* descriptors, std::size_t count) {
  api::with_struct(layout, [&]<class T>(const char* name) {
    base::for_operation(name, [&] {
      rules::check_array(descriptors, "the list of descriptors", count);
      cpu::copy(plan::plan_batch(
          count,
          [&](std::size_t index) { return rules::lower(rules::element_of<T>(descriptors, index)); },
          cpu::helpers()));
    });
  });
}

void detail::copy_spans(const void* dsts, const void* srcs, const std::size_t* sizes,
                        std::size_t count) {
  base::for_operation("copy_batch", [&] {
    rules::check_array(dsts, "dsts", count);
    rules::check_array(srcs, "srcs", count);
    rules::check_array(sizes, "sizes", count);
    cpu::copy(plan::plan_batch(
        count,
        [&](std::size_t index) {
          return rules::lower_span(rules::element_of<plan::Address>(dsts, index),
                                   rules::element_of<plan::Address>(srcs, index), sizes[index]);
        },
        cpu::helpers()));
  });
}

}  // namespace pitchwise
