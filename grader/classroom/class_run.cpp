#include "classroom/class_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "classroom/marking.hpp"
#include "classroom/names.hpp"
#include "classroom/publish.hpp"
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

// Starting on the wrong machine must not turn a class's measured speeds into modelled ones.
void check_same_gpu(const Store& store, const Conditions& now) {
  const std::optional<Conditions> before = store.record().value_or(Record{}).conditions;
  if (!before || before->gpu == now.gpu || before->round != now.round) return;
  const auto card = [](const std::string& gpu) { return gpu.empty() ? "no GPU" : "an " + gpu; };
  throw Fault(fmt::format(
      "{} was graded with {}, and this run has {}; --regrade grades everybody again here",
      store.output().string(), card(before->gpu), card(now.gpu)));
}

void adopt(const Conditions& now, const Store& store, const Examiner& examiner) {
  if (const std::optional<Conditions> before = store.record().value_or(Record{}).conditions) {
    const std::vector<std::string> changes = differences(*before, now);
    if (!changes.empty())
      examiner.say("Earlier grades do not stand, after a change of " + joined(changes, ", ") + ".");
  }
  store.save(Record{now.seed, now.round, now});
}

// Grades in this process. `accept` sees the conditions first, and may throw.
Marked grade_here(const Plan& plan, const Store& store, const Examiner& examiner, size_t cores,
                  const std::function<void(const Conditions&)>& accept) {
  const GradeOptions options = examiner.options(plan.seed);
  Builder builder(examiner.kit, examiner.frontend);
  Grader grader(builder, options);
  Marking marking{
      .conditions = conditions_here(examiner.kit, options, examiner.frontend, plan.round),
      .grade = std::bind_front(&Grader::grade_text, &grader),
      .progress = examiner.progress,
      .private_paths = {plan.secrets.begin(), plan.secrets.end()}};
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
  check_same_gpu(store, marking.conditions);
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
Marked grade_on_slurm(Plan plan, const ClassRequest& request, const SlurmRequest& slurm,
                      const Store& store, const Examiner& examiner, Conditions& conditions) {
  const std::string name = fmt::format("warplab-{:08x}", std::random_device{}());
  plan.tasks = std::clamp<size_t>(plan.work.size(), 1, slurm.tasks);
  JobArray job{name, store.job_folder(name), plan.tasks, slurm.sbatch_options, slurm.command};
  job.command.push_back(job.folder);
  std::error_code error;
  fs::remove_all(job.folder.parent_path(),
                 error);  // an earlier job's queued tasks then end at once
  store.save(name, plan);
  const std::optional<Conditions> earlier = store.record().value_or(Record{}).conditions;
  const size_t kept = earlier ? count_results(plan, request.labs, *earlier, store) : 0;

  examiner.say(fmt::format("Waiting for a job array of {}; `scancel --name {}` stops it.",
                           counted(plan.tasks, "task"), name));
  Marked marked{.halt = run_job_array(job, [&] {
                  if (const std::optional<Conditions> agreed = store.agreed(name))
                    examiner.progress(count_results(plan, request.labs, *agreed, store),
                                      plan.work.size());
                })};
  const std::optional<Conditions> agreed = store.agreed(name);
  if (!agreed) {
    if (marked.halt.empty()) marked.halt = "no task of the job array ran";
    if (earlier) throw Fault(marked.halt + ". The gradebook is as it was");
    return marked;
  }
  conditions = *agreed;
  adopt(conditions, store, examiner);
  marked.graded = count_results(plan, request.labs, conditions, store);
  if (marked.halt.empty() && marked.graded < plan.work.size())
    marked.halt = "a task of the job array was cancelled, or ended early";
  if (earlier == agreed) marked.graded -= std::min(kept, marked.graded);
  return marked;
}

// Recorded before anything is graded, so that a run that is killed goes on with the same cases.
Record settle_seed(const ClassRequest& request, const Store& store, bool regrade) {
  Record record = store.record().value_or(Record{fresh_seed()});
  record.seed = request.seed.value_or(record.seed);
  record.round += regrade ? 1 : 0;
  store.save(record);
  return record;
}

Intake take_in(const ClassRequest& request, const Store& store, const Kit& kit) {
  IntakeRequest intake{.source = request.submissions,
                       .output = store.output(),
                       .labs = request.labs,
                       .keep = [&](const std::string& hash, const std::string& bytes) {
                         store.keep_file(hash, bytes);
                       }};
  for (const Lab& lab : request.labs) intake.all_labs.insert(lab.id);
  for (const fs::path& folder : fs::directory_iterator(kit.root / "labs"))
    intake.all_labs.insert(folder.filename());
  return take_in(intake);
}

// Everything but the grades.
Gradebook open_gradebook(const ClassRequest& request, const Store& store, const Examiner& examiner,
                         size_t jobs) {
  const Intake intake = take_in(request, store, examiner.kit);
  std::vector<Answers> answers = choose_answers(intake.submissions, request.labs);
  const std::vector<std::string> undated =
      date_answers(intake.submissions, answers, store, request.deadline, jobs);

  std::vector<Sender> senders;
  senders.reserve(intake.submissions.size());
  for (const Submission& submission : intake.submissions) senders.push_back(submission.sender);
  const std::string prefix =
      request.prefix.value_or(infer_prefix(senders, request.roster, resolved(request.submissions)));
  if (!request.prefix && !prefix.empty())
    examiner.say(fmt::format("Taking logins from after '{}'; --prefix changes that.", prefix));

  Gradebook book{.labs = request.labs,
                 .deadline = request.deadline,
                 .assignment = request.assignment,
                 .roster_columns = request.roster.columns};
  add_rows(book, intake.submissions, std::move(answers), request.roster, prefix);
  const auto is_matched = [](const Row& row) { return !row.matched_by.empty(); };
  if (!request.roster.people.empty() &&
      std::none_of(book.rows.begin(), book.rows.end(), is_matched))
    examiner.say(
        "Nobody matches the roster. For repositories, it needs a column of logins, and "
        "--prefix says what stands before them in the folders' names.");
  book.add_notice("No commit or upload time to hold against the deadline", undated);
  book.add_notice("Passed over, as no student's", intake.strays);
  return book;
}

std::vector<Work> work_in(const Gradebook& book) {
  std::set<Work> work;
  for (const Row& row : book.rows) {
    for (size_t i = 0; i < book.labs.size(); ++i) {
      if (!row.answers[i].sha256.empty()) work.insert({book.labs[i].id, row.answers[i].sha256});
    }
  }
  return {work.begin(), work.end()};
}

void enter_marks(Gradebook& book, const Marked& marked, const Store& store) {
  for (size_t i = 0; i < book.labs.size(); ++i) {
    const std::string edition =
        book.editions.emplace_back(edition_of(book.labs[i], book.conditions));
    for (Row& row : book.rows) {
      Answer& answer = row.answers[i];
      if (answer.sha256.empty()) continue;
      const auto fault = marked.faults.find({book.labs[i].id, answer.sha256});
      if (std::optional<Result> result = store.result(edition, answer.sha256)) {
        answer.status = Status::kGraded;
        answer.mark = std::move(result->mark);
      } else {
        answer.reason = one_line(fault != marked.faults.end() ? fault->second
                                 : marked.halt.empty()        ? "its result has gone"
                                                              : marked.halt);
      }
    }
  }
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

  const size_t jobs = examiner.jobs.value_or(usable_cores());
  ClassOutcome outcome{open_gradebook(request, store, examiner, jobs)};
  Gradebook& book = outcome.book;
  const Record record = settle_seed(request, store, examiner.regrade);
  book.conditions.seed = plan.seed = record.seed;
  plan.round = record.round;
  plan.work = work_in(book);
  for (const Lab& lab : request.labs) plan.labs.push_back(fs::absolute(lab.folder));

  const Marked marked =
      request.slurm
          ? grade_on_slurm(plan, request, *request.slurm, store, examiner, book.conditions)
          : grade_here(plan, store, examiner, usable_cores(), [&](const Conditions& conditions) {
              book.conditions = conditions;
              adopt(conditions, store, examiner);
            });
  enter_marks(book, marked, store);
  add_answer_notices(book);
  outcome.written = publish(book, store);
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
