// Layout changes of images, beside libyuv and OpenCV.
#include <fmt/format.h>
#include <libyuv.h>

#include <map>
#include <opencv2/imgproc.hpp>

#include "trial.hpp"

namespace bench {
namespace {

using pitchwise::Copy;
using pitchwise::View;
using In = const std::uint8_t*;
using Out = std::uint8_t*;

enum class Change : std::uint8_t {
  reverse,
  mirror,
  turn,
  half_turn,
  split,
  merge,
  take,
  drop,
  repeat
};
constexpr std::array change_names{"reverse the channels",
                                  "mirror",
                                  "rotate by 90",
                                  "rotate by 180",
                                  "split",
                                  "merge",
                                  "take the last channel",
                                  "drop the last channel",
                                  "repeat grey"};

struct Image {
  Change change;
  int channels;
  int bytes;
  int width;
  int height;

  [[nodiscard]] bool makes_sense() const {
    if (change == Change::drop) return channels == 4;
    if (change == Change::repeat) return channels == 3;
    return channels > 1 || change == Change::mirror || change == Change::turn ||
           change == Change::half_turn;
  }
  [[nodiscard]] int channels_in() const { return change == Change::repeat ? 1 : channels; }
  [[nodiscard]] int channels_out() const {
    if (change == Change::take) return 1;
    return change == Change::drop ? channels - 1 : channels;
  }
  [[nodiscard]] int plane() const { return width * height * bytes; }

