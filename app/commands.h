#pragma once

#include <CLI/CLI.hpp>

#include "app/session.h"

namespace revisage::app {

// Each adds a subcommand whose callback does the work. A callback that throws ends the program with one line
// on stderr. Every command gets --threads and --progress from main().
void add_editor_commands(CLI::App& program, Session& session);
void add_remove_command(CLI::App& program, Session& session);
void add_render_command(CLI::App& program, Session& session);
void add_matte_command(CLI::App& program, Session& session);
void add_dictionary_command(CLI::App& program, Session& session);
void add_inspect_command(CLI::App& program, Session& session);
void add_train_command(CLI::App& program, Session& session);
void add_eval_command(CLI::App& program, Session& session);

inline constexpr std::array commands = {
    add_editor_commands,    add_remove_command,  add_render_command, add_matte_command,
    add_dictionary_command, add_inspect_command, add_train_command,  add_eval_command,
};

}  // namespace revisage::app
