#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/classical/face_lle.h"

namespace revisage {

struct NamedHole {
  std::string name;
  cv::Mat1b hole;
};

/// The six masks of the dictionary paper's table 1, in FrontalView::paper(). The paper only names them.
std::vector<NamedHole> paper_masks();

/// Fills one hole in any number of frontal faces.
using FaceInpainter = std::function<cv::Mat3f(const cv::Mat3f& face)>;

FaceInpainter lle_inpainter(const Dictionary& dictionary, const cv::Mat1b& hole,
                            const FaceLleOptions& options);
FaceInpainter telea_inpainter(const cv::Mat1b& hole);

/// One set of weights for the whole face: ridge regression of all known pixels on all atoms, about their
/// mean.
FaceInpainter global_inpainter(const Dictionary& dictionary, const cv::Mat1b& hole);

struct TableEntry {
  double psnr_in_hole = 0;  ///< Of RGB; these are means over the faces.
  double psnr_whole = 0;
  double seconds = 0;
};

TableEntry measure(const FaceInpainter& inpaint, const cv::Mat1b& hole, const std::vector<cv::Mat3f>& faces,
                   const Task& task);

}  // namespace revisage
