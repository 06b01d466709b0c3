#include "app/job_options.h"

#include <array>
#include <charconv>
#include <format>
#include <ranges>

#include "app/named_option.h"
#include "core/base/paths.h"
#include "core/pipeline/mask_video.h"
#include "core/pipeline/overlay_search.h"
#include "core/project/held_masks.h"
#include "core/project/project_file.h"
#include "core/project/project_job.h"
#include "core/watermark/overlay_file.h"

namespace revisage::app {
namespace {

/// Exactly `count` whole numbers with `separator` between them, or nothing.
std::optional<std::vector<int>> whole_numbers(std::string_view text, char separator, std::size_t count) {
  constexpr int largest = 100'000'000;  // Sums of them cannot overflow.
  std::vector<int> numbers;
  for (const auto part : std::views::split(text, separator)) {
    int number = 0;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
    if (error != std::errc() || end != part.data() + part.size() || number > largest || number < -largest)
      return {};
    numbers.push_back(number);
  }
  return numbers.size() == count ? std::optional(numbers) : std::nullopt;
}

cv::Rect parse_box(const std::string& text) {
  const auto n = whole_numbers(text, ',', 4);
  if (!n || (*n)[2] <= 0 || (*n)[3] <= 0) {
    throw CLI::ValidationError("--box", text + " is not X,Y,W,H in whole pixels with W and H above 0");
  }
  return {(*n)[0], (*n)[1], (*n)[2], (*n)[3]};
}

SharedMasks masks_of_boxes(const std::vector<cv::Rect>& boxes, const Video& video) {
  try {
    return box_masks(boxes, video.size());
  } catch (const Error& error) {
    throw Error(video.path(), error.what());
  }
}

/// Where the matte lay in the video that it was saved from, scaled to this one.
cv::Rect place_of_matte(const std::filesystem::path& path, cv::Size frame) {
  const SavedMatte matte = read_matte(path);
  const auto scaled = [&](cv::Point point) {
    return cv::Point(cvRound(1.0 * point.x * frame.width / matte.frame.width),
                     cvRound(1.0 * point.y * frame.height / matte.frame.height));
  };
  return {scaled(matte.origin), scaled(matte.origin + cv::Point(matte.overlay.hole.size()))};
}

}  // namespace

CLI::Option* add_range_option(CLI::App& command, const std::string& name, std::optional<FrameRange>& target,
                              const std::string& help) {
  const auto parse = [&target, name](const std::string& text) {
    const auto n = whole_numbers(text, ':', 2);
    if (!n || (*n)[0] < 0 || (*n)[1] < (*n)[0]) {
      throw CLI::ValidationError(name, text + " is not FIRST:LAST with 0 <= FIRST <= LAST");
    }
    target = FrameRange{(*n)[0], (*n)[1]};
  };
  return command.add_option_function<std::string>(name, parse, help)->type_name("FIRST:LAST");
}

CLI::Option* add_path_option(CLI::App& command, const std::string& name, std::filesystem::path& target,
                             const std::string& help) {
  const auto take = [&target, name](const std::string& text) {
    if (text.empty()) throw CLI::ValidationError(name, "the path is empty");
    target = text;
  };
  return command.add_option_function<std::string>(name, take, help)->type_name("PATH");
}

void ResourceOptions::add_to(CLI::App& command, const Session& session) {
  resources_ = session.default_resources();
  add_path_option(command, "--models", resources_.model_folder,
                  "A folder of models that replace the shipped ones");
  add_path_option(command, "--cache", resources_.cache_folder,
                  "Where analysis and unfinished exports are kept");
  add_named_option(command, "--device", resources_.device,
                   {{"auto", Device::automatic}, {"cpu", Device::cpu}, {"cuda", Device::cuda}},
                   "Where the networks run");
}

Resources ResourceOptions::resources() const {
  std::error_code ignored;
  if (!resources_.model_folder.empty() && !std::filesystem::is_directory(resources_.model_folder, ignored)) {
    throw Error(resources_.model_folder, "there is no such folder of models");
  }
  return resources_;
}

void JobOptions::add_to(CLI::App& command, const Session& session) {
  add_path_option(command, "--mask", mask_,
                  "An image, a folder with an image a frame, or a video; white is removed");
  const auto add_boxes = [this](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) boxes_.push_back(parse_box(text));
  };
  command
      .add_option_function<std::vector<std::string>>("--box", add_boxes,
                                                     "A box to remove, in upright pixels; may be repeated")
      ->type_name("X,Y,W,H")
      ->allow_extra_args(false);
  command.add_flag("--auto", automatic_, "Find fixed logos and captions, and remove them");
  add_range_option(command, "--range", range_, "The frames that the mask applies to, counted from 0");
  add_named_option(
      command, "--method", method_,
      {{"auto", Method::automatic}, {"neural", Method::neural}, {"classical", Method::classical}},
      "How what was never seen is filled");
  add_named_option(command, "--quality", quality_,
                   {{"draft", Quality::draft}, {"standard", Quality::standard}, {"best", Quality::best}},
                   "Trades time for the quality of the fill");
  auto* matte =
      add_path_option(command, "--matte", matte_, "A saved matte to unblend a translucent overlay with");
  command.add_flag("--exact", exact_, "Inpaint all of the mask: neither unblend nor tighten it")
      ->excludes(matte);
  resource_options_.add_to(command, session);
}

