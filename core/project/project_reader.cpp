#include <algorithm>
#include <climits>
#include <format>

#include <nlohmann/json.hpp>

#include "core/base/atomic_file.h"
#include "core/base/paths.h"
#include "core/face/landmarks.h"
#include "core/project/json_field.h"
#include "core/project/project_file.h"
#include "core/project/project_format.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;
namespace format = project_format;

class ProjectReader {
 public:
  explicit ProjectReader(fs::path folder) : folder_(std::move(folder)) {}

  Project read(const JsonField& root) {
    root.allow_keys({"format", "version", "video", "in_out", "quality", "layers", "face_corrections"});
    read_video(root["video"]);
    if (const auto field = root.find("in_out")) project_.in_out = range(*field);
    if (const auto field = root.find("quality")) project_.quality = field->one_of(format::qualities);
    for (const JsonField& field : list(root, "layers", max_layers)) read_layer(field);
    for (const JsonField& field : list(root, "face_corrections")) {
      project_.face_corrections.push_back(correction(field));
    }
    return project_;
  }

 private:
  static std::vector<JsonField> list(const JsonField& parent, const char* key, int at_most = max_keyframes) {
    const auto field = parent.find(key);
    return field ? field->items(at_most) : std::vector<JsonField>();
  }

  int frame(const JsonField& field) const { return field.whole(0, project_.frame_count - 1); }

  FrameRange range(const JsonField& field) const {
    const std::vector<JsonField> ends = field.exactly(2);
    const FrameRange frames{frame(ends[0]), frame(ends[1])};
    if (frames.empty()) field.refuse("ends before it starts");
    return frames;
  }

  fs::path file(const JsonField& field) const {
    const std::string& text = field.text();
    if (text.empty() || text.find('\0') != std::string::npos) field.refuse("must be the path of a file");
    return (folder_ / std::u8string(text.begin(), text.end())).lexically_normal();
  }

  PackedMask mask(const JsonField& field) const {
    const std::string& text = field.text();
    try {
      return PackedMask::parse(text, project_.frame_size);
    } catch (const Error& error) {
      field.refuse(std::format("is wrong: {}", error.what()));
    }
  }

  void read_video(const JsonField& video) {
    video.allow_keys({"path", "width", "height", "frames"});
    project_.video = file(video["path"]);
    project_.frame_size = {video["width"].whole(1, format::max_frame_side),
                           video["height"].whole(1, format::max_frame_side)};
    project_.frame_count = video["frames"].whole(1, format::max_frame_count);
  }

  std::shared_ptr<const Track> track(const JsonField& field, int room) const {
    field.allow_keys({"end", "masks"});
    Track result{.end = field["end"].one_of(format::track_ends)};
    for (const JsonField& item : list(field, "masks", room)) result.masks.push_back(mask(item));
    return std::make_shared<const Track>(std::move(result));
  }

  Keyframe keyframe(const JsonField& key) const {
    key.allow_keys({"frame", "mask", "motion", "reach", "forward", "backward"});
    Keyframe result{.frame = frame(key["frame"]), .shape = mask(key["mask"])};
    if (const auto field = key.find("motion")) result.motion = field->one_of(format::motions);
    if (const auto field = key.find("reach")) result.reach = field->one_of(format::reaches);
    if (const auto field = key.find("forward")) {
      result.forward_track = track(*field, project_.frame_count - 1 - result.frame);
    }
    if (const auto field = key.find("backward")) result.backward_track = track(*field, result.frame);
    return result;
  }

  Keyframes keyframes(const JsonField& layer) const {
    std::vector<Keyframe> keys;
    for (const JsonField& field : list(layer, "keyframes")) keys.push_back(keyframe(field));
    const std::size_t count = keys.size();
    Keyframes result(std::move(keys));
    if (result.all().size() != count) layer.refuse("has two keyframes on one frame");
    return result;
  }

