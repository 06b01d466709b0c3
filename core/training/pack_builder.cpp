#include "core/training/pack_builder.h"

#include "core/neural/network_input.h"
#include "core/nn_interface/pack.h"
#include "core/training/clip_source.h"
#include "core/training/fitted_truth.h"
#include "core/training/hole_shapes.h"

namespace revisage {
namespace {

constexpr double still_share = 0.78;  // Of clips; one with several frames gives several examples.
constexpr int holes_per_still = 2;
constexpr double unborrowed_share = 0.2;  // Or attention would have nothing to learn.
constexpr int least_context = 14;
constexpr float most_extra_shrinking = 1.4F;

class PackBuilder {
 public:
  PackBuilder(const FaceKit& kit, const std::vector<TrainingFile>& files, const PackOptions& options,
              const Task& task)
      : kit_(kit),
        options_(options),
        task_(task),
        landmarker_(kit.landmark_files),
        source_(kit, landmarker_, files),
        writer_(options.output),
        random_(options.seed) {}

  void build() {
    while (!is_full()) {
      task_.report({"Making examples", count_, options_.examples});
      const bool still = random_.uniform(0.0, 1.0) < still_share;
      const DrawnClip drawn = source_.draw(still, random_, task_);
      for (int round = 0; round < (still ? holes_per_still : 1); ++round) add_clip(drawn);
    }
    writer_.commit();
  }

 private:
  bool is_full() const {
    constexpr std::uint64_t largest_example = 1 << 20;
    return count_ >= options_.examples ||
           (options_.most_bytes > 0 && writer_.bytes() + largest_example > options_.most_bytes);
  }

  void add_clip(const DrawnClip& drawn) {
    const auto& [frames, subject] = drawn.clip;
    const int count = static_cast<int>(frames.size());
    const std::vector<cv::Mat1b> holes = random_holes(frames[0].size(), subject, count, random_);
    StoredFootage footage;
    for (int frame = 0; frame < count; ++frame)
      footage.add(faded(frames[frame], cv::Mat1f(~holes[frame] / 255)));
    NoteTaking request{{0, count - 1}};
    if (drawn.has_face) request.corrections.push_back({.face = subject});
    const std::vector<FrameNotes> notes = take_notes(kit_, landmarker_, footage, request, task_.silent());
    std::vector<const FrameNotes*> all;
    all.reserve(notes.size());
    for (const FrameNotes& note : notes) all.push_back(&note);

    for (int frame = 0; frame < count && !is_full(); ++frame) {
      const bool repeats = frame > 0 && cv::norm(holes[frame], holes[frame - 1], cv::NORM_INF) == 0;
      const std::vector<HoleWindow> windows =
          windows_around(holes[frame], {{}, holes[frame].size()}, holes[frame].size());
      if (windows.empty() || (repeats && frame % 3 != 0)) continue;
      const Gathering gathering{
          footage.frame(frame, task_), all[frame],
          candidates_among(all, frame, [](const FrameNotes&) { return true; }),
          [&](const Candidate& candidate) { return footage.frame(candidate.notes->frame, task_); }};
      HoleEvidence evidence =
          gather_evidence(kit_, gathering, training_window(windows.front(), random_), task_);
      if (random_.uniform(0.0, 1.0) < unborrowed_share) drop_borrowing(evidence);
      const nn::Example example = training_example(
          kit_, evidence, StoredFrame(fitted_truth(kit_, landmarker_, evidence, frames[frame])));
      writer_.add(example, {.held_out = drawn.held_out,
                            .has_face = !evidence.faces.empty(),
                            .has_references = example.tensors.contains(nn::uv::references) ||
                                              example.tensors.contains(nn::window::references),
                            .skin_tone = static_cast<std::uint8_t>(drawn.skin_tone)});
      ++count_;
    }
  }

  const FaceKit& kit_;
  const PackOptions& options_;
  const Task& task_;
  Landmarker landmarker_;
  ClipSource source_;
  nn::PackWriter writer_;
  cv::RNG random_;
  int count_ = 0;
};

}  // namespace

HoleWindow training_window(HoleWindow window, cv::RNG& random) {
  const cv::Size size(nn::training_window_side, nn::training_window_side);
  const float room = nn::training_window_side - 2 * least_context;
  const float fitting_step = std::max(window.area.width, window.area.height) / room;
  const float step = fitting_step < most_extra_shrinking * window.step()
                         ? std::max(fitting_step, window.step())
                         : window.step();
  const auto corner = [&](int start, int length) {
    const float slack = std::max(0.0F, length - room * step) / 2;
    return std::round(start + (length - size.width * step) / 2 + slack * random.uniform(-1.0F, 1.0F));
  };
  const float left = corner(window.area.x, window.area.width);
  const float top = corner(window.area.y, window.area.height);
  window.frame_from_window = Affine::onto({{left, top}, cv::Size2f(size) * step}, size);
  window.size = size;
  return window;
}

void build_pack(const FaceKit& kit, const std::vector<TrainingFile>& files, const PackOptions& options,
                const Task& task) {
  PackBuilder(kit, files, options, task).build();
}

}  // namespace revisage
