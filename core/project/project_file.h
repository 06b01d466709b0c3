#pragma once

#include <filesystem>

#include "core/project/project.h"

// The format is described in docs/project-format.md.

namespace revisage {

inline constexpr const char* project_extension = ".revisage";

bool is_project_path(const std::filesystem::path& path);

/// Opens no other file, so it also reads a project whose video has gone.
Project read_project(const std::filesystem::path& path);

/// Replaces the file whole or not at all, and never writes one that read_project() would refuse for its size.
void write_project(const std::filesystem::path& path, const Project& project);

}  // namespace revisage
