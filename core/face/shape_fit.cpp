#include "core/face/shape_fit.h"

#include <numeric>

#include <Eigen/Cholesky>

#include "core/numeric/eigen_view.h"

namespace revisage {
namespace {

// Landmarks' errors go together, so each counts as far less certain than it is on its own.
constexpr float landmark_noise = 0.09F;  // Eye distances.
constexpr float hidden_weight = 0.005F;
constexpr float own_residual_share = 0.5F;  // The rest of what the model misses in one frame is noise.
constexpr float expression_stiffness = 2;   // The precision of a coefficient's change from frame to frame.
constexpr float jitter = 0.01F;             // Eye distances of motion that are taken for noise.

using Solver = Eigen::LLT<Eigen::MatrixXf>;

std::vector<float> weights_of(const Observation& observation) {
  std::vector<float> weights = observation.seen;
  for (float& weight : weights) weight = (hidden_weight + weight) / (landmark_noise * landmark_noise);
  return weights;
}

Eigen::VectorXf per_coordinate(std::span<const float> weights) {
  return Eigen::Map<const Eigen::RowVectorXf>(weights.data(), landmark_count).replicate(3, 1).reshaped();
}

/// B W B' + prior * I, factored.
Solver normal_matrix(const cv::Mat1f& basis, const Eigen::VectorXf& weights, float prior) {
  const RowMatrix scaled = as_matrix(basis) * weights.cwiseSqrt().asDiagonal();
  Eigen::MatrixXf normal = Eigen::MatrixXf::Identity(basis.rows, basis.rows) * prior;
  normal.selfadjointView<Eigen::Lower>().rankUpdate(scaled);
  return Solver(normal);
}

/// One frame's part of a fit.
struct FrameProblem {
  explicit FrameProblem(Observation source)
      : observation(std::move(source)),
        weights(weights_of(observation)),
        precision(per_coordinate(weights)) {}

  /// Refits the pose, and returns what the model then misses, in its own coordinates.
  Eigen::VectorXf realign(const FaceModel& model) {
    const Landmarks shape = shape_of(model, coefficients);
    coefficients.pose = align(shape, observation.points, weights);
    return as_vector(as_row(unposed(observation.points, coefficients.pose))) - as_vector(as_row(shape));
  }

