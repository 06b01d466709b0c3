#include "core/project/project_changes.h"

#include <QTest>

#include "core/pipeline/remover.h"
#include "tests/support/test_registry.h"

namespace revisage {
namespace {

using Runs = std::vector<FrameRange>;

Keyframe box_at(int frame, int x, Reach reach = Reach::both) {
  return {.frame = frame, .shape = PackedMask(Mask::from_box({x, 0, 4, 4})), .reach = reach};
}

Runs edited_by(const std::function<void(Project&)>& edit) {
  Project before{.frame_size = {64, 48}, .frame_count = 100};
  Layer& layer = before.add_layer("Logo");
  layer.span = {10, 89};
  layer.keyframes = Keyframes({box_at(20, 1), box_at(60, 2)});
  before.add_layer("Caption").keyframes = Keyframes({box_at(95, 3, Reach::forward)});
  Project after = before;
  edit(after);
  return edited_frames(before, after).changed;
}

}  // namespace

class ProjectChangesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void an_edit_touches_only_the_frames_where_it_applies() {
    QCOMPARE(edited_by([](Project& p) { p.layers[0].keyframes = p.layers[0].keyframes.with(box_at(40, 5)); }),
             (Runs{{40, 59}}));
    QCOMPARE(edited_by([](Project& p) { p.layers[0].span = {5, 79}; }), (Runs{{5, 9}, {80, 89}}));
    QCOMPARE(edited_by([](Project& p) { p.layers[1].fill.exact = true; }), (Runs{{95, 99}}));
    QCOMPARE(edited_by([](Project& p) { p.layers[1].edge.feather = 2; }), (Runs{{95, 99}}));
    QCOMPARE(edited_by([](Project& p) { p.layers[1].visible = false; }), (Runs{{95, 99}}));
    QCOMPARE(edited_by([](Project& p) { p.layers.erase(p.layers.begin()); }), (Runs{{10, 89}}));
    QCOMPARE(edited_by([](Project& p) { p.face_corrections.push_back({.frame = 7}); }), (Runs{{7, 7}}));
  }

  void splitting_a_hold_makes_all_of_it_stale_unless_it_is_exact() {
    Project before{.frame_size = {64, 48}, .frame_count = 9000};
    before.add_layer("Logo").keyframes = Keyframes({box_at(0, 1), box_at(3000, 2)});
    const auto stale_after_correction = [&] {
      Project after = before;
      after.layers[0].keyframes = after.layers[0].keyframes.with(box_at(8000, 3, Reach::one_frame));
      return edited_frames(before, after).stale;
    };
    QCOMPARE(stale_after_correction(),
             Runs{Remover::affected_by({3000, 8999}, Quality::standard).intersected(before.all_frames())});
    before.layers[0].fill.exact = true;
    QCOMPARE(stale_after_correction(), Runs{Remover::affected_by({8000, 8000}, Quality::standard)});
  }

  void an_edit_on_a_far_pinned_frame_makes_the_layer_stale() {
    Project before{.frame_size = {64, 48}, .frame_count = 9000};
    Layer& logo = before.add_layer("Logo");
    logo.span = {100, 199};
    logo.keyframes = Keyframes({box_at(100, 1)});
    before.add_layer("Hand");
    const auto stale_after_painting = [&] {
      Project after = before;
      after.layers[1].keyframes = Keyframes({box_at(8000, 3, Reach::one_frame)});
      return edited_frames(before, after).stale;
    };
    const FrameRange nearby = Remover::affected_by({8000, 8000}, Quality::standard);
    QCOMPARE(stale_after_painting(), Runs{nearby});
    before.layers[0].fill.pinned_references = {8000};
    QCOMPARE(stale_after_painting(), (Runs{{100, 199}, nearby}));
    before.layers[0].fill = {.plates = {{8000, "plate.png"}}};
    QCOMPARE(stale_after_painting(), (Runs{{100, 199}, nearby}));
  }

  void quality_and_order_touch_everything() {
    QCOMPARE(edited_by([](Project& p) { p.quality = Quality::best; }), (Runs{{0, 99}}));
    QCOMPARE(edited_by([](Project& p) { std::swap(p.layers[0], p.layers[1]); }), (Runs{{0, 99}}));
  }

  void names_marks_and_empty_layers_touch_nothing() {
    QCOMPARE(edited_by([](Project& p) {
               p.layers[0].name = "Renamed";
               p.in_out = {3, 4};
               p.add_layer("Empty");
             }),
             Runs());
  }
};

const bool registered = testing::add_test<ProjectChangesTest>();

}  // namespace revisage

#include "project_changes_test.moc"
