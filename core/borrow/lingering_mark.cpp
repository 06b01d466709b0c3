#include "core/borrow/lingering_mark.h"

#include <algorithm>

namespace revisage {
namespace {

constexpr float faintest_edge = 0.05F;
constexpr double least_shared_edges = 0.5;

}  // namespace

// Edges, not colours: they survive translucency, and a box whose background moves.
bool shows_same_mark(const cv::Mat3f& marked, const cv::Mat3f& other, const cv::Mat1b& hole) {
  double all = 0;
  double shared = 0;
  for (int y = 0; y + 1 < hole.rows; ++y) {
    for (int x = 0; x + 1 < hole.cols; ++x) {
      for (const cv::Point next : {cv::Point(x + 1, y), cv::Point(x, y + 1)}) {
        if (!hole(y, x) && !hole(next)) continue;
        const cv::Vec3f edge = marked(next) - marked(y, x);
        const float strength = edge.dot(edge);
        if (strength < faintest_edge * faintest_edge) continue;
        all += strength;
        shared += std::clamp((other(next) - other(y, x)).dot(edge), 0.0F, strength);
      }
    }
  }
  return shared > least_shared_edges * all;
}

}  // namespace revisage
