#include <csignal>
#include <iostream>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <QByteArray>
#include <cstdlib>

#include <opencv2/core/utils/logger.hpp>

#include "app/commands.h"
#include "app/named_option.h"
#include "core/image/cores.h"

namespace revisage::app {
namespace {

constexpr int usage_status = 2;

void add_shared_options(CLI::App& command, Session& session) {
  const std::vector<CLI::App*> inner =
      command.get_subcommands([](const CLI::App* app) { return !app->get_name().empty(); });
  for (CLI::App* subcommand : inner) add_shared_options(*subcommand, session);
  if (!inner.empty()) return;
  command.add_option_function<int>("--threads", set_core_count, "How many cores to use (default: all)")
      ->check(CLI::Range(1, 1024));
  using Style = ProgressDisplay::Style;
  add_named_option(
      command, "--progress", session.progress().style,
      {{"auto", Style::automatic}, {"bar", Style::bar}, {"json", Style::json}, {"none", Style::none}},
      "A bar on stderr (the default on a terminal), or JSON lines on stdout");
}

int run(int argc, char** argv) {
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  prepare_thread();
  Session session(argv[0]);
  CLI::App program("Removes watermarks, captions and other things from video, and changes nothing else.",
                   "revisage");
  program.set_version_flag("--version", "Revisage " REVISAGE_VERSION);
  program.require_subcommand(0, 1);
  for (const auto add_command : commands) add_command(program, session);
  add_shared_options(program, session);

  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    session.fail(std::string(error.what()) + " (see --help)");
    return usage_status;
  } catch (...) {
    session.fail_with_current_exception();
  }
  return session.exit_status();
}

}  // namespace
}  // namespace revisage::app

int main(int argc, char** argv) try {
#ifdef __GLIBC__
  // Each frame frees and takes the same large images again, and fresh pages from the system are slow.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_TOP_PAD, 32 << 20);
#endif
  // Idle OpenMP threads would otherwise spin, on cores that rendering and encoding need.
  if (!qEnvironmentVariableIsSet("OMP_WAIT_POLICY")) qputenv("OMP_WAIT_POLICY", "passive");
#ifdef SIGXFSZ
  // A limit on file size is then a failed write, which is reported and cleaned up like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  const int status = revisage::app::run(argc, argv);
  // All is written by now, and LibTorch would spend a tenth of a second taking its tables apart.
  std::cout.flush();
  std::quick_exit(status);
} catch (const std::exception& error) {
  std::cerr << "revisage: " << error.what() << '\n';
  return 1;
}
