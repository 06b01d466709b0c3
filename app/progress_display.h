#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include "core/base/task.h"

namespace revisage::app {

/// All that a command says while it works. Any thread may call it.
class ProgressDisplay {
 public:
  enum class Style { automatic, bar, json, none };
  Style style = Style::automatic;

  /// Names the input that what follows is about.
  void begin(const std::string& input);
  void show(const Progress& progress);

  /// One line on stderr, and a JSON line of that `event` if those are wanted.
  void say(const char* event, const std::string& message);

  /// A JSON line only.
  void finished(const std::string& output, int encoded, int copied, int resumed);

  ~ProgressDisplay();

 private:
  using Clock = std::chrono::steady_clock;

  void draw_bar(const Progress& progress, double seconds_left);
  void erase_bar();

  std::mutex mutex_;
  std::string input_;
  std::string stage_;
  int done_at_start_ = 0;
  Clock::time_point stage_start_;
  Clock::time_point last_shown_;
  bool bar_drawn_ = false;
};

}  // namespace revisage::app
