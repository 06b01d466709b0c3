#pragma once

#include <QTimer>
#include <set>

#include "ui/document/document.h"
#include "ui/document/playhead.h"
#include "ui/workers/activity.h"
#include "ui/workers/preview_cache.h"
#include "ui/workers/snapshot.h"
#include "ui/workers/worker.h"

namespace revisage {

/// Keeps the preview in step with the document. One thread answers for the frame on screen at once,
/// provisionally if need be; another renders the real result there and then outward.
class PreviewWorker : public Activity {
  Q_OBJECT

 public:
  PreviewWorker(const Document& document, const Playhead& playhead, Resources resources);

  const PreviewCache& cache() const { return cache_; }
  void set_cache_limit(std::size_t bytes);
  /// Null while no document is open.
  const std::shared_ptr<const Snapshot>& snapshot() const { return snapshot_; }
  /// The frame that is being rendered in the background, or -1.
  int frame_in_progress() const { return outward_.is_busy() ? outward_frame_ : -1; }
  /// The frames that start a shot, as far as they are known.
  const std::set<int>& cuts() const { return cuts_; }
  /// Whether both threads have come to rest.
  bool is_at_rest() const { return on_screen_.is_at_rest() && outward_.is_at_rest(); }

  /// Hands over the decoded frame that is on screen.
  void focus_on(int frame, VideoFrame source);
  /// Leaves the processor to an export.
  void set_held(bool held);
  /// Renders everything again, as after a change of models.
  void restart();

 Q_SIGNALS:
  void results_changed();
  void failed(const QString& message);

 private:
  void take_snapshot();
  void note_masks(FrameRange frames);
  void on_edit(const Project& before);
  void on_playhead_moved();
  void start_afresh();
  void render_on_screen();
  void render_outward();
  void render(const Job& job, const Snapshot& snapshot, int frame, const VideoFrame& source,
              bool provisional);
  void stop();

  const Document& document_;
  const Playhead& playhead_;
  Resources resources_;
  std::shared_ptr<const Snapshot> snapshot_;
  PreviewCache cache_;
  std::set<int> cuts_;
  std::shared_ptr<VideoReader> outward_reader_;
  int focus_frame_ = -1;
  VideoFrame focus_source_;
  int outward_frame_ = -1;
  bool held_ = false;
  bool stopped_ = false;
  QTimer settling_;  ///< Runs while the user is still painting or scrubbing.
  Worker on_screen_;
  Worker outward_;
};

}  // namespace revisage
