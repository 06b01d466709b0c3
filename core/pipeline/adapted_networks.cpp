#include "core/pipeline/adapted_networks.h"

#include <algorithm>
#include <utility>

#include "core/image/cores.h"
#include "core/nn_interface/library.h"
#include "core/pipeline/models.h"
#include "core/training/self_examples.h"

namespace revisage {
namespace {

constexpr int adaptation_version = 2;
constexpr int stretch_length = 4 * chunk_length;
constexpr int example_count = 80;
constexpr int step_count = 40;
constexpr int example_references = 6;

}  // namespace

AdaptedNetworks::AdaptedNetworks(const RemovalJob& job, Resources resources, const ClipNotes& notes,
                                 const LayerReferences& references)
    : job_(job),
      resources_(std::move(resources)),
      notes_(notes),
      references_(references),
      cache_(resources_.cache_folder) {}

FrameRange AdaptedNetworks::stretch_of(int frame) {
  const int first = frame / stretch_length * stretch_length;
  return {first, first + stretch_length - 1};
}

Hash AdaptedNetworks::key_of(FrameRange stretch) const {
  Hash key;
  key.add("networks").add(adaptation_version).add(stretch.first).add(resources_.device);
  const FrameRange chunks = notes_.chunks_around(stretch);
  for (int chunk = chunks.first; chunk <= chunks.last; ++chunk) key.add(notes_.key_of(chunk).value());
  for (const RemovalLayer& layer : job_.layers) key.add(layer.method);
  return key;
}

nn::SharedInpainter AdaptedNetworks::adapt(FrameRange stretch, const Task& task) const {
  std::vector<std::pair<int, const RemovalLayer*>> masked;
  for (int frame = stretch.first; frame <= std::min(stretch.last, job_.video->frame_count() - 1); ++frame) {
    for (const RemovalLayer& layer : job_.layers) {
      if (layer.method != Method::classical && layer.masks->fingerprint(frame) != 0)
        masked.emplace_back(frame, &layer);
    }
  }
  const auto kit = load_face_kit(resources_);
  cv::RNG random(1);
  std::vector<nn::Example> examples;
  for (int index = 0; index < example_count && !masked.empty(); ++index) {
    const auto [frame, layer] = masked[index * masked.size() / example_count];
    const cv::Rect hole = layer->masks->at(frame).bounds;
    if (hole.empty()) continue;
    NotesInReach reach = notes_.around(frame, task);
    const RemovalLayer plain{.masks = layer->masks};  // Pinning a reference then needs no new adaptation.
    Gathering gathering = references_.gathering_for(plain, frame, reach, task);
    gathering.reference_count = example_references;
    if (auto example = self_example(*kit, std::move(gathering), hole, random, task))
      examples.push_back(std::move(*example));
  }
  return load_inpainter(resources_)->adapted(examples, step_count, task);
}

nn::SharedInpainter AdaptedNetworks::at(int frame, const Task& task) const {
  if (job_.quality != Quality::best) return load_inpainter(resources_);
  const FrameRange stretch = stretch_of(frame);
  const auto adapted = adapted_.get(stretch.first, task, [&] {
    const Hash key = key_of(stretch);
    if (const auto stored = cache_.load(key)) return nn::library().inpainter_from(*stored, resources_.device);
    nn::SharedInpainter networks = adapt(stretch, task.silent());
    cache_.store(key, networks->stored());
    return networks;
  });
  return (*adapted)->both_ways();
}

std::future<void> AdaptedNetworks::load_meanwhile() const {
  const auto is_classical = [](const RemovalLayer& layer) { return layer.method == Method::classical; };
  if (core_count() == 1 || std::ranges::all_of(job_.layers, is_classical)) return {};
  return std::async(std::launch::async, [this] { load_inpainter(resources_); });
}

bool AdaptedNetworks::is_ready(int frame) const {
  return job_.quality != Quality::best || adapted_.find(stretch_of(frame).first) ||
         cache_.contains(key_of(stretch_of(frame)));
}

}  // namespace revisage
