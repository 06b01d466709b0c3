#pragma once
// Runs the built program as a user would.

#include <QJsonObject>
#include <QProcess>

#include "tests/support/clips.h"

namespace revisage::testing {

struct Outcome {
  int status = 0;  ///< -1 if a signal ended it.
  QString output;
  QStringList errors;  ///< The lines of stderr.

  /// The JSON lines of stdout with that event.
  QList<QJsonObject> events(const QString& event) const;
};

/// Starts in `folder`, with no display. `limits` are options for the shell's ulimit.
std::unique_ptr<QProcess> start_program(const Folder& folder, const QStringList& arguments,
                                        const QString& limits = {});
Outcome outcome_of(QProcess& process);
Outcome run_program(const Folder& folder, const QString& arguments, const QString& limits = {});

inline const cv::Rect marked_area(30, 20, 20, 12);

/// Drifting waves with a mark on `marked_area`. Its colour differs from frame to frame, so whatever a fill
/// borrows, it shows that the frame was treated.
cv::Mat3b marked_waves(int frame);
bool shows_mark(const cv::Mat3b& picture, int frame);

}  // namespace revisage::testing
