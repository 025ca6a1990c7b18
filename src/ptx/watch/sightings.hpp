// The defects of a launch, as they are noted while it runs.
#pragma once

#include <map>

#include "ptx/compile/kernel.hpp"

namespace pitchwise::ptx {

/// A base::Defect without its words.
struct Sighting {
  struct Party {
    const Instruction* instruction = nullptr;
    /// Numbers, which count along x first.
    std::uint64_t block = 0;
    std::uint32_t thread = 0;
  };

  base::Defect::Kind kind;
  Party first;
  /// Its instruction is null if there is none.
  Party second = {};
  /// Of the last party's access: an address, or an offset in the block's or the thread's own
  /// memory. But in local memory it counts from the access's variable, if it has one.
  Space space = Space::global;
  std::int64_t offset = 0;
  std::uint32_t mask = 0;
};

class Sightings {
 public:
  /// Of those with one kind and pair of instructions, it keeps one from the earliest blocks. It
  /// prefers one between two blocks, which a barrier would not mend.
  void add(const Sighting& sighting);
  void absorb(const Sightings& other);

  /// Errors come first. Those that only follow from others are left out.
  [[nodiscard]] std::vector<base::Defect> defects(const CompiledKernel& kernel,
                                                  const BlockInfo& launch) const;

 private:
  std::map<std::tuple<base::Defect::Kind, const Instruction*, const Instruction*>, Sighting> all_;
};

base::AccessSite site_of(const CompiledKernel& kernel, const Instruction& instruction);

}  // namespace pitchwise::ptx
