#include "ui/common/theme.h"

#include <QApplication>
#include <QFile>
#include <QLabel>
#include <QProxyStyle>
#include <array>

namespace revisage::theme {
namespace {

class EditorStyle final : public QProxyStyle {
 public:
  EditorStyle() : QProxyStyle("Fusion") {}

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* result) const override {
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_EtchDisabledText) return 0;
    return QProxyStyle::styleHint(hint, option, widget, result);
  }
};

QPalette dark_palette() {
  QPalette palette(QColor(0x33, 0x37, 0x3f), panel);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText}) {
    palette.setColor(role, text);
    palette.setColor(QPalette::Disabled, role, QColor(0x6d, 0x74, 0x7f));
  }
  palette.setColor(QPalette::Base, well);
  palette.setColor(QPalette::AlternateBase, panel);
  palette.setColor(QPalette::Highlight, QColor(0x1f, 0x7d, 0x72));
  palette.setColor(QPalette::PlaceholderText, quiet_text);
  palette.setColor(QPalette::Link, accent);
  return palette;
}

}  // namespace

void apply() {
  QApplication::setStyle(new EditorStyle);
  QApplication::setPalette(dark_palette());
  QApplication::setWindowIcon(icon("revisage"));
  if (QFile sheet(":/theme.qss"); sheet.open(QFile::ReadOnly)) qApp->setStyleSheet(sheet.readAll());
}

QIcon icon(const char* name) {
  return QIcon(QString(":/icons/%1.svg").arg(name));
}

QColor layer_colour(int id, bool protects) {
  static constexpr std::array colours{QColor(0xff, 0x5f, 0x8f), QColor(0x5a, 0xa9, 0xff),
                                      QColor(0xff, 0x9d, 0x4d), QColor(0xb8, 0x8a, 0xff),
                                      QColor(0xe8, 0xd4, 0x4d)};
  return protects ? ready : colours[(id + colours.size() - 1) % colours.size()];
}

QColor faded(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

QLabel* label(const QString& text, const char* look) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setProperty("look", look);
  return label;
}

QLabel* paragraph(const QString& text, const char* look) {
  QLabel* paragraph = label(text, look);
  paragraph->setWordWrap(true);
  return paragraph;
}

}  // namespace revisage::theme
