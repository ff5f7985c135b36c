#include "grade/run/traced.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "base/fault.hpp"
#include "grade/fix/subjects.hpp"
#include "grade/run/case_runner.hpp"
#include "grade/run/lab_reader.hpp"
#include "grade/run/plan.hpp"
#include "grade/run/ptx_lines.hpp"

namespace warplab {
namespace {

constexpr double kFewestUnits = 256;
constexpr uint64_t kFewestBlocks = 3;
constexpr uint64_t kGridThreads = 1 << 20;  // the most that a picture waits for

// Sets n, or in a lab that has none, every size.
Case case_of_size(const Problem& problem, int size, int warp_size) {
  Case test = problem.cases(Tier::kChecked, warp_size).front();
  const auto n = std::ranges::find(test.parameters, "n", &Case::Parameter::name);
  if (n != test.parameters.end()) {
    n->value = size;
    problem.measure(test);
    return test;
  }
  const Form* form = problem.form_of(test);
  if (form == nullptr)
    throw Fault("--size sets n, but this lab's cases are such as " + describe(test));
  for (size_t i = 0; i < test.parameters.size(); ++i) {
    if (form->parameters[i].kind == problem::Range::kSize) test.parameters[i].value = size;
  }
  if (!problem.admit(test))
    throw Fault("--size is too large: this lab has no case with " + describe(test));
  return test;
}

// Returns a blank trace that follows the threads of the first few findings, or nothing if none has
// any.
std::optional<sim::Trace> following_faults(const sim::Trace& first,
                                           const std::vector<Finding>& findings) {
  constexpr size_t kMostFollowed = 8;
  sim::Trace trace{first.wanted_launch, first.wanted_block};
  for (const Finding& finding : findings) {
    if (finding.cited_steps && *finding.cited_steps < first.faults.size() &&
        trace.followed.size() < kMostFollowed)
      trace.followed[*finding.cited_steps] = first.faults[*finding.cited_steps].cited_steps;
  }
  return trace.followed.empty() ? std::nullopt : std::optional(trace);
}

void record(TracedRun& traced, const Answer& answer, Run run) {
  traced.circumstances = describe(run.cases.back());
  traced.trace = {traced.trace.wanted_launch, traced.trace.wanted_block};
  run.trace = &traced.trace;
  run.card = nullptr;
  if (run.checks == sim::Checks::kNone) run.checks = sim::Checks::kAll;
  RunResult result = execute(answer, run);
  if (const std::optional<sim::Trace> again = following_faults(traced.trace, result.findings)) {
    traced.trace = *again;
    result = execute(answer, run);
  }
  traced.findings = result.findings;
  if (result.wrong) traced.findings.push_back(result.wrong->finding);

  // A compiler may move several elements as one value.
  for (const Buffer& buffer : answer.problem.buffers(run.cases.back())) {
    for (sim::TracedBuffer& own : traced.trace.buffers) {
      if (!own.shared && own.name == buffer.name) own.element_bytes = buffer.element_bytes;
    }
  }
}

// Any two wrong results match, as their messages vary by case.
bool is_known_as(const Finding& own, const Finding& known) {
  return own.kind == Kind::kWrongResult ? known.kind == own.kind : same_fault(own, known);
}

bool shows(const TracedRun& run, const Finding& known) {
  return std::ranges::any_of(run.findings,
                             [&](const Finding& own) { return is_known_as(own, known); });
}

// Adds what the grade knows and this run does not: broken rules, faults that only another case or
// another schedule shows, and a fix, whose race then comes first.
void add_unseen(TracedRun& run, const std::vector<Finding>& known, const advice::Reader& reader) {
  for (const Finding& given : known) {
    Finding finding = given;
    const auto own = std::ranges::find_if(
        run.findings, [&](const Finding& any) { return is_known_as(any, finding); });
    if (own == run.findings.end()) {
      finding.cited_steps.reset();
      run.findings.push_back(std::move(finding));
    } else if (own->cause != Cause::kNone) {
      own->fix = finding.fix;
      for (const auto& [fact, text] : finding.facts) {
        if (fact.name().starts_with("fix_") || fact == "no_place" || fact == "in_branch")
          own->facts[fact] = text;
      }
      advice::add_advice(*own, reader);
    } else if (finding.facts.contains("other_order") || &known.front() != &given) {
      own->explanation = finding.explanation;
      own->see = finding.see;
    }
  }
  std::ranges::stable_sort(run.findings, {}, [](const Finding& any) {
    return std::pair(any.severity, any.fix.empty());
  });
}

// Lines of the harness come under the name that the compiler saw.
void name_harness(TracedRun& run, const Lab& lab) {
  for (SourceLine& place : run.trace.places) {
    if (fs::path(place.file).filename() != "harness.cu") continue;
    place.file = "harness.cu";
    if (!run.sources.contains(place.file))
      run.sources[place.file] = read_source_or_empty(lab.folder / place.file);
  }
}

CountedCode count_lab(Builder& builder, const Lab& lab, const Problem& problem,
                      const sim::CardProfile& profile, std::string name,
                      const std::string& kernel) {
  CountedCode code{std::move(name), {{"kernel.cu", kernel}}};
  const Built<SimulatorBuild> built = builder.lab_for_simulator(lab, kernel, 32, true);
  if (const auto* build = std::get_if<SimulatorBuild>(&built)) {
    const Answer answer{lab, problem, {build}};
    RunResult result = execute(answer, Plan(answer, kPictureSeed).estimate(profile));
    code.launches = std::move(result.cost.launches);
    code.modelled_seconds = result.cost.modelled_seconds;
    if (!code.launches.empty()) code.ptx = ptx_by_line(*build, code.launches);
  }
  return code;
}

void read_sources(TracedRun& run) {
  const auto read = [&](const SourceLine& line) {
    if (!run.sources.contains(line.file)) run.sources[line.file] = read_source_or_empty(line.file);
  };
  std::for_each(run.trace.places.begin(), run.trace.places.end(), read);
  for (const Finding& finding : run.findings)
    std::for_each(finding.sites.begin(), finding.sites.end(), read);
  for (const sim::TracedLaunch& launch : run.trace.launches)
    std::for_each(launch.sites.begin(), launch.sites.end(), read);
}

}  // namespace

Case usual_case(const Answer& answer, const Plan& plan, int warp_size) {
  std::vector<Case> cases = answer.problem.cases(Tier::kChecked, warp_size);
  std::ranges::stable_sort(cases, {}, &Case::bytes);
  cases.erase(cases.begin(), std::find_if(cases.begin(), cases.end() - 1, [&](const Case& test) {
                return test.units >= kFewestUnits;
              }));
  CaseRunner survey(answer, plan.survey(warp_size));
  for (const Case& test : cases) {
    survey.call(test);
    for (const sim::LaunchShape& launch : survey.launches_of_last_call()) {
      if (launch.blocks >= kFewestBlocks) return test;
    }
  }
  return cases.front();
}

TracedRun trace_lab(Builder& builder, const Lab& lab, const std::string& kernel,
                    std::optional<int> size, const TraceOptions& options,
                    const KnownFaults& known) {
  TracedRun run{.subject = lab.id,
                .sources = {{"kernel.cu", kernel}},
                .trace = {options.launch, options.block}};
  auto library = std::async(std::launch::async, [&] { return builder.lab_problem(lab); });
  const Built<SimulatorBuild> built =
      builder.lab_for_simulator(lab, kernel, options.warp_size, options.warp_size == 32);
  const Problem whole(library.get());
  if (const auto* failure = std::get_if<Finding>(&built)) {
    run.findings = {*failure};
    return run;
  }
  const Part& part =
      known.failing_run ? part_of(lab, known.failing_run->cases.back()) : lab.parts.front();
  const Problem problem = whole.only(part);
  Answer answer{.lab = lab, .problem = problem, .grid_threads = kGridThreads, .part = part};
  answer.builds[options.warp_size / 64] = &std::get<SimulatorBuild>(built);
  const Plan plan(answer, options.seed);
  if (!known.was_asked_for) {
    const Case test = size ? case_of_size(problem, *size, options.warp_size)
                           : usual_case(answer, plan, options.warp_size);
    Run usual = plan.checked(options.warp_size).with({test});
    usual.schedule = options.schedule;
    usual.schedule_seed = options.seed;
    record(run, answer, usual);
  }
  if (known.failing_run && (known.was_asked_for || !shows(run, known.findings.front())))
    record(run, answer, *known.failing_run);
  if (!run.was_built()) return run;
  run.findings = advice::with_advice(std::move(run.findings), reader_for(lab, part));
  add_unseen(run, known.findings, reader_for(lab, part));
  name_harness(run, lab);
  if (options.profile == nullptr || !part.has_speed()) return run;

  auto baseline = std::async(std::launch::async, [&] {
    return count_lab(builder, lab, problem, *options.profile, "The baseline",
                     read_source_or_empty(lab.baseline()));
  });
  run.counted = {count_lab(builder, lab, problem, *options.profile, "This code", kernel),
                 baseline.get()};
  run.counted_at = fmt::format(
      "the {} at {}, with 32 lanes, from a sample of the blocks. A grade takes the baseline's "
      "time from lab.toml instead, since compilers differ on it: {:.1f} µs",
      options.profile->name, describe(problem.timed_case(32)),
      part.goals.front().baseline_seconds * 1e6);
  return run;
}

TracedRun trace_program(Builder& builder, ProgramRun request, const TraceOptions& options) {
  TracedRun run{.subject = request.sources.files.front().filename(),
                .trace = {options.launch, options.block}};
  request.warp_size = options.warp_size;
  request.profile = options.profile;
  request.schedule = options.schedule;
  request.seed = options.seed;
  request.trace = &run.trace;
  const Built<SimulatorBuild> built =
      builder.program_for_simulator(request.sources, request.warp_size, request.profile != nullptr);
  const auto* build = std::get_if<SimulatorBuild>(&built);
  RunReport report = build != nullptr ? run_built_program(*build, request)
                                      : RunReport{.findings = {std::get<Finding>(built)}};
  if (std::optional<sim::Trace> again = following_faults(run.trace, report.findings)) {
    ProgramRun repeat = as_repeat(request);
    repeat.profile = request.profile;  // its code has sites too, so they get the same numbers
    repeat.trace = &*again;
    run_built_program(*build, repeat);
    // A program that does not repeat itself keeps its first trace, without those steps.
    const auto was_followed = [&](const auto& entry) {
      return entry.first < again->faults.size() && !again->faults[entry.first].steps.empty();
    };
    if (std::ranges::all_of(again->followed, was_followed)) run.trace = std::move(*again);
  }
  fix::try_on_program(builder, request, report);
  run.findings = std::move(report.findings);
  run.exit_code = report.exit_code;
  for (const fs::path& file : request.sources.files) run.sources[file] = read_source_or_empty(file);
  read_sources(run);
  if (options.profile == nullptr) return run;

  CountedCode code{"This code", run.sources, std::move(report.launches)};
  for (const sim::LaunchCost& launch : code.launches)
    code.modelled_seconds += launch.modelled_seconds;
  if (!code.launches.empty()) code.ptx = ptx_by_line(*build, code.launches);
  run.counted = {std::move(code)};
  run.counted_at = "the " + options.profile->name;
  return run;
}

}  // namespace warplab
