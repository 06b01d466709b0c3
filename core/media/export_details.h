#pragma once

#include "core/media/export_plan.h"
#include "core/media/splice.h"
#include "core/media/tracks.h"

namespace revisage {

struct ExportPlan::Details {
  const Container& container;
  std::optional<ImageSequence> sequence;  ///< Of the output; its frames count as the source's do.
  VideoRecipe recipe;
  std::vector<CopiedRun> copied_runs;
  std::vector<TrackChoice> tracks;
  TimeWindow window;
};

/// Throws if the export would replace its source, or without leave any other file.
void check_destination(const ExportPlan& plan);

/// Where the video's packets go, in decoding order.
class Destination {
 public:
  virtual ~Destination() = default;

  /// The packet's pts is its frame's number. Its data is taken.
  virtual void write(AVPacket& packet) = 0;

  /// Completes the output under its temporary name, and throws CheckFailure unless it is as planned.
  virtual void finish(const Task& task) = 0;

  /// Gives the output its real name.
  virtual void commit() = 0;

  virtual const std::filesystem::path& temporary() const = 0;
};

/// `reordering` is how many places later than it is decoded a frame may be shown.
std::unique_ptr<Destination> open_movie(const ExportPlan& plan, const AVCodecParameters& video,
                                        int reordering);
std::unique_ptr<Destination> open_pictures(const ExportPlan& plan);

/// Sets up every stream and writes the header to memory.
void try_movie(const ExportPlan& plan, const AVCodecParameters& video);

/// Reads `file` back, and throws CheckFailure unless it has the plan's frames at their times, the `codecs`
/// of the streams that were written to, and joins that decode.
void check_output(const ExportPlan& plan, const std::filesystem::path& file, std::vector<AVCodecID> codecs,
                  const Task& task);

}  // namespace revisage
