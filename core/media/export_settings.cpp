#include "core/media/export_settings.h"

#include "core/media/containers.h"
#include "core/media/video_source.h"

namespace revisage {
namespace {

std::string extension_for(ExportPreset preset, const Video& video) {
  const std::optional<ImageSequence>& sequence = video.source().location.sequence;
  const std::filesystem::path name = sequence ? sequence->file(0) : video.path();
  switch (preset) {
    case ExportPreset::match_source:
      if (find_container(name)) return name.extension().string();
      return is_picture_name(name) ? ".png" : ".mkv";
    case ExportPreset::smaller_file:
      return video.is_still() ? ".jpg" : ".mp4";
    case ExportPreset::lossless:
      return video.is_still() ? ".png" : ".mkv";
    case ExportPreset::patch_with_alpha:
      return video.is_still() ? ".png" : ".mov";
    case ExportPreset::prores:
      break;
  }
  return ".mov";
}

}  // namespace

ExportSettings preset_settings(ExportPreset preset, const Video& video) {
  ExportSettings settings{
      .codec = preset == ExportPreset::prores ? VideoCodec::prores : VideoCodec::as_source,
      .lossless = preset == ExportPreset::lossless,
      .smaller = preset == ExportPreset::smaller_file,
      .patch_only = preset == ExportPreset::patch_with_alpha};
  const std::string ending = settings.patch_only ? "-patch" : "-clean";
  const std::string extension = extension_for(preset, video);
  if (const std::optional<ImageSequence>& sequence = video.source().location.sequence) {
    settings.output = std::filesystem::absolute(sequence->file(0)).lexically_normal().parent_path() += ending;
    if (preset == ExportPreset::match_source) {
      settings.output /= sequence->pattern().filename().replace_extension(extension);
    } else {
      settings.output += extension;
    }
  } else {
    settings.output = video.path().parent_path() / video.path().stem() += ending + extension;
  }
  return settings;
}

}  // namespace revisage
