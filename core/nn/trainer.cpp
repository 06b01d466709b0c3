#include "core/nn/trainer.h"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>

#include <ATen/Parallel.h>
#include <c10/core/GradMode.h>

#include "core/base/hash.h"
#include "core/nn/objective.h"
#include "core/nn/optimiser.h"
#include "core/nn/runtime.h"
#include "core/nn_interface/pack.h"

namespace revisage::nn {
namespace {

constexpr std::size_t most_validation_examples = 360;
constexpr int sheet_columns = 4;
constexpr int sheet_rows = 9;

struct Item {
  PackReader* pack;
  PackEntry entry;
};

/// Examples that can share a batch.
using Groups = std::map<std::pair<bool, bool>, std::vector<Item>>;

Groups grouped(const std::vector<Item>& items) {
  Groups groups;
  for (const Item& item : items) groups[{item.entry.has_face, item.entry.has_references}].push_back(item);
  return groups;
}

std::vector<Example> read_all(std::span<const Item> items) {
  std::vector<Example> examples;
  examples.reserve(items.size());
  for (const Item& item : items) examples.push_back(item.pack->read(item.entry));
  return examples;
}

class Trainer {
 public:
  explicit Trainer(const TrainingOptions& options)
      : options_(options), device_(resolve(options.device)), settings_(options.network) {
    packs_.reserve(options.packs.size());
    for (const auto& path : options.packs) {
      PackReader& pack = packs_.emplace_back(path);
      for (const PackEntry& entry : pack.entries())
        (entry.held_out ? held_out_ : training_).push_back({&pack, entry});
    }
    std::ranges::shuffle(held_out_, std::mt19937_64(1));
    held_out_.resize(std::min(held_out_.size(), most_validation_examples));
    groups_ = grouped(training_);
    if (!groups_.contains({true, true})) throw Error("the packs hold no example of a face with references");
    if (!options.perceptual.empty()) perceptual_.emplace(options.perceptual, device_);
    start();
  }

  int step() const { return step_; }

  void take_step() {
    std::mt19937_64 random(Hash().add(options_.seed).add(step_).value());
    std::vector<Item> items;
    items.reserve(options_.batch_size);
    for (int index = 0; index < options_.batch_size; ++index)
      items.push_back(training_[random() % training_.size()]);
    for (const std::vector<Item>& group : grouped(items) | std::views::values) add_gradients(group, random);
    optimiser_->step(scheduled_rate(options_.rate, step_++, options_.steps));
  }

  void save() const {
    TensorFile checkpoint = stored_inpainter(weights_, settings_, ElementType::f32);
    optimiser_->store(checkpoint);
    checkpoint.metadata["step"] = std::to_string(step_);
    write_tensor_file(checkpoint_of(options_.output), checkpoint, checkpoint_file);
    write_tensor_file(options_.output, stored_inpainter(weights_, settings_, ElementType::f16),
                      inpainter_file);
  }

  Validation validate() {
    const c10::NoGradGuard no_gradients;
    Validation validation{step_};
    std::vector<Tensor> strips;
    for (const Item& item : held_out_) {
      const Batch batch = Batch::of(read_all({&item, 1}), device_);
      const Outcome outcome = run_batch(weights_, settings_, batch, nullptr);
      const Tensor truth = weighted_colour(batch.truth);
      const auto psnr = [&](const Tensor& picture) {
        return -10 * std::log10(1e-6 + squared_error(picture, truth, outcome.hole).item<double>());
      };
      const auto add_to = [&](Validation::Row& row) {
        ++row.examples;
        row.smooth_fill += (psnr(batch.window.base) - row.smooth_fill) / row.examples;
        row.stage_one += (psnr(outcome.face) - row.stage_one) / row.examples;
        row.stage_two += (psnr(outcome.picture) - row.stage_two) / row.examples;
      };
      add_to(validation.all);
      add_to(item.entry.has_references ? validation.with_references
                                       : validation.by_skin_tone.at(item.entry.skin_tone));
      if (std::ssize(strips) < sheet_columns * sheet_rows) {
        strips.push_back(
            at::cat({weighted_colour(batch.window.input), outcome.face, outcome.picture, truth}, 3)[0]);
      }
    }
    if (strips.empty()) return validation;
    strips.resize((strips.size() + sheet_columns - 1) / sheet_columns * sheet_columns,
                  at::zeros_like(strips[0]));
    validation.sheet = stored_image(at::cat(at::cat(strips, 1).chunk(sheet_columns, 1), 2));
    return validation;
  }

 private:
  void start() {
    const bool resuming = std::filesystem::exists(checkpoint_of(options_.output));
    TensorFile file;
    if (resuming || !options_.start.empty()) {
      file = resuming ? read_networks(checkpoint_of(options_.output), checkpoint_file)
                      : read_networks(options_.start, inpainter_file);
      settings_ = settings_in(file);
      weights_ = Weights::from_file(file, device_, "weights/");
    } else {
      Weights fresh = Weights::fresh(options_.seed);
      run_batch(fresh, settings_, Batch::of(read_all({groups_.at({true, true}).data(), 1}), at::kCPU),
                nullptr);
      weights_ = fresh.copy(device_);
    }
    optimiser_.emplace(weights_);
    if (!resuming) return;
    optimiser_->restore(file);
    step_ = file.number("step", 0, std::numeric_limits<int>::max());
  }

  /// Splits the examples for as long as they do not fit in the device's memory.
  void add_gradients(std::span<const Item> items, std::mt19937_64& random) {
    try {
      Batch batch = Batch::of(read_all(items), device_);
      batch.augment(random);
      const bool perceive = perceptual_ && random() % 2 == 0;
      const Outcome outcome = run_batch(weights_, settings_, batch, perceive ? &*perceptual_ : nullptr);
      (outcome.loss * (static_cast<double>(items.size()) / options_.batch_size)).backward();
    } catch (const c10::OutOfMemoryError&) {
      if (items.size() == 1) throw Error("the device has too little memory for one example");
      add_gradients(items.first(items.size() / 2), random);
      add_gradients(items.subspan(items.size() / 2), random);
    }
  }

  const TrainingOptions& options_;
  at::Device device_;
  NetworkSettings settings_;
  std::vector<PackReader> packs_;
  std::vector<Item> training_;
  std::vector<Item> held_out_;
  Groups groups_;
  std::optional<PerceptualLoss> perceptual_;
  Weights weights_;
  std::optional<Optimiser> optimiser_;
  int step_ = 0;
};

}  // namespace

void train(const TrainingOptions& options, const std::function<void(const Validation&)>& on_checkpoint,
           const Task& task) {
  at::set_num_threads(options.threads);
  Trainer trainer(options);
  while (trainer.step() < options.steps) {
    if (task.stop.stop_requested()) trainer.save();
    task.report({"Training", trainer.step(), options.steps});
    trainer.take_step();
    if (trainer.step() % options.steps_between_checkpoints != 0 && trainer.step() < options.steps) continue;
    trainer.save();
    on_checkpoint(trainer.validate());
  }
}

}  // namespace revisage::nn
