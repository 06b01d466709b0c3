#pragma once

#include <QCoreApplication>

#include "ui/inspectors/picture_sheet.h"
#include "ui/workers/findings.h"

namespace revisage {

enum class Inspector { sources, overlay, model, uv, attention, classical };

/// What one inspector shows of a frame.
struct InspectorPage {
  Q_DECLARE_TR_FUNCTIONS(InspectorPage)

 public:
  std::vector<Tile> tiles;
  QString note;  ///< HTML, in which a link is the number of a frame.

  /// `face` is null if there is none.
  static InspectorPage of(Inspector inspector, const Findings& findings, const FaceInspection* face);
  static QStringList titles();
};

struct ReferenceWeight {
  const AttentionInspection::Reference* reference;
  float weight;
};

/// The references that a place of the UV map (in 0..1) drew from, the strongest first.
std::vector<ReferenceWeight> weights_at(const AttentionInspection& attention, QPointF place);
QString describe(const std::vector<ReferenceWeight>& weights);

}  // namespace revisage
