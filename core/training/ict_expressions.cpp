#include "core/training/ict_expressions.h"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include "core/base/atomic_file.h"
#include "core/face/shape_fit.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;

/// The mesh's landmarks that are the usual 68.
constexpr std::array<int, 68> common_landmarks{
    127, 234, 93,  58,  172, 136, 149, 148, 152, 377, 378, 365, 397, 288, 323, 454, 356,
    70,  63,  105, 66,  107, 336, 296, 334, 293, 300, 168, 197, 5,   4,   75,  97,  2,
    326, 305, 33,  160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380, 61,  39,  37,
    0,   267, 269, 291, 405, 314, 17,  84,  181, 78,  82,  13,  312, 308, 317, 14,  87};
constexpr float jaw_opening = 0.3F;  // Parts the lips, so that no landmark settles on the wrong one.

/// One shape a row, with y down and z away.
cv::Mat1f read_shapes(const fs::path& path, int depth, int count) {
  std::string bytes = read_file(path);
  const std::size_t vertex_bytes = std::size_t{3} * CV_ELEM_SIZE(depth) * count;
  if (bytes.empty() || count == 0 || bytes.size() % vertex_bytes != 0)
    throw Error(path, "has the wrong length");
  cv::Mat shapes;
  cv::Mat(count, static_cast<int>(bytes.size() / vertex_bytes), CV_MAKETYPE(depth, 3), bytes.data())
      .convertTo(shapes, CV_32F);
  cv::multiply(shapes, cv::Scalar(1, -1, -1), shapes);
  return shapes.reshape(1);
}

/// Moves `points` by the smoothest field that takes each of `from` to its `to`.
Landmarks bent(Landmarks points, const Landmarks& from, const Landmarks& to) {
  const auto distances = [&](const Landmarks& rows) {
    cv::Mat1f result(static_cast<int>(rows.size()), static_cast<int>(from.size()));
    result.forEach([&](float& value, const int* at) {
      value = static_cast<float>(cv::norm(rows[at[0]] - from[at[1]]));
    });
    return result;
  };
  const auto columns = [](const Landmarks& shape) { return cv::Mat1f(cv::Mat(shape).reshape(1)); };
  cv::Mat1f strengths;
  cv::solve(distances(from), columns(to) - columns(from), strengths, cv::DECOMP_SVD);
  columns(points) += distances(points) * strengths;
  return points;
}

}  // namespace

cv::Mat1f registered_expressions(const fs::path& folder, const Landmarks& mean_shape) {
  const fs::path topology_path = folder / "topology.json";
  std::vector<std::string> names;
  std::array<std::size_t, common_landmarks.size()> anchors{};
  try {
    const auto topology = nlohmann::json::parse(read_file(topology_path));
    topology.at("expressions").get_to(names);
    topology.at("landmarks68").get_to(anchors);
  } catch (const nlohmann::json::exception& error) {
    throw Error(topology_path, error.what());
  }
  const cv::Mat1f neutral = read_shapes(folder / "neutral.f32", CV_32F, 1);
  const cv::Mat1f offsets = read_shapes(folder / "expression.f16", CV_16F, static_cast<int>(names.size()));
  const auto jaw = static_cast<int>(std::ranges::find(names, "jawOpen") - names.begin());
  if (jaw == offsets.rows || offsets.cols != neutral.cols ||
      std::cmp_greater_equal(std::ranges::max(anchors), neutral.cols / 3)) {
    throw Error(topology_path, "does not describe the shapes beside it");
  }

  Landmarks surface = as_landmarks(cv::Mat1f(neutral + jaw_opening * offsets.row(jaw)));
  Landmarks ours;
  Landmarks theirs;
  for (std::size_t index = 0; index < anchors.size(); ++index) {
    ours.push_back(mean_shape[common_landmarks[index]]);
    theirs.push_back(surface[anchors[index]]);
  }
  const float depth_before = theirs[0].z;
  const Pose pose = align(ours, theirs, std::vector<float>(ours.size(), 1));
  for (cv::Point3f& point : surface) point.z += theirs[0].z - depth_before;
  surface = unposed(surface, pose);
  const Landmarks targets = bent(mean_shape, ours, unposed(theirs, pose));

  const cv::Matx33f to_ours = pose.rotation().t() * (1 / pose.scale);
  const cv::Mat3f their_offsets = cv::Mat(offsets).reshape(3);
  cv::Mat3f result(offsets.rows, landmark_count);
  for (int index = 0; index < landmark_count; ++index) {
    const auto nearest = std::ranges::min_element(
        surface, {}, [&](const cv::Point3f& point) { return cv::norm(point - targets[index]); });
    for (int row = 0; row < result.rows; ++row) {
      result(row, index) = to_ours * their_offsets(row, static_cast<int>(nearest - surface.begin()));
    }
  }
  return cv::Mat(result).reshape(1);
}

}  // namespace revisage
