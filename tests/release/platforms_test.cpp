// Each platform's entry point, on a mock of its folders and variables; and the writers behind them.
#include <nlohmann/json.hpp>

#include <random>

#include "base/fault.hpp"
#include "base/sandbox/confinement.hpp"
#include "classroom/platforms/markdown.hpp"
#include "classroom/platforms/platform_results.hpp"
#include "classroom/platforms/workflow_commands.hpp"
#include "grade/report/junit.hpp"
#include "release/bundles.hpp"
#include "releases.hpp"

namespace warplab {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

constexpr const char* kNoCompiler = "WARPLAB_CLANG=false";

Json json_in(const fs::path& file) { return Json::parse(read_file(file)); }

int sum_of(const Json& tests, const char* key) {
  int sum = 0;
  for (const Json& test : tests) sum += test.at(key).get<int>();
  return sum;
}

std::string racy_tree() { return solution_of(lab_numbered("2"), "mistakes/missing_barrier.cu"); }

// Returns the script of each `run:` step, whether it is on one line or in a block.
Words step_scripts(const std::string& yaml) {
  Words scripts;
  size_t block_indent = std::string::npos;
  for (const std::string_view line : split_lines(yaml)) {
    const size_t indent = line.find_first_not_of(' ');
    if (indent == std::string::npos) continue;
    if (indent >= block_indent) {
      scripts.back().append(line.substr(block_indent)).append("\n");
    } else if (line.substr(indent) == "run: |") {
      scripts.emplace_back();
      block_indent = indent + 2;
    } else {
      block_indent = std::string::npos;
      if (line.substr(indent).starts_with("run: ")) scripts.emplace_back(line.substr(indent + 5));
    }
  }
  return scripts;
}

// Runs the steps as GitHub's runner does, stopping at the first that fails.
Outcome run_workflow(const fs::path& clone, Words environment) {
  for (const std::string name : {"GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"}) {
    write_file(clone / ".." / name, "");
    environment.push_back(name + "=" + (clone / ".." / name).string());
  }
  const Words steps = step_scripts(read_file(clone / ".github/workflows/classroom.yml"));
  EXPECT_EQ(steps.size(), 2);
  Outcome outcome;
  for (const std::string& step : steps) {
    if (outcome.succeeded()) outcome = run_in(clone, {"bash", "-e", "-c", step}, environment);
  }
  return outcome;
}

TEST(SlowWorkflow, GivesPartialCreditInAFreshClone) {
  const ScratchFolder scratch;
  const fs::path origin = scratch.path() / "origin";
  const fs::path clone = scratch.path() / "clone";
  succeeding(warplab({"release", origin, "--labs", "1", "2", "4"}));
  write_file(origin / kLab2, solution_of(lab_numbered("2")));
  write_file(origin / kLab4, solution_of(lab_numbered("4")));
  for (const Words& command :
       std::vector<Words>{{"git", "init", "-q"},
                          {"git", "add", "."},
                          {"git", "-c", "user.name=Ada", "-c", "user.email=ada@example.org",
                           "commit", "-qm", "Go"},
                          {"git", "clone", "-q", ".", clone}})
    succeeding(run_in(origin, command));

  const std::string log = succeeding(run_workflow(clone, {}));
  EXPECT_THAT(log, Not(HasSubstr("building")));
  const std::string output = read_file(scratch.path() / "GITHUB_OUTPUT");
  ASSERT_THAT(output, testing::MatchesRegex("result=[A-Za-z0-9+/]+=*\n"));
  write_file(scratch.path() / "encoded", output.substr(output.find('=') + 1));
  const Json result = Json::parse(succeeding(run_in(scratch.path(), {"base64", "-d", "encoded"})));
  EXPECT_EQ(result["version"], 1);
  EXPECT_EQ(result["status"], "fail");
  EXPECT_EQ(result["max_score"], 300);
  EXPECT_EQ(sum_of(result["tests"], "score"), 200);
  EXPECT_THAT(log, HasSubstr("\n::error file=labs/01-scalar-product/kernel.cu,line="));
  EXPECT_THAT(read_file(scratch.path() / "GITHUB_STEP_SUMMARY"), HasSubstr("200/300 points"));

  // A compiler that answers for its version and then fails looks just like a student's error.
  const fs::path broken = scratch.path() / "bin/clang++";
  save(broken, "#!/bin/sh\n[ \"$1\" = --version ] && echo clang version 19.0.0\n");
  fs::permissions(broken, fs::perms::owner_all);
  const Outcome fault = run_workflow(clone, {"WARPLAB_CLANG=" + broken.string()});
  EXPECT_EQ(fault.code, 2) << fault.output;
  EXPECT_THAT(fault.output, HasSubstr("\n::error title=Not graded"));
  EXPECT_THAT(fault.output, HasSubstr("even an empty program"));
  EXPECT_THAT(read_file(scratch.path() / "GITHUB_OUTPUT"), IsEmpty());

  if (find_cuda_gpu()) return;
  EXPECT_THAT(run_workflow(clone, {"GPU_RUNNER=gpu"}).output, HasSubstr("no NVIDIA GPU"));
  EXPECT_THAT(read_file(scratch.path() / "GITHUB_OUTPUT"), IsEmpty());
}

TEST(SlowWorkflow, PassesActionlint) {
  if (!find_program("actionlint")) GTEST_SKIP() << "actionlint is not installed";
  succeeding(
      run_in(find_kit().root, {"actionlint", "templates/student/classroom.yml",
                               ".github/workflows/ci.yml", ".github/workflows/release.yml"}));
}

TEST(SlowClassroom50, GradesWithTheInstructorsCopy) {
  const ScratchFolder scratch;
  if (const auto gap = confinement_gap({scratch.path()})) GTEST_SKIP() << *gap;
  const fs::path bundle = scratch.path() / "bundle";
  const fs::path checkout = scratch.path() / "checkout";
  succeeding(warplab({"release", "--classroom50", bundle, "--labs", "2", "4"}));
  expect_no_answers_in(bundle);
  write_file(bundle / "autograder.py",
             edited(read_file(bundle / "autograder.py"), "EXPLAIN: list[str] = []",
                    "EXPLAIN = ['02-tree-reduction', '04-warp-scan']"));

  const fs::path secret = scratch.path() / "secret";
  save(secret, "the-token");
  save(checkout / kLab2, solution_of(lab_numbered("2")));
  save(checkout / "labs/02-tree-reduction/lab.toml", "[points]\nresults = 1000");
  save(checkout / "release-body.md/folder", "");
  make_folders((checkout / kLab4).parent_path());
  fs::create_symlink(secret, checkout / kLab4);
  fs::create_symlink(secret, checkout / "result.json");

  Words environment = {"CLASSROOM=gpu",
                       "ASSIGNMENT=trees",
                       "OWNER=ada",
                       "ASSIGNMENT_TYPE=group",
                       "SUBMISSION_TAG=submit/1",
                       "COMMIT_URL=https://example.org/c",
                       "RELEASE_URL=https://example.org/r",
                       "CLASSROOM50_BUNDLE_DIR=" + bundle.string()};
  const Words entry = {"python3", bundle / "autograder.py"};
  const std::string log = succeeding(run_in(checkout, entry, environment));
  Json result = json_in(checkout / "result.json");
  EXPECT_EQ(sum_of(result["tests"], "score"), 100);
  EXPECT_EQ(result["tests"][1].dump(), R"({"max-score":40,"passed":true,"score":40,)"
                                       R"("test-name":"02-tree-reduction: synchronisation"})");
  EXPECT_THAT(result["datetime"].get<std::string>(), testing::MatchesRegex("20..-..-..T..:..:..Z"));
  result.erase("tests");
  result.erase("datetime");
  EXPECT_EQ(result.dump(), Json({{"schema", "classroom50/result/v1"},
                                 {"classroom", "gpu"},
                                 {"assignment", "trees"},
                                 {"assignment_type", "group"},
                                 {"owner", "ada"},
                                 {"submission", "submit/1"},
                                 {"commit", "https://example.org/c"},
                                 {"release", "https://example.org/r"},
                                 {"review", "https://example.org/c"},
                                 {"score", 100},
                                 {"max-score", 200}})
                               .dump());
  EXPECT_EQ(read_file(secret), "the-token");
  EXPECT_THAT(read_file(checkout / "explain-02-tree-reduction.html"), HasSubstr("block_sums"));
  EXPECT_FALSE(fs::exists(checkout / "explain-04-warp-scan.html"));
  EXPECT_THAT(log + read_file(checkout / "release-body.md"),
              AllOf(HasSubstr("is a symbolic link"), Not(HasSubstr("building")),
                    Not(HasSubstr("the-token"))));

  environment.emplace_back(kNoCompiler);
  EXPECT_EQ(run_in(checkout, entry, environment).code, 2);
  EXPECT_FALSE(fs::exists(checkout / "result.json"));
}

TEST(SlowClassroom50, BundleFitsThePlatformOrIsRefused) {
  std::string noise(size_t{11} << 19, '\0');  // 5.5 MiB that gzip cannot shrink
  // NOLINTNEXTLINE(bugprone-random-generator-seed): any noise will do
  std::ranges::generate(noise, std::independent_bits_engine<std::mt19937, 8, unsigned>());
  FileTree bundle = {{"kit/grader/aarch64.tar.gz", {noise}}, {"kit/grader/x86_64.tar.gz", {noise}}};
  fit_for_classroom50(bundle);
  EXPECT_THAT(bundle, ElementsAre(testing::Key("kit/grader/x86_64.tar.gz")));
  bundle["kit/labs/table.h"] = {noise};
  EXPECT_THROW(fit_for_classroom50(bundle), Fault);
}

class Gradescope {
 public:
  explicit Gradescope(const Words& labs) {
    Words arguments = {"release", "--gradescope", root() / "it.zip", "--labs"};
    arguments.insert(arguments.end(), labs.begin(), labs.end());
    succeeding(warplab(arguments));
    succeeding(run_in(root(), {"unzip", "-q", "it.zip", "-d", "source"}));
    expect_no_answers_in(root() / "source");
    EXPECT_THAT(succeeding(run_in(root(), {"source/setup.sh"}, {"AUTOGRADER=" + root().string()})),
                Not(HasSubstr("building")));
  }

