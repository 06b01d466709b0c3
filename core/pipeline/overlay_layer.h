#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/base/disk_cache.h"
#include "core/base/memo.h"
#include "core/pipeline/overlay_captions.h"
#include "core/pipeline/overlay_groups.h"
#include "core/pipeline/removal_job.h"
#include "core/watermark/overlay_file.h"

namespace revisage {

/// An overlay that may show in a frame.
struct PlacedOverlay {
  Overlay overlay;
  cv::Rect area;  ///< It may reach beyond the frame.
  bool is_caption = false;
};

/// What one layer's mask holds in one frame. With no overlay and `explained`, it holds nothing.
struct LayerContent {
  bool explained = false;  ///< Otherwise all of the mask has to be inpainted.
  std::vector<PlacedOverlay> overlays;
};

/// Learns the overlays of one layer, and keeps them on disk. Safe to use from several threads.
class OverlayLayer {
 public:
  OverlayLayer(std::shared_ptr<const Video> video, const RemovalLayer& layer,
               const std::filesystem::path& cache_folder);

  LayerContent content(int frame, const Task& task) const;
  bool is_analysed(int frame) const;
  std::uint64_t fingerprint(int frame) const;

 private:
  /// What is in a mask throughout some runs.
  struct Steady {
    std::optional<Overlay> overlay;
    bool may_hold_captions = false;
  };
  /// What comes and goes in one run's mask, within one block.
  struct Changing {
    std::vector<Caption> captions;
    std::vector<int> unexplained_frames;
  };
  class Reader;

  /// With `may_work` false, these give null in place of doing any analysis.
  std::optional<LayerContent> find_content(int frame, bool may_work, const Task& task) const;
  std::shared_ptr<const Steady> steady_in(const std::vector<MaskRun>& runs, bool may_work,
                                          const Task& task) const;
  std::shared_ptr<const Changing> changing_in(int frame, const Steady& steady, bool may_work,
                                              const Task& task) const;
  template <class Result, class Work>
  std::shared_ptr<const Result> kept(const Memo<std::uint64_t, Result>& memo, const Hash& key, bool may_work,
                                     const Task& task, Work work) const;

  Steady learn_steady(const std::vector<MaskRun>& runs, const Task& task) const;
  Changing learn_changing(int frame, const Steady& steady, const Task& task) const;
  const SavedMatte& saved_matte() const;
  Hash key_for(std::string_view what) const;

  static TensorFile tensors_of(const Steady& steady);
  static TensorFile tensors_of(const Changing& changing);
  static void restore(const TensorFile& file, Steady& steady);
  static void restore(const TensorFile& file, Changing& changing);

  std::shared_ptr<const Video> video_;
  RemovalLayer layer_;
  MaskGroups groups_;
  DiskCache cache_;
  std::uint64_t matte_fingerprint_ = 0;
  Memo<int, SavedMatte> saved_matte_{1};
  Memo<std::uint64_t, Steady> steady_{6};
  Memo<std::uint64_t, Changing> changing_{3};
  mutable std::mutex reader_mutex_;
  mutable std::unique_ptr<VideoReader> idle_reader_;
};

}  // namespace revisage
