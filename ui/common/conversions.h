#pragma once

#include <QImage>
#include <QRectF>
#include <QString>
#include <filesystem>

#include <opencv2/core/mat.hpp>

namespace revisage {

/// A copy in the format that Qt paints fastest.
QImage to_image(const cv::Mat3b& rgb);

inline QPointF to_qt(cv::Point2d point) {
  return {point.x, point.y};
}
inline QRectF to_qt(cv::Rect2d box) {
  return {box.x, box.y, box.width, box.height};
}
inline cv::Point2d to_cv(QPointF point) {
  return {point.x(), point.y()};
}

QString to_qt(const std::filesystem::path& path);
std::filesystem::path to_path(const QString& text);

/// Tooltips guess whether they are HTML; this one shows `text` as it is.
QString plain_tooltip(const QString& text);

}  // namespace revisage
