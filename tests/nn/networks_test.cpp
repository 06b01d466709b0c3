// One file, since each one that includes LibTorch is slow to compile.
#include <QTest>
#include <cmath>

#include "core/nn/attention.h"
#include "core/nn/device_check.h"
#include "core/nn/inpainter.h"
#include "core/nn/losses.h"
#include "core/nn/region_fill.h"
#include "core/nn/regressor.h"
#include "core/nn/runtime.h"
#include "core/nn/trainer.h"
#include "core/nn_interface/pack.h"
#include "tests/support/clips.h"
#include "tests/support/test_registry.h"

namespace revisage::nn {
namespace {

namespace fs = std::filesystem;

float value(const Tensor& tensor) {
  return tensor.item<float>();
}

/// Equation 5 for one query, as plain loops.
std::pair<std::vector<double>, double> attend_by_loop(const Tensor& query, int example, int row, int column,
                                                      const Memory& memory, int window, double falloff) {
  std::vector<double> weights;
  double total = 0;
  double sum = 0;
  for (int reference = 0; reference < memory.keys.size(1); ++reference) {
    for (int y = row - window / 2; y <= row + window / 2; ++y) {
      for (int x = column - window / 2; x <= column + window / 2; ++x) {
        weights.push_back(0);
        if (y < 0 || x < 0 || y >= memory.keys.size(2) || x >= memory.keys.size(3)) continue;
        double logit =
            value(memory.logits[example][reference][y][x]) - falloff * std::hypot(y - row, x - column);
        for (int c = 0; c < query.size(0); ++c)
          logit += value(query[c]) * value(memory.keys[example][reference][y][x][c]);
        weights.back() = std::exp(logit);
        total += weights.back();
        sum += weights.back() * value(memory.values[example][reference][y][x][1]);
      }
    }
  }
  for (double& weight : weights) weight /= total;
  return {weights, sum / total};
}

/// Random smooth pictures, in which the borrowed pixels are right and the mirrored ones wrong.
Example made_up_example() {
  Example example;
  const auto fill = [&](int side, std::initializer_list<const char*> right,
                        std::initializer_list<const char*> wrong, const char* input, const char* base) {
    const auto picture = [&] {
      return at::upsample_bilinear2d(at::rand({1, 3, 6, 6}), {side, side}, false)[0];
    };
    const Tensor all = at::ones({1, side, side});
    const Tensor truth = at::cat({picture(), all});
    const Tensor seen = all.clone();
    seen.slice(1, side / 4, side / 2).slice(2, side / 4, side / 2).zero_();
    for (const char* name : right) example.tensors[name] = stored_image(truth);
    for (const char* name : wrong) example.tensors[name] = stored_image(at::cat({picture(), all}));
    example.tensors[input] = stored_image(truth * seen);
    example.tensors[base] = stored_image(weighted_colour(truth) * seen + (1 - seen) / 2);
  };
  fill(uv_side, {uv::truth, uv::borrowed, uv::references}, {uv::flipped}, uv::input, uv::base);
  fill(32, {window::truth, window::borrowed, window::references}, {window::mirrored, window::face},
       window::input, window::base);
  example.tensors[uv::model] = example.tensors[uv::base];
  example.tensors[uv::valid] = example.tensors[uv::doubt] = stored_image(at::ones({1, uv_side, uv_side}));
  example.tensors[uv::reference_trust] = stored_image(at::zeros({1, 1, 1}));
  example.tensors[window::doubt] = stored_image(at::zeros({3, 32, 32}));
  example.tensors[window::skin] = stored_image(at::ones({1, 32, 32}));
  example.tensors[window::uv_places] = stored_image(at::rand({2, 32, 32}) * 2 - 1);
  return example;
}

class NetworksTest : public QObject {
  Q_OBJECT

  testing::Folder folder_;

  TrainingOptions short_training(const fs::path& output) const {
    return {.packs = {folder_ / "pack"},
            .output = folder_ / output,
            .network = {.width = 4},
            .steps = 24,
            .batch_size = 2,
            .steps_between_checkpoints = 4,
            .rate = 0.3,
            .device = Device::cpu};
  }

 private Q_SLOTS:
  void initTestCase() {
    at::manual_seed(1);
    PackWriter writer(folder_ / "pack");
    for (int index = 0; index < 6; ++index)
      writer.add(made_up_example(), {.held_out = index == 0, .has_face = 1, .has_references = 1});
    writer.commit();
  }

