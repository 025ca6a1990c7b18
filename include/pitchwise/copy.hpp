// Copies and fills of host memory. Each call returns when the bytes have moved, may be made from
// any thread, and throws Error before it writes anything.
#pragma once

#include <cstddef>
#include <pitchwise/export.hpp>
#include <pitchwise/view.hpp>
#include <string>
#include <type_traits>

namespace pitchwise {

/// Two views of one shape and element size.
struct Copy {
  View from;
  View to;
};

/// Copies every element. Ends that overlap give the result of copying through a temporary.
/// Bytes between the destination's elements are never written. Gaps of under 32 bytes between
/// source elements may be read; nothing before its first byte or after its last is.
PITCHWISE_API void copy(const Copy& ends);

/// Sets every element to the `size` bytes at `value`; `size` must be the view's element size.
PITCHWISE_API void fill(const View& to, const void* value, std::size_t size);

/// Sets every element to `value`, whose type must have the size of an element. Nothing is
/// converted, so an integer for floating-point elements, or the reverse, is an error. A pointer is
/// not taken, as it is likelier to be the call above with its size forgotten.
template <class T>
  requires(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>)
void fill(const View& to, const T& value) {
  detail::fill_typed(to, &value, sizeof(T), detail::number_of<T>());
}

/// Tells what a copy folds to, which kernels would run and why. It touches no element.
/// The text is for people, and may change.
[[nodiscard]] PITCHWISE_API std::string explain(const Copy& ends);

}  // namespace pitchwise
