#include "ui/session/player.h"

#include <algorithm>
#include <cmath>

#include "ui/session/sound_output.h"

namespace revisage {
namespace {

constexpr int fastest = 8;
constexpr double noticeable_seconds = 0.03;  // Between sound and picture.

}  // namespace

Player::Player(const Document& document, Playhead& playhead) : document_(document), playhead_(playhead) {
  ticker_.setTimerType(Qt::PreciseTimer);
  ticker_.setInterval(5);
  connect(&sound_, &Worker::failed, this, &Player::failed);
  connect(&ticker_, &QTimer::timeout, this, &Player::tick);
  connect(&playhead, &Playhead::speed_changed, this, &Player::start_clock);
  connect(&document, &Document::opened, this, &Player::start_clock);
}

void Player::toggle() {
  playhead_.set_speed(playhead_.is_playing() ? 0 : 1);
}

void Player::shuttle(int step) {
  playhead_.set_speed(playhead_.speed() * step > 0 ? std::clamp(playhead_.speed() * 2, -fastest, fastest)
                                                   : step);
}

void Player::set_looping(bool looping) {
  looping_ = looping;
  start_clock();
}

void Player::set_sound(bool on) {
  has_sound_ = on;
  start_sound();
}

FrameRange Player::range() const {
  const Project& project = document_.project();
  return looping_ && project.in_out ? *project.in_out : project.all_frames();
}

void Player::start_clock() {
  ticker_.stop();
  sound_.cancel();
  if (!playhead_.is_playing()) return;
  const FrameRange frames = range();
  const bool forward = playhead_.speed() > 0;
  if (!frames.contains(playhead_.frame()) || playhead_.frame() == (forward ? frames.last : frames.first)) {
    playhead_.advance_to(forward ? frames.first : frames.last);
  }
  start_time_ = document_.video()->time_of(playhead_.frame() + (forward ? 0 : 1));
  clock_.start();
  ticker_.start();
  start_sound();
}

void Player::start_sound() {
  sound_.cancel();
  if (!has_sound_ || playhead_.speed() != 1 || !document_.video()->has_audio()) return;
  sound_.start([this, video = document_.video(), start = now()](const Job& job) {
    play_sound(*video, start, job.task, [&](double heard) {
      // The sound card's clock is the one that cannot be bent.
      job.deliver([this, heard] {
        if (const double lag = heard - now(); std::abs(lag) > noticeable_seconds) start_time_ += lag / 2;
      });
    });
  });
}

double Player::now() const {
  return start_time_ + playhead_.speed() * static_cast<double>(clock_.nsecsElapsed()) / 1e9;
}

void Player::tick() {
  const Video& video = *document_.video();
  const FrameRange frames = range();
  const double time = now();
  const bool forward = playhead_.speed() > 0;
  if (forward ? time < video.time_of(frames.last + 1) : time >= video.time_of(frames.first)) {
    playhead_.advance_to(video.frame_at(time));
  } else if (looping_) {
    playhead_.advance_to(forward ? frames.first : frames.last);
    start_clock();
  } else {
    playhead_.seek(forward ? frames.last : frames.first);
  }
}

}  // namespace revisage
