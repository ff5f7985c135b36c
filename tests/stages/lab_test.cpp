// Reading lab.toml, and selecting labs.
#include "course/lab.hpp"

#include "base/text.hpp"
#include "course/kit.hpp"
#include "course/selection.hpp"
#include "support.hpp"

namespace warplab {
namespace {

constexpr const char* kLabFile = R"(format = 2
title = "Tree reduction"
[points]
results = 20
synchronisation = 40
speed = 40
[speed]
target = 2
baseline_microseconds = 637.0
[[rules]]
counter = "block_barriers_per_thread"
at_most = { warp32 = 4, warp64 = 3 }
at_least = 1
reason = "Why."
)";

class LabFiles : public testing::Test {
 protected:
  fs::path add(const std::string& id, const std::string& text = kLabFile) {
    fs::path folder = root_.path() / "labs" / id;
    make_folders(folder);
    write_file(folder / "lab.toml", text);
    return folder;
  }

  std::string fault_after(std::string_view from, std::string_view to) {
    return fault_from([&] { load_lab(add("01-a", replace_all(kLabFile, from, to))); });
  }

  std::vector<std::string> select(const std::vector<std::string>& names) {
    std::vector<std::string> ids;
    for (const Lab& lab : select_labs(root_.path(), names)) ids.push_back(lab.id);
    return ids;
  }

  void add_elective(const std::string& id) { add(id, std::string("elective = true\n") + kLabFile); }

  void list_labs(const std::string& list) {
    write_file(root_.path() / "course.toml", "format = 1\nlabs = " + list + "\n");
  }

