// A lab owns its problem: one that is no sum or scan needs nothing from the grader.
#include "grading.hpp"

namespace warplab {
namespace {

fs::path histogram_folder() { return find_kit().root / "tests/product/histogram"; }

LabReport grade_histogram(const std::string& from, const std::string& to, Depth depth) {
  return grade(load_lab(histogram_folder()),
               edited(read_file(histogram_folder() / "answer.cu"), from, to), depth);
}

TEST(SlowHistogram, OfBytesGetsFullMarks) {
  const LabReport report = grade_histogram("", "", Depth::kWhole);
  EXPECT_EQ(report.score(), 100) << render(report, {});
}

TEST(Histogram, ThatLosesBinsGetsTheLabsOwnAdvice) {
  const LabReport report = grade_histogram("bin < 256; bin += blockDim.x) atomicAdd",
                                           "bin < 64; bin += blockDim.x) atomicAdd", Depth::kQuick);
  EXPECT_LT(report.results.score, 20);
  EXPECT_THAT(text_of(report.findings),
              AllOf(HasSubstr("all values"), HasSubstr("Some bytes were not counted")));
}

TEST(Histogram, IsTheManualsExample) {
  const std::string page = read_file(find_kit().root / "docs/writing-a-lab.md");
  for (const char* file : {"cases.cpp", "harness.cu", "lab.toml"})
    EXPECT_THAT(page, HasSubstr(read_file(histogram_folder() / file))) << file;
}

TEST(Problem, MistakesInCasesAreNamed) {
  const std::vector<std::array<const char*, 3>> mistakes = {
      {"test[\"skewed\"]", "test[\"skew\"]", "asks for 'skew', but the case has only n = "},
      {"input<unsigned>(\"counts\")", "input<unsigned>(\"bins\")", "one buffer of that name"},
      {"in_out<unsigned>", "in_out<short>", "values that do not fit its elements"},
      {"input<unsigned>(\"counts\")) count", "input<unsigned>(\"in\")) count",
       "elements of another size"},
      {"add(Tier::kTimed, 1 << 25, false);", "", "no case in the timed tier"},
      {"void judge(", "void jugde(", "does not define judge"}};
  for (const auto& [from, to, message] : mistakes) {
    const ScratchFolder copy;
    fs::copy(histogram_folder(), copy.path());
    write_file(copy.path() / "cases.cpp", edited(read_file(copy.path() / "cases.cpp"), from, to));
    EXPECT_THAT([&] { grade(load_lab(copy.path()), read_file(copy.path() / "answer.cu")); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace warplab
