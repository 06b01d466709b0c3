#include "core/classical/patch_fill.h"

#include <opencv2/imgproc.hpp>

#include "core/image/affine.h"
#include "core/image/pixels.h"

namespace revisage {
namespace {

constexpr float edge_slope = 0.03F;  // Brightness for each pixel.

/// The priorities of the front between known and missing pixels.
class Front {
 public:
  Front(const cv::Mat3f& picture, const cv::Mat1b& known, const cv::Mat1b& wanted, int patch_side)
      : picture_(picture), known_(known), wanted_(wanted), side_(patch_side), priority_(picture.size(), 0.F) {
    known.convertTo(confidence_, CV_32F, 1.0 / 255);
    update(cv::boundingRect(wanted & ~known));
  }

  /// The patch to fill next; empty when none is left.
  cv::Rect next() const {
    double highest = 0;
    cv::Point centre;
    cv::minMaxLoc(priority_, nullptr, &highest, nullptr, &centre);
    return highest > 0 ? within(expanded({centre, cv::Size(1, 1)}, side_ / 2)) : cv::Rect();
  }

  /// Call this once the picture and the known pixels include the patch.
  void note_filled(cv::Rect patch, const cv::Mat1b& filled) {
    confidence_(patch).setTo(std::max(cv::mean(confidence_(patch))[0], 1e-3), filled);
    update(within(expanded(patch, side_ / 2 + 1)));
  }

 private:
  cv::Rect within(cv::Rect area) const { return area & cv::Rect({}, picture_.size()); }

  void update(cv::Rect changed) {
    if (changed.empty()) return;
    const cv::Rect area = within(expanded(changed, side_ / 2 + 2));
    const cv::Mat1b known = known_(area).clone();
    cv::Mat1f grey;
    cv::cvtColor(picture_(area), grey, cv::COLOR_RGB2GRAY);
    cv::Mat1b measurable;
    cv::erode(known, measurable, cv::Mat());
    const auto slope_of = [](const cv::Mat& image, int axis, double scale) {
      cv::Mat1f slope;
      cv::Sobel(image, slope, CV_32F, 1 - axis, axis, 3, scale / 8);
      return slope;
    };
    const auto patch_mean = [&](const cv::Mat& image) {
      cv::Mat1f mean;
      cv::boxFilter(image, mean, CV_32F, {side_, side_}, {-1, -1}, true,
                    cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
      return mean;
    };
    const auto masked_slope = [](float x, float y, uchar is_measurable) {
      return is_measurable != 0 ? cv::Vec2f(x, y) : cv::Vec2f();
    };
    const cv::Mat2f slopes = map_pixels(masked_slope, slope_of(grey, 0, 1), slope_of(grey, 1, 1), measurable);
    const cv::Mat1f edges = patch_mean(map_pixels(
        [](const cv::Vec2f& slope) { return slope.dot(slope) > edge_slope * edge_slope ? 255.F : 0.F; },
        slopes));
    const cv::Mat1f known_share = patch_mean(known);
    const cv::Mat1f confidence = patch_mean(confidence_(area));
    const cv::Mat1f normal_x = slope_of(known, 0, 1);
    const cv::Mat1f normal_y = slope_of(known, 1, 1);
    cv::Mat1b beside_known;
    cv::dilate(known, beside_known, cv::Mat());

    priority_(changed) = 0;
    std::vector<cv::Point> front;
    const cv::Rect inner = changed - area.tl();
    cv::findNonZero(beside_known(inner) & ~known(inner) & wanted_(changed), front);
    for (const cv::Point offset : front) {
      const cv::Point pixel = offset + inner.tl();
      const float data = data_term(slopes, pixel, {normal_x(pixel), normal_y(pixel)});
      // The small constants keep the other terms in play where one of them is 0.
      priority_(offset + changed.tl()) =
          std::max(confidence(pixel), 1e-6F) * (data + 0.02F) * (edges(pixel) / known_share(pixel) + 0.2F);
    }
  }

  /// The strongest flow of an isophote across the front, near `pixel`.
  static float data_term(const cv::Mat2f& slopes, cv::Point pixel, const cv::Vec2f& normal) {
    float strongest = 0;
    for (const cv::Vec2f& slope :
         slopes(expanded({pixel, cv::Size(1, 1)}, 2) & cv::Rect({}, slopes.size()))) {
      strongest = std::max(strongest, std::abs(slope[0] * normal[1] - slope[1] * normal[0]));
    }
    return strongest / (static_cast<float>(cv::norm(normal)) + 1e-3F);
  }

  const cv::Mat3f& picture_;
  const cv::Mat1b& known_;
  const cv::Mat1b& wanted_;
  int side_;
  cv::Mat1f confidence_;
  cv::Mat1f priority_;
};

/// A prediction counts most at the patch's centre, and the more the more of the patch was really known.
void add_prediction(const cv::Mat3f& prediction, float trust, cv::Mat4f sums) {
  const auto window = [](int index, int size) {
    return static_cast<float>(std::min(index + 1, size - index));
  };
  for (int y = 0; y < sums.rows; ++y) {
    for (int x = 0; x < sums.cols; ++x)
      sums(y, x) += with_weight(prediction(y, x), trust * window(x, sums.cols) * window(y, sums.rows));
  }
}

}  // namespace

PatchFill fill_by_patches(const cv::Mat3f& picture, const cv::Mat1b& known, const cv::Mat1b& wanted,
                          int patch_side, const PatchPredictor& predict, const Task& task) {
  PatchFill fill{.picture = picture.clone(), .order = cv::Mat1i::zeros(picture.size())};
  fill.picture.setTo(cv::mean(picture, known), ~known);
  cv::Mat1b reached = known.clone();
  cv::Mat4f sums = cv::Mat4f::zeros(picture.size());
  Front front(fill.picture, reached, wanted, patch_side);
  for (cv::Rect patch = front.next(); !patch.empty(); patch = front.next()) {
    task.throw_if_stopped();
    const cv::Mat3f prediction = predict(fill.picture, reached, patch);
    const cv::Mat1b filled(~reached(patch));
    prediction.copyTo(fill.picture(patch), filled);
    add_prediction(prediction, static_cast<float>(cv::mean(known(patch))[0] / 255 + 0.05), sums(patch));
    fill.order(patch).setTo(++fill.patch_count, filled);
    reached(patch) = 255;
    front.note_filled(patch, filled);
  }
  fill.model = map_pixels(
      [](const cv::Vec4f& sum, const cv::Vec3f& own) { return sum[3] > 0 ? unweighted(sum) : own; }, sums,
      fill.picture);
  fill.model.copyTo(fill.picture, ~known);
  return fill;
}

}  // namespace revisage
