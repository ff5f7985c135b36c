#include "quiz/pages.hpp"

#include <fmt/core.h>

#include "base/cpp_tokens.hpp"
#include "base/hash.hpp"
#include "base/markup.hpp"
#include "base/regex.hpp"
#include "base/text.hpp"
#include "classroom/publish/html.hpp"

namespace warplab::embedded {
extern const std::string_view quiz_css;
extern const std::string_view quiz_page_html;
extern const std::string_view quiz_parts_html;
}  // namespace warplab::embedded

namespace warplab::quiz {
namespace {

std::string part(std::string_view name, classroom::Values text, classroom::Values markup = {}) {
  return classroom::fragment_of(embedded::quiz_parts_html, name, std::move(text),
                                std::move(markup));
}

std::string with_code_marked(const std::string& text) {
  std::string html;
  bool is_code = true;
  for (const std::string& piece : split_at(text, '`'))
    html += (is_code = !is_code) ? part("code", {{"text", piece}}) : escape_markup(piece);
  return html;
}

std::string document(const std::string& title, const std::string& body) {
  return fill_template(
      embedded::quiz_page_html,
      {{"title", escape_markup(title)}, {"css", std::string(embedded::quiz_css)}, {"body", body}});
}

// Leaves out the comments, the blank lines and the lines that only include a file.
std::string bare_code(std::string_view source) {
  std::string code(source.size(), ' ');
  for (size_t at = 0; at < source.size(); ++at) code[at] = source[at] == '\n' ? '\n' : ' ';
  for (const std::string_view token : cpp_tokens(source))
    code.replace(token.data() - source.data(), token.size(), token);
  std::string kept;
  for (std::string_view line : split_lines(code)) {
    line = line.substr(0, line.find_last_not_of(' ') + 1);
    if (!line.empty() && !line.starts_with("#include") && !line.starts_with("#pragma"))
      kept.append(line) += '\n';
  }
  return kept;
}

// The harness, and the lab's headers that it reaches. Students have been given all of these.
void add_given_files(const Lab& lab, const std::string& name,
                     std::map<std::string, std::string>& files) {
  const std::string text = read_source_or_empty(lab.folder / name);
  if (text.empty() || !files.emplace(name, text).second) return;
  static const Regex header(R"re(#\s*include\s*"([[:alnum:]_-]+\.(h|hpp|cuh))")re");
  for (const Regex::Match& match : header.find_all(text))
    add_given_files(lab, std::string(match[1]), files);
}

std::string numbered_listing(const std::string& source) {
  std::string lines;
  int number = 0;
  for (const std::string_view line : split_lines(source))
    lines += part("line", {{"number", std::to_string(++number)}, {"text", std::string(line)}});
  return lines;
}

std::string questions_html(const Quiz& quiz) {
  std::string html;
  size_t number = 0;
  for (size_t call = 0; call < quiz.calls.size(); ++call) {
    std::string questions;
    for (const Question& question : quiz.questions) {
      if (question.call != call) continue;
      std::string choices;
      for (size_t i = 0; i < question.choices.size(); ++i)
        choices += part("choice", {{"letter", {letter_of(i)}}, {"text", question.choices[i]}});
      questions += part("question", {{"number", std::to_string(++number)}},
                        {{"text", with_code_marked(question.text)}, {"choices", choices}});
    }
    html += part(
        "call", {{"title", quiz.calls.size() == 1 ? "The call" : fmt::format("Call {}", call + 1)}},
        {{"facts", with_code_marked(join_with(quiz.calls[call].sentences, " "))},
         {"questions", questions}});
  }
  return html;
}

classroom::Values heading_of(const Paper& paper) {
  return {{"student", one_line(paper.student)},
          {"name", paper.name == paper.student ? "" : one_line(paper.name)},
          {"code", paper.code()}};
}

}  // namespace

std::string conventions() {
  return "A thread or a block is named by its `threadIdx` or `blockIdx`, as x or as (x, y). Warp 0 "
         "has the first `WARP_SIZE` threads of a block, counting along x first. \"Its second "
         "store on line 9\" counts only that thread's stores on that line, from the start of the "
         "launch. An array goes by the name of the kernel's parameter or of its `__shared__` "
         "variable, and is indexed from its start, even where the code reaches it through another "
         "pointer. Operands are evaluated from left to right. Every allocation starts at a "
         "multiple of 256 bytes.";
}

std::string Paper::code() const {
  std::string text = source;
  for (const StatedCall& call : quiz.calls) text += join_with(call.sentences, " ");
  for (const Question& question : quiz.questions)
    text += question.text + join_with(question.choices, " ");
  return sha256(text).substr(0, 6);
}

Printer::Printer(const Kit& kit, const Lab& lab) : lab_(lab) {
  std::map<std::string, std::string> files;
  add_given_files(lab, "harness.cu", files);
  // Of the kit's own headers, only this one holds arithmetic that a reader may need.
  const std::string operators = "warplab/operators.hpp";
  if (std::ranges::any_of(files, [&](const auto& file) {
        return file.second.find(operators) != std::string::npos;
      })) {
    const std::string text = read_file(kit.common / "include" / operators);
    files[operators] = text.substr(text.find("\nnamespace "));
  }
  for (const auto& [name, text] : files)
    given_code_ += part("given file", {{"name", name}, {"text", bare_code(text)}});
}

std::string Printer::pages(const std::vector<const Paper*>& papers) const {
  std::string body;
  for (const Paper* paper : papers) {
    classroom::Values text = heading_of(*paper);
    text["title"] = lab_.title;
    body += part("paper", text,
                 {{"conventions", with_code_marked(conventions())},
                  {"questions", questions_html(paper->quiz)},
                  {"listing", numbered_listing(paper->source)},
                  {"given", given_code_}});
  }
  return document("Quiz: " + lab_.title, body);
}

std::string Printer::key(const std::vector<Paper>& papers, uint64_t seed, double points) const {
  std::string entries;
  for (const Paper& paper : papers) {
    std::string rows;
    size_t number = 0;
    for (const Question& question : paper.quiz.questions) {
      rows += part(
          "answer",
          {{"number", std::to_string(++number)}, {"topic", std::string(name_of(question.topic))}},
          {{"question", with_code_marked(question.text)},
           {"answer", with_code_marked(question.answer)},
           {"reason", with_code_marked(question.reason)}});
    }
    classroom::Values text = heading_of(paper);
    text["note"] = paper.quiz.shortfall.empty() ? "" : "Note: " + paper.quiz.shortfall + ".";
    entries += part(rows.empty() ? "entry without a page" : "entry", text, {{"rows", rows}});
  }
  const std::string worth = points > 0
                                ? fmt::format("A whole quiz is worth {:g} points.", points)
                                : "To count the marks, give the lab quiz_points in the term file.";
  return document(
      "Key: " + lab_.title,
      part("key", {{"title", lab_.title}, {"seed", std::to_string(seed)}, {"worth", worth}},
           {{"entries", entries}}));
}

}  // namespace warplab::quiz
