// From text to a Module. Instructions are taken apart here, and checked when they are lowered.
#pragma once

#include "ptx/syntax/scopes.hpp"

namespace pitchwise::ptx {

/// Its members stand in parser.cpp, declarations.cpp and statements.cpp. All throw Failure.
class Parser {
 public:
  /// Whether an opcode is supported.
  using OpcodeCheck = bool (*)(const Instruction& instruction);

  /// Fills in a module that has only its text. That may be several units (base::unit_directive).
  static void parse(Module& module, OpcodeCheck is_known);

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

  Parser(Module& module, OpcodeCheck is_known)
      : module_(module), is_known_(is_known), lexer_(module.text) {}

  // The module.
  void header();
  void top_level();
  void file();
  std::uint32_t file_number();
  void alias();
  void function(bool is_kernel, Linkage linkage);
  std::vector<Slot> slots(Function& function, bool last_may_be_unsized);
  void performance_directives(Function& function);
  Index declare_function(const Token& name, const Function& function);

  // Names outside functions.
  const Operand* earlier_declaration(const Token& name, Linkage linkage);
  void declare_outside_functions(const Token& name, Linkage linkage, const Operand& meaning);

  // Declarations.
  Qualifiers qualifiers();
  void registers(Function& function);
  void variables(Space space, Linkage linkage, Function* function);
  Variable declarator(Space space, const Qualifiers& given);
  Index declare(Variable variable);
  void declare_in_module(Variable variable, bool managed);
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
  Operand video_operand(Function& function);
  Operand items(Operand::Kind kind, std::string_view closer, Function& function);
  Operand scalar(Function& function);
  Operand named(Function& function);
  void subscript(Operand& array, Function& function);
  void add_offset(Operand& base);

  /// The function cannot run, for want of `feature`, but the rest of the module can.
  static void refuse(Function& function, Location location, std::string_view feature);

  Module& module_;
  OpcodeCheck is_known_;
  Lexer lexer_;
  Scopes scopes_;
  /// The names that all units see.
  std::unordered_map<std::string_view, Operand> linked_names_;
  /// The directive that declared each texture, sampler and surface reference.
  std::unordered_map<std::string_view, std::string_view> references_;
  /// Each unit numbers its files anew.
  std::uint32_t first_file_ = 0;
  SourceLine source_;
  /// Where the current function's next variable may go. Sibling blocks reuse the same bytes.
  std::size_t frame_top_ = 0;
  std::size_t constant_bytes_ = 0;
};

}  // namespace pitchwise::ptx