 private:
  ScratchFolder root_;
};

TEST_F(LabFiles, EverySettingIsReadFromAFileSavedOnWindows) {
  const Lab lab = load_lab(add("02-tree", "\xef\xbb\xbf" + replace_all(kLabFile, "\n", "\r\n")));
  EXPECT_EQ(lab.id, "02-tree");
  EXPECT_EQ(lab.title, "Tree reduction");
  EXPECT_EQ(lab.points().results, 20);
  EXPECT_EQ(lab.first_target(), 2);
  EXPECT_DOUBLE_EQ(lab.goals().at(0).baseline_seconds, 637e-6);
  ASSERT_EQ(lab.parts[0].rules.size(), 1);
  EXPECT_EQ(lab.parts[0].rules[0].counter, Counter::kBlockBarriersPerThread);
  EXPECT_EQ(lab.parts[0].rules[0].at_most.value().at(64), 3);
  EXPECT_EQ(lab.parts[0].rules[0].at_least.value().at(32), 1);
}

TEST_F(LabFiles, MistakesAreReportedWithTheirLine) {
  const std::vector<std::array<const char*, 3>> mistakes = {
      {"target", "tagret", "lab.toml:8: unknown key 'tagret'; did you mean 'target'?"},
      {"[points]", "[point]", "lab.toml:3: unknown key 'point'; did you mean 'points'?"},
      {"warp64", "wave", "lab.toml:12: unknown key 'wave'"},
      {"barriers_per", "barrier_per", "lab.toml:11: unknown value"},
      {"= 20", "= 20.5", "lab.toml:4: 'results' must be a whole number"},
      {"target = 2", "target = nan", "lab.toml:8: 'target' must be a number above 1"},
      {"at_least = 1", "at_least = 4", "lab.toml:13: 'at_least' must not be more than"},
      {"target = 2\n", "", "lab.toml:7: 'speed' must have the key 'target'"},
      {"format = 2\n", "", "lab.toml:1: the file must have the key 'format'"},
      {"format = 2", "format = 3\nnovelty = 1", "needs a newer warplab"},
      {"[speed]", "[cases]\n[speed]", "lab.toml:7: 'cases' must be left out"},
      {"format = 2", "format = 1", "To upgrade this one, set `format = 2`"},
      {"at_least = 1", "at_least = -1", "lab.toml:13: 'at_least' must be a number, 0 or more"},
      {"target = 2", "target = [2, 3]", "lab.toml:8: 'target' must be one number, or one for each"},
      {"speed = 40", "technique = 1", "lab.toml:6: 'technique' must be left out"},
      {"speed = 40", "partial_credit = 41", "lab.toml:6: 'partial_credit' must be at most 40"},
      {"[speed]", "[findings]\ncrash = 5\n[speed]", "lab.toml:8: unknown key 'crash'"},
      {"[speed]", "[findings]\nleak = 'warn'\n[speed]", "lab.toml:8: unknown value 'warn'"},
      {"[speed]", "[[parts]]\n[speed]", "lab.toml:3: 'points' must be given for each of [[parts]]"},
      {"speed = 40", "speed = = 40", "lab.toml:6: "},
  };
  for (const auto& [from, to, message] : mistakes) {
    EXPECT_THAT(fault_after(from, to), HasSubstr(message));
  }
}

TEST_F(LabFiles, SpeedIsOptionalAndARuleCanCountForEachUnit) {
  const std::string points =
      "format = 2\ntitle = 'A'\n[points]\nresults = 20\nsynchronisation = 80\n";
  EXPECT_FALSE(load_lab(add("01-a", points)).parts[0].needs_timed_case());
  EXPECT_THAT(fault_from([&] { load_lab(add("01-a", points + "speed = 1\n")); }),
              HasSubstr("lab.toml:6: 'speed' must be 0 in a lab that has no [speed]"));

  const Lab lab =
      load_lab(add("01-a", points + "[[rules]]\ncounter = 'bank_conflicts'\n"
                                    "at_most = 0.5\nper = 'element'\nreason = 'Why.'\n"));
  EXPECT_TRUE(lab.parts[0].needs_timed_case());
  EXPECT_EQ(lab.parts[0].rules.at(0).at_most.value().at(32), 0.5);
  EXPECT_EQ(lab.parts[0].rules.at(0).per, "element");
}

TEST_F(LabFiles, EachPartHasItsOwnRulesAndTheWholeLabs) {
  const std::string rule = "counter = 'atomics'\nat_most = 0\nreason = 'Why.'\n";
  const std::string part = "[[parts]]\nname = 'a'\ncases = { part = [1, 2] }\npoints.results = 3\n";
  const std::string text =
      "format = 2\ntitle = 'A'\n[[rules]]\n" + rule + part + "[[parts.rules]]\n" + rule;
  const Lab lab = load_lab(add("01-a", text + replace_all(part, "'a'", "'b'")));
  EXPECT_EQ(lab.points().total(), 6);
  EXPECT_EQ(lab.parts.at(0).rules.size(), 2);
  EXPECT_EQ(lab.parts.at(1).rules.size(), 1);
  EXPECT_THAT(fault_from([&] { load_lab(add("01-a", text + part)); }),
              HasSubstr("'name' must differ from the names of the other parts"));
}

TEST_F(LabFiles, HiddenCasesMustBeAnnounced) {
  const fs::path folder = add("01-a");
  make_folders(load_lab(folder).hidden_folder());
  EXPECT_THAT(fault_from([&] { load_lab(folder); }), HasSubstr("must say `hidden_cases = true`"));
}

TEST_F(LabFiles, LabsAreSelectedByNumberNameOrPath) {
  const fs::path second = add("02-b");
  add("01-a");
  EXPECT_THAT(select({}), ElementsAre("01-a", "02-b"));
  EXPECT_THAT(select({"2", "02", "02-b", "labs/02-b", second / "", second / "kernel.cu"}),
              ElementsAre("02-b"));
  EXPECT_THAT(fault_from([&] { select({"3"}); }), HasSubstr("no lab '3'; the labs are 01-a, 02-b"));
}

TEST_F(LabFiles, AnElectiveIsLeftOutUntilItIsNamedOrListed) {
  add("01-a");
  add("02-b");
  add_elective("07-extra");
  EXPECT_THAT(select({}), ElementsAre("01-a", "02-b"));
  EXPECT_THAT(select({"7"}), ElementsAre("07-extra"));

  list_labs("[1, '07-extra']");
  EXPECT_THAT(select({}), ElementsAre("01-a", "07-extra"));
  EXPECT_THAT(select({"2"}), ElementsAre("02-b"));

  list_labs("[1, 8]");
  EXPECT_THAT(fault_from([&] { select({}); }), HasSubstr("course.toml: there is no lab '8'"));
}

TEST_F(LabFiles, TheNumberOfAnInstructorsOwnLabStillMeansThatLab) {
  add_elective("07-extra");
  add("07-own");
  EXPECT_THAT(select({}), ElementsAre("07-own"));
  EXPECT_THAT(select({"7"}), ElementsAre("07-own"));
  EXPECT_THAT(select({"07-extra"}), ElementsAre("07-extra"));

  list_labs("['07-extra']");
  EXPECT_THAT(select({"7"}), ElementsAre("07-extra"));

  list_labs("['07-extra', '07-own']");
  EXPECT_THAT(select({"7"}), ElementsAre("07-own"));
}

TEST(Kit, IsFoundFromTheRunningProgramAndItsLabsLoad) {
  const Kit kit = find_kit();
  EXPECT_TRUE(fs::exists(kit.root / "meson.build"));
  EXPECT_FALSE(select_labs(kit.root, {}).empty());
}

}  // namespace
}  // namespace warplab
