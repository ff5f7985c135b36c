// The runtime's calls must return what they return on an H100, and order only what CUDA promises.
#include "../support.hpp"
#include "grade/run/program.hpp"

namespace warplab {
namespace {

fs::path file_named(const char* name) { return find_kit().root / "tests/programs/runtime" / name; }

class Runtime : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (!builder_) GTEST_SKIP() << GetParam() << " is not installed";
  }

  // Returns the findings of a program whose output must equal the .txt file beside it.
  std::vector<Finding> expect_output_of_h100(const char* name) {
    fs::path file = file_named(name);
    const RunReport report =
        run_program(*builder_, {.sources = {{file}, {}}, .shares_terminal = false});
    EXPECT_EQ(report.output, read_file(file.replace_extension(".txt")));
    return report.findings;
  }

  const std::unique_ptr<Builder> builder_ = builder_for(GetParam());
};

TEST_P(Runtime, ReturnsWhatAnH100Returns) {
  const std::vector<Finding> findings = expect_output_of_h100("results.cu");
  EXPECT_THAT(error_kinds(findings), ElementsAre("invalid-launch"));
  EXPECT_EQ(findings.size(), 3U) << text_of(findings);
}

TEST_P(Runtime, CapturesGraphsAsAnH100Does) {
  EXPECT_THAT(error_kinds(expect_output_of_h100("graphs.cu")), ElementsAre("invalid-launch"));
}

TEST_P(Runtime, CublasGivesWhatItGivesOnAnH100) {
  const std::vector<Finding> findings = expect_output_of_h100("cublas.cu");
  EXPECT_THAT(findings, testing::Each(testing::Field(&Finding::cause, Cause::kCublasMisused)));
  EXPECT_EQ(findings.size(), 5U) << text_of(findings);
}

TEST_P(Runtime, TensorCoresGiveTheBitsOfAnH100) {
  EXPECT_EQ(text_of(expect_output_of_h100("tensor_cores.cu")), "");
}

TEST_P(Runtime, GivesEachScenarioItsVerdict) {
  const Built<SimulatorBuild> built = builder_->program_for_simulator(
      {{file_named("scenarios.cu")}, {find_kit().root / "tests/programs"}}, 32, false);
  if (const auto* failure = std::get_if<Finding>(&built)) FAIL() << text_of({*failure});
  const auto run = [&](const char* scenario) {
    return run_built_program(std::get<SimulatorBuild>(built),
                             {.arguments = {scenario}, .shares_terminal = false});
  };

  for (const char* scenario :
       {"stream_polled", "event_polled", "polled_while_adding_work", "per_thread_and_legacy",
        "pinned_copy_and_non_blocking", "many_short_lived_streams", "callback_between_copies",
        "callback_signals_the_host", "callback_polled", "callback_holds_only_its_stream",
        "callbacks_of_many_threads", "graph_in_two_streams", "registered_anywhere",
        "registered_and_freed"}) {
    const RunReport report = run(scenario);
    EXPECT_EQ(report.output + text_of(report.findings), "OK\n") << scenario;
  }
  for (const char* scenario :
       {"queries_ignored", "earlier_event_polled", "per_thread_and_created",
        "per_thread_of_two_threads", "non_blocking_and_legacy", "idle_stream_awaited",
        "pageable_copy_and_non_blocking", "destroy_taken_as_wait", "callback_taken_as_wait",
        "callback_result_read_early", "callback_in_another_stream", "callback_and_later_kernel",
        "pageable_copy_taken_as_wait", "graph_branches_overlap", "graph_taken_as_wait",
        "registered_read_early", "registered_refilled"}) {
    EXPECT_THAT(error_kinds(run(scenario).findings), ElementsAre("global-race")) << scenario;
  }
  for (const char* scenario : {"destroyed_stream", "event_after_reset"}) {
    const RunReport report = run(scenario);
    EXPECT_EQ(report.output, "OK\n") << scenario;
    EXPECT_THAT(error_kinds(report.findings), ElementsAre("invalid-launch")) << scenario;
  }
  for (const char* scenario : {"second_device", "peer_access"}) {
    const RunReport report = run(scenario);
    EXPECT_THAT(error_kinds(report.findings), ElementsAre("unsupported")) << scenario;
    EXPECT_THAT(text_of(report.findings), HasSubstr("several devices")) << scenario;
  }
}

INSTANTIATE_TEST_SUITE_P(SlowCompiler, Runtime, testing::Values("default"));
INSTANTIATE_TEST_SUITE_P(LongCompilers, Runtime, testing::Values("nvcc"));

}  // namespace
}  // namespace warplab
