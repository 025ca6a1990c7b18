#include "plan.hpp"

namespace binding {
namespace {

nb::handle checked_pair(nb::handle pair) {
  check_is_pair(pair, "bases");
  return pair;
}

// Within a base that has gaps, a view might lie in them, and so in another array's memory later.
void check_cut_from(const Array& part, const Array& base) {
  const std::span inner = part.layout().span();
  const std::span outer = base.layout().span();
  if (inner.empty() ||
      (part.layout().data == base.layout().data && part.layout().is_like(base.layout())))
    return;
  std::size_t distinct_bytes = base.layout().bytes();
  for (std::size_t axis = 0; axis < base.rank() && distinct_bytes > 0; ++axis) {
    if (base.layout().strides[axis] == 0)
      distinct_bytes /= static_cast<std::size_t>(base.layout().shape[axis]);
  }
  if (outer.size() > distinct_bytes) {
    fail(PyExc_ValueError, "{} has gaps, so {} cannot be cut from it", base.name(), part.name());
  }
  if (std::less()(inner.data(), outer.data()) ||
      std::less()(std::to_address(outer.end()), std::to_address(inner.end()))) {
    fail(PyExc_ValueError, "{} does not lie within {}", part.name(), base.name());
  }
}

void check_alike(const Array& given, const Array& own) {
  if (given.dtype() != own.dtype()) {
    fail(PyExc_TypeError, "{} has dtype {}, but the plan was made for {}", given.name(),
         given.dtype(), own.dtype());
  }
  if (!given.layout().is_like(own.layout())) {
    fail(PyExc_ValueError, "{} has shape {} and strides {}, but the plan was made for {} and {}",
         given.name(), given.shape(), tuple_of(given.layout().strides), own.shape(),
         tuple_of(own.layout().strides));
  }
}

}  // namespace

BaseArrays::BaseArrays(nb::handle pair, Dispatcher& dispatcher)
    : dst(nb::object(checked_pair(pair)[0]), {"bases", {}, 0}, dispatcher),
      src(nb::object(pair[1]), {"bases", {}, 1}, dispatcher) {}

HeldPlan::HeldPlan(nb::handle pairs, nb::handle bases, bool broadcasts)
    : pairs_(pairs, broadcasts, dispatcher_) {
  pairs_.check_sources_are_live();
  if (!bases.is_none()) {
    bases_.emplace(bases, dispatcher_);
    for (const Pair& pair : pairs_.all()) {
      check_cut_from(pair.dst, bases_->dst);
      check_cut_from(pair.src, bases_->src);
    }
  }
  const auto [dst, src] = own_bases();
  const bool can_move =
      dst != nullptr && dst->layout().data != nullptr && src->layout().data != nullptr;
  plan_ = can_move ? pitchwise::Plan(pairs_.batch(), {src->layout().data, dst->layout().data})
                   : pitchwise::Plan(pairs_.batch());
}

std::pair<const Array*, const Array*> HeldPlan::own_bases() const {
  if (bases_) return {&bases_->dst, &bases_->src};
  if (pairs_.all().size() == 1) return {&pairs_.all()[0].dst, &pairs_.all()[0].src};
  return {};
}

void HeldPlan::run(nb::handle bases, nb::handle stream) const {
  if (bases.is_none()) {
    if (pairs_.empty()) return;
    return dispatcher_.run(stream, pairs_.bytes(),
                           [&](const auto& executor) { executor.copy(plan_); });
  }
  const auto [dst, src] = own_bases();
  if (dst == nullptr) {
    fail(PyExc_ValueError, "a plan of {} pairs runs on other bases only if it was made with some",
         pairs_.all().size());
  }
  Dispatcher dispatcher(stream);
  const BaseArrays given(bases, dispatcher);
  given.dst.check_writable();
  check_alike(given.dst, *dst);
  check_alike(given.src, *src);
  if (pairs_.bytes() == 0) return;
  dispatcher.run(stream, pairs_.bytes(), [&](const auto& executor) {
    executor.copy(plan_, pitchwise::Bases{given.src.layout().data, given.dst.layout().data});
  });
}

}  // namespace binding
