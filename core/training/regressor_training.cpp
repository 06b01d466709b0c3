#include "core/training/regressor_training.h"

#include <algorithm>

#include "core/face/face_tracker.h"
#include "core/image/stored_mat.h"
#include "core/nn_interface/library.h"
#include "core/training/hole_shapes.h"

namespace revisage {
namespace {

using Numbers = cv::Vec<float, nn::Regressor::outputs>;
const cv::Size crop_size(nn::face::side, nn::face::side);
constexpr int kept_side = 160;
constexpr float usual_scale = 0.37F * nn::face::side;

struct FittedFace {
  cv::Mat3b picture;
  FaceFit fit;
};

/// The regressor's targets are the coefficients, less `usual`, over `spread`.
struct Scaling {
  Numbers usual;
  Numbers spread;
};

Numbers numbers_of(const FaceCoefficients& coefficients) {
  return Numbers(reinterpret_cast<const float*>(&coefficients));
}

FaceCoefficients coefficients_of(const Numbers& numbers) {
  FaceCoefficients coefficients;
  std::ranges::copy(numbers.val, reinterpret_cast<float*>(&coefficients));
  return coefficients;
}

const Scaling& scaling() {
  static const Scaling value = [] {
    const float middle = nn::face::side / 2.0F;
    FaceCoefficients usual{.pose = {.position = {middle, middle}, .scale = usual_scale}};
    for (int channel = 0; channel < 3; ++channel) usual.light(channel, 0) = 1;
    FaceCoefficients spread = coefficients_of(Numbers::all(1));
    spread.light *= 0.3F;
    spread.pose = {cv::Vec3f::all(0.2F), {4, 4}, 3};
    return Scaling{numbers_of(usual), numbers_of(spread)};
  }();
  return value;
}

Landmarks points_of(const FaceKit& kit, const Numbers& targets) {
  const FaceCoefficients coefficients = coefficients_of(targets.mul(scaling().spread) + scaling().usual);
  return posed(shape_of(kit.model, coefficients), coefficients.pose);
}

/// How far each target moves the landmarks, squared; those that move none count a little.
Numbers importance_of(const FaceKit& kit) {
  const cv::Mat1f rest = as_row(points_of(kit, {}));
  Numbers importance;
  for (int index = 0; index < Numbers::channels; ++index) {
    Numbers one;
    one[index] = 1;
    importance[index] =
        static_cast<float>(cv::norm(as_row(points_of(kit, one)), rest, cv::NORM_L2SQR)) / landmark_count +
        0.002F;
  }
  return importance;
}

std::vector<FittedFace> fitted_faces(const FaceKit& kit, const std::vector<TrainingFile>& files,
                                     bool held_out, const Task& task) {
  Landmarker landmarker(kit.landmark_files);
  std::vector<FittedFace> faces;
  for (int done = 0; const TrainingFile& file : files) {
    task.report({"Fitting faces", done++, static_cast<int>(files.size())});
    if (file.is_held_out() != held_out) continue;
    const StoredFrame photo(wholly_known(read_frames(file, 1, 1, 0.5, task).front()));
    const auto points = main_face(landmarker, photo);
    if (!points) continue;
    const cv::Size size(kept_side, kept_side);
    const Affine photo_from_kept =
        crop_around(*points, kept_side * 5 / 6) * Affine{.offset = cv::Point2f(-1, -1) * (kept_side / 12.0F)};
    const MaskedImage kept = view_of(photo, photo_from_kept, size);
    FittedFace face{{}, fit_shape(kit.model, {mapped(*points, photo_from_kept.inverse())}, {}, true)};
    kit.appearance.fit_texture_and_light(kit.uv.unwrap(StoredFrame(kept), face.fit.points).texture,
                                         face.fit.coefficients);
    smooth_fill(kept).convertTo(face.picture, CV_8U, 255);
    faces.push_back(std::move(face));
  }
  if (faces.empty())
    throw Error(held_out ? "the folders show no held-out face" : "the folders show no face to train on");
  return faces;
}

nn::Example masked_example(const FittedFace& face, cv::RNG& random) {
  const auto noise = [&](double deviation) { return static_cast<float>(random.gaussian(deviation)); };
  const float across = noise(3);
  const float down = noise(3);
  const float zoom = std::exp(noise(0.05));
  const float turn = noise(0.08);
  const cv::Point2f centre(nn::face::side / 2.0F + across, nn::face::side / 2.0F + down);
  const Affine kept_from_crop =
      crop_around(face.fit.points, nn::face::side) * Affine::around(centre, zoom, turn, crop_size);
  Landmarks points = mapped(face.fit.points, kept_from_crop.inverse());
  const cv::Mat1b hole = random_holes(crop_size, bounds_of(points), 1, random).front();
  const MaskedImage crop = faded(view_of(StoredFrame(wholly_known(face.picture)), kept_from_crop, crop_size),
                                 cv::Mat1f(~hole / 255));

  FaceCoefficients coefficients = face.fit.coefficients;
  coefficients.pose = align(unposed(face.fit.points, coefficients.pose), points, Observation().seen);
  const auto targets = (numbers_of(coefficients) - scaling().usual).div(scaling().spread);
  return {
      .tensors = {{nn::face::crop, to_stored(crop)}, {nn::face::coefficients, to_stored(cv::Mat(targets))}}};
}

}  // namespace

nn::SharedRegressor train_regressor(const FaceKit& kit, const std::vector<TrainingFile>& files,
                                    const nn::RegressorTraining& options, const Task& task) {
  const std::vector<FittedFace> faces = fitted_faces(kit, files, false, task);
  const auto draw = [&](std::uint64_t number) {
    cv::RNG random(number);
    return masked_example(faces[number % faces.size()], random);
  };
  return nn::library().train_regressor(options, {draw, std::to_array(importance_of(kit).val)}, task);
}

LandmarkErrors compare_with_fit(const FaceKit& kit, const std::vector<TrainingFile>& files,
                                const nn::Regressor& regressor, const Task& task) {
  Landmarker landmarker(kit.landmark_files);
  cv::RNG random(1);
  LandmarkErrors errors;
  for (const auto& [picture, truth] : fitted_faces(kit, files, true, task)) {
    const cv::Mat1b hole = random_holes(picture.size(), bounds_of(truth.points), 1, random).front();
    StoredFootage footage;
    footage.add(faded(wholly_known(picture), cv::Mat1f(~hole / 255)));
    const auto tracks =
        track_faces(kit, landmarker, footage, {0, 0}, {}, {{.face = bounds_of(truth.points)}}, task);
    const Landmarks& fitted = tracks.front().at(0).points;
    const Affine kept_from_crop = crop_around(fitted, nn::face::side);
    const nn::Example example{.tensors = {{nn::face::crop, to_stored(view_of(*footage.frame(0, task),
                                                                             kept_from_crop, crop_size))}}};
    const Landmarks regressed =
        mapped(points_of(kit, Numbers(regressor.predict(example).data())), kept_from_crop);

    cv::Vec4d sums;
    for (int index = 0; index < landmark_count; ++index) {
      const cv::Point3f& point = truth.points[index];
      if (!cv::Rect({}, hole.size()).contains(flat(point)) || !hole(cv::Point(flat(point)))) continue;
      const cv::Point2f by_fit = flat(fitted[index] - point);
      const cv::Point2f by_regressor = flat(regressed[index] - point);
      sums += cv::Vec4d(cv::norm(by_fit), cv::norm(by_regressor), cv::norm(by_fit + by_regressor) / 2,
                        eye_distance(truth.points));
    }
    if (sums[3] == 0) continue;
    ++errors.faces;
    for (int index = 0; double* mean : {&errors.fit, &errors.regressor, &errors.averaged})
      *mean += (sums[index++] / sums[3] - *mean) / errors.faces;
  }
  return errors;
}

}  // namespace revisage
