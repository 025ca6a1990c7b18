#include "abi/cuda/calls.hpp"

#include <dlfcn.h>
#include <execinfo.h>

#include "abi/common/arrays.hpp"
#include "abi/common/contexts.hpp"
#include "abi/common/devices.hpp"
#include "abi/common/launches.hpp"
#include "abi/common/libraries.hpp"
#include "abi/common/streams.hpp"
#include "runtime/lock.hpp"
#include "runtime/observer.hpp"

namespace pitchwise::abi::cuda {
namespace {

// NVIDIA's compilers ask for the tables too, but do their work without them.
bool is_called_by_compiler() {
  constexpr std::array compilers{"libnvrtc", "libnvJitLink", "libnvvm"};
  const runtime::Unlocked
      unlocked;  // a library's constructor holds the loader's lock, and may call us
  std::array<void*, 16> returns{};
  const auto count = static_cast<std::size_t>(backtrace(returns.data(), returns.size()));
  return std::ranges::any_of(std::span(returns).first(count), [&](const void* address) {
    Dl_info object{};
    if (dladdr(address, &object) == 0) return false;
    const std::string_view path = object.dli_fname;
    const std::string_view file = path.substr(path.rfind('/') + 1);
    return std::ranges::any_of(compilers, [&](const char* name) { return file.starts_with(name); });
  });
}

}  // namespace

Status get_export_table(const void** table) {
  if (table != nullptr) *table = nullptr;
  if (is_called_by_compiler()) return Status::not_supported;
  say_once("cuGetExportTable",
           "this program cannot run on the software device: it asks for NVIDIA's private tables "
           "(cuGetExportTable), which are not documented. The CUDA runtime (libcudart) does that, "
           "and so does all that is built on it, such as PyTorch, CuPy and programs from nvcc. "
           "Programs on the CUDA driver API or on HIP do not, nor do those that `pitchwise cc` has "
           "built.");
  if (const runtime::ApiCall* call = runtime::current_call()) {
    notify(&runtime::Observer::refused, *call,
           Error(ErrorCode::not_supported, "NVIDIA's private tables are not documented"));
  }
  return Status::not_supported;
}

void get_properties(Properties* properties, int device) {
  using namespace limits;
  device_at(device);
  required(properties, "the output") = {block_threads,  block,    grid,  shared_bytes,
                                        constant_bytes, warp,     pitch, registers,
                                        kilohertz,      alignment};
}

void create_context(Handle* context, unsigned flags, int device) {
  required(context, "the output");
  check_context_flags(flags);
  const auto made = std::make_shared<Context>(Context{.device = device_at(device), .flags = flags});
  *context = tables().contexts.add_owned(made);
  made->open();
  context_stack().push_back(made);
}

void create_context_v3(Handle* context, const void* affinities, int count, unsigned flags,
                       int device) {
  const ContextParameters parameters{affinities, count, nullptr};
  create_context_v4(context, &parameters, flags, device);
}

void create_context_v4(Handle* context, const ContextParameters* parameters, unsigned flags,
                       int device) {
  if (parameters != nullptr &&
      (parameters->numExecAffinityParams != 0 || parameters->cigParams != nullptr)) {
    refuse(Status::not_supported, "execution affinity and graphics contexts are not supported");
  }
  create_context(context, flags, device);
}

void destroy_context(Handle context) {
  if (context == 0) refuse(Status::invalid_value, "the context is null");
  const auto found = context_for(context);
  if (found->primary)
    refuse(Status::invalid_context, "a primary context is released, not destroyed");
  auto& stack = context_stack();
  if (!stack.empty() && stack.back() == found) stack.pop_back();
  tables().contexts.remove(context);
  found->close();
}

void attach_context(Handle* context, unsigned flags) {
  Handle& out = required(context, "the output");
  check_flags(flags, 0);
  ensure_open(current_context());
  ++current_context().attachments;
  out = current_context().handle;
}

void detach_context(Handle context) {
  if (context_for(context).get() != &current_context())
    refuse(Status::invalid_context, "only the current context can be detached");
  if (current_context().attachments == 0) return destroy_context(context);
  --current_context().attachments;
}

void check_block_shape(Handle function, int x, int y, int z) {
  function_for(function);
  if (x < 1 || y < 1 || z < 1)
    refuse(Status::invalid_value, "a block of {} x {} x {} has no threads", x, y, z);
}

void get_api_version(Handle context, unsigned* version) {
  context == 0 ? ensure_open(current_context()) : ensure_open(*context_for(context));
  required(version, "the output") = 3020;  // that of all contexts with 64-bit sizes
}

void get_stream_contexts(Handle stream, Handle* context, Handle* green_context) {
  Handle found = 0;
  get_stream_context(stream, &found);
  if (context != nullptr) *context = found;
  if (green_context != nullptr) *green_context = 0;
}

void launch_host_function_v2(Handle stream, void (*function)(void*), void* data, unsigned mode) {
  if (mode > 1)
    refuse(Status::invalid_value, "the mode ({}) is not blocking (0) or spinning (1)", mode);
  launch_host_function(stream, function, data);
}

void create_array_3d(Handle* array, const Array3dDescriptor* descriptor) {
  required(array, "the output");
  *array = runtime::arrays(runtime::Api::vendor)
               .add_owned(make_array(required(descriptor, "the descriptor")));
}

MaybeCopy copy_2d(const CUDA_MEMCPY2D* descriptor) { return described_copy(descriptor); }

MaybeCopy copy_3d(const CUDA_MEMCPY3D* descriptor) { return described_copy(descriptor); }

void copy_peer(Address dst, Handle dst_context, Address src, Handle src_context, std::size_t size,
               Handle stream) {
  submit_between(copy_on_device(dst, src, size), *context_for(src_context),
                 *context_for(dst_context), stream);
}

void copy_3d_peer(const CUDA_MEMCPY3D* descriptor, Handle stream) {
  CUDA_MEMCPY3D copy = required(descriptor, "the descriptor");
  // Host memory and arrays need no context.
  const auto take_context = [](void*& member) {
    const Handle handle = plan::address_of(std::exchange(member, nullptr));
    return context_for(handle != 0 ? handle : current_context().handle);
  };
  const auto source = take_context(copy.reserved0);
  const auto destination = take_context(copy.reserved1);
  submit_between(copy_3d(&copy), *source, *destination, stream);
}

void copy_batch_v2(const Address* dsts, const Address* srcs, const std::size_t* sizes,
                   std::size_t count, const CopyAttributes* attributes,
                   const std::size_t* attribute_starts, std::size_t attribute_count,
                   Handle stream) {
  copy_batch(dsts, srcs, sizes, count, attributes, attribute_starts, attribute_count, nullptr,
             stream);
}

void copy_3d_batch_v2(std::size_t count, const void* entries, unsigned long long flags,
                      Handle stream) {
  copy_3d_batch(count, entries, nullptr, flags, stream);
}

void copy_with_attributes(Address dst, Address src, std::size_t size,
                          const CopyAttributes* attributes, Handle stream) {
  const std::size_t start = 0;
  copy_batch_v2(&dst, &src, &size, 1, attributes, &start, 1, stream);
}

void copy_3d_with_attributes(const void* entry, unsigned long long flags, Handle stream) {
  copy_3d_batch_v2(1, entry, flags, stream);
}

Work old_kernel_work(const OldKernelNode* parameters) {
  const KernelNode whole{required(parameters, "the parameters"), 0, 0};
  return kernel_work(&whole);
}

Work kernel_work(const KernelNode* parameters) {
  const auto& [old, kernel, context] = required(parameters, "the parameters");
  const auto& [function, grid, block, shared_bytes, arguments, extra] = old;
  std::shared_ptr<runtime::Context> live;
  if (function == 0 && context != 0) {
    Context& given = *context_for(context);
    ensure_open(given);
    live = given.live;
  }
  return launch_work(
      {function != 0 ? function : kernel, {grid, block, shared_bytes}, arguments, extra}, live);
}

Work copy_3d_work(const CUDA_MEMCPY3D* descriptor) { return described_work(descriptor); }

Work any_work(const AnyNode* parameters) {
  return typed_work<FillNode, fill_work, KernelNode, kernel_work, CUDA_MEMCPY3D>(parameters);
}

void get_old_kernel_parameters(Handle node, OldKernelNode* parameters) {
  KernelNode whole{};
  get_kernel_parameters(node, &whole);
  required(parameters, "the output") = whole.old;
}

void get_kernel_parameters(Handle node, KernelNode* parameters) {
  const auto& [request, kernel, context] = launch_of_node(node);
  const auto& [grid, block, shared_bytes] = request.shape;
  required(parameters, "the output") = {
      {request.function, grid, block, static_cast<unsigned>(shared_bytes), request.arguments,
       nullptr},
      kernel,
      context};
}

void get_copy_parameters(Handle node, CUDA_MEMCPY3D* descriptor) {
  required(descriptor, "the output") = descriptor_for<CUDA_MEMCPY3D>(
      work_of_node(node, Work::Kind::copy), vendor::cuda::CU_MEMORYTYPE_UNIFIED);
}

void instantiate_with_parameters(Handle* executable, Handle graph,
                                 InstantiateParameters* parameters) {
  auto& [flags, stream, error_node, result] = required(parameters, "the parameters");
  instantiate_reporting(executable, graph, flags, stream, error_node, result);
}

void update_executable_v2(Handle executable, Handle graph, UpdateResult* result) {
  required(result, "the result") = {};
  update_executable(executable, graph, &result->errorNode, &result->result);
}

}  // namespace pitchwise::abi::cuda
