#include "classroom/class_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "base/fault.hpp"
#include "base/parallel.hpp"
#include "base/sandbox/confinement.hpp"
#include "classroom/grade_files.hpp"
#include "classroom/gradebook_rows.hpp"
#include "classroom/late_policy.hpp"
#include "classroom/names.hpp"
#include "classroom/prepare_gradebook.hpp"
#include "classroom/publish.hpp"
#include "classroom/similarity.hpp"
#include "classroom/slurm.hpp"
#include "course/settings.hpp"
#include "grade/score/grader.hpp"

namespace warplab::classroom {
namespace {

fs::path resolved(const fs::path& path) {
  const fs::path real = fs::weakly_canonical(fs::absolute(path));
  return real.has_filename() ? real : real.parent_path();
}

// The output folder may lie beside the students' folders, since the search for submissions skips
// it.
void check_paths(const fs::path& submissions, const fs::path& output) {
  if (!fs::is_directory(submissions) && !fs::is_regular_file(submissions))
    throw Fault("there is no folder or zip " + submissions.string());
  if (is_inside(submissions, output))
    throw Fault("--out must not be, or hold, the submissions; name a new folder");
  if (is_inside(output, submissions) && output.parent_path() != submissions)
    throw Fault("--out lies inside a student's folder; name a place outside the submissions");
}

void check_confinement(const GradingPlan& plan, const GraderSetup& grader_setup) {
  const std::optional<std::string> gap =
      confinement_gap({plan.secrets.begin(), plan.secrets.end()});
  if (!gap) return;
  if (!grader_setup.unconfined)
    throw Fault("submissions cannot be confined: " + *gap + ". --unconfined grades them anyway");
  grader_setup.say("Submissions are not confined: " + *gap + ".");
}

// Starting on the wrong machine must not turn a class's measured speeds into modelled ones. A lab
// that is new to the output folder must use the same GPU as the others.
void check_same_gpu(const Store& store, const std::vector<Lab>& labs,
                    const GradingEnvironment& now) {
  const StoredLabs stored_labs = load_stored_labs(store);
  for (const Lab& lab : labs) {
    if (stored_labs.empty()) return;
    const GradingEnvironment& before =
        (stored_labs.contains(lab.id) ? stored_labs.at(lab.id) : stored_labs.rbegin()->second)
            .lab.environment;
    if (before.kit.empty() || before.gpu == now.gpu ||
        regrade_count(before.rounds, lab.id) != regrade_count(now.rounds, lab.id))
      continue;
    const auto card = [](const std::string& gpu) { return gpu.empty() ? "no GPU" : "an " + gpu; };
    throw Fault(fmt::format(
        "{} was graded with {}, and this run has {}; --regrade grades everybody again here",
        store.output().string(), card(before.gpu), card(now.gpu)));
  }
}

void adopt_environment(const GradingEnvironment& now, Gradebook& book, const std::vector<Lab>& labs,
                       const GraderSetup& grader_setup) {
  std::set<std::string> changes;
  for (const Lab& lab : labs) {
    GradedLab& graded = *std::ranges::find(book.labs, lab.id, &GradedLab::id);
    if (!graded.environment.kit.empty())
      changes.insert(joined(differences(graded.environment, now), ", "));
    graded.environment = now;
    graded.environment_digest = digest_environment(lab, now);
  }
  changes.erase("");
  for (const std::string& change : changes)
    grader_setup.say("Earlier grades do not stand, after a change of " + change + ".");
}

// Grades in this process. `accept` is called with the grading environment first, and may throw.
GradingOutcome grade_here(const GradingPlan& plan, const Store& store,
                          const GraderSetup& grader_setup, size_t cores,
                          const std::function<void(const GradingEnvironment&)>& accept) {
  const GradeOptions options = grader_setup.options(plan.seed);
  Builder builder(grader_setup.kit, grader_setup.frontend);
  Grader grader(builder, options);
  GradingRequest request{
      .environment =
          current_environment(grader_setup.kit, options, grader_setup.frontend, plan.rounds),
      .grade = std::bind_front(&Grader::grade_text, &grader),
      .progress = grader_setup.progress,
      .private_paths = {plan.secrets.begin(), plan.secrets.end()},
      .device_code = [&](const Lab& lab, const std::string& kernel) {
        const Built<SimulatorBuild> built = builder.lab_for_simulator(lab, kernel, 32, true);
        const auto* build = std::get_if<SimulatorBuild>(&built);
        return build == nullptr ? "" : device_code_fingerprint(build->optimised_ptx.front());
      }};
  request.private_paths.push_back(grader_setup.kit.root);
  for (const char* variable : {"HOME", "TMPDIR"}) {
    if (const char* folder = std::getenv(variable)) request.private_paths.emplace_back(folder);
  }
  for (const std::string& folder : plan.labs) request.labs.push_back(load_lab(folder));
  request.jobs = grader_setup.jobs ? *grader_setup.jobs : grader.jobs_for(request.labs, cores);
  if (!grader_setup.jobs && request.jobs < cores) {
    grader_setup.say(fmt::format("There is memory for {} at a time; --jobs changes that.",
                                 counted(request.jobs, "file")));
  }
  check_same_gpu(store, request.labs, request.environment);
  accept(request.environment);
  return grade_files(plan.work, request, store);
}

size_t count_results(const GradingPlan& plan, const std::vector<Lab>& labs,
                     const GradingEnvironment& environment, const Store& store) {
  size_t count = 0;
  for (const Lab& lab : labs) {
    const std::string environment_digest = digest_environment(lab, environment);
    for (const FileToGrade& item : plan.work)
      count += item.lab == lab.id && store.result(environment_digest, item.sha256) ? 1 : 0;
  }
  return count;
}

// The tasks decide the grading environment, since this machine may lack their compiler or GPU.
GradingOutcome grade_on_slurm(GradingPlan plan, const std::vector<Lab>& labs,
                              const SlurmRequest& slurm, const Store& store,
                              const GraderSetup& grader_setup, Gradebook& book) {
  const std::string name = fmt::format("warplab-{:08x}", std::random_device{}());
  plan.tasks = std::clamp<size_t>(plan.work.size(), 1, slurm.tasks);
  JobArray job{name, store.job_folder(name), plan.tasks, slurm.sbatch_options, slurm.command};
  job.command.push_back(job.folder);
  std::error_code error;
  // Without their plan, any tasks of an earlier job that are still queued end at once.
  fs::remove_all(job.folder.parent_path(), error);
  store.save(name, plan);
  const GradingEnvironment earlier = book.environment();
  const size_t kept = count_results(plan, labs, earlier, store);

  grader_setup.say(fmt::format("Waiting for a job array of {}; `scancel --name {}` stops it.",
                               counted(plan.tasks, "task"), name));
  GradingOutcome grading{
      .stop_reason = run_job_array(job, [&] {
        if (const std::optional<GradingEnvironment> agreed = store.agreed_environment(name))
          grader_setup.progress(count_results(plan, labs, *agreed, store), plan.work.size());
      })};
  const std::optional<GradingEnvironment> agreed = store.agreed_environment(name);
  if (!agreed) {
    if (grading.stop_reason.empty()) grading.stop_reason = "no task of the job array ran";
    if (!load_stored_labs(store).empty())
      throw Fault(grading.stop_reason + ". The gradebook is as it was");
    return grading;
  }
  adopt_environment(*agreed, book, labs, grader_setup);
  grading.graded = count_results(plan, labs, *agreed, store);
  if (grading.stop_reason.empty() && grading.graded < plan.work.size())
    grading.stop_reason = "a task of the job array was cancelled, or ended early";
  if (earlier == agreed) grading.graded -= std::min(kept, grading.graded);
  return grading;
}

// Lists the latest version of each answer to a gradable lab, and the earlier versions that its
// deadlines select.
std::vector<FileToGrade> files_to_grade(Gradebook& book, const Store& store, size_t jobs) {
  std::set<FileToGrade> work;
  for (size_t i = 0; i < book.labs.size(); ++i) {
    const GradedLab& lab = book.labs[i];
    if (!lab.is_gradable) continue;
    for_each_in_parallel(book.rows.size(), jobs, [&](size_t row) {
      StudentAnswer& answer = book.rows[row].answers[i];
      for (Version* version : selected_versions(book, lab, answer)) {
        if (!version->is_read) read_version(answer, lab.id, *version, store);
      }
    });
    for (const Row& row : book.rows) {
      work.insert({lab.id, row.answers[i].sha256});
      for (const Version& version : row.answers[i].history) work.insert({lab.id, version.sha256});
    }
    work.erase({lab.id, ""});
  }
  return {work.begin(), work.end()};
}

void enter_marks(StudentAnswer& answer, const GradedLab& lab, const GradingOutcome& grading,
                 const Store& store) {
  for (Version& version : answer.history) {
    if (version.sha256.empty()) continue;
    if (const std::optional<Result> result = store.result(lab.environment_digest, version.sha256))
      version.mark = result->mark;
  }
  if (answer.sha256.empty()) return;
  const auto fault = grading.faults.find({lab.id, answer.sha256});
  if (std::optional<Result> result = store.result(lab.environment_digest, answer.sha256)) {
    answer.status = Status::kGraded;
    answer.mark = std::move(result->mark);
  } else {
    answer.reason = one_line(fault != grading.faults.end() ? fault->second
                             : grading.stop_reason.empty() ? "its result has gone"
                                                           : grading.stop_reason);
  }
}

GradingOutcome grade_selected_labs(GradingPlan& plan, Gradebook& book, const ClassRequest& request,
                                   const Store& store, const GraderSetup& grader_setup) {
  std::vector<Lab> labs = request.labs;
  std::erase_if(labs, [&](const Lab& lab) {
    return !std::ranges::find(book.labs, lab.id, &GradedLab::id)->is_gradable;
  });
  if (labs.empty()) return {};
  for (const Lab& lab : labs) plan.labs.push_back(fs::absolute(lab.folder));
  plan.work = files_to_grade(book, store, grader_setup.jobs.value_or(usable_cores()));
  GradingOutcome grading =
      request.slurm ? grade_on_slurm(plan, labs, *request.slurm, store, grader_setup, book)
                    : grade_here(plan, store, grader_setup, usable_cores(),
                                 [&](const GradingEnvironment& environment) {
                                   adopt_environment(environment, book, labs, grader_setup);
                                 });
  for (size_t i = 0; i < book.labs.size(); ++i) {
    if (!book.labs[i].is_gradable) continue;
    for (Row& row : book.rows) enter_marks(row.answers[i], book.labs[i], grading, store);
    save_stored_lab(store, stored_lab_of(book, i));
  }
  return grading;
}

}  // namespace

ClassOutcome grade_class(const ClassRequest& request, const GraderSetup& grader_setup) {
  const Kit& kit = grader_setup.kit;
  const Store store(resolved(request.output));
  check_paths(resolved(request.submissions), store.output());
  GradingPlan plan{.secrets = {kit.root / "solutions", resolved(request.submissions),
                               store.output(), kit.cache}};
  if (!request.slurm) check_confinement(plan, grader_setup);
  const Descriptor lock = store.lock();
  upgrade_from_format_1(store, kit);

  ClassState state = store.state().value_or(ClassState{fresh_seed()});
  plan.seed = state.seed = request.seed.value_or(state.seed);
  for (const Lab& lab : request.labs) state.rounds[lab.id] += grader_setup.regrade ? 1 : 0;
  plan.rounds = state.rounds;
  ClassOutcome outcome = prepare_gradebook(request, state, store, grader_setup);
  // The seed is saved before any grading, so that a run that is killed resumes with the same cases.
  store.save(state);

  Gradebook& book = outcome.book;
  const GradingOutcome grading = grade_selected_labs(plan, book, request, store, grader_setup);
  apply_policy(book);
  add_answer_notices(book);
  add_similarity_notices(book);
  outcome.written = publish(book, store, kit);
  outcome.files = plan.work.size();
  outcome.graded = grading.graded;
  outcome.fault = grading.stop_reason;
  return outcome;
}

void grade_task(const fs::path& job_folder, const GraderSetup& grader_setup) {
  const Store store(job_folder.parent_path().parent_path().parent_path());
  const std::string job = job_folder.filename();
  GradingPlan plan = store.plan(job);
  check_confinement(plan, grader_setup);
  std::vector<FileToGrade> share;
  for (size_t i = task_index(); i < plan.work.size(); i += plan.tasks)
    share.push_back(plan.work[i]);
  plan.work = std::move(share);

  const GradingOutcome grading =
      grade_here(plan, store, grader_setup, task_cores(), [&](const GradingEnvironment& own) {
        store.propose_environment(job, own);
        const GradingEnvironment agreed =
            store.agreed_environment(job).value_or(GradingEnvironment{});
        if (agreed != own) {
          throw Fault("this node differs from the first in " +
                      joined(differences(agreed, own), ", "));
        }
      });
  if (!grading.stop_reason.empty()) throw Fault(grading.stop_reason);
  if (!grading.faults.empty()) throw Fault(grading.faults.begin()->second);
}

}  // namespace warplab::classroom
