#include "core/training/clip_source.h"

#include <array>

#include <opencv2/imgproc.hpp>

namespace revisage {
namespace {

constexpr int clip_length = 7;
constexpr double video_share = 0.4;
constexpr double relit_share = 0.5;
constexpr double faceless_share = 0.1;
constexpr std::array<double, 4> chance_by_tone{1, 1, 0.6, 0.4};
constexpr float like_yaw = 0.25F;

int skin_tone_of(const Portrait& portrait) {
  if (portrait.points.empty()) return 0;
  cv::Mat3f skin(1, 1, cv::Vec3f());
  constexpr std::array<int, 5> cheeks_and_brow{50, 280, 205, 425, 151};
  for (const int index : cheeks_and_brow)
    skin(0) += rgb(sample(portrait.picture, flat(portrait.points[index]))) / 5;
  cv::cvtColor(skin, skin, cv::COLOR_RGB2Lab);
  return skin(0)[0] < 52 ? 1 : skin(0)[0] < 68 ? 2 : 3;
}

float yaw_of(const Landmarks& points) {
  const cv::Point3f eyes = points[landmark::right_eye_outer] - points[landmark::left_eye_outer];
  return std::atan2(eyes.z, eyes.x);
}

/// A part of the picture away from its middle, where a face would be.
cv::Rect2f outskirts(cv::Size size, cv::RNG& random) {
  const float side = std::min(size.width, size.height) * random.uniform(0.25F, 0.4F);
  const float angle = random.uniform(0.0F, 6.3F);
  const cv::Point2f centre(size.width * (0.5F + 0.28F * std::cos(angle)),
                           size.height * (0.5F + 0.28F * std::sin(angle)));
  return {centre.x - side / 2, centre.y - side / 2, side, side};
}

}  // namespace

ClipSource::ClipSource(const FaceKit& kit, Landmarker& landmarker, const std::vector<TrainingFile>& files)
    : kit_(kit), landmarker_(landmarker) {
  for (const TrainingFile& file : files) (file.is_video ? videos_ : photos_).push_back(file);
}

Portrait ClipSource::portrait_of(const TrainingFile& photo, const Task& task) {
  Portrait portrait{wholly_known(read_frames(photo, 1, 1, 0, task).front())};
  if (!faces_.contains(photo.path))
    faces_[photo.path] = main_face(landmarker_, StoredFrame(portrait.picture)).value_or(Landmarks());
  portrait.points = faces_[photo.path];
  return portrait;
}

std::optional<DrawnClip> ClipSource::from_photo(int frames, cv::RNG& random, const Task& task) {
  const TrainingFile& file = photos_[random.uniform(0, static_cast<int>(photos_.size()))];
  std::vector<Portrait> portraits{portrait_of(file, task)};
  const Portrait first = portraits.front();
  DrawnClip drawn{
      .has_face = !first.points.empty(), .held_out = file.is_held_out(), .skin_tone = skin_tone_of(first)};
  if (random.uniform(0.0, 1.0) > chance_by_tone.at(drawn.skin_tone)) return std::nullopt;
  if (!drawn.has_face) {
    drawn.clip = {std::vector(frames, first.picture)};
    return drawn;
  }
  for (const TrainingFile& other : photos_) {
    if (frames == 1 || other.person != file.person || other.path == file.path) continue;
    Portrait portrait = portrait_of(other, task);
    if (portrait.points.empty() || portrait.picture.size() != first.picture.size()) continue;
    if (std::abs(yaw_of(portrait.points) - yaw_of(first.points)) < like_yaw)
      portraits.push_back(std::move(portrait));
  }
  if (random.uniform(0.0, 1.0) < relit_share) relight(kit_, portraits, random);
  drawn.clip = frames == 1 ? CleanClip{{portraits.front().picture}, bounds_of(first.points)}
                           : animate(kit_, portraits, frames, random);
  return drawn;
}

DrawnClip ClipSource::from_video(int frames, cv::RNG& random, const Task& task) {
  const TrainingFile& file = videos_[random.uniform(0, static_cast<int>(videos_.size()))];
  const int stride = random.uniform(2, 11);
  DrawnClip drawn{.held_out = file.is_held_out()};
  for (const cv::Mat3b& frame : read_frames(file, frames, stride, random.uniform(0.0, 1.0), task)) {
    drawn.clip.frames.push_back(wholly_known(frame));
  }
  if (const auto points = main_face(landmarker_, StoredFrame(drawn.clip.frames.front()))) {
    drawn.has_face = true;
    drawn.skin_tone = skin_tone_of({drawn.clip.frames.front(), *points});
    drawn.clip.subject = bounds_of(*points);
  }
  return drawn;
}

DrawnClip ClipSource::draw(bool still, cv::RNG& random, const Task& task) {
  const int frames = still ? 1 : clip_length;
  const bool filmed =
      photos_.empty() || (!videos_.empty() && random.uniform(0.0, 1.0) < (still ? 0.06 : video_share));
  std::optional<DrawnClip> drawn;
  while (!drawn) drawn = filmed ? from_video(frames, random, task) : from_photo(frames, random, task);
  if (!drawn->has_face || random.uniform(0.0, 1.0) < faceless_share) {
    drawn->clip.subject = outskirts(drawn->clip.frames.front().size(), random);
    drawn->has_face = false;
    drawn->skin_tone = 0;
  }
  drawn->clip = refilm(drawn->clip, random);
  return *drawn;
}

}  // namespace revisage
