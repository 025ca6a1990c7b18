#include "api/views.hpp"

#include "base/error.hpp"
#include "plan/overlap.hpp"

namespace pitchwise::api {
namespace {

using base::fail;

[[noreturn, gnu::cold]] void refuse_address(const View& view, const char* name) {
  if (view.data() == nullptr) {
    fail(ErrorCode::invalid_value, "{}.data is null, but its shape is {}", name,
         show(view.shape()));
  }
  fail(ErrorCode::overflow, "{} at {}, with shape {} and strides {}, leaves the address space",
       name, view.data(), show(view.shape()), show(view.strides()));
}

// A view's span is limited on construction, so its bounds wrap at most once.
inline void check_address(const View& view, plan::Bounds bounds, const char* name) {
  if (view.data() == nullptr || bounds.high <= bounds.low) refuse_address(view, name);
}

[[gnu::noinline]] void check_self_overlap(plan::RegionRef region, const View& to) {
  const plan::Overlap overlap = plan::self_overlap(region);
  if (overlap == plan::Overlap::no) return;
  const bool certain = overlap == plan::Overlap::yes;
  fail(certain ? ErrorCode::overlap : ErrorCode::not_supported,
       "the destination {}: to.strides are {} for shape {} and {}-byte elements",
       certain ? "overlaps itself" : "interleaves too intricately to be shown free of overlap",
       show(to.strides()), show(to.shape()), to.element_size());
}

[[noreturn, gnu::cold]] void refuse_pair(const View& from, const View& to) {
  if (to.read_only()) fail(ErrorCode::invalid_value, "to is a view of const data");
  if (from.element_size() != to.element_size()) {
    fail(ErrorCode::invalid_value, "from has {}-byte elements, but to has {}-byte elements",
         from.element_size(), to.element_size());
  }
  fail(ErrorCode::invalid_value, "from has shape {}, but to has shape {}", show(from.shape()),
       show(to.shape()));
}

plan::Region lower_pair(const View& from, const View& to) {
  if (to.read_only() || from.element_size() != to.element_size() || from.rank() != to.rank()) {
    refuse_pair(from, to);
  }
  plan::Region region(plan::address_of(from.data()), plan::address_of(to.data()),
                      to.element_size());
  bool empty = false;
  for (std::size_t axis = to.rank(); axis-- > 0;) {
    const std::size_t extent = to.shape()[axis];
    if (from.shape()[axis] != extent) refuse_pair(from, to);
    empty |= extent == 0;
    region.push({extent, from.strides()[axis], to.strides()[axis]});
  }
  if (empty) {
    region = {};
    return region;
  }
  region.fold();
  check_address(to, region.ref().bounds(plan::Side::destination), "to");
  check_address(from, region.ref().bounds(plan::Side::source), "from");
  if (!plan::nests(region)) check_self_overlap(region, to);
  return region;
}

}  // namespace

plan::Region lower(const Copy& ends) { return lower_pair(ends.from, ends.to); }

plan::Region lower_fill(const View& to, const void* value, std::size_t size) {
  if (value == nullptr) fail(ErrorCode::invalid_value, "value is null");
  if (size != to.element_size()) {
    fail(ErrorCode::invalid_value, "value has {} bytes, but to has {}-byte elements", size,
         to.element_size());
  }
  return lower_pair(to, to);
}

plan::Region lower_source(const View& from) {
  plan::Region region(plan::address_of(from.data()), plan::address_of(from.data()),
                      from.element_size());
  for (std::size_t axis = from.rank(); axis-- > 0;) {
    region.push({from.shape()[axis], from.strides()[axis], from.strides()[axis]});
  }
  check_address(from, region.ref().bounds(plan::Side::source), "from");
  region.fold();
  return region;
}

plan::Bounds bounds_of(const View& view) {
  plan::Region region(plan::address_of(view.data()), 0, view.element_size());
  for (std::size_t axis = 0; axis < view.rank(); ++axis) {
    if (view.shape()[axis] == 0) return {0, 0};
    region.push({view.shape()[axis], view.strides()[axis], 0});
  }
  return region.ref().bounds(plan::Side::source);
}

}  // namespace pitchwise::api
