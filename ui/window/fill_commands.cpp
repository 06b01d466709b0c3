#include <QActionGroup>
#include <QFile>
#include <QInputDialog>
#include <array>

#include "core/pipeline/classical_dictionary.h"
#include "core/pipeline/overlay_stage.h"
#include "core/project/held_masks.h"
#include "ui/common/conversions.h"
#include "ui/common/prompts.h"
#include "ui/dialogs/dictionary_report.h"
#include "ui/dialogs/proposals_dialog.h"
#include "ui/session/preferences.h"
#include "ui/session/sample_clip.h"
#include "ui/window/window_parts.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;

void search_for_overlays(Session& session, QWidget* window) {
  session.errands.run(
      WindowParts::tr("Finding overlays"),
      [&session, window, video = session.document.video()](const Job& job) {
        job.deliver([&session, window, proposals = find_overlays(video, job.task)] {
          if (proposals.empty()) {
            Q_EMIT session.noticed({WindowParts::tr(
                "No logo or caption was found. Mark what should go with a tool on the left.")});
          } else {
            (new ProposalsDialog(session, proposals, window))->open();
          }
        });
      });
}

void hold_at(Session& session, int layer_id, const std::vector<HeldMask>& holds) {
  if (holds.empty()) {
    Q_EMIT session.noticed({WindowParts::tr("No mark could be made out inside the mask.")});
    return;
  }
  const Keyframes keyframes = keyframes_holding(holds, session.document.project().frame_count);
  session.document.edit_layer(WindowParts::tr("Find Elsewhere"), layer_id,
                              [&](Layer& layer) { layer.keyframes = keyframes; });
  Q_EMIT session.noticed({WindowParts::tr("Places where the mark was found: %1").arg(holds.size())});
}

void search_elsewhere(Session& session) {
  session.errands.run(WindowParts::tr("Finding the mark elsewhere"),
                      [&session, video = session.document.video(), frame = session.playhead.frame(),
                       example = session.editor.shape(), id = session.document.layer()->id](const Job& job) {
                        job.deliver([&session, id, holds = find_elsewhere(video, frame, example, job.task)] {
                          hold_at(session, id, holds);
                        });
                      });
}

void save_matte(Session& session, const fs::path& file) {
  const std::shared_ptr<const Snapshot> snapshot = session.preview.snapshot();
  session.errands.run(
      WindowParts::tr("Saving the matte"),
      [&session, file, snapshot, frame = session.playhead.frame(),
       layer = snapshot->index_of(session.document.layer()->id)](const Job& job) {
        snapshot->job().video->check_spared_by(file);
        OverlayStage(snapshot->job(), snapshot->resources()).save_matte(layer.value(), frame, file, job.task);
        job.deliver([&session, file] {
          Q_EMIT session.noticed({WindowParts::tr("Saved %1").arg(to_qt(file.filename()))});
        });
      });
}

fs::path own_dictionary(const Session& session) {
  return session.resources.model_folder / dictionary_file_name;
}

void make_dictionary(Session& session, QWidget* window, const fs::path& photos) {
  session.errands.run(WindowParts::tr("Building the dictionary"), [&session, window, photos](const Job& job) {
    const DictionaryRecipe recipe{photos, own_dictionary(session)};
    fs::create_directories(session.resources.model_folder);
    job.deliver([&session, window, recipe, report = build_dictionary(recipe, session.resources, job.task)] {
      session.preview.restart();
      show_dictionary_report(window, recipe, report);
    });
  });
}

}  // namespace

void WindowParts::add_search_commands() const {
  commands.add({"find_overlays", tr("&Find Overlays"), {tr("Ctrl+F")}, "find"},
               [this] { search_for_overlays(session, window); });
  commands.add({"find_elsewhere", tr("Find This Mark &Elsewhere"), {tr("Ctrl+Shift+F")}},
               [this] { search_elsewhere(session); });
  enable_when({"find_overlays"});
  enable_when({"find_elsewhere"}, [this] { return session.editor.has_shape(); });
}

void WindowParts::add_matte_commands() const {
  const auto usual_file = [this] {
    return suggested_file(session.document.project().video).replace_extension(".matte");
  };
  commands.add({"save_matte", tr("&Save Matte…")}, [=, this] {
    ask_for_file(window, {FilePrompt::Kind::save, tr("Save Matte"), tr("Mattes (*.matte)"), usual_file()},
                 [this](const fs::path& file) { save_matte(session, file); });
  });
  commands.add({"use_matte", tr("Use a Saved &Matte…")}, [=, this] {
    ask_for_file(
        window, {FilePrompt::Kind::open, tr("Use Matte"), tr("Mattes (*.matte)"), usual_file().parent_path()},
        [this, id = session.document.layer()->id](const fs::path& file) {
          session.document.edit_layer(tr("Use Matte"), id, [&](Layer& layer) { layer.fill.matte = file; });
        });
  });
  enable_when({"save_matte"}, [this] {
    return has_removal_layer() && session.document.layer()->visible && session.editor.has_shape();
  });
  enable_when({"use_matte"}, [this] { return has_removal_layer(); });
}

void WindowParts::add_render_commands() const {
  const std::array<Command, 3> qualities{{{"draft", tr("&Draft Quality")},
                                          {"standard", tr("&Standard Quality")},
                                          {"best", tr("&Best Quality")}}};
  auto* group = new QActionGroup(window);
  for (int index = 0; index < std::ssize(qualities); ++index) {
    group->addAction(commands.add_switch(qualities[index], false, [this, index](bool) {
      session.document.edit(tr("Change Quality"),
                            [&](Project& project) { project.quality = static_cast<Quality>(index); });
    }));
    enable_when({qualities[index].id});
  }
  keep_fresh([this, group] {
    group->actions()[static_cast<int>(session.document.project().quality)]->setChecked(true);
  });

  commands.add({"render_again", tr("&Render the Preview Again")}, [this] { session.preview.restart(); });
  enable_when({"render_again"});
  const auto apply_limit = [this] {
    session.preview.set_cache_limit(Preferences().preview_megabytes() * std::size_t{1'000'000});
  };
  commands.add({"preview_memory", tr("Preview &Memory…")}, [=, this] {
    bool accepted = false;
    const int megabytes =
        QInputDialog::getInt(window, tr("Preview Memory"), tr("Megabytes to keep rendered frames in:"),
                             Preferences().preview_megabytes(), 1, 1'000'000, 100, &accepted);
    if (accepted) Preferences().set_preview_megabytes(megabytes);
    apply_limit();
  });
  apply_limit();
}

void WindowParts::add_dictionary_command() const {
  commands.add({"build_dictionary", tr("Build Face Dictionary from &Photos…")}, [this] {
    const auto build = [this] {
      ask_for_file(window,
                   {FilePrompt::Kind::folder, tr("Folder of Photos"), {}, Preferences().recent_folder()},
                   [this](const fs::path& photos) { make_dictionary(session, window, photos); });
    };
    if (!QFile::exists(to_qt(own_dictionary(session)))) {
      build();
      return;
    }
    ask(window, tr("Replace your face dictionary?"),
        tr("The new one will be written over %1.").arg(to_qt(own_dictionary(session))),
        {{tr("Replace"), build}, {tr("Cancel")}});
  });
}

}  // namespace revisage
