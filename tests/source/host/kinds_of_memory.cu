// Faults in the use of virtual memory, graphs' allocations, textures, and the heap of kernels.
#include <cuda.h>

#include "cases.cuh"

constexpr size_t granule = 2 << 20;

__global__ void write_ints(int* out) { out[threadIdx.x] = threadIdx.x; }
__global__ void read_ints(int* out, const int* in) { out[threadIdx.x] = in[threadIdx.x] + 1; }
__global__ void pass_on(int* out, int* own, const int* same, bool waits) {
  own[threadIdx.x] = threadIdx.x;
  if (waits) __syncthreads();
  out[threadIdx.x] = same[(threadIdx.x + 40) % 64];
}

void exit_if_failed() {
  if (cudaDeviceSynchronize() != cudaSuccess) exit(0);
}

// Two granules of addresses. They show one memory twice, or one each.
struct Mapped {
  explicit Mapped(bool shows_one_twice) {
    OK(cuMemAddressReserve(&start, 2 * granule, 0, 0, 0));
    map(shows_one_twice);
  }
  ~Mapped() {
    cudaDeviceSynchronize();
    if (is_mapped) unmap();
    OK(cuMemAddressFree(start, 2 * granule));
  }

  void map(bool shows_one_twice) {
    CUmemAllocationProp properties = {};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
    CUmemGenericAllocationHandle memory[2];
    for (int half = 0; half < 2; ++half) {
      OK(cuMemCreate(&memory[half], granule, &properties, 0));
      OK(cuMemMap(start + half * granule, granule, 0, memory[shows_one_twice ? 0 : half], 0));
    }
    for (const auto each : memory) OK(cuMemRelease(each));
    const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    OK(cuMemSetAccess(start, 2 * granule, &access, 1));
    is_mapped = true;
  }
  void unmap() {
    OK(cuMemUnmap(start, 2 * granule));
    is_mapped = false;
  }
  int* half(int which) const { return (int*)(start + which * granule); }

  CUdeviceptr start = 0;
  bool is_mapped = false;
};

void streams_and_two_mappings() {
  const Mapped range(!mended);
  OK(cudaMemsetAsync(range.half(0), 0, 256, stream));
  write_ints<<<1, 64, 0, other>>>(range.half(1));
}

void threads_and_two_mappings() {
  const Mapped range(true);
  OK(cudaMemset(range.half(0), 0, 256));
  pass_on<<<1, 64>>>(device_ints(64), range.half(0), range.half(1), mended);
}

void written_through_the_other_mapping() {
  const Mapped range(mended);
  write_ints<<<1, 64>>>(range.half(0));
  read_ints<<<1, 64>>>(device_ints(64), range.half(1));
}

void fill_across_two_mappings() {
  const Mapped range(false);
  OK(cudaMemsetAsync(range.half(1) - 64, 0, 512, stream));
  write_ints<<<1, 64, 0, mended ? stream : other>>>(range.half(1));
}

// The kernel may or may not have run by then, so this cannot tell whether the device will fail.
void unmapped_under_a_kernel() {
  Mapped range(false);
  write_ints<<<1, 64, 0, stream>>>(range.half(1));
  if (mended) OK(cudaStreamSynchronize(stream));
  range.unmap();
  exit_if_failed();
}

template <class Work>
cudaGraphExec_t captured(const Work& work) {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  work();
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph, 0));
  return executable;
}

void graph_on_new_memory() {
  Mapped range(false);
  int* out = device_ints(64);
  const cudaGraphExec_t graph =
      captured([&] { read_ints<<<1, 64, 0, stream>>>(out, range.half(0)); });
  for (int round = 0; round < 2; ++round) {
    if (round == 0 || mended) write_ints<<<1, 64, 0, stream>>>(range.half(0));
    OK(cudaGraphLaunch(graph, stream));
    OK(cudaStreamSynchronize(stream));
    range.unmap();
    range.map(false);
  }
}

void graph_frees_beside_a_branch() {
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  const auto order = [&](cudaStream_t first, cudaStream_t then) {
    OK(cudaEventRecord(event, first));
    OK(cudaStreamWaitEvent(then, event));
  };
  const cudaGraphExec_t graph = captured([&] {
    int* scratch;
    OK(cudaMallocAsync(&scratch, 256, stream));
    order(stream, other);
    write_ints<<<1, 64, 0, other>>>(scratch);
    if (mended) order(other, stream);
    OK(cudaFreeAsync(scratch, stream));
    order(other, stream);
  });
  for (int launch = 0; launch < 3; ++launch) OK(cudaGraphLaunch(graph, stream));
}

void used_before_the_graph() {
  int* result;
  const cudaGraphExec_t graph = captured([&] { OK(cudaMallocAsync(&result, 256, stream)); });
  if (mended) OK(cudaGraphLaunch(graph, stream));
  OK(cudaMemsetAsync(result, 0, 256, stream));
  if (mended) OK(cudaFreeAsync(result, stream));
}

__global__ void sample(float* out, cudaTextureObject_t texture, float y) {
  out[threadIdx.x] = tex2D<float>(texture, threadIdx.x + 0.5f, y);
}
__global__ void paint(cudaSurfaceObject_t surface, int step) {
  surf2Dwrite((unsigned char)threadIdx.x, surface, threadIdx.x * step, 0);
}

