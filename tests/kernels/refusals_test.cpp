// Text that is no module, and modules as people save them.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/mman.h>

#include <cstdlib>
#include <fstream>

#include "kernels/launcher.hpp"

namespace pitchwise::testing {
namespace {

using ::testing::HasSubstr;
using namespace std::string_view_literals;

constexpr std::string_view refused_frame = R"({}{}
.func (.param .b32 d) helper(.param .b32 a) {{ ret; }}
.visible .entry test(.param .u64 out) {{
  .reg .pred %p; .reg .b16 %h; .reg .b32 %r<4>; .reg .u32 %u; .reg .f32 %f; .reg .b64 %rd;
  mov.u32 %r0, 42; // so far, so good
  {}
  ld.param.u64 %rd, [out]; /* over
  two lines */ st.u32 [%rd], %r0;
}}
)";
constexpr int declaration_line = 4;
constexpr int statement_line = 9;

std::string module_with(std::string_view statement, std::string_view declaration = {}) {
  return fmt::format(refused_frame, ptx_header, declaration, statement);
}

std::string repeated(std::string_view part, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += part;
  return text;
}

class Loading : public ::testing::Test, protected Launcher {
 protected:
  [[nodiscard]] std::string refusal(std::string_view text) const {
    try {
      static_cast<void>(device.load(text));
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::invalid_module) << error.what();
      return error.what();
    }
    return "accepted";
  }

  /// The message must have the line, a column within the text there, and the culprit.
  void expect_refusal(std::string_view text, int line, std::size_t columns,
                      std::string_view culprit) const {
    const std::string message = refusal(text);
    const std::string place = fmt::format("line {}, column ", line);
    ASSERT_THAT(message, HasSubstr(place));
    const std::string rest = message.substr(message.find(place) + place.size());
    EXPECT_THAT(std::stoul(rest), ::testing::AllOf(::testing::Ge(1U), ::testing::Le(columns)));
    EXPECT_THAT(rest, ::testing::ContainsRegex(": .{5}"));
    EXPECT_THAT(rest, HasSubstr(std::string(culprit)));
  }

  struct Bad {
    std::string_view text;
    std::string_view culprit = {};
  };

  void expect_refusals_of_statements(std::initializer_list<Bad> all) const {
    for (const auto& [text, culprit] : all) {
      SCOPED_TRACE(text);
      expect_refusal(module_with(text), statement_line, text.size() + 2, culprit);
    }
  }

  int result_of(std::string_view text) {
    const auto out = zeros(1);
    run(device.load(text).kernel("test"), {}, out.data());
    return out[0];
  }
};

TEST_F(Loading, RefusesMalformedStatements) {
  expect_refusals_of_statements({{"add.u32 %r0, %r1 %r2;"},
                                 {"cvt.sat.s32.s32 %r0, %r1;", ".sat"},
                                 {"{ .reg .f32 %a; .reg .f64 %b; cvt.rn.f64.f32 %b, %a; }", ".rn"},
                                 {"add.u32 %r0, %r1, %r2 ret;"},
                                 {"add.u32 %r0, , %r2;"},
                                 {"ld.u32 %r0, [%rd;"},
                                 {"mov.u32 %r0, (1 + 2;"},
                                 {"mov.u32 %r0, 0x;"},
                                 {"mov.u32 %r0, 09;"},
                                 {"mov.u64 %rd, 18446744073709551616;"},
                                 {"mov.f32 %f, 0f3f80;"},
                                 {"mov.u32 %r0, 1 / 0;"},
                                 {"mov.u32 %r0, 1 % 0;"},
                                 {"@ ;"},
                                 {".pragma \"never closed;"},
                                 {"ret;\0"sv},
                                 {"mov.u32 %r0, \xc3\xa9;"},
                                 {".reg .u33 %x;", "u33"},
                                 {".reg .b32 %u;", "%u"},
                                 {"twice: twice: ret;", "twice"}});
}

TEST_F(Loading, LimitsAnUnsizedParameter) {
  for (const char* call : {"call rest, (a);", "p: .calltargets rest; call %rd, (a), p;"}) {
    const auto passing = [&](int bytes) {
      return refusal(module_with(fmt::format(".param .b8 a[{}]; {}", bytes, call),
                                 ".func rest(.param .b8 a[]) { ret; }"));
    };
    EXPECT_EQ(passing(1024), "accepted");
    EXPECT_THAT(passing(1025), HasSubstr("1025 bytes, where rest takes 1024"));
  }
}

