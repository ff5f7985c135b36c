#include "grade/score/answer_times.hpp"

#include <fmt/core.h>

#include <future>
#include <sstream>

#include "base/fault.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "grade/run/plan.hpp"
#include "grade/score/answer_file.hpp"
#include "grade/score/grader.hpp"

namespace warplab {
namespace {

TimedAnswer answer_in(const Kit& kit, const fs::path& file, TimedAnswer::Role role) {
  return {file.lexically_relative(kit.root).string(), read_answer(file), role};
}

TimedAnswer with_constants(TimedAnswer answer, const std::string& constants) {
  std::istringstream words(constants);
  for (std::string name, value; std::getline(words >> std::ws, name, '=') && words >> value;) {
    const size_t start = answer.source.find(" " + name + " = ");
    if (start == std::string::npos) throw Fault(answer.name + " has no constant " + name);
    answer.source.replace(start, answer.source.find(';', start) - start,
                          fmt::format(" {} = {}", name, value));
  }
  answer.name += ":" + replace_all(constants, " ", ",");
  return answer;
}

Fault failure_of(const TimedAnswer& answer, const Finding& finding) {
  return Fault(fmt::format("{}: {}\n{}", answer.name, finding.message, finding.output));
}

// Calls `build` on the text of each answer, all at once: the Builder itself runs at most one
// compiler for each core.
template <typename Product, typename Build>
std::vector<Product> build_all(const std::vector<TimedAnswer>& answers, Build build) {
  std::vector<std::future<Built<Product>>> builds;
  builds.reserve(answers.size());
  for (const TimedAnswer& answer : answers)
    builds.push_back(std::async(std::launch::async, build, answer.source));
  std::vector<Product> products;
  for (size_t i = 0; i < answers.size(); ++i) {
    Built<Product> built = builds[i].get();
    if (const auto* finding = std::get_if<Finding>(&built)) throw failure_of(answers[i], *finding);
    products.push_back(std::get<Product>(std::move(built)));
  }
  return products;
}

}  // namespace

void add_answers(std::vector<TimedAnswer>& answers, const Kit& kit, const fs::path& folder,
                 TimedAnswer::Role role) {
  constexpr std::string_view kAlso = "// also: ";
  for (const fs::path& file : answer_files_in(folder)) {
    const TimedAnswer answer = answer_in(kit, file, role);
    answers.push_back(answer);
    const std::string stored = read_file(file);
    for (const std::string_view line : split_lines(stored)) {
      if (line.starts_with(kAlso))
        answers.push_back(with_constants(answer, std::string(line.substr(kAlso.size()))));
    }
  }
}

std::vector<Lab> timed_labs(std::vector<Lab> labs) {
  std::erase_if(labs, [](const Lab& lab) {
    return lab.goals().size() != 1 || !lab.parts.front().name.empty();
  });
  return labs;
}

std::vector<TimedAnswer> shipped_answers(const Kit& kit, const Lab& lab) {
  const fs::path solutions = kit.root / "solutions" / lab.id;
  std::vector<TimedAnswer> answers = {
      answer_in(kit, lab.folder / "baseline.cu", TimedAnswer::kBaseline),
      answer_in(kit, solutions / "kernel.cu", TimedAnswer::kSolution)};
  add_answers(answers, kit, solutions / "alternatives", TimedAnswer::kSolution);
  return answers;
}

void model_answers(std::vector<TimedAnswer>& answers, Builder& builder, const Lab& lab,
                   const sim::CardProfile& profile) {
  const auto builds = build_all<SimulatorBuild>(answers, [&](const std::string& text) {
    return builder.lab_for_simulator(lab, text, 32, true);
  });
  const Problem problem(builder.lab_problem(lab));
  const size_t jobs = Grader(builder, {}).jobs_for({lab}, usable_cores());
  for_each_in_parallel(answers.size(), jobs, [&](size_t i) {
    const Answer answer{lab, problem, {&builds[i]}};
    Run run = Plan(answer, 1).timed(profile, {}).with({problem.timed_case(32)});
    run.keeps_workload = true;
    const RunResult timed = run_timed(answer, run).back();
    if (timed.wrong) throw failure_of(answers[i], timed.wrong->finding);
    if (!timed.got_through() || timed.run.card == nullptr) {
      throw failure_of(answers[i], timed.findings.empty()
                                       ? Finding{.message = "it is too slow to simulate"}
                                       : timed.findings.front());
    }
    answers[i].modelled_seconds = seconds_at_full_size(problem, timed);
    if (timed.calls[0].test.tier == Tier::kTimed) answers[i].workload = timed.cost.workload;
  });
}

double measure_answers(std::vector<TimedAnswer>& answers, Builder& builder, const Lab& lab,
                       const Gpu& gpu) {
  const auto programs = build_all<GpuProgram>(
      answers, [&](const std::string& text) { return builder.lab_for_gpu(lab, text, gpu.target); });
  std::vector<std::string> names;
  names.reserve(answers.size());
  for (const TimedAnswer& answer : answers) names.push_back(answer.name);
  const Descriptor lock = lock_gpu(gpu);
  const ProgramTimings measured =
      time_programs_on_gpu(gpu, Problem(builder.lab_problem(lab)), programs, names);
  for (size_t i = 0; i < answers.size(); ++i)
    answers[i].measured_seconds = measured.timings[i].median_seconds;
  return measured.copy_bytes_per_second;
}

}  // namespace warplab
