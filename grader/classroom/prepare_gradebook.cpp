#include "classroom/prepare_gradebook.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "classroom/adjustments.hpp"
#include "classroom/gradebook_rows.hpp"
#include "classroom/matching.hpp"
#include "classroom/written_answers.hpp"

namespace warplab::classroom {
namespace {

// A lab's scores are frozen if another version of the grader published them, until --regrade.
bool is_frozen(const StoredLab& stored_lab, const ClassState& state, const std::string& version) {
  const GradedLab& lab = stored_lab.lab;
  return lab.environment.kit != version &&
         regrade_count(lab.environment.rounds, lab.id) == regrade_count(state.rounds, lab.id) &&
         std::ranges::any_of(stored_lab.entries, [](const StoredEntry& entry) {
           return entry.answer.status == Status::kGraded;
         });
}

std::vector<GradedLab> labs_of(const ClassRequest& request, const ClassState& state,
                               const StoredLabs& stored_labs, const Store& store,
                               const GraderSetup& grader_setup) {
  const std::string version = kit_version(grader_setup.kit);
  std::map<std::string, GradedLab> labs;
  for (const auto& [id, stored_lab] : stored_labs) labs[id] = stored_lab.lab;
  for (const Lab& lab : request.labs) {
    GradedLab& graded = labs[lab.id];
    const GradingEnvironment earlier = graded.environment;
    if (stored_labs.contains(lab.id) && is_frozen(stored_labs.at(lab.id), state, version)) {
      grader_setup.say(fmt::format(
          "This grader ({}) is newer than the one that graded {} ({}), or is another build. That "
          "lab's scores stand, and nothing of it is graded until you give --regrade.",
          version, lab.id, earlier.kit));
    } else {
      graded = graded_lab_of(lab, store);
      graded.environment = earlier.kit.empty() ? GradingEnvironment{.seed = state.seed} : earlier;
      graded.is_gradable = true;
    }
    graded.is_selected = true;
    if (graded.is_gradable || request.deadline) graded.deadline = request.deadline;
  }

  std::vector<GradedLab> in_order;
  for (auto& [id, lab] : labs) {
    if (request.term) {
      lab.deadline.reset();
      if (request.term->labs.contains(id))
        lab.policy = request.term->labs.at(id);
      else
        grader_setup.say(
            fmt::format("The term does not list {}, so it has no deadline, and the weight 1.", id));
    }
    in_order.push_back(lab);
  }
  return in_order;
}

void load_adjustments(Gradebook& book, const fs::path& file, const std::set<std::string>& all_labs,
                      const Store& store, const GraderSetup& grader_setup) {
  if (!file.empty()) {
    add_adjustments(book, file, all_labs);
    store.put(store.adjustments(), read_file(file));
  } else if (fs::exists(store.adjustments())) {
    grader_setup.say("The adjustments of the last run still hold; --adjustments replaces them.");
    add_adjustments(book, store.adjustments(), all_labs);
  }
}

}  // namespace

ClassOutcome prepare_gradebook(const ClassRequest& request, const ClassState& state,
                               const Store& store, const GraderSetup& grader_setup) {
  const StoredLabs stored_labs = load_stored_labs(store);
  ClassOutcome outcome{{.labs = labs_of(request, state, stored_labs, store, grader_setup),
                        .term = request.term,
                        .roster = request.roster,
                        .assignment = request.assignment}};
  Gradebook& book = outcome.book;

  IntakeRequest wanted{.source = request.submissions,
                       .output = store.output(),
                       .labs = request.labs,
                       .keep = std::bind_front(&Store::keep_file, &store)};
  std::ranges::sort(wanted.labs, {}, &Lab::id);
  for (const GradedLab& lab : book.labs) wanted.all_labs.insert(lab.id);
  for (const fs::path& folder : fs::directory_iterator(grader_setup.kit.root / "labs")) {
    if (fs::is_directory(folder)) wanted.all_labs.insert(folder.filename());
  }
  const Intake intake = collect_submissions(wanted);
  std::vector<StudentAnswers> answers = choose_answers(intake.submissions, wanted.labs);
  date_answers(intake.submissions, wanted.labs, answers, store,
               grader_setup.jobs.value_or(usable_cores()));

  std::vector<Submitter> submitters;
  submitters.reserve(intake.submissions.size());
  for (const Submission& submission : intake.submissions)
    submitters.push_back(submission.submitter);
  const std::string prefix = request.prefix.value_or(
      infer_prefix(submitters, request.roster, fs::canonical(request.submissions)));
  if (!request.prefix && !prefix.empty())
    grader_setup.say(fmt::format("Taking logins from after '{}'; --prefix changes that.", prefix));

  outcome.waiting = add_rows(book, submitters, answers, stored_labs, prefix);
  const auto is_unmatched = [](const Row& row) { return row.last_handed_in().matched_by.empty(); };
  if (!request.roster.people.empty() && std::ranges::all_of(book.rows, is_unmatched))
    grader_setup.say(
        "Nobody matches the roster. For repositories, it needs a column of logins, and "
        "--prefix says what stands before them in the folders' names.");
  book.add_notice("Passed over, as no student's", intake.unclaimed);
  drop_blank_answers(book, store, grader_setup.kit);
  load_adjustments(book, request.adjustments, wanted.all_labs, store, grader_setup);
  return outcome;
}

}  // namespace warplab::classroom