  void frame_wise_attention_equals_a_plain_loop() {
    const Memory memory{at::randn({2, 3, 5, 6, 4}), at::randn({2, 3, 5, 6, 2}), at::randn({2, 3, 5, 6})};
    const std::vector<std::int64_t> places{0, 0, 0, 0, 2, 3, 1, 4, 5, 1, 1, 0};
    const Tensor queries = at::randn({4, 4});
    for (const int window : {1, 3, 5}) {
      const Attended attended =
          frame_wise_attention(queries, at::tensor(places).view({4, 3}), memory, window, at::full({1}, 0.7));
      for (int point = 0; point < 4; ++point) {
        const auto [weights, sum] = attend_by_loop(queries[point], places[3 * point], places[3 * point + 1],
                                                   places[3 * point + 2], memory, window, 0.7);
        QCOMPARE_LT(value((attended.weights[point].flatten() - at::tensor(weights)).abs().max()), 1e-5F);
        QCOMPARE_LT(std::abs(value(attended.values[point][1]) - sum), 1e-5);
      }
    }
  }

  void mask_wise_attention_equals_a_plain_loop() {
    const Memory memory{at::randn({1, 2, 3, 4, 4}), at::randn({1, 2, 3, 4, 2}), at::randn({1, 2, 3, 4})};
    const Tensor queries = at::randn({1, 3, 4, 4});
    const Tensor values = mask_wise_attention(queries, memory, at::full({1}, 0.3));
    constexpr int everywhere = 9;
    QCOMPARE_LT(std::abs(value(values[0][2][1][1]) -
                         attend_by_loop(queries[0][2][1], 0, 2, 1, memory, everywhere, 0.3).second),
                1e-5);
  }

  void losses_have_the_values_worked_out_by_hand() {
    // Stripes of 0.4 and 0.6 against their reverse: means 0.5, variances 0.01, covariance -0.01.
    const Tensor stripes = (at::arange(8).remainder(2) * 0.2 + 0.4).expand({1, 3, 8, 8});
    const Tensor reverse = 1 - stripes;
    const double similarity = (-0.02 + 0.0009) / (0.02 + 0.0009);
    QCOMPARE_LT(std::abs(value(ssim(stripes, reverse)) - similarity), 1e-4);
    QCOMPARE_LT(std::abs(value(ssim(stripes, stripes)) - 1), 1e-4);

    const Tensor quarter = at::zeros({1, 1, 8, 8});
    quarter.slice(2, 0, 2).fill_(1);
    QCOMPARE_LT(std::abs(value(weighted_l1(stripes, reverse, quarter)) - 0.05), 1e-6);
    QCOMPARE_LT(
        std::abs(value(completion_loss(stripes, reverse, at::ones_like(quarter))) - (0.2 - similarity)),
        1e-4);
    QCOMPARE_LT(std::abs(value(refinement_loss(stripes, reverse, quarter)) - (0.2 + 2 * 0.05 - similarity)),
                1e-4);
  }

  void training_lowers_the_error_and_resumes_exactly() {
    std::vector<double> psnr;
    train(short_training("whole"),
          [&](const Validation& validation) { psnr.push_back(validation.all.stage_two); }, {});
    QCOMPARE_GT(psnr.back(), psnr.front() + 3);

    std::stop_source stop;
    const auto stop_midway = [&](const Progress& progress) { progress.done == 9 && stop.request_stop(); };
    QVERIFY_THROWS_EXCEPTION(
        Cancelled, train(short_training("parts"), [](const Validation&) {}, {stop.get_token(), stop_midway}));
    train(short_training("parts"), [](const Validation&) {}, {});
    QVERIFY(read_file(folder_ / "whole") == read_file(folder_ / "parts"));
  }

  void known_pixels_pass_through_and_attention_sums_to_one() {
    const SharedInpainter inpainter = load_inpainter(folder_ / "whole", Device::cpu);
    const Example example = made_up_example();
    const Tensor input = from_stored(example.tensors.at(window::input));
    const Tensor output = from_stored(inpainter->refine_window(example).tensors.at(window::output));
    QCOMPARE(value((output * input.slice(2, 3) - input.slice(2, 0, 3)).abs().max()), 0.0F);
    const Tensor attention = from_stored(inpainter->complete_uv(example, 3).tensors.at(uv::attention));
    QCOMPARE_LT(std::abs(value(attention[10][10]) - 1), 1e-5);
    QCOMPARE(value(attention[2][2]), 0.0F);
  }

