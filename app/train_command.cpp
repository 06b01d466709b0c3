#include <format>

#include "app/commands.h"
#include "app/job_options.h"
#include "core/base/paths.h"
#include "core/image/cores.h"
#include "core/image/image_file.h"
#include "core/image/stored_mat.h"
#include "core/nn_interface/library.h"
#include "core/pipeline/models.h"
#include "core/training/face_model_builder.h"
#include "core/training/pack_builder.h"
#include "core/training/regressor_training.h"

namespace revisage::app {
namespace {

namespace fs = std::filesystem;

/// What every kind of training is given.
struct Common {
  std::vector<fs::path> inputs;
  fs::path output;
  bool overwrite = false;
  ResourceOptions resources;

  void add_to(CLI::App& command, const Session& session, const std::string& inputs_name,
              const std::string& inputs_help) {
    command
        .add_option_function<std::vector<std::string>>(
            inputs_name, [this](const auto& names) { inputs.assign(names.begin(), names.end()); },
            inputs_help)
        ->required();
    add_path_option(command, "-o,--output", output, "The file to write")->required();
    command.add_flag("--overwrite", overwrite, "Replace the output if it exists");
    resources.add_to(command, session);
  }

  /// Before hours of work, not after.
  void check_output() const {
    check_replaceable(output, overwrite, inputs);
    if (!fs::is_directory(fs::absolute(output).parent_path()))
      throw Error(output, "its folder does not exist");
  }
};

void add_face_model(CLI::App& train, Session& session) {
  struct Options : Common {
    fs::path ict;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *train.add_subcommand("face-model", "Learn the 3D face model");
  options->add_to(command, session, "folders", "Folders of photos and videos");
  add_path_option(command, "--ict", options->ict,
                  "ICT-FaceKit's shapes, for expressions that the photos lack");
  command.callback([options, &session] {
    options->check_output();
    Landmarker landmarker(landmark_files(options->resources.resources()));
    write_face_model(options->output, learn_face_model(training_files(options->inputs), options->ict,
                                                       landmarker, session.task()));
  });
}

void add_pack(CLI::App& train, Session& session) {
  struct Options : Common {
    PackOptions pack;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *train.add_subcommand("pack", "Make training examples for the networks");
  options->add_to(command, session, "folders", "Folders of photos and videos");
  command.add_option("--examples", options->pack.examples, "How many; each takes about 0.8 MB")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command.add_option("--size", options->pack.most_bytes, "Stop at this size, such as 30MB")
      ->transform(CLI::AsSizeValue(true));
  command.add_option("--seed", options->pack.seed, "Packs with other seeds hold other examples")
      ->capture_default_str();
  command.callback([options, &session] {
    options->check_output();
    options->pack.output = options->output;
    build_pack(*load_face_kit(options->resources.resources()), training_files(options->inputs), options->pack,
               session.task());
  });
}

void show(const nn::Validation& validation, const fs::path& output, Session& session) {
  session.note(validation.summary());
  if (validation.sheet.bytes.empty()) return;
  write_png(fs::path(output).concat(".png"),
            stored_mat({.tensors = {{"sheet", validation.sheet}}}, "sheet", CV_32FC3));
}

void add_networks(CLI::App& train, Session& session) {
  struct Options : Common {
    nn::TrainingOptions training;
  };
  const auto options = std::make_shared<Options>();
  nn::TrainingOptions& training = options->training;
  CLI::App& command = *train.add_subcommand("networks", "Train MUC-Net and FVR-Net; run it again to resume");
  options->add_to(command, session, "packs", "Files from `train pack`");
  add_path_option(command, "--start", training.start, "Weights to go on from");
  add_path_option(command, "--perceptual", training.perceptual,
                  "timm's ResNet-18 as safetensors, for the perceptual loss");
  command.add_option("--steps", training.steps)->check(CLI::PositiveNumber)->capture_default_str();
  command.add_option("--batch", training.batch_size)->check(CLI::Range(1, 4096))->capture_default_str();
  command.add_option("--rate", training.rate, "The peak learning rate")
      ->check(CLI::Range(0.0, 1.0))
      ->capture_default_str();
  command.add_option("--width", training.network.width, "Channels at half size")
      ->check(CLI::Range(1, 512))
      ->capture_default_str();
  command.add_option("--checkpoint-every", training.steps_between_checkpoints)
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command.add_option("--seed", training.seed)->capture_default_str();
  command.callback([options, &training, &session] {
    if (!fs::exists(nn::checkpoint_of(options->output))) options->check_output();
    training.packs = options->inputs;
    training.output = options->output;
    training.device = options->resources.resources().device;
    training.threads = core_count();
    nn::library().train(
        training, [&](const nn::Validation& validation) { show(validation, options->output, session); },
        session.task());
  });
}

void add_regressor(CLI::App& train, Session& session) {
  struct Options : Common {
    nn::RegressorTraining training;
  };
  const auto options = std::make_shared<Options>();
  nn::RegressorTraining& training = options->training;
  CLI::App& command = *train.add_subcommand(
      "regressor", "Train a ResNet to give a masked face's coefficients, and compare it with the fit");
  options->add_to(command, session, "folders", "Folders of photos and videos");
  command.add_option("--blocks", training.network.blocks, "In each of four stages")
      ->delimiter(',')
      ->check(CLI::Range(1, 64));
  command.add_option("--width", training.network.width)->check(CLI::Range(1, 512))->capture_default_str();
  command.add_flag("--bottleneck", training.network.bottleneck,
                   "ResNet-50 is --blocks 3,4,6,3 --width 64 --bottleneck");
  command.add_option("--steps", training.steps)->check(CLI::PositiveNumber)->capture_default_str();
  command.add_option("--seed", training.seed)->capture_default_str();
  command.callback([options, &training, &session] {
    options->check_output();
    training.device = options->resources.resources().device;
    const auto kit = load_face_kit(options->resources.resources());
    const std::vector<TrainingFile> files = training_files(options->inputs);
    train_regressor(*kit, files, training, session.task())->save(options->output);
    const LandmarkErrors errors =
        compare_with_fit(*kit, files, *nn::library().load_regressor(options->output), session.task());
    session.note(
        std::format("hidden landmarks' error on {} held-out faces, in % of the eye distance: fit {:.2f}, "
                    "regressor {:.2f}, their mean {:.2f}",
                    errors.faces, 100 * errors.fit, 100 * errors.regressor, 100 * errors.averaged));
  });
}

}  // namespace

void add_train_command(CLI::App& program, Session& session) {
  CLI::App& train = *program.add_subcommand("train", "Learn the models from photos and videos");
  train.require_subcommand(1);
  for (const auto add : {add_face_model, add_pack, add_networks, add_regressor}) add(train, session);
}

}  // namespace revisage::app
