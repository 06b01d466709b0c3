#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <thread>

#include "app/progress_display.h"
#include "core/base/task.h"
#include "core/pipeline/removal_job.h"

namespace revisage::app {

/// One run of the program, as a command sees it.
class Session {
 public:
  /// `program` is the name that it was started by.
  explicit Session(const std::filesystem::path& program);

  /// The data folder beside the program, and the user's cache.
  const Resources& default_resources() const { return resources_; }

  /// Where the editor puts the models that the user builds. Every command uses them by default.
  static std::filesystem::path user_model_folder();

  /// Shows progress, and is stopped by Ctrl-C and by SIGTERM. A second signal ends the process at once.
  Task task();

  ProgressDisplay& progress() { return progress_; }

  /// These print one line on stderr. After a failure the exit status is not 0.
  void note(const std::string& message) { progress_.say("note", message); }
  void fail(const std::string& message);
  void fail_with_current_exception();

  int exit_status() const { return exit_status_; }

 private:
  Resources resources_;
  ProgressDisplay progress_;
  std::stop_source stop_;
  std::jthread signal_watcher_;
  int exit_status_ = 0;
};

}  // namespace revisage::app
