#include "core/image/cores.h"

#include <atomic>

#include <opencv2/core.hpp>

namespace revisage {
namespace {

std::atomic<int> chosen_count = 0;

}  // namespace

int core_count() {
  const int chosen = chosen_count;
  return chosen > 0 ? chosen : cv::getNumberOfCPUs();
}

void set_core_count(int count) {
  chosen_count = count;
}

void prepare_thread() {
  // Whole frames are shared out between threads, and their parts are too small to split.
  [[maybe_unused]] static const bool serial = (cv::setNumThreads(1), true);
  // IPP asks the processor for its name in every call, which in a virtual machine outlasts the work.
  cv::ipp::setUseIPP(false);
}

}  // namespace revisage
