#pragma once

#include <QTimer>
#include <set>

#include "ui/workers/picture_server.h"

namespace revisage {

struct Findings;

/// Inspects the frame at the playhead, for as long as anything on screen wants that.
class InspectionWorker : public QObject {
  Q_OBJECT

 public:
  InspectionWorker(const Document& document, const Playhead& playhead, const PreviewWorker& preview,
                   const PictureServer& pictures);

  void set_wanted(const QObject* by, bool wanted);
  /// Null from any edit or move of the playhead until the new ones are in.
  const std::shared_ptr<const Findings>& findings() const { return findings_; }

 Q_SIGNALS:
  void changed();
  /// The first look at a part of the clip waits for its analysis.
  void progressed(const QString& stage, int done, int total);
  void failed(const QString& message);

 private:
  struct Subject {
    int frame = -1;
    int revision = 0;
    int layer_id = 0;
    bool operator==(const Subject&) const = default;
  };
  void keep_up();
  void inspect();

  const Document& document_;
  const Playhead& playhead_;
  const PreviewWorker& preview_;
  const PictureServer& pictures_;
  std::set<const QObject*> wanted_by_;
  Subject subject_;
  std::shared_ptr<const Findings> findings_;
  bool started_ = false;
  QTimer settling_;
  Worker worker_;
};

}  // namespace revisage
