#include "core/watermark/overlay.h"

#include <opencv2/imgproc.hpp>

#include "core/image/masked_image.h"
#include "core/watermark/ink_matte.h"
#include "core/watermark/ink_search.h"
#include "core/watermark/pixel_tools.h"
#include "core/watermark/silhouette.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

constexpr int most_inks = 5;
constexpr double close_mask_share = 0.95;  // Tightening a mask this close gains little, and risks a rim.

template <class Keep>
std::vector<EdgePoint> edges_where(const FrameStack& stack, const cv::Mat1b& where, Keep keep) {
  std::vector<EdgePoint> points = find_edge_points(stack, where);
  std::erase_if(points, [&](const EdgePoint& point) { return !keep(point); });
  return points;
}

/// The frames whose `strengths` are nearly the highest; nothing if that is all of them, or too few.
std::optional<FrameStack> strongest_frames(const FrameStack& stack, const std::vector<float>& strengths,
                                           float share) {
  const float full = quantile(strengths, 0.9);
  std::vector<cv::Mat3f> frames;
  for (int index = 0; index < stack.count(); ++index) {
    if (strengths[index] >= share * full) frames.push_back(stack.frames[index]);
  }
  if (std::ssize(frames) == stack.count() || frames.size() < 2) return std::nullopt;
  return FrameStack(std::move(frames));
}

/// Where a translucent ink's shape has the ink's pure colour in every frame, unlike the picture beside it.
cv::Mat1b solid_parts(const FrameStack& stack, const InkShape& shape) {
  const cv::Vec3f colour = shape.ink.tint / std::max(shape.ink.opacity, 0.05F);
  const cv::Mat3f beside = smooth_fill(masked(stack.mean, dilated(shape.pixels, 2)));
  const auto is_pure = [&](const cv::Vec3f& seen, const cv::Vec3f& picture, float deviation) -> uchar {
    const float expected = (1 - shape.ink.opacity) * length(picture - colour);
    return expected > 0.1F && length(seen - colour) < 0.3F * expected && deviation < 0.02F ? 255 : 0;
  };
  const cv::Mat1b pure(map_pixels(is_pure, stack.mean, beside, stack.deviation) & shape.pixels);
  const cv::Mat1b cores = dilated(pure, -1);
  if (cv::countNonZero(cores) < cv::countNonZero(shape.pixels) / 25) return cv::Mat1b::zeros(stack.size());
  return dilated(parts_touching(pure, cores), 2) & shape.pixels;
}

/// Takes the inks off a stack one by one, the clearest first.
class Peeling {
 public:
  Peeling(FrameStack stack, cv::Mat1b mask) : rest_(std::move(stack)), mask_(std::move(mask)) {
    opaque_ = cv::Mat1b::zeros(mask_.size());
    translucent_ = cv::Mat1b::zeros(mask_.size());
  }

  bool peel(const Task& task) {
    task.throw_if_stopped();
    const cv::Mat1b taken = dilated(opaque_, 2) | (dilated(translucent_, 2) & ~dilated(translucent_, -2));
    const auto may_belong = [&](const EdgePoint& point) {
      return !first_ || point.width < first_->shape.ink.edge_width + 1.8F;
    };
    const auto found = find_ink(rest_, mask_, edges_where(rest_, dilated(mask_, 1) & ~taken, may_belong),
                                first_ ? 3 : 4, task);
    if (!found || !is_credible(*found) || (first_ && !goes_with_first(*found))) return false;
    if (!first_) first_ = found;
    if (!shows_the_picture(rest_, found->shape) || !take_translucent(found->shape, task))
      opaque_ |= found->shape.pixels;
    return true;
  }

  const FrameStack& rest() const { return rest_; }
  const Matte& matte() const { return matte_; }
  const cv::Mat1b& opaque() const { return opaque_; }
  const cv::Mat1b& translucent() const { return translucent_; }

 private:
  /// The parts of one overlay were drawn, scaled and compressed together.
  bool goes_with_first(const FoundInk& found) const {
    const InkCredit& credit = found.credit;
    const bool large = credit.score() > 0.15F * first_->credit.score();
    const bool proven = credit.motion > 0.8F;
    return found.shape.ink.edge_width < first_->shape.ink.edge_width + (proven ? 1.5F : 0.8F) &&
           credit.runaway < 0.3F && credit.agreement > (large ? 0.63F : 0.88F) - (proven ? 0.12F : 0);
  }

