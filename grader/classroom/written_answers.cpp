#include "classroom/written_answers.hpp"

#include <fmt/core.h>

#include "classroom/html.hpp"
#include "classroom/names.hpp"
#include "course/questions.hpp"

namespace warplab::classroom {
namespace {

std::map<size_t, std::string> answers_in(const StudentAnswer& answer,
                                         const std::vector<std::string>& questions,
                                         const Store& store) {
  if (answer.written.empty()) return {};
  return split_answers(to_plain_utf8(store.file(answer.written)), questions);
}

}  // namespace

void drop_blank_answers(Gradebook& book, const Store& store, const Kit& kit) {
  for (size_t lab = 0; lab < book.labs.size(); ++lab) {
    if (!book.labs[lab].is_gradable) continue;
    const std::vector<std::string> questions = questions_of(kit.root, book.labs[lab].id);
    for (Row& row : book.rows) {
      if (answers_in(row.answers[lab], questions, store).empty()) row.answers[lab].written.clear();
    }
  }
}

std::string written_html(const Gradebook& book, size_t lab, const Store& store, const Kit& kit) {
  const std::string& id = book.labs[lab].id;
  const std::vector<std::string> questions = questions_of(kit.root, id);
  std::map<std::string, std::vector<const Row*>> by_submission;
  std::vector<const std::vector<const Row*>*> teams;  // most have one member
  for (const Row& row : book.rows) {
    const StudentAnswer& answer = row.answers[lab];
    if (answer.written.empty() || !answer.submitter) continue;
    std::vector<const Row*>& team = by_submission[answer.submitter->key()];
    if (team.empty()) teams.push_back(&team);
    team.push_back(&row);
  }
  if (teams.empty()) return "";

  std::vector<std::string> cards(questions.size() + 1);
  for (const std::vector<const Row*>* team : teams) {
    std::vector<std::string> links;
    for (const Row* row : *team)
      links.push_back(html_fragment(
          "link", {{"address", "../" + row->feedback_file(".html")}, {"text", row->student}}));
    for (const auto& [number, text] : answers_in(team->front()->answers[lab], questions, store))
      cards[number] +=
          html_fragment("written answer", {{"text", text}}, {{"link", joined(links, ", ")}});
  }
  std::string sections;
  for (size_t i = 1; i <= questions.size(); ++i) {
    sections += html_fragment(
        "section", {{"title", fmt::format("{}. {}", i, questions[i - 1])}},
        {{"body", cards[i].empty() ? html_fragment("nothing", {{"text", "Nobody has answered."}})
                                   : cards[i]}});
  }
  if (!cards[0].empty())
    sections += html_fragment("section", {{"title", "Under no question"}}, {{"body", cards[0]}});
  return html_page(
      "Written answers: " + book.labs[lab].title,
      fmt::format("Enter the points as adjustments, with '{} written' as the lab.", id), sections);
}

}  // namespace warplab::classroom
