#include "kernels/forms/form.hpp"

namespace pitchwise::testing {

Reference lanewise(const Type& type, Reference reference) {
  if (type.lanes == 1) return reference;
  return [type, one_lane = std::move(reference)](const Case& in) {
    Wanted all = 0;
    for (unsigned i = 0; i < type.lanes; ++i) {
      const Wanted part = one_lane({type.lane(in.a, i), type.lane(in.b, i), type.lane(in.c, i)});
      const auto placed = [&](Bits bits) { return (bits & type.mask()) << (i * type.width); };
      all.bits |= placed(part.bits);
      all.open |= placed(part.open);
      all.fixed |= placed(part.fixed);
      all.ulps = std::max(all.ulps, part.ulps);
      all.error = std::max(all.error, part.error);
    }
    return all;
  };
}

std::vector<std::string> spellings(const std::vector<std::vector<std::string>>& choices) {
  std::vector<std::string> made{""};
  for (const auto& choice : choices) {
    std::vector<std::string> longer;
    for (const std::string& start : made) {
      for (const std::string& end : choice) longer.push_back(start + end);
    }
    made = std::move(longer);
  }
  return made;
}

bool has(std::string_view opcode, std::string_view part) {
  return fmt::format(".{}.", opcode).find(fmt::format(".{}.", part)) != std::string::npos;
}

}  // namespace pitchwise::testing
