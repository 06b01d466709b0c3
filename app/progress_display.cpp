#include "app/progress_display.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <iostream>

#include <nlohmann/json.hpp>
#include <unistd.h>

namespace revisage::app {
namespace {

using Json = nlohmann::ordered_json;

void print(const Json& line) {
  std::cout << line.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n' << std::flush;
}

/// A file's name may hold a line break or a terminal's escape code.
std::string printable(const std::string& text) {
  std::string line;
  for (const char letter : text.substr(0, text.find_last_not_of('\n') + 1)) {
    const auto code = static_cast<unsigned char>(letter);
    line += code < 0x20 || code == 0x7f ? std::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return line;
}

std::string clock_time(double seconds) {
  const auto whole = static_cast<long long>(std::ceil(seconds));
  if (whole < 3600) return std::format("{}:{:02}", whole / 60, whole % 60);
  return std::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

ProgressDisplay::~ProgressDisplay() {
  erase_bar();
}

void ProgressDisplay::begin(const std::string& input) {
  const std::scoped_lock lock(mutex_);
  input_ = input;
  stage_.clear();
}

void ProgressDisplay::show(const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  const bool is_new_stage = progress.stage != stage_ || progress.done < done_at_start_;
  if (is_new_stage) {
    stage_ = progress.stage;
    stage_start_ = now;
    done_at_start_ = progress.done;
  } else if (now - last_shown_ < std::chrono::milliseconds(200) && progress.done != progress.total) {
    return;
  }
  last_shown_ = now;
  const int steps = progress.done - done_at_start_;
  const double elapsed = std::chrono::duration<double>(now - stage_start_).count();
  const double seconds_left = steps > 0 ? elapsed / steps * std::max(progress.total - progress.done, 0) : -1;

  if (style == Style::json) {
    print({{"event", "progress"},
           {"input", input_},
           {"stage", stage_},
           {"done", progress.done},
           {"total", progress.total},
           {"seconds_left", seconds_left < 0 ? Json() : Json(std::round(seconds_left * 10) / 10)}});
  } else if (style == Style::bar || (style == Style::automatic && isatty(STDERR_FILENO) != 0)) {
    draw_bar(progress, seconds_left);
  }
}

void ProgressDisplay::draw_bar(const Progress& progress, double seconds_left) {
  constexpr int width = 30;
  const double share = std::clamp(static_cast<double>(progress.done) / std::max(progress.total, 1), 0.0, 1.0);
  std::cerr << std::format(
      "\r{} [{:<{}}] {:3}%{}\x1b[K", stage_, std::string(static_cast<int>(share * width), '#'), width,
      static_cast<int>(share * 100), seconds_left < 0 ? "" : "  " + clock_time(seconds_left) + " left");
  bar_drawn_ = true;
}

void ProgressDisplay::erase_bar() {
  if (bar_drawn_) std::cerr << "\r\x1b[K";
  bar_drawn_ = false;
}

void ProgressDisplay::say(const char* event, const std::string& message) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  std::cerr << "revisage: " + printable(message) + '\n';
  if (style == Style::json) print({{"event", event}, {"input", input_}, {"message", message}});
}

void ProgressDisplay::finished(const std::string& output, int encoded, int copied, int resumed) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  if (style != Style::json) return;
  print({{"event", "done"},
         {"input", input_},
         {"output", output},
         {"encoded", encoded},
         {"copied", copied},
         {"resumed", resumed}});
}

}  // namespace revisage::app
