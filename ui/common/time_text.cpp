#include "ui/common/time_text.h"

#include <QCoreApplication>
#include <cmath>

#include "core/media/video.h"

namespace revisage {

QString timecode(const Video& video, int frame) {
  const auto second_of = [&](int index) { return static_cast<int>(video.time_of(index) + 1e-6); };
  const int second = second_of(frame);
  int first = frame;
  while (first > 0 && second_of(first - 1) == second) --first;
  return QString::asprintf("%02d:%02d:%02d:%02d", second / 3600, second / 60 % 60, second % 60,
                           frame - first);
}

QString rough_duration(double seconds) {
  if (seconds < 90) return QCoreApplication::translate("Time", "%1 s").arg(std::ceil(seconds));
  const int minutes = static_cast<int>(std::lround(seconds / 60));
  if (minutes < 90) return QCoreApplication::translate("Time", "%1 min").arg(minutes);
  return QCoreApplication::translate("Time", "%1 h %2 min").arg(minutes / 60).arg(minutes % 60);
}

}  // namespace revisage