// Two rows of 32 bytes.
struct Picture {
  Picture() {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
    cudaResourceDesc resource = {};
    OK(cudaMallocArray(&array, &format, 32, 2, cudaArraySurfaceLoadStore));
    resource.res.array.array = array;
    cudaTextureDesc mode = {};
    mode.filterMode = cudaFilterModeLinear;
    mode.readMode = cudaReadModeNormalizedFloat;
    OK(cudaCreateTextureObject(&texture, &resource, &mode, nullptr));
    OK(cudaCreateSurfaceObject(&surface, &resource));
  }

  cudaArray_t array;
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  float* out = (float*)device_ints(32);
};

void texture_beside_its_writer() {
  const Picture picture;
  paint<<<1, 32>>>(picture.surface, 1);
  OK(cudaDeviceSynchronize());
  paint<<<1, 32, 0, stream>>>(picture.surface, 1);
  sample<<<1, 32, 0, mended ? stream : other>>>(picture.out, picture.texture, 0.5f);
}

void unwritten_texels() {
  const Picture picture;
  paint<<<1, 32>>>(picture.surface, 1);
  sample<<<1, 32>>>(picture.out, picture.texture, mended ? 0.5f : 0.75f);
}

void texture_of_a_freed_array() {
  const Picture picture;
  paint<<<1, 32>>>(picture.surface, 1);
  if (!mended) OK(cudaFreeArray(picture.array));
  sample<<<1, 32>>>(picture.out, picture.texture, 0.5f);
}

void destroyed_texture() {
  const Picture picture;
  paint<<<1, 32>>>(picture.surface, 1);
  OK(cudaDeviceSynchronize());
  if (!mended) OK(cudaDestroyTextureObject(picture.texture));
  sample<<<1, 32>>>(picture.out, picture.texture, 0.5f);
  exit_if_failed();
}

void outside_a_surface() {
  paint<<<1, 32>>>(Picture().surface, mended ? 1 : 4);
  exit_if_failed();
}

__global__ void allocate(int** out, int count) {
  out[threadIdx.x] = (int*)malloc(count * sizeof(int));
}
__global__ void set(int** blocks, int index) { blocks[threadIdx.x][index] = 1; }
__global__ void add(int** blocks, int index) { blocks[threadIdx.x][index] += 1; }
__global__ void release(int** blocks) { free(blocks[threadIdx.x]); }

int** blocks_of(int count) {
  int** blocks = (int**)device_ints(64);
  allocate<<<1, 32>>>(blocks, count);
  return blocks;
}

void past_a_block() { set<<<1, 32>>>(blocks_of(mended ? 5 : 4), 4); }

void unwritten_block() {
  int** blocks = blocks_of(4);
  set<<<1, 32>>>(blocks, 1);
  add<<<1, 32>>>(blocks, mended ? 1 : 2);
}

void freed_block() {
  int** blocks = blocks_of(4);
  if (!mended) release<<<1, 32>>>(blocks);
  set<<<1, 32>>>(blocks, 0);
}

void freed_twice() {
  int** blocks = blocks_of(4);
  for (int turn = mended; turn < 2; ++turn) release<<<1, 32>>>(blocks);
  exit_if_failed();
}

__global__ void use_scratch(int* out, int count) {
  volatile int* scratch = (int*)malloc(count * sizeof(int));
  *scratch = threadIdx.x;
  out[threadIdx.x] = *scratch;
  free((int*)scratch);
}

// The small heap soon runs out of fresh addresses.
void reused_blocks() {
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 20));
  int* out[] = {device_ints(64), device_ints(64)};
  for (int turn = 0; turn < (mended ? 4 : 200); ++turn)
    use_scratch<<<1, 64, 0, turn % 2 ? stream : other>>>(out[turn % 2], 1024);
}

void full_queue() {
  int* gate = pinned_zeros(1);
  int* memory = device_ints(1);
  OK(cuStreamWaitValue32(stream, (CUdeviceptr)gate, 1, CU_STREAM_WAIT_VALUE_GEQ));
  for (int count = 0; count < (mended ? 900 : 1100); ++count)
    OK(cudaMemsetAsync(memory, 0, 4, stream));
  __atomic_store_n(gate, 1, __ATOMIC_SEQ_CST);
}

int main(int count, char** arguments) {
  return run_case(
      count, arguments,
      {CASE(streams_and_two_mappings), CASE(threads_and_two_mappings),
       CASE(written_through_the_other_mapping), CASE(fill_across_two_mappings),
       CASE(unmapped_under_a_kernel), CASE(graph_on_new_memory), CASE(graph_frees_beside_a_branch),
       CASE(used_before_the_graph), CASE(texture_beside_its_writer), CASE(unwritten_texels),
       CASE(texture_of_a_freed_array), CASE(destroyed_texture), CASE(outside_a_surface),
       CASE(past_a_block), CASE(unwritten_block), CASE(freed_block), CASE(freed_twice),
       CASE(reused_blocks), CASE(full_queue)});
}
