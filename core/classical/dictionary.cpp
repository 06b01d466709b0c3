#include "core/classical/dictionary.h"

#include <format>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "core/base/error.h"
#include "core/image/masked_frame.h"
#include "core/image/stored_mat.h"
#include "core/numeric/eigen_view.h"

namespace revisage {
namespace {

constexpr FileKind dictionary_kind{"face dictionary", 1};
constexpr int rpca_rank = 100;
constexpr int rpca_pixels = FrontalView::paper().side * FrontalView::paper().side;

std::string name_of(std::string_view tensor, const FrontalView& view) {
  return std::format("{}.{}", tensor, view.side);
}

void add_space(const std::vector<cv::Mat3b>& atoms, const FrontalView& view, TensorFile& file) {
  Eigen::MatrixXf columns(rpca_pixels, atoms.size());
  for (int index = 0; index < std::ssize(atoms); ++index) {
    cv::Mat3f atom;
    in_view(atoms[index], view).convertTo(atom, CV_32F, 1.0 / 255);
    columns.col(index) = as_vector(rpca_brightness(atom));
  }
  ColumnSpace space = ColumnSpace::of(columns, rpca_rank);
  const int rank = static_cast<int>(space.strengths.size());
  cv::Mat basis;
  cv::Mat1f(rank, rpca_pixels, space.basis.data()).convertTo(basis, CV_16F);
  file.tensors[name_of("basis", view)] = to_stored(basis);
  file.tensors[name_of("strengths", view)] = to_stored(cv::Mat1f(rank, 1, space.strengths.data()));
}

ColumnSpace space_from(const TensorFile& file, const FrontalView& view) {
  const cv::Mat1f basis = stored_mat(file, name_of("basis", view), CV_32F, {rpca_pixels, -1});
  const cv::Mat1f strengths = stored_mat(file, name_of("strengths", view), CV_32F, {1, basis.rows});
  if (basis.rows > rpca_rank || cv::norm(basis, cv::NORM_INF) > 1.01 ||
      !cv::checkRange(strengths, true, nullptr, 0, 1e6)) {
    throw Error(file.origin, "is damaged: its basis is out of range");
  }
  return {Eigen::Map<const Eigen::MatrixXf>(basis[0], rpca_pixels, basis.rows),
          Eigen::Map<const Eigen::VectorXf>(strengths[0], basis.rows)};
}

/// Reads the size from a baseline JPEG's frame header, so that nothing larger than an atom is decoded.
bool has_atom_size(std::string_view jpeg) {
  const auto byte = [&](std::size_t place) -> std::size_t {
    return place < jpeg.size() ? static_cast<uchar>(jpeg[place]) : 0;
  };
  const auto word = [&](std::size_t place) { return byte(place) * 256 + byte(place + 1); };
  if (word(0) != 0xffd8) return false;
  std::size_t place = 2;
  while (word(place) == 0xffe0 || word(place) == 0xffdb) place += 2 + word(place + 2);
  const std::size_t side = FrontalView::large().side;
  return word(place) == 0xffc0 && word(place + 5) == side && word(place + 7) == side;
}

cv::Mat3b decoded_atom(const TensorFile& file, int index) {
  const std::string& jpeg = file.at(std::format("atom.{}", index), {-1}).bytes;
  cv::Mat atom;
  if (has_atom_size(jpeg))
    atom = cv::imdecode(std::vector<uchar>(jpeg.begin(), jpeg.end()), cv::IMREAD_COLOR);
  if (atom.size() != FrontalView::large().size())
    throw Error(file.origin, std::format("is damaged: atom {} cannot be read", index));
  cv::cvtColor(atom, atom, cv::COLOR_BGR2RGB);
  return atom;
}

}  // namespace

void Dictionary::write(const std::filesystem::path& path, const std::vector<cv::Mat3b>& atoms) {
  TensorFile file;
  file.metadata["atoms"] = std::to_string(atoms.size());
  for (int index = 0; index < std::ssize(atoms); ++index) {
    cv::Mat3b bgr;
    cv::cvtColor(atoms[index], bgr, cv::COLOR_RGB2BGR);
    std::vector<uchar> jpeg;
    cv::imencode(".jpg", bgr, jpeg, {cv::IMWRITE_JPEG_QUALITY, 88, cv::IMWRITE_JPEG_OPTIMIZE, 1});
    file.tensors[std::format("atom.{}", index)] = {.shape = {std::ssize(jpeg)},
                                                   .bytes = {jpeg.begin(), jpeg.end()}};
  }
  for (const FrontalView& view : {FrontalView::paper(), FrontalView::large()}) add_space(atoms, view, file);
  write_tensor_file(path, file, dictionary_kind);
}

Dictionary Dictionary::read(const std::filesystem::path& path, const FrontalView& view) {
  const TensorFile file = read_tensor_file(path, dictionary_kind);
  const int count = file.number("atoms", fewest_atoms, most_atoms);
  Dictionary dictionary;
  dictionary.view_ = view;
  dictionary.space_ = space_from(file, view);
  dictionary.values_.create(3 * view.size().area(), count);
  constexpr int batch = 64;  // Transposing a batch at a time needs no second copy of all the atoms.
  for (int first = 0; first < count; first += batch) {
    cv::Mat1b rows;
    for (int index = first; index < std::min(first + batch, count); ++index) {
      rows.push_back(cv::Mat1b(in_view(decoded_atom(file, index), view).reshape(1, 1)));
    }
    cv::transpose(rows, dictionary.values_.colRange(first, first + rows.rows));
  }
  return dictionary;
}

cv::Mat3b Dictionary::atom(int index) const {
  return cv::Mat(values_.col(index).clone()).reshape(3, view_.side);
}

cv::Mat in_view(const cv::Mat& large, const FrontalView& view) {
  if (view == FrontalView::large()) return large;
  const Affine map = FrontalView::large().from_shape() * view.from_shape().inverse();
  cv::Mat result;
  cv::warpAffine(large, result,
                 cv::Matx23f(map.linear(0, 0), 0, map.offset.x, 0, map.linear(1, 1), map.offset.y),
                 view.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
  return result;
}

cv::Mat1f rpca_brightness(const cv::Mat3f& frontal) {
  cv::Mat1f grey;
  cv::cvtColor(frontal, grey, cv::COLOR_RGB2GRAY);
  return resized(grey, FrontalView::paper().size());
}

}  // namespace revisage
