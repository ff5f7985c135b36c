#include "classroom/gradebook_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/matching.hpp"
#include "classroom/names.hpp"

namespace warplab::classroom {
namespace {

std::string identifier_of(const Person& person, const Roster& roster) {
  const bool is_shared = std::ranges::count(roster.people, person.login, &Person::login) > 1;
  for (const std::string& handle :
       {is_shared ? "" : person.login, person.email, person.id, person.name, person.login}) {
    if (!handle.empty()) return handle;
  }
  return person.canvas_id.empty() ? "Participant " + person.participant : person.canvas_id;
}

StudentAnswer no_submission() { return {Status::kMissing, "no submission was found"}; }

Row& add_row(Gradebook& book, const std::string& student, const Person& person, bool on_roster) {
  return book.rows.emplace_back(
      Row{student, person, on_roster, StudentAnswers(book.labs.size(), no_submission())});
}

void assign_answers(const Gradebook& book, Row& row, const StudentAnswers& answers,
                    const std::string& matched_by) {
  auto answer = answers.begin();
  for (size_t i = 0; i < book.labs.size(); ++i) {
    if (!book.labs[i].is_selected) continue;
    row.answers[i] = *answer++;
    row.answers[i].matched_by = matched_by;
  }
}

// A Moodle number that fits nobody on the roster may be a group's, so it is not copied.
void copy_platform_id(Row& row, const Submitter& submitter, const Roster& roster) {
  if (submitter.origin == Submitter::kCanvas && !submitter.anonymous)
    row.person.canvas_id = submitter.id;
  if (submitter.origin == Submitter::kMoodle && (row.on_roster || roster.people.empty()))
    row.person.participant = submitter.id;
}

void add_submissions(Gradebook& book, const std::vector<Submitter>& submitters,
                     const std::vector<StudentAnswers>& answers, const std::string& prefix) {
  const Roster& roster = book.roster;
  for (const Person& person : roster.people)
    add_row(book, identifier_of(person, roster), person, true);

  const std::vector<Match> matches = match(submitters, roster, prefix);
  std::vector<std::string> unmatched;
  std::vector<std::string> doubts;
  std::vector<std::string> teams;
  for (size_t i = 0; i < submitters.size(); ++i) {
    const Submitter& submitter = submitters[i];
    const auto& [members, doubt] = matches[i];
    const std::string label = submitter.label() + (doubt.empty() ? "" : ": " + doubt);
    std::vector<std::string> names;
    for (const auto& [person, by] : members) {
      Row& row = book.rows[person];
      assign_answers(book, row, answers[i], by);
      if (by != "team") copy_platform_id(row, submitter, roster);
      names.push_back(row.student);
    }
    if (names.size() > 1) teams.push_back(submitter.label() + ": " + joined(names, ", "));
    if (!members.empty() && !doubt.empty()) doubts.push_back(label);
    if (!members.empty()) continue;

    const bool is_folder = submitter.origin == Submitter::kFolder;
    const std::string login = is_folder ? login_of(submitter, prefix) : "";
    Row& row = add_row(book, is_folder && roster.people.empty() ? login : submitter.label(),
                       {.name = is_folder ? "" : one_line(submitter.name), .login = login}, false);
    assign_answers(book, row, answers[i], "");
    copy_platform_id(row, submitter, roster);
    if (!roster.people.empty()) unmatched.push_back(label);
  }

  std::vector<std::string> absent;
  for (const Row& row : book.rows) {
    const std::string& name = row.person.name;
    if (row.last_handed_in().submitter) continue;
    absent.push_back(name.empty() || name == row.student ? row.student
                                                         : row.student + " (" + name + ")");
  }
  std::ranges::sort(absent);
  book.add_notice("Submitted, but not matched to the roster", unmatched);
  book.add_notice("Matched, but worth a look", doubts);
  book.add_notice("On the roster, but with no submission", absent);
  book.add_notice("One mark for a team", teams);
}

// The first identifier that both have decides. Moodle's participant number is not used, since each
// assignment numbers the students differently.
bool is_same_student(const StoredEntry& entry, const Row& row) {
  const Person& a = entry.person;
  const Person& b = row.person;
  for (const auto field :
       {&Person::canvas_id, &Person::id, &Person::email, &Person::sis_login, &Person::username}) {
    if (!(a.*field).empty() && !(b.*field).empty())
      return lower_case(a.*field) == lower_case(b.*field);
  }
  if (lower_case(entry.student) == lower_case(row.student)) return true;
  if (!a.login.empty() && !b.login.empty()) return lower_case(a.login) == lower_case(b.login);
  if (!b.login.empty() && lower_case(entry.student) == lower_case(b.login)) return true;
  return !a.name.empty() && std::ranges::count(spellings_of(a.name), normalised_name(b.name)) > 0;
}

// If several rows fit, this takes the one with the same name in the gradebook, or else none.
std::optional<size_t> row_of(const StoredEntry& entry, const Gradebook& book,
                             const std::set<size_t>& taken) {
  std::vector<size_t> fits;
  for (size_t i = 0; i < book.rows.size(); ++i) {
    if (!taken.contains(i) && is_same_student(entry, book.rows[i])) fits.push_back(i);
  }
  if (fits.size() > 1)
    std::erase_if(fits, [&](size_t i) { return book.rows[i].student != entry.student; });
  return fits.size() == 1 ? std::optional(fits.front()) : std::nullopt;
}

// Returns the rows whose present file has no stored result.
std::vector<size_t> add_stored_lab(Gradebook& book, size_t lab, const StoredLab& stored_lab) {
  std::vector<StudentAnswer> present;
  present.reserve(book.rows.size());
  for (Row& row : book.rows) present.push_back(std::exchange(row.answers[lab], no_submission()));

  std::set<size_t> taken;
  for (const StoredEntry& entry : stored_lab.entries) {
    const size_t index = row_of(entry, book, taken).value_or(book.rows.size());
    if (index == book.rows.size()) {
      Row& row = add_row(book, entry.student, entry.person, entry.on_roster);
      if (!book.labs[lab].is_selected) row.person.participant.clear();
    }
    book.rows[index].answers[lab] = entry.answer;
    taken.insert(index);
  }

  std::vector<size_t> waiting;
  for (size_t i = 0; i < present.size(); ++i) {
    StudentAnswer& stored = book.rows[i].answers[lab];
    const bool is_score_alone = stored.status == Status::kGraded && stored.sha256.empty();
    if (present[i].sha256.empty() || is_score_alone) continue;
    if (stored.status != Status::kGraded) stored.reason = "its file waits for --regrade";
    if (stored.status != Status::kGraded || stored.sha256 != present[i].sha256)
      waiting.push_back(i);
  }
  return waiting;
}

// Names must differ in more than case, since the files may be copied to Windows or macOS.
std::string unique_name(const std::string& name, std::set<std::string>& used) {
  std::string choice = name;
  for (int number = 2; !used.insert(lower_case(choice)).second; ++number)
    choice = fmt::format("{}~{}", name, number);
  return choice;
}

// The roster's students come first, and so have the first claim to their names.
void name_and_sort(std::vector<Row>& rows) {
  std::set<std::string> students;
  std::set<std::string> files;
  for (Row& row : rows) {
    row.file_stem = unique_name(file_stem_for(row.student), files);
    row.student = unique_name(row.student, students);
  }
  std::ranges::sort(rows, {}, [](const Row& row) { return lower_case(row.student); });
}

}  // namespace

size_t add_rows(Gradebook& book, const std::vector<Submitter>& submitters,
                const std::vector<StudentAnswers>& answers, const StoredLabs& stored_labs,
                const std::string& prefix) {
  add_submissions(book, submitters, answers, prefix);
  std::vector<std::string> waiting;
  for (size_t lab = 0; lab < book.labs.size(); ++lab) {
    if (book.labs[lab].is_gradable) continue;
    const std::string& id = book.labs[lab].id;
    for (const size_t row : add_stored_lab(book, lab, stored_labs.at(id)))
      waiting.push_back(book.rows[row].student + ", " + id);
  }
  book.add_notice("New files, which wait for --regrade", waiting);
  name_and_sort(book.rows);
  return waiting.size();
}

StoredLab stored_lab_of(const Gradebook& book, size_t lab) {
  StoredLab stored_lab{book.labs[lab]};
  for (const Row& row : book.rows) {
    if (row.answers[lab].submitter)
      stored_lab.entries.push_back({row.student, row.person, row.on_roster, row.answers[lab]});
  }
  return stored_lab;
}

}  // namespace warplab::classroom
