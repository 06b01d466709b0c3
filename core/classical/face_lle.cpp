#include "core/classical/face_lle.h"

#include <algorithm>
#include <numeric>

#include <opencv2/imgproc.hpp>

#include "core/image/masked_frame.h"
#include "core/image/pixels.h"
#include "core/numeric/eigen_view.h"

namespace revisage {
namespace {

constexpr float rpca_constant = 2.3F;
constexpr double shallow = 1.8;  // Pixels from what was seen, on average.
constexpr float context_pixels = 90;

/// One channel of one pixel.
struct Value {
  cv::Point pixel;
  int channel = 0;
};

std::vector<Value> values_in(cv::Rect patch, const cv::Mat1b& known, bool are_known) {
  std::vector<Value> values;
  for (int y = patch.y; y < patch.br().y; ++y) {
    for (int x = patch.x; x < patch.br().x; ++x) {
      if ((known(y, x) != 0) != are_known) continue;
      for (int channel = 0; channel < 3; ++channel) values.push_back({{x, y}, channel});
    }
  }
  return values;
}

/// Predicts patches, and keeps its large matrix from one to the next.
class Embedding {
 public:
  Embedding(const Dictionary& dictionary, const cv::Mat1b& seen, std::span<const MaskedImage> own_atoms,
            const FaceLleOptions& options)
      : dictionary_(dictionary), own_atoms_(own_atoms), options_(options), closeness_(dictionary.count()) {
    cv::distanceTransform(~seen, depth_, cv::DIST_L2, 3);
    cv::findNonZero(seen & (dictionary.view().face_share() > 0), seen_);
  }

  cv::Mat3f predict(const cv::Mat3f& picture, const cv::Mat1b& known, cv::Rect patch) {
    std::vector<Value> values = values_in(patch, known, true);
    if (cv::mean(depth_(patch), ~known(patch))[0] > shallow) add_context(patch, values);
    const Eigen::Index known_count = std::ssize(values);
    choose_neighbours(picture, values, patch);
    std::ranges::copy(values_in(patch, known, false), std::back_inserter(values));

    const Eigen::Index count = std::ssize(nearest_) + std::ssize(own_);
    storage_.resize(count * values.size());
    Eigen::Map<Eigen::MatrixXf> differences(storage_.data(), count, std::ssize(values));
    for (int index = 0; index < std::ssize(values); ++index)
      gather(picture, values[index], &differences(0, index));
    const Eigen::VectorXf change =
        differences.transpose() * lle_weights(differences.leftCols(known_count), options_.lle);

    cv::Mat3f prediction = picture(patch).clone();
    for (int index = 0; index < std::ssize(values); ++index) {
      if (!patch.contains(values[index].pixel)) continue;
      float& value = prediction(values[index].pixel - patch.tl())[values[index].channel];
      value = std::clamp(value + change[index], 0.F, 1.F);
    }
    return prediction;
  }

  const std::vector<float>& closeness() const { return closeness_; }

 private:
  /// Deep in a hole, a patch's known part is mostly earlier guesses. A scatter of the pixels that were really
  /// seen, denser nearby, keeps it true to this face.
  void add_context(cv::Rect patch, std::vector<Value>& values) const {
    const cv::Point centre = (patch.tl() + patch.br()) / 2;
    const auto density = [&](cv::Point pixel) {
      const float distance =
          static_cast<float>((pixel - centre).dot(pixel - centre)) / static_cast<float>(patch.area());
      return patch.contains(pixel) ? 0 : 1 / ((distance + 0.5F) * std::sqrt(distance + 0.5F));
    };
    float total = 1e-9F;
    for (const cv::Point pixel : seen_) total += density(pixel);
    float due = 0;
    for (const cv::Point pixel : seen_) {
      due += std::min(context_pixels * density(pixel) / total, 1.F);
      if (due < 1) continue;
      due -= 1;
      for (int channel = 0; channel < 3; ++channel) values.push_back({pixel, channel});
    }
  }

