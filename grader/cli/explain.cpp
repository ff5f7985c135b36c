// warplab explain
#include <fmt/core.h>

#include <algorithm>

#include "cli/setup.hpp"
#include "explain/page.hpp"
#include "system/fault.hpp"
#include "system/text.hpp"

namespace warplab {
namespace {

constexpr uint64_t kLargestSize = 1 << 22;

// Far more than a picture can show, and little enough that a hung kernel soon gets one.
constexpr uint64_t kUsualInstructions = 20'000'000;

struct ExplainArguments {
  std::vector<std::string> subjects;
  std::string output;
  std::string title;
  explain::Wish wish;
  int warp_size = 0;  // unless one is asked for
  Frontend frontend = Frontend::kAuto;

  bool solution = false;
  bool baseline = false;
  std::string from;
  std::optional<uint64_t> size;

  std::vector<std::string> include_folders;
  std::vector<std::string> macros;
  std::vector<std::string> program_arguments;
  std::optional<uint64_t> max_instructions;
};

struct Answer {
  Lab lab;
  fs::path file;
};

// A file with no main(), in or just under a folder that is named after a lab, answers that lab.
std::optional<Lab> lab_answered_by(const Kit& kit, const fs::path& file) {
  const std::string text = text_to_quote(file);
  if (text.find("int main") != std::string::npos) return std::nullopt;
  const fs::path folder = fs::weakly_canonical(fs::absolute(file)).parent_path();
  for (const fs::path& candidate : {folder, folder.parent_path()}) {
    if (fs::exists(candidate / "lab.toml")) return load_lab(candidate);
    const fs::path lab = kit.root / "labs" / candidate.filename();
    if (fs::exists(lab / "lab.toml")) return load_lab(lab);
  }
  return std::nullopt;
}

// Nothing if the arguments name a whole program.
std::optional<Answer> find_answer(const Kit& kit, const ExplainArguments& arguments) {
  const std::string& first = arguments.subjects.front();
  for (const std::string& subject : arguments.subjects) {
    if (fs::is_regular_file(subject)) continue;
    if (fs::path(subject).has_extension() && !fs::is_directory(subject))
      throw Fault(fmt::format("there is no file {}", subject));
    if (arguments.subjects.size() > 1)
      throw Fault("explain takes one lab, or the source files of one program");
  }
  if (fs::is_regular_file(first)) {
    if (arguments.solution || arguments.baseline || !arguments.from.empty())
      throw Fault("--solution, --baseline and --from go with a lab's name, not with a file");
    const std::optional<Lab> lab =
        arguments.subjects.size() == 1 ? lab_answered_by(kit, first) : std::nullopt;
    return lab ? std::optional<Answer>({*lab, first}) : std::nullopt;
  }

  const Lab lab = select_labs(kit.root, {first}).front();
  const fs::path file =
      arguments.baseline ? lab.folder / "baseline.cu"
                         : fs::absolute(arguments.solution ? kit.root / "solutions"
                                                           : answers_folder(kit, arguments.from)) /
                               lab.id / "kernel.cu";
  if (!fs::is_regular_file(file)) {
    throw Fault(arguments.solution
                    ? "this copy of the course has no solutions"
                    : fmt::format("there is no file {}", for_display(file).string()));
  }
  return Answer{lab, file};
}

void check_options(const ExplainArguments& arguments, bool is_lab) {
  if (static_cast<int>(arguments.solution) + static_cast<int>(arguments.baseline) +
          static_cast<int>(!arguments.from.empty()) >
      1) {
    throw Fault("choose one of --solution, --baseline and --from");
  }
  if (is_lab && (!arguments.include_folders.empty() || !arguments.macros.empty() ||
                 !arguments.program_arguments.empty() || arguments.max_instructions)) {
    throw Fault(
        "-I, -D, --max-instructions and arguments after -- are for a program, not for a lab");
  }
  if (!arguments.size) return;
  if (!is_lab) throw Fault("--size is for a lab; a program's own arguments go after --");
  if (*arguments.size == 0 || *arguments.size > kLargestSize)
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

KnownFaults grade_quickly(const Kit& kit, Builder& builder, const Answer& answer) {
  KnownFaults known;
  GradeOptions options = grade_options(kit, {.quick = true});
  options.cases.seed = kPictureSeed;
  options.on_failure = [&](const Case& test) {
    if (!known.failing_case) known.failing_case = test;
  };
  known.findings = Grader(builder, options).grade_file(answer.lab, answer.file).findings;
  if (known.findings.empty()) known.failing_case.reset();
  return known;
}

TracedRun trace(const Kit& kit, const ExplainArguments& arguments,
                const std::optional<Answer>& answer, bool counts) {
  const sim::CardProfile profile = load_course_profile(kit.root);
  TraceOptions options{std::max(arguments.warp_size, 32), counts ? &profile : nullptr,
                       arguments.wish.launch, arguments.wish.block};
  Builder builder(kit, arguments.frontend, [](std::string_view note) { print(stderr, note); });
  if (answer) {
    const bool seeks_fault = !arguments.size && arguments.warp_size == 0 && !arguments.baseline;
    const KnownFaults known = seeks_fault ? grade_quickly(kit, builder, *answer) : KnownFaults{};
    if (known.failing_case) options.warp_size = known.failing_case->warp_size;
    TracedRun run = trace_lab(builder, answer->lab, to_plain_utf8(read_file(answer->file)),
                              arguments.size, options, known);
    if (answer->file != answer->lab.folder / "kernel.cu")
      run.circumstances = for_display(answer->file).string() + ", " + run.circumstances;
    return run;
  }
  return trace_program(
      builder,
      {.sources = {{arguments.subjects.begin(), arguments.subjects.end()},
                   {arguments.include_folders.begin(), arguments.include_folders.end()},
                   arguments.macros},
       .arguments = arguments.program_arguments,
       .limits = {.instructions = arguments.max_instructions.value_or(kUsualInstructions)}},
      options);
}

int explain_code(const ExplainArguments& arguments) {
  const Kit kit = find_kit();
  const std::optional<Answer> answer = find_answer(kit, arguments);
  check_options(arguments, answer.has_value());
  const fs::path output = choose_output(
      arguments.output, answer ? answer->lab.id : fs::path(arguments.subjects[0]).stem().string());
  const bool whole_page = output.extension() == ".html";
  if (!whole_page && arguments.wish.view == explain::View::kMemory)
    throw Fault("only the page has the view of memory: give -o a name that ends in .html");

  const TracedRun run = trace(kit, arguments, answer, whole_page);
  const RunReport report{.exit_code = run.exit_code, .findings = run.findings};
  const auto source_of = [&](const std::string& file) {
    return run.sources.contains(file) ? run.sources.at(file) : "";
  };
  if (!report.findings.empty() || !report.is_clean())
    print(stdout, render(report, source_of, style_for(stdout)));
  const bool was_refused = run.trace.launches.empty() && has_kind(run.findings, Kind::kUnsupported);
  if (!run.was_built() || was_refused) return kAnythingLess;
  if (!answer && !arguments.max_instructions && has_kind(run.findings, Kind::kTimeout)) {
    print(stdout, fmt::format("If the kernel is only long, raise --max-instructions from {}.\n",
                              kUsualInstructions));
  }

  const explain::Viewpoint point = explain::choose_viewpoint(run, arguments.wish);
  write_file(output, whole_page ? explain::render_page(run, point, arguments.title)
                                : explain::render_figure(run, point, arguments.title));
  print(stdout, fmt::format("Wrote {}. Open it in a browser.\n", printable(output.string())));
  const bool ran_clean = std::ranges::none_of(run.findings, [](const Finding& finding) {
    return finding.severity == Severity::kError && finding.kind != Kind::kRule;
  });
  return ran_clean && run.exit_code == 0 ? kSuccess : kAnythingLess;
}

}  // namespace

Subcommand explain_command() {
  using explain::View;
  const auto own = std::make_shared<ExplainArguments>();
  return {
      .name = "explain",
      .help = "Draw what a lab's kernel, or a program, does, step by step",
      .options =
          {{.name = "LAB|FILE",
            .destination = &own->subjects,
            .help = "A lab (2, 02-tree-reduction), an answer to one, or a program's source files",
            .names = Option::kLab,
            .required = true},
           {"-o,--out", &own->output,
            "The page (.html), or one figure (.svg) (default: explain-NAME.html)", Option::kFile},
           {"--baseline", &own->baseline, "Explain the lab's baseline"},
           {"--solution", &own->solution, "Explain the lab's model answer"},
           {"--from", &own->from, "Explain DIR/labs/NN-name/kernel.cu", Option::kFolder},
           {"--size", &own->size,
            "Elements in the lab's input (default: a case that fails, or a few blocks)"},
           {"--view",
            one_of<View>(own->wish.view, {{"launches", View::kLaunches},
                                          {"block", View::kBlock},
                                          {"warp", View::kWarp},
                                          {"memory", View::kMemory}}),
            "The picture to show (default: the one that tells most)"},
           {"--launch", &own->wish.launch, "Show this launch, counting from 1"},
           {"--block", &own->wish.block, "Show this block, counting from 0"},
           {"--thread", &own->wish.thread, "Show the warp of this thread"},
           {"--title", &own->title, "A heading of your own"},
           warp_option(own->warp_size),
           frontend_option(own->frontend),
           include_option(own->include_folders),
           macro_option(own->macros),
           {"--max-instructions", &own->max_instructions,
            "Stop a program's launch after this many warp instructions"}},
      .run = [own] { return explain_code(*own); },
      .footer = "Whatever follows -- goes to the program.",
      .after_dashes = &own->program_arguments};
}

}  // namespace warplab
