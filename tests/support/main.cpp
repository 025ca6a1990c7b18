// GoogleTest's own main() returns 0 when cases are skipped, which CTest would show as "Passed".
#include <gtest/gtest.h>

#include <cstdio>
#include <string_view>

int main(int argc, char** argv) {
  ::testing::InitGoogleTest(&argc, argv);
  const bool tells_of_skips = argc == 2 && std::string_view(argv[1]) == "--exit-77-if-skipped";
  const int status = RUN_ALL_TESTS();
  if (status != 0 || !tells_of_skips) return status;
  const ::testing::UnitTest& run = *::testing::UnitTest::GetInstance();
  if (run.test_to_run_count() == 0) {
    std::fputs("error: no case was run\n", stderr);
    return 1;
  }
  return run.skipped_test_count() > 0 ? 77 : 0;
}
