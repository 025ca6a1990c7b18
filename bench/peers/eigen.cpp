#include <Eigen/Core>
#include <cstring>

#include "peers.hpp"

namespace bench {
namespace {

template <class T>
void run(const Plane& plane, const std::byte* fill_value) {
  using Eigen::Dynamic;
  using Eigen::Map;
  using Matrix = Eigen::Matrix<T, Dynamic, Dynamic, Eigen::RowMajor>;
  using Vector = Eigen::Matrix<T, Dynamic, 1>;
  using Outer = Eigen::OuterStride<>;
  using Inner = Eigen::InnerStride<>;
  constexpr auto size = static_cast<std::ptrdiff_t>(sizeof(T));
  const auto* src = reinterpret_cast<const T*>(plane.src);
  auto* dst = reinterpret_cast<T*>(plane.dst);
  const auto rows = static_cast<Eigen::Index>(plane.rows.extent);
  const auto columns = static_cast<Eigen::Index>(plane.columns.extent);
  const auto width = static_cast<Eigen::Index>(plane.width) / size;
  const auto assign = [&](auto to, const auto& from) {
    if (fill_value == nullptr) {
      to = from;
    } else {
      T value;
      std::memcpy(&value, fill_value, sizeof(T));
      to.setConstant(value);
    }
  };

  if (columns != 0) {
    Map<Matrix, 0, Outer>(dst, columns, rows, Outer(plane.columns.to / size)) =
        Map<const Matrix, 0, Outer>(src, rows, columns, Outer(plane.rows.from / size)).transpose();
  } else if (width == 1) {
    assign(Map<Vector, 0, Inner>(dst, rows, Inner(plane.rows.to / size)),
           Map<const Vector, 0, Inner>(src, rows, Inner(plane.rows.from / size)));
  } else {
    assign(Map<Matrix, 0, Outer>(dst, rows, width, Outer(plane.rows.to / size)),
           Map<const Matrix, 0, Outer>(src, rows, width, Outer(plane.rows.from / size)));
  }
}

}  // namespace

Implementation eigen() {
  return {"Eigen", 1, [](const Workload& workload) -> Binder {
            const Plane first = planes_of(workload, nullptr, nullptr).front();
            if (first.columns.extent != 0 && first.element != first.width) return {};
            return [&workload](const std::byte* src, std::byte* dst) {
              const std::byte* value = workload.fill_size != 0 ? src : nullptr;
              return repeating([planes = planes_of(workload, src, dst), value] {
                // Eigen vectorises float and double on every target.
                for (const Plane& plane : planes) {
                  if (plane.element == 8) run<double>(plane, value);
                  if (plane.element == 4) run<float>(plane, value);
                  if (plane.element == 2) run<std::uint16_t>(plane, value);
                  if (plane.element == 1) run<std::uint8_t>(plane, value);
                }
              });
            };
          }};
}

}  // namespace bench
