#pragma once

#include <QColor>
#include <QIcon>

class QLabel;

namespace revisage::theme {

inline constexpr QColor backdrop(0x13, 0x15, 0x18);
inline constexpr QColor well(0x19, 0x1b, 0x1f);
inline constexpr QColor panel(0x25, 0x28, 0x2e);
inline constexpr QColor line(0x3a, 0x3f, 0x47);
inline constexpr QColor text(0xe4, 0xe7, 0xeb);
inline constexpr QColor quiet_text(0xa2, 0xa9, 0xb4);
inline constexpr QColor accent(0x43, 0xc6, 0xb5);
inline constexpr QColor selection(0x24, 0x52, 0x4e);
inline constexpr QColor warning(0xf5, 0xb9, 0x42);
inline constexpr QColor problem(0xf0, 0x62, 0x55);
inline constexpr QColor ready(0x5c, 0xc2, 0x6f);

/// Gives the whole application its dark look.
void apply();

/// resources/icons/NAME.svg
QIcon icon(const char* name);

QColor layer_colour(int id, bool protects);
QColor faded(QColor colour, int alpha);

/// A label that never takes its text for HTML. `look` is "quiet", "heading", "title" or "problem".
QLabel* label(const QString& text, const char* look = "");
QLabel* paragraph(const QString& text, const char* look = "");

}  // namespace revisage::theme
