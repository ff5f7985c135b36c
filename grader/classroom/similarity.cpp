#include "classroom/similarity.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/hash.hpp"
#include "classroom/names.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::classroom {
namespace {

class CanonicalNames {
 public:
  explicit CanonicalNames(const ptx::Function& function) {
    for (const ptx::Scope& scope : function.scopes)
      labels_.insert(scope.labels.begin(), scope.labels.end());
  }

  // A label becomes its position, and any other name is numbered by its first appearance. Special
  // registers such as %tid keep their names.
  std::string canonical(const std::string& name) {
    if (labels_.contains(name)) return fmt::format("to {}", labels_.at(name));
    if (name.starts_with('%') && !is_number(name.substr(name.size() - 1))) return name;
    return std::to_string(others_.try_emplace(name, others_.size()).first->second);
  }

 private:
  std::map<std::string, size_t> labels_;
  std::map<std::string, size_t> others_;
};

void describe(const ptx::Operand& operand, CanonicalNames& names, std::string& text) {
  text += fmt::format(" ({} {} {} {}", static_cast<int>(operand.form), operand.negated,
                      operand.value, names.canonical(operand.name));
  for (const ptx::Operand& item : operand.items) describe(item, names, text);
  text += ")";
}

std::string describe(const ptx::Function& function) {
  CanonicalNames names(function);
  std::string text;
  for (const ptx::Statement& statement : function.statements) {
    text += fmt::format("\n{} {}", statement.opcode, fmt::join(statement.modifiers, ""));
    if (statement.guard) describe(*statement.guard, names, text);
    for (const ptx::Operand& operand : statement.operands) describe(operand, names, text);
  }
  return text;
}

using Groups = std::map<std::string, std::vector<const Row*>>;

std::string listed(const std::vector<const Row*>& rows) {
  std::vector<std::string> students;
  students.reserve(rows.size());
  for (const Row* row : rows) students.push_back(row->student);
  return joined(students, ", ");
}

}  // namespace

// A device function stays in the PTX even if it was inlined everywhere, so device functions count
// only if a kernel makes a call.
std::string device_code_fingerprint(std::string_view ptx) {
  try {
    const ptx::Module module = ptx::parse(ptx);
    const bool has_calls = std::ranges::any_of(module.functions, [](const ptx::Function& function) {
      return function.is_kernel &&
             std::ranges::count(function.statements, "call", &ptx::Statement::opcode) > 0;
    });
    std::multiset<std::string> functions;
    for (const ptx::Function& function : module.functions) {
      if (function.is_kernel || has_calls) functions.insert(describe(function));
    }
    return fingerprint(fmt::format("{}", fmt::join(functions, "\n")));
  } catch (const ptx::Error&) {
    return "";
  }
}

std::vector<const Row*> authors_of(const Gradebook& book, size_t lab) {
  std::set<std::string> submitters;
  std::vector<const Row*> rows;
  for (const Row& row : book.rows) {
    const StudentAnswer& answer = row.answers[lab];
    if (answer.status == Status::kGraded && !answer.sha256.empty() &&
        answer.sha256 != book.labs[lab].skeleton && answer.submitter &&
        submitters.insert(answer.submitter->key()).second)
      rows.push_back(&row);
  }
  return rows;
}

void add_similarity_notices(Gradebook& book) {
  std::vector<std::string> same_file;
  std::vector<std::string> same_code;
  for (size_t lab = 0; lab < book.labs.size(); ++lab) {
    const std::string& id = book.labs[lab].id;
    const std::vector<const Row*> authors = authors_of(book, lab);
    Groups by_file;
    Groups by_code;
    for (const Row* row : authors) {
      by_file[row->answers[lab].sha256].push_back(row);
      by_code[row->answers[lab].mark.device_code].push_back(row);
    }
    by_code.erase("");
    for (const auto& [hash, rows] : by_file) {
      if (rows.size() > 1) same_file.push_back(id + ": " + listed(rows));
    }
    for (const auto& [hash, rows] : by_code) {
      if (rows != by_file[rows.front()->answers[lab].sha256])
        same_code.push_back(
            fmt::format("{}, {} of {} answers: {}", id, rows.size(), authors.size(), listed(rows)));
    }
  }
  book.add_notice("The same file, byte for byte", same_file);
  book.add_notice("The same device code, as honest answers to a small lab often have too",
                  same_code);
}

}  // namespace warplab::classroom
