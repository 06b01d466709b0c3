#include "core/training/self_examples.h"

#include "core/neural/network_input.h"
#include "core/training/hole_shapes.h"
#include "core/training/pack_builder.h"

namespace revisage {
namespace {

class FurtherHidden : public MaskedFrame {
 public:
  FurtherHidden(std::shared_ptr<const MaskedFrame> frame, cv::Mat1b hole)
      : frame_(std::move(frame)), hole_(std::move(hole)) {}

  cv::Size size() const override { return frame_->size(); }
  MaskedImage read(cv::Rect area, int shrink) const override {
    return faded(frame_->read(area, shrink), cv::Mat1f(resized(~hole_(area), area.size() / shrink)) / 255);
  }

 private:
  std::shared_ptr<const MaskedFrame> frame_;
  cv::Mat1b hole_;
};

}  // namespace

std::optional<nn::Example> self_example(const FaceKit& kit, Gathering gathering, cv::Rect hole,
                                        cv::RNG& random, const Task& task) {
  cv::Rect2f subject = expanded(hole, std::min(hole.width, hole.height) / 2);
  for (const FaceNotes& face : gathering.notes->faces) {
    if (overlap(bounds_of(face.fit.points), hole) > 0) subject = bounds_of(face.fit.points);
  }
  const std::shared_ptr<const MaskedFrame> truth = gathering.frame;
  const cv::Mat1b extra = random_holes(truth->size(), subject, 1, random).front();
  const std::vector<HoleWindow> windows = windows_around(extra, truth->bounds(), truth->size());
  if (windows.empty()) return std::nullopt;

  gathering.textures = nullptr;
  gathering.invent = nullptr;
  gathering.frame = std::make_shared<FurtherHidden>(truth, extra);
  if (random.uniform(0, 4) > 0) {  // Mostly a hole that never moves, since that is where the networks matter.
    gathering.load = [load = gathering.load, extra](const Candidate& candidate) {
      return std::make_shared<FurtherHidden>(load(candidate), extra);
    };
  }
  return training_example(
      kit, gather_evidence(kit, gathering, training_window(windows.front(), random), task), *truth);
}

}  // namespace revisage
