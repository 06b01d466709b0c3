#include "tests/pipeline/faces.h"

#include "core/training/training_set.h"
#include "tests/support/clips.h"

namespace revisage::testing {

Resources shipped_resources() {
  return {.data_folder = data_folder(), .device = Device::cpu};
}

std::filesystem::path sample(const char* name) {
  return data_folder() / "samples" / name;
}

const FaceKit& shipped_kit() {
  static const auto kit = load_face_kit(shipped_resources());
  return *kit;
}

const std::vector<cv::Mat3b>& talking_head() {
  static const std::vector<cv::Mat3b> frames = [] {
    std::vector<cv::Mat3b> pictures =
        read_frames({.path = sample("single_face.mp4"), .is_video = true}, 40, 1, 0, {});
    Landmarker landmarker(shipped_kit().landmark_files);
    const Affine crop =
        crop_around(main_face(landmarker, StoredFrame(wholly_known(pictures[0]))).value(), 224);
    for (cv::Mat3b& picture : pictures) {
      cv::Mat3b cropped;
      smooth_fill(view_of(StoredFrame(wholly_known(picture)), crop, {224, 224}))
          .convertTo(cropped, CV_8U, 255);
      picture = cropped;
    }
    return pictures;
  }();
  return frames;
}

}  // namespace revisage::testing
