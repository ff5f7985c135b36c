// warplab handouts: the site that it writes.
#include <regex>

#include "releases.hpp"

namespace warplab {
namespace {

// Returns the number of links.
int expect_links_to_lead_somewhere(const fs::path& site) {
  const std::regex link(R"re((?:href|src)="([^"#]*)(?:#([^"]*))?")re");
  int links = 0;
  for (const fs::path& page : all_files(site)) {
    if (page.extension() != ".html") continue;
    const std::string text = read_file(page);
    for (std::sregex_iterator found(text.begin(), text.end(), link), end; found != end;
         ++found, ++links) {
      SCOPED_TRACE(page.string() + ": " + found->str());
      const fs::path target = found->length(1) == 0 ? page : page.parent_path() / found->str(1);
      EXPECT_TRUE(fs::is_regular_file(target));
      if (found->length(2) == 0 || !fs::is_regular_file(target)) continue;
      EXPECT_THAT(read_file(target), HasSubstr("id=\"" + found->str(2) + "\""));
    }
  }
  return links;
}

TEST(Site, GrowsLabByLabAndEveryLinkStaysWithinIt) {
  const ScratchFolder scratch;
  const fs::path site = scratch.path() / "Zoë's site";
  succeeding(warplab({"handouts", site.string(), "--labs", "4"}));
  EXPECT_FALSE(fs::exists(site / "03-subgroup-reduction.html"));
  EXPECT_THAT(read_file(site / "04-warp-scan.html"),
              AllOf(HasSubstr("<title>Lab 4: Warp scan</title>"), HasSubstr("<th>part</th>"),
                    HasSubstr("and lockstep provides neither."), Not(HasSubstr("<script"))));
  EXPECT_THAT(read_file(site / "programs/00-squares.cu.html"), HasSubstr("&lt;&lt;&lt;"));
  EXPECT_GT(expect_links_to_lead_somewhere(site), 20);

  succeeding(warplab({"handouts", site.string(), "--labs", "1", "2", "3", "5", "6"}));
  EXPECT_THAT(read_file(site / "04-warp-scan.html"),
              HasSubstr("03-subgroup-reduction.html#lockstep-is-not-a-promise"));
  EXPECT_GT(expect_links_to_lead_somewhere(site), 100);
  expect_no_answers_in(site);
}

TEST(Site, LeavesAFolderOfOtherWorkAlone) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "index.html", "mine");
  const Outcome outcome = warplab({"handouts", scratch.path().string()});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.output, HasSubstr("is not empty"));
  EXPECT_EQ(read_file(scratch.path() / "index.html"), "mine");
}

}  // namespace
}  // namespace warplab
