// Making exported C functions from the rows of an entry list.
#pragma once

#include <pitchwise/export.hpp>
#include <string_view>
#include <tuple>

#include "abi/common/call.hpp"

namespace pitchwise::abi {

/// Fills the parameters that a function does not have. An empty class takes no register or stack
/// slot, so one macro can declare entries of any arity.
struct Absent {};

template <class Function>
struct Signature;

template <class Returned, class... Parameters>
struct Signature<Returned (*)(Parameters...)> {
  using Result = Returned;
  static constexpr std::size_t arity = sizeof...(Parameters);
  template <std::size_t Index>
  using Parameter = std::tuple_element_t<std::min(Index, arity), std::tuple<Parameters..., Absent>>;
};

/// The entry for an implementation. A plain entry lacks its last parameter, the stream.
template <auto Function, Manner Way>
struct Export {
  using Inner = Signature<decltype(Function)>;
  static constexpr std::size_t arity = Inner::arity - (Way == Manner::plain ? 1 : 0);
  template <std::size_t Index>
  using Parameter =
      std::conditional_t<(Index < arity), typename Inner::template Parameter<Index>, Absent>;

  template <class... Arguments>
  static auto call(const Arguments&... arguments) {
    static_assert(arity <= sizeof...(arguments));
    return [all = std::tie(arguments...)]<std::size_t... Index>(std::index_sequence<Index...>) {
      if constexpr (Way == Manner::plain) {
        return Function(std::get<Index>(all)..., Handle{0});
      } else {
        return Function(std::get<Index>(all)...);
      }
    }(std::make_index_sequence<arity>());
  }

  /// An implementation returns nothing, or a Status that is no error.
  template <class... Arguments>
  [[gnu::noinline]] static int run(const Entry& entry, Arguments... arguments) {
    return run_entry(entry, [&](Status& status) {
      if constexpr (std::is_void_v<typename Inner::Result>) {
        call(arguments...);
      } else {
        status = call(arguments...);
      }
    });
  }
};

constexpr Entry entry_for(const char* name, Abi abi, Manner manner) {
  const std::string_view text = name;
  return {name, abi, manner,
          text.ends_with("_ptds") || text.ends_with("_ptsz") || text.ends_with("_spt")};
}

/// A row of the table in which addresses are looked up.
struct Symbol {
  const char* name;
  void* address;
  /// For CUDA: the version from which its base name stands for it.
  int since = 0;
};

}  // namespace pitchwise::abi

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define PITCHWISE_PARAMETERS(Type)                                                                \
  Type::Parameter<0> a0, Type::Parameter<1> a1, Type::Parameter<2> a2, Type::Parameter<3> a3,     \
      Type::Parameter<4> a4, Type::Parameter<5> a5, Type::Parameter<6> a6, Type::Parameter<7> a7, \
      Type::Parameter<8> a8, Type::Parameter<9> a9, Type::Parameter<10> a10,                      \
      Type::Parameter<11> a11, Type::Parameter<12> a12, Type::Parameter<13> a13
#define PITCHWISE_ARGUMENTS a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13

/// An entry that returns a status. `this_abi` must be in scope.
#define PITCHWISE_ENTRY(name, manner, function)                                \
  using name##_export = Export<&function, Manner::manner>;                     \
  extern "C" PITCHWISE_API int name(PITCHWISE_PARAMETERS(name##_export)) {     \
    static constexpr Entry entry = entry_for(#name, this_abi, Manner::manner); \
    return name##_export::run(entry, PITCHWISE_ARGUMENTS);                     \
  }

/// One that returns what its function does, with no lock and no handling of errors.
#define PITCHWISE_DIRECT_ENTRY(name, function)                \
  using name##_export = Export<&function, Manner::early>;     \
  extern "C" PITCHWISE_API name##_export::Inner::Result name( \
      PITCHWISE_PARAMETERS(name##_export)) {                  \
    return name##_export::call(PITCHWISE_ARGUMENTS);          \
  }

#define PITCHWISE_REFUSED_ENTRY(name)                                         \
  extern "C" PITCHWISE_API int name() {                                       \
    static constexpr Entry entry = entry_for(#name, this_abi, Manner::early); \
    return run_unsupported(entry);                                            \
  }

/// The same for one that returns something other than a status.
#define PITCHWISE_REFUSED_ENTRY_WITH(name, result)                            \
  extern "C" PITCHWISE_API std::decay_t<decltype(result)> name() {            \
    static constexpr Entry entry = entry_for(#name, this_abi, Manner::early); \
    run_unsupported(entry);                                                   \
    return result;                                                            \
  }
// NOLINTEND(bugprone-macro-parentheses)
