#include "ui/common/conversions.h"

#include <QFile>

namespace revisage {

QImage to_image(const cv::Mat3b& rgb) {
  return QImage(rgb.data, rgb.cols, rgb.rows, static_cast<qsizetype>(rgb.step), QImage::Format_RGB888)
      .convertToFormat(QImage::Format_RGB32);
}

QString to_qt(const std::filesystem::path& path) {
  return QFile::decodeName(path.string().c_str());
}

std::filesystem::path to_path(const QString& text) {
  return QFile::encodeName(text).toStdString();
}

QString plain_tooltip(const QString& text) {
  return "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>";
}

}  // namespace revisage
