#include "backends/gpu/job.hpp"

#include "backends/gpu/tuning.hpp"

namespace pitchwise::gpu {
namespace {

// From the driver's pool, which takes it back; the stock would keep even a huge one for ever.
class Temporary {
 public:
  Temporary(std::size_t size, const Target& target, Lease& lease) : target_(target) {
    if (target.graph != nullptr) {
      start_ = lease.take(Place::device, size);
    } else {
      const BesideCaptures beside_captures;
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

}  // namespace

unsigned sm_cap(Steering steering, std::size_t bytes, std::size_t bytes_over_link) {
  if (steering.max_sms != 0) return steering.max_sms;
  return 2 * bytes_over_link >= bytes ? tuning::link_sms : 0;
}

Job::Job(const plan::BatchPlan& plan, plan::Shift shift, const Places& places, Steering steering) {
  std::size_t bytes = 0;
  std::size_t bytes_over_link = 0;
  places.for_each(plan, shift, [&](const plan::RegionRef& region, Route route) {
    if (chooses_kernel(choose(region, route, plan.regions.size(), steering))) {
      table_.add_copy(region);
      bytes += region.bytes();
      if (route.has(Place::pinned)) bytes_over_link += region.bytes();
    } else {
      for_driver_.add(region);
      may_block_ |= route.has(Place::pageable) || (on_host(route.from) && on_host(route.to));
    }
  });
  max_sms_ = sm_cap(steering, bytes, bytes_over_link);
}

Job::Job(const plan::RegionRef& region, std::string_view element, Place place, Steering steering)
    : max_sms_(sm_cap(steering, region.bytes(), place == Place::pinned ? region.bytes() : 0)) {
  table_.add_fill(region, element);
}

Address Job::upload(const Target& target, Lease& lease) const {
  if (table_.words() <= many_words) return 0;
  const std::size_t bytes = table_.words() * sizeof(U64);
  const Address on_host = lease.take(Place::pinned, bytes);
  const Address on_device = lease.take(Place::device, bytes);
  table_.write_to(reinterpret_cast<U64*>(on_host));
  driver().cuMemcpyAsync(on_device, on_host, bytes, target.stream);
  return on_device;
}

void Job::submit(const Target& target, Address table, plan::Shift further) const {
  Header header = table_.header();
  header.table = table;
  header.src_shift = further.src;
  header.dst_shift = further.dst;
  // First, so that nothing has moved if the driver refuses its part.
  if (uses_driver()) for_driver_.submit(target, may_block_);
  if (!uses_kernel()) return;
  if (table != 0 || table_.words() <= few_words) {
    launch<few_words>(target.card.copy_few, target, header);
  } else {
    launch<many_words>(target.card.copy_many, target, header);
  }
}

template <U32 Words>
void Job::launch(FunctionHandle kernel, const Target& target, const Header& header) const {
  Parameters<Words> parameters{header, {}};
  if (header.table == 0) table_.write_to(parameters.words);
  // Nothing says where a block runs, so only as many blocks keep a launch within so many SMs.
  const unsigned most = max_sms_ != 0 && max_sms_ < target.card.sms
                            ? max_sms_
                            : target.card.sms * tuning::blocks_per_sm;
  gpu::launch(kernel, std::min(header.tasks(), most), block_threads, &parameters, target.stream);
}

void launch(FunctionHandle kernel, unsigned blocks, unsigned threads, void* parameter,
            StreamHandle stream) {
  driver().cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0, stream, &parameter, nullptr);
}

void submit_through_temporary(const plan::BatchPlan& plan, plan::Shift shift, Places places,
                              Steering steering, const Target& target) {
  constexpr std::size_t alignment = 16;
  const std::size_t size = plan.survey.bytes + (alignment * plan.regions.size());
  Lease lease(target.card.stock, target.stream, target.graph);
  const Temporary temporary(size, target, lease);
  places.add({temporary.start(), temporary.start() + size, Place::device});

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
  const Job first(gather, {}, places, steering);
  const Job second(scatter, {}, places, steering);
  const Address first_table = first.upload(target, lease);
  const Address second_table = second.upload(target, lease);
  first.submit(target, first_table);
  second.submit(target, second_table);
}

}  // namespace pitchwise::gpu
