#pragma once

#include <QDialog>
#include <vector>

#include "core/pipeline/overlay_search.h"
#include "ui/session/session.h"

class QListWidget;

namespace revisage {

/// Shows the overlays that were found, and makes a layer of each that the user keeps.
class ProposalsDialog : public QDialog {
  Q_OBJECT

 public:
  ProposalsDialog(Session& session, std::vector<OverlayProposal> proposals, QWidget* parent);

  void accept() override;

 private:
  Session& session_;
  std::vector<OverlayProposal> proposals_;
  QListWidget* list_;
};

}  // namespace revisage
