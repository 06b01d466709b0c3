// `remove` and `render` are one command under two names: the first is meant for videos, the second for
// projects.
#include <iostream>
#include <set>

#include "app/commands.h"
#include "app/job_options.h"
#include "app/named_option.h"
#include "core/media/image_sequence.h"
#include "core/pipeline/export.h"

namespace revisage::app {
namespace {

namespace fs = std::filesystem;

class ExportCommand {
 public:
  ExportCommand(CLI::App& command, Session& session, const std::string& input_name,
                const std::string& input_help)
      : session_(session) {
    command.add_option(input_name, inputs_, input_help)->required()->type_name("PATH");
    add_path_option(command, "-o,--output", settings_.output,
                    "The file to write, whose extension picks the container; or a folder to write into")
        ->required();
    job_options_.add_to(command, session);
    add_range_option(command, "--trim", settings_.trim, "The frames to export");
    add_encoding_options(command);
    command.add_flag("--overwrite", settings_.overwrite, "Replace an output that exists");
    command.add_flag("--plan", only_plan_, "Print what would happen to each stream, and write nothing");
  }

  void run() {
    const Resources resources = job_options_.resources();
    std::error_code ignored;
    if (inputs_.size() > 1 && settings_.output.has_extension() &&
        !fs::is_directory(settings_.output, ignored)) {
      throw Error(settings_.output, "several inputs need a folder as their output");
    }
    for (const std::string& input : inputs_) {
      session_.progress().begin(input);
      try {
        export_one(input, resources);
      } catch (const Cancelled&) {
        throw;
      } catch (const CLI::Error&) {
        throw;
      } catch (const Error& error) {
        session_.fail(error.what());
      } catch (const std::exception& error) {
        session_.fail(input + ": " + message_of(error));
      }
    }
  }

 private:
  void add_encoding_options(CLI::App& command) {
    add_named_option(
        command, "--codec", settings_.codec,
        {{"h264", VideoCodec::h264},
         {"hevc", VideoCodec::hevc},
         {"av1", VideoCodec::av1},
         {"vp9", VideoCodec::vp9},
         {"prores", VideoCodec::prores}},
        "Encode every frame in this codec (default: the source's, copying what no mask touches)");
    auto* crf = command.add_option("--crf", settings_.crf,
                                   "The encoder's quality; lower is better (default: match the source)");
    command
        .add_option("--preset", settings_.preset,
                    "The encoder's effort, from ultrafast to veryslow (default: fast)")
        ->type_name("NAME");
    auto* smaller =
        command.add_flag("--smaller", settings_.smaller, "Aim at half the source's size")->excludes(crf);
    command.add_flag("--lossless", settings_.lossless, "Keep every other sample exactly; FFV1 in .mkv")
        ->excludes(crf)
        ->excludes(smaller);
    command.add_flag("--patch-only", settings_.patch_only, "Write only the fill, with alpha");
  }

  /// Into a folder, an output keeps its source's name, and its extension where that suits the settings.
  fs::path output_for(const fs::path& input, const Video& video) const {
    std::error_code error;
    const fs::path& output = settings_.output;
    const std::optional<ImageSequence> sequence = ImageSequence::find(video.path());
    const bool is_folder = inputs_.size() > 1 || !output.has_filename() || fs::is_directory(output, error) ||
                           (sequence && !output.has_extension());
    if (!is_folder) return output;

    const fs::path suggested = preset_settings(nearest_preset(), video).output;
    const bool stays_sequence = sequence && ImageSequence::from_pattern(suggested);
    if (stays_sequence && inputs_.size() == 1) return output / suggested.filename();
    if (!only_plan_) fs::create_directory(output, error);
    if (!sequence) return output / input.stem() += suggested.extension();
    const fs::path name = fs::absolute(sequence->file(0)).lexically_normal().parent_path().filename();
    return stays_sequence ? output / name / suggested.filename() : output / name += suggested.extension();
  }

  ExportPreset nearest_preset() const {
    if (settings_.patch_only) return ExportPreset::patch_with_alpha;
    if (settings_.lossless) return ExportPreset::lossless;
    if (settings_.codec == VideoCodec::prores) return ExportPreset::prores;
    const bool for_delivery = settings_.smaller || settings_.codec != VideoCodec::as_source;
    return for_delivery ? ExportPreset::smaller_file : ExportPreset::match_source;
  }

  /// --overwrite is leave to replace an earlier export, not anything that this command reads or writes.
  void claim(const fs::path& output) {
    for (const std::string& input : inputs_) job_options_.check_output(output, true, input);
    if (!claimed_.insert(output).second)
      throw Error(output, "would be the output of two inputs with the same name");
  }

  void export_one(const fs::path& input, const Resources& resources) {
    const Task task = session_.task();
    const JobOptions::Opened opened = job_options_.open(input, task);
    ExportSettings settings = settings_;
    settings.output = output_for(input, *opened.job.video);
    if (!settings.trim) settings.trim = opened.in_out;
    claim(settings.output);
    if (only_plan_) {
      std::cout << settings.output.string() << '\n';
      for (const StreamFate& stream : plan_export(opened.job, settings, task).streams) {
        std::cout << "  " << stream.stream << ": " << stream.fate << '\n';
      }
      return;
    }
    const ExportReport report = export_video(opened.job, resources, settings, task);
    for (const std::string& note : report.notes) session_.note(input.string() + ": " + note);
    session_.progress().finished(settings.output.string(), report.encoded_frames, report.copied_frames,
                                 report.resumed_frames);
  }

  Session& session_;
  std::vector<std::string> inputs_;
  JobOptions job_options_;

  ExportSettings settings_;
  bool only_plan_ = false;
  std::set<fs::path> claimed_;
};

void add_export_command(CLI::App& command, Session& session, const std::string& input,
                        const std::string& help) {
  command.callback(
      [state = std::make_shared<ExportCommand>(command, session, input, help)] { state->run(); });
}

}  // namespace

void add_remove_command(CLI::App& program, Session& session) {
  add_export_command(*program.add_subcommand("remove", "Remove something from videos or pictures"), session,
                     "INPUT", "Videos, pictures, or folders of numbered pictures");
}

void add_render_command(CLI::App& program, Session& session) {
  add_export_command(*program.add_subcommand("render", "Export projects that were saved in the editor"),
                     session, "PROJECT", "Project files");
}

}  // namespace revisage::app
