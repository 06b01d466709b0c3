#include "core/training/hole_shapes.h"

#include <numbers>
#include <string>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "core/image/affine.h"

namespace revisage {
namespace {

constexpr int canvas_side = 400;
constexpr float subject_side = 160;  // On the canvas.
const cv::Point middle(canvas_side / 2, canvas_side / 2);

float log_uniform(cv::RNG& random, float low, float high) {
  return std::exp(random.uniform(std::log(low), std::log(high)));
}

cv::Point2f gaussian_offset(cv::RNG& random, float deviation) {
  const auto x = static_cast<float>(random.gaussian(deviation));
  return {x, static_cast<float>(random.gaussian(deviation))};
}

void draw_blob(cv::Mat1b& canvas, float radius, cv::RNG& random) {
  std::vector<float> radii(72, 1);
  const auto angle = [&](std::size_t index) { return 2 * std::numbers::pi_v<float> * index / radii.size(); };
  for (int lobes = 2; lobes <= 7; ++lobes) {
    const float strength = random.uniform(0.0F, 0.7F) / (lobes + 0.5F);
    const float phase = random.uniform(0.0F, 7.0F);
    for (std::size_t index = 0; index < radii.size(); ++index)
      radii[index] += strength * std::sin(lobes * angle(index) + phase);
  }
  std::vector<cv::Point> outline;
  outline.reserve(radii.size());
  for (std::size_t index = 0; index < radii.size(); ++index) {
    outline.push_back(middle + cv::Point(cv::Point2f(std::cos(angle(index)), std::sin(angle(index))) *
                                         radius * radii[index]));
  }
  cv::fillPoly(canvas, outline, 255);
}

void draw_lettering(cv::Mat1b& canvas, cv::RNG& random) {
  const char first_letter = random.uniform(0, 3) == 0 ? 'A' : 'a';
  const int font = random.uniform(0, 8);
  const double scale = log_uniform(random, 0.6F, 2.2F);
  const int thickness = cvRound(scale * random.uniform(3.0, 10.0));
  for (int line = random.uniform(0, 4) / 3; line >= 0; --line) {
    std::string text(random.uniform(4, 18), ' ');
    for (char& letter : text)
      letter = random.uniform(0, 6) == 0 ? ' ' : static_cast<char>(first_letter + random.uniform(0, 26));
    const cv::Size size = cv::getTextSize(text, font, scale, 1, nullptr);
    cv::putText(canvas, text,
                middle + cv::Point(-size.width / 2, size.height / 2 - line * size.height * 3 / 2), font,
                scale, 255, thickness);
  }
}

void draw_strokes(cv::Mat1b& canvas, cv::RNG& random) {
  const int thickness = random.uniform(5, 32);
  cv::Point at = middle;
  for (int stroke = random.uniform(1, 6); stroke > 0; --stroke) {
    const cv::Point next = middle + cv::Point(gaussian_offset(random, 40));
    cv::line(canvas, std::exchange(at, next), next, 255, thickness);
  }
}

cv::Mat1b random_shape(cv::RNG& random) {
  cv::Mat1b canvas(canvas_side, canvas_side, uchar{0});
  const float radius = subject_side * (random.uniform(0, 4) == 0 ? log_uniform(random, 0.08F, 0.45F)
                                                                 : random.uniform(0.2F, 0.37F));
  const float stretch = std::sqrt(log_uniform(random, 0.5F, 2.5F));
  const cv::Point2f half(radius * stretch, radius / stretch);
  const int kind = random.uniform(0, 20);
  if (kind < 6) {
    cv::rectangle(canvas, middle - cv::Point(half * 0.89F), middle + cv::Point(half * 0.89F), 255,
                  cv::FILLED);
  } else if (kind < 12) {
    draw_blob(canvas, radius, random);
  } else if (kind < 15) {
    cv::ellipse(canvas,
                cv::RotatedRect(middle, cv::Size2f(half * 1.4F), static_cast<float>(random.gaussian(20))),
                255, cv::FILLED);
  } else if (kind < 19) {
    draw_lettering(canvas, random);
  } else {
    draw_strokes(canvas, random);
  }
  return canvas;
}

}  // namespace

std::vector<cv::Mat1b> random_holes(cv::Size size, const cv::Rect2f& subject, int count, cv::RNG& random) {
  const cv::Mat1b shape = random_shape(random);
  const float side = std::sqrt(subject.area());
  const cv::Point2f centre = (subject.tl() + subject.br()) / 2;
  cv::Point2f offset = gaussian_offset(random, 0.22F * side);
  const int motion = random.uniform(0, 5);
  const int hold = motion < 2 ? count : motion < 4 ? 1 : random.uniform(2, 5);
  std::vector<cv::Mat1b> holes;
  for (int frame = 0; frame < count; ++frame) {
    if (frame > 0 && frame % hold == 0)
      offset = offset * 0.7F + gaussian_offset(random, (hold == 1 ? 0.16F : 0.25F) * side);
    const Affine map = Affine::around(centre + offset, side / subject_side, 0, shape.size());
    cv::Mat1b hole;
    cv::warpAffine(shape, hole, map.matrix(), size, cv::INTER_NEAREST);
    holes.push_back(hole);
  }
  return holes;
}

}  // namespace revisage
