#pragma once

#include <functional>

#include "core/base/task.h"

namespace revisage {

class Video;

/// Plays the video's sound from `start` seconds until the task is stopped, and now and then tells the time
/// that is being heard. Without an audio device it returns at once. Not for the GUI thread: finding the
/// device can take long.
void play_sound(const Video& video, double start, const Task& task,
                const std::function<void(double)>& on_heard);

}  // namespace revisage
