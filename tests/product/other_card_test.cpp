// A course whose card is not an H100.
#include <regex>

#include "base/fault.hpp"
#include "course/calibration.hpp"
#include "grade/run/program.hpp"
#include "grading.hpp"

namespace warplab {
namespace {

using testing::FieldsAre;
using testing::Le;

// A T4's limits. The speeds stay an H100's, but for the memory's.
sim::CardProfile small_card() {
  sim::CardProfile card = options_for(Depth::kQuick).profile;
  static_cast<sim::DeviceSpec&>(card) = {75, 40, 1024, 16, 64 << 10, 64 << 10, 4 << 20};
  card.name = "small \"card\"";
  card.read_bytes_per_second /= 10;
  return card;
}

TEST(SlowOtherCard, GivesItsLimitsAndItsArchitectureToPrograms) {
  const ScratchFolder folder;
  write_file(folder.path() / "main.cu", R"(#include <cstdio>
    __global__ void show() {
    #ifdef __CUDA_ARCH__
      printf("%d\n", __CUDA_ARCH__);
    #endif
    }
    int main() {
      cudaDeviceProp card;
      cudaGetDeviceProperties(&card, 0);
      int blocks = 0;
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, show, 256, 0);
      const int refusal = cudaFuncSetAttribute(show, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000);
      printf("%d.%d %d %d %d ", card.major, card.minor, card.multiProcessorCount, blocks, refusal);
      show<<<1, 1>>>();
      cudaDeviceSynchronize();
    })");
  write_file(folder.path() / "new.cu",
             "__global__ void add(int* x) { *x = __reduce_add_sync(1, *x); }\nint main() {}\n");
  for (const Frontend frontend : {Frontend::kAuto, Frontend::kNvcc}) {
    if (frontend == Frontend::kNvcc && !find_nvcc()) continue;
    Builder builder(find_kit(), frontend, {}, small_card());
    const auto run = [&](const char* file) {
      return run_program(builder, {.sources = {{folder.path() / file}}, .shares_terminal = false});
    };
    EXPECT_EQ(run("main.cu").output, "7.5 40 4 1 750\n");
    EXPECT_THAT(run("new.cu").findings.at(0).message, HasSubstr("__reduce_add_sync"));
  }
}

TEST(OtherCard, IsNeverComparedWithAnotherCardsBaseline) {
  Lab lab = lab_numbered("2");
  GradeOptions options = options_for(Depth::kQuick);
  options.profile = small_card();
  Builder builder(find_kit(), Frontend::kAuto, {}, options.profile);
  Grader grader(builder, options);
  EXPECT_THAT([&] { grader.grade_text(lab, solution_of(lab)); },
              testing::ThrowsMessage<Fault>(HasSubstr("calibrate --apply")));
  lab.baseline_card.clear();
  EXPECT_EQ(grader.grade_text(lab, solution_of(lab)).synchronisation.score, 40);
}

// An H100 runs this answer at 1.09x. With a constant warpSize it would be modelled at 1.5x.
TEST(AnyCard, TakesWarpSizeForNoConstant) {
  const Lab lab = lab_numbered("3");
  const std::string answer = other_answer("03-warpsize-xor");
  const LabReport report = grade(lab, answer);
  EXPECT_EQ(report.synchronisation.score, report.synchronisation.max_score);
  EXPECT_NEAR(report.speed.speedup, 1.09, 0.2);
  const std::string sized = edited(answer, "shared[32]", "shared[1024 / warpSize]");
  EXPECT_THAT(error_kinds(grade(lab, sized).findings), ElementsAre("build"));
}

// Each verdict is that of nvcc's build for a card.
TEST(SlowAnyCard, BuildsWhatNvccBuildsAndNoMore) {
  const Lab lab = lab_numbered("2");
  const auto errors = [&](const std::string& declaration, const std::string& value) {
    const std::string answer = "#include <algorithm>\n#include <cmath>\n#include <limits>\n" +
                               declaration + "\n__global__ void more(int* x) { *x = " + value +
                               "; }\n" + solution_of(lab);
    return text_of(grade(lab, answer).findings);
  };
  EXPECT_THAT(errors("", "std::min(*x, 1)"), HasSubstr("without std::"));
  EXPECT_THAT(errors("", "std::numeric_limits<int>::max()"), HasSubstr("max"));
  EXPECT_THAT(errors("constexpr int twice(int x) { return 2 * x; }", "twice(*x)"),
              HasSubstr("__host__ __device__"));
  EXPECT_THAT(errors("__constant__ int a[10000], b[10000];", "a[*x] + b[*x]"),
              HasSubstr("take 80000 bytes"));
  EXPECT_EQ(errors("__constant__ int a[16384];\n__device__ const int b[20000] = {1};\n"
                   "constexpr int kMost = std::min(std::numeric_limits<int>::max(), 9);",
                   "a[*x] + b[*x] + min(std::move(*x), +kMost) + std::isnan(1.f * *x) + "
                   "std::sqrt(*x) + dim3(*x).y"),
            "");
}

// Of a line of `bench model`: the errors in percent, and the most points apart.
std::tuple<double, double, int> errors_of(const std::string& group, const std::string& output) {
  const std::regex line(group +
                        R"(: (\S+)% off at the median, (\S+)% at worst, and at most (\d+))");
  std::smatch found;
  if (!std::regex_search(output, found, line)) throw std::runtime_error(output);
  return {std::stod(found[1]), std::stod(found[2]), std::stoi(found[3])};
}

// The limits are just above today's figures, to show a change for the worse. They are not the
// goals.
TEST(LongSpeedModel, StaysCloseToTheRecordedTimes) {
  if (find_cuda_gpu()) GTEST_SKIP() << "with a GPU, the benchmark measures anew";
  const std::string output = warplab_bench({"model", "--frontend", "clang"}).output;
  EXPECT_THAT(errors_of("used in fitting", output), FieldsAre(Le(5), Le(78), Le(13))) << output;
  EXPECT_THAT(errors_of("held out", output), FieldsAre(Le(4), Le(20), Le(6))) << output;
}

class Calibration : public testing::Test {
 protected:
  void apply(const std::string& speed) {
    make_folders(lab);
    write_file(lab / "lab.toml", speed + "format = 2\r\n");
    apply_calibration(root, root / "profiles/small.toml", small_card(), {{lab, 2e-3, 1.25}});
  }

