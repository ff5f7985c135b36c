#include "classroom/publish.hpp"

#include <fmt/core.h>

#include "build/cache.hpp"
#include "classroom/exports.hpp"
#include "classroom/overview.hpp"
#include "classroom/times.hpp"
#include "system/fault.hpp"

namespace warplab::classroom {
namespace {

// The cause of a fault may name the instructor's files, so the student is not told it.
std::string feedback_on(const Answer& answer, const Lab& lab, const std::string& edition,
                        const Store& store) {
  if (answer.status == Status::kUngraded)
    return lab.id + ": not graded yet, through no fault of yours\n\n";
  if (answer.status != Status::kGraded)
    return fmt::format("{}: no grade, because {}\n\n", lab.id, answer.reason);

  const std::optional<Result> result = store.result(edition, answer.sha256);
  if (!result) throw Fault("a result has gone from " + store.folder().string());
  std::string text =
      result->feedback + fmt::format("Graded: {}\nSHA-256: {}\n", answer.path, answer.sha256);
  if (!answer.commit.empty())
    text += fmt::format("Commit: {}, of {}\n", answer.commit, utc_text(answer.time.value_or(0)));
  return text + (answer.late == true ? "It is marked as late.\n\n" : "\n");
}

std::string feedback_for(const Row& row, const Gradebook& book, const Store& store) {
  const std::optional<int> score = row.score();
  std::string text = fmt::format(
      "Feedback for {}\nTotal: {}\n\n", row.person.name.empty() ? row.student : row.person.name,
      score ? fmt::format("{}/{}", *score, book.max_score()) : "no grade");
  for (size_t i = 0; i < book.labs.size(); ++i)
    text += feedback_on(row.answers[i], book.labs[i], book.editions[i], store);
  if (!row.has(Status::kGraded)) return text;
  return text + fmt::format("Checked with {}. To repeat these cases: ./warplab grade --seed {}\n",
                            book.conditions.compiler, book.conditions.seed);
}

// Replaces the files of the last run, but loses nothing that somebody has written into one.
class Folder {
 public:
  Folder(const Store& store, std::map<std::string, std::string> digests)
      : store_(store), before_(std::move(digests)) {}

  void write(const std::string& name, const std::string& text) {
    const fs::path path = store_.output() / name;
    now_[name] = digest(text);
    if (fs::is_regular_file(path) && read_file(path) == text) return;
    save_edits(name);
    store_.put(path, text);
  }

  // An export or a student's feedback that is left over would pass for a current one.
  void remove_stale() {
    for (const auto& [name, sum] : before_) {
      const bool leads_out = name.starts_with('/') || name.find("..") != std::string::npos;
      if (now_.contains(name) || leads_out) continue;
      save_edits(name);
      fs::remove(store_.output() / name);
    }
  }

  const std::map<std::string, std::string>& digests() const { return now_; }
  const std::vector<std::string>& moves() const { return moves_; }

 private:
  void save_edits(const std::string& name) {
    const fs::path path = store_.output() / name;
    if (!fs::is_regular_file(path)) return;
    if (before_.contains(name) && before_.at(name) == digest(read_file(path))) return;
    fs::path place;
    int number = 0;
    do {
      place = fmt::format("edited/{}/{}", ++number, name);
    } while (fs::exists(store_.output() / place));
    make_folders((store_.output() / place).parent_path());
    fs::rename(path, store_.output() / place);
    moves_.push_back(name + " is now " + place.string());
  }

  const Store& store_;
  std::map<std::string, std::string> before_;
  std::map<std::string, std::string> now_;
  std::vector<std::string> moves_;
};

}  // namespace

std::vector<std::string> publish(Gradebook& book, const Store& store) {
  Published published = store.published();
  const Notice left_out = left_out_of_moodle(book);
  book.add_notice(left_out.title, left_out.lines);
  add_changes(book, published);

  Folder folder(store, published.files);
  for (const Row& row : book.rows) folder.write(row.feedback_file, feedback_for(row, book, store));
  using Writer = std::string (*)(const Gradebook&);
  const std::pair<const char*, Writer> writers[] = {{"gradebook.csv", gradebook_csv},
                                                    {"details.csv", details_csv},
                                                    {"canvas.csv", canvas_csv},
                                                    {"moodle.csv", moodle_csv},
                                                    {"moodle-worksheet.csv", moodle_worksheet_csv},
                                                    {"overview.html", overview_html}};
  std::vector<std::string> written;
  for (const auto& [name, writer] : writers) {
    const std::string text = writer(book);
    if (text.empty()) continue;
    folder.write(name, text);
    written.emplace_back(name);
  }
  written.emplace_back("feedback/");
  folder.remove_stale();
  book.add_notice("Edited since the last run, and so moved aside", folder.moves());

  published.files = folder.digests();
  store.save(published);
  return written;
}

}  // namespace warplab::classroom
