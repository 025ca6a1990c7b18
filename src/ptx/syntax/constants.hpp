// Literals and constant expressions.
#pragma once

#include "ptx/syntax/module.hpp"

namespace pitchwise::ptx {

/// Whether the next token can start a constant expression.
bool at_constant(const Lexer& lexer);

/// An operand of kind integer, single or real.
Operand parse_constant(Lexer& lexer);
std::uint64_t parse_integer(Lexer& lexer);
/// One literal with no operators, from `least` to `most`. `what` names it in the error.
std::uint64_t parse_count(Lexer& lexer, std::string_view what, std::uint64_t least,
                          std::uint64_t most);

/// A constant as a value of this type. Throws Failure if it cannot be one.
std::uint64_t bits_as(const Operand& constant, Type type);

}  // namespace pitchwise::ptx
