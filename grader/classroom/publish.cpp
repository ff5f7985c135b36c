#include "classroom/publish.hpp"

#include <fmt/core.h>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "classroom/exports.hpp"
#include "classroom/feedback.hpp"
#include "classroom/overview.hpp"
#include "classroom/similarity.hpp"
#include "classroom/written_answers.hpp"

namespace warplab::classroom {
namespace {

// Replaces the files of the last run. A file that somebody has edited is first moved to edited/.
class OutputFolder {
 public:
  OutputFolder(const Store& store, std::map<std::string, std::string> fingerprints)
      : store_(store), before_(std::move(fingerprints)) {}

  void write(const std::string& name, const std::string& text) {
    const fs::path path = store_.output() / name;
    now_[name] = fingerprint(text);
    if (fs::is_regular_file(path) && read_file(path) == text) return;
    save_edits(name);
    store_.put(path, text);
  }

  // An export or a student's feedback that is left over would pass for a current one.
  void remove_stale() {
    for (const auto& [name, old_fingerprint] : before_) {
      const bool leads_out = name.starts_with('/') || name.find("..") != std::string::npos;
      if (now_.contains(name) || leads_out) continue;
      save_edits(name);
      fs::remove(store_.output() / name);
      std::error_code not_empty;
      fs::remove((store_.output() / name).parent_path(), not_empty);
    }
  }

  const std::map<std::string, std::string>& fingerprints() const { return now_; }
  const std::vector<std::string>& moves() const { return moves_; }

 private:
  void save_edits(const std::string& name) {
    const fs::path path = store_.output() / name;
    if (!fs::is_regular_file(path)) return;
    if (before_.contains(name) && before_.at(name) == fingerprint(read_file(path))) return;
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

// Writes what JPlag and MOSS take: a folder for each submission, and the skeleton as base code.
void export_for_comparison(const Gradebook& book, size_t lab, const Store& store,
                           OutputFolder& folder) {
  const auto write = [&](const std::string& place, const std::string& hash) {
    folder.write(fmt::format("copying/{}/{}/kernel.cu", book.labs[lab].id, place),
                 to_plain_utf8(store.file(hash)));
  };
  if (!book.labs[lab].skeleton.empty()) write("base", book.labs[lab].skeleton);
  for (const Row* row : authors_of(book, lab))
    write("answers/" + row->file_stem, row->answers[lab].sha256);
}

}  // namespace

std::vector<std::string> publish(Gradebook& book, const Store& store, const Kit& kit) {
  Published published = store.published();
  const Notice left_out = left_out_of_moodle(book);
  book.add_notice(left_out.title, left_out.lines);
  add_changes(book, published);

  OutputFolder folder(store, published.files);
  for (const Row& row : book.rows) {
    const Feedback feedback = feedback_for(row, book, store);
    folder.write(row.feedback_file(".txt"), feedback.text);
    folder.write(row.feedback_file(".html"), feedback.html);
  }
  bool has_written = false;
  for (size_t lab = 0; lab < book.labs.size(); ++lab) {
    export_for_comparison(book, lab, store, folder);
    const std::string page = written_html(book, lab, store, kit);
    if (!page.empty()) folder.write("written/" + book.labs[lab].id + ".html", page);
    has_written |= !page.empty();
  }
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
  written.insert(written.end(), {"feedback/", "copying/"});
  if (has_written) written.emplace_back("written/");
  folder.remove_stale();
  book.add_notice("Edited since the last run, and so moved aside", folder.moves());

  published.files = folder.fingerprints();
  store.save(published);
  return written;
}

}  // namespace warplab::classroom
