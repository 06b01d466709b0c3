#include <QWidget>
#include <format>

#include "core/image/image_file.h"
#include "core/mask/mask_files.h"
#include "core/pipeline/mask_video.h"
#include "core/pipeline/plates.h"
#include "core/project/project_job.h"
#include "ui/common/conversions.h"
#include "ui/common/prompts.h"
#include "ui/dialogs/export_dialog.h"
#include "ui/session/sample_clip.h"
#include "ui/window/project_files.h"
#include "ui/window/window_parts.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;

void import_masks(Session& session, const fs::path& path) {
  session.errands.run(WindowParts::tr("Importing masks"),
                      [&session, path, video = session.document.video()](const Job& job) {
                        const SharedMasks masks = open_masks(path, *video, video->all_frames(), job.task);
                        const Keyframes keyframes = keyframes_from(*masks, video->frame_count(), job.task);
                        if (keyframes.all().empty())
                          throw Error(path, "nothing is masked in it; white means remove");
                        job.deliver([&session, path, keyframes] {
                          session.document.edit(WindowParts::tr("Import Masks"), [&](Project& project) {
                            project.add_layer(to_qt(path.stem()).toStdString()).keyframes = keyframes;
                          });
                        });
                      });
}

void export_masks(Session& session, const fs::path& folder) {
  session.errands.run(
      WindowParts::tr("Exporting masks"),
      [&session, folder, snapshot = session.preview.snapshot()](const Job& job) {
        const Project& project = snapshot->project();
        std::vector<SharedMasks> parts;
        for (const RemovalLayer& layer :
             complete_job(project, snapshot->job().video, snapshot->resources(), job.task).layers) {
          parts.push_back(layer.masks);
        }
        write_mask_folder(folder, *united_masks(parts), project.frame_size, project.frame_count, job.task);
        job.deliver([&session, folder] {
          Q_EMIT session.noticed({WindowParts::tr("Exported the masks to %1").arg(to_qt(folder))});
        });
      });
}

void save_frame(Session& session, const fs::path& file) {
  session.errands.run(
      WindowParts::tr("Saving the frame"),
      [file, video = session.document.video(), frame = session.playhead.frame()](const Job& job) {
        video->check_spared_by(file);
        write_png(file, VideoReader(video).read(frame, job.task).colour({{}, video->size()}));
      });
}

void import_plate(Session& session, const fs::path& file) {
  const CleanPlate plate{session.playhead.frame(), file};
  const auto add = [plate](Layer& layer) {
    std::erase_if(layer.fill.plates, [&](const CleanPlate& old) { return old.frame == plate.frame; });
    layer.fill.plates.push_back(plate);
  };
  session.errands.run(WindowParts::tr("Importing the plate"),
                      [&session, file, add, id = session.document.layer()->id,
                       size = session.document.project().frame_size](const Job& job) {
                        read_plate(file, size);
                        job.deliver([&session, id, add] {
                          session.document.edit_layer(WindowParts::tr("Import Clean Plate"), id, add);
                        });
                      });
}

fs::path video_folder(const Session& session) {
  return suggested_file(session.document.project().video).parent_path();
}

}  // namespace

void WindowParts::add_project_commands() const {
  commands.add({"open", tr("&Open…"), {QKeySequence::Open}, "open"}, [this] { files.ask_to_open(); });
  commands.add({"open_sample", tr("Open Sa&mple")}, [this] { files.open_sample(); });
  commands.add({"save", tr("&Save Project"), {QKeySequence::Save}, "save"}, [this] { files.save(); });
  commands.add({"save_as", tr("Save Project &As…"), {tr("Ctrl+Shift+S")}}, [this] { files.save_as(); });
  commands.add({"relink", tr("Re&link Video…")}, [this] { files.ask_to_relink(); });
  commands.add({"export", tr("&Export…"), {tr("Ctrl+E")}, "export"},
               [this] { (new ExportDialog(session, window))->open(); });
  commands.add({"close", tr("&Close"), {tr("Ctrl+W")}},
               [this] { files.when_safe_to_close([this] { session.document.close(); }); });
  commands.add({"quit", tr("&Quit"), {tr("Ctrl+Q")}}, [this] { window->close(); });
  enable_when({"save", "save_as", "relink", "export", "close"});
}

void WindowParts::add_mask_file_commands() const {
  const auto import_from = [this](const fs::path& path) { import_masks(session, path); };
  commands.add({"import_mask_folder", tr("Import Mask &Folder…")}, [=, this] {
    ask_for_file(window, {FilePrompt::Kind::folder, tr("Import Mask Folder"), {}, video_folder(session)},
                 import_from);
  });
  commands.add({"import_mask_file", tr("Import Mask &Image or Video…")}, [=, this] {
    ask_for_file(window, {FilePrompt::Kind::open, tr("Import Mask"), {}, video_folder(session)}, import_from);
  });
  commands.add({"export_masks", tr("Export Mas&ks…")}, [this] {
    ask_for_file(window,
                 {FilePrompt::Kind::folder, tr("Export Masks to an Empty Folder"), {}, video_folder(session)},
                 [this](const fs::path& folder) { export_masks(session, folder); });
  });
  enable_when({"import_mask_folder", "import_mask_file"});
  enable_when({"export_masks"}, [this] { return session.preview.cache().masked_count() > 0; });
}

void WindowParts::add_picture_commands() const {
  commands.add({"save_frame", tr("Save Original F&rame…")}, [this] {
    const std::string name =
        std::format("{}-{}.png", session.document.project().video.stem().string(), session.playhead.frame());
    ask_for_file(
        window,
        {FilePrompt::Kind::save, tr("Save Frame"), tr("Pictures (*.png)"), video_folder(session) / name},
        [this](const fs::path& file) { save_frame(session, file); });
  });
  commands.add({"import_plate", tr("Import a &Clean Plate for This Frame…"), {}, "plate"}, [this] {
    ask_for_file(window,
                 {FilePrompt::Kind::open, tr("Import Clean Plate"),
                  tr("Pictures (*.png *.jpg *.jpeg *.tif *.tiff)"), video_folder(session)},
                 [this](const fs::path& file) { import_plate(session, file); });
  });
  enable_when({"save_frame"});
  enable_when({"import_plate"}, [this] { return has_removal_layer(); });
}

}  // namespace revisage
