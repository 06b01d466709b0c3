#pragma once

#include <QObject>
#include <optional>
#include <string>

#include "core/project/project.h"

namespace revisage {

class Document;
class Playhead;

/// Edits the selected layer's mask at the playhead, and knows how the next keyframe is to be carried.
class MaskEditor : public QObject {
  Q_OBJECT

 public:
  MaskEditor(Document& document, const Playhead& playhead);

  Mask shape() const;
  bool has_shape() const;
  /// Makes `shape` a keyframe, in a new layer if there is none.
  void set_shape(const QString& name, const Mask& shape, int gesture = 0);

  const Keyframe* keyframe() const;
  void toggle_keyframe();
  /// The frame of the selected layer's next keyframe in the direction of `step`.
  std::optional<int> next_keyframe(int step) const;

  /// That of the keyframe in charge of this frame.
  Motion motion() const;
  void set_motion(Motion motion);

  /// That of the keyframe at the playhead; elsewhere, what a new keyframe will get.
  Reach reach() const;
  void set_reach(Reach reach);

  void add_layer(Layer::Role role);
  /// Such as "Mask 2": the first that no layer of `project` has.
  static std::string unused_name(const Project& project, const QString& stem);

 Q_SIGNALS:
  /// Any of the answers above may have changed.
  void updated();

 private:
  const Keyframe* keyframe_in_charge() const;
  void replace(const QString& name, const Keyframe& keyframe);

  Document& document_;
  const Playhead& playhead_;
  Motion next_motion_ = Motion::hold;
  Reach next_reach_ = Reach::both;
};

}  // namespace revisage