  void both_ways_gives_a_mirror_image_the_mirrored_result() {
    const SharedInpainter inpainter = load_inpainter(folder_ / "whole", Device::cpu)->both_ways();
    const Example example = made_up_example();
    Example mirrored;
    for (const auto& [name, tensor] : example.tensors)
      mirrored.tensors[name] = to_stored(from_stored(tensor).flip(1));
    const auto apart = [](const Example& a, const Example& b, const char* name) {
      return value((from_stored(a.tensors.at(name)) - from_stored(b.tensors.at(name)).flip(1)).abs().max());
    };
    QCOMPARE(apart(inpainter->complete_uv(example, 3), inpainter->complete_uv(mirrored, 3), uv::output),
             0.0F);
    QCOMPARE(apart(inpainter->refine_window(example), inpainter->refine_window(mirrored), window::output),
             0.0F);
  }

  void the_device_check_finds_the_cpu_equal_to_itself() {
    const DeviceCheck check = check_device(folder_ / "whole", folder_ / "pack", Device::cpu, 2);
    QCOMPARE_LT(check.largest_difference, 1e-4);
  }

  void weights_that_lack_a_layer_are_an_error() {
    TensorFile file = read_tensor_file(folder_ / "whole", inpainter_file);
    file.tensors.erase("weights/window.head.weight");
    QVERIFY_THROWS_EXCEPTION(Error, inpainter_from(file, Device::cpu)->refine_window(made_up_example()));
  }

  void weights_and_checkpoints_of_version_1_still_work() {
    const auto as_version_1 = [&](const fs::path& from, const fs::path& to, FileKind kind) {
      TensorFile file = read_tensor_file(from, kind);
      QVERIFY(std::erase_if(file.tensors, [](const auto& entry) {
                return entry.first.find("window.regions") != std::string::npos;
              }) > 0);
      kind.version = 1;
      write_tensor_file(to, file, kind);
    };
    as_version_1(folder_ / "whole", folder_ / "old", inpainter_file);
    as_version_1(checkpoint_of(folder_ / "whole"), checkpoint_of(folder_ / "old"), checkpoint_file);

    TensorFile undrawn = read_tensor_file(folder_ / "whole", inpainter_file);
    for (const char* name : {"weights/window.regions.weight", "weights/window.regions.bias"})
      std::ranges::fill(undrawn.tensors.at(name).bytes, 0);
    const Example example = made_up_example();
    const auto output = [&](const SharedInpainter& inpainter) {
      return inpainter->refine_window(example).tensors.at(window::output).bytes;
    };
    QVERIFY(output(load_inpainter(folder_ / "old", Device::cpu)) ==
            output(inpainter_from(undrawn, Device::cpu)));

    TrainingOptions more = short_training("old");
    more.steps += 4;
    std::vector<int> steps;
    train(more, [&](const Validation& validation) { steps.push_back(validation.step); }, {});
    QCOMPARE(steps, std::vector{more.steps});
  }

  void regions_carry_an_edge_through_a_hole() {
    // Black on the left and white on the right, with a hole across the edge.
    const Tensor right = (at::arange(32) >= 16).to(at::kFloat).expand({1, 1, 32, 32});
    const Tensor seen = at::ones({1, 1, 32, 32});
    seen.slice(2, 4, 28).slice(3, 4, 28).zero_();
    const Tensor picture = at::cat({right, right, right, at::ones_like(right)}, 1) * seen;
    QCOMPARE_LT(value(change_by_regions(picture, at::zeros({1, region_count, 16, 16})).abs().max()), 1e-5F);

    const Tensor side = at::avg_pool2d(right, 2);
    const Tensor change = change_by_regions(picture, at::cat({side, 1 - side, 0 * side, 0 * side}, 1) * 20);
    // A smooth fill is nearly grey beside the edge.
    QCOMPARE_LT(value(change[0][0][16][13]), -0.35F);
    QCOMPARE_GT(value(change[0][0][16][18]), 0.35F);
  }

  void a_cut_pack_is_an_error() {
    write_file(folder_ / "cut", read_file(folder_ / "pack").substr(0, 5000));
    QVERIFY_THROWS_EXCEPTION(Error, PackReader(folder_ / "cut"));
  }

  void resnet_50_has_its_known_size() {
    // 23,508,032 in the trunk, less 53,120 of batch normalisation and plus 26,560 biases; a fourth input
    // channel; and a head over all 3x3 places.
    QCOMPARE(regressor_size({.blocks = {3, 4, 6, 3}, .width = 64, .bottleneck = true}),
             23'508'032 - 53'120 + 26'560 + 64 * 49 + (9 * 2048 + 1) * 257);
  }
};

const bool registered = testing::add_test<NetworksTest>();

}  // namespace
}  // namespace revisage::nn

#include "networks_test.moc"
