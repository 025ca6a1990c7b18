// The video instructions, after the ISA's pseudocode.
#include "kernels/forms/form.hpp"

namespace pitchwise::testing {
namespace {

struct VideoTypes {
  bool d;
  bool a;
  bool b;

  [[nodiscard]] std::string text(std::string_view operation) const {
    const auto name = [](bool is_signed) { return is_signed ? ".s32" : ".u32"; };
    return fmt::format("{}{}{}", operation.starts_with("set") ? "" : name(d), name(a), name(b));
  }
};

constexpr VideoTypes video_types[] = {
    {false, false, false}, {true, true, true}, {true, false, true}, {false, true, false}};

Wide part_of(Bits word, unsigned index, unsigned width, bool is_signed) {
  const Wide value = word >> (index * width) & ((Bits{1} << width) - 1);
  return is_signed && value >> (width - 1) != 0 ? value - (Wide{1} << width) : value;
}

Wide within(Wide value, unsigned width, bool is_signed) {
  const Wide size = Wide{1} << width;
  return is_signed ? std::clamp(value, -size / 2, (size / 2) - 1)
                   : std::clamp<Wide>(value, 0, size - 1);
}

Bits with_part(Bits word, unsigned index, unsigned width, Wide value) {
  const Bits mask = ((Bits{1} << width) - 1) << (index * width);
  return (word & ~mask) | (static_cast<Bits>(value) << (index * width) & mask);
}

struct VideoOperation {
  std::string name;
  std::string mode;
  Wide (*apply)(Wide a, Wide b);
};

std::vector<VideoOperation> video_operations() {
  return {{"add", "", [](Wide a, Wide b) { return a + b; }},
          {"sub", "", [](Wide a, Wide b) { return a - b; }},
          {"absdiff", "", [](Wide a, Wide b) { return a < b ? b - a : a - b; }},
          {"min", "", [](Wide a, Wide b) { return std::min(a, b); }},
          {"max", "", [](Wide a, Wide b) { return std::max(a, b); }},
          {"set", ".lt", [](Wide a, Wide b) { return Wide{a < b}; }},
          {"set", ".ge", [](Wide a, Wide b) { return Wide{a >= b}; }},
          {"set", ".ne", [](Wide a, Wide b) { return Wide{a != b}; }},
          {"avrg", "", [](Wide a, Wide b) { return ((a + b) / 2) + ((a + b) % 2); }},
          {"shr", ".clamp", [](Wide a, Wide b) { return a >> std::min<Wide>(b, 32); }},
          {"shl", ".wrap",
           [](Wide a, Wide b) { return part_of(static_cast<Bits>(a) << (b % 32), 0, 34, true); }}};
}

void scalar_video(Forms& forms, const VideoOperation& operation, VideoTypes types) {
  const bool is_set = operation.name == "set";
  types.d &= !is_set;
  const auto add = [&](bool saturates, const char* rest, Reference reference) {
    forms
        .add(fmt::format("v{}{}{}{}{};", operation.name, types.text(operation.name),
                         saturates && !is_set ? ".sat" : "", operation.mode, rest),
             {u32, u32, u32})
        .gives(u32, std::move(reference));
  };
  const auto whole = [=](const Case& in) {
    return operation.apply(part_of(in.a, 0, 32, types.a), part_of(in.b, 0, 32, types.b));
  };
  const auto parts = [=](const Case& in) {
    return operation.apply(part_of(in.a, 1, 16, types.a), part_of(in.b, 2, 8, types.b));
  };
  add(true, " %d, %a, %b", [=](const Case& in) { return within(whole(in), 32, types.d); });
  add(false, ".add %d, %a.h1, %b.b2, %c", [=](const Case& in) { return parts(in) + in.c; });
  add(false, ".min %d, %a, %b, %c",
      [=](const Case& in) { return std::min(whole(in), part_of(in.c, 0, 32, types.d)); });
  add(true, " %d.b1, %a.h1, %b.b2, %c",
      [=](const Case& in) { return with_part(in.c, 1, 8, within(parts(in), 8, types.d)); });
}

void packed_video(Forms& forms, const VideoOperation& operation, VideoTypes types, unsigned lanes) {
  const unsigned width = 32 / lanes;
  const bool is_set = operation.name == "set";
  const auto add = [&](const std::string& rest, Reference reference) {
    forms
        .add(fmt::format("v{}{}{}{}{};", operation.name, lanes, types.text(operation.name),
                         operation.mode, rest),
             {u32, u32, u32})
        .gives(u32, std::move(reference));
  };
  const auto apply = [=](const Case& in, unsigned of_a, unsigned of_b) {
    const Bits both = in.a | in.b << 32;
    return operation.apply(part_of(both, of_a, width, types.a),
                           part_of(both, of_b, width, types.b));
  };
  add(fmt::format("{} %d, %a, %b, %c", is_set ? "" : ".sat"), [=](const Case& in) {
    Bits result = 0;
    for (unsigned lane = 0; lane < lanes; ++lane)
      result =
          with_part(result, lane, width, within(apply(in, lane, lanes + lane), width, types.d));
    return result;
  });
  if (lanes == 2) {
    add(" %d.h1, %a.h20, %b.h13, %c",
        [=](const Case& in) { return with_part(in.c, 1, 16, apply(in, 2, 1)); });
  } else {
    add(".add %d.b20, %a.b0527, %b.b4361, %c",
        [=](const Case& in) { return apply(in, 7, 1) + apply(in, 5, 3) + in.c; });
  }
}

void multiplying_video(Forms& forms, VideoTypes types) {
  const auto add = [&](const char* rest, Reference reference) {
    forms.add(fmt::format("vmad{}{};", types.text("mad"), rest), {u32, u32, u32})
        .gives(u32, std::move(reference));
  };
  const auto product = [=](const Case& in) {
    return part_of(in.a, 0, 32, types.a) * part_of(in.b, 1, 16, types.b);
  };
  const bool is_signed = types.a || types.b;
  add(".po.sat.shr7 %d, %a, %b.h1, %c", [=](const Case& in) {
    return within((product(in) + part_of(in.c, 0, 32, is_signed) + 1) >> 7, 32, is_signed);
  });
  add(".sat %d, -%a, %b.h1, %c",
      [=](const Case& in) { return within(part_of(in.c, 0, 32, true) - product(in), 32, true); });
  add(".shr15 %d, -%a, -%b.h1, -%c",
      [=](const Case& in) { return (product(in) - part_of(in.c, 0, 32, true)) >> 15; });
}

}  // namespace

void video_forms(Forms& forms) {
  for (const VideoTypes types : video_types) {
    multiplying_video(forms, types);
    for (const VideoOperation& operation : video_operations()) {
      if (operation.name.starts_with("sh")) {
        scalar_video(forms, operation, {types.d, types.a, false});
        continue;
      }
      if (operation.name != "avrg") scalar_video(forms, operation, types);
      for (const unsigned lanes : {2U, 4U}) packed_video(forms, operation, types, lanes);
    }
  }
}

}  // namespace pitchwise::testing