  [[nodiscard]] Copy ends(In src, Out dst) const {
    const auto size = static_cast<std::size_t>(bytes);
    const auto last = static_cast<std::size_t>(channels - 1);
    const View from = View::untyped(src, size, {height, width, channels_in()});
    const View to = View::untyped(dst, size, {height, width, channels_out()});
    switch (change) {
      case Change::reverse:
        return {from.flip(2), to};
      case Change::mirror:
        return {from.flip(1), to};
      case Change::turn:
        return {from.permute({1, 0, 2}).flip(1),
                View::untyped(dst, size, {width, height, channels})};
      case Change::half_turn:
        return {from.flip(0).flip(1), to};
      case Change::split:
        return {from.permute({2, 0, 1}), View::untyped(dst, size, {channels, height, width})};
      case Change::merge:
        return {View::untyped(src, size, {channels, height, width}).permute({1, 2, 0}), to};
      case Change::take:
        return {from.slice({}, {}, {last, last + 1}), to};
      case Change::drop:
        return {from.slice({}, {}, {0, last}), to};
      case Change::repeat:
        break;
    }
    return {from.broadcast(to.shape()), to};
  }
};

void with_opencv(const Image& image, In src, Out dst) {
  const int depth = std::array{CV_8U, CV_16U, CV_32F}[static_cast<std::size_t>(image.bytes / 2)];
  const bool turns = image.change == Change::turn;
  const cv::Mat from(image.height, image.width, CV_MAKETYPE(depth, image.channels_in()),
                     const_cast<Out>(src));
  cv::Mat to(turns ? image.width : image.height, turns ? image.height : image.width,
             CV_MAKETYPE(depth, image.channels_out()), dst);
  const auto planes_at = [&](Out start) {
    std::array<cv::Mat, 4> planes;
    for (int i = 0; i < image.channels; ++i, start += image.plane())
      planes.at(static_cast<std::size_t>(i)) = cv::Mat(image.height, image.width, depth, start);
    return planes;
  };
  switch (image.change) {
    case Change::reverse:
      if (image.channels == 3) return cv::cvtColor(from, to, cv::COLOR_RGB2BGR);
      return cv::mixChannels(
          from, to,
          image.channels == 2 ? std::vector{0, 1, 1, 0} : std::vector{0, 3, 1, 2, 2, 1, 3, 0});
    case Change::mirror:
      return cv::flip(from, to, 1);
    case Change::turn:
      return cv::rotate(from, to, cv::ROTATE_90_CLOCKWISE);
    case Change::half_turn:
      return cv::flip(from, to, -1);
    case Change::split:
      return cv::split(from, planes_at(dst).data());
    case Change::merge:
      return cv::merge(planes_at(const_cast<Out>(src)).data(),
                       static_cast<std::size_t>(image.channels), to);
    case Change::take:
      return cv::extractChannel(from, to, image.channels - 1);
    case Change::drop:
      return cv::cvtColor(from, to, cv::COLOR_RGBA2RGB);
    case Change::repeat:
      return cv::cvtColor(from, to, cv::COLOR_GRAY2RGB);
  }
}

// For its calls from one packed image to another.
template <class Call>
Move packed(const Image& image, Call call) {
  const int out_width = image.change == Change::turn ? image.height : image.width;
  return [=](In src, Out dst) {
    call(src, image.width * image.channels_in() * image.bytes, dst,
         out_width * image.channels_out() * image.bytes, image.width, image.height);
  };
}

// These move whole pixels, whatever their channels.
Move libyuv_for_pixels(const Image& image) {
  using namespace libyuv;
  const int pixel = image.channels * image.bytes;
  const auto mode = image.change == Change::turn ? kRotate90 : kRotate180;
  if (image.change == Change::mirror) {
    if (pixel == 1) return packed(image, MirrorPlane);
    if (pixel == 2) return packed(image, MirrorUVPlane);
    if (pixel == 3) return packed(image, RGB24Mirror);
    return pixel == 4 ? packed(image, ARGBMirror) : nullptr;
  }
  if (pixel == 1) return packed(image, [mode](auto... all) { RotatePlane(all..., mode); });
  return pixel == 4 ? packed(image, [mode](auto... all) { ARGBRotate(all..., mode); }) : nullptr;
}

// Null if it has no such call.
Move with_libyuv(const Image& image) {
  using namespace libyuv;
  const Change change = image.change;
  if (change == Change::mirror || change == Change::turn || change == Change::half_turn)
    return libyuv_for_pixels(image);
  if (image.bytes != 1) return nullptr;
  const int w = image.width;
  const int h = image.height;
  const std::ptrdiff_t n = image.plane();
  const std::map<std::pair<Change, int>, Move> calls{
      {{Change::reverse, 2}, packed(image, SwapUVPlane)},
      {{Change::reverse, 3}, packed(image, RAWToRGB24)},
      {{Change::reverse, 4}, packed(image, BGRAToARGB)},
      {{Change::take, 4}, packed(image, ARGBExtractAlpha)},
      {{Change::drop, 4}, packed(image, ARGBToRGB24)},
      {{Change::split, 2}, [=](In s, Out d) { SplitUVPlane(s, 2 * w, d, w, d + n, w, w, h); }},
      {{Change::split, 3},
       [=](In s, Out d) { SplitRGBPlane(s, 3 * w, d, w, d + n, w, d + (2 * n), w, w, h); }},
      {{Change::split, 4},
       [=](In s, Out d) {
         SplitARGBPlane(s, 4 * w, d + (2 * n), w, d + n, w, d, w, d + (3 * n), w, w, h);
       }},
      {{Change::merge, 2}, [=](In s, Out d) { MergeUVPlane(s, w, s + n, w, d, 2 * w, w, h); }},
      {{Change::merge, 3},
       [=](In s, Out d) { MergeRGBPlane(s, w, s + n, w, s + (2 * n), w, d, 3 * w, w, h); }},
      {{Change::merge, 4}, [=](In s, Out d) {
         MergeARGBPlane(s + (2 * n), w, s + n, w, s, w, s + (3 * n), w, d, 4 * w, w, h);
       }}};
  const auto found = calls.find({change, image.channels});
  return found == calls.end() ? nullptr : found->second;
}

// Against the faster peer, and that peer's initial.
std::pair<double, char> ratio_for(const Image& image, bool is_cached) {
  std::vector<Move> peers{[&](In src, Out dst) { with_opencv(image, src, dst); }};
  if (const Move move = with_libyuv(image)) peers.push_back(move);
  const auto size = [&](int channels) {
    return static_cast<std::size_t>(image.plane()) * static_cast<std::size_t>(channels);
  };
  const Rounds rounds = run_trial({size(image.channels_in()), size(image.channels_out()),
                                   std::bind_front(&Image::ends, image), is_cached},
                                  peers);
  const std::size_t best = rounds.ratio(0, peers.size()) < rounds.ratio(0, 1) ? peers.size() : 1;
  return {rounds.ratio(0, best), best == 1 ? 'O' : 'Y'};
}

}  // namespace

void time_images(std::string_view filter) {
  std::vector<double> ratios;
  for (std::size_t change = 0; change < change_names.size(); ++change) {
    for (int channels = 1; channels <= 4; ++channels) {
      Image image{static_cast<Change>(change), channels, 0, 0, 0};
      const std::string name = fmt::format("{}, {}", change_names[change], channels);
      const auto is_picked = [&](const std::string& cell) {
        const std::string whole = fmt::format("images: {}{}", name, cell);
        return whole.find(filter) != std::string::npos ||
               (cell.empty() && filter.starts_with(whole));
      };
      if (!image.makes_sense() || !is_picked("")) continue;
      if (ratios.empty())
        fmt::print(
            "| Change, channels | 1 B: 224² | 1080p | 4K | 2 B: 224² | 1080p | 4K | 4 B: 224² | "
            "1080p | 4K |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
      fmt::print("| {} |", name);
      for (const int bytes : {1, 2, 4}) {
        for (const auto& [width, height] : {std::pair{224, 224}, {1920, 1080}, {3840, 2160}}) {
          image = {image.change, channels, bytes, width, height};
          if (!is_picked(fmt::format(" of {} B, {} x {}", bytes, width, height))) {
            fmt::print(" |");
            continue;
          }
          const auto [ratio, peer] = ratio_for(image, width == height);
          fmt::print(" {:.2f} {} |", ratio, peer);
          ratios.push_back(ratio);
        }
      }
      fmt::print("\n");
    }
  }
  if (!ratios.empty()) fmt::print("\nImages: {}\n\n", summary_of(ratios, 0.95));
}

}  // namespace bench
