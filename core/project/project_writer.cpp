#include <algorithm>

#include <nlohmann/json.hpp>

#include "core/base/atomic_file.h"
#include "core/project/project_file.h"
#include "core/project/project_format.h"

namespace revisage {
namespace {

namespace fs = std::filesystem;
namespace format = project_format;
using Json = nlohmann::ordered_json;

std::string_view name_of(auto value, const auto& names) {
  return std::ranges::find_if(names, [value](const auto& entry) { return entry.first == value; })->second;
}

/// The file's own name is kept even if it is a link, since that is the name that the user chose.
std::string relative_path(const fs::path& file, const fs::path& folder) {
  const fs::path real = fs::weakly_canonical(file.parent_path()) / file.filename();
  const std::u8string text = real.lexically_proximate(folder).generic_u8string();
  return {text.begin(), text.end()};
}

Json to_json(const Track& track) {
  Json masks = Json::array();
  for (const PackedMask& mask : track.masks) masks.push_back(mask.text());
  return {{"end", name_of(track.end, format::track_ends)}, {"masks", std::move(masks)}};
}

Json to_json(const Keyframe& keyframe) {
  Json json{{"frame", keyframe.frame},
            {"motion", name_of(keyframe.motion, format::motions)},
            {"reach", name_of(keyframe.reach, format::reaches)},
            {"mask", keyframe.shape.text()}};
  if (keyframe.forward_track) json["forward"] = to_json(*keyframe.forward_track);
  if (keyframe.backward_track) json["backward"] = to_json(*keyframe.backward_track);
  return json;
}

Json to_json(const Layer& layer, const fs::path& folder) {
  Json json{{"name", layer.name},
            {"role", name_of(layer.role, format::roles)},
            {"visible", layer.visible},
            {"span", {layer.span.first, layer.span.last}},
            {"grow", layer.edge.grow},
            {"feather", layer.edge.feather},
            {"method", name_of(layer.fill.method, format::methods)},
            {"exact", layer.fill.exact}};
  if (!layer.fill.matte.empty()) json["matte"] = relative_path(layer.fill.matte, folder);
  if (!layer.fill.pinned_references.empty()) json["pinned"] = layer.fill.pinned_references;
  if (!layer.fill.excluded_references.empty()) json["excluded"] = layer.fill.excluded_references;
  for (const CleanPlate& plate : layer.fill.plates) {
    json["plates"].push_back({{"frame", plate.frame}, {"path", relative_path(plate.picture, folder)}});
  }
  Json& keyframes = json["keyframes"] = Json::array();
  for (const Keyframe& keyframe : layer.keyframes.all()) keyframes.push_back(to_json(keyframe));
  return json;
}

Json to_json(const FaceCorrection& correction) {
  const cv::Rect& face = correction.face;
  Json json{{"kind", name_of(correction.kind, format::corrections)},
            {"frame", correction.frame},
            {"face", {face.x, face.y, face.width, face.height}}};
  if (correction.kind == FaceCorrection::Kind::move_landmark) {
    json["landmark"] = correction.landmark;
    json["position"] = {correction.position.x, correction.position.y};
  }
  return json;
}

Json to_json(const Project& project, const fs::path& folder) {
  Json json{{"format", format::name},
            {"version", format::version},
            {"video",
             {{"path", relative_path(project.video, folder)},
              {"width", project.frame_size.width},
              {"height", project.frame_size.height},
              {"frames", project.frame_count}}},
            {"quality", name_of(project.quality, format::qualities)}};
  if (project.in_out) json["in_out"] = {project.in_out->first, project.in_out->last};
  for (const FaceCorrection& correction : project.face_corrections) {
    json["face_corrections"].push_back(to_json(correction));
  }
  Json& layers = json["layers"] = Json::array();
  for (const Layer& layer : project.layers) layers.push_back(to_json(layer, folder));
  return json;
}

}  // namespace

void write_project(const fs::path& path, const Project& project) {
  std::string text;
  try {
    project.check_limits();
    text = to_json(project, format::base_folder(path)).dump(2) + "\n";
    format::check_size(text.size());
    format::check_value_count(text);
  } catch (const nlohmann::json::type_error&) {
    throw Error(path, "cannot be written: a name in the project is not valid UTF-8");
  } catch (const std::runtime_error& error) {
    throw Error(path, std::string("cannot be written: ") + error.what());
  }
  write_file(fs::is_symlink(path) ? fs::weakly_canonical(path) : path, text, Durability::power_cut);
}

}  // namespace revisage
