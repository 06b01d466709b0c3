#pragma once

#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/pipeline/remover.h"

namespace revisage {

/// Analyses, decodes and renders ahead of the encoder on threads of its own, and hands the frames over in
/// order. Only a few frames exist at any time.
class ExportQueue {
 public:
  ExportQueue(const RemovalJob& job, const Resources& resources, std::vector<FrameRange> frames,
              bool patch_only);
  ExportQueue(const ExportQueue&) = delete;
  ExportQueue& operator=(const ExportQueue&) = delete;
  ~ExportQueue();

  /// Throws whatever stopped one of the threads. Until the first frame it reports the analysis.
  VideoFrame next(const Task& task);

 private:
  struct Decoded {
    int place;  ///< In the order of handing over.
    int frame;
    VideoFrame picture;
  };

  void start(void (ExportQueue::*work)(const Task&));
  void analyse(const Task& task);
  void render(const Task& task);
  std::optional<Decoded> decode_next(const Task& task);
  void wait_for_analysis(int frame, const Task& task);

  const Remover remover_;
  const std::vector<FrameRange> frames_;
  const bool patch_only_;
  const int workers_;

  std::mutex decoding_;  ///< Guards the next four.
  VideoReader reader_;
  std::size_t range_ = 0;
  int offset_ = 0;
  int decoded_ = 0;

  std::mutex mutex_;  ///< Guards the next five.
  std::map<int, VideoFrame> ready_;
  int taken_ = 0;
  std::optional<Progress> analysis_progress_;
  bool analysed_ = false;
  std::exception_ptr failure_;

  std::condition_variable_any changed_;
  std::stop_source stop_;
  std::vector<std::jthread> threads_;
};

}  // namespace revisage
