#include "app/eval_tables.h"

#include <format>
#include <iostream>
#include <random>

#include "app/job_options.h"
#include "core/classical/paper_table.h"
#include "core/pipeline/classical_dictionary.h"
#include "core/pipeline/overlay_trial.h"

namespace revisage::app {
namespace {

void print_row(const std::vector<std::string>& cells) {
  for (const std::string& cell : cells) std::cout << "| " << cell << ' ';
  std::cout << "|\n" << std::flush;
}

void print_head(const std::vector<std::string>& cells) {
  print_row(cells);
  print_row(std::vector<std::string>(cells.size(), "---"));
}

struct DictionaryTable {
  std::filesystem::path photos;
  int people = 200;
  bool sweep = false;
  ResourceOptions resources;

  void run(const Task& task) const {
    const std::vector<cv::Mat3f> faces = held_out_faces(photos, people, resources.resources(), task);
    const auto dictionary = load_dictionary(resources.resources(), FrontalView::paper());
    std::cout << std::format(
        "{} people, {} atoms. PSNR in the hole, and in brackets over the whole face.\n\n", faces.size(),
        dictionary->count());
    std::vector<std::string> head{"Method"};
    for (const NamedHole& mask : paper_masks()) head.push_back(mask.name);
    head.insert(head.end(), {"mean", "CPU ms, slowest mask"});
    print_head(head);

    const auto add_row = [&](const std::string& name,
                             const std::function<FaceInpainter(const cv::Mat1b&)>& make) {
      std::vector<std::string> cells{name};
      TableEntry mean;
      const std::vector<NamedHole> masks = paper_masks();
      for (const NamedHole& mask : masks) {
        const TableEntry entry = measure(make(mask.hole), mask.hole, faces, task);
        cells.push_back(std::format("{:.2f} ({:.2f})", entry.psnr_in_hole, entry.psnr_whole));
        mean.psnr_in_hole += entry.psnr_in_hole / std::ssize(masks);
        mean.psnr_whole += entry.psnr_whole / std::ssize(masks);
        mean.seconds = std::max(mean.seconds, entry.seconds);
      }
      cells.push_back(std::format("{:.2f} ({:.2f})", mean.psnr_in_hole, mean.psnr_whole));
      cells.push_back(std::format("{:.0f}", 1000 * mean.seconds));
      print_row(cells);
    };
    const auto add_lle = [&](const std::string& name, const FaceLleOptions& options) {
      add_row(name, [&](const cv::Mat1b& hole) { return lle_inpainter(*dictionary, hole, options); });
    };
    if (sweep) {
      for (const int count : {10, 50, 200, 500, 1000})
        add_lle(std::format("K = {}", count), {.neighbours = count});
      for (const int side : {9, 21, 27}) add_lle(std::format("{} px patches", side), {.patch_side = side});
      return;
    }
    add_row("Telea", telea_inpainter);
    add_row("Global least squares",
            [&](const cv::Mat1b& hole) { return global_inpainter(*dictionary, hole); });
    add_lle("LLE", {});
  }
};

struct ScratchVideo {
  std::filesystem::path path = std::filesystem::temp_directory_path() /
                               std::format("revisage-trial-{:08x}.mp4", std::random_device()());

  ~ScratchVideo() {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
  }
};

struct OverlayTable {
  std::vector<std::string> clips;
  std::vector<int> crfs{18, 24, 30};
  int frames = OverlayTrial().frames;
  bool exact = false;
  ResourceOptions resources;

  /// The mean PSNR, and in how many clips the overlay was not unblended.
  std::string cell(const OverlayTrial& trial, const Task& task) const {
    const ScratchVideo scratch;
    double psnr = 0;
    std::string marks;
    for (const std::string& clip : clips) {
      const TrialResult result =
          run_overlay_trial(Video::open(clip, task), trial, resources.resources(), scratch.path, task);
      psnr += result.psnr / std::ssize(clips);
      using enum OverlayVerdict::Treatment;
      marks += result.treatment == unblended    ? 'U'
               : result.treatment == tightened  ? 'T'
               : result.treatment == as_painted ? 'P'
                                                : '-';
    }
    return std::format("{:.1f} {}", psnr, marks);
  }

  void run(const Task& task) const {
    std::cout << "PSNR in the box, then a letter for each clip: U unblended, T tightened, P inpainted as "
                 "painted.\n\n";
    std::vector<std::string> head{"Overlay"};
    for (const int crf : crfs) head.push_back(std::format("CRF {}", crf));
    print_head(head);
    for (const auto& [name, design] : trial_designs()) {
      std::vector<std::string> cells{name};
      for (const int crf : crfs) cells.push_back(cell({design, crf, frames, exact}, task.silent()));
      print_row(cells);
      if (exact) return;  // What was in the box makes no difference.
    }
  }
};

}  // namespace

void add_dictionary_table(CLI::App& eval, Session& session) {
  CLI::App& command = *eval.add_subcommand("table", "Repeat table 1 of the dictionary paper");
  const auto table = std::make_shared<DictionaryTable>();
  add_path_option(command, "FOLDER", table->photos,
                  "Photos; the one person in twelve whom training leaves out is used")
      ->required();
  command.add_option("--people", table->people, "At most this many")->check(CLI::Range(1, 100'000));
  command.add_flag("--sweep", table->sweep, "Vary the number of neighbours and the patches' size");
  table->resources.add_to(command, session);
  command.callback([table, &session] { table->run(session.task()); });
}

void add_overlay_table(CLI::App& eval, Session& session) {
  CLI::App& command =
      *eval.add_subcommand("overlays", "Draw many kinds of watermark on clean clips, and remove them");
  const auto table = std::make_shared<OverlayTable>();
  command.add_option("CLIP", table->clips, "Clean videos")->required()->type_name("PATH");
  command.add_option("--crf", table->crfs, "The H.264 qualities to try, with commas between")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 51));
  command.add_option("--frames", table->frames, "How many frames of each clip to use")
      ->check(CLI::Range(1, 10'000));
  command.add_flag("--exact", table->exact, "Inpaint the whole box instead, for comparison");
  table->resources.add_to(command, session);
  command.callback([table, &session] { table->run(session.task()); });
}

}  // namespace revisage::app
