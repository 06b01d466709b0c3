#include "core/media/frame_model.h"

#include <cstring>

#include "core/media/samples.h"

namespace revisage {

libav::Frame model_from(const AVFrame& first_picture, const Demuxer& details) {
  libav::Frame model = libav::make_frame();
  av_frame_copy_props(model.get(), &first_picture);
  model->width = first_picture.width;
  model->height = first_picture.height;
  model->format = first_picture.format;
  normalise_tags(*model);
  model->format = workable_format(format_of(*model));
  normalise_tags(*model);
  model->sample_aspect_ratio =
      av_guess_sample_aspect_ratio(&details.context(), &details.main_video(), model.get());
  return model;
}

Orientation orientation_of(const AVFrame& model) {
  // The decoder has put the container's matrix here, or the one that a photo's Exif data implies.
  const AVFrameSideData* side = av_frame_get_side_data(&model, AV_FRAME_DATA_DISPLAYMATRIX);
  Orientation::Matrix matrix;
  if (!side || side->size < sizeof matrix) return {};
  std::memcpy(matrix.data(), side->data, sizeof matrix);
  return Orientation::from_matrix(matrix);
}

libav::Frame conformed(libav::Frame picture, const AVFrame& model) {
  normalise_tags(*picture);
  const bool bottom_up = picture->linesize[0] < 0;
  if (picture->format == model.format && picture->width == model.width && picture->height == model.height &&
      !bottom_up) {
    return picture;
  }
  return converted(*picture, model);
}

}  // namespace revisage