TEST_F(Loading, CountsColumnsFromOne) {
  EXPECT_THAT(refusal(module_with("ret; ` ")), HasSubstr("line 9, column 8"));
}

TEST_F(Loading, NamesWhatIsNotDeclared) {
  expect_refusals_of_statements({{"mov.u32 %nothing, 1;", "%nothing"},
                                 {"mov.u32 %r4, 1;", "%r4"},
                                 {"@%q ret;", "%q"},
                                 {"bra nowhere;", "nowhere"},
                                 {"call nobody;", "nobody"},
                                 {"ld.global.u32 %r0, [missing];", "missing"},
                                 {"mov.u32 %r0, %tid.q;", ".q"},
                                 {"{ .reg .b32 %inner; } mov.b32 %inner, 1;", "%inner"},
                                 {"{ inner: ret; } bra inner;", "inner"}});
}

TEST_F(Loading, RefusesWrongOperands) {
  expect_refusals_of_statements(
      {{"add.u32 %r0, %r1;", "add"},
       {"add.u32 %r0, %r1, %r2, %r3;", "add"},
       {"add.u32 %r0, %r1, %rd;"},
       {"add.u32 %h, %r1, %r2;"},
       {"add.u32 %r0, %r1, %f;"},
       {"add.f32 %f, %f, %u;"},
       {"add.u32 %r0, %r1, 1.5;"},
       {"add.u32 %r0, %r1, %p;"},
       {"add.u32 5, %r1, %r2;"},
       {"add.u32 %r0, %r1, [%rd];"},
       {"mul.wide.u32 %r0, %r1, %r2;"},
       {"mov.u32 %tid.x, 1;"},
       {"mov.b64 %rd, {%r0, %r1, %r2};"},
       {"setp.eq.u32 %r0, %r1, %r2;"},
       {"@%r0 ret;"},
       {"ld.u32 %r0, %rd;"},
       {"ld.u64 %r0, [%rd];"},
       {"ld.v4.u32 {%r0, %r1}, [%rd];"},
       {"ld.shared.u64 %rd, [out];"},
       {"ld.param.u64 %rd, [out+8];"},
       {"ld.param.u8 %r0, out[%f];", "%f"},
       {"ld.param.u8 %r0, out[out];", "out"},
       {"ld.global.u32 %r0, [%r0];", "%r0"},
       {"{ .reg .b128 %q; ld.global.u32 %r0, [%q]; }", "%q"},
       {"{ .reg .b128 %q; ld.param.u8 %r0, out[%q]; }", "%q"},
       {"ld.v8.u64 {%rd, %rd, %rd, %rd, %rd, %rd, %rd, %rd}, [%rd];", "256"},
       {"red.add.v2.f32 [%rd], %f;", "2 elements"},
       {"mov.v4.u32 {%r0, %r1, %r2, %r3}, %laneid;", "%laneid"},
       {"min.f64 %rd, %rd, %rd, %rd;", "min"},
       {"bra %r0;"},
       {"bar.sync 16;"},
       {"call helper;"},
       {"call test, (%rd);"},
       {"{ .param .b64 a; .param .b32 d; call (d), helper, (a); }"}});
}

