#include "core/pipeline/overlay_layer.h"

#include "core/image/stored_mat.h"
#include "core/pipeline/models.h"
#include "core/pipeline/overlay_samples.h"
#include "core/watermark/matte_placement.h"
#include "core/watermark/pixel_tools.h"

namespace revisage {
namespace {

constexpr int analysis_version = 2;
constexpr int fewest_frames = 3;     // In fewer, nothing can be seen to stay.
constexpr int caption_overlap = 25;  // Frames scanned beyond a block, so that a caption at its end is whole.
constexpr int largest_area = 3'000'000;  // Pixels. A larger mask is inpainted as painted.

int frames_in(const std::vector<MaskRun>& runs) {
  int count = 0;
  for (const MaskRun& run : runs) count += run.frames.size();
  return count;
}

std::vector<Sample> samples_of(const Video& video, const std::vector<MaskRun>& runs, cv::Size mask) {
  const auto area_in = [&](const MaskRun& run) { return expanded({run.origin, mask}, overlay_margin); };
  const int count = sample_count(area_in(runs.front()).size());
  std::vector<Sample> samples;
  for (const MaskRun& run : runs) {
    for (const int frame : spread_frames(video, run.frames, runs.size() == 1 ? count : run.frames.size())) {
      samples.push_back({frame, area_in(run)});
    }
  }
  return thinned(samples, count);
}

}  // namespace

/// Lends out the layer's one idle reader, since the next analysis usually starts where the last one ended.
class OverlayLayer::Reader {
 public:
  explicit Reader(const OverlayLayer& layer) : layer_(layer) {
    const std::scoped_lock lock(layer.reader_mutex_);
    reader_ =
        layer.idle_reader_ ? std::move(layer.idle_reader_) : std::make_unique<VideoReader>(layer.video_);
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() {
    const std::scoped_lock lock(layer_.reader_mutex_);
    layer_.idle_reader_ = std::move(reader_);
  }

  VideoReader& operator*() const { return *reader_; }

 private:
  const OverlayLayer& layer_;
  std::unique_ptr<VideoReader> reader_;
};

OverlayLayer::OverlayLayer(std::shared_ptr<const Video> video, const RemovalLayer& layer,
                           const std::filesystem::path& cache_folder)
    : video_(std::move(video)),
      layer_(layer),
      groups_(layer.masks, video_->frame_count()),
      cache_(cache_folder) {
  if (!layer.matte.empty()) matte_fingerprint_ = file_fingerprint(layer.matte);
}

LayerContent OverlayLayer::content(int frame, const Task& task) const {
  return *find_content(frame, true, task);
}

bool OverlayLayer::is_analysed(int frame) const {
  return find_content(frame, false, {}).has_value();
}

std::uint64_t OverlayLayer::fingerprint(int frame) const {
  const std::uint64_t mask = layer_.masks->fingerprint(frame);
  if (mask == 0 || layer_.exact) return mask;
  return key_for("frame").add(groups_.fingerprint(frame)).value();
}

Hash OverlayLayer::key_for(std::string_view what) const {
  return Hash()
      .add("overlay")
      .add(analysis_version)
      .add(what)
      .add(video_->fingerprint())
      .add(matte_fingerprint_);
}

const SavedMatte& OverlayLayer::saved_matte() const {
  return *saved_matte_.get(0, {}, [&] { return read_matte(layer_.matte); });
}

std::optional<LayerContent> OverlayLayer::find_content(int frame, bool may_work, const Task& task) const {
  if (layer_.exact || layer_.masks->fingerprint(frame) == 0) return LayerContent{};
  const Mask mask = layer_.masks->at(frame);
  if (mask.empty() || mask.bounds.area() > largest_area) return LayerContent{};
  const std::vector<MaskRun> group = groups_.group_of(frame, task);
  if (layer_.matte.empty() && frames_in(group) < std::min(fewest_frames, video_->frame_count()))
    return LayerContent{};
  auto steady = steady_in(group, may_work, task);

  // Masks of one shape need not hold the same thing.
  const FrameRange run = groups_.run_of(frame);
  const bool is_shared = steady && steady->overlay && steady->overlay->shown_share > 0.9F;
  if (steady && !is_shared && group.size() > 1 && run.size() >= fewest_frames) {
    steady = steady_in({{run, layer_.masks->fingerprint(frame), mask.bounds.tl()}}, may_work, task);
  }
  if (!steady) return std::nullopt;

  LayerContent content{.explained = steady->overlay.has_value()};
  if (steady->overlay) content.overlays.push_back({*steady->overlay, expanded(mask.bounds, overlay_margin)});
  if (!steady->may_hold_captions || run.size() < 2 * fewest_frames) return content;
  const auto changing = changing_in(frame, *steady, may_work, task);
  if (!changing) return std::nullopt;
  if (changing->captions.empty()) return content;
  content.explained = !std::ranges::binary_search(changing->unexplained_frames, frame);
  for (const Caption& caption : changing->captions) {
    if (caption.frames.contains(frame)) content.overlays.push_back({caption.overlay, caption.area, true});
  }
  return content;
}

template <class Result, class Work>
std::shared_ptr<const Result> OverlayLayer::kept(const Memo<std::uint64_t, Result>& memo, const Hash& key,
                                                 bool may_work, const Task& task, Work work) const {
  if (auto known = memo.find(key.value())) return known;
  if (!may_work && !cache_.contains(key)) return nullptr;
  return memo.get(key.value(), task, [&] {
    std::optional<TensorFile> file = cache_.load(key);
    if (!file) {
      file = tensors_of(work());
      cache_.store(key, *file);
    }
    // Also when it has just been worked out, so that the cache cannot change the result.
    Result result;
    restore(*file, result);
    return result;
  });
}

std::shared_ptr<const OverlayLayer::Steady> OverlayLayer::steady_in(const std::vector<MaskRun>& runs,
                                                                    bool may_work, const Task& task) const {
  Hash key = key_for("steady");
  for (const MaskRun& run : runs) key.add(run.frames.first).add(run.frames.last).add(run.fingerprint);
  return kept(steady_, key, may_work, task, [&] { return learn_steady(runs, task); });
}

std::shared_ptr<const OverlayLayer::Changing> OverlayLayer::changing_in(int frame, const Steady& steady,
                                                                        bool may_work,
                                                                        const Task& task) const {
  const Hash key = key_for("changing").add(groups_.fingerprint(frame)).add(groups_.block_of(frame).first);
  return kept(changing_, key, may_work, task, [&] { return learn_changing(frame, steady, task); });
}

OverlayLayer::Steady OverlayLayer::learn_steady(const std::vector<MaskRun>& runs, const Task& task) const {
  const Mask mask = layer_.masks->at(runs.front().frames.first);
  const cv::Rect area = expanded(mask.bounds, overlay_margin);
  const SavedMatte* saved = layer_.matte.empty() ? nullptr : &saved_matte();
  const FrameStack stack = read_stack(*Reader(*this), samples_of(*video_, runs, mask.bounds.size()), task);
  if (saved) return {.overlay = place_matte(*saved, stack, area.tl(), video_->size())};

  const cv::Mat1b inside =
      extended_to(mask.within(area & cv::Rect({}, video_->size())), area, video_->size());
  Steady steady{.overlay = learn_overlay(stack, inside, {}, task)};
  cv::Mat1b rest = inside.clone();
  if (steady.overlay) {
    rest &= ~dilated(steady.overlay->hole, 2);
    if (!steady.overlay->matte.empty()) rest &= ~steady.overlay->matte.support();
  }
  const bool has_room =
      mask.bounds.width > 1.5 * mask.bounds.height && cv::countNonZero(rest) > mask.area() / 4;
  steady.may_hold_captions = has_room && may_hold_captions(stack, rest);
  // One caption may last for most of the frames, and must not be taken for all there is.
  if (steady.overlay && steady.overlay->shown_share < 1 && may_hold_captions(stack, inside)) {
    steady.may_hold_captions = true;
    if (steady.overlay->matte.empty()) steady.overlay.reset();
  }
  return steady;
}

OverlayLayer::Changing OverlayLayer::learn_changing(int frame, const Steady& steady, const Task& task) const {
  const Mask mask = layer_.masks->at(frame);
  const FrameRange block = groups_.block_of(frame);
  const FrameRange frames = block.widened(caption_overlap).intersected(groups_.run_of(frame));
  const Reader reader(*this);
  const TextScan scan = scan_for_text(*video_, *reader, frames, mask.bounds, fewest_frames, task.silent());
  Changing changing{.unexplained_frames = unexplained_frames(scan, frames.first)};
  bool any_ink = false;
  for (const SteadyText& text : scan.texts) {
    const bool is_steady_overlay = steady.overlay && text.frames == frames;
    if (is_steady_overlay || text.frames.widened(caption_overlap / 2).intersected(block).empty()) continue;
    changing.captions.push_back(learn_caption(*video_, *reader, text, frames, task));
    any_ink = any_ink || (changing.captions.back().has_ink && text.frames != frames);
  }
  return any_ink ? changing : Changing{};
}

TensorFile OverlayLayer::tensors_of(const Steady& steady) {
  TensorFile file = steady.overlay ? to_tensors(*steady.overlay) : TensorFile{};
  file.metadata["captions"] = steady.may_hold_captions ? "1" : "0";
  return file;
}

void OverlayLayer::restore(const TensorFile& file, Steady& steady) {
  steady.may_hold_captions = file.number("captions", 0, 1) == 1;
  if (!file.tensors.empty()) steady.overlay = overlay_from(file);
}

TensorFile OverlayLayer::tensors_of(const Changing& changing) {
  constexpr FileKind part_kind{"caption", analysis_version};
  TensorFile file;
  std::vector<int> numbers{static_cast<int>(changing.captions.size())};
  for (const Caption& caption : changing.captions) {
    std::string bytes = encode_tensors(to_tensors(caption.overlay), part_kind);
    file.tensors[std::to_string(file.tensors.size())] = {.shape = {std::ssize(bytes)},
                                                         .bytes = std::move(bytes)};
    numbers.insert(numbers.end(),
                   {caption.frames.first, caption.frames.last, caption.area.x, caption.area.y});
  }
  numbers.insert(numbers.end(), changing.unexplained_frames.begin(), changing.unexplained_frames.end());
  file.tensors["numbers"] = to_stored(cv::Mat1i(numbers));
  return file;
}

void OverlayLayer::restore(const TensorFile& file, Changing& changing) {
  constexpr FileKind part_kind{"caption", analysis_version};
  const std::vector<int> numbers = stored_mat(file, "numbers", CV_32SC1);
  auto next = numbers.begin() + 1;
  for (int index = 0; index < numbers.front(); ++index, next += 4) {
    const Overlay overlay =
        overlay_from(decode_tensors(file.at(std::to_string(index), {-1}).bytes, part_kind, file.origin));
    changing.captions.push_back({{next[0], next[1]}, {{next[2], next[3]}, overlay.hole.size()}, overlay});
  }
  changing.unexplained_frames.assign(next, numbers.end());
}

}  // namespace revisage
