// Each form of each instruction against its reference in forms/, in both ways of running.
#include <gtest/gtest-spi.h>

#include <array>

#include "kernels/forms/batch.hpp"
#include "kernels/forms/cases.hpp"
#include "kernels/launcher.hpp"

namespace pitchwise::testing {
namespace {

constexpr std::size_t forms_per_kernel = 32;

class Instructions : public ::testing::TestWithParam<Family> {};

INSTANTIATE_TEST_SUITE_P(, Instructions, ::testing::ValuesIn(families),
                         [](const auto& test) { return test.param.name; });

void check(std::span<const Form> forms, bool in_step) {
  std::array<std::uint8_t, pattern_bytes> blob{};
  for (unsigned i = 0; i < blob.size(); ++i) blob[i] = pattern(i);
  const std::string text = module_for(forms);
  const std::vector<unsigned char> operands = columns_for(forms);
  const Verdict verdict(forms);
  std::string earlier;
  std::string report;
  for (const bool vectorise : {true, false}) {
    Launcher launcher;
    const Kernel kernel = launcher.device.load(text, {.vectorise = vectorise}).kernel("forms");
    const auto columns = launcher.upload(operands);
    launcher.run(kernel, {case_count / block_threads, block_threads}, columns.data(),
                 launcher.zeros(std::size_t{8} * case_count).data(), blob);
    const std::string how = explain(kernel);
    if (vectorise && in_step && tested_device() == "cpu" && !how.starts_with("thread loops")) {
      ADD_FAILURE() << "the batch from `" << forms[0].code << "` on ran as " << how;
    }
    const std::string mistakes = verdict.mistakes(columns);
    if (!mistakes.empty()) {
      report += how + ":\n" + (mistakes == earlier ? "the same mistakes" : mistakes);
    }
    earlier = mistakes;
  }
  if (!report.empty()) ADD_FAILURE() << report;
}

/// Narrows a refusal or a fault down to its form, and still checks the others.
void check_or_split(std::span<const Form> forms, bool in_step) {
  try {
    check(forms, in_step);
  } catch (const Error& error) {
    if (forms.size() == 1) FAIL() << "`" << forms[0].code << "`: " << error.what();
    const bool failed_before = ::testing::Test::HasFailure();
    check_or_split(forms.first(forms.size() / 2), in_step);
    check_or_split(forms.subspan(forms.size() / 2), in_step);
    EXPECT_TRUE(failed_before || ::testing::Test::HasFailure())
        << "only the whole batch from `" << forms[0].code << "` on fails: " << error.what();
  }
}

// Or else the tables prove nothing. Each pair differs only in a corner that the cases must reach.
TEST(References, TellNearlyRightInstructionsApart) {
  const std::pair<const char*, const char*> swaps[] = {
      {"add.sat.s32", "add.s32"},
      {"shf.l.clamp.b32", "shf.l.wrap.b32"},
      {"fma.rz.f64", "fma.rn.f64"},
      {"mul.ftz.f16x2", "mul.f16x2"},
      {"min.NaN.bf16x2", "min.bf16x2"},
      {"lg2.approx.f32", "lg2.approx.ftz.f32"},
      {"cvt.rna.tf32.f32", "cvt.rn.tf32.f32"},
      {"cvt.rni.s64.f64", "cvt.rzi.s64.f64"},
      {"cvt.rn.satfinite.bf16.f32", "cvt.rn.bf16.f32"},
      {"vote.sync.uni.pred %d, %a, -1;", "vote.sync.all.pred %d, %a, -1;"}};
  Forms forms;
  for (const Family& family : families) family.list(forms);
  for (const auto& [right, wrong] : swaps) {
    const auto form = std::ranges::find(forms.all, right, &Form::code);
    ASSERT_NE(form, forms.all.end()) << right;
    form->code = wrong;
    EXPECT_NONFATAL_FAILURE(check({&*form, 1}, true), wrong);
  }
}

TEST_P(Instructions, MatchTheirReferences) {
  Forms forms;
  GetParam().list(forms);
  ASSERT_FALSE(forms.all.empty());
  RecordProperty("forms", static_cast<int>(forms.all.size()));
  for (std::span<const Form> rest = forms.all; !rest.empty();) {
    const std::size_t count = std::min(rest.size(), forms_per_kernel);
    check_or_split(rest.first(count), GetParam().in_step);
    rest = rest.subspan(count);
  }
}

}  // namespace
}  // namespace pitchwise::testing