TEST_F(Loading, RefusesWrongModifiers) {
  expect_refusals_of_statements({{"add.quickly.u32 %r0, %r1, %r2;", "quickly"},
                                 {"add.ftz.u32 %r0, %r1, %r2;", "ftz"},
                                 {"add.rn.rz.f32 %f, %f, %f;", "add"},
                                 {"add.sat.u32 %r0, %r1, %r2;", "sat"},
                                 {"add %r0, %r1, %r2;", "add"},
                                 {"add.b32 %r0, %r1, %r2;", "b32"},
                                 {"mul.u32 %r0, %r1, %r2;", "mul"},
                                 {"fma.f32 %f, %f, %f, %f;", "fma"},
                                 {"and.f32 %f, %f, %f;", "f32"},
                                 {"sin.approx.f64 %rd, %rd;", "f64"},
                                 {"setp.ltu.s32 %p, %r0, %r1;", "ltu"},
                                 {"setp.u32 %p, %r0, %r1;", "setp"},
                                 {"cvt.s32.f32 %r0, %f;", "cvt"},
                                 {"cvt.f32.s32 %f, %r0;", "cvt"},
                                 {"cvt.rn.e4m3x2.f32 %h, %f, %f;", "satfinite"},
                                 {"cvt.rz.satfinite.e5m2x2.f32 %h, %f, %f;", ".rn"},
                                 {"min.abs.f32 %f, %f, %f;", ".abs is"},
                                 {"min.xorsign.abs.f32 %f, %f, %f, %f;", ".xorsign is"},
                                 {"add.sat.f32x2 %rd, %rd, %rd;", ".sat is"},
                                 {"red.shared.add.v2.f32 [%rd], {%f, %f};", "shared memory"},
                                 {"red.or.v2.b32 [%rd], {%r0, %r1};", "take vectors"},
                                 {"red.min.v2.f32 [%rd], {%f, %f};", ".f32 is"},
                                 {"st.const.u32 [%rd], %r0;", "const"},
                                 {"ld.global.shared.u32 %r0, [%rd];", "ld"},
                                 {"atom.global.inc.f32 %f, [%rd], %f;", "atom"}});
}

TEST_F(Loading, NamesUnsupportedInstructionsEvenIfNeverReached) {
  expect_refusals_of_statements(
      {{"ret; frobnicate.u32 %r0;", "frobnicate"},
       {"ret; wmma.load.a.sync.aligned.col.m8n8k32.s4 {%r0}, [%rd];", "A must be .row"},
       {"wmma.load.a.sync.aligned.row.m16n16k16.f16 {%r0, %r1}, [%rd];",
        "8 elements are needed, not 2"},
       {"wmma.load.c.sync.aligned.row.m16n16k8.f16 {%r0, %r1}, [%rd];", "which take: f32"},
       {"cp.async.cg.shared.global [%r0], [%rd], 8;", "the constant 16"},
       {"cp.async.ca.shared.global [%r0], [%rd], 8, 9;", "9 of 8 bytes"},
       {"vadd2.u32.u32.u32 %r0, %r1.h40, %r2, %r3;", "selector .h40"},
       {"mma.sync.aligned.m8n8k16.row.col.s32.s8.s4.s32 {%r0, %r1}, {%r2}, {%r3}, {%r0, %r1};",
        "multiply .s8 by .s4"},
       {"mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 {%r0, %r1}, {%r2}, {%r3}, {%r0, %r1};",
        "2 elements are needed, not 1"},
       {"mma.sync.aligned.m8n8k8.row.col.s32.s8.s8.s32 {%r0, %r1}, {%r2}, {%r3}, {%r0, %r1};",
        ".m8n8k16"},
       {"tex.cube.v4.s32.f32 {%r0, %r1, %r2, %r3}, [%rd, {%f, %f, %f, %f}];", "cube"},
       {"mma.sp.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%r0, %r1, %r2, %r3}, {%r0, %r1}, "
        "{%r0, %r1}, {%r0, %r1, %r2, %r3}, %r0, 2;",
        "constant below 2"},
       {"mbarrier.expect_tx.shared.b64 [%rd], 32;", "mbarrier"},
       {"mov.u32 %r0, %envreg3;", "%envreg3"},
       {"cvt.rn.satfinite.e2m1x2.f32 %h, %f, %f;", "e2m1x2"},
       {"cvt.rs.f16x2.f32 %r0, %f, %f, %r1;", "cvt.rs"},
       {"add.f32.f16 %f, %h, %f;", ".f16 is"},
       {"st.v4.b64 [%rd], {%rd, _, %rd, %rd};", "st.v4"},
       {"cp.async.bulk.commit_group;", "cp"}});
}

