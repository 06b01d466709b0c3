#include "core/media/video_frame.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "core/image/affine.h"
#include "core/media/chroma_grid.h"
#include "core/media/samples.h"
#include "core/media/tone_map.h"

namespace revisage {
namespace {

/// A patch as the picture is stored, cut down to the pixels that it changes and their neighbours.
struct StoredPatch {
  cv::Rect area;
  cv::Mat3f colour;
  cv::Mat1f opacity;
  cv::Mat1b covered;
};

std::optional<StoredPatch> as_stored(const Patch& patch, const Orientation& orientation, cv::Size frame) {
  if (patch.area.empty()) return std::nullopt;
  const cv::Mat1b covered = patch.opacity > 0;
  const cv::Rect changed = cv::boundingRect(covered);
  if (changed.empty()) return std::nullopt;
  const cv::Rect part = expanded(changed, 2) & cv::Rect({}, patch.area.size());
  return StoredPatch{orientation.stored_area(part + patch.area.tl(), frame),
                     orientation.stored(patch.colour(part)), orientation.stored(patch.opacity(part)),
                     orientation.stored(covered(part))};
}

std::optional<ChromaGrid> grid_if_subsampled(const AVFrame& picture, cv::Rect area) {
  const AVPixFmtDescriptor& layout = layout_of(picture);
  if (layout.log2_chroma_w == 0 && layout.log2_chroma_h == 0) return std::nullopt;
  return ChromaGrid(picture, area);
}

cv::Mat1f values_of(const AVFrame& picture, int component, cv::Rect area) {
  cv::Mat1f values;
  samples_of(picture, component, area).convertTo(values, CV_32F);
  return values;
}

/// What has to be added to `current`, a component at full resolution, to lay the patch over it.
cv::Mat1f wanted_change(const StoredPatch& patch, const cv::Matx14f& from_rgb, const cv::Mat1f& current) {
  cv::Mat1f change(current.size());
  for (int y = 0; y < change.rows; ++y) {
    const cv::Vec3f* rgb = patch.colour[y];
    const float* opacity = patch.opacity[y];
    const float* old = current[y];
    float* out = change[y];
    for (int x = 0; x < change.cols; ++x) {
      float value = from_rgb(3);
      for (int c = 0; c < 3; ++c) value += from_rgb(c) * std::min(1.0F, std::max(0.0F, rgb[x][c]));
      out[x] = opacity[x] * (value - old[x]);
    }
  }
  return change;
}

void apply(const StoredPatch& patch, AVFrame& picture) {
  const cv::Matx34f from_rgb = ColourMatrix(picture).samples_from_rgb;
  const std::optional<ChromaGrid> grid = grid_if_subsampled(picture, patch.area);
  for (int c = 0; c < (grid ? 1 : colour_components(picture)); ++c) {
    cv::Mat1f values = values_of(picture, c, patch.area);
    values += wanted_change(patch, from_rgb.row(c), values);
    store_samples(picture, c, patch.area, values, patch.covered);
  }
  if (!grid) return;

  // The pixels beside a patch count for little: they often hold colour that bled from what is removed.
  cv::Mat1f weight(patch.area.size(), 0.05F);
  weight.setTo(1, patch.covered);
  const cv::Mat1b movable = grid->owners_of(patch.covered);
  for (const int c : {1, 2}) {
    cv::Mat1f values = values_of(picture, c, grid->window());
    values += grid->fit(wanted_change(patch, from_rgb.row(c), grid->pixels_from(values)), weight, movable);
    store_samples(picture, c, grid->window(), values, movable);
  }
}

/// Lays a patch over a picture in RGB with straight alpha.
void composite(const StoredPatch& patch, AVFrame& layer, float peak) {
  const cv::Mat1f below = values_of(layer, 3, patch.area).mul(1 - patch.opacity, 1 / peak);
  const cv::Mat1f alpha = patch.opacity + below;
  // Transparent pixels take the patch's colour too, so that subsampling does not darken its rim.
  const cv::Mat1f kept = below / cv::max(alpha, 1e-6F);
  for (int c = 0; c < 3; ++c) {
    cv::Mat1f colour;
    cv::extractChannel(patch.colour, colour, c);
    const cv::Mat1f mixed = values_of(layer, c, patch.area).mul(kept) + colour.mul(1 - kept, peak);
    store_samples(layer, c, patch.area, mixed, {});
  }
  store_samples(layer, 3, patch.area, alpha * peak, {});
}

/// Averages at most 4x4 points for each pixel, so that a thumbnail costs little whatever the frame's size.
cv::Mat scaled(const cv::Mat& plane, cv::Size size) {
  if (plane.size() == size) return plane;
  const double ratio = static_cast<double>(plane.cols) / size.width;
  const int points = ratio < 1.7 ? 1 : ratio < 6.5 ? 2 : 4;
  cv::Mat result = plane;
  if (plane.size() != size * points) cv::resize(plane, result, size * points, 0, 0, cv::INTER_LINEAR);
  if (points > 1) cv::resize(result, result, size, 0, 0, cv::INTER_AREA);
  return result;
}

cv::Mat3f rgb_of(const AVFrame& picture, std::array<cv::Mat1f, 3>& values) {
  // In place, and not by cv::transform, whose rounding depends on a pixel's place in its row.
  const cv::Matx34f m = ColourMatrix(picture).rgb_from_samples;
  const auto unit = [](float value) { return std::min(1.0F, std::max(0.0F, value)); };
  for (int y = 0; y < values[0].rows; ++y) {
    float* first = values[0][y];
    float* second = values[1][y];
    float* third = values[2][y];
    for (int x = 0; x < values[0].cols; ++x) {
      const float a = first[x];
      const float b = second[x];
      const float c = third[x];
      first[x] = unit(m(0, 0) * a + m(0, 1) * b + m(0, 2) * c + m(0, 3));
      second[x] = unit(m(1, 0) * a + m(1, 1) * b + m(1, 2) * c + m(1, 3));
      third[x] = unit(m(2, 0) * a + m(2, 1) * b + m(2, 2) * c + m(2, 3));
    }
  }
  cv::Mat rgb;
  cv::merge(std::vector<cv::Mat>(values.begin(), values.end()), rgb);
  return rgb;
}

cv::Mat all_samples(const AVFrame& picture, int component) {
  return samples_of(picture, component, {{}, component_size(picture, component)});
}

}  // namespace

VideoFrame::VideoFrame(Planes planes) : planes_(std::make_shared<const Planes>(std::move(planes))) {}

cv::Size VideoFrame::size() const {
  return planes_->orientation.turned({planes_->picture->width, planes_->picture->height});
}

bool VideoFrame::damaged() const {
  return planes_->damaged;
}

cv::Mat3f VideoFrame::colour(cv::Rect area) const {
  if (area.empty()) return {};
  const AVFrame& picture = *planes_->picture;
  const cv::Rect stored = planes_->orientation.stored_area(area, size());
  const std::optional<ChromaGrid> grid = grid_if_subsampled(picture, stored);
  std::array<cv::Mat1f, 3> values;
  for (int c = 0; c < 3; ++c) {
    if (c >= colour_components(picture)) {
      values[c] = cv::Mat1f::zeros(stored.size());
    } else if (c > 0 && grid) {
      values[c] = grid->pixels_from(values_of(picture, c, grid->window()));
    } else {
      values[c] = values_of(picture, c, stored);
    }
  }

  return planes_->orientation.upright(rgb_of(picture, values));
}

cv::Mat3f VideoFrame::colour(cv::Rect area, cv::Size reduced) const {
  const AVFrame& picture = *planes_->picture;
  const cv::Rect stored = planes_->orientation.stored_area(area, size());
  const cv::Size wanted = planes_->orientation.turned(reduced);
  std::array<cv::Mat1f, 3> values;
  for (int c = 0; c < 3; ++c) {
    values[c] = cv::Mat1f::zeros(wanted);
    if (c >= colour_components(picture)) continue;
    const int across = c > 0 ? layout_of(picture).log2_chroma_w : 0;
    const int down = c > 0 ? layout_of(picture).log2_chroma_h : 0;
    const cv::Rect part(
        cv::Point(stored.x >> across, stored.y >> down),
        cv::Point(AV_CEIL_RSHIFT(stored.br().x, across), AV_CEIL_RSHIFT(stored.br().y, down)));
    cv::Mat plane = samples_of(picture, c, part);
    if (plane.depth() == CV_16F) plane.convertTo(plane, CV_32F);
    scaled(plane, wanted).convertTo(values[c], CV_32F);
  }
  return planes_->orientation.upright(rgb_of(picture, values));
}

cv::Mat3b VideoFrame::picture(cv::Size size) const {
  if (size.empty()) return {};
  const AVFrame& picture = *planes_->picture;
  const cv::Size stored = planes_->orientation.turned(size);
  std::vector<cv::Mat> components;
  for (int c = 0; c < colour_components(picture); ++c) {
    cv::Mat plane = all_samples(picture, c);
    if (plane.depth() == CV_16F) plane.convertTo(plane, CV_32F);
    components.push_back(scaled(plane, stored));
  }
  if (components.size() == 1) components.resize(3, cv::Mat::zeros(stored, components[0].type()));
  cv::Mat rgb;
  cv::merge(components, rgb);

  const cv::Matx34f to_rgb = ColourMatrix(picture).rgb_from_samples;
  if (needs_tone_map(picture)) {
    rgb.convertTo(rgb, CV_32F);
    cv::transform(rgb, rgb, to_rgb);
    rgb = tone_mapped(rgb, picture);
  } else {
    cv::transform(rgb, rgb, to_rgb * 255);
    rgb.convertTo(rgb, CV_8U);
  }
  return planes_->orientation.upright(rgb);
}

VideoFrame VideoFrame::patched(std::span<const Patch> patches) const {
  if (patches.empty()) return *this;
  libav::Frame picture = libav::clone(*planes_->picture);
  if (av_frame_make_writable(picture.get()) < 0) throw std::bad_alloc();
  for (const Patch& patch : patches) {
    if (const auto stored = as_stored(patch, planes_->orientation, size())) apply(*stored, *picture);
  }
  return VideoFrame({std::move(picture), planes_->orientation, planes_->damaged});
}

VideoFrame VideoFrame::overlay_of(std::span<const Patch> patches) const {
  const AVFrame& source = *planes_->picture;
  libav::Frame layer = libav::make_frame(AV_PIX_FMT_GBRAP16, source.width, source.height);
  av_frame_copy_props(layer.get(), &source);
  normalise_tags(*layer);
  for (int c = 0; c < 4; ++c) all_samples(*layer, c).setTo(0);
  for (const Patch& patch : patches) {
    if (const auto stored = as_stored(patch, planes_->orientation, size())) composite(*stored, *layer, 65535);
  }
  return VideoFrame({std::move(layer), planes_->orientation, planes_->damaged});
}

bool VideoFrame::has_same_samples(const VideoFrame& other) const {
  const AVFrame& mine = *planes_->picture;
  const AVFrame& theirs = *other.planes_->picture;
  if (mine.format != theirs.format || mine.width != theirs.width || mine.height != theirs.height)
    return false;
  for (int c = 0; c < all_components(mine); ++c) {
    if (cv::norm(all_samples(mine, c), all_samples(theirs, c), cv::NORM_INF) != 0) return false;
  }
  return true;
}

}  // namespace revisage
