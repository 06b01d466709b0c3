#pragma once

class QMenuBar;

namespace revisage {

/// Lists the shortcut of every command in the menus, and the gestures that have no command.
void show_keys(const QMenuBar& menus);

}  // namespace revisage
