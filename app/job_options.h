#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <CLI/CLI.hpp>

#include "app/session.h"
#include "core/base/frame_range.h"
#include "core/pipeline/removal_job.h"

namespace revisage::app {

/// --models, --device and --cache.
class ResourceOptions {
 public:
  /// The options write into this object, so it must stay where it is until the command has run.
  void add_to(CLI::App& command, const Session& session);
  Resources resources() const;

 private:
  Resources resources_;
};

/// The options that say what to remove and how: --mask, --box, --auto, --matte, --range, --method,
/// --quality and --exact, and the ResourceOptions.
class JobOptions {
 public:
  struct Opened {
    RemovalJob job;
    std::optional<FrameRange> in_out;  ///< A project's own choice of what to export.
  };

  /// The options write into this object, so it must stay where it is until the command has run.
  void add_to(CLI::App& command, const Session& session);

  Resources resources() const { return resource_options_.resources(); }

  /// `input` is a video or a project. Options add to a project's layers and override their settings.
  Opened open(const std::filesystem::path& input, const Task& task) const;
  RemovalJob job_for(const std::filesystem::path& input, const Task& task) const {
    return open(input, task).job;
  }

  /// Throws an Error unless `output` may be written. Neither `input` nor a file that the options name may.
  void check_output(const std::filesystem::path& output, bool overwrite,
                    const std::filesystem::path& input) const;

 private:
  void add_layers(RemovalJob& job, FrameRange range, const Task& task) const;

  std::filesystem::path mask_;
  std::vector<cv::Rect> boxes_;
  bool automatic_ = false;
  std::filesystem::path matte_;
  std::optional<FrameRange> range_;
  std::optional<Method> method_;
  std::optional<Quality> quality_;
  bool exact_ = false;
  ResourceOptions resource_options_;
};

/// An option of the form FIRST:LAST.
CLI::Option* add_range_option(CLI::App& command, const std::string& name, std::optional<FrameRange>& target,
                              const std::string& help);

/// An option or positional argument that takes a path, whatever bytes are in it.
CLI::Option* add_path_option(CLI::App& command, const std::string& name, std::filesystem::path& target,
                             const std::string& help);

}  // namespace revisage::app
