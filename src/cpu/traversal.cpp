#include "cpu/traversal.hpp"

#include "cpu/cursor.hpp"
#include "cpu/passes.hpp"

namespace pitchwise::cpu {
namespace {

// Gives each stripe `each` consecutive cells, from cell `first` on.
template <std::size_t Stripes>
void run_stripes(const Pass& pass, Kernel kernel, std::size_t first, std::size_t each) {
  if (each == 0) return;
  const plan::Region& region = pass.region;
  std::array<Cursor, Stripes> cursors;
  for (std::size_t i = 0; i < Stripes; ++i) cursors[i].seek(region, first + (i * each));
  while (true) {
    std::array<Stripe, Stripes> stripes;
    std::size_t count = each;
    for (std::size_t i = 0; i < Stripes; ++i) {
      stripes[i] = cursors[i].stripe();
      count = std::min(count, cursors[i].left_on_first_axis(region));
    }
    kernel(stripes.data(), count, pass.cells);
    each -= count;
    if (each == 0) return;
    for (Cursor& cursor : cursors) cursor.advance(region, count);
  }
}

// Tells each call where the next will start, so that it can fetch ahead.
void run_looking_ahead(const Pass& pass, std::size_t first, std::size_t cells) {
  Cursor cursor;
  cursor.seek(pass.region, first);
  while (cells > 0) {
    const std::size_t count = std::min(cells, cursor.left_on_first_axis(pass.region));
    const Stripe own = cursor.stripe();
    cursor.advance(pass.region, count);
    const std::array stripes{own, cursor.stripe()};
    pass.kernel(stripes.data(), count, pass.cells);
    cells -= count;
  }
}

void run_share(const Pass& pass, Share share) {
  const std::size_t cells = pass.region.ref().rows();
  // Shares meet at multiples of the stripe count, so that only the last has cells left over.
  const auto boundary = [&](std::size_t part) {
    if (part == share.whole) return cells;
    return part == 0 ? 0 : base::scale(cells, part, share.whole) / pass.stripes * pass.stripes;
  };
  std::size_t at = boundary(share.begin);
  const std::size_t end = boundary(share.end);
  if (pass.method == Method::transpose) return run_looking_ahead(pass, at, end - at);
  if (pass.stripes == 1) return run_stripes<1>(pass, pass.kernel, at, end - at);

  const auto take = [&](std::size_t each) {
    run_stripes<stripe_count>(pass, pass.kernel, at, each);
    at += each * stripe_count;
  };
  // Stripes that start a multiple of the first axis apart all come to its end together, so no
  // kernel call is cut short.
  const std::size_t first_axis = pass.region[0].extent;
  take((end - at) / stripe_count / first_axis * first_axis);
  take((end - at) / stripe_count);
  run_stripes<1>(pass, pass.single_stripe, at, end - at);
}

}  // namespace

void run_outer_axes(Kernel kernel, const plan::RegionRef& region) {
  const plan::Axis& outer = region.axes.back();
  for (std::size_t step = 0; step < outer.extent; ++step) {
    run_row_kernel(kernel, region.at_step(step));
  }
}

void prefetch_rows(const plan::RegionRef& region) {
  if (region.axes.size() > 1) {
    for (std::size_t step = 0; step < region.axes.back().extent; ++step) {
      prefetch_rows(region.at_step(step));
    }
    return;
  }
  const plan::Axis rows = region.axes.empty() ? plan::Axis{1, 0, 0} : region.axes.front();
  for (std::size_t row = 0; row < rows.extent; ++row) {
    const Stripe stripe = stripe_at(plan::stepped(region.src, row, rows.src),
                                    plan::stepped(region.dst, row, rows.dst));
    __builtin_prefetch(stripe.src);
    __builtin_prefetch(stripe.dst);
    __builtin_prefetch(stripe.src + region.width - 1);
    __builtin_prefetch(stripe.dst + region.width - 1);
  }
}

void copy_share(plan::RegionRef region, Share share, CacheMode mode, const Config& config) {
  for_each_pass(region, mode, config, [&](const Pass& pass) { run_share(pass, share); });
}

}  // namespace pitchwise::cpu
