#include "ptx/lower/math_library.hpp"

#include <cmath>
#include <map>

#include "base/shared_library.hpp"
#include "ptx/lower/opcodes.hpp"
#include "ptx/run/special_functions.hpp"
#include "ptx/syntax/scopes.hpp"

namespace pitchwise::ptx {
namespace {

struct MathFunction {
  std::uintptr_t address;
  /// The result's, and then the parameters'.
  std::vector<Type> types;
  std::vector<VectorForm> vector_forms = {};
};
using MathFunctions = std::map<std::string, MathFunction, std::less<>>;

template <class T>
constexpr Type type_for() {
  if (std::is_same_v<T, int>) return s32;
  return std::is_same_v<T, float> ? f32 : f64;
}

template <class Result, class... Parameters>
MathFunction of_host(Result (*function)(Parameters...)) {
  return {reinterpret_cast<std::uintptr_t>(function),
          {type_for<Result>(), type_for<Parameters>()...}};
}

MathFunctions scalar_functions() {
#define PITCHWISE_LIBM(name) \
  {#name, of_host(&::name)}, { #name "f", of_host(&::name##f) }
#define PITCHWISE_SPECIAL(name) \
  {#name, of_host(&special::name<double>)}, { #name "f", of_host(&special::name<float>) }
  // clang-format off
  return {
      PITCHWISE_LIBM(acos), PITCHWISE_LIBM(acosh), PITCHWISE_LIBM(asin), PITCHWISE_LIBM(asinh),
      PITCHWISE_LIBM(atan), PITCHWISE_LIBM(atan2), PITCHWISE_LIBM(atanh), PITCHWISE_LIBM(cos),
      PITCHWISE_LIBM(cosh), PITCHWISE_LIBM(erf), PITCHWISE_LIBM(erfc), PITCHWISE_LIBM(exp),
      PITCHWISE_LIBM(exp2), PITCHWISE_LIBM(expm1), PITCHWISE_LIBM(fmod),
      PITCHWISE_LIBM(hypot), PITCHWISE_LIBM(ilogb), 
      PITCHWISE_LIBM(jn), PITCHWISE_LIBM(ldexp), PITCHWISE_LIBM(log),
      PITCHWISE_LIBM(log1p), PITCHWISE_LIBM(log2), PITCHWISE_LIBM(logb), PITCHWISE_LIBM(nextafter),
      PITCHWISE_LIBM(pow), PITCHWISE_LIBM(remainder), PITCHWISE_LIBM(scalbn), PITCHWISE_LIBM(sin),
      PITCHWISE_LIBM(sinh), PITCHWISE_LIBM(tan), PITCHWISE_LIBM(tgamma),
       PITCHWISE_LIBM(yn),
      PITCHWISE_SPECIAL(j0), PITCHWISE_SPECIAL(j1), PITCHWISE_SPECIAL(y0), PITCHWISE_SPECIAL(y1),
      PITCHWISE_SPECIAL(cbrt), PITCHWISE_SPECIAL(exp10), PITCHWISE_SPECIAL(log10),
      PITCHWISE_SPECIAL(tanh), PITCHWISE_SPECIAL(lgamma), PITCHWISE_SPECIAL(erfinv),
      PITCHWISE_SPECIAL(erfcinv), PITCHWISE_SPECIAL(erfcx), PITCHWISE_SPECIAL(normcdfinv),
      PITCHWISE_SPECIAL(cyl_bessel_i0), PITCHWISE_SPECIAL(cyl_bessel_i1), PITCHWISE_SPECIAL(rcbrt),
      PITCHWISE_SPECIAL(norm4d), PITCHWISE_SPECIAL(rnorm4d), PITCHWISE_SPECIAL(quotient_bits)};
  // clang-format on
#undef PITCHWISE_SPECIAL
#undef PITCHWISE_LIBM
}

// SLEEF's "finz" forms give the same bits at every width, so a result does not depend on whether a
// loop was vectorised. These are the functions that it has within 1 ulp over their whole range.
void use_sleef([[maybe_unused]] MathFunctions& functions) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return;
  const base::SharedLibrary sleef("libsleef.so.3", RTLD_LAZY, "PITCHWISE_SLEEF");
  std::vector<std::pair<unsigned, const char*>> widths{{128, "avx2128"}, {256, "avx2"}};
  if (__builtin_cpu_supports("avx512f")) widths.emplace_back(512, "avx512f");
  for (const std::string name :
       {"acos", "asin", "atan", "atan2", "atanh", "cbrt", "cos", "erf", "exp", "exp10", "exp2",
        "expm1", "log", "log10", "log2", "pow", "sin", "tan", "tanh"}) {
    for (const Type type : {f32, f64}) {
      const auto find = [&](unsigned lanes, const char* instructions) {
        const std::string symbol = fmt::format("Sleef_finz_{}{}{}_u10{}", name,
                                               type == f32 ? 'f' : 'd', lanes, instructions);
        return reinterpret_cast<std::uintptr_t>(sleef.find<void>(symbol.c_str()));
      };
      const std::uintptr_t scalar = find(1, "purecfma");
      if (scalar == 0) continue;
      MathFunction& function = functions.at(type == f32 ? name + 'f' : name);
      function.address = scalar;
      for (const auto& [bits, instructions] : widths) {
        const VectorForm form{bits / type.width, find(bits / type.width, instructions)};
        if (form.address != 0) function.vector_forms.push_back(form);
      }
    }
  }
#endif
}

const MathFunctions& math_functions() {
  static const MathFunctions* const functions = [] {
    auto* made = new MathFunctions(scalar_functions());
    use_sleef(*made);
    return made;
  }();
  return *functions;
}

// ld.param for each parameter, the instruction, st.param and ret.
void define(Module& module, Function& function, std::string_view name, const MathFunction& math) {
  std::vector<Slot> slots = function.results;
  slots.insert(slots.end(), function.parameters.begin(), function.parameters.end());
  const auto fits = [](const Slot& slot, Type type) {
    return !slot.reg && slot.size == type.bytes();
  };
  if (function.results.size() != 1 || !std::ranges::equal(slots, math.types, fits)) return;

  const auto instruction = [&](std::string_view opcode, std::vector<std::string_view> modifiers,
                               std::vector<Operand> operands) {
    return Instruction{function.location,   {}, opcode, std::move(modifiers),
                       std::move(operands), {}};
  };
  std::vector<Operand> registers;
  std::vector<Operand> places;
  for (const Slot& slot : slots) {
    const Type type = math.types[places.size()];
    registers.push_back(add_register(function, type, 1));
    places.push_back({.kind = Operand::Kind::variable,
                      .bracketed = true,
                      .index = static_cast<Index>(module.variables.size())});
    module.variables.push_back({.name = function.name,
                                .location = function.location,
                                .space = Space::param,
                                .storage = Variable::Storage::frame,
                                .size = slot.size,
                                .element_size = slot.size,
                                .offset = slot.offset});
    if (places.size() == 1) continue;
    function.body.push_back(
        instruction("ld", {"param", name_of(type)}, {registers.back(), places.back()}));
  }
  function.body.push_back(instruction(library_opcode, {name}, registers));
  function.body.push_back(
      instruction("st", {"param", name_of(math.types[0])}, {places[0], registers[0]}));
  function.body.push_back(instruction("ret", {}, {}));
  function.is_defined = true;
}

}  // namespace

void define_library_functions(Module& module) {
  constexpr std::string_view prefix = "__nv_";
  for (Function& function : module.functions) {
    if (function.is_defined || !function.name.starts_with(prefix)) continue;
    const auto found = math_functions().find(function.name.substr(prefix.size()));
    if (found != math_functions().end()) define(module, function, found->first, found->second);
  }
}

void library_instruction(InstructionContext& ctx) {
  const std::string_view name = ctx.instruction.modifiers[0];
  ctx.take(name);
  const std::vector<Type>& types = math_functions().find(name)->second.types;
  std::vector<Value> arguments;
  for (std::size_t i = 1; i < types.size(); ++i) arguments.push_back(ctx.read(i, types[i]));
  ctx.write(types[0], call_library(ctx, name, arguments));
}

Value call_library(InstructionContext& ctx, std::string_view name,
                   const std::vector<Value>& arguments) {
  const MathFunction& function = math_functions().find(name)->second;
  ctx.traits.pure = false;  // too dear to compute again
  ctx.traits.stays_scalar = function.vector_forms.empty();
  return ctx.ir.call_pure(ir_type(function.types[0]), function.address, function.vector_forms,
                          arguments);
}

}  // namespace pitchwise::ptx
