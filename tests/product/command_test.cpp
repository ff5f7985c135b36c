// The command line, as a user or a script meets it.
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "grading.hpp"

namespace warplab {
namespace {

using nlohmann::json;

json report_on(const Submission& submission, std::vector<std::string> arguments,
               int expected_status) {
  const fs::path report = submission.root().parent_path() / "out.json";
  arguments.insert(arguments.begin(), {"grade", "--quick", "--seed", "5", "--from",
                                       submission.root(), "--json", report});
  const Outcome outcome = warplab(arguments);
  EXPECT_EQ(outcome.code, expected_status) << outcome.output;
  EXPECT_THAT(outcome.output, Not(HasSubstr("\033")));
  return json::parse(read_file(report));
}

std::string as_utf16(const std::string& ascii) {
  std::string bytes = "\xff\xfe";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

TEST(SlowVerify, EveryAnswerToACoreLabGetsItsGrade) {
  const Outcome outcome = warplab({"verify", "--quick", "--seed", "1"});
  EXPECT_EQ(outcome.code, 0) << outcome.output;
}

TEST(LongVerify, EveryShippedAnswerGetsItsWholeGrade) {
  std::vector<std::string> arguments = {"verify", "--backend", "sim"};
  for (const Lab& lab : all_labs(find_kit().root)) arguments.push_back(lab.id);
  const Outcome outcome = warplab(arguments);
  EXPECT_EQ(outcome.code, 0) << outcome.output;
}

TEST(SlowGrade, TheElectivesModelSolutionsGetFullMarks) {
  const Outcome outcome =
      warplab({"grade", "7", "8", "9", "10", "11", "12", "13", "--solutions", "--quick"});
  EXPECT_THAT(outcome.output, HasSubstr("Total: 700/700"));
}

TEST(SlowGrade, TheCoreModelSolutionsGetFullMarks) {
  EXPECT_THAT(warplab({"grade", "--solutions", "--backend", "sim"}).output,
              HasSubstr("Total: 600/600"));
}

TEST(LongGrade, ModelSolutionsGetFullMarksWithOtherCompilers) {
  std::vector<Outcome> outcomes;
  for (const std::string clang : {"clang++-14", "clang++-22"}) {
    if (find_program(clang))
      outcomes.push_back(warplab({"grade", "--solutions", "--quick"}, {"WARPLAB_CLANG=" + clang}));
  }
  if (find_nvcc())
    outcomes.push_back(warplab({"grade", "--solutions", "--quick", "--frontend", "nvcc"}));
  if (outcomes.empty()) GTEST_SKIP() << "no other compiler is installed";
  for (const Outcome& outcome : outcomes) {
    EXPECT_EQ(outcome.code, 0) << outcome.output;
    EXPECT_THAT(outcome.output, HasSubstr("Total: 600/600"));
  }
}

TEST(Grade, OneBrokenLabCostsThatLabAlone) {
  const Submission work;
  work.save("2", solution_of(lab_numbered("2")));
  work.save("3", "#include \"lab.hpp\"\nnonsense\n");
  const json report = report_on(work, {"2", "03-subgroup-reduction", "4"}, 1);
  EXPECT_EQ(report["schema"], 1);
  EXPECT_EQ(report["seed"], 5);
  EXPECT_EQ(report["provisional"], true);
  EXPECT_EQ(report["labs"][0]["cases"]["largest"], "n = 1025, small integers");
  EXPECT_EQ(report["score"], 100);
  EXPECT_EQ(report["max_score"], 300);
  EXPECT_EQ(report["labs"][0]["id"], "02-tree-reduction");
  EXPECT_EQ(report["labs"][0]["speed"]["source"], "modelled");
  EXPECT_GE(report["labs"][0]["speed"]["speedup"], report["labs"][0]["speed"]["target"]);
  EXPECT_EQ(report["labs"][1]["speed"]["source"], "none");
  EXPECT_EQ(report["labs"][1]["findings"][0]["kind"], "build");
  EXPECT_EQ(report["labs"][1]["findings"][0]["sites"],
            json::parse(R"([{"file": "kernel.cu", "line": 2}])"));
  EXPECT_THAT(report["labs"][2]["findings"][0]["message"].get<std::string>(),
              HasSubstr("no such file"));
}

TEST(SlowGrade, EncodingsMakeNoDifferenceAndTheSourceIsLeftAlone) {
  const Submission work;
  const std::string clean =
      "// cafe\n" + solution_of(lab_numbered("2"), "mistakes/missing_barrier.cu");
  work.save("2", clean);
  const json expected = report_on(work, {"2"}, 1);
  ASSERT_EQ(expected["labs"][0]["findings"][0]["kind"], "shared-race");

  const std::string crlf = replace_all(clean, "\n", "\r\n");
  for (const std::string& bytes :
       {crlf, "\xef\xbb\xbf" + clean, as_utf16(crlf), edited(clean, "cafe", "caf\xe9")}) {
    const fs::path file = work.save("2", bytes);
    EXPECT_EQ(report_on(work, {"2"}, 1), expected);
    EXPECT_EQ(read_file(file), bytes);
    EXPECT_EQ(std::distance(fs::directory_iterator(file.parent_path()), {}), 1);
  }
}

// The answer names its process, so that the script can see it start and see that it is gone.
TEST(Grade, AnInterruptLeavesNoProcessBehind) {
  const Submission work;
  const std::string name = "wl" + std::to_string(getpid());
  work.save("5",
            "#include <sys/prctl.h>\n#include <unistd.h>\n#include \"lab.hpp\"\n"
            "void global_sum(const float*, float*, float*, int) { prctl(PR_SET_NAME, \"" +
                name + "\"); fork(); pause(); }\n");
  const std::string script = R"(
    set -m
    running() { grep -qsx "$name" /proc/[0-9]*/comm; }
    name=$1; shift
    "$@" & grader=$!
    for _ in $(seq 600); do running && break; sleep 0.1; done
    running || exit 3
    kill -INT $grader; wait $grader; status=$?
    for _ in $(seq 100); do running || exit $status; sleep 0.1; done
    exit 4)";
  const Outcome outcome = run({.arguments = {"bash", "-c", script, "bash", name, program(), "grade",
                                             "5", "--backend", "sim", "--from", work.root()}});
  EXPECT_EQ(outcome.code, 130) << outcome.output;
}

TEST(Commands, AFaultOfTheCallIsStatusTwo) {
  const std::string source = (find_kit().root / "labs/02-tree-reduction/kernel.cu").string();
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{},
                                             {"grde"},
                                             {"grade", "99"},
                                             {"grade", "--backend", "opencl"},
                                             {"grade", "--seed", "-1"},
                                             {"grade", "--no-such-flag"},
                                             {"grade", "--from", "/no/such/folder"},
                                             {"grade", "--backend", "sim", "--speed", "measured"},
                                             {"grade", "--json", "/no/such/folder/out.json"},
                                             {"grade", "--json", source},
                                             {"run"},
                                             {"run", "absent.cu"},
                                             {"run", source, "-D", "2X=1"},
                                             {"run", source, "-D", "A B"},
                                             {"explain", "2", "-D", "A"},
                                             {"run", source, "--checks", "some"},
                                             {"run", source, "--jobs", "0"},
                                             {"run", source, "--warp", "16"}}) {
    const Outcome outcome = warplab(arguments);
    EXPECT_EQ(outcome.code, 2) << testing::PrintToString(arguments);
    EXPECT_THAT(outcome.output, Not(IsEmpty()));
  }
}

