// From text to a Module. Instructions are taken apart here, and checked when they are lowered.
#pragma once

#include "ptx/syntax/scopes.hpp"

namespace pitchwise::ptx {

/// Its members stand in parser.cpp, declarations.cpp and statements.cpp. All throw Failure.
class Parser {
 public:
  /// Throws Failure for an opcode that is not supported.
  using OpcodeCheck = void (*)(const Instruction& instruction);

  /// Fills in a module that has only its text.
  static void parse(Module& module, OpcodeCheck check_opcode);

 private:
  /// What stands between a state space and a name.
  struct Qualifiers {
    Type type;
    unsigned vector_size = 1;
    std::size_t alignment = 0;
    bool managed = false;
  };
  /// A variable that is being given its initial value.
  struct Initialiser {
    Variable& variable;
    Type type;
    /// Outermost first, and with the vector size. The first is 0 if the initialiser decides it.
    std::vector<std::size_t> extents;
  };

  Parser(Module& module, OpcodeCheck check_opcode)
      : module_(module), check_opcode_(check_opcode), lexer_(module.text) {}

  // The module.
  void header();
  void top_level();
  void file();
  void alias();
  void function(bool is_kernel);
  std::vector<Slot> slots(Function& function, bool last_may_be_unsized);
  void performance_directives(Function& function);
  Index declare_function(const Token& name, const Function& function);

  // Declarations.
  Qualifiers qualifiers();
  void registers(Function& function);
  void variables(Space space, bool is_extern, Function* function);
  Variable declarator(Space space, const Qualifiers& given);
  Index declare(Variable variable);
  void place_in_module(Variable& variable, bool managed);
  void place_in_frame(Variable& variable, Function& function);
  std::size_t initialise(const Initialiser& target, std::size_t level, std::size_t offset);
  void initialise_element(const Initialiser& target, std::size_t offset);
  Operand initial_address(const Variable& own);

  // Statements.
  void braced_body(Function& function);
  void directive(Function& function);
  void labelled(const Token& label, Function& function);
  void instruction(Instruction made, const Token& opcode, Function& function);
  Operand operand(Function& function, bool in_call);
  Operand items(Operand::Kind kind, std::string_view closer, Function& function);
  Operand scalar(Function& function);
  Operand named(Function& function);
  void subscript(Operand& array, Function& function);
  void add_offset(Operand& base);

  Module& module_;
  OpcodeCheck check_opcode_;
  Lexer lexer_;
  Scopes scopes_;
  SourceLine source_;
  /// Where the current function's next variable may go. Sibling blocks reuse the same bytes.
  std::size_t frame_top_ = 0;
  std::size_t constant_bytes_ = 0;
};

}  // namespace pitchwise::ptx
