#include "ui/document/playhead.h"

#include <algorithm>
#include <utility>

#include "ui/document/document.h"

namespace revisage {

Playhead::Playhead(const Document& document) : document_(document) {
  // Silently, since the others have yet to hear of the new document.
  connect(&document, &Document::opened, this, [this] { frame_ = speed_ = 0; });
}

void Playhead::seek(int frame) {
  set_speed(0);
  advance_to(frame);
}

void Playhead::advance_to(int frame) {
  frame = std::max(0, std::min(frame, document_.project().frame_count - 1));
  if (std::exchange(frame_, frame) != frame) Q_EMIT moved();
}

void Playhead::set_speed(int speed) {
  if (document_.is_open() && std::exchange(speed_, speed) != speed) Q_EMIT speed_changed();
}

}  // namespace revisage
