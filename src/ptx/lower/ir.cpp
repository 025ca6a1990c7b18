#include "ptx/lower/ir.hpp"

#include <fmt/ranges.h>

#include <bit>
#include <iterator>

namespace pitchwise::ptx {
namespace {

const std::string& type_of(const Value& a, const Value& b) {
  return a.type.empty() ? b.type : a.type;
}

std::string declaration(const std::string& type, const std::string& name,
                        const std::vector<Value>& arguments, std::string_view attributes) {
  std::string types;
  for (const Value& argument : arguments) types += (types.empty() ? "" : ", ") + argument.type;
  return fmt::format("declare {} {}({}) {}\n", type, name, types, attributes);
}

}  // namespace

std::string host_symbol(std::size_t index) { return fmt::format("host{}", index); }

// LLVM writes floats as doubles too.
Value::Value(double literal)
    : text(fmt::format("0x{:016X}", std::bit_cast<std::uint64_t>(literal))) {}

unsigned Value::width() const {
  if (type == "float") return 32;
  if (type == "double" || type == "ptr") return 64;
  return static_cast<unsigned>(std::stoul(type.substr(1)));
}

std::string integer_type(unsigned width) { return fmt::format("i{}", width); }

std::string ir_type(Type type) {
  if (type == f32) return "float";
  return type == f64 ? "double" : integer_type(type.width);
}

Value constant(unsigned width, std::uint64_t bits) {
  if (width < 64) bits &= (std::uint64_t{1} << width) - 1;
  return {integer_type(width), std::to_string(bits)};
}

void Ir::append(fmt::string_view format, fmt::format_args args) {
  text_ += fmt::vformat(format, args);
  text_ += '\n';
}

Value Ir::start_result(std::string type) {
  Value result{std::move(type), fmt::format("%v{}", ++names_)};
  text_ += result.text;
  text_ += " = ";
  return result;
}

Value Ir::op(std::string_view name, const Value& a, const Value& b) {
  return emit(type_of(a, b), "{} {} {}, {}", name, type_of(a, b), a.text, b.text);
}

Value Ir::compare(std::string_view condition, const Value& a, const Value& b) {
  return emit("i1", "{} {} {} {}, {}", a.is_real() || b.is_real() ? "fcmp" : "icmp", condition,
              type_of(a, b), a.text, b.text);
}

Value Ir::select(const Value& condition, const Value& a, const Value& b) {
  return emit(type_of(a, b), "select i1 {0}, {1} {2}, {1} {3}", condition.text, type_of(a, b),
              a.text, b.text);
}

Value Ir::cast(std::string_view name, const Value& value, const std::string& type) {
  return value.type == type ? value : emit(type, "{} {} to {}", name, value.typed(), type);
}

Value Ir::resize(const Value& integer, unsigned width, bool is_signed) {
  if (width < integer.width()) return cast("trunc", integer, integer_type(width));
  return cast(is_signed ? "sext" : "zext", integer, integer_type(width));
}

Value Ir::bitcast(const Value& value, const std::string& type) {
  return cast(value.type == "ptr" ? "ptrtoint" : "bitcast", value, type);
}

Value Ir::field(const Value& integer, unsigned first, unsigned width) {
  return resize(first == 0 ? integer : op("lshr", integer, first), width);
}

Value Ir::concatenate(const std::vector<Value>& parts) {
  const unsigned each = parts[0].width();
  const auto width = static_cast<unsigned>(each * parts.size());
  Value whole = resize(bits(parts[0]), width);
  for (std::size_t i = 1; i < parts.size(); ++i) {
    whole = op("or", whole, op("shl", resize(bits(parts[i]), width), i * each));
  }
  return whole;
}

Value Ir::intrinsic(std::string_view name, std::vector<Value> arguments) {
  const Value first = arguments[0];
  for (Value& argument : arguments) {
    if (argument.type.empty()) argument.type = first.type;
  }
  return call(first.type,
              fmt::format("@llvm.{}.{}{}", name, first.is_real() ? 'f' : 'i', first.width()),
              arguments);
}

Value Ir::call(const std::string& type, const std::string& callee,
               const std::vector<Value>& arguments, std::string_view attributes) {
  std::string list;
  for (const Value& argument : arguments) list += (list.empty() ? "" : ", ") + argument.typed();
  if (callee.starts_with("@llvm.")) declarations_.insert(declaration(type, callee, arguments, ""));
  const std::string text = fmt::format("call {} {}({}) {}", type, callee, list, attributes);
  if (type != "void") return emit(type, "{}", text);
  line("{}", text);
  return 0;
}

std::string Ir::symbol_for(std::uintptr_t address) {
  return '@' + host_symbol(host_symbols_.emplace(address, host_symbols_.size()).first->second);
}

std::string Ir::declare_host(const std::string& type, std::uintptr_t function,
                             const std::vector<Value>& arguments, std::string_view attributes) {
  std::string symbol = symbol_for(function);
  declarations_.insert(declaration(type, symbol, arguments, attributes));
  return symbol;
}

Value Ir::call_pure(const std::string& type, std::uintptr_t function,
                    std::span<const VectorForm> forms, const std::vector<Value>& arguments) {
  // A vector form runs on all lanes, whatever their conditions.
  const std::string attributes =
      fmt::format("nounwind willreturn memory(none) {}", forms.empty() ? "" : "speculatable");
  const std::string scalar = declare_host(type, function, arguments, attributes);
  if (forms.empty()) return call(type, scalar, arguments);
  std::vector<std::string> names;
  for (const VectorForm& form : forms) {
    const std::string vector = fmt::format("<{} x {}>", form.lanes, type);
    const std::string symbol = declare_host(
        vector, form.address, std::vector(arguments.size(), Value(vector, "")), attributes);
    vector_forms_.insert(symbol);
    names.push_back(fmt::format("_ZGV_LLVM_N{}{}_{}({})", form.lanes,
                                std::string(arguments.size(), 'v'), scalar.substr(1),
                                symbol.substr(1)));
  }
  return call(type, scalar, arguments,
              fmt::format(R"("vector-function-abi-variant"="{}")", fmt::join(names, ",")));
}

Value Ir::call_invariant(const std::string& type, std::uintptr_t function,
                         const std::vector<Value>& arguments) {
  return call(
      type,
      declare_host(type, function, arguments, "nounwind willreturn memory(none) speculatable"),
      arguments);
}

Value Ir::host_address(std::uintptr_t address) {
  const std::string symbol = symbol_for(address);
  declarations_.insert(symbol + " = external global [0 x i8]\n");
  return {"i64", fmt::format("ptrtoint (ptr {} to i64)", symbol)};
}

Value Ir::offset(const Value& pointer, const Value& bytes) {
  return emit("ptr", "getelementptr i8, {}, i64 {}", pointer.typed(), bytes.text);
}

Value Ir::load(const std::string& type, const Value& pointer) {
  return emit(type, "load {}, {}, align 1", type, pointer.typed());
}

void Ir::store(const Value& value, const Value& pointer) {
  line("store {}, {}, align 1", value.typed(), pointer.typed());
}

std::string Ir::new_label() { return fmt::format("b{}", ++names_); }

void Ir::branch(const Value& condition, const std::string& if_true, const std::string& if_false) {
  line("br i1 {}, label %{}, label %{}", condition.text, if_true, if_false);
}

IrModule Ir::finish() && {
  for (const std::string& each : declarations_) text_ += each;
  if (!vector_forms_.empty()) {  // or they would be dropped before the vectoriser wants them
    line("@llvm.compiler.used = appending global [{} x ptr] [ptr {}], section \"llvm.metadata\"",
         vector_forms_.size(), fmt::join(vector_forms_, ", ptr "));
  }
  std::vector<std::uintptr_t> addresses(host_symbols_.size());
  for (const auto& [address, index] : host_symbols_) addresses[index] = address;
  return {std::move(text_), std::move(addresses)};
}

}  // namespace pitchwise::ptx
