#include "backends/gpu/job.hpp"

#include "backends/gpu/tuning.hpp"

namespace pitchwise::gpu {
namespace {

// From the driver's pool, which takes it back; the staging pool would keep even a huge one for
// ever.
class Temporary {
 public:
  Temporary(std::size_t size, const Target& target, Lease& lease) : target_(target) {
    if (target.graph != nullptr) {
      start_ = lease.take(MemorySpace::device, size);
    } else {
      const RelaxedCaptureMode relaxed_capture;
      driver().cuMemAllocAsync(&start_, size, target.stream);
    }
  }
  ~Temporary() {
    if (target_.graph == nullptr) driver().cuMemFreeAsync.attempt(start_, target_.stream);
  }
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;

  [[nodiscard]] Address start() const { return start_; }

 private:
  const Target& target_;
  Address start_ = 0;
};

// The Method for all regions of a plan, if they are spans of like sizes, and all for the kernel.
// The larger a span is, the sooner it goes to the driver, so the largest decides.
std::optional<Method> method_for_all(const plan::BatchPlan& plan, plan::Shift shift, Route route,
                                     GpuOptions gpu_options) {
  std::size_t largest = 0;
  std::size_t bits = shift.src | shift.dst;
  std::uint32_t ranks = 0;
  for (const plan::RegionList::Head& head : plan.regions.heads()) {
    largest = std::max(largest, head.width);
    bits |= head.src | head.dst | head.width;
    ranks |= head.rank;
  }
  const std::size_t count = plan.regions.size();
  const plan::RegionRef widest{0, 0, largest, {}};
  if (count == 0 || ranks != 0 || largest / tuning::like_sizes > plan.stats.bytes / count ||
      !chooses_kernel(choose(widest, route, count, gpu_options))) {
    return std::nullopt;
  }
  const Method method = method_for(widest, bits);
  return method.items <= piece_items ? std::optional(method) : std::nullopt;
}

}  // namespace

unsigned sm_cap(GpuOptions gpu_options, std::size_t bytes, std::size_t bytes_over_link) {
  if (gpu_options.max_sms != 0) return gpu_options.max_sms;
  return 2 * bytes_over_link >= bytes ? tuning::link_sms : 0;
}

Job::Job(const plan::BatchPlan& plan, plan::Shift shift, const MemoryMap& memory_map,
         GpuOptions gpu_options)
    : table_(plan.regions.size()) {
  if (gpu_options.prefers_overlap) for_driver_.prefer_overlap();
  const std::optional<Route> common =
      memory_map.route_of_all ? memory_map.route_of_all : memory_map.route_of(plan, shift);
  if (const auto method =
          common ? method_for_all(plan, shift, *common, gpu_options) : std::nullopt) {
    table_.refer_to(plan.regions.heads(), shift, *method);
    max_sms_ = sm_cap(gpu_options, plan.stats.bytes,
                      common->has(MemorySpace::pinned) ? plan.stats.bytes : 0);
    return;
  }
  std::size_t bytes = 0;
  std::size_t bytes_over_link = 0;
  memory_map.for_each(plan, shift, [&](const plan::RegionRef& region, Route route) {
    if (chooses_kernel(choose(region, route, plan.regions.size(), gpu_options))) {
      table_.add_copy(region);
      bytes += region.bytes();
      if (route.has(MemorySpace::pinned)) bytes_over_link += region.bytes();
    } else {
      for_driver_.add(region);
      may_block_ |= route.has(MemorySpace::pageable) || (on_host(route.from) && on_host(route.to));
    }
  });
  max_sms_ = sm_cap(gpu_options, bytes, bytes_over_link);
}

Job::Job(const plan::RegionRef& region, std::string_view element, MemorySpace space,
         GpuOptions gpu_options)
    : max_sms_(
          sm_cap(gpu_options, region.bytes(), space == MemorySpace::pinned ? region.bytes() : 0)) {
  table_.add_fill(region, element);
}

Address Job::upload(const Target& target, Lease& lease) const {
  if (table_.words() <= many_words) return 0;
  return gpu::upload(
      table_.words() * sizeof(U64), [&](U64* words) { table_.write_to(words); }, target, lease);
}

void Job::submit(const Target& target, Address table, plan::Shift further) const {
  Header header = table_.header();
  header.table = table;
  header.src_shift = further.src;
  header.dst_shift = further.dst;
  // First, so that nothing has moved if the driver refuses its part.
  if (uses_driver()) for_driver_.submit(target, may_block_);
  if (!uses_kernel()) return;
  const Card::CopyKernels& kernels =
      table_.has_only_spans() ? target.card.copy_spans : target.card.copy_boxes;
  if (table != 0) {
    launch_copy(kernels.in_memory, header, max_sms_, target);
  } else if (table_.words() <= few_words) {
    launch_with_table<few_words>(kernels.few, target, header);
  } else {
    launch_with_table<many_words>(kernels.many, target, header);
  }
}

template <U32 Words>
void Job::launch_with_table(FunctionHandle kernel, const Target& target,
                            const Header& header) const {
  Parameters<Words> parameters{header, {}};
  table_.write_to(parameters.words);
  launch_copy(kernel, parameters.header, max_sms_, target);
}

void launch_copy(FunctionHandle kernel, Header& header, unsigned max_sms, const Target& target) {
  // Nothing says where a block runs, so only as many blocks keep a launch within so many SMs.
  const unsigned most =
      max_sms != 0 && max_sms < target.card.sms ? max_sms : target.card.sms * tuning::blocks_per_sm;
  launch(kernel, std::min(header.tasks(), most), block_threads, &header, target.stream);
}

Address upload(std::size_t bytes, base::FunctionRef<U64*> write, const Target& target,
               Lease& lease) {
  const Address on_host = lease.take(MemorySpace::pinned, bytes);
  const Address on_device = lease.take(MemorySpace::device, bytes);
  write(reinterpret_cast<U64*>(on_host));
  driver().cuMemcpyAsync(on_device, on_host, bytes, target.stream);
  return on_device;
}

void launch(FunctionHandle kernel, unsigned blocks, unsigned threads, void* parameter,
            StreamHandle stream) {
  driver().cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0, stream, &parameter, nullptr);
}

void submit_through_temporary(const plan::BatchPlan& plan, plan::Shift shift, MemoryMap memory_map,
                              GpuOptions gpu_options, const Target& target) {
  constexpr std::size_t alignment = 16;
  const std::size_t size = plan.stats.bytes + (alignment * plan.regions.size());
  Lease lease(target.card.staging_pool, target.stream, target.graph);
  const Temporary temporary(size, target, lease);
  memory_map.add({temporary.start(), temporary.start() + size, MemorySpace::device});

  memory_map.route_of_all.reset();
  plan::BatchPlan gather;
  plan::BatchPlan scatter;
  Address next = temporary.start();
  for (std::size_t index = 0; index < plan.regions.size(); ++index) {
    const plan::RegionRef region = shift(plan.regions[index]);
    const plan::Staged staged = plan::stage_through(region, next);
    gather.add(staged.in);
    scatter.add(staged.out);
    next += base::round_up(region.bytes(), alignment);
  }
  const Job first(gather, {}, memory_map, gpu_options);
  const Job second(scatter, {}, memory_map, gpu_options);
  const Address first_table = first.upload(target, lease);
  const Address second_table = second.upload(target, lease);
  first.submit(target, first_table);
  second.submit(target, second_table);
}

}  // namespace pitchwise::gpu
