#include "ui/document/mask_editor.h"

#include <algorithm>

#include "ui/document/document.h"
#include "ui/document/playhead.h"

namespace revisage {

MaskEditor::MaskEditor(Document& document, const Playhead& playhead)
    : document_(document), playhead_(playhead) {
  connect(&document, &Document::opened, this, [this] {
    next_motion_ = Motion::hold;
    next_reach_ = Reach::both;
  });
  connect(&document, &Document::updated, this, &MaskEditor::updated);
  connect(&playhead, &Playhead::moved, this, &MaskEditor::updated);
}

Mask MaskEditor::shape() const {
  if (!has_shape()) return {};
  return shape_of(document_.layer()->keyframes.origin_of(playhead_.frame()), document_.project().frame_size);
}

bool MaskEditor::has_shape() const {
  const Layer* layer = document_.layer();
  const int frame = playhead_.frame();
  return layer != nullptr && layer->span.contains(frame) && !layer->keyframes.origin_of(frame).empty();
}

void MaskEditor::set_shape(const QString& name, const Mask& shape, int gesture) {
  const int frame = playhead_.frame();
  const Keyframe keyframe{frame, PackedMask(shape), motion(), reach()};
  const Layer* selected = document_.layer();
  const auto change = [&](Project& project) {
    Layer& layer = selected != nullptr ? *project.find_layer(selected->id)
                                       : project.add_layer(unused_name(project, tr("Mask")));
    layer.keyframes = layer.keyframes.with(keyframe);
    // What the user paints must have an effect.
    layer.visible = true;
    layer.span = {std::min(layer.span.first, frame), std::max(layer.span.last, frame)};
  };
  document_.edit(name, change, gesture);
}

const Keyframe* MaskEditor::keyframe() const {
  return document_.layer() != nullptr ? document_.layer()->keyframes.find(playhead_.frame()) : nullptr;
}

const Keyframe* MaskEditor::keyframe_in_charge() const {
  if (document_.layer() == nullptr) return nullptr;
  return document_.layer()->keyframes.origin_of(playhead_.frame()).keyframe;
}

void MaskEditor::toggle_keyframe() {
  if (keyframe() == nullptr) {
    set_shape(tr("Add Keyframe"), shape());
    return;
  }
  document_.edit_layer(tr("Delete Keyframe"), document_.layer()->id,
                       [&](Layer& layer) { layer.keyframes = layer.keyframes.without(playhead_.frame()); });
}

std::optional<int> MaskEditor::next_keyframe(int step) const {
  if (document_.layer() == nullptr) return {};
  const std::span<const Keyframe> all = document_.layer()->keyframes.all();
  const auto after =
      std::ranges::lower_bound(all, playhead_.frame() + std::max(step, 0), {}, &Keyframe::frame);
  if (after == (step > 0 ? all.end() : all.begin())) return {};
  return (step > 0 ? after : after - 1)->frame;
}

Motion MaskEditor::motion() const {
  const Keyframe* in_charge = keyframe_in_charge();
  return in_charge != nullptr ? in_charge->motion : next_motion_;
}

void MaskEditor::set_motion(Motion motion) {
  next_motion_ = motion;
  if (const Keyframe* in_charge = keyframe_in_charge()) {
    // Choosing the same tracker again is how one retries a track that was stopped.
    if (in_charge->motion == motion && !in_charge->is_tracked()) return;
    Keyframe changed = in_charge->untracked();
    changed.motion = motion;
    replace(tr("Change Propagation"), changed);
  }
  Q_EMIT updated();
}

Reach MaskEditor::reach() const {
  return keyframe() != nullptr ? keyframe()->reach : next_reach_;
}

void MaskEditor::set_reach(Reach reach) {
  next_reach_ = reach;
  if (keyframe() != nullptr && keyframe()->reach != reach) {
    Keyframe changed = *keyframe();
    changed.reach = reach;
    replace(tr("Change Direction"), changed);
  }
  Q_EMIT updated();
}

void MaskEditor::replace(const QString& name, const Keyframe& keyframe) {
  document_.edit_layer(name, document_.layer()->id,
                       [&](Layer& layer) { layer.keyframes = layer.keyframes.with(keyframe); });
}

void MaskEditor::add_layer(Layer::Role role) {
  next_motion_ = Motion::hold;
  next_reach_ = Reach::both;
  document_.edit(tr("Add Layer"), [&](Project& project) {
    project.add_layer(unused_name(project, role == Layer::Role::protect ? tr("Protect") : tr("Mask")), role);
  });
}

std::string MaskEditor::unused_name(const Project& project, const QString& stem) {
  for (int number = 1;; ++number) {
    std::string name = (stem + " " + QString::number(number)).toStdString();
    if (std::ranges::find(project.layers, name, &Layer::name) == project.layers.end()) return name;
  }
}

}  // namespace revisage
