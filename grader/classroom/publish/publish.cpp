#include "classroom/publish/publish.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "classroom/policy/review.hpp"
#include "classroom/publish/feedback.hpp"
#include "classroom/publish/overview.hpp"
#include "classroom/publish/written_answers.hpp"

namespace warplab::classroom {
namespace {

// Writes what JPlag and MOSS take: a folder for each submission, and the skeleton as base code.
void export_for_comparison(const Gradebook& book, size_t lab, const Store& store,
                           OutputFolder& folder) {
  const LabRecord& record = *book.labs[lab].record;
  const auto write = [&](const std::string& place, const std::string& hash) {
    if (const std::optional<std::string> bytes = store.file(hash))
      folder.write(fmt::format("copying/{}/{}/kernel.cu", record.id, place), to_plain_utf8(*bytes));
  };
  write("base", record.skeleton);
  for (const Student* author : authors_of(book, lab))
    write("answers/" + author->person->file_stem, author->marks[lab].counted->version.sha256);
}

// Remembers each mark, so that the next run can tell what has changed and why.
void record_as_published(const Gradebook& book, Ledger& ledger) {
  for (const Student& student : book.students) {
    for (size_t i = 0; i < book.labs.size(); ++i)
      ledger.people[student.id].published[book.labs[i].record->id] = student.marks[i].record;
  }
}

}  // namespace

std::set<std::string> publish(const Gradebook& book, Ledger& ledger, const Destination& destination,
                              const Store& store, const Kit& kit, Notices& notices) {
  OutputFolder folder(store, ledger.outputs);
  write_feedback(book, store, folder, notices);
  std::set<std::string> labs_with_written;
  for (size_t lab = 0; lab < book.labs.size(); ++lab) {
    export_for_comparison(book, lab, store, folder);
    if (write_written_answers(book, lab, store, kit, folder, notices))
      labs_with_written.insert(book.labs[lab].record->id);
  }
  const auto write = [&](const char* name, const std::string& text) {
    if (!text.empty()) folder.write(name, text);
  };
  write("gradebook.csv", gradebook_csv(book));
  write("details.csv", details_csv(book));
  write("canvas.csv", canvas_csv(book, destination));
  write("moodle.csv", moodle_csv(book, destination, notices));
  write("moodle-worksheet.csv", moodle_worksheet_csv(book, destination));
  write("overview.html", overview_html(book, ledger, notices, labs_with_written));

  // The facts are saved before any mark that rests on them can be seen, and the marks count as
  // published only after. So a run that is killed in between has its changes named by the next.
  store.save(ledger);
  ledger.outputs = folder.commit(notices);
  record_as_published(book, ledger);
  store.save(ledger);
  return folder.names();
}

}  // namespace warplab::classroom