  ScratchFolder scratch;
  fs::path root = scratch.path();
  fs::path lab = root / "labs/07-own";
  std::string start = "title = 'x'\r\npoints = { results = 1, synchronisation = 1 }\r\n";
};

TEST_F(Calibration, ChangesOnlyTheFiguresAndNamesTheCard) {
  write_file(root / "course.toml", "format = 1\n# profile = 'old'\nspeed = 'modelled'\n");
  apply(start + "# target = 9\r\nspeed.target=3 # ours\r\nspeed.baseline_microseconds = 1_000\r\n");
  EXPECT_THAT(read_file(lab / "lab.toml"), HasSubstr("# target = 9\nspeed.target=1.25 # ours\n"));
  EXPECT_DOUBLE_EQ(load_lab(lab).goals().at(0).baseline_seconds, 2e-3);
  EXPECT_EQ(load_lab(lab).baseline_card, small_card().name);
  EXPECT_EQ(load_course_settings(root).speed, SpeedPolicy::kModelled);
  EXPECT_EQ(to_toml(load_profile(load_course_settings(root).profile)), to_toml(small_card()));
}

TEST_F(Calibration, WritesNothingIfOneFileCannotBeEdited) {
  EXPECT_THAT([&] { apply(start + "speed = { target = 3, baseline_microseconds = 1 }\n"); },
              testing::ThrowsMessage<Fault>(HasSubstr("a line of its own")));
  EXPECT_FALSE(fs::exists(root / "course.toml") || fs::exists(root / "profiles"));
}

TEST(Target, LiesUnderTheSlowestAnswerAndOver1) {
  EXPECT_EQ(target_for(10), 9);
  EXPECT_EQ(target_for(1.105), 1.05);
  EXPECT_EQ(target_for(1.01), std::nullopt);
}

}  // namespace
}  // namespace warplab
