#include "core/pipeline/inspection.h"

#include <format>

namespace revisage {

cv::Vec3b source_colour(PixelSource source) {
  switch (source) {
    case PixelSource::unblended:
      return {86, 180, 233};
    case PixelSource::borrowed:
      return {0, 190, 125};
    case PixelSource::mirrored:
      return {240, 228, 66};
    case PixelSource::generated:
      return {230, 80, 160};
    case PixelSource::untouched:
      break;
  }
  return {};
}

std::vector<NamedPicture> pictures_of(const Inspection& inspection) {
  std::vector<NamedPicture> pictures = inspection.others;
  if (!inspection.sources.empty()) pictures.push_back({"sources", inspection.sources});
  for (int number = 1; const FaceInspection& face : inspection.faces) {
    const std::string prefix = std::format("face-{}-", number++);
    for (const auto* group : {&face.model, &face.uv}) {
      for (const auto& [name, picture] : *group) pictures.push_back({prefix + name, picture});
    }
    if (!face.attention.overview.empty()) pictures.push_back({prefix + "attention", face.attention.overview});
    for (const auto& reference : face.attention.references) {
      pictures.push_back({std::format("{}attention-frame-{}", prefix, reference.frame), reference.response});
    }
  }
  return pictures;
}

FaceSummary summary_of(int frame, const FaceFit& fit) {
  constexpr float most_hidden = 0.7F;
  constexpr float most_yaw = 1.05F;
  constexpr float most_error = 0.035F;
  return {frame, bounds_of(fit.points),
          fit.hidden > most_hidden || std::abs(fit.coefficients.pose.angles[0]) > most_yaw ||
              fit.error > most_error};
}

}  // namespace revisage