  Observation observation;
  std::vector<float> weights;
  Eigen::VectorXf precision;
  FaceCoefficients coefficients;
};

template <int Count>
Eigen::Map<Eigen::Vector<float, Count>> view(cv::Vec<float, Count>& values) {
  return Eigen::Map<Eigen::Vector<float, Count>>(values.val);
}

/// Identity and expression together, since either can explain much of the other.
void step_both(const FaceModel& model, std::span<FrameProblem> frames) {
  Eigen::VectorXf weights = Eigen::VectorXf::Zero(3 * landmark_count);
  Eigen::VectorXf pull = weights;
  Eigen::VectorXf now = Eigen::VectorXf::Zero(identity_count + expression_count);
  for (FrameProblem& frame : frames) {
    pull += frame.precision.cwiseProduct(frame.realign(model));
    weights += frame.precision;
    now.tail(expression_count) += view(frame.coefficients.expression) / frames.size();
  }
  now.head(identity_count) = view(frames[0].coefficients.identity);
  cv::Mat1f basis;
  cv::vconcat(model.identity, model.expression, basis);
  // Frames of one face repeat each other's errors, so they count for little more than one.
  const float share = std::min(3.0F, static_cast<float>(frames.size())) / frames.size();
  const Eigen::VectorXf step =
      normal_matrix(basis, weights * share, 1).solve(as_matrix(basis) * pull * share - now);
  for (FrameProblem& frame : frames) {
    view(frame.coefficients.identity) += step.head(identity_count);
    view(frame.coefficients.expression) += step.tail(expression_count);
  }
}

/// `pull` is the sum of the neighbouring frames' expressions, less this one's for each, times the stiffness.
void step_expression(const FaceModel& model, const Solver& solver, const Eigen::VectorXf& pull,
                     FrameProblem& frame) {
  const Eigen::VectorXf missed = frame.precision.cwiseProduct(frame.realign(model));
  auto expression = view(frame.coefficients.expression);
  expression += solver.solve(as_matrix(model.expression) * missed - expression + pull);
}

/// What the model misses of this face wherever it is in sight.
Eigen::VectorXf usual_residual(const FaceModel& model, std::span<FrameProblem> frames) {
  Eigen::VectorXf sum = Eigen::VectorXf::Zero(3 * landmark_count);
  Eigen::VectorXf total = Eigen::VectorXf::Constant(3 * landmark_count, 0.3F);
  for (FrameProblem& frame : frames) {
    const Eigen::VectorXf seen = per_coordinate(frame.observation.seen).cwiseMin(1);
    sum += seen.cwiseProduct(frame.realign(model));
    total += seen;
  }
  return sum.cwiseQuotient(total);
}

FaceFit finished(const FaceModel& model, const Eigen::VectorXf& residual, FrameProblem& frame) {
  const Eigen::VectorXf misfit = frame.realign(model);
  const cv::Mat1f shape = as_row(shape_of(model, frame.coefficients));
  as_vector(shape) += residual;
  const auto& [points, seen] = frame.observation;
  FaceFit fit{frame.coefficients, posed(as_landmarks(shape), frame.coefficients.pose)};
  float squares = 0;
  float total = 1e-3F;
  for (int index = 0; index < landmark_count; ++index) {
    const float trust = std::min(seen[index], 1.0F);
    const cv::Point3f missed = points[index] - fit.points[index];
    fit.points[index] += missed * (seen[index] > 1 ? 1 : trust * own_residual_share);
    squares += trust * misfit.segment<2>(3 * index).squaredNorm();
    total += trust;
  }
  fit.error = std::sqrt(squares / total);
  fit.hidden = std::max(0.0F, 1 - total / landmark_count);
  return fit;
}

/// Moves each point towards the line between its neighbours in time, unless it really moves.
void steady(std::vector<FaceFit>& fits, std::span<const FrameProblem> frames) {
  const std::vector<FaceFit> raw = fits;
  for (std::size_t frame = 1; frame + 1 < fits.size(); ++frame) {
    const float tolerance = jitter * raw[frame].coefficients.pose.scale;
    for (int index = 0; index < landmark_count; ++index) {
      if (frames[frame].observation.seen[index] > 1) continue;
      const cv::Point3f bend =
          (raw[frame - 1].points[index] + raw[frame + 1].points[index]) / 2 - raw[frame].points[index];
      fits[frame].points[index] += bend * (0.6F / (1 + flat(bend).dot(flat(bend)) / (tolerance * tolerance)));
    }
  }
}

}  // namespace

Pose align(const Landmarks& shape, Landmarks& points, std::span<const float> weights) {
  const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
  cv::Point3f shape_centre;
  cv::Point3f centre;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    shape_centre += shape[i] * (weights[i] / total);
    centre += points[i] * (weights[i] / total);
  }
  cv::Matx33f covariance;
  float spread = 0;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const cv::Vec3f from = shape[i] - shape_centre;
    covariance += cv::Vec3f(points[i] - centre) * from.t() * weights[i];
    spread += weights[i] * from.dot(from);
  }
  cv::Matx31f strengths;
  cv::Matx33f u;
  cv::Matx33f vt;
  cv::SVD::compute(covariance, strengths, u, vt);
  const cv::Vec3f signs(1, 1, cv::determinant(u * vt) < 0 ? -1 : 1);
  const cv::Matx33f r = u * cv::Matx33f::diag(signs) * vt;
  const float scale = std::max(strengths.dot(signs) / spread, 1e-3F);
  const cv::Point3f position = centre - r * shape_centre * scale;
  for (cv::Point3f& point : points) point.z -= position.z;
  return {{std::asin(std::clamp(-r(2, 0), -1.0F, 1.0F)), std::atan2(r(2, 1), r(2, 2)),
           std::atan2(r(1, 0), r(0, 0))},
          flat(position),
          scale};
}

FaceFit fit_shape(const FaceModel& model, Observation observation, const FaceCoefficients& start,
                  bool fit_identity) {
  FrameProblem frame(std::move(observation));
  frame.coefficients = start;
  if (fit_identity) step_both(model, {&frame, 1});
  const Solver solver = normal_matrix(model.expression, frame.precision, 1);
  for (int round = 0; round < 2; ++round)
    step_expression(model, solver, Eigen::VectorXf::Zero(expression_count), frame);
  return finished(model, Eigen::VectorXf::Zero(3 * landmark_count), frame);
}

std::vector<FaceFit> fit_track(const FaceModel& model, std::vector<Observation> observations) {
  const int count = static_cast<int>(observations.size());
  std::vector<FrameProblem> frames;
  std::vector<Solver> solvers;
  for (int index = 0; index < count; ++index) {
    const int neighbours = static_cast<int>(index > 0) + static_cast<int>(index + 1 < count);
    frames.emplace_back(std::move(observations[index]));
    solvers.push_back(
        normal_matrix(model.expression, frames.back().precision, 1 + neighbours * expression_stiffness));
  }
  for (int round = 0; round < 6; ++round) {
    if (round % 2 == 0) step_both(model, frames);
    for (int step = 0; step < count; ++step) {
      const int index = round % 2 == 0 ? step : count - 1 - step;
      Eigen::VectorXf pull = Eigen::VectorXf::Zero(expression_count);
      for (const int other : {index - 1, index + 1}) {
        if (other < 0 || other >= count) continue;
        pull += view(frames[other].coefficients.expression) - view(frames[index].coefficients.expression);
      }
      step_expression(model, solvers[index], pull * expression_stiffness, frames[index]);
    }
  }
  std::vector<FaceFit> fits;
  fits.reserve(count);
  const Eigen::VectorXf residual = usual_residual(model, frames);
  for (FrameProblem& frame : frames) fits.push_back(finished(model, residual, frame));
  steady(fits, frames);
  return fits;
}

}  // namespace revisage
