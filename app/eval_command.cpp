#include <format>
#include <iostream>

#include "app/commands.h"
#include "app/eval_tables.h"
#include "app/job_options.h"
#include "core/pipeline/evaluation.h"

namespace revisage::app {
namespace {

struct ClipOptions {
  std::filesystem::path input;
  std::filesystem::path truth;
  int stride = 1;
  Ablation without;
  JobOptions job;
};

void add_clip(CLI::App& eval, Session& session) {
  const auto options = std::make_shared<ClipOptions>();
  CLI::App& command =
      *eval.add_subcommand("clip", "Remove from a clip, and score the result against the clean clip");
  add_path_option(command, "input", options->input, "A video or a project")->required();
  add_path_option(command, "--truth", options->truth, "The same video without what is removed")->required();
  command.add_option("--every", options->stride, "Score only every Nth frame")
      ->check(CLI::Range(1, 1'000'000));
  options->job.add_to(command, session);
  Ablation& without = options->without;
  CLI::App& parts = *command.add_option_group("Ablation");
  parts.add_flag("--no-networks", without.networks);
  parts.add_flag("--no-stage-one", without.stage_one);
  parts.add_flag("--no-attention", without.attention);
  parts.add_flag("--no-flip", without.flip);
  parts.add_flag("--no-model-texture", without.model_texture);
  parts.add_flag("--no-borrowing", without.borrowing);
  parts.add_option("--attention-window", without.attention_window)->check(CLI::IsMember({1, 3, 5, 7}));
  command.callback([options, &session] {
    RemovalJob job = options->job.job_for(options->input, session.task());
    job.without = options->without;
    const auto [scores, frames] =
        evaluate(job, options->job.resources(), Video::open(options->truth), options->stride, session.task());
    std::cout << std::format("psnr {:.4f} l1 {:.4f} ssim {:.4f} frames {}\n", scores.psnr, scores.l1,
                             scores.ssim, frames);
  });
}

}  // namespace

void add_eval_command(CLI::App& program, Session& session) {
  CLI::App& eval = *program.add_subcommand("eval", "Measure quality against a known truth");
  eval.require_subcommand(1);
  add_clip(eval, session);
  add_dictionary_table(eval, session);
  add_overlay_table(eval, session);
}

}  // namespace revisage::app
