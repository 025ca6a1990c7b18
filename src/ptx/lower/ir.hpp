// Writing LLVM's IR as text. Checking a module and building Pitchwise thus need no LLVM.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "ptx/syntax/types.hpp"

namespace pitchwise::ptx {

struct Value {
  Value(std::string ir_type, std::string ir_text)
      : type(std::move(ir_type)), text(std::move(ir_text)) {}
  /// Literals take the type of the operand beside them.
  template <std::integral T>
  Value(T literal) : text(std::to_string(static_cast<std::int64_t>(literal))) {}
  Value(double literal);

  [[nodiscard]] bool is_real() const { return type == "float" || type == "double"; }
  [[nodiscard]] unsigned width() const;
  /// As in an argument list: `i32 %v7`.
  [[nodiscard]] std::string typed() const { return type + ' ' + text; }

  std::string type;
  std::string text;
};

std::string integer_type(unsigned width);
/// f32 and f64 are LLVM's reals; all other types are carried in integers.
std::string ir_type(Type type);
Value constant(unsigned width, std::uint64_t bits);
inline Value typed_as(const Value& model, const Value& literal) {
  return {model.type, literal.text};
}

/// A module of IR. Its text has no address of this process, so its machine code can serve another.
struct IrModule {
  std::string text;
  /// The values of the symbols that host_symbol() names.
  std::vector<std::uintptr_t> host_addresses;
};
std::string host_symbol(std::size_t index);

/// A form of a function that takes and gives vectors of so many lanes.
struct VectorForm {
  unsigned lanes;
  std::uintptr_t address;
};

class Ir {
 public:
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    append(base::text_of(format), fmt::make_format_args(args...));
  }
  /// Writes an instruction that has a result of this type.
  template <class... Args>
  Value emit(std::string type, fmt::format_string<Args...> format, Args&&... args) {
    Value result = start_result(std::move(type));
    append(base::text_of(format), fmt::make_format_args(args...));
    return result;
  }

  Value op(std::string_view name, const Value& a, const Value& b);
  /// icmp or fcmp, by the operands.
  Value compare(std::string_view condition, const Value& a, const Value& b);
  Value select(const Value& condition, const Value& a, const Value& b);
  Value invert(const Value& value) { return op("xor", value, -1); }
  Value cast(std::string_view name, const Value& value, const std::string& type);
  Value resize(const Value& integer, unsigned width, bool is_signed = false);
  /// The same bits as an integer, or as another type of that width.
  Value bits(const Value& value) { return bitcast(value, integer_type(value.width())); }
  Value bitcast(const Value& value, const std::string& type);
  /// `width` bits of an integer, from bit `first` on.
  Value field(const Value& integer, unsigned first, unsigned width);
  /// One integer of these, the first lowest.
  Value concatenate(const std::vector<Value>& parts);

  /// llvm.NAME for the type of the first argument, which is the result's and any literal's too.
  Value intrinsic(std::string_view name, std::vector<Value> arguments);
  /// A function that returns `type`, which may be "void". It is declared if it is an intrinsic.
  Value call(const std::string& type, const std::string& callee,
             const std::vector<Value>& arguments, std::string_view attributes = "");
  template <class Function>
  Value call_host(const std::string& type, Function* function, const std::vector<Value>& arguments,
                  std::string_view attributes = "") {
    return call(type, declare_host(type, reinterpret_cast<std::uintptr_t>(function), arguments, ""),
                arguments, attributes);
  }
  /// A function of the host that has no effect but its result. The vectoriser may use its forms.
  Value call_pure(const std::string& type, std::uintptr_t function,
                  std::span<const VectorForm> forms, const std::vector<Value>& arguments);
  /// The same with no forms, for one that may be called with any arguments, and so ahead of a loop.
  Value call_invariant(const std::string& type, std::uintptr_t function,
                       const std::vector<Value>& arguments);
  /// An address of data, as a 64-bit integer.
  Value host_address(std::uintptr_t address);

  Value offset(const Value& pointer, const Value& bytes);
  Value load(const std::string& type, const Value& pointer);
  void store(const Value& value, const Value& pointer);

  std::string new_label();
  void start(const std::string& label) { line("{}:", label); }
  void jump(const std::string& label) { line("br label %{}", label); }
  void branch(const Value& condition, const std::string& if_true, const std::string& if_false);

  /// Makes the caller's IR conditional. The body must leave its last block open.
  template <class Body>
  void when(const Value& condition, const Body& body) {
    const std::string inside = new_label();
    const std::string after = new_label();
    branch(condition, inside, after);
    start(inside);
    body();
    jump(after);
    start(after);
  }
  /// After a terminator, so that what follows has a block, though nothing reaches it.
  void reopen() { start(new_label()); }

  void clear() { text_.clear(); }
  [[nodiscard]] IrModule finish() &&;

 private:
  void append(fmt::string_view format, fmt::format_args args);
  Value start_result(std::string type);
  std::string symbol_for(std::uintptr_t address);
  std::string declare_host(const std::string& type, std::uintptr_t function,
                           const std::vector<Value>& arguments, std::string_view attributes);

  std::string text_;
  std::set<std::string> declarations_;
  std::map<std::uintptr_t, std::size_t> host_symbols_;
  std::set<std::string> vector_forms_;
  std::size_t names_ = 0;
};

}  // namespace pitchwise::ptx
