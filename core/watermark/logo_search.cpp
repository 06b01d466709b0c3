#include "core/watermark/logo_search.h"

#include <utility>

#include <opencv2/imgproc.hpp>

#include "core/watermark/ink_matte.h"
#include "core/watermark/ink_search.h"
#include "core/watermark/pixel_tools.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

constexpr int most_seeds = 6;

/// Windows around the densest clusters of sharp edges that stand firm, and the four corners.
std::vector<cv::Rect> windows_to_search(const FrameStack& stack) {
  constexpr int cell = 8;
  const cv::Size size = stack.size();
  const cv::Size cells(size.width / cell + 1, size.height / cell + 1);
  cv::Mat1f upright = cv::Mat1f::zeros(cells);
  cv::Mat1f level = cv::Mat1f::zeros(cells);
  for (const EdgePoint& point : find_edge_points(stack, cv::Mat1b(size, 255))) {
    const float moving = 0.04F + ramp(point.motion, 0.01F, 0.03F);
    const cv::Point2f across = point.sides[1] - point.sides[0];
    (std::abs(across.x) > std::abs(across.y) ? upright : level)(nearest_pixel(point.position, size) / cell) +=
        point.weight * moving * ramp(point.width, 3.4F, 2.6F);
  }
  const int side = std::max(size.width, size.height);
  // Writing has edges of both kinds, where blinds, bars and borders have one.
  const double reach = side / 50.0 / cell + 0.5;
  cv::Mat1f density(cv::min(blurred(upright, reach), blurred(level, reach)));
  const cv::Size window(side / 4, side / 7);
  const cv::Rect frame({}, size);
  std::vector<cv::Rect> windows;
  for (int seed = 0; seed < most_seeds; ++seed) {
    double peak = 0;
    cv::Point place;
    cv::minMaxLoc(density, nullptr, &peak, nullptr, &place);
    if (peak < 0.03) break;
    windows.push_back(cv::Rect(place * cell - cv::Point(window / 2), window) & frame);
    cv::rectangle(density, cv::Rect(place - cv::Point(window * 3 / (4 * cell)), window * 3 / (2 * cell)), 0,
                  cv::FILLED);
  }
  for_each_pixel({2, 2}, [&](cv::Point corner) {
    const cv::Point far(size - window);
    windows.push_back(cv::Rect({corner.x * far.x, corner.y * far.y}, window) & frame);
  });
  return windows;
}

/// A window of the stack, with what an ink search needs.
struct Window {
  Window(const FrameStack& whole, cv::Rect rect) : area(rect), stack(whole.cropped(rect)) {
    // A shape may be cut off by the frame, but has to close inside the window.
    cv::Mat1b inside = cv::Mat1b::zeros(whole.size());
    inside(rect) = 255;
    mask = dilated(inside, -1)(rect);
    points = find_edge_points(stack, mask);
  }

  cv::Rect area;
  FrameStack stack;
  cv::Mat1b mask;
  std::vector<EdgePoint> points;
};

struct Glyph {
  cv::Rect box;
  cv::Mat1b pixels;
  float agreement = 0;
  float half_stroke = 0;
  float score = 0;
};

/// The parts of the shape that match the ink well by themselves, the best first.
std::vector<Glyph> glyphs_of(const Window& window, const InkShape& shape) {
  const cv::Mat1f agreements = agreement_map(window.stack.size(), shape.ink, window.points);
  const cv::Mat1b outline(shape.pixels & ~dilated(shape.pixels, -1));
  cv::Mat1i labels;
  cv::Mat1i boxes;
  cv::Mat centres;
  const int count = cv::connectedComponentsWithStats(shape.pixels, labels, boxes, centres);
  std::vector<Glyph> glyphs;
  for (int label = 1; label < count; ++label) {
    const cv::Rect box(boxes(label, 0), boxes(label, 1), boxes(label, 2), boxes(label, 3));
    const cv::Mat1b pixels(labels(box) == label);
    const cv::Mat1b rim(pixels & outline(box));
    const auto agreement = static_cast<float>(cv::mean(agreements(box), rim)[0]);
    const auto area = static_cast<float>(boxes(label, cv::CC_STAT_AREA));
    const auto outline_length = static_cast<float>(std::max(cv::countNonZero(rim), 1));
    if (agreement > 0.15F)
      glyphs.push_back({box, pixels, agreement, area / outline_length, squared(agreement) * outline_length});
  }
  std::ranges::sort(glyphs, std::greater(), &Glyph::score);
  return glyphs;
}

struct Logo {
  cv::Rect box;  ///< In the whole stack.
  InkShape shape;
  InkCredit credit;
};

/// The best glyph, with those that follow on from it.
Logo gathered(const Window& window, InkShape shape) {
  std::vector<Glyph> glyphs = glyphs_of(window, shape);
  if (glyphs.empty()) return {.shape = shape};
  Logo logo{.box = glyphs.front().box};
  const int height = logo.box.height;
  const cv::Rect row = expanded(logo.box, {window.area.width, height / 2});
  const Glyph best = glyphs.front();
  shape.pixels = cv::Mat1b::zeros(shape.pixels.size());
  const auto absorb = [&](const Glyph& glyph) {
    const int reach = std::min(height, 2 * glyph.box.height);
    // Another line above or below has to match as well as the first.
    const bool in_row = (row & glyph.box) == glyph.box;
    if (glyph.agreement <
            (in_row ? (2 * glyph.box.height > height ? 0.25F : 0.55F) : 0.85F) * best.agreement ||
        glyph.half_stroke < 0.55F * best.half_stroke || glyph.box.height > 2.5 * height ||
        (expanded(logo.box, {3 * reach / 2, reach / 2}) & glyph.box).empty())
      return false;
    logo.box |= glyph.box;
    shape.pixels(glyph.box) |= glyph.pixels;

    return true;
  };
  while (std::erase_if(glyphs, absorb) > 0) {
  }
  logo.credit = credit_of(window.stack, window.mask, shape, window.points);
  logo.shape = std::move(shape);
  logo.box += window.area.tl();
  return logo;
}

