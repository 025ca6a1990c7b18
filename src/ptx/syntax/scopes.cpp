#include "ptx/syntax/scopes.hpp"

#include <charconv>

namespace pitchwise::ptx {

Operand add_register(Function& function, Type type, unsigned vector_size) {
  if (vector_size == 1) {
    function.registers.push_back(type);
    return {.kind = Operand::Kind::reg, .index = static_cast<Index>(function.registers.size() - 1)};
  }
  Operand vector{.kind = Operand::Kind::vector};
  for (unsigned i = 0; i < vector_size; ++i)
    vector.items.push_back(add_register(function, type, 1));
  return vector;
}

void Scopes::open(Location location) {
  // The module's scope and that of a function's parameters have no braces.
  check_nesting(location, scopes_.size() - 1);
  scopes_.emplace_back();
}

void Scopes::close(Function& function) {
  const Scope closed = std::move(scopes_.back());
  scopes_.pop_back();
  for (const auto& [name, label] : closed.label_uses) {
    if (const auto found = closed.labels.find(name.text); found != closed.labels.end()) {
      function.labels[label] = found->second;
    } else if (in_function()) {
      scopes_.back().label_uses.emplace_back(name, label);
    } else {
      reject(name.location, "{} is not declared", name.text);
    }
  }
}

void Scopes::declare(Scope& scope, const Token& name, Operand meaning) {
  if (!scope.names.emplace(name.text, std::move(meaning)).second) {
    reject(name.location, "{} is declared twice", name.text);
  }
}

void Scopes::declare(const Token& name, Operand meaning) {
  declare(scopes_.back(), name, std::move(meaning));
}

void Scopes::declare_in_module(const Token& name, Operand meaning) {
  declare(scopes_.front(), name, std::move(meaning));
}

void Scopes::declare_registers(const Token& name, std::uint64_t count, Type type,
                               unsigned vector_size) {
  if (!scopes_.back().ranges.emplace(name.text, Range{count, type, vector_size}).second) {
    reject(name.location, "{}<> is declared twice", name.text);
  }
}

const Operand* Scopes::find_in_module(std::string_view name) const {
  const auto found = scopes_.front().names.find(name);
  return found == scopes_.front().names.end() ? nullptr : &found->second;
}

// A prefix may itself end in digits.
const Scopes::Range* Scopes::range_holding(const Scope& scope, std::string_view name) {
  for (std::size_t digits = 1; digits < name.size(); ++digits) {
    const std::string_view suffix = name.substr(name.size() - digits);
    std::uint32_t number = 0;
    if (digits > 10 || std::from_chars(suffix.begin(), suffix.end(), number).ec != std::errc{})
      break;
    if (digits > 1 && suffix[0] == '0') continue;
    const auto range = scope.ranges.find(name.substr(0, name.size() - digits));
    if (range != scope.ranges.end() && number < range->second.count) return &range->second;
  }
  return nullptr;
}

std::optional<Operand> Scopes::find(const Token& name, Function* function) {
  for (std::size_t depth = scopes_.size(); depth-- > 0;) {
    Scope& scope = scopes_[depth];
    auto found = scope.names.find(name.text);
    if (found == scope.names.end()) {
      const Range* range = function != nullptr ? range_holding(scope, name.text) : nullptr;
      if (range == nullptr) continue;
      const Operand made = add_register(*function, range->type, range->vector_size);
      found = scope.names.emplace(name.text, made).first;
    }
    Operand result = found->second;
    result.location = name.location;
    result.name = name.text;
    for (Operand& item : result.items) item.location = name.location;
    return result;
  }
  return std::nullopt;
}

void Scopes::define_label(const Token& name, Index instruction) {
  if (!scopes_.back().labels.emplace(name.text, instruction).second) {
    reject(name.location, "label {} is defined twice", name.text);
  }
}

Operand Scopes::use_label(const Token& name, Function& function) {
  const auto label = static_cast<Index>(function.labels.size());
  function.labels.push_back(0);
  scopes_.back().label_uses.emplace_back(name, label);
  return {
      .kind = Operand::Kind::label, .index = label, .location = name.location, .name = name.text};
}

}  // namespace pitchwise::ptx
