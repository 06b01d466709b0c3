#include "core/watermark/rim_profile.h"

#include <array>

#include <Eigen/Cholesky>

#include "core/watermark/pixel_tools.h"
#include "core/watermark/ycc.h"

namespace revisage {
namespace {

struct Term {
  int unknown = 0;
  float factor = 0;
};

/// The unknowns are two for each class (more ink, and a shade of the picture), then a coarse grid of levels.
class Layout {
 public:
  static constexpr int grid_start = 2 * Rim::class_count;

  explicit Layout(cv::Size size)
      : spacing_(std::max({40.F, std::sqrt(size.area() / 100.F), std::max(size.width, size.height) / 30.F})),
        nodes_(cvFloor(size.width / spacing_) + 2, cvFloor(size.height / spacing_) + 2) {}

  int count() const { return grid_start + nodes_.area(); }

  std::array<Term, 4> level_at(cv::Point pixel) const {
    const cv::Point2f place = cv::Point2f(pixel) / spacing_;
    const float right = place.x - std::floor(place.x);
    const float down = place.y - std::floor(place.y);
    const int first = grid_start + cvFloor(place.y) * nodes_.width + cvFloor(place.x);
    return {{{first, (1 - right) * (1 - down)},
             {first + 1, right * (1 - down)},
             {first + nodes_.width, (1 - right) * down},
             {first + nodes_.width + 1, right * down}}};
  }

 private:
  float spacing_;
  cv::Size nodes_;
};

/// The correction of `pixel` as a sum of terms, with the picture taken at `where`. Using one place for both
/// pixels of a pair keeps the fit from gaining by flattening the picture itself.
template <class Add>
void correction_terms(const Rim& rim, const RimProblem& problem, const Layout& layout, cv::Point pixel,
                      cv::Point where, Add add) {
  const int index = rim.classes(pixel);
  if (index < 0) return;
  add({2 * index, problem.ink_change(where)});
  add({2 * index + 1, problem.smooth(where)});
  if (rim.distance(pixel) > 0) return;
  for (const Term& term : layout.level_at(where)) add(term);
}

/// Most overlays have a plain rim, so a change from one ring to the next costs much until the data insist.
void add_prior(const Eigen::VectorXd& estimate, double floor, Eigen::MatrixXd& normal) {
  for (int index = Rim::directions; index < Rim::class_count + Rim::directions; ++index) {
    const bool outermost = index >= Rim::class_count;
    const int inner_class = index < 2 * Rim::directions ? 0 : index - Rim::directions;
    for (int part = 0; part < 2; ++part) {
      const int outer = 2 * index + part;
      const int inner = 2 * inner_class + part;
      const double step = estimate[inner] - (outermost ? 0 : estimate[outer]);
      const double weight = 1 / (step * step + floor * floor);
      normal(inner, inner) += weight;
      if (outermost) continue;
      normal(outer, outer) += weight;
      normal(inner, outer) -= weight;
      normal(outer, inner) -= weight;
    }
  }
  for (Eigen::Index node = Layout::grid_start; node < estimate.size(); ++node) {
    normal(node, node) += 1 / (squared(0.2F * floor) + estimate[node] * estimate[node]);
  }
  normal.diagonal().array() += 1;
}

}  // namespace

cv::Mat1f rim_profile(const Rim& rim, const RimProblem& problem, const PixelPairs<float>& texture,
                      const cv::Mat1f& scatter) {
  const Layout layout(rim.classes.size());
  Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(layout.count(), layout.count());
  Eigen::VectorXd load = Eigen::VectorXd::Zero(layout.count());
  std::vector<Term> terms;
  const auto compare = [&](int axis, cv::Point first, int gap) {
    const cv::Point second = first + gap * cv::Point(1 - axis, axis);
    if (!cv::Rect({}, rim.classes.size()).contains(second) || rim.classes(first) == rim.classes(second))
      return;
    const cv::Point middle = (first + second) / 2;
    terms.clear();
    correction_terms(rim, problem, layout, second, middle, [&](Term term) { terms.push_back(term); });
    correction_terms(rim, problem, layout, first, middle,
                     [&](Term term) { terms.push_back({term.unknown, -term.factor}); });
    // The picture's steps are far from independent, so each counts for little.
    const double weight =
        0.015F / (gap * std::sqrt(gap) * texture.along(axis)(middle) + scatter(first) + scatter(second));
    const double step = problem.picture(second) - problem.picture(first);
    for (const Term& a : terms) {
      load[a.unknown] -= weight * a.factor * step;
      for (const Term& b : terms) normal(a.unknown, b.unknown) += weight * a.factor * b.factor;
    }
  };
  // The pixels on the outline scatter so much that the ink's level is better judged by stepping over them.
  for_each_pair(rim.classes.size(), [&](int axis, cv::Point first, cv::Point /*next*/) {
    for (const int gap : {1, 3 + (first.x + first.y) % 4}) compare(axis, first, gap);
  });

  Eigen::VectorXd estimate = Eigen::VectorXd::Zero(layout.count());
  for (const double floor : {0.1F, 0.02F, 0.001F, 0.001F}) {
    Eigen::MatrixXd system = normal;
    add_prior(estimate, floor, system);
    estimate = system.llt().solve(load);
  }
  cv::Mat1f profile = cv::Mat1f::zeros(rim.classes.size());
  for_each_pixel(profile.size(), [&](cv::Point pixel) {
    correction_terms(rim, problem, layout, pixel, pixel, [&](Term term) {
      profile(pixel) += term.factor * static_cast<float>(estimate[term.unknown]);
    });
  });
  return profile;
}

}  // namespace revisage
