#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

#include "core/base/error.h"

namespace revisage {

struct Progress {
  std::string_view stage;  ///< A string literal, such as "Analysing".
  int done = 0;
  int total = 0;
};

/// What a long, synchronous function is given so that it can be watched and stopped.
struct Task {
  std::stop_token stop;
  std::function<void(const Progress&)> on_progress;

  void throw_if_stopped() const {
    if (stop.stop_requested()) throw Cancelled();
  }
  void report(const Progress& progress) const {
    throw_if_stopped();
    if (on_progress) on_progress(progress);
  }
  /// For a step whose own progress would mean nothing to the watcher.
  Task silent() const { return {.stop = stop}; }
};

}  // namespace revisage
