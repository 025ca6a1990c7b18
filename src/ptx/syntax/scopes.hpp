// The names that are visible at some point of a module.
#pragma once

#include <unordered_map>

#include "ptx/syntax/module.hpp"

namespace pitchwise::ptx {

class Scopes {
 public:
  Scopes() : scopes_(1) {}

  void open(Location location);
  /// Resolves the function's labels that this scope defines, and hands the others outward.
  void close(Function& function);

  /// `meaning` is what the name stands for as an operand.
  void declare(const Token& name, Operand meaning);
  void declare_in_module(const Token& name, Operand meaning);
  /// Registers name0 to name<count - 1>, each made when it is first used.
  void declare_registers(const Token& name, std::uint64_t count, Type type, unsigned vector_size);
  /// Null if the module's own scope does not declare it.
  [[nodiscard]] const Operand* find_in_module(std::string_view name) const;
  [[nodiscard]] bool in_function() const { return scopes_.size() > 1; }
  /// `function` is null outside any.
  std::optional<Operand> find(const Token& name, Function* function);

  void define_label(const Token& name, Index instruction);
  /// A label may be used before it is defined.
  Operand use_label(const Token& name, Function& function);

 private:
  struct Range {
    std::uint64_t count;
    Type type;
    unsigned vector_size;
  };
  struct Scope {
    std::unordered_map<std::string_view, Operand> names;
    std::unordered_map<std::string_view, Range> ranges;
    std::unordered_map<std::string_view, Index> labels;
    std::vector<std::pair<Token, Index>> label_uses;
  };

  static void declare(Scope& scope, const Token& name, Operand meaning);
  static const Range* range_holding(const Scope& scope, std::string_view name);

  std::vector<Scope> scopes_;
};

/// A new register, or a vector of them if `vector_size` is above 1.
Operand add_register(Function& function, Type type, unsigned vector_size);

}  // namespace pitchwise::ptx
