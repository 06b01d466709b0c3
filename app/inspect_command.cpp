#include <format>

#include "app/commands.h"
#include "app/job_options.h"
#include "core/image/image_file.h"
#include "core/pipeline/remover.h"

namespace revisage::app {
namespace {

namespace fs = std::filesystem;

struct InspectOptions {
  fs::path input;
  fs::path folder;
  int frame = 0;
  bool overwrite = false;
  JobOptions job;
};

void inspect(const InspectOptions& options, Session& session) {
  const Task task = session.task();
  const RemovalJob job = options.job.job_for(options.input, task);
  const VideoFrame source = VideoReader(job.video).read(options.frame, task);
  const Inspection inspection = Remover(job, options.job.resources()).inspect(options.frame, source, task);
  std::vector<NamedPicture> pictures = pictures_of(inspection);
  pictures.push_back({"result", source.patched(inspection.patches).picture(source.size())});

  const auto path_of = [&](const NamedPicture& picture) { return options.folder / (picture.name + ".png"); };
  for (const NamedPicture& picture : pictures)
    options.job.check_output(path_of(picture), options.overwrite, options.input);
  std::error_code error;
  fs::create_directories(options.folder, error);
  if (error) throw Error(options.folder, "cannot be made: " + error.message());
  for (const NamedPicture& picture : pictures) write_png(path_of(picture), picture.picture);

  for (int number = 1; const FaceInspection& face : inspection.faces) {
    const cv::Vec3f degrees = face.fit.coefficients.pose.angles * (180 / CV_PI);
    session.note(std::format(
        "face {}: yaw {:.0f}, pitch {:.0f}, roll {:.0f} degrees; {:.0f}% hidden; fit error {:.1f}% of the "
        "eye distance",
        number++, degrees[0], degrees[1], degrees[2], 100 * face.fit.hidden, 100 * face.fit.error));
  }
}

}  // namespace

void add_inspect_command(CLI::App& program, Session& session) {
  const auto options = std::make_shared<InspectOptions>();
  CLI::App& command =
      *program.add_subcommand("inspect", "Write every inspector's picture of one frame as a PNG");
  add_path_option(command, "input", options->input, "A video or a project")->required();
  add_path_option(command, "-o,--output", options->folder, "The folder to write into")->required();
  command.add_option("--frame", options->frame, "Counted from 0")->capture_default_str();
  command.add_flag("--overwrite", options->overwrite, "Replace pictures that exist");
  options->job.add_to(command, session);
  command.callback([options, &session] { inspect(*options, session); });
}

}  // namespace revisage::app