TEST_F(Loading, AKernelThatCannotRunStopsNoOther) {
  for (const auto& [text, culprit] : std::initializer_list<Bad>{
           {".entry other() { frobnicate [a, {b}]; }", "frobnicate"},
           {".func deep() { frobnicate; } .entry other() { call deep; }", "frobnicate"},
           {".extern .func elsewhere(); .entry other() { call elsewhere; }", "elsewhere"},
           {".global .texref t; .entry other() { .reg .b32 a, b, c, d; "
            "tex.1d.v4.s32.s32 {a, b, c, d}, [t, {a}]; }",
            "texref"},
           {".entry other() { .reg .b32 a; .reg .b64 t; .reg .pred p; "
            "tex.1d.v4.s32.s32 {a, a, a, a}|p, [t, {a}]; }",
            "residency"},
           {".entry other() .reqnctapercluster 2, 1, 1 { ret; }", "cluster"}}) {
    SCOPED_TRACE(text);
    const std::string module = module_with("", text);
    EXPECT_EQ(result_of(module), 42);
    EXPECT_THAT([&] { run(device.load(module).kernel("other"), {}); },
                ::testing::ThrowsMessage<Error>(HasSubstr(std::string(culprit))));
  }
  EXPECT_EQ(
      result_of(module_with("", ".func unused() { frobnicate; } .global .u64 table = unused;")),
      42);
}

TEST_F(Loading, LinksUnitsByTheirLinkage) {
  const auto linked = [](std::string_view first, std::string_view second) {
    return fmt::format(
        ".unit\n{}.unit\n{}{}",
        module_with("call (%r0), get; ld.global.u32 %r1, [x]; add.u32 %r0, %r0, %r1;", first),
        ptx_header, second);
  };
  const auto get = [](const char* linkage, int value) {
    return fmt::format("{} .func (.reg .b32 r) get() {{ mov.u32 r, {}; }}", linkage, value);
  };
  const auto x = [](const char* linkage, int value) {
    return fmt::format("{} .global .u32 x = {};", linkage, value);
  };
  const auto both = [&](const char* linkage, int value) {
    return get(linkage, 10 * value) + x(linkage, value);
  };
  const std::string wanted = ".extern .func (.reg .b32 r) get(); .extern .global .u32 x;";
  EXPECT_EQ(result_of(linked(wanted, both(".visible", 2))), 22);
  EXPECT_EQ(result_of(linked(both(".weak", 1), both(".visible", 2))), 22);
  EXPECT_EQ(result_of(linked(both(".weak", 1), both(".weak", 2))), 11);
  EXPECT_EQ(result_of(linked(both(".visible", 1), both(".weak", 2))), 11);
  EXPECT_EQ(result_of(linked(both("", 1), both(".visible", 2))), 11);
  EXPECT_EQ(result_of(linked(both(".visible", 1), both("", 2))), 11);
  EXPECT_THAT(refusal(linked(wanted, both("", 2))), HasSubstr("get has no body"));
  EXPECT_THAT(refusal(linked(both(".visible", 1), get(".visible", 2))),
              HasSubstr("get is defined twice"));
  EXPECT_THAT(refusal(linked(both(".visible", 1), x(".visible", 2))),
              HasSubstr("x is declared twice"));
}

TEST_F(Loading, RefusesWrongDeclarations) {
  for (const auto& [text, culprit] : std::initializer_list<Bad>{
           {".global .u32 same; .global .u32 same;", "same"},
           {".entry same() { ret; } .entry same() { ret; }", "same"},
           {".global .u32 two[2] = {1, 2, 3};"},
           {".global .u64 pointer = missing;", "missing"},
           {".global .align 3 .b8 odd;"},
           {".shared .u32 preset = 1;"},
           {".global .b64 vast[4611686018427387904][4];"},
           {".const .b8 large[65537];"},
           {".entry large(.param .b8 bytes[40000]) { ret; }"},
           {".entry large() { .reg .b32 %r; .shared .b8 a[50000]; ld.shared.u8 %r, [a]; }"},
           {".entry large() { .reg .b32 %r; .local .b8 a[600000]; ld.local.u8 %r, [a]; }"},

           {".entry open(.param .b8 a[]) { ret; }", "no size"},
           {".func open(.param .b8 a[], .param .b8 b) { ret; }", "no size"},
           {".func (.param .b8 a[]) open() { ret; }", "no size"},
           {".nonsense 1;", "nonsense"},
           {"}"}}) {
    SCOPED_TRACE(text);
    expect_refusal(module_with("", text), declaration_line, text.size(), culprit);
  }
}

