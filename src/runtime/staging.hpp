// Sources that must be read before their call returns. They are packed into staging memory at once,
// and the copy later runs from there.
#pragma once

#include "base/function_ref.hpp"
#include "plan/region_list.hpp"

namespace pitchwise::runtime {

/// The entries of a batch. Its memory is scratch.
class StagedEntries {
 public:
  void reserve(std::size_t count) { regions_.reserve(count); }

  /// An entry that is `early` gets staged.
  void add(const plan::RegionRef& region, bool early) {
    regions_.push_back(region);
    if (!early || region.width == 0) return;
    early_.push_back(regions_.size() - 1);
    staging_bytes_ = staging_bytes_ + base::round_up(region.bytes(), alignment);
  }

  [[nodiscard]] std::size_t staging_bytes() const {
    return staging_bytes_.fits() ? staging_bytes_.value() : base::max_bytes;
  }

  /// Passes the copy of each early source into `staging` to `read`, and has its entry use that.
  void stage(plan::Address staging, base::FunctionRef<const plan::RegionRef&> read) {
    for (const std::size_t index : early_) {
      const plan::Staged staged = plan::stage_through(regions_[index], staging);
      read(staged.in);
      staging += base::round_up(regions_[index].bytes(), alignment);
      regions_.replace(index, staged.out);
    }
  }

  [[nodiscard]] const plan::RegionList& regions() const { return regions_; }

 private:
  /// The widest access of a GPU's kernel.
  static constexpr std::size_t alignment = 16;

  plan::RegionList regions_;
  base::ScratchVector<std::size_t> early_;
  base::Checked staging_bytes_ = 0;
};

}  // namespace pitchwise::runtime
