// Parses the pieces that statements and declarations share: numbers, operands and variables.
#pragma once

#include "simulator/ptx/lexer.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::ptx {

uint64_t parse_integer(Lexer& lexer, uint64_t limit);
Operand parse_operand(Lexer& lexer);

// Returns the state space that the next token names, if any, without consuming the token.
std::optional<Space> space_ahead(const Lexer& lexer);

// A declaration is a head (".shared .align 4 .b8") and one or more declarators ("s[1024]").
Variable parse_declaration_head(Lexer& lexer);
Variable parse_declarator(Lexer& lexer, Variable head);

}  // namespace warplab::ptx