TEST(Run, TakesSeveralFilesIncludesAndArguments) {
  const ScratchFolder folder;
  fs::create_directory(folder.path() / "my headers");
  write_file(folder.path() / "my headers/fill.h", "void fill(int* out);\n");
  write_file(folder.path() / "fill.cu",
             "static __global__ void kernel(int* out) { out[threadIdx.x] = warpSize; }\n"
             "void fill(int* out) { kernel<<<1, 32>>>(out); }\n");
  write_file(folder.path() / "main.cu", R"(#include <fill.h>
    static __global__ void kernel(int* out) { *out += 1; }
    int main(int argc, char** argv) {
      int *out, value;
      cudaMalloc(&out, 128);
      fill(out);
      kernel<<<1, 1>>>(out);
      cudaMemcpy(&value, out, 4, cudaMemcpyDeviceToHost);
      cudaFree(out);
      printf("%s %d\n", argv[1], value);
      return argc - 2;
    })");
  std::vector<std::string> arguments = {"run",
                                        "-I",
                                        folder.path() / "my headers",
                                        folder.path() / "main.cu",
                                        folder.path() / "fill.cu",
                                        "--warp",
                                        "64",
                                        "--json",
                                        folder.path() / "out.json",
                                        "--",
                                        "--json"};
  const Outcome outcome = warplab(arguments);
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.output, "--json 65\nwarplab: no findings\n");
  const json report = json::parse(read_file(folder.path() / "out.json"));
  EXPECT_EQ(report["exit_code"], 0);
  EXPECT_EQ(report["launches"].size(), 2U);
  EXPECT_EQ(report["launches"][0]["kernel"], "kernel");
  EXPECT_EQ(report["launches"][0]["counters"]["global_store_sectors"], 4);
  EXPECT_GT(report["launches"][0]["modelled_seconds"], 0);

  arguments.insert(arguments.end(), {"a", "b", "c"});
  EXPECT_EQ(warplab(arguments).code, 1);
  EXPECT_EQ(json::parse(read_file(folder.path() / "out.json"))["exit_code"], 3);
}