  fs::path root() const { return scratch_.path(); }

  Outcome start(const std::string& variable = "A=") const {
    return run_in(root(), {root() / "source/run_autograder"},
                  {"AUTOGRADER=" + root().string(), variable});
  }

  Json submit(const std::map<std::string, std::string>& files) const {
    fs::remove_all(root() / "submission");
    for (const auto& [name, bytes] : files) save(root() / "submission" / name, bytes);
    succeeding(start());
    return json_in(root() / "results/results.json");
  }

 private:
  ScratchFolder scratch_;
};

TEST(SlowGradescopeZip, GradesARepositoryAndNeverScoresAFault) {
  if (!find_program("unzip")) GTEST_SKIP() << "unzip is not installed";
  const Gradescope site({"2", "4"});
  EXPECT_THAT(succeeding(run_in(site.root() / "source/libraries",
                                {"pkg-config", "--cflags", "tomlplusplus", "fmt", "CLI11"},
                                {"PKG_CONFIG_LIBDIR=pkgconfig", "PKG_CONFIG_PATH="})),
              HasSubstr("pkgconfig/../include"));
  EXPECT_TRUE(fs::exists(site.root() / "source/libraries/include/toml++/toml.h"));

  const Json results = site.submit({{fs::path("repo") / kLab2, racy_tree()},
                                    {"04-warp-scan.cu", solution_of(lab_numbered("4"))},
                                    {"results.json", R"({"score": 200})"}});
  EXPECT_EQ(results["score"], sum_of(results["tests"], "score"));
  EXPECT_EQ(sum_of(results["tests"], "max_score"), 200);
  EXPECT_LE(results["tests"][0]["score"], 50);
  EXPECT_THAT(results["tests"][0]["output"].get<std::string>(), HasSubstr("shared-race"));
  EXPECT_EQ(results["tests"][1]["score"], 100);
  EXPECT_EQ(results["leaderboard"][1]["value"], 0);
  EXPECT_GT(results["leaderboard"][2]["value"], 2);

  EXPECT_THAT(site.submit({{"kernel.cu", ""}}).dump(), HasSubstr("renamed to 04-warp-scan.cu"));
  EXPECT_EQ(site.start(kNoCompiler).code, 2);
  EXPECT_FALSE(fs::exists(site.root() / "results/results.json"));
}

TEST(LongGradescopeZip, TakesAFlatUploadOfItsOneLab) {
  if (!find_program("unzip")) GTEST_SKIP() << "unzip is not installed";
  const Gradescope site({"2"});
  const std::string answer = solution_of(lab_numbered("2"));
  EXPECT_EQ(site.submit({{"kernel.cu", answer}, {kLab4, "another lab"}})["score"], 100);
  EXPECT_THAT(site.submit({{"a/kernel.cu", answer}, {"b/kernel.cu", "other"}}).dump(),
              HasSubstr("different files could be the answer"));
  EXPECT_EQ(site.submit({{"kernel (1).cu", answer}})["score"], 100);
}

// Every text that a student can choose is hostile, and there is far too much of it.
Report hostile_report() {
  const std::string text =
      "EVIL ##[error]x\n::set-output name=result::EVIL\r::error::EVIL %0A\n```\n~~~\n\n# EVIL "
      "</failure>]]><script>EVIL</script> &amp; \x1b[2J \xff\xef\xbf\xbf" +
      std::string(1, '\0');
  LabReport lab{.id = "02-a", .title = "A", .file = "labs/a,b/kernel.cu", .source = text};
  lab.results = {5, 20};
  lab.output = text;
  for (int i = 0; i < 12; ++i) {
    lab.findings.push_back({.message = text,
                            .sites = {{text, 7}, {"kernel.cu", 2}},
                            .explanation = text,
                            .where = text,
                            .output = text});
  }
  for (int i = 0; i < 20'000; ++i) lab.findings[1].message += "é\n`";
  return {.compiler = "clang", .labs = std::vector<LabReport>(6, lab)};
}

TEST(StudentText, IsNoWorkflowCommand) {
  const Report report = hostile_report();
  const std::string annotations = to_annotations(report);
  EXPECT_EQ(split_lines(annotations).size(), 10);
  for (const std::string_view line : split_lines(annotations)) {
    EXPECT_TRUE(line.starts_with("::error file=labs/a%2Cb/kernel.cu,line=2,title=02-a%3A crash::"));
    EXPECT_LT(replace_all(replace_all(std::string(line), "%0A", "n"), "%25", "p").size(), 4096);
  }
  EXPECT_THAT(annotations, HasSubstr("%250A"));

  const std::string log = without_commands(report.labs[0].output);
  const std::string first(split_lines(log).front());
  ASSERT_TRUE(first.starts_with("::stop-commands::"));
  EXPECT_TRUE(log.ends_with("\n::" + first.substr(first.rfind(':') + 1) + "::\n"));
  EXPECT_NE(log, without_commands(report.labs[0].output));
  EXPECT_THAT(log + annotations, AllOf(Not(HasSubstr("##[")), Not(HasSubstr("\r"))));
}

TEST(StudentText, StaysInMarkdownsCodeBlocks) {
  const std::string page = to_markdown(hostile_report());
  EXPECT_LT(page.size(), 125'000);
  EXPECT_EQ(page, printable(page));
  EXPECT_THAT(page, HasSubstr("### A\n\n    02-a: 5/20"));
  EXPECT_THAT(page, HasSubstr("<script>"));
  for (const std::string_view line : split_lines(page)) {
    if (!line.starts_with("    ")) {
      EXPECT_THAT(std::string(line), Not(testing::ContainsRegex("EVIL|```|~~~|<|é")));
    }
  }
}

TEST(StudentText, IsPlainTextOnGradescope) {
  const Json results = Json::parse(to_gradescope_results(hostile_report(), false));
  EXPECT_EQ(results["output_format"], "text");
  EXPECT_EQ(results["tests"][0]["output_format"], "text");
  EXPECT_LE(results["tests"][0]["output"].get<std::string>().size(), 32'000);
  EXPECT_EQ(results["extra_data"]["confined"], false);
}

// Returns the tag of each element, as a real XML parser sees them.
std::string tags_in(const fs::path& file) {
  return succeeding(run({.arguments = {"python3", "-c",
                                       "import sys, xml.etree.ElementTree as xml; "
                                       "print(*(e.tag for e in xml.parse(sys.argv[1]).iter()))",
                                       file}}));
}

TEST(StudentText, StaysTextInXml) {
  const ScratchFolder scratch;
  Report report = hostile_report();
  report.labs.resize(1);
  write_file(scratch.path() / "report.xml", to_junit(report));
  EXPECT_EQ(tags_in(scratch.path() / "report.xml"),
            "testsuites testsuite properties property property property testcase failure testcase "
            "testcase system-out\n");
}

TEST(Grade, WritesJUnit) {
  const Submission submission;
  submission.save("2", racy_tree());
  const fs::path file = submission.root() / "report.xml";
  EXPECT_EQ(warplab({"grade", "2", "--from", submission.root(), "--junit", file}).code, 1);
  EXPECT_THAT(tags_in(file), HasSubstr("testcase failure testcase failure system-out"));
  EXPECT_THAT(read_file(file), AllOf(HasSubstr("0 of 40 points"), HasSubstr("shared-race")));
}

}  // namespace
}  // namespace warplab
