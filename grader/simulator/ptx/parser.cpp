// Parses a module: its directives, its functions and their statements.
#include <fmt/core.h>

#include <utility>

#include "simulator/ptx/operands.hpp"

namespace warplab::ptx {
namespace {

constexpr int kMaxScopeDepth = 64;

class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text) {}

  Module parse_module() {
    if (!lexer_.at(".version")) lexer_.fail("expected '.version'");
    while (lexer_.peek().kind != Token::kEnd) {
      if (parse_directive()) continue;
      const bool is_extern = lexer_.take(".extern");
      if (!lexer_.take(".visible") && !lexer_.take(".weak")) lexer_.take(".common");
      if (lexer_.at(".entry") || lexer_.at(".func")) {
        parse_function();
        continue;
      }
      for (Variable& variable : parse_declaration()) {
        variable.is_extern = is_extern;
        module_.variables.push_back(std::move(variable));
      }
    }
    module_.debug = read_debug_info(abbreviations_, entries_);
    return std::move(module_);
  }

 private:
  uint32_t parse_uint32() { return static_cast<uint32_t>(parse_integer(lexer_, INT32_MAX)); }

  // Parses a directive that is allowed both inside and outside functions. Returns false if the next
  // token starts none.
  bool parse_directive() {
    if (lexer_.peek().kind != Token::kDotted) return false;
    const int line = lexer_.peek().line;
    if (lexer_.take(".loc")) {
      const Location location{parse_uint32(), parse_uint32(), parse_uint32()};
      if (location.line != 0) location_ = location;
    } else if (lexer_.take(".file")) {
      parse_file();
    } else if (lexer_.take(".section")) {
      if (lexer_.take(".debug_abbrev"))
        abbreviations_ = parse_section(lexer_);
      else if (lexer_.take(".debug_info"))
        entries_ = parse_section(lexer_);
      else
        lexer_.skip_past("}");
      return true;
    } else if (lexer_.take(".pragma")) {
      has_seen_nounroll_ |= lexer_.peek().text.find("nounroll") != std::string_view::npos;
      lexer_.skip_past(";");
      return true;
    } else if (lexer_.take(".alias")) {
      lexer_.skip_past(";");
      return true;
    } else if (!lexer_.at(".version") && !lexer_.at(".target") && !lexer_.at(".address_size")) {
      return false;
    }
    lexer_.skip_line(line);
    return true;
  }

  void parse_file() {
    const uint32_t number = parse_uint32();
    std::string path = unescape(lexer_.expect(Token::kString, "a file name"));
    if (lexer_.peek().kind == Token::kString) {  // the first string was the file's folder
      const std::string name = unescape(lexer_.next().text);
      path = name.starts_with('/') ? name : path + "/" + name;
    }
    module_.files[number] = path;
  }

  std::vector<Variable> parse_declaration() {
    const Variable head = parse_declaration_head(lexer_);
    std::vector<Variable> variables;
    do {
      variables.push_back(parse_declarator(lexer_, head));
    } while (lexer_.take(","));
    lexer_.expect(";");
    return variables;
  }

  std::vector<Variable> parse_parameters() {
    std::vector<Variable> parameters;
    if (!lexer_.take("(") || lexer_.take(")")) return parameters;
    do {
      parameters.push_back(parse_declarator(lexer_, parse_declaration_head(lexer_)));
    } while (lexer_.take(","));
    lexer_.expect(")");
    return parameters;
  }

  void parse_function() {
    Function function;
    function.is_kernel = lexer_.next().text == ".entry";
    function.results = parse_parameters();
    function.name = lexer_.expect(Token::kWord, "a function's name");
    function.parameters = parse_parameters();
    while (!lexer_.take("{")) {
      if (lexer_.take(";")) return;
      if (parse_directive()) continue;
      if (lexer_.take(".minnctapersm")) {
        function.min_blocks = parse_integer(lexer_, 1 << 16);
        continue;
      }
      if (lexer_.next().text != ".maxntid") continue;
      function.max_threads = 1;
      do {
        function.max_threads *= parse_integer(lexer_, 1 << 16);
      } while (lexer_.take(","));
    }
    location_ = {};
    function.scopes.emplace_back();
    parse_scope(function, 0, 0);
    module_.functions.push_back(std::move(function));
  }

  void parse_scope(Function& function, uint32_t scope, int depth) {
    if (depth > kMaxScopeDepth) lexer_.fail("braces are nested too deeply");
    while (!lexer_.take("}")) {
      if (parse_directive() || lexer_.take(";")) continue;
      if (lexer_.take("{")) {
        function.scopes.emplace_back().parent = scope;
        parse_scope(function, static_cast<uint32_t>(function.scopes.size() - 1), depth + 1);
      } else if (space_ahead(lexer_)) {
        for (const Variable& variable : parse_declaration()) {
          function.scopes[scope].variables[variable.name] = variable;
        }
      } else {
        parse_statement(function, scope);
      }
    }
  }

  void parse_label(const std::string& name, Function& function, uint32_t scope) {
    if (lexer_.take(".branchtargets")) {
      function.scopes[scope].branch_tables[name] = parse_operands();
    } else if (lexer_.take(".callprototype") || lexer_.take(".calltargets")) {
      lexer_.skip_past(";");
    } else {
      function.scopes[scope].labels[name] = function.statements.size();
    }
  }

  std::vector<Operand> parse_operands() {
    std::vector<Operand> operands;
    if (lexer_.take(";")) return operands;
    do {
      operands.push_back(parse_operand(lexer_));
    } while (lexer_.take(","));
    lexer_.expect(";");
    return operands;
  }

  void parse_statement(Function& function, uint32_t scope) {
    Statement statement;
    statement.line_in_ptx = lexer_.peek().line;
    if (lexer_.take("@")) statement.guard = parse_operand(lexer_);
    statement.opcode = lexer_.expect(Token::kWord, "an instruction");
    if (lexer_.take(":")) return parse_label(statement.opcode, function, scope);
    while (lexer_.peek().kind == Token::kDotted) {
      statement.modifiers.emplace_back(lexer_.next().text.substr(1));
    }
    statement.operands = parse_operands();
    statement.location = location_;
    statement.scope = scope;
    statement.follows_nounroll = std::exchange(has_seen_nounroll_, false);
    function.statements.push_back(std::move(statement));
  }

  Lexer lexer_;
  Module module_;
  Location location_;
  bool has_seen_nounroll_ = false;
  DebugSection abbreviations_;
  DebugSection entries_;
};

}  // namespace

Module parse(std::string_view text) { return Parser(text).parse_module(); }

}  // namespace warplab::ptx