  bool take_translucent(InkShape shape, const Task& task) {
    const cv::Mat1b solid = solid_parts(rest_, shape);
    if (cv::countNonZero(solid) > 0.8 * cv::countNonZero(shape.pixels)) return false;
    opaque_ |= solid;
    shape.pixels = shape.pixels & ~solid;
    const Matte layer = estimate_matte(rest_, shape, task);
    // Within an opaque outline, there is no picture to measure the ink against.
    const int dense = cv::countNonZero(channel_of(layer.opacity, 0) > Matte::most_opacity + 0.05);
    if (dense > cv::countNonZero(shape.pixels) / 3) return false;
    rest_ = inverted(layer, rest_);
    matte_ = matte_.empty() ? layer : matte_.over(layer);
    translucent_ |= shape.pixels;
    return true;
  }

  FrameStack rest_;
  cv::Mat1b mask_;
  std::optional<FoundInk> first_;
  Matte matte_;
  cv::Mat1b opaque_;
  cv::Mat1b translucent_;
};

/// A mask is drawn around its subject, so something that takes up a corner of it is not the subject.
bool fills_the_mask(const cv::Mat1b& overlay, const cv::Mat1b& mask) {
  const cv::Size2f inner = cv::boundingRect(overlay).size();
  const cv::Size2f outer = cv::boundingRect(mask).size();
  const float across = inner.width / outer.width;
  const float down = inner.height / outer.height;
  return std::max(across, down) > 0.4F && std::min(across, down) > 0.15F;
}

/// Beside a translucent overlay, an unexplained edge is a piece of it only if the picture moves past it.
cv::Mat1b unexplained_pieces(const FrameStack& rest, const cv::Mat1b& mask, const cv::Mat1b& explained) {
  std::vector<EdgePoint> points = enclosed_points(edges_where(rest, ~explained, is_graphic), mask);
  std::erase_if(points, [&](const EdgePoint& point) {
    return point.motion < 0.04F || point.steadiness < 0.93F || point.sway > 0;
  });
  return hulls_of(points, mask.size(), 45);
}

cv::Mat1b opaque_cover(const FrameStack& stack, const cv::Mat1b& mask, const cv::Mat1b& core,
                       const std::vector<cv::Mat3f>& without) {
  const cv::Mat1b cover = with_halo(stack, core);
  // In front of its own colour, a part of the overlay has only faint edges.
  const cv::Scalar mean = cv::mean(stack.mean, core);
  const cv::Vec3f colour(mean[0], mean[1], mean[2]);
  const auto is_piece = [&](const EdgePoint& point) {
    const bool alike = std::min(length(point.colours[0] - colour), length(point.colours[1] - colour)) < 0.05F;
    const auto stays = [&](const cv::Mat3f& frame) { return shown_share(frame, point) > 0.4F; };
    return (is_graphic(point) || (alike && point.steadiness > 0.85F && point.width < 3.2F)) &&
           3 * std::ranges::count_if(without, stays) <= std::ssize(without);
  };
  const cv::Mat1b hulls = hulls_of(edges_where(stack, ~dilated(cover, 1), is_piece), mask.size(), 14);
  // A line of the scene runs on beyond the mask. So may the edge of a plate, but that encloses the writing.
  const cv::Mat1b running_on = parts_touching(hulls, ~dilated(mask, 6));
  return (cover | (hulls & ~running_on) | parts_touching(hulls, core & dilated(hulls, -3))) & mask;
}

/// A line of the scene may have a caption's colour. It runs out of the mask, and stays when the caption goes.
cv::Mat1b lasting_lines(const FrameStack& stack, const cv::Mat1b& mask, const cv::Mat1b& core,
                        const std::vector<cv::Mat3f>& without) {
  cv::Mat1b lines = cv::Mat1b::zeros(mask.size());
  if (without.empty()) return lines;
  cv::Mat1i labels;
  const int count = cv::connectedComponents(parts_touching(core, ~dilated(mask, -2)), labels);
  for (int label = 1; label < count; ++label) {
    const cv::Mat1b part(labels == label);
    const auto shows_it = [&](const cv::Mat3f& frame) {
      return cv::norm(frame, stack.mean, cv::NORM_L1, part) < 0.08 * cv::countNonZero(part);
    };
    if (std::ranges::all_of(without, shows_it)) lines |= part;
  }
  return lines;
}

/// Closes the small islands of a cover: they may be more of the overlay, and one speck spoils the fill around
/// it.
cv::Mat1b without_specks(const cv::Mat1b& cover) {
  const cv::Mat1b filled = with_holes_filled(cover);
  const cv::Mat1b islands(filled & ~cover);
  return filled & ~parts_touching(islands, dilated(islands, -5));
}

