#pragma once

#include <filesystem>

#include "core/pipeline/removal_job.h"

namespace revisage {

struct EditorStart {
  std::filesystem::path file;  ///< A video or a project; may be empty.
  bool sample = false;
};

/// Shows the editor, and returns when it has been closed.
void run_editor(const Resources& resources, const EditorStart& start);

}  // namespace revisage
