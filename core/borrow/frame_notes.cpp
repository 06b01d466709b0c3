#include "core/borrow/frame_notes.h"

#include <format>

#include "core/borrow/camera_motion.h"
#include "core/image/pixels.h"
#include "core/image/stored_mat.h"

namespace revisage {
namespace {

constexpr int face_sketch_side = 80;
constexpr double jump_share = 0.2;

bool hole_jumps(const Sketch& previous, const Sketch& sketch) {
  const cv::Scalar sum = cv::sum(map_pixels(
      [](const cv::Vec2b& a, const cv::Vec2b& b) {
        return cv::Vec2f(std::abs(a[1] - b[1]), 255 - std::min(a[1], b[1]));
      },
      previous.pixels, sketch.pixels));
  return sum[0] > jump_share * sum[1];
}

std::vector<FrameNotes> note_scenes(const Footage& footage, FrameRange frames, const Task& task) {
  std::vector<FrameNotes> notes;
  std::vector<SceneStep> steps;
  for (int frame = frames.first; frame <= frames.last; ++frame) {
    task.throw_if_stopped();
    FrameNotes note{.frame = frame, .scene = Sketch::of_scene(*footage.frame(frame, task))};
    if (!notes.empty()) {
      steps.push_back(step_between(notes.back().scene, note.scene));
      note.hole_jumps = hole_jumps(notes.back().scene, note.scene);
    }
    notes.push_back(std::move(note));
  }
  for (int index = 0; index < std::ssize(steps); ++index) {
    notes[index + 1].starts_shot = is_cut(steps, index);
    if (!notes[index + 1].starts_shot)
      notes[index + 1].previous_from_frame = steps[index].previous_from_frame;
  }
  return notes;
}

/// Plain structs of floats are stored as their numbers.
template <class Numbers>
StoredTensor stored_numbers(Numbers numbers) {
  return to_stored(cv::Mat(1, sizeof numbers / sizeof(float), CV_32F, &numbers));
}

template <class Numbers>
Numbers numbers_from(const TensorFile& file, const std::string& name) {
  Numbers numbers;
  const cv::Size size(sizeof numbers / sizeof(float), 1);
  stored_mat(file, name, CV_32F, size).copyTo(cv::Mat(size, CV_32F, &numbers));
  return numbers;
}

void store_sketch(const Sketch& sketch, const std::string& name, TensorFile& file) {
  file.tensors[name + "/map"] = stored_numbers(sketch.sketch_from_frame);
  file.tensors[name + "/pixels"] = to_stored(sketch.pixels);
}

Sketch sketch_from(const TensorFile& file, const std::string& name) {
  return {numbers_from<Affine>(file, name + "/map"), stored_mat(file, name + "/pixels", CV_8UC2)};
}

}  // namespace

std::vector<FrameNotes> take_notes(const FaceKit& kit, Landmarker& landmarker, const Footage& footage,
                                   const NoteTaking& request, const Task& task) {
  std::vector<FrameNotes> notes = note_scenes(footage, request.frames, task);
  const auto note_of = [&](int frame) -> FrameNotes& { return notes[frame - request.frames.first]; };
  int track_count = 0;
  for (FrameRange shot{request.frames.first}; shot.first <= request.frames.last; shot.first = shot.last + 1) {
    shot.last = shot.first;
    while (shot.last < request.frames.last && !note_of(shot.last + 1).starts_shot) ++shot.last;
    for (const FaceTrack& track :
         track_faces(kit, landmarker, footage, shot, request.near, request.corrections, task)) {
      for (int frame = track.first; frame <= track.frames().last; ++frame) {
        const FaceFit& fit = track.at(frame);
        note_of(frame).faces.push_back(
            {track_count, fit,
             Sketch::of(*footage.frame(frame, task), crop_around(fit.points, face_sketch_side),
                        {face_sketch_side, face_sketch_side})});
      }
      ++track_count;
    }
  }
  return notes;
}

TensorFile stored_notes(const std::vector<FrameNotes>& notes) {
  TensorFile file;
  cv::Mat4i table;
  for (const FrameNotes& note : notes) {
    const std::string name = std::to_string(note.frame);
    table.push_back(
        cv::Vec4i(note.frame, note.starts_shot, note.hole_jumps, static_cast<int>(note.faces.size())));
    file.tensors[name + "/motion"] = stored_numbers(note.previous_from_frame);
    store_sketch(note.scene, name, file);
    for (int index = 0; const auto& [track, fit, sketch] : note.faces) {
      const std::string face = std::format("{}/{}", name, index++);
      file.tensors[face + "/coefficients"] = stored_numbers(fit.coefficients);
      file.tensors[face + "/points"] = to_stored(as_row(fit.points));
      file.tensors[face + "/figures"] = stored_numbers(cv::Vec3f(track, fit.error, fit.hidden));
      store_sketch(sketch, face, file);
    }
  }
  file.tensors["frames"] = to_stored(table);
  return file;
}

std::vector<FrameNotes> notes_from(const TensorFile& file) {
  std::vector<FrameNotes> notes;
  for (const cv::Vec4i& row : cv::Mat4i(stored_mat(file, "frames", CV_32SC4))) {
    const std::string name = std::to_string(row[0]);
    FrameNotes note{row[0], row[1] != 0, row[2] != 0, numbers_from<Affine>(file, name + "/motion"),
                    sketch_from(file, name)};
    for (int index = 0; index < row[3]; ++index) {
      const std::string face = std::format("{}/{}", name, index);
      const auto figures = numbers_from<cv::Vec3f>(file, face + "/figures");
      const FaceFit fit{numbers_from<FaceCoefficients>(file, face + "/coefficients"),
                        as_landmarks(stored_mat(file, face + "/points", CV_32F, {3 * landmark_count, 1})),
                        figures[1], figures[2]};
      note.faces.push_back({static_cast<int>(figures[0]), fit, sketch_from(file, face)});
    }
    notes.push_back(std::move(note));
  }
  return notes;
}

}  // namespace revisage
