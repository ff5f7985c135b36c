#include "cli/explain_code.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/cpp_tokens.hpp"
#include "base/fault.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "course/profile_file.hpp"
#include "course/selection.hpp"
#include "explain/page.hpp"
#include "grade/choices.hpp"
#include "grade/report/console.hpp"
#include "grade/run/plan.hpp"
#include "grade/score/answer_file.hpp"

namespace warplab {
namespace {

constexpr uint64_t kLargestSize = 1 << 22;

// This is far more than a picture can show, but a kernel that hangs still reaches it quickly.
constexpr uint64_t kDefaultInstructionLimit = 20'000'000;

struct AnswerFile {
  Lab lab;
  fs::path file;
};

// A file with no main(), in or just under a folder that is named after a lab, answers that lab.
std::optional<Lab> lab_answered_by(const Kit& kit, const fs::path& file) {
  const std::string text = read_source_or_empty(file);
  const std::vector<std::string_view> tokens = cpp_tokens(text);
  const auto starts_main = [](std::string_view a, std::string_view b) {
    return a == "main" && b == "(";
  };
  if (std::ranges::adjacent_find(tokens, starts_main) != tokens.end()) return std::nullopt;
  const fs::path folder = fs::weakly_canonical(fs::absolute(file)).parent_path();
  for (const fs::path& candidate : {folder, folder.parent_path()}) {
    if (fs::exists(candidate / "lab.toml")) return load_lab(candidate);
    const fs::path lab = kit.root / "labs" / candidate.filename();
    if (fs::exists(lab / "lab.toml")) return load_lab(lab);
  }
  return std::nullopt;
}

// Returns nothing if the request names a whole program, and not an answer to a lab.
std::optional<AnswerFile> find_answer(const Kit& kit, const ExplainRequest& request) {
  const std::string& first = request.subjects.front();
  for (const std::string& subject : request.subjects) {
    if (fs::is_regular_file(subject)) continue;
    if (fs::path(subject).has_extension() && !fs::is_directory(subject))
      throw Fault(fmt::format("there is no file {}", subject));
    if (request.subjects.size() > 1)
      throw Fault("explain takes one lab, or the source files of one program");
  }
  if (fs::is_regular_file(first)) {
    if (request.solution || request.baseline || !request.from.empty())
      throw Fault("--solution, --baseline and --from go with a lab's name, not with a file");
    const std::optional<Lab> lab =
        request.subjects.size() == 1 ? lab_answered_by(kit, first) : std::nullopt;
    return lab ? std::optional<AnswerFile>({*lab, first}) : std::nullopt;
  }

  const Lab lab = select_labs(kit.root, {first}).front();
  const fs::path file = request.baseline
                            ? lab.baseline()
                            : fs::absolute(request.solution ? kit.root / "solutions"
                                                            : answers_folder(kit, request.from)) /
                                  lab.id / "kernel.cu";
  if (!fs::is_regular_file(file)) {
    throw Fault(request.solution ? "this copy of the course has no solutions"
                                 : fmt::format("there is no file {}", for_display(file).string()));
  }
  return AnswerFile{lab, file};
}

void check_options(const ExplainRequest& request, bool is_lab) {
  if (static_cast<int>(request.solution) + static_cast<int>(request.baseline) +
          static_cast<int>(!request.from.empty()) >
      1) {
    throw Fault("choose one of --solution, --baseline and --from");
  }
  if (is_lab && !request.program.is_empty()) {
    throw Fault(
        "-I, -D, --max-instructions and arguments after -- are for a program, not for a lab");
  }
  if (!is_lab && !request.only_case.empty()) throw Fault("--case is for a lab");
  if (!request.size) return;
  if (!is_lab) throw Fault("--size is for a lab; a program's own arguments go after --");
  if (*request.size == 0 || *request.size > kLargestSize)
    throw Fault(fmt::format("--size must be from 1 to {}", kLargestSize));
}

fs::path choose_output(const std::string& given, const std::string& stem) {
  const fs::path output = given.empty() ? fmt::format("explain-{}.html", stem) : given;
  check_output_path("-o", output);
  if (output.extension() != ".html" && output.extension() != ".svg")
    throw Fault("-o takes a name that ends in .html, for the page, or in .svg, for one figure");
  if (given.empty() && fs::exists(output) && !explain::is_page(read_file(output))) {
    throw Fault(fmt::format("{} is not a page that explain wrote; name another file with -o",
                            output.string()));
  }
  return output;
}

// Finds a case that fails, so that the picture can show the failure.
KnownFaults grade_quickly(const Kit& kit, Builder& builder, const AnswerFile& answer,
                          const ExplainRequest& request) {
  KnownFaults known{.was_asked_for = !request.only_case.empty()};
  GradeOptions options = grade_options(kit, {.quick = true});
  options.cases.seed = request.seed.value_or(kPictureSeed);
  options.cases.schedule = request.schedule;
  options.fixes = FixUse::kUnlessKeptForHint;
  options.only_case = request.only_case;
  options.on_failure = [&](const Run& run) { known.failing_run = run; };
  known.findings = Grader(builder, options).grade_file(answer.lab, answer.file).findings;
  const int warp_size = std::max(request.warp_size, 32);
  const bool has_other_width =
      request.warp_size != 0 && known.failing_run && known.failing_run->warp_size != warp_size;
  if (known.was_asked_for && (!known.failing_run || has_other_width)) {
    const Problem problem(builder.lab_problem(answer.lab));
    const Answer unbuilt{answer.lab, problem};
    known.failing_run = Plan(unbuilt, options.cases.seed)
                            .checked(warp_size)
                            .with(parse_cases(problem, request.only_case, warp_size).front());
  }
  // A rule's count may be of a case that is far too large to draw.
  if (!known.was_asked_for && known.failing_run && known.findings.front().kind == Kind::kRule)
    known.failing_run.reset();
  return known;
}

TracedRun trace(const Kit& kit, const ExplainRequest& request,
                const std::optional<AnswerFile>& answer, bool with_counters) {
  const sim::CardProfile profile = load_course_profile(kit.root);
  TraceOptions options{std::max(request.warp_size, 32),
                       with_counters ? &profile : nullptr,
                       request.selection.launch,
                       request.selection.block,
                       request.schedule,
                       request.seed.value_or(kPictureSeed)};
  Builder builder(kit, request.frontend, [](std::string_view note) { print(stderr, note); });
  if (answer) {
    const bool seeks_fault = !request.only_case.empty() ||
                             (!request.size && request.warp_size == 0 && !request.baseline);
    const KnownFaults known =
        seeks_fault ? grade_quickly(kit, builder, *answer, request) : KnownFaults{};
    if (known.failing_run) options.warp_size = known.failing_run->warp_size;
    TracedRun run =
        trace_lab(builder, answer->lab, read_answer(answer->file), request.size, options, known);
    if (answer->file != answer->lab.folder / "kernel.cu")
      run.circumstances = for_display(answer->file).string() + ", " + run.circumstances;
    return run;
  }
  return trace_program(builder,
                       {.sources = request.program.sources(request.subjects),
                        .arguments = request.program.arguments,
                        .limits = {.instructions = request.program.max_instructions.value_or(
                                       kDefaultInstructionLimit)}},
                       options);
}

}  // namespace

ExitStatus explain_code(const ExplainRequest& request) {
  const Kit kit = find_kit();
  const std::optional<AnswerFile> answer = find_answer(kit, request);
  check_options(request, answer.has_value());
  const fs::path output = choose_output(
      request.output, answer ? answer->lab.id : fs::path(request.subjects[0]).stem().string());
  const bool whole_page = output.extension() == ".html";
  if (!whole_page && request.selection.view >= explain::View::kMemory) {
    throw Fault(
        fmt::format("only the page has the view of {}: give -o a name that ends in .html",
                    request.selection.view == explain::View::kMemory ? "memory" : "a fault"));
  }

  const TracedRun run = trace(kit, request, answer, whole_page);
  const RunReport report{.exit_code = run.exit_code, .findings = run.findings};
  const auto source_of = [&](const std::string& file) {
    return run.sources.contains(file) ? run.sources.at(file) : "";
  };
  // The lines of a patch are not those of the answer that it makes.
  const std::string path =
      answer && answer->file.extension() != ".diff" ? for_display(answer->file).string() : "";
  if (!report.findings.empty() || !report.is_clean())
    print(stdout, render(report, source_of, style_for(stdout).with_answer_at(path)));
  const bool was_refused = run.trace.launches.empty() && has_kind(run.findings, Kind::kUnsupported);
  if (!run.was_built() || was_refused) return ExitStatus::kFailure;
  if (!answer && !request.program.max_instructions && has_kind(run.findings, Kind::kTimeout)) {
    print(stdout, fmt::format("If the kernel is only long, raise --max-instructions from {}.\n",
                              kDefaultInstructionLimit));
  }

  const explain::Viewpoint point = explain::choose_viewpoint(run, request.selection);
  write_file(output, whole_page
                         ? explain::render_page(
                               run, explain::for_page(run, point, request.selection), request.title)
                         : explain::render_figure(run, point, request.title));
  print(stdout, fmt::format("Wrote {}. Open it in a browser.\n", printable(output.string())));
  const bool ran_clean = std::ranges::none_of(run.findings, [](const Finding& finding) {
    return finding.severity == Severity::kError && finding.kind != Kind::kRule;
  });
  return success_if(ran_clean && run.exit_code == 0);
}

}  // namespace warplab
