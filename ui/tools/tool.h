#pragma once

#include <QObject>
#include <QRectF>
#include <functional>
#include <optional>

#include "core/mask/mask.h"

class QPainter;
class QTransform;

namespace revisage {

class Session;

/// The mouse or the pen, over the picture.
struct Pointer {
  cv::Point2d position;  ///< In pixels of the frame, and continuous.
  double reach = 1;      ///< How far away, in those pixels, a handle can be grabbed.
  double pressure = 1;
  Qt::KeyboardModifiers modifiers;
  bool is_eraser_tip = false;

  /// Ctrl does as Alt does, since many desktops keep Alt-drag for moving windows.
  bool subtracts() const {
    return is_eraser_tip || modifiers.testAnyFlags(Qt::AltModifier | Qt::ControlModifier);
  }
};

/// Turns what the pointer does over the viewer into edits.
class Tool : public QObject {
  Q_OBJECT

 public:
  explicit Tool(Session& session) : session(session) {}

  virtual void press(const Pointer& pointer) = 0;
  virtual void drag(const Pointer& pointer) = 0;
  virtual void release(const Pointer& pointer) = 0;
  /// Without a pointer when it has left the viewer.
  virtual void hover(const std::optional<Pointer>& /*pointer*/) {}
  /// Drops the gesture under way, and anything else that belongs to this frame.
  virtual void cancel() = 0;

  virtual void paint(QPainter& painter, const QTransform& view_from_frame) const = 0;
  virtual Qt::CursorShape cursor(const Pointer& /*pointer*/) const { return Qt::CrossCursor; }
  /// One line on how to use it.
  virtual QString hint() const = 0;

  /// Shown in place of the selected layer's mask during a gesture.
  const std::optional<Mask>& draft() const { return draft_mask; }

 Q_SIGNALS:
  /// `area` is in pixels of the frame; a null one stands for everything.
  void changed(const QRectF& area = {});

 protected:
  cv::Size frame_size() const;
  /// Adds `shape` to the mask or takes it away, unless that would change nothing.
  void combine(const QString& name, const Mask& shape, bool subtract) const;
  void commit(const QString& name, const Mask& mask) const;

  Session& session;
  std::optional<Mask> draft_mask;
};

/// Draws twice, light on dark, so that the line shows on any picture.
void draw_guide(QPainter& painter, const std::function<void()>& draw, Qt::PenStyle style = Qt::SolidLine);

}  // namespace revisage