void JobOptions::add_layers(RemovalJob& job, FrameRange range, const Task& task) const {
  std::vector<SharedMasks> given;
  if (!boxes_.empty()) given.push_back(masks_of_boxes(boxes_, *job.video));
  if (!mask_.empty()) given.push_back(open_masks(mask_, *job.video, range, task));
  if (given.empty() && job.layers.empty() && !automatic_ && !matte_.empty()) {
    given.push_back(masks_of_boxes({place_of_matte(matte_, job.video->size())}, *job.video));
  }
  if (!given.empty()) job.layers.push_back({.masks = united_masks(std::move(given))});
  if (!automatic_) return;
  const Video& video = *job.video;
  for (const OverlayProposal& proposal : find_overlays(job.video, task)) {
    const Keyframes keyframes = keyframes_holding(proposal.holds, video.frame_count());
    job.layers.push_back({.masks = keyed_masks(keyframes, video.all_frames(), {}, video.size())});
  }
  if (job.layers.empty())
    throw Error(job.video->path(), "no logo or caption was found; give --box or --mask");
}

void JobOptions::check_output(const std::filesystem::path& output, bool overwrite,
                              const std::filesystem::path& input) const {
  check_replaceable(output, overwrite, std::array{input, mask_, matte_});
}

JobOptions::Opened JobOptions::open(const std::filesystem::path& input, const Task& task) const {
  Opened opened;
  RemovalJob& job = opened.job;
  if (is_project_path(input)) {
    Project project = read_project(input);
    relink_beside(project, input);
    std::shared_ptr<const Video> video = Video::open(project.video, task);
    project.check_matches(*video);
    opened = {complete_job(project, std::move(video), resources(), task), project.in_out};
  } else if (mask_.empty() && boxes_.empty() && !automatic_ && matte_.empty()) {
    throw CLI::ValidationError("say what to remove with --mask, --box or --auto");
  } else {
    job.video = Video::open(input, task);
  }

  const FrameRange all = job.video->all_frames();
  const FrameRange range = range_.value_or(all);
  if (range.first > all.last) {
    throw Error(job.video->path(), std::format("--range starts after its last frame, which is {}", all.last));
  }
  add_layers(job, range.intersected(all), task);
  job.quality = quality_.value_or(job.quality);
  for (RemovalLayer& layer : job.layers) {
    if (range_) layer.masks = limited_masks(layer.masks, range);
    layer.method = method_.value_or(layer.method);
    layer.exact = layer.exact || exact_;
    if (!matte_.empty()) layer.matte = matte_;
  }
  return opened;
}

}  // namespace revisage::app
