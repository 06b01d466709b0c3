#include "core/classical/paper_table.h"

#include <ctime>

#include <Eigen/Cholesky>
#include <opencv2/imgproc.hpp>
#include <opencv2/photo.hpp>

namespace revisage {
namespace {

constexpr FrontalView view = FrontalView::paper();

template <class Rule>
cv::Mat1b hole_where(Rule is_hidden) {
  cv::Mat1b hole(view.size());
  for (int y = 0; y < view.side; ++y) {
    for (int x = 0; x < view.side; ++x) hole(y, x) = is_hidden(x, y) ? 255 : 0;
  }
  return hole;
}

bool in_ellipse(int x, int y, cv::Point centre, cv::Size radii) {
  return std::hypot(static_cast<double>(x - centre.x) / radii.width,
                    static_cast<double>(y - centre.y) / radii.height) <= 1;
}

/// The chosen pixels' channels in every atom: one row for each atom.
Eigen::MatrixXf atoms_at(const Dictionary& dictionary, const std::vector<cv::Point>& pixels) {
  using Bytes = Eigen::Matrix<uchar, Eigen::Dynamic, 1>;
  Eigen::MatrixXf atoms(dictionary.count(), 3 * pixels.size());
  for (int index = 0; index < atoms.cols(); ++index) {
    atoms.col(index) =
        Eigen::Map<const Bytes>(dictionary.values_at(pixels[index / 3], index % 3), atoms.rows())
            .cast<float>() /
        255;
  }
  return atoms;
}

class GlobalFit {
 public:
  GlobalFit(const Dictionary& dictionary, const cv::Mat1b& hole) {
    cv::findNonZero(hole == 0, known_);
    cv::findNonZero(hole, hidden_);
    known_atoms_ = atoms_at(dictionary, known_);
    hidden_atoms_ = atoms_at(dictionary, hidden_);
    mean_ = known_atoms_.colwise().mean().transpose();
    known_atoms_.rowwise() -= mean_.transpose();
    Eigen::MatrixXf gram = Eigen::MatrixXf::Zero(dictionary.count(), dictionary.count());
    gram.selfadjointView<Eigen::Lower>().rankUpdate(known_atoms_);
    gram.diagonal().array() += ridge * gram.diagonal().mean();
    solver_.compute(gram);
  }

  cv::Mat3f operator()(const cv::Mat3f& face) const {
    Eigen::VectorXf target(mean_.size());
    for (int index = 0; index < target.size(); ++index) target[index] = face(known_[index / 3])[index % 3];
    Eigen::VectorXf weights = solver_.solve(known_atoms_ * (target - mean_));
    weights.array() += (1 - weights.sum()) / static_cast<float>(weights.size());
    const Eigen::VectorXf values = hidden_atoms_.transpose() * weights;
    cv::Mat3f result = face.clone();
    for (int index = 0; index < values.size(); ++index)
      result(hidden_[index / 3])[index % 3] = std::clamp(values[index], 0.F, 1.F);
    return result;
  }

 private:
  static constexpr float ridge = 0.2F;  // Of an atom's mean energy.

  std::vector<cv::Point> known_;
  std::vector<cv::Point> hidden_;
  Eigen::MatrixXf known_atoms_;
  Eigen::MatrixXf hidden_atoms_;
  Eigen::VectorXf mean_;
  Eigen::LLT<Eigen::MatrixXf> solver_;
};

}  // namespace

std::vector<NamedHole> paper_masks() {
  cv::RNG random(1);
  const auto balaclava = [](int x, int y) {
    return !in_ellipse(x, y, {13, 15}, {13, 9}) && !in_ellipse(x, y, {53, 15}, {13, 9}) &&
           !in_ellipse(x, y, {33, 57}, {20, 8});
  };
  return {{"eyes", hole_where([](int /*x*/, int y) { return y >= 8 && y <= 22; })},
          {"balaclava", hole_where(balaclava)},
          {"random", hole_where([&](int /*x*/, int /*y*/) { return random.uniform(0, 100) < 85; })},
          {"bars", hole_where([](int x, int /*y*/) { return (x + 12) % 16 < 8; })},
          {"chains", hole_where([](int x, int y) { return (x + y) % 16 < 3 || (x - y + 80) % 16 < 3; })},
          {"mouth", hole_where([](int x, int y) { return y >= 48 && x >= 10 && x <= 56; })}};
}

FaceInpainter lle_inpainter(const Dictionary& dictionary, const cv::Mat1b& hole,
                            const FaceLleOptions& options) {
  return [&dictionary, hole, options](const cv::Mat3f& face) {
    return fill_frontal_face(dictionary, masked(face, hole), hole, {}, options).fill.picture;
  };
}

FaceInpainter telea_inpainter(const cv::Mat1b& hole) {
  return [hole](const cv::Mat3f& face) {
    cv::Mat picture;
    face.convertTo(picture, CV_8U, 255);
    cv::inpaint(picture.clone(), hole, picture, 5, cv::INPAINT_TELEA);
    picture.convertTo(picture, CV_32F, 1.0 / 255);
    return cv::Mat3f(picture);
  };
}

FaceInpainter global_inpainter(const Dictionary& dictionary, const cv::Mat1b& hole) {
  return GlobalFit(dictionary, hole);
}

TableEntry measure(const FaceInpainter& inpaint, const cv::Mat1b& hole, const std::vector<cv::Mat3f>& faces,
                   const Task& task) {
  TableEntry entry;
  const auto count = static_cast<double>(faces.size());
  for (const cv::Mat3f& face : faces) {
    task.throw_if_stopped();
    cv::Mat3f hidden = face.clone();
    hidden.setTo(0, hole);
    const std::clock_t start = std::clock();
    const cv::Mat3f result = inpaint(hidden);
    entry.seconds += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / count;
    const double error = std::max(cv::norm(result, face, cv::NORM_L2SQR, hole) / 3, 1e-6);
    entry.psnr_in_hole += 10 * std::log10(cv::countNonZero(hole) / error) / count;
    entry.psnr_whole += 10 * std::log10(hole.size().area() / error) / count;
  }
  return entry;
}

}  // namespace revisage
