#include "tests/watermark/scenes.h"

#include <opencv2/imgproc.hpp>

namespace revisage::testing {

cv::Mat3f landscape(int frame, int speed, int seed) {
  cv::RNG random(seed);
  cv::Mat3f picture(scene_size, cv::Vec3f::all(0.42F));
  for (const auto& [cell, contrast] : {std::pair(60, 0.2), std::pair(17, 0.08), std::pair(4, 0.025)}) {
    cv::Mat3f noise(scene_size.height / cell + 2, 1000 / cell);
    random.fill(noise, cv::RNG::UNIFORM, -contrast, contrast);
    cv::Mat1f brightness(noise.size());
    random.fill(brightness, cv::RNG::UNIFORM, -contrast, contrast);
    cv::Mat3f layer;
    cv::cvtColor(brightness, layer, cv::COLOR_GRAY2RGB);
    cv::warpAffine(layer + noise * 0.4, layer, cv::Matx23d(cell, 0, -frame * speed, 0, cell, 0), scene_size,
                   cv::INTER_CUBIC, cv::BORDER_REFLECT);
    picture += layer;
  }
  return picture;
}

Scene with_overlay(Scene scene, const OverlayDesign& design, int frames) {
  return [scene = std::move(scene), overlay = DrawnOverlay(design, scene_size, frames)](int frame) {
    cv::Mat3f picture = scene(frame);
    cv::Mat3f boxed = picture(overlay.box(frame));
    overlay.draw(frame, boxed);
    return picture;
  };
}

std::shared_ptr<const Video> filmed(const std::filesystem::path& path, const Scene& scene, int frames,
                                    const char* options) {
  const auto draw = [&](int frame) {
    cv::Mat3b picture;
    scene(frame).convertTo(picture, CV_8U, 255);
    return picture;
  };
  return Video::open(
      write_clip(path, {.size = scene_size, .frames = frames, .draw = draw, .options = options}));
}

}  // namespace revisage::testing
