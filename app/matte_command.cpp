#include <format>

#include "app/commands.h"
#include "app/job_options.h"
#include "core/pipeline/overlay_stage.h"

namespace revisage::app {
namespace {

struct MatteCommand {
  std::filesystem::path input;
  std::filesystem::path output;
  std::optional<int> frame;
  bool overwrite = false;
  JobOptions job_options;

  /// The middle one of the frames that the layer has a mask in.
  static int middle_frame(const RemovalLayer& layer, int frame_count) {
    std::vector<int> frames;
    for (int index = 0; index < frame_count; ++index) {
      if (layer.masks->fingerprint(index) != 0) frames.push_back(index);
    }
    return frames.empty() ? 0 : frames[frames.size() / 2];
  }

  void run(Session& session) const {
    job_options.check_output(output, overwrite, input);
    const Task task = session.task();
    const RemovalJob job = job_options.job_for(input, task);
    const int frame_count = job.video->frame_count();
    if (frame >= frame_count) throw Error(input, std::format("its last frame is {}", frame_count - 1));
    const OverlayStage stage(job, job_options.resources());
    VideoReader reader(job.video);
    for (int layer = 0; layer < std::ssize(job.layers); ++layer) {
      const int shown = frame.value_or(middle_frame(job.layers[layer], frame_count));
      const OverlayVerdict verdict = stage.verdict(layer, shown, reader.read(shown, task), task);
      if (verdict.treatment != OverlayVerdict::Treatment::unblended) continue;
      stage.save_matte(layer, shown, output, task);
      session.note(verdict.summary);
      return;
    }
    throw Error(input, "no translucent overlay was found, so there is no matte to save");
  }
};

}  // namespace

void add_matte_command(CLI::App& program, Session& session) {
  CLI::App& command =
      *program.add_subcommand("matte", "Save a translucent overlay's matte, for --matte on other videos");
  const auto state = std::make_shared<MatteCommand>();
  add_path_option(command, "INPUT", state->input, "A video or a project")->required();
  add_path_option(command, "-o,--output", state->output, "The file to write, such as logo.matte")->required();
  command.add_option("--frame", state->frame, "A frame that shows the overlay (default: the middle one)")
      ->check(CLI::NonNegativeNumber);
  command.add_flag("--overwrite", state->overwrite, "Replace an output that exists");
  state->job_options.add_to(command, session);
  command.callback([state, &session] { state->run(session); });
}

}  // namespace revisage::app
