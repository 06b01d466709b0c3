#include "core/pipeline/remover.h"

namespace revisage {

struct Remover::State {
  RemovalJob job;
  Resources resources;
};

Remover::Remover(RemovalJob job, Resources resources)
    : state_(std::make_unique<State>(std::move(job), std::move(resources))) {}

Remover::~Remover() = default;

void Remover::analyse(FrameRange /*frames*/, const Task& task) const {
  task.throw_if_stopped();
}

bool Remover::is_analysed(int /*frame*/) const {
  return true;
}

std::vector<Patch> Remover::render(int frame, const VideoFrame& source, const Task& task) const {
  return render_provisional(frame, source, task);
}

std::vector<Patch> Remover::render_provisional(int frame, const VideoFrame& source, const Task& task) const {
  task.throw_if_stopped();
  std::vector<Patch> patches;
  for (const RemovalLayer& layer : state_->job.layers) {
    const Mask mask = layer.masks->at(frame);
    if (mask.empty()) continue;
    Patch patch{.area = (mask.bounds + cv::Size(16, 16) - cv::Point(8, 8)) & cv::Rect({}, source.size())};
    const cv::Mat1b hole = mask.within(patch.area);
    patch.colour = source.colour(patch.area);
    patch.colour.setTo(cv::mean(patch.colour, ~hole), hole);
    hole.convertTo(patch.opacity, CV_32F, 1.0 / 255);
    patch.source = hole & static_cast<int>(PixelSource::generated);
    patches.push_back(patch);
  }
  return patches;
}

std::vector<int> Remover::shot_cuts(FrameRange /*frames*/) const {
  return {};
}

FrameRange Remover::affected_by(FrameRange edited) {
  return edited;
}

}  // namespace revisage