  RemovalLayer fill(const JsonField& layer) const {
    RemovalLayer result;
    if (const auto field = layer.find("method")) result.method = field->one_of(format::methods);
    if (const auto field = layer.find("exact")) result.exact = field->flag();
    if (const auto field = layer.find("matte")) result.matte = file(*field);
    for (const JsonField& field : list(layer, "pinned")) result.pinned_references.push_back(frame(field));
    for (const JsonField& field : list(layer, "excluded")) result.excluded_references.push_back(frame(field));
    for (const JsonField& field : list(layer, "plates")) {
      field.allow_keys({"frame", "path"});
      result.plates.push_back({frame(field["frame"]), file(field["path"])});
    }
    return result;
  }

  void read_layer(const JsonField& entry) {
    entry.allow_keys({"name", "role", "visible", "span", "grow", "feather", "method", "exact", "matte",
                      "pinned", "excluded", "plates", "keyframes"});
    Layer& layer = project_.add_layer(entry["name"].text());
    if (const auto field = entry.find("role")) layer.role = field->one_of(format::roles);
    if (const auto field = entry.find("visible")) layer.visible = field->flag();
    if (const auto field = entry.find("span")) layer.span = range(*field);
    if (const auto field = entry.find("grow"))
      layer.edge.grow = field->whole(-max_edge_pixels, max_edge_pixels);
    if (const auto field = entry.find("feather")) layer.edge.feather = field->whole(0, max_edge_pixels);
    layer.fill = fill(entry);
    layer.keyframes = keyframes(entry);
    project_.check_limits();
  }

  FaceCorrection correction(const JsonField& entry) const {
    constexpr int far = 2 * format::max_frame_side;  // A face may be partly outside the picture.
    entry.allow_keys({"kind", "frame", "face", "landmark", "position"});
    const std::vector<JsonField> box = entry["face"].exactly(4);
    FaceCorrection result{.kind = entry["kind"].one_of(format::corrections),
                          .frame = frame(entry["frame"]),
                          .face = {box[0].whole(-far, far), box[1].whole(-far, far), box[2].whole(1, far),
                                   box[3].whole(1, far)}};
    if (result.kind == FaceCorrection::Kind::move_landmark) {
      const std::vector<JsonField> position = entry["position"].exactly(2);
      result.landmark = entry["landmark"].whole(0, landmark_count - 1);
      result.position = cv::Point2d(position[0].number(-far, far), position[1].number(-far, far));
    }
    return result;
  }

  fs::path folder_;
  Project project_;
};

nlohmann::json parse(const std::string& text) {
  if (text.empty()) throw Error("the file is empty");
  format::check_value_count(text);
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
    throw Error(std::format("not a project, or a damaged one: line {} is not valid JSON in UTF-8",
                            std::ranges::count(before, '\n') + 1));
  } catch (const nlohmann::json::out_of_range&) {
    throw Error("the project holds a number that is too large");
  }
}

void check_version(const nlohmann::json& root) {
  if (!root.contains("format") || root["format"] != format::name) throw Error("not a Revisage project");
  if (const int version = JsonField(root)["version"].whole(1, INT_MAX); version > format::version) {
    throw Error(std::format("made by a newer Revisage (format {}; this one reads format {})", version,
                            format::version));
  }
}

/// Names the file in any Error that `step` throws.
auto about(const fs::path& path, const auto& step) {
  try {
    return step();
  } catch (const Error& error) {
    throw Error(path, error.what());
  }
}

}  // namespace

bool is_project_path(const fs::path& path) {
  return lower_case_extension(path) == project_extension;
}

Project read_project(const fs::path& path) {
  std::error_code unreadable;
  const std::uintmax_t size = fs::file_size(path, unreadable);
  if (!unreadable) about(path, [&] { format::check_size(size); });
  const std::string text = read_file(path);
  return about(path, [&] {
    const nlohmann::json root = parse(text);
    check_version(root);
    return ProjectReader(format::base_folder(path)).read(JsonField(root));
  });
}

}  // namespace revisage
