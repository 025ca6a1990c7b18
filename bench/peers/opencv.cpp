#include <opencv2/core.hpp>

#include "peers.hpp"

namespace bench {
namespace {

cv::Mat mat(const std::byte* data, std::size_t rows, std::size_t columns, int type,
            std::ptrdiff_t pitch = 0) {
  return {static_cast<int>(rows), static_cast<int>(columns), type, const_cast<std::byte*>(data),
          static_cast<std::size_t>(pitch)};
}

int depth_of(std::size_t element) {
  if (element == 1) return CV_8U;
  if (element == 2) return CV_16U;
  return element == 4 ? CV_32S : CV_64F;
}

// Pixels of `channels` elements and as many planes, which split() and merge() are made for.
std::function<void()> call_for_planes(const Plane& plane, bool split) {
  const Dim& channels = split ? plane.columns : plane.rows;
  const std::size_t pixels = split ? plane.rows.extent : plane.columns.extent;
  const int depth = depth_of(plane.element);
  std::vector<cv::Mat> planes;
  planes.reserve(channels.extent);
  for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(channels.extent); ++i) {
    planes.push_back(mat(split ? plane.dst + (i * channels.to) : plane.src + (i * channels.from), 1,
                         pixels, depth));
  }
  const cv::Mat packed = mat(split ? plane.src : plane.dst, 1, pixels,
                             CV_MAKETYPE(depth, static_cast<int>(channels.extent)));
  if (split) return [=]() mutable { cv::split(packed, planes.data()); };
  return [=] { cv::merge(planes, packed); };
}

std::function<void()> call_for(const Plane& plane, const std::byte* fill_value) {
  const auto width = static_cast<std::ptrdiff_t>(plane.width);
  const int depth = depth_of(plane.element);
  const std::size_t elements = plane.width / plane.element;
  const auto [rows, from_pitch, to_pitch] = plane.rows;

  if (fill_value != nullptr) {
    return [to = mat(plane.dst, rows, elements, depth, to_pitch),
            value = mat(fill_value, 1, 1, depth)]() mutable { to.setTo(value); };
  }
  if (plane.columns.extent != 0) {
    if (elements == 1 && (plane.columns.extent <= 4 || rows <= 4)) {
      return call_for_planes(plane, plane.columns.extent <= 4);
    }
    const int type = CV_MAKETYPE(depth, static_cast<int>(elements));
    return [from = mat(plane.src, rows, plane.columns.extent, type, from_pitch),
            to = mat(plane.dst, plane.columns.extent, rows, type, plane.columns.to)] {
      cv::transpose(from, to);
    };
  }
  if (elements == 1 && std::max(from_pitch, to_pitch) <= 4 * width) {
    // One channel of an image.
    const auto image = [&](const std::byte* data, std::ptrdiff_t pitch) {
      return mat(data, 1, plane.rows.extent, CV_MAKETYPE(depth, static_cast<int>(pitch / width)));
    };
    return [from = image(plane.src, from_pitch), to = image(plane.dst, to_pitch)]() mutable {
      const std::array pair{0, 0};
      cv::mixChannels(&from, 1, &to, 1, pair.data(), 1);
    };
  }
  return [from = mat(plane.src, rows, elements, depth, from_pitch),
          to = mat(plane.dst, rows, elements, depth, to_pitch)] { from.copyTo(to); };
}

}  // namespace

Implementation opencv() {
  cv::setNumThreads(1);
  return {"OpenCV", 1, [](const Workload& workload) -> Binder {
            return [&workload](const std::byte* src, std::byte* dst) {
              std::vector<std::function<void()>> calls;
              for (const Plane& plane : planes_of(workload, src, dst)) {
                calls.push_back(call_for(plane, workload.fill_size != 0 ? src : nullptr));
              }
              return repeating([calls = std::move(calls)] {
                for (const auto& call : calls) call();
              });
            };
          }};
}

}  // namespace bench