TEST_F(Loading, RefusesOnlyTheKernelsThatCannotRun) {
  constexpr std::string_view functions =
      ".extern .func elsewhere(); .func near() { call elsewhere; }";
  const auto module =
      device.load(module_with("", fmt::format("{} .entry caller() {{ call near; }}", functions)));
  const auto out = zeros(1);
  run(module.kernel("test"), {}, out.data());
  EXPECT_THAT([&] { run(module.kernel("caller"), {}); },
              ::testing::ThrowsMessage<Error>(
                  ::testing::ContainsRegex("caller cannot run: line 4.*elsewhere")));
  expect_refusal(module_with("call near;", functions), declaration_line, functions.size(),
                 "elsewhere");
}

TEST_F(Loading, RefusesWrongHeaders) {
  expect_refusal("", 1, 1, "version");
  expect_refusal("__global__ void kernel() {}", 1, 27, "version");
  expect_refusal(".version 99.0\n.target sm_80\n.address_size 64\n", 1, 13, "99.0");
  expect_refusal(".version 8.0\n.target gfx942\n.address_size 64\n", 2, 14, "gfx942");
  expect_refusal(".version 8.0\n.target sm_80\n.address_size 32\n", 3, 16, "64");
}

TEST_F(Loading, RefusesAKernelThatIsCutShortAnywhere) {
  const std::string whole = module_with("");
  for (std::size_t size = whole.find(".entry"); size <= whole.rfind('}'); ++size) {
    // A copy, so that the sanitizer sees any read past its end.
    const std::vector<char> part(whole.data(), whole.data() + size);
    EXPECT_THAT(refusal({part.data(), part.size()}), ::testing::ContainsRegex("line .*, column "))
        << "after " << size << " bytes";
  }
}

