#include <format>
#include <iostream>

#include "app/commands.h"
#include "app/job_options.h"
#include "core/base/paths.h"
#include "core/pipeline/classical_dictionary.h"

namespace revisage::app {
namespace {

struct BuildCommand {
  DictionaryRecipe recipe{.output = dictionary_file_name};
  bool overwrite = false;
  ResourceOptions resources;

  void run(Session& session) {
    std::error_code ignored;
    if (std::filesystem::is_directory(recipe.output, ignored)) recipe.output /= dictionary_file_name;
    check_replaceable(recipe.output, overwrite);
    const DictionaryReport report = build_dictionary(recipe, resources.resources(), session.task());
    for (const SkippedPhoto& photo : report.skipped)
      std::cout << std::format("{}: skipped, {}\n", photo.path.string(), photo.reason);
    std::cout << std::format("{}: {} atoms from {} photos; {} skipped\n", recipe.output.string(),
                             report.atoms, report.photos_used, report.skipped.size());
  }
};

}  // namespace

void add_dictionary_command(CLI::App& program, Session& session) {
  CLI::App& parent = *program.add_subcommand("dictionary", "The face dictionary of the classical method");
  parent.require_subcommand(1);
  CLI::App& command = *parent.add_subcommand("build", "Build a dictionary from photos of faces");
  const auto state = std::make_shared<BuildCommand>();
  add_path_option(command, "FOLDER", state->recipe.photos, "Photos, in any subfolders")->required();
  add_path_option(
      command, "-o,--output", state->recipe.output,
      std::format("A file, or the folder to give to --models (default: {})", dictionary_file_name));
  command
      .add_option("--blend", state->recipe.people_per_atom,
                  "Make each atom of this many people, so that none can be recognised")
      ->check(CLI::Range(1, 16));
  command.add_flag("--hold-out", state->recipe.hold_out,
                   "Leave out the people whom `eval table` measures on");
  command.add_flag("--overwrite", state->overwrite, "Replace an output that exists");
  state->resources.add_to(command, session);
  command.callback([state, &session] { state->run(session); });
}

}  // namespace revisage::app
