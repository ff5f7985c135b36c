#include "classroom/gradebook.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/names.hpp"

namespace warplab::classroom {
namespace {

constexpr std::string_view kSkeleton = "unchanged from the skeleton";

std::string handle_of(const Person& person) {
  for (const std::string& handle : {person.login, person.email, person.id, person.name}) {
    if (!handle.empty()) return handle;
  }
  return person.canvas_id.empty() ? "Participant " + person.participant : person.canvas_id;
}

Row row_for(const Sender& sender, const Match& match, const Roster& roster,
            const std::string& prefix) {
  Row row{.sender = sender, .matched_by = match.by, .on_roster = match.person.has_value()};
  if (match.person) {
    row.person = roster.people[*match.person];
    row.student = handle_of(row.person);
  } else if (sender.origin == Sender::kFolder) {
    row.student = roster.people.empty() ? login_of(sender, prefix) : sender.label();
  } else {
    row.student = sender.label();
    row.person.name = one_line(sender.name);
  }
  if (sender.origin == Sender::kCanvas && !sender.anonymous) row.person.canvas_id = sender.id;
  if (sender.origin == Sender::kMoodle) row.person.participant = sender.id;
  return row;
}

// Whatever the case, since the files may be copied to Windows or macOS.
std::string unused(const std::string& name, std::set<std::string>& used) {
  std::string choice = name;
  for (int number = 2; !used.insert(lower_case(choice)).second; ++number)
    choice = fmt::format("{}~{}", name, number);
  return choice;
}

std::string score_text(const std::map<std::string, int>& scores, const std::string& lab) {
  return scores.contains(lab) ? std::to_string(scores.at(lab)) : "blank";
}

}  // namespace

std::optional<int> Row::score() const {
  if (!has(Status::kGraded) || has(Status::kUngraded)) return std::nullopt;
  int sum = 0;
  for (const Answer& answer : answers) sum += answer.mark.score();
  return sum;
}

std::optional<bool> Row::late() const {
  std::optional<bool> late;
  bool unknown = false;
  for (const Answer& answer : answers) {
    late = std::max(late, answer.late);
    unknown = unknown || (!answer.sha256.empty() && !answer.late);
  }
  return unknown && late == false ? std::nullopt : late;
}

bool Row::has(Status status) const {
  return std::any_of(answers.begin(), answers.end(),
                     [&](const Answer& answer) { return answer.status == status; });
}

int max_score(const Lab& lab) {
  return lab.points.results + lab.points.synchronisation + lab.points.speed;
}

int Gradebook::max_score() const {
  int sum = 0;
  for (const Lab& lab : labs) sum += classroom::max_score(lab);
  return sum;
}

void Gradebook::add_notice(const std::string& title, const std::vector<std::string>& lines) {
  if (!lines.empty()) notices.push_back({title, lines});
}

void add_rows(Gradebook& book, const std::vector<Submission>& submissions,
              std::vector<Answers> answers, const Roster& roster, const std::string& prefix) {
  std::vector<Sender> senders;
  senders.reserve(submissions.size());
  for (const Submission& submission : submissions) senders.push_back(submission.sender);
  const std::vector<Match> matches = match(senders, roster, prefix);

  std::vector<std::string> strangers;
  std::set<std::optional<size_t>> matched;
  for (size_t i = 0; i < senders.size(); ++i) {
    const Match& found = matches[i];
    book.rows.emplace_back(row_for(senders[i], found, roster, prefix)).answers =
        std::move(answers[i]);
    matched.insert(found.person);
    if (!found.person && !roster.people.empty())
      strangers.push_back(senders[i].label() + (found.doubt.empty() ? "" : ": " + found.doubt));
  }
  std::vector<std::string> absent;
  for (size_t i = 0; i < roster.people.size(); ++i) {
    if (matched.contains(i)) continue;
    const Person& person = roster.people[i];
    const std::string handle = handle_of(person);
    book.rows.push_back(
        {.student = handle,
         .person = person,
         .on_roster = true,
         .answers = Answers(book.labs.size(), {Status::kMissing, "no submission was found"})});
    absent.push_back(
        person.name.empty() || person.name == handle ? handle : handle + " (" + person.name + ")");
  }
  std::sort(absent.begin(), absent.end());
  book.add_notice("Submitted, but not matched to the roster", strangers);
  book.add_notice("On the roster, but with no submission", absent);

  // The roster's students have the first claim to their names.
  std::stable_partition(book.rows.begin(), book.rows.end(),
                        [](const Row& row) { return row.on_roster; });
  std::set<std::string> students;
  std::set<std::string> files;
  for (Row& row : book.rows) {
    row.feedback_file = "feedback/" + unused(file_stem_for(row.student), files) + ".txt";
    row.student = unused(row.student, students);
  }
  std::sort(book.rows.begin(), book.rows.end(), [](const Row& a, const Row& b) {
    return lower_case(a.student) < lower_case(b.student);
  });
}

void add_answer_notices(Gradebook& book) {
  std::vector<std::string> ungraded;
  std::vector<std::string> refused;
  std::vector<std::string> doubtful;
  std::vector<std::string> twins;
  for (size_t i = 0; i < book.labs.size(); ++i) {
    const Lab& lab = book.labs[i];
    const std::string skeleton = sha256(text_to_quote(lab.folder / "kernel.cu"));
    std::map<std::string, std::vector<std::string>> by_file;
    for (Row& row : book.rows) {
      Answer& answer = row.answers[i];
      const std::string whose = fmt::format("{}, {}: ", row.student, lab.id);
      if (answer.status == Status::kUngraded) ungraded.push_back(whose + answer.reason);
      if (answer.status == Status::kRefused) refused.push_back(whose + answer.reason);
      if (answer.status != Status::kGraded) continue;
      answer.reason = answer.sha256 == skeleton ? std::string(kSkeleton) : answer.mark.doubt;
      if (!answer.mark.doubt.empty()) doubtful.push_back(whose + answer.reason);
      if (answer.sha256 != skeleton) by_file[answer.sha256].push_back(row.student);
    }
    for (const auto& [hash, students] : by_file) {
      if (students.size() > 1) twins.push_back(lab.id + ": " + joined(students, ", "));
    }
  }
  book.add_notice("Not graded, through no fault of the student; run again", ungraded);
  book.add_notice("Handed in, but not taken", refused);
  book.add_notice("Graded, but worth a look", doubtful);
  book.add_notice("The same file, byte for byte", twins);
}

void add_changes(Gradebook& book, Published& published) {
  const bool is_first = published.students.empty();
  std::vector<std::string> changes;
  std::set<std::string> present;
  for (const Row& row : book.rows) {
    if (!row.sender) continue;
    Published::Student& known = published.students[*present.insert(row.sender->key()).first];
    known.label = row.student;
    for (size_t i = 0; i < book.labs.size(); ++i) {
      const std::string& lab = book.labs[i].id;
      const Answer& answer = row.answers[i];
      if (answer.status == Status::kUngraded) continue;  // compared once it has a grade
      const std::string before = score_text(known.scores, lab);
      known.scores.erase(lab);
      if (answer.status == Status::kGraded) known.scores[lab] = answer.mark.score();
      const std::string now = score_text(known.scores, lab);
      if (now != before && !is_first)
        changes.push_back(fmt::format("{}, {}: {} -> {}", row.student, lab, before, now));
    }
  }

  std::vector<std::string> gone;
  for (const auto& [key, student] : published.students) {
    if (present.contains(key)) continue;
    std::vector<std::string> scores;
    scores.reserve(student.scores.size());
    for (const auto& [lab, score] : student.scores)
      scores.push_back(fmt::format("{} in {}", score, lab));
    gone.push_back(student.label + (scores.empty() ? "" : ", who had " + joined(scores, ", ")));
  }
  book.add_notice("No longer among the submissions", gone);
  book.add_notice("Changed scores", changes);
}

}  // namespace warplab::classroom
