#include "classroom/class_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "classroom/batch.hpp"
#include "classroom/gradebook_rows.hpp"
#include "classroom/late_policy.hpp"
#include "classroom/names.hpp"
#include "classroom/prepare_gradebook.hpp"
#include "classroom/publish.hpp"
#include "classroom/similarity.hpp"
#include "classroom/slurm.hpp"
#include "course/settings.hpp"
#include "sandbox/confinement.hpp"
#include "score/grader.hpp"
#include "system/fault.hpp"
#include "system/parallel.hpp"

namespace warplab::classroom {
namespace {

fs::path resolved(const fs::path& path) {
  const fs::path real = fs::weakly_canonical(fs::absolute(path));
  return real.has_filename() ? real : real.parent_path();
}

// Beside the students' folders it does no harm, since it is passed over there.
void check_places(const fs::path& submissions, const fs::path& output) {
  if (!fs::is_directory(submissions) && !fs::is_regular_file(submissions))
    throw Fault("there is no folder or zip " + submissions.string());
  if (is_inside(submissions, output))
    throw Fault("--out must not be, or hold, the submissions; name a new folder");
  if (is_inside(output, submissions) && output.parent_path() != submissions)
    throw Fault("--out lies inside a student's folder; name a place outside the submissions");
}

void check_confinement(const Plan& plan, const Examiner& examiner) {
  const std::optional<std::string> gap =
      confinement_gap({plan.secrets.begin(), plan.secrets.end()});
  if (!gap) return;
  if (!examiner.unconfined)
    throw Fault("submissions cannot be confined: " + *gap + ". --unconfined grades them anyway");
  examiner.say("Submissions are not confined: " + *gap + ".");
}

// Starting on the wrong machine must not turn a class's measured speeds into modelled ones. A lab
// that is new to the folder is held to the others.
void check_same_gpu(const Store& store, const std::vector<Lab>& labs, const Conditions& now) {
  const Sheets sheets = load_sheets(store);
  for (const Lab& lab : labs) {
    if (sheets.empty()) return;
    const Conditions& before =
        (sheets.contains(lab.id) ? sheets.at(lab.id) : sheets.rbegin()->second).lab.conditions;
    if (before.kit.empty() || before.gpu == now.gpu ||
        round_of(before.rounds, lab.id) != round_of(now.rounds, lab.id))
      continue;
    const auto card = [](const std::string& gpu) { return gpu.empty() ? "no GPU" : "an " + gpu; };
    throw Fault(fmt::format(
        "{} was graded with {}, and this run has {}; --regrade grades everybody again here",
        store.output().string(), card(before.gpu), card(now.gpu)));
  }
}

void adopt(const Conditions& now, Gradebook& book, const std::vector<Lab>& labs,
           const Examiner& examiner) {
  std::set<std::string> changes;
  for (const Lab& lab : labs) {
    GradedLab& graded = *std::ranges::find(book.labs, lab.id, &GradedLab::id);
    if (!graded.conditions.kit.empty())
      changes.insert(joined(differences(graded.conditions, now), ", "));
    graded.conditions = now;
    graded.edition = edition_of(lab, now);
  }
  changes.erase("");
  for (const std::string& change : changes)
    examiner.say("Earlier grades do not stand, after a change of " + change + ".");
}

// Grades in this process. `accept` sees the conditions first, and may throw.
Marked grade_here(const Plan& plan, const Store& store, const Examiner& examiner, size_t cores,
                  const std::function<void(const Conditions&)>& accept) {
  const GradeOptions options = examiner.options(plan.seed);
  Builder builder(examiner.kit, examiner.frontend);
  Grader grader(builder, options);
  Marking marking{
      .conditions = conditions_here(examiner.kit, options, examiner.frontend, plan.rounds),
      .grade = std::bind_front(&Grader::grade_text, &grader),
      .progress = examiner.progress,
      .private_paths = {plan.secrets.begin(), plan.secrets.end()},
      .device_code = [&](const Lab& lab, const std::string& kernel) {
        const Built<SimulatorBuild> built = builder.lab_for_simulator(lab, kernel, 32, true);
        const auto* build = std::get_if<SimulatorBuild>(&built);
        return build == nullptr ? "" : device_code_fingerprint(build->optimised_ptx.front());
      }};
  marking.private_paths.push_back(examiner.kit.root);
  for (const char* variable : {"HOME", "TMPDIR"}) {
    if (const char* folder = std::getenv(variable)) marking.private_paths.emplace_back(folder);
  }
  for (const std::string& folder : plan.labs) marking.labs.push_back(load_lab(folder));
  marking.jobs = examiner.jobs ? *examiner.jobs : grader.jobs_for(marking.labs, cores);
  if (!examiner.jobs && marking.jobs < cores) {
    examiner.say(fmt::format("There is memory for {} at a time; --jobs changes that.",
                             counted(marking.jobs, "file")));
  }
  check_same_gpu(store, marking.labs, marking.conditions);
  accept(marking.conditions);
  return mark_all(plan.work, marking, store);
}

size_t count_results(const Plan& plan, const std::vector<Lab>& labs, const Conditions& conditions,
                     const Store& store) {
  size_t count = 0;
  for (const Lab& lab : labs) {
    const std::string edition = edition_of(lab, conditions);
    for (const Work& item : plan.work)
      count += item.lab == lab.id && store.result(edition, item.sha256) ? 1 : 0;
  }
  return count;
}

// The tasks settle the conditions, since this machine may lack their compiler or their GPU.
Marked grade_on_slurm(Plan plan, const std::vector<Lab>& labs, const SlurmRequest& slurm,
                      const Store& store, const Examiner& examiner, Gradebook& book) {
  const std::string name = fmt::format("warplab-{:08x}", std::random_device{}());
  plan.tasks = std::clamp<size_t>(plan.work.size(), 1, slurm.tasks);
  JobArray job{name, store.job_folder(name), plan.tasks, slurm.sbatch_options, slurm.command};
  job.command.push_back(job.folder);
  std::error_code error;
  fs::remove_all(job.folder.parent_path(),
                 error);  // an earlier job's queued tasks then end at once
  store.save(name, plan);
  const Conditions earlier = book.conditions();
  const size_t kept = count_results(plan, labs, earlier, store);

  examiner.say(fmt::format("Waiting for a job array of {}; `scancel --name {}` stops it.",
                           counted(plan.tasks, "task"), name));
  Marked marked{.halt = run_job_array(job, [&] {
                  if (const std::optional<Conditions> agreed = store.agreed(name))
                    examiner.progress(count_results(plan, labs, *agreed, store), plan.work.size());
                })};
  const std::optional<Conditions> agreed = store.agreed(name);
  if (!agreed) {
    if (marked.halt.empty()) marked.halt = "no task of the job array ran";
    if (!load_sheets(store).empty()) throw Fault(marked.halt + ". The gradebook is as it was");
    return marked;
  }
  adopt(*agreed, book, labs, examiner);
  marked.graded = count_results(plan, labs, *agreed, store);
  if (marked.halt.empty() && marked.graded < plan.work.size())
    marked.halt = "a task of the job array was cancelled, or ended early";
  if (earlier == agreed) marked.graded -= std::min(kept, marked.graded);
  return marked;
}

// The latest version of each answer to an open lab, and those that its deadlines select.
std::vector<Work> gather_work(Gradebook& book, const Store& store, size_t jobs) {
  std::set<Work> work;
  for (size_t i = 0; i < book.labs.size(); ++i) {
    const GradedLab& lab = book.labs[i];
    if (!lab.is_open) continue;
    for_each_in_parallel(book.rows.size(), jobs, [&](size_t row) {
      Answer& answer = book.rows[row].answers[i];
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

void enter_marks(Answer& answer, const GradedLab& lab, const Marked& marked, const Store& store) {
  for (Version& version : answer.history) {
    if (version.sha256.empty()) continue;
    if (const std::optional<Result> result = store.result(lab.edition, version.sha256))
      version.mark = result->mark;
  }
  if (answer.sha256.empty()) return;
  const auto fault = marked.faults.find({lab.id, answer.sha256});
  if (std::optional<Result> result = store.result(lab.edition, answer.sha256)) {
    answer.status = Status::kGraded;
    answer.mark = std::move(result->mark);
  } else {
    answer.reason = one_line(fault != marked.faults.end() ? fault->second
                             : marked.halt.empty()        ? "its result has gone"
                                                          : marked.halt);
  }
}

Marked grade_open_labs(Plan& plan, Gradebook& book, const ClassRequest& request, const Store& store,
                       const Examiner& examiner) {
  std::vector<Lab> labs = request.labs;
  std::erase_if(labs, [&](const Lab& lab) {
    return !std::ranges::find(book.labs, lab.id, &GradedLab::id)->is_open;
  });
  if (labs.empty()) return {};
  for (const Lab& lab : labs) plan.labs.push_back(fs::absolute(lab.folder));
  plan.work = gather_work(book, store, examiner.jobs.value_or(usable_cores()));
  Marked marked = request.slurm ? grade_on_slurm(plan, labs, *request.slurm, store, examiner, book)
                                : grade_here(plan, store, examiner, usable_cores(),
                                             [&](const Conditions& conditions) {
                                               adopt(conditions, book, labs, examiner);
                                             });
  for (size_t i = 0; i < book.labs.size(); ++i) {
    if (!book.labs[i].is_open) continue;
    for (Row& row : book.rows) enter_marks(row.answers[i], book.labs[i], marked, store);
    save_sheet(store, sheet_of(book, i));
  }
  return marked;
}

}  // namespace

ClassOutcome grade_class(const ClassRequest& request, const Examiner& examiner) {
  const Kit& kit = examiner.kit;
  const Store store(resolved(request.output));
  check_places(resolved(request.submissions), store.output());
  Plan plan{.secrets = {kit.root / "solutions", resolved(request.submissions), store.output(),
                        kit.cache}};
  if (!request.slurm) check_confinement(plan, examiner);
  const Descriptor lock = store.claim();
  upgrade_from_format_1(store, kit);

  Record record = store.record().value_or(Record{fresh_seed()});
  plan.seed = record.seed = request.seed.value_or(record.seed);
  for (const Lab& lab : request.labs) record.rounds[lab.id] += examiner.regrade ? 1 : 0;
  plan.rounds = record.rounds;
  ClassOutcome outcome = open_gradebook(request, record, store, examiner);
  // Before anything is graded, so that a run that is killed goes on with the same cases.
  store.save(record);

  Gradebook& book = outcome.book;
  const Marked marked = grade_open_labs(plan, book, request, store, examiner);
  apply_policy(book);
  add_answer_notices(book);
  add_copying_notices(book);
  outcome.written = publish(book, store, kit);
  outcome.files = plan.work.size();
  outcome.graded = marked.graded;
  outcome.fault = marked.halt;
  return outcome;
}

void grade_task(const fs::path& job_folder, const Examiner& examiner) {
  const Store store(job_folder.parent_path().parent_path().parent_path());
  const std::string job = job_folder.filename();
  Plan plan = store.plan(job);
  check_confinement(plan, examiner);
  std::vector<Work> share;
  for (size_t i = task_index(); i < plan.work.size(); i += plan.tasks)
    share.push_back(plan.work[i]);
  plan.work = std::move(share);

  const Marked marked = grade_here(plan, store, examiner, task_cores(), [&](const Conditions& own) {
    store.propose(job, own);
    const Conditions agreed = store.agreed(job).value_or(Conditions{});
    if (agreed != own) {
      throw Fault("this node differs from the first in " + joined(differences(agreed, own), ", "));
    }
  });
  if (!marked.halt.empty()) throw Fault(marked.halt);
  if (!marked.faults.empty()) throw Fault(marked.faults.begin()->second);
}

}  // namespace warplab::classroom
