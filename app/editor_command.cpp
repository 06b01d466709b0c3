#include <memory>

#include "app/commands.h"
#include "ui/window/editor.h"

namespace revisage::app {

void add_editor_commands(CLI::App& program, Session& session) {
  const auto resources = std::make_shared<Resources>(session.default_resources());
  resources->model_folder = Session::user_model_folder();
  const auto start = std::make_shared<EditorStart>();
  program.add_option("FILE", start->file, "A video or a project to open in the editor");
  program.add_option("--models", resources->model_folder, "A folder whose models replace the shipped ones")
      ->check(CLI::ExistingDirectory);
  program.add_subcommand("demo", "Open the editor on a sample clip")->callback([=] {
    run_editor(*resources, {.sample = true});
  });
  program.callback([=, &program] {
    if (program.get_subcommands().empty()) run_editor(*resources, *start);
  });
}

}  // namespace revisage::app