bool is_plausible(const Logo& logo, cv::Size frame) {
  // Fine, still texture breaks up into hairlines that any ink matches fairly well.
  const float half_stroke =
      static_cast<float>(cv::countNonZero(logo.shape.pixels)) / std::max(logo.credit.outline, 1.F);
  const float least_agreement = 0.47F + 0.25F * ramp(half_stroke, 1.7F, 1.2F);
  return logo.box.height >= 6 && logo.box.height < 2 * logo.box.width && logo.box.height < frame.height / 2 &&
         logo.shape.ink.edge_width < 3.2F && logo.shape.ink.opacity > 0.1F &&
         logo.credit.agreement > least_agreement && logo.credit.facing > 0.08F;
}

/// Writing has a long outline for the room that it takes.
bool is_intricate(const Logo& logo) {
  return logo.credit.outline > 3.2F * static_cast<float>(logo.box.width + logo.box.height);
}

/// Traces the ink again in ever wider windows, for as long as that finds more of the logo.
Logo followed(const FrameStack& whole, const Window& start, const InkShape& shape) {
  Logo logo = gathered(start, shape);
  cv::Point origin = start.area.tl();
  for (int round = 0; round < 4 && is_plausible(logo, whole.size()); ++round) {
    const cv::Rect known = logo.box;
    const Window window(
        whole, expanded(known, {5 * known.height / 2, known.height / 3 + 6}) & cv::Rect({}, whole.size()));
    Ink ink = logo.shape.ink;
    ink.centre += cv::Point2f(std::exchange(origin, window.area.tl()) - window.area.tl());
    logo = gathered(window, retrace_ink(window.stack, window.mask, ink, window.points));
    if (logo.box.empty()) break;
    logo.shape.ink = refit_ink(window.stack, logo.shape);
    if (round > 0 && logo.box.area() < 1.03 * known.area()) break;
  }
  return logo;
}

bool is_in_corner(cv::Rect box, cv::Size frame) {
  const int margin = std::max(frame.width, frame.height) / 12;
  return std::min(box.x, frame.width - box.br().x) < margin &&
         std::min(box.y, frame.height - box.br().y) < frame.height / 6 && box.width < frame.width / 3 &&
         box.height < frame.height / 5;
}

bool is_logo(const Logo& logo, cv::Size frame) {
  const InkCredit& credit = logo.credit;
  const Ink& ink = logo.shape.ink;
  if (!is_plausible(logo, frame) || credit.score() < 50) return false;
  const bool moves_past = credit.motion > 0.3F && credit.motion * credit.outline > 150;
  const bool shows_through =
      credit.variety > 0.08F && ink.opacity < 0.7F && credit.outline > 600 && credit.agreement > 0.6F;
  return moves_past || shows_through ||
         (is_in_corner(logo.box, frame) && is_intricate(logo) && credit.agreement > 0.65F);
}

/// The box with the logo's other colours: a symbol beside the writing, or a plate behind it.
cv::Rect with_other_parts(const FrameStack& whole, const Logo& logo) {
  const int height = logo.box.height;
  // A last letter may have been too faint to gather, and room around a translucent mark costs nothing.
  if (logo.shape.ink.opacity < 0.7F && is_intricate(logo)) return expanded(logo.box, {height, 0});
  const cv::Rect frame({}, whole.size());
  const cv::Rect area = expanded(logo.box, {3 * height + 8, 3 * height / 2 + 8}) & frame;
  const Window window(whole, area);
  cv::Mat1b chains = cv::Mat1b::zeros(area.size());
  for (const EdgePoint& point : window.points) {
    if (is_graphic(point)) chains(nearest_pixel(point.position, area.size())) = 255;
  }
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(dilated(chains, 1), contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE, area.tl());
  const cv::Rect inner = expanded(expanded(logo.box, {3 * height + 8, 3 * height / 2 + 8}), -2);
  cv::Rect box = logo.box;
  for (const std::vector<cv::Point>& contour : contours) {
    const cv::Rect part = cv::boundingRect(contour);
    const bool beside = !(expanded(logo.box, {height, 0}) & part).empty();
    if (beside && (part & inner) == part && 2 * part.height > height) box |= part;
  }
  return box;
}

}  // namespace

std::vector<cv::Rect> find_logos(const FrameStack& stack, const Task& task) {
  std::vector<cv::Rect> boxes;
  for (const cv::Rect& area : windows_to_search(stack)) {
    task.throw_if_stopped();
    const cv::Point centre = (area.tl() + area.br()) / 2;
    if (area.empty() || std::ranges::any_of(boxes, [&](const cv::Rect& box) {
          return expanded(box, area.size() / 4).contains(centre);
        }))
      continue;
    const Window window(stack, area);
    const std::optional<FoundInk> found = find_ink(window.stack, window.mask, window.points, 2, task);
    if (!found || found->credit.agreement < 0.4F) continue;
    const Logo logo = followed(stack, window, found->shape);
    if (!is_logo(logo, stack.size())) continue;
    cv::Rect box =
        expanded(with_other_parts(stack, logo), 6 + logo.box.height / 8) & cv::Rect({}, stack.size());
    std::erase_if(boxes, [&](const cv::Rect& other) {
      const bool overlaps = !(other & box).empty();
      if (overlaps) box |= other;
      return overlaps;
    });
    boxes.push_back(box);
  }
  return boxes;
}

}  // namespace revisage
