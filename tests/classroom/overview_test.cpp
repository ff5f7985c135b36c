// The overview and the feedback, opened as files in a real browser.
#include "../browser.hpp"
#include "class_fixture.hpp"

namespace warplab::classroom {
namespace {

TEST_F(SlowClass, TheOverviewLeadsToEachStudent) {
  if (!find_browser()) GTEST_SKIP() << "chromium is not installed";
  out = scratch.path() / "grades";
  for (const int students : {9, 300}) {
    for (int i = 0; i < students; ++i)
      hand_in("student-" + std::to_string(i), i % 3 == 0   ? right
                                              : i % 3 == 1 ? racy
                                                           : "does not build");
    ASSERT_EQ(grade_all().code, 1);
    const fs::path driven =
        save(out / "driven.html", read_file(out / "overview.html") + "<script>" +
                                      read_file(scripts / "drive_overview.js") + "</script>");
    std::map<std::string, std::string> seen = facts_in(open_in_browser(driven));
    const std::string middle = column("score")[1];
    EXPECT_EQ(seen["students"], std::to_string(students));
    EXPECT_EQ(seen["rising"], "0 " + middle + " 100");
    EXPECT_EQ(seen["falling"], "100 " + middle + " 0");
    EXPECT_EQ(seen["attention"], std::to_string(2 * students / 3));
    EXPECT_EQ(seen["racers"], std::to_string(students / 3));
    EXPECT_EQ(seen["full marks"], std::to_string(students / 3));
    EXPECT_THAT(seen["cause"], HasSubstr("Race in shared memory: thread "));
    EXPECT_EQ(seen["overflow"], "false");
    EXPECT_THAT(open_in_browser(out / seen["feedback"]),
                testing::ContainsRegex("class=\"marked\"><code>[^<]*sums\\["));
  }
}

}  // namespace
}  // namespace warplab::classroom