  void choose_neighbours(const cv::Mat3f& picture, const std::vector<Value>& known, cv::Rect patch) {
    const int count = dictionary_.count();
    std::vector<int> distances(count, 0);
    for (const Value& value : known) {
      const uchar* atoms = dictionary_.values_at(value.pixel, value.channel);
      const auto own = cv::saturate_cast<uchar>(255 * picture(value.pixel)[value.channel]);
      int* __restrict sums = distances.data();
      for (int atom = 0; atom < count; ++atom)
        sums[atom] += static_cast<std::uint16_t>((atoms[atom] - own) * (atoms[atom] - own));
    }
    nearest_.resize(count);
    std::iota(nearest_.begin(), nearest_.end(), 0);
    const auto order = [&](int atom) { return std::int64_t{distances[atom]} * count + atom; };
    const int kept = std::min(options_.neighbours, count);
    std::ranges::nth_element(nearest_, nearest_.begin() + kept - 1, {}, order);
    nearest_.resize(kept);
    for (const int atom : nearest_)
      closeness_[atom] += static_cast<float>(known.size()) / (static_cast<float>(distances[atom]) + 1);
    std::ranges::sort(nearest_);

    own_.clear();
    for (const MaskedImage& atom : own_atoms_) {
      if (std::ranges::all_of(atom(patch), [](const cv::Vec4f& pixel) { return pixel[3] > 0.3F; }))
        own_.push_back(&atom);
    }
  }

  /// The neighbours' values less the picture's.
  void gather(const cv::Mat3f& picture, const Value& value, float* out) const {
    const uchar* atoms = dictionary_.values_at(value.pixel, value.channel);
    const float own = picture(value.pixel)[value.channel];
    for (const int atom : nearest_) *out++ = static_cast<float>(atoms[atom]) * (1.F / 255) - own;
    for (const MaskedImage* atom : own_) *out++ = unweighted((*atom)(value.pixel))[value.channel] - own;
  }

  const Dictionary& dictionary_;
  std::span<const MaskedImage> own_atoms_;
  FaceLleOptions options_;
  cv::Mat1f depth_;  ///< How far each pixel is from one that was seen.
  std::vector<cv::Point> seen_;
  std::vector<float> closeness_;
  std::vector<int> nearest_;
  std::vector<const MaskedImage*> own_;
  std::vector<float> storage_;
};

}  // namespace

FaceLleFill fill_frontal_face(const Dictionary& dictionary, const MaskedImage& face, const cv::Mat1b& wanted,
                              std::span<const MaskedImage> own_atoms, const FaceLleOptions& options,
                              const Task& task) {
  const cv::Mat1b seen(known_of(face) > 0.5);
  Embedding embedding(dictionary, seen, own_atoms, options);
  const int side = options.patch_side > 0 ? options.patch_side : dictionary.view().patch_side;
  PatchFill fill = fill_by_patches(colour_of(face), seen, wanted, side,
                                   std::bind_front(&Embedding::predict, &embedding), task);
  return {std::move(fill), embedding.closeness()};
}

cv::Mat1f warping_error(const Dictionary& dictionary, const MaskedImage& face) {
  const cv::Mat1f brightness = rpca_brightness(smooth_fill(face));
  const cv::Mat1f known = map_pixels([](float share) { return share > 0.9F ? 1.F : 0.F; },
                                     cv::Mat1f(resized(known_of(face), brightness.size())));
  const float lambda = rpca_lambda(brightness.size().area(), dictionary.count(), rpca_constant);
  Eigen::VectorXf error =
      robust_column(dictionary.space(), as_vector(brightness), as_vector(known), lambda).error;
  return resized(cv::Mat1f(brightness.rows, brightness.cols, error.data()).mul(known), face.size());
}

}  // namespace revisage
