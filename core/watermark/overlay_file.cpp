#include "core/watermark/overlay_file.h"

#include "core/image/stored_mat.h"

namespace revisage {
namespace {

constexpr FileKind matte_kind{"matte", 1};
constexpr int farthest = 1 << 16;
constexpr int probe_columns = 4;  // Outside x and y, inside x and y.
constexpr int edge_columns = 7;   // The two sides' x and y, and the step in colour between them.

/// Every table starts with a row of zeros, so that none is empty.
template <class Item, class Row>
StoredTensor table_of(const std::vector<Item>& items, int columns, Row row_of) {
  cv::Mat1f table = cv::Mat1f::zeros(1, columns);
  for (const Item& item : items) table.push_back(cv::Mat1f(row_of(item), true).reshape(1, 1));
  return to_stored(table);
}

void check_range(const TensorFile& file, const cv::Mat& values, double lowest, double highest) {
  if (!cv::checkRange(values, true, nullptr, lowest, highest)) {
    throw Error(file.origin, "is damaged: a value is out of range");
  }
}

}  // namespace

TensorFile to_tensors(const Overlay& overlay) {
  TensorFile file;
  file.metadata["shown_percent"] = std::to_string(cvRound(100 * overlay.shown_share));
  file.tensors["hole"] = to_stored(overlay.hole);
  file.tensors["edges"] = table_of(overlay.edges, edge_columns, [](const EdgePoint& point) {
    const cv::Vec3f step = point.step();
    return std::vector{point.sides[0].x, point.sides[0].y, point.sides[1].x, point.sides[1].y,
                       step[0],          step[1],          step[2]};
  });
  if (overlay.matte.empty()) return file;
  file.tensors["tint"] = to_stored(overlay.matte.tint);
  file.tensors["opacity"] = to_stored(overlay.matte.opacity);
  file.tensors["noise"] = to_stored(overlay.matte.noise);
  file.tensors["probes"] = table_of(overlay.matte.probes, probe_columns, [](const Probe& probe) {
    return std::vector{probe.outside.x, probe.outside.y, probe.inside.x, probe.inside.y};
  });
  return file;
}

Overlay overlay_from(const TensorFile& file) {
  Overlay overlay;
  overlay.shown_share = static_cast<float>(file.number("shown_percent", 0, 100)) / 100;
  const cv::Mat1b hole = stored_mat(file, "hole", CV_8UC1);
  if (hole.empty()) throw Error(file.origin, "is damaged: it has no pixels");
  overlay.hole = hole > 0;
  const cv::Mat1f edges = stored_mat(file, "edges", CV_32FC1, {edge_columns, -1});
  check_range(file, edges, -farthest, farthest);
  for (int index = 1; index < edges.rows; ++index) {
    const float* row = edges[index];
    overlay.edges.push_back(
        {.sides = {{row[0], row[1]}, {row[2], row[3]}}, .colours = {{}, cv::Vec3f(row + 4)}});
  }
  if (!file.tensors.contains("tint")) return overlay;

  Matte& matte = overlay.matte;
  matte.tint = stored_mat(file, "tint", CV_32FC3, overlay.hole.size());
  matte.opacity = stored_mat(file, "opacity", CV_32FC2, overlay.hole.size());
  matte.noise = stored_mat(file, "noise", CV_32FC1, overlay.hole.size());
  check_range(file, matte.opacity, -0.01, 1.01);
  check_range(file, matte.tint, -100, 100);
  check_range(file, matte.noise, 0, 100);
  const cv::Mat1f probes = stored_mat(file, "probes", CV_32FC1, {probe_columns, -1});
  check_range(file, probes, -farthest, farthest);
  for (int index = 1; index < probes.rows; ++index) {
    const float* row = probes[index];
    matte.probes.push_back({{row[0], row[1]}, {row[2], row[3]}});
  }
  return overlay;
}

void write_matte(const std::filesystem::path& path, const SavedMatte& matte) {
  TensorFile file = to_tensors(matte.overlay);
  file.metadata["x"] = std::to_string(matte.origin.x);
  file.metadata["y"] = std::to_string(matte.origin.y);
  file.metadata["frame_width"] = std::to_string(matte.frame.width);
  file.metadata["frame_height"] = std::to_string(matte.frame.height);
  write_tensor_file(path, file, matte_kind);
}

SavedMatte read_matte(const std::filesystem::path& path) {
  const TensorFile file = read_tensor_file(path, matte_kind);
  SavedMatte matte{
      .overlay = overlay_from(file),
      .origin = {file.number("x", -farthest, farthest), file.number("y", -farthest, farthest)},
      .frame = {file.number("frame_width", 1, farthest), file.number("frame_height", 1, farthest)}};
  if (matte.overlay.matte.empty()) throw Error(path, "holds no translucent overlay");
  return matte;
}

}  // namespace revisage