TEST(Run, ACachedBuildGivesTheSameFindings) {
  const ScratchFolder folder;
  const fs::path cache = folder.path() / "cache";
  write_file(folder.path() / "fill.h", "__global__ void fill(int* out) { out[INDEX] = 1; }\n");
  write_file(folder.path() / "main.cu", R"(#include "fill.h"
    int main() {
      int* sums;
      cudaMalloc(&sums, BYTES);
      fill<<<1, 1>>>(sums);
    })");
  const auto output = [&] {
    return warplab({"run", "-D", "INDEX=max(1, 4)", folder.path() / "main.cu", "-DBYTES=16"},
                   {"WARPLAB_CACHE=" + cache.string()})
        .output;
  };
  const std::string first = output();
  EXPECT_THAT(first, AllOf(HasSubstr("fill.h:1"), HasSubstr("main.cu:4"), HasSubstr("out[4]")));
  EXPECT_EQ(output(), first);
  EXPECT_EQ(std::distance(fs::directory_iterator(cache / "builds"), {}), 1);
}

TEST(Run, WithoutChecksMissesARaceButNotAStrayAccess) {
  const auto run_unchecked = [](const char* name) {
    return warplab(
        {"run", find_kit().root / "tests/programs" / name, "--checks", "none", "--jobs", "2"});
  };
  const Outcome racy = run_unchecked("bad_syncwarp_read_write_same_step.cu");
  EXPECT_THAT(racy.output, AllOf(Not(HasSubstr("shared-race")), HasSubstr("not looked for")));
  const Outcome stray = run_unchecked("bad_shared_index_below_zero.cu");
  EXPECT_EQ(stray.code, 1);
  EXPECT_THAT(stray.output, HasSubstr("out-of-bounds"));
}

TEST(SlowRun, ShowsProgressOnATerminalAfterTwoSeconds) {
  const ScratchFolder folder;
  write_file(folder.path() / "slow.cu", R"(#include <unistd.h>
    __global__ void early() {}
    __global__ void late() {}
    int main() {
      early<<<3, 32>>>();
      cudaDeviceSynchronize();
      sleep(2);
      late<<<3, 32>>>();
    })");
  const std::string on_terminal =
      run({.arguments = {"script", "-qc", "\"$PROGRAM\" run slow.cu", "/dev/null"},
           .folder = folder.path(),
           .environment = {"PROGRAM=" + program().string(), "TERM=xterm"}})
          .output;
  EXPECT_THAT(on_terminal,
              AllOf(HasSubstr("launch 2, late, block 1 of 3"), Not(HasSubstr("early"))));
  EXPECT_EQ(warplab({"run", folder.path() / "slow.cu"}).output, "warplab: no findings\n");
}

TEST(SlowRun, SaysOnceThatALongRunMayBeTooLarge) {
  const ScratchFolder folder;
  write_file(folder.path() / "long.cu", R"(#include <unistd.h>
    __global__ void step() {}
    int main() {
      for (int seconds : {10, 0, 0}) {
        step<<<3, 32>>>();
        cudaDeviceSynchronize();
        sleep(seconds);
      }
    })");
  EXPECT_THAT(warplab({"run", folder.path() / "long.cu"}).output,
              testing::MatchesRegex("warplab: still running after 10 s, in launch 2 [^\n]*"
                                    "--checks none.\nwarplab: no findings\n"));
}

TEST(CourseSettings, AreReadOrRefusedWithTheirLine) {
  const ScratchFolder root;
  EXPECT_EQ(load_course_settings(root.path()).speed, SpeedPolicy::kAuto);
  write_file(root.path() / "course.toml", "format = 1\nspeed = \"modelled\"\n");
  EXPECT_EQ(load_course_settings(root.path()).speed, SpeedPolicy::kModelled);
  write_file(root.path() / "course.toml", "format = 1\nspeed = \"modeled\"\n");
  EXPECT_THAT([&] { load_course_settings(root.path()); },
              testing::ThrowsMessage<std::runtime_error>(
                  AllOf(HasSubstr("course.toml:2:"), HasSubstr("did you mean 'modelled'"))));
}

}  // namespace
}  // namespace warplab
