// Making exported C functions from the rows of an entry list. There are some 700 in a library, so
// templates are instantiated for each signature and not for each function.
#pragma once

#include <pitchwise/export.hpp>
#include <string_view>
#include <tuple>

#include "abi/common/call.hpp"

namespace pitchwise::abi {

/// Fills the parameters that a function does not have. An empty class takes no register or stack
/// slot, so one macro can declare entries of any arity.
struct Absent {};

template <class A0 = Absent, class A1 = Absent, class A2 = Absent, class A3 = Absent,
          class A4 = Absent, class A5 = Absent, class A6 = Absent, class A7 = Absent,
          class A8 = Absent, class A9 = Absent, class A10 = Absent, class A11 = Absent,
          class A12 = Absent, class A13 = Absent>
struct Padded {
  using P0 = A0;
  using P1 = A1;
  using P2 = A2;
  using P3 = A3;
  using P4 = A4;
  using P5 = A5;
  using P6 = A6;
  using P7 = A7;
  using P8 = A8;
  using P9 = A9;
  using P10 = A10;
  using P11 = A11;
  using P12 = A12;
  using P13 = A13;
};

/// An entry with these parameters. Its function has the same ones, and a stream after them if the
/// entry is plain.
template <class Returned, class... Parameters>
struct Export : Padded<Parameters...> {
  using Result = Returned;

  static Result call(Result (*function)(Parameters...), Parameters... arguments,
                     auto... /*absent*/) {
    return function(arguments...);
  }

  /// The function returns nothing, or a Status that is no error.
  template <class Function>
  [[gnu::noinline]] static int run(const Entry& entry, Function function, Parameters... arguments,
                                   auto... /*absent*/) {
    return run_entry(entry, [&](Status& status) {
      if constexpr (!std::is_void_v<Result>) {
        status = function(arguments...);
      } else if constexpr (std::is_same_v<Function, void (*)(Parameters...)>) {
        function(arguments...);
      } else {
        function(arguments..., Handle{0});
      }
    });
  }
};

// These three are only declared, for their types.
template <class Result, class... Parameters>
Export<Result, Parameters...> export_of(Result (*function)(Parameters...));

template <class All, std::size_t... Index>
Export<void, std::tuple_element_t<Index, All>...> export_of_first(std::index_sequence<Index...>);

template <class... Parameters>
auto plain_export_of(void (*function)(Parameters...))
    -> decltype(export_of_first<std::tuple<Parameters...>>(
        std::make_index_sequence<sizeof...(Parameters) - 1>()));

constexpr bool is_per_thread(std::string_view name) {
  return name.ends_with("_ptds") || name.ends_with("_ptsz") || name.ends_with("_spt");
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
#define PITCHWISE_PARAMETERS(Type)                                                           \
  Type::P0 a0, Type::P1 a1, Type::P2 a2, Type::P3 a3, Type::P4 a4, Type::P5 a5, Type::P6 a6, \
      Type::P7 a7, Type::P8 a8, Type::P9 a9, Type::P10 a10, Type::P11 a11, Type::P12 a12,    \
      Type::P13 a13
#define PITCHWISE_ARGUMENTS a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13

/// `this_dialect` must be in scope.
#define PITCHWISE_DESCRIBE(name, kind, is_query)                         \
  static constexpr Entry entry {                                         \
    #name, this_dialect, EntryKind::kind, is_query, is_per_thread(#name) \
  }

/// An entry that returns a status.
#define PITCHWISE_EXPORT(name, export_for, kind, is_query, function)       \
  using name##_export = decltype(export_for(&function));                   \
  extern "C" PITCHWISE_API int name(PITCHWISE_PARAMETERS(name##_export)) { \
    PITCHWISE_DESCRIBE(name, kind, is_query);                              \
    return name##_export::run(entry, &function, PITCHWISE_ARGUMENTS);      \
  }
#define PITCHWISE_ENTRY(name, kind, function) \
  PITCHWISE_EXPORT(name, export_of, kind, false, function)
#define PITCHWISE_QUERY_ENTRY(name, kind, function) \
  PITCHWISE_EXPORT(name, export_of, kind, true, function)
#define PITCHWISE_PLAIN_ENTRY(name, function) \
  PITCHWISE_EXPORT(name, plain_export_of, plain, false, function)

/// One that returns what its function does, with no lock and no handling of errors.
#define PITCHWISE_DIRECT_ENTRY(name, function)                                               \
  using name##_export = decltype(export_of(&function));                                      \
  extern "C" PITCHWISE_API name##_export::Result name(PITCHWISE_PARAMETERS(name##_export)) { \
    return name##_export::call(&function, PITCHWISE_ARGUMENTS);                              \
  }

#define PITCHWISE_REFUSED_ENTRY(name)             \
  extern "C" PITCHWISE_API int name() {           \
    PITCHWISE_DESCRIBE(name, before_init, false); \
    return run_unsupported(entry);                \
  }

/// The same for one that returns something other than a status.
#define PITCHWISE_REFUSED_ENTRY_WITH(name, result)                 \
  extern "C" PITCHWISE_API std::decay_t<decltype(result)> name() { \
    PITCHWISE_DESCRIBE(name, before_init, false);                  \
    run_unsupported(entry);                                        \
    return result;                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)
