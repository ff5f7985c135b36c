// A fault in a lab's own code is named as that, and costs no other lab its result.
#include <nlohmann/json.hpp>

#include "grading.hpp"

namespace warplab {
namespace {

struct LabMistake {
  const char* name;
  const char* file;
  const char* from;
  const char* to;
  const char* says;
};

void PrintTo(const LabMistake& mistake, std::ostream* out) { *out << mistake.name; }

class BrokenLab : public testing::TestWithParam<LabMistake> {};

TEST_P(BrokenLab, IsNamedWithItsFunction) {
  const LabMistake& mistake = GetParam();
  const Assignment softmax("softmax");
  softmax.edit(mistake.file, mistake.from, mistake.to);
  EXPECT_THAT([&] { grade(softmax.lab(), softmax.answer()); },
              testing::ThrowsMessage<LabFault>(
                  AllOf(HasSubstr("the lab softmax is at fault"), HasSubstr(mistake.says))));
}

constexpr const char* kInFill = "  const Span<float> in";
constexpr const char* kInJudge = "  Comparison<float> out";

INSTANTIATE_TEST_SUITE_P(
    SlowLabs, BrokenLab,
    testing::Values(
        LabMistake{"NullFile", "cases.cpp", kInFill,
                   "fgetc(fopen(\"logits.txt\", \"r\")); const Span<float> in",
                   "in fill_inputs of its cases.cpp, it crashed on a bad address"},
        LabMistake{"Exit", "cases.cpp", kInJudge, "__builtin_exit(0); Comparison<float> out",
                   "in judge of its cases.cpp, it called exit"},
        LabMistake{"BadIndex", "cases.cpp", kInJudge, "in[-1] = 0; Comparison<float> out",
                   "in judge of its cases.cpp, it uses element -1 of an array of 2"},
        LabMistake{"ShortFile", "cases.cpp", "logits[i]",
                   "logits[i + 1 < in.size ? i : logits.size]",
                   "in fill_inputs of its cases.cpp, it uses element"},
        LabMistake{"Initialiser", "cases.cpp", "void list_cases",
                   "int first = fgetc(fopen(\"logits.txt\", \"r\")); void list_cases",
                   "the initialiser of a global variable"},
        LabMistake{"MissingFile", "cases.cpp", "logits%d", "other%d",
                   "it asks for the file 'other1.txt', which the lab's data/ does not have"},
        LabMistake{"CaseInNoPart", "lab.toml", "{ part = 0 }", "{ prat = 0 }",
                   "a case that belongs to no part of lab.toml: part A"},
        LabMistake{"HarnessTypo", "harness.cu", "call.buffer<float>(0)", "call.bufer(0)",
                   "its harness.cu does not compile"},
        LabMistake{"HarnessParameter", "harness.cu", "\"rows\"", "\"row\"",
                   "in call_lab of its harness.cu, it asks for 'row'"},
        LabMistake{"HarnessCrash", "harness.cu", "  (call[", "*call.buffer<float>(1) = 0; (call[",
                   "call_lab of its harness.cu fails even with baseline.cu"}),
    [](const auto& info) { return info.param.name; });

TEST(LabFaults, CannotBeForgedByAnAnswer) {
  const Assignment softmax("softmax");
  for (const std::string& forgery :
       {softmax.answer() + "#line 3 \"harness.cu\"\n#error oops\n",
        edited(softmax.answer(), "normalise<<<",
               "puts(\"harness.cu asks for 'x'\"); exit(1); normalise<<<")})
    EXPECT_TRUE(has_errors(grade(softmax.lab(), forgery).findings));
}

TEST(LabFaults, LeaveTheOtherLabsTheirResults) {
  const Assignment softmax("softmax");
  softmax.edit("cases.cpp", kInJudge, "throw 1; Comparison<float> out");
  const fs::path file = softmax.root() / "report.json";
  fs::create_directory(softmax.root() / "labs/02-tree-reduction");
  write_file(softmax.root() / "labs/02-tree-reduction/kernel.cu", solution_of(lab_numbered("2")));
  const Outcome outcome = warplab(
      {"grade", softmax.folder(), "2", "--quick", "--from", softmax.root(), "--json", file});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("in judge of its cases.cpp, it threw an exception"),
                                    HasSubstr("02-tree-reduction: 100/100")));
  const nlohmann::json report = nlohmann::json::parse(read_file(file));
  EXPECT_EQ(report["labs"].size(), 1);
  EXPECT_EQ(report["lab_faults"][0]["id"], "softmax");
}

}  // namespace
}  // namespace warplab