TEST_F(Loading, LimitsNesting) {
  const auto nests = [](std::size_t depth) {
    const auto around = [=](const char* open, const char* middle, const char* close) {
      return repeated(open, depth) + middle + repeated(close, depth);
    };
    return std::array{module_with(around("{", "mov.u32 %r0, 42;", "}")),
                      module_with("mov.u32 %r0, " + around("(", "42", ")") + ";"),
                      module_with("mov.u32 %r0, " + around("~", "42", "") + ";"),
                      module_with("mov.u32 %r0, " + around("0 ? 1 : ", "42", "") + ";")};
  };
  for (const std::string& text : nests(60)) EXPECT_EQ(result_of(text), 42);
  for (const std::size_t depth : {66U, 200'000U}) {
    for (const std::string& text : nests(depth)) {
      SCOPED_TRACE(text.substr(0, 400));
      expect_refusal(text, statement_line, 1000, "64");
    }
  }
  const std::string braces = repeated("{", 200'000);
  expect_refusal(module_with("", ".global .u32 deep[1] = " + braces), declaration_line, 1000, "");
  expect_refusal(module_with("mov.b64 %rd, " + braces), statement_line, 1000, "");
}

TEST_F(Loading, TakesWhatIsLongButFlat) {
  EXPECT_EQ(result_of(module_with("mov.u32 %r0, 0" + repeated(" + 1", 100'000) + ";")), 100'000);
  EXPECT_EQ(result_of(module_with(repeated("{ }", 10'000))), 42);
}

TEST_F(Loading, RefusesAnOversizedModuleWithoutReadingIt) {
  constexpr std::size_t size = (std::size_t{64} << 20) + 1;
  void* text = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_EQ(mprotect(text, 4096, PROT_READ | PROT_WRITE), 0);
  std::ranges::copy(ptx_header, static_cast<char*>(text));
  EXPECT_THAT(refusal({static_cast<const char*>(text), size}),
              ::testing::AnyOf(HasSubstr("64 MiB"), HasSubstr("67108864")));
  munmap(text, size);
}

TEST_F(Loading, TellsHowToSupplyPtxInPlaceOfMachineCode) {
  for (const std::string_view magic : {"\177ELF\2\1\1"sv, "\x50\xed\x55\xba\1"sv,
                                       "\xb1\x43\x62\x46\1"sv, "__CLANG_OFFLOAD_BUNDLE__"sv}) {
    EXPECT_THAT(refusal(std::string(magic) + std::string(64, '\0')),
                ::testing::AllOf(HasSubstr("machine code"), HasSubstr("PTX")));
  }
}

std::string replaced(std::string_view text, std::string_view old, std::string_view with) {
  std::string made;
  for (std::size_t at = text.find(old); at != std::string_view::npos; at = text.find(old)) {
    made.append(text.substr(0, at)).append(with);
    text.remove_prefix(at + old.size());
  }
  return made.append(text);
}

std::string bytes_of(std::u16string_view units, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : units) {
    for (const bool high : {big_endian, !big_endian}) {
      bytes += static_cast<char>(high ? unit >> 8 : unit);
    }
  }
  return bytes;
}

std::string as_utf16(std::string_view ascii, bool big_endian) {
  std::u16string units = u"\ufeff/* \u010a \U0001f600 */";
  units.append(ascii.begin(), ascii.end());
  return bytes_of(units, big_endian);
}

std::vector<std::pair<const char*, std::string>> as_saved(const std::string& clean) {
  return {{"CRLF", replaced(clean, "\n", "\r\n")},
          {"CR", replaced(clean, "\n", "\r")},
          {"UTF-8 mark", "\xef\xbb\xbf" + clean},
          {"UTF-16 LE", as_utf16(replaced(clean, "\n", "\r\n"), false)},
          {"UTF-16 BE", as_utf16(clean, true)},
          {"UTF-16 and a zero byte", as_utf16(clean, false) + '\0'},
          {"UTF-16 and a zero unit", as_utf16(clean + '\0', true)},
          {"UTF-8 comments", replaced(replaced(clean, "good", "schön"), "over", "über 二")},
          {"Latin-1 comments", replaced(clean, "good", "sch\xf6n \x85\xff")},
          {"no final newline", clean.substr(0, clean.size() - 1)},
          {"final comment", clean + "// the end"},
          {"final zero", clean + '\0'}};
}

TEST_F(Loading, TakesTextHoweverItWasSaved) {
  for (const auto& [how, text] : as_saved(module_with("add.u32 %r0, %r0, 1;"))) {
    SCOPED_TRACE(how);
    EXPECT_EQ(result_of(text), 43);
  }
}

TEST_F(Loading, PlacesAMistakeHoweverTheTextWasSaved) {
  const std::string clean = module_with("bra nowhere;");
  ASSERT_THAT(refusal(clean), HasSubstr("line 9"));
  for (const auto& [how, text] : as_saved(clean)) EXPECT_EQ(refusal(text), refusal(clean)) << how;
}

TEST_F(Loading, QuotesUtf16AsUtf8) {
  for (const bool big_endian : {false, true}) {
    EXPECT_THAT(refusal(bytes_of(u"\ufeff\"\u00f6\u4e8c\U0001f600\"", big_endian)),
                HasSubstr("found '\"\xc3\xb6\xe4\xba\x8c\xf0\x9f\x98\x80\"'"));
  }
}

TEST_F(Loading, RefusesInvalidUtf16) {
  for (const bool big_endian : {false, true}) {
    const std::string start = bytes_of(u"\ufeff//", big_endian);
    for (const std::u16string_view rest : {u"\xd83d.", u"\xd83d", u"\xde00.", u"\xde00\xd83d"}) {
      EXPECT_THAT(refusal(start + bytes_of(rest, big_endian)),
                  HasSubstr("not valid UTF-16: an unpaired surrogate at byte 6"));
    }
    EXPECT_THAT(refusal(start + 'x'), HasSubstr("not valid UTF-16: half a character at byte 6"));
    EXPECT_THAT(refusal(start.substr(0, 2)), HasSubstr("but the text ends"));
  }
}

[[noreturn]] void copy_and_then_miss_llvm() {
  Launcher launcher;
  int from[] = {7};
  const auto to = launcher.zeros(1);
  launcher.stream.copy({.from = View{from, {1}}, .to = View{to.data(), {1}}});
  launcher.stream.wait();
  std::string mapped;
  std::getline(std::ifstream("/proc/self/maps"), mapped, '\0');
  if (to[0] != 7 || mapped.find("libLLVM") != std::string::npos) std::_Exit(1);
  setenv("PITCHWISE_LLVM", "/no/such/library", 1);
  try {
    static_cast<void>(launcher.device.load(module_with("")));
  } catch (const Error& error) {
    fmt::print(stderr, "{}", error.what());
  }
  std::_Exit(0);
}

// In a new process, in which no module has been loaded yet.
TEST(Llvm, IsNotNeededUntilAModuleIsLoaded) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(copy_and_then_miss_llvm(), ::testing::ExitedWithCode(0),
              "need LLVM 19.*/no/such/library.*PITCHWISE_LLVM");
}

}  // namespace
}  // namespace pitchwise::testing
