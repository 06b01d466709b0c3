#include "core/project/project.h"

#include <algorithm>
#include <format>
#include <utility>

namespace revisage {

Project Project::for_video(const Video& video) {
  return {.video = std::filesystem::absolute(video.path()),
          .frame_size = video.size(),
          .frame_count = video.frame_count()};
}

const Layer* Project::find_layer(int id) const {
  const auto found = std::ranges::find(layers, id, &Layer::id);
  return found == layers.end() ? nullptr : &*found;
}

Layer* Project::find_layer(int id) {
  return const_cast<Layer*>(std::as_const(*this).find_layer(id));
}

Layer& Project::add_layer(std::string name, Layer::Role role) {
  const int id = layers.empty() ? 1 : std::ranges::max_element(layers, {}, &Layer::id)->id + 1;
  layers.push_back({.id = id, .name = std::move(name), .role = role, .span = all_frames()});
  return layers.back();
}

SharedMasks Project::masks_of(const Layer& layer) const {
  const MaskEdge edge = layer.role == Layer::Role::protect ? MaskEdge{.grow = layer.edge.grow} : layer.edge;
  return keyed_masks(layer.keyframes, layer.span, edge, frame_size);
}

void Project::check_limits() const {
  if (std::ssize(layers) > max_layers)
    throw Error(std::format("a project holds at most {} layers", max_layers));
  std::ptrdiff_t keyframes = 0;
  for (const Layer& layer : layers) keyframes += std::ssize(layer.keyframes.all());
  if (keyframes > max_keyframes)
    throw Error(std::format("a project holds at most {} keyframes", max_keyframes));
}

void Project::check_matches(const Video& candidate) const {
  if (candidate.size() == frame_size && candidate.frame_count() == frame_count) return;
  throw Error(candidate.path(),
              std::format("the video has {} frames of {}x{}, but the project was made for {} frames of {}x{}",
                          candidate.frame_count(), candidate.size().width, candidate.size().height,
                          frame_count, frame_size.width, frame_size.height));
}

}  // namespace revisage
