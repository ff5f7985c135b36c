// The overview and the feedback, opened as files in a real browser.
#include "../browser.hpp"
#include "term_fixture.hpp"

namespace warplab::classroom {
namespace {

using SlowOverview = Term;

TEST_F(SlowOverview, LeadsToEachStudentAndShowsEveryAdjustmentAndHeldMark) {
  if (!find_browser()) GTEST_SKIP() << "chromium is not installed";
  grader = [](const Lab& lab, const std::string& kernel) {
    LabReport report = report_on(lab, kernel);
    if (kernel == scoring(9))
      report.findings = {
          {.kind = Kind::kSharedRace, .message = "thread 1", .sites = {{"kernel.cu", 1}}}};
    return report;
  };
  std::vector<Entry> entries = {{"held_LATE_1000_1_kernel.cu", scoring(100)}};
  for (int i = 1; i <= 60; ++i)
    entries.push_back(
        {"s_" + std::to_string(i) + "_1_kernel.cu", scoring(std::array{100, 9, 0}[i % 3])});
  zip("dl.zip", entries);
  term()
      .adjust("s_2,2,,100,<b>Appeal\ns_3,2,2026-03-09T12:00Z,,Ill\ns_3,3,,50,Early\n")
      .grade("dl.zip");

  const std::string script = read_file(kit.root / "tests/classroom/drive_overview.js");
  std::map<std::string, std::string> seen = facts_in(open_in_browser(
      save(out / "driven.html", output("overview.html") + "<script>" + script + "</script>")));
  EXPECT_EQ(seen["students"], "61");
  EXPECT_EQ(seen["rising"], "– 0 9 100");
  EXPECT_EQ(seen["falling"], "100 9 0 –");
  EXPECT_EQ(seen["attention"], "39");
  EXPECT_EQ(seen["racers"], "20");
  EXPECT_EQ(seen["full marks"], "21");
  EXPECT_EQ(seen["cause"], "Race in shared memory: thread 1");
  EXPECT_EQ(seen["adjustments"],
            "s_2, score set to 100, 0 → 100, &lt;b&gt;Appeal; "
            "s_3, extension to 2026-03-09T12:00:59Z, 100, Ill; "
            "s_3, score set to 50, once the lab is graded, Early");
  EXPECT_THAT(seen["held"], AllOf(HasSubstr("held_1000"), HasSubstr("Canvas marks it late")));
  EXPECT_EQ(seen["overflow"], "false");
  EXPECT_THAT(output(seen["feedback"]), HasSubstr("class=\"marked\"><code>// scores 9"));
}

}  // namespace
}  // namespace warplab::classroom
