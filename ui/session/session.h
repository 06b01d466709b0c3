#pragma once

#include <functional>

#include "ui/document/document.h"
#include "ui/document/mask_editor.h"
#include "ui/document/playhead.h"
#include "ui/session/autosave.h"
#include "ui/session/player.h"
#include "ui/workers/errands.h"
#include "ui/workers/export_jobs.h"
#include "ui/workers/inspection_worker.h"
#include "ui/workers/picture_server.h"
#include "ui/workers/preview_worker.h"
#include "ui/workers/thumbnails.h"
#include "ui/workers/tracking_worker.h"

namespace revisage {

/// A line for the user that does not interrupt them, with at most one thing to do about it.
struct Notice {
  QString text;
  bool is_problem = false;
  QString offer;
  std::function<void()> accept;
};

/// Everything behind one window that is not a widget. The parts hear of a change in the order listed here.
class Session : public QObject {
  Q_OBJECT

 public:
  explicit Session(Resources where);

  void report_problem(const QString& message);

  const Resources resources;
  Document document;
  Playhead playhead{document};
  MaskEditor editor{document, playhead};
  PreviewWorker preview{document, playhead, resources};
  PictureServer pictures{document, playhead, preview};
  InspectionWorker inspector{document, playhead, preview, pictures};
  TrackingWorker tracking{document, playhead, resources};
  Thumbnails thumbnails{document};
  Player player{document, playhead};
  Autosave autosave{document};
  Errands errands;
  ExportJobs exports;

 Q_SIGNALS:
  void noticed(const revisage::Notice& notice);

 private:
  void report_export(const ExportJob& job);
};

}  // namespace revisage
