#pragma once

#include <QString>

namespace revisage {

class Video;

/// HH:MM:SS:FF by the clock, where FF counts the frames since the whole second, so that it also suits a
/// variable frame rate.
QString timecode(const Video& video, int frame);

/// Such as "40 s" or "3 min".
QString rough_duration(double seconds);

}  // namespace revisage
