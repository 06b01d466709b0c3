#include "core/face/landmarker.h"

#include <algorithm>
#include <mutex>

#include <opencv2/dnn.hpp>

#include "core/base/atomic_file.h"

namespace revisage {
namespace {

constexpr int tile_side = 128;
constexpr int most_tiles_per_scale = 16;
constexpr int anchor_count = 896;
constexpr int anchor_values = 16;
constexpr float least_detection_logit =
    -0.8F;  // Low, for half-hidden faces; the mesh network has the last word.
constexpr float least_presence = 0.7F;
constexpr float smallest_tile = 100;

struct Detection {
  cv::Rect2f box;
  float angle = 0;
  float logit = 0;
};

cv::dnn::Net load_network(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  // OpenCV's importer fills a static table of operators with no lock of its own.
  static std::mutex importer;
  const std::scoped_lock lock(importer);
  try {
    return cv::dnn::readNetFromTFLite(bytes.data(), bytes.size());
  } catch (const cv::Exception&) {
    throw Error(path, "damaged, or not a TensorFlow Lite model");
  }
}

/// The network's two outputs, the smaller one first.
std::vector<cv::Mat> run(cv::dnn::Net& network, const cv::Mat3f& picture, std::size_t first_size) {
  network.setInput(cv::dnn::blobFromImage(picture));
  std::vector<cv::Mat> outputs;
  network.forward(outputs, network.getUnconnectedOutLayersNames());
  std::ranges::sort(outputs, {}, [](const cv::Mat& output) { return output.total(); });
  if (outputs.size() != 2 || outputs[0].total() != first_size)
    throw Error("a face landmark model is of another kind");
  return outputs;
}

/// Anchors lie twice on a 16x16 grid, then six times on an 8x8 one.
cv::Point2f anchor_position(int anchor) {
  const int side = anchor < 512 ? 16 : 8;
  const int cell = anchor < 512 ? anchor / 2 : (anchor - 512) / 6;
  const cv::Point2f place = cv::Point(cell % side, cell / side);
  return (place + cv::Point2f(0.5F, 0.5F)) * (static_cast<float>(tile_side) / side);
}

void detect_in_tile(cv::dnn::Net& detector, const MaskedFrame& frame, cv::Rect2f tile,
                    std::vector<Detection>& found) {
  const Affine frame_from_tile = Affine::onto(tile, {tile_side, tile_side});
  const cv::Mat3f picture = smooth_fill(view_of(frame, frame_from_tile, {tile_side, tile_side}));
  const auto outputs = run(detector, cv::Mat3f(picture * 2 - cv::Scalar::all(1)), anchor_count);
  for (int anchor = 0; anchor < anchor_count; ++anchor) {
    const float logit = outputs[0].ptr<float>()[anchor];
    if (logit < least_detection_logit) continue;
    const float* values = outputs[1].ptr<float>() + anchor * anchor_values;  // Box, then the two eyes.
    const cv::Point2f centre = frame_from_tile(anchor_position(anchor) + cv::Point2f(values[0], values[1]));
    const float side = std::max(values[2], values[3]) * frame_from_tile.scale();
    found.push_back({{centre.x - side / 2, centre.y - side / 2, side, side},
                     std::atan2(values[7] - values[5], values[6] - values[4]),
                     logit});
  }
}

/// Overlapping squares of `side` that hold any face, up to 40% of that size, which reaches into `near`.
std::vector<cv::Rect2f> tiles_around(cv::Rect near, float side, cv::Rect frame) {
  const cv::Rect2f area = expanded(near, static_cast<int>(0.35F * side)) & frame;
  const auto starts = [&](float from, float length) {
    const int count = 1 + static_cast<int>(std::ceil(std::max(0.0F, length - side) / (0.6F * side)));
    std::vector<float> result(count, from + (length - side) / 2);
    for (int i = 0; count > 1 && i < count; ++i) result[i] = from + (length - side) * i / (count - 1);
    return result;
  };
  std::vector<cv::Rect2f> tiles;
  for (const float y : starts(area.y, area.height)) {
    for (const float x : starts(area.x, area.width)) tiles.emplace_back(x, y, side, side);
  }
  return tiles;
}

}  // namespace

struct Landmarker::Networks {
  cv::dnn::Net detector;
  cv::dnn::Net mesh;
};

Landmarker::Landmarker(const LandmarkFiles& files)
    : networks_(std::make_unique<Networks>(load_network(files.detector), load_network(files.mesh))) {}

Landmarker::~Landmarker() = default;

std::vector<Sighting> Landmarker::find_faces(const MaskedFrame& frame, cv::Rect near, int scales) {
  std::vector<Detection> detections;
  for (int scale = 0; scale < scales; ++scale) {
    const auto side =
        static_cast<float>(1.25 * std::min(frame.size().width, frame.size().height) / std::pow(2.5, scale));
    if (scale > 0 && side < smallest_tile) break;
    const auto tiles = tiles_around(near, side, frame.bounds());
    if (scale > 0 && tiles.size() > most_tiles_per_scale) break;
    for (const cv::Rect2f& tile : tiles) detect_in_tile(networks_->detector, frame, tile, detections);
  }
  std::ranges::stable_sort(detections, std::greater(), &Detection::logit);

  std::vector<Sighting> faces;
  std::vector<cv::Rect2f> taken;
  const auto is_taken = [&](const cv::Rect2f& box) {
    return std::ranges::any_of(taken, [&](const cv::Rect2f& other) {
      return (box & other).area() > 0.5F * std::min(box.area(), other.area());
    });
  };
  for (const auto& [box, angle, logit] : detections) {
    if (is_taken(box) || (expanded(box, static_cast<int>(box.width / 2)) & near).empty()) continue;
    Sighting face = settle(frame, Affine::around((box.tl() + box.br()) / 2, 1.5F * box.width / crop_side,
                                                 angle, {crop_side, crop_side}));
    const bool accepted = face.presence >= least_presence && !is_taken(bounds_of(face.points));
    taken.push_back(box);
    if (accepted) faces.push_back(std::move(face));
  }
  return faces;
}

Sighting Landmarker::settle(const MaskedFrame& frame, const Affine& frame_from_crop) {
  const auto pass = [&](const Affine& map) {
    return locate(smooth_fill(view_of(frame, map, {crop_side, crop_side})), map);
  };
  return pass(crop_around(pass(frame_from_crop).points, crop_side));
}

Sighting Landmarker::locate(const cv::Mat3f& crop, const Affine& frame_from_crop) {
  const auto outputs = run(networks_->mesh, crop, 1);
  CV_Assert(outputs[1].total() == std::size_t{3} * landmark_count);
  const auto* points = reinterpret_cast<const cv::Point3f*>(outputs[1].data);
  const Affine crop_from_output{.offset = {-0.5F, -0.5F}};
  return {mapped({points, points + landmark_count}, frame_from_crop * crop_from_output),
          1 / (1 + std::exp(-*outputs[0].ptr<float>()))};
}

std::optional<Landmarks> main_face(Landmarker& landmarker, const MaskedFrame& photo) {
  for (const int scales : {1, 3}) {
    const auto faces = landmarker.find_faces(photo, photo.bounds(), scales);
    if (faces.empty()) continue;
    return std::ranges::max(faces, {}, [](const Sighting& face) { return eye_distance(face.points); }).points;
  }
  return std::nullopt;
}

}  // namespace revisage
