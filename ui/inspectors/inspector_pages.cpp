#include "ui/inspectors/inspector_pages.h"

#include <QHash>
#include <QRegularExpression>
#include <QtMath>
#include <algorithm>

#include "ui/common/conversions.h"

namespace revisage {
namespace {

QColor to_colour(const cv::Vec3b& rgb) {
  return {rgb[0], rgb[1], rgb[2]};
}

QString key_in(const cv::Vec3b& colour) {
  return QString("<font color='%1'>■</font>&nbsp;").arg(to_colour(colour).name());
}

QString caption_for(const std::string& name) {
  const QHash<QString, QString> captions{{"photo", InspectorPage::tr("Frame")},
                                         {"shaded", InspectorPage::tr("Shaded fit")},
                                         {"textured", InspectorPage::tr("Textured fit")},
                                         {"wireframe", InspectorPage::tr("Wireframe")},
                                         {"landmarks", InspectorPage::tr("Landmarks")},
                                         {"uv-input", InspectorPage::tr("Input")},
                                         {"uv-flipped", InspectorPage::tr("Flipped")},
                                         {"uv-texture", InspectorPage::tr("Synthesised texture")},
                                         {"uv-valid", InspectorPage::tr("Valid")},
                                         {"uv-mask", InspectorPage::tr("Mask")},
                                         {"uv-completed", InspectorPage::tr("Completed")},
                                         {"back-projection", InspectorPage::tr("Back-projection")}};
  const QString key = QString::fromStdString(name);
  const QString words = QString(key).remove(QRegularExpression("^face-1-|classical-")).replace('-', ' ');
  return captions.value(key, words.left(1).toUpper() + words.mid(1));
}

std::vector<Tile> tiles_of(const std::vector<NamedPicture>& pictures) {
  std::vector<Tile> tiles;
  tiles.reserve(pictures.size());
  for (const auto& [name, picture] : pictures) {
    tiles.push_back(
        {.caption = caption_for(name), .image = to_image(picture), .wide = picture.cols > 2 * picture.rows});
  }
  return tiles;
}

InspectorPage sources_page(const Inspection& inspection) {
  if (inspection.sources.empty()) return {.note = InspectorPage::tr("Nothing is changed on this frame.")};
  const cv::Mat1b& sources = inspection.pixel_sources;
  const std::pair<PixelSource, QString> kinds[]{
      {PixelSource::unblended, InspectorPage::tr("Unblended from under the overlay")},
      {PixelSource::borrowed, InspectorPage::tr("Borrowed from other frames")},
      {PixelSource::mirrored, InspectorPage::tr("Mirrored from the other side")},
      {PixelSource::generated, InspectorPage::tr("Generated")}};
  QStringList lines;
  for (const auto& [source, name] : kinds) {
    const double share = 100.0 * cv::countNonZero(sources == static_cast<int>(source)) /
                         std::max(1, cv::countNonZero(sources));
    lines << key_in(source_colour(source)) + InspectorPage::tr("%1: %2%").arg(name).arg(qRound(share));
  }
  QStringList links;
  for (const int frame : inspection.references) links << QString("<a href='%1'>%1</a>").arg(frame);
  if (!links.isEmpty())
    lines << "" << InspectorPage::tr("Frames drawn on, best first: %1").arg(links.join(", "));
  return {{{.caption = InspectorPage::tr("Where each pixel came from"),
            .image = to_image(inspection.sources),
            .wide = true}},
          lines.join("<br>")};
}

InspectorPage overlay_page(const OverlayVerdict& verdict) {
  InspectorPage page{.note = QString::fromStdString(verdict.summary).toHtmlEscaped()};
  if (page.note.isEmpty()) page.note = InspectorPage::tr("The selected layer removes nothing on this frame.");
  if (!verdict.picture.empty()) {
    page.tiles = {{.caption = InspectorPage::tr("The overlay; magenta is inpainted"),
                   .image = to_image(verdict.picture),
                   .wide = true}};
  }
  return page;
}

InspectorPage model_page(const FaceInspection& face) {
  const auto degrees = [&](int axis) {
    return qRound(qRadiansToDegrees(face.fit.coefficients.pose.angles[axis]));
  };
  return {tiles_of(face.model),
          InspectorPage::tr(
              "Yaw %1°, pitch %2°, roll %3°<br>Fit error: %4% of the eye distance<br>Landmarks hidden: %5%")
              .arg(degrees(0))
              .arg(degrees(1))
              .arg(degrees(2))
              .arg(100 * face.fit.error, 0, 'f', 1)
              .arg(qRound(100 * face.fit.hidden))};
}

InspectorPage attention_page(const AttentionInspection& attention) {
  if (attention.references.empty())
    return {.note = InspectorPage::tr("The network drew on no other frame for this face.")};
  InspectorPage page{
      {{.caption = InspectorPage::tr("The frame that each point drew most from"),
        .image = to_image(attention.overview),
        .wide = true}},
      InspectorPage::tr("Point at the face to see its weights. Click to go to the frame that it drew from.")};
  for (const auto& reference : attention.references) {
    page.tiles.push_back({InspectorPage::tr("Frame %1").arg(reference.frame), to_image(reference.response),
                          to_colour(reference.colour)});
  }
  return page;
}

}  // namespace

QStringList InspectorPage::titles() {
  return {tr("Sources"), tr("Overlay"), tr("3DMM"), tr("UV"), tr("Attention"), tr("Classical")};
}

InspectorPage InspectorPage::of(Inspector inspector, const Findings& findings, const FaceInspection* face) {
  if (inspector == Inspector::sources) return sources_page(findings.inspection);
  if (inspector == Inspector::overlay) return overlay_page(findings.verdict);
  if (inspector == Inspector::classical) {
    if (findings.inspection.others.empty())
      return {.note = tr("This shows the steps of the classical method, where a layer uses it on a face.")};
    return {tiles_of(findings.inspection.others)};
  }
  if (face == nullptr) return {.note = tr("No face is tracked near a mask on this frame.")};
  if (inspector == Inspector::model) return model_page(*face);
  return inspector == Inspector::uv ? InspectorPage{tiles_of(face->uv)} : attention_page(face->attention);
}

std::vector<ReferenceWeight> weights_at(const AttentionInspection& attention, QPointF place) {
  std::vector<ReferenceWeight> weights;
  for (const auto& reference : attention.references) {
    const cv::Mat1f& map = reference.weights;
    const float weight = map(std::clamp(static_cast<int>(place.y() * map.rows), 0, map.rows - 1),
                             std::clamp(static_cast<int>(place.x() * map.cols), 0, map.cols - 1));
    if (weight > 0) weights.push_back({&reference, weight});
  }
  std::ranges::stable_sort(weights, std::greater(), &ReferenceWeight::weight);
  return weights;
}

QString describe(const std::vector<ReferenceWeight>& weights) {
  QStringList lines;
  for (const auto& [reference, weight] : weights) {
    lines << key_in(reference->colour) +
                 InspectorPage::tr("Frame %1: %2%").arg(reference->frame).arg(qRound(100 * weight));
  }
  return lines.join("<br>");
}

}  // namespace revisage