std::optional<Overlay> overlay_of(const FrameStack& stack, const cv::Mat1b& mask,
                                  const std::vector<cv::Mat3f>& without, const Task& task) {
  Peeling peeling(stack, mask);
  for (int count = 0; count < most_inks && peeling.peel(task);) ++count;
  task.throw_if_stopped();
  cv::Mat1b core = peeling.opaque().clone();
  cv::Mat1b frozen = frozen_pixels(stack, mask);
  // Only a dense ink can explain a pixel that stands still while the picture moves.
  if (!peeling.matte().empty()) frozen &= channel_of(peeling.matte().opacity, 0) < 0.5;
  core |= frozen;
  core &= ~lasting_lines(stack, mask, core, without);
  const cv::Mat1b body = core | peeling.translucent();
  if (!fills_the_mask(body, mask)) return std::nullopt;

  Overlay overlay;
  overlay.hole = with_halo(stack, core) & mask;
  const int shining = cv::countNonZero(peeling.translucent() & ~overlay.hole);
  if (shining > cv::countNonZero(body) / 5) {
    overlay.matte = peeling.matte();
    overlay.matte.noise = estimate_noise(stack, overlay.matte, peeling.translucent());
    overlay.hole |= unexplained_pieces(peeling.rest(), mask, dilated(overlay.hole, 1));
    overlay.hole |=
        dilated(dilated(channel_of(overlay.matte.opacity, 0) > Matte::most_opacity + 0.06, -1), 2);
    overlay.hole &= mask;
  } else {
    overlay.hole = without_specks(opaque_cover(stack, mask, body, without)) & mask;
    if (cv::countNonZero(overlay.hole) > 0.98 * cv::countNonZero(mask)) return std::nullopt;
    if (cv::countNonZero(overlay.hole) > close_mask_share * cv::countNonZero(mask))
      overlay.hole = mask.clone();
  }
  overlay.edges = thinned(
      edges_where(stack, dilated(body, 1), [](const EdgePoint& point) { return point.weight > 0.2F; }), 400);
  return overlay;
}

float raw_strength(const Overlay& overlay, const cv::Mat3f& seen) {
  return overlay.matte.empty() ? edge_strength(seen, overlay.edges)
                               : measure_strength(overlay.matte, seen).value;
}

template <class Measure>
std::vector<float> for_each_frame(const FrameStack& stack, Measure measure) {
  std::vector<float> values(stack.frames.size());
  std::ranges::transform(stack.frames, values.begin(), measure);
  return values;
}

}  // namespace

float Overlay::strength_in(const cv::Mat3f& seen) const {
  if (!matte.empty()) return settled(measure_strength(matte, seen));
  // An opaque overlay's edges vary with the picture behind it.
  const float strength = edge_strength(seen, edges);
  return edges.empty() || strength > 0.5F ? 1 : settled({.value = strength, .doubt = 0.03F});
}

std::optional<Overlay> learn_overlay(const FrameStack& stack, const cv::Mat1b& mask,
                                     const std::vector<cv::Mat3f>& without, const Task& task) {
  // Frames without the overlay, or in a fade, would thin it. A rough choice finds it, and then it says which.
  const std::vector<EdgePoint> edges =
      thinned(edges_where(stack, mask,
                          [](const EdgePoint& point) {
                            return point.width < 3.8F && point.sway < 0.2F &&
                                   point.motion > 0.2F * length(point.step());
                          }),
              1000);
  const auto rough =
      for_each_frame(stack, [&](const cv::Mat3f& frame) { return edge_strength(frame, edges); });
  const bool comes_and_goes = edges.size() > 40 && quantile(rough, 0.05) < 0.5F * quantile(rough, 0.9);
  const std::optional<FrameStack> chosen =
      comes_and_goes ? strongest_frames(stack, rough, 0.8F) : std::nullopt;
  std::optional<Overlay> overlay = overlay_of(chosen ? *chosen : stack, mask, without, task);
  if (!overlay) return std::nullopt;

  const auto strengths =
      for_each_frame(stack, [&](const cv::Mat3f& frame) { return raw_strength(*overlay, frame); });
  const float full = quantile(strengths, 0.9);
  if (!overlay->matte.empty() && full > 1.05F) {
    const std::optional<FrameStack> clearest = strongest_frames(stack, strengths, 0.92F);
    if (auto better = clearest ? overlay_of(*clearest, mask, without, task) : std::nullopt)
      overlay = std::move(better);
  }
  const auto showing =
      std::ranges::count_if(strengths, [&](float strength) { return strength > 0.6F * full; });
  overlay->shown_share = static_cast<float>(showing) / static_cast<float>(stack.count());
  return overlay;
}

cv::Mat1b cover_of_steady_edges(const FrameStack& stack, const cv::Mat1b& mask) {
  return dilated(hulls_of(edges_where(stack, mask, is_graphic), mask.size(), 8), 1) & mask;
}

}  // namespace revisage
