#include "core/training/face_model_builder.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/face/appearance.h"
#include "core/face/shape_fit.h"
#include "core/numeric/pca.h"
#include "core/training/chart_builder.h"
#include "core/training/ict_expressions.h"

namespace revisage {
namespace {

constexpr int frames_per_video = 25;
constexpr int most_textures = 3000;  // Each takes 400 kB, with its mirror image.
constexpr float most_texture_yaw = 0.4F;
constexpr float blend_shape_deviation = 0.2F;
constexpr float chart_mouth_opening = 0.12F;
constexpr float margin_weight = 0.3F;  // Or hair and background would take up the texture basis.

struct Sample {
  const TrainingFile* file;
  bool is_first;  ///< Of its file.
  Landmarks points;
  Landmarks shape;  ///< Without the pose.
  Pose pose;
};

std::vector<cv::Mat3b> frames_of(const TrainingFile& file, int most, const Task& task) {
  return read_frames(file, most, 3, 0, task);
}

std::vector<Sample> find_samples(const std::vector<TrainingFile>& files, Landmarker& landmarker,
                                 const Task& task) {
  std::vector<Sample> samples;
  for (int done = 0; const TrainingFile& file : files) {
    task.report({"Finding faces", done++, static_cast<int>(files.size())});
    if (file.is_held_out()) continue;
    for (bool is_first = true; const cv::Mat3b& picture : frames_of(file, frames_per_video, task)) {
      const auto points = main_face(landmarker, StoredFrame(wholly_known(picture)));
      if (!points) break;
      samples.push_back({&file, std::exchange(is_first, false), *points});
    }
  }
  if (samples.size() < 2) throw Error("the training folders show fewer than two faces");
  return samples;
}

Landmarks mean_shape_of(const std::vector<Sample>& samples) {
  cv::Mat1f sum = cv::Mat1f::zeros(1, 3 * landmark_count);
  for (const Sample& sample : samples) sum += as_row(sample.shape);
  const cv::Scalar centre = cv::mean(cv::Mat(sum).reshape(3));
  Landmarks mean = as_landmarks(sum);
  const float size = eye_distance(mean);
  for (cv::Point3f& point : mean)
    point = (point - cv::Point3f(cv::Point3d(centre[0], centre[1], centre[2]))) / size;
  return mean;
}

/// Generalised Procrustes analysis. Returns the mean, which is symmetric.
Landmarks align_samples(std::vector<Sample>& samples, std::vector<int>& mirror) {
  for (Sample& sample : samples)
    sample.shape = mapped(sample.points, crop_around(sample.points, 1).inverse());
  Landmarks mean;
  for (int round = 0; round < 3; ++round) {
    mean = mean_shape_of(samples);
    const cv::Point3f eyes = mean[landmark::right_eye_outer] - mean[landmark::left_eye_outer];
    mean = unposed(mean, {.angles = {std::atan2(-eyes.z, eyes.x), 0, std::atan2(eyes.y, eyes.x)}});
    mirror = mirror_map(mean);
    mean = as_landmarks(cv::Mat1f((as_row(mean) + as_row(reflected(mean, mirror))) / 2));
    for (Sample& sample : samples) {
      sample.pose = align(mean, sample.points, Observation().seen);
      sample.shape = unposed(sample.points, sample.pose);
    }
  }
  return mean;
}

/// The mean shape with its lips parted as the samples part theirs, so that teeth get room in the chart.
Landmarks with_open_mouth(const Landmarks& mean, const std::vector<Sample>& samples,
                          const std::vector<int>& mirror) {
  cv::Mat1f slope = cv::Mat1f::zeros(1, 3 * landmark_count);
  float variance = 1e-3F;
  for (const Sample& sample : samples) {
    const float opening = mouth_opening(sample.shape) - mouth_opening(mean);
    slope += (as_row(sample.shape) - as_row(mean)) * opening;
    variance += opening * opening;
  }
  slope = (slope + as_row(reflected(as_landmarks(slope), mirror))) / (2 * variance);
  return as_landmarks(cv::Mat1f(as_row(mean) + slope * (chart_mouth_opening - mouth_opening(mean))));
}

void learn_shapes(const std::vector<Sample>& samples, const cv::Mat1f& blend_shapes, FaceModel& model) {
  std::map<std::string, cv::Mat1f> people;
  for (const Sample& sample : samples) people[sample.file->person].push_back(as_row(sample.shape));
  cv::Mat1f identities;
  cv::Mat1f expressions = cv::Mat1f::zeros(1, model.mean_shape.cols);
  const auto add_with_twin = [&](cv::Mat1f& rows, const cv::Mat1f& offsets) {
    rows.push_back(offsets);
    rows.push_back(as_row(reflected(as_landmarks(offsets), model.chart.mirror)));
  };
  for (const cv::Mat1f& shapes : people | std::views::values) {
    cv::Mat1f usual;
    cv::reduce(shapes, usual, 0, cv::REDUCE_AVG);
    add_with_twin(identities, cv::Mat1f(usual - model.mean_shape));
    for (int row = 0; shapes.rows > 1 && row < shapes.rows; ++row)
      add_with_twin(expressions, cv::Mat1f(shapes.row(row) - usual));
  }
  if (!blend_shapes.empty()) {
    expressions.push_back(cv::Mat1f(blend_shapes * (blend_shape_deviation * std::sqrt(expressions.rows))));
  }
  model.identity = principal_components(identities, identity_count);
  model.expression = principal_components(expressions, expression_count);
}

std::vector<cv::Mat3f> frontal_textures(const std::vector<Sample>& samples, const UvMapping& mapping,
                                        const Task& task) {
  std::vector<cv::Mat3f> textures;
  const int stride =
      1 + static_cast<int>(std::ranges::count(samples, true, &Sample::is_first)) / most_textures;
  for (int done = 0, candidates = 0; const Sample& sample : samples) {
    task.report({"Unwrapping", done++, static_cast<int>(samples.size())});
    if (!sample.is_first || std::abs(sample.pose.angles[0]) > most_texture_yaw || candidates++ % stride != 0)
      continue;
    const StoredFrame frame(wholly_known(frames_of(*sample.file, 1, task).front()));
    textures.push_back(smooth_fill(mapping.unwrap(frame, sample.points).texture));
  }
  if (textures.empty()) throw Error("the training folders show no frontal face");
  return textures;
}

cv::Mat3f symmetric_mean(const std::vector<cv::Mat3f>& textures) {
  cv::Mat3f sum = cv::Mat3f::zeros(textures[0].size());
  for (const cv::Mat3f& texture : textures) sum += texture;
  return (sum + mirror_image(sum)) / (2.0 * textures.size());
}

void learn_textures(std::vector<cv::Mat3f> textures, const UvMapping& mapping, FaceModel& model) {
  model.mean_texture = symmetric_mean(textures);
  model.texture = cv::Mat1f::zeros(texture_count, static_cast<int>(3 * model.mean_texture.total()));
  const Appearance plain(model);
  for (cv::Mat3f& texture : textures) {
    FaceCoefficients coefficients;
    plain.fit_light(weighted(texture, cv::Mat1f::ones(texture.size())), coefficients);
    texture /= cv::Mat(cv::max(plain.shading(coefficients), 0.3 * coefficients.light(1, 0) + 0.01));
  }
  model.mean_texture = symmetric_mean(textures);

  const cv::Mat3f weights = map_pixels(
      [](float skin) { return cv::Vec3f::all(margin_weight + (1 - margin_weight) * skin); }, mapping.skin());
  cv::Mat1f rows;
  for (; !textures.empty(); textures.pop_back()) {
    const cv::Mat3f offset((textures.back() - model.mean_texture).mul(weights));
    for (const cv::Mat& image : {cv::Mat(offset), cv::Mat(mirror_image(offset))})
      rows.push_back(cv::Mat1f(image.reshape(1, 1)));
  }
  model.texture = principal_components(rows, texture_count);
  for (int row = 0; row < texture_count; ++row) model.texture.row(row) /= cv::Mat(weights).reshape(1, 1);
}

}  // namespace

FaceModel learn_face_model(const std::vector<TrainingFile>& files, const std::filesystem::path& ict_folder,
                           Landmarker& landmarker, const Task& task) {
  std::vector<Sample> samples = find_samples(files, landmarker, task);
  std::vector<int> mirror;
  const Landmarks mean = align_samples(samples, mirror);
  FaceModel model{.mean_shape = as_row(mean),
                  .chart = chart_of(with_open_mouth(mean, samples, mirror), mirror)};
  learn_shapes(samples, ict_folder.empty() ? cv::Mat1f() : registered_expressions(ict_folder, mean), model);
  const UvMapping mapping(model.chart, FaceModel::texture_side);
  learn_textures(frontal_textures(samples, mapping, task), mapping, model);
  return model;
}

}  // namespace revisage
