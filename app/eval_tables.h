#pragma once

#include <CLI/CLI.hpp>

#include "app/session.h"

namespace revisage::app {

// Subcommands of `eval` that print the tables of the docs, as Markdown.
void add_dictionary_table(CLI::App& eval, Session& session);
void add_overlay_table(CLI::App& eval, Session& session);

}  // namespace revisage::app
