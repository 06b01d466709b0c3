#include "app/session.h"

#include <QStandardPaths>
#include <atomic>
#include <condition_variable>
#include <csignal>

namespace revisage::app {
namespace {

namespace fs = std::filesystem;

std::atomic<int> caught_signal = 0;

extern "C" void on_signal(int number) {
  caught_signal = number;
  std::signal(number, SIG_DFL);
}

/// A handler may not touch a stop_source, so a thread passes the news on.
void pass_on_signals(const std::stop_token& done, std::stop_source* stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  while (!done.stop_requested() && caught_signal == 0) {
    never.wait_for(lock, done, std::chrono::milliseconds(20), [] { return false; });
  }
  stop->request_stop();
}

fs::path installation_folder(fs::path program) {
  if (!program.has_parent_path()) {
    program = QStandardPaths::findExecutable(QString::fromStdU16String(program.u16string())).toStdU16String();
  }
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(program, ignored), ignored).parent_path().parent_path();
}

}  // namespace

Session::Session(const fs::path& program) {
  resources_.data_folder = installation_folder(program) / "share" / "revisage";
  const QString caches = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation);
  resources_.cache_folder = fs::path(caches.toStdU16String()) / "revisage";
  if (std::error_code ignored; fs::is_directory(user_model_folder(), ignored))
    resources_.model_folder = user_model_folder();
}

fs::path Session::user_model_folder() {
  const QString data = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation);
  return fs::path(data.toStdU16String()) / "revisage" / "models";
}

Task Session::task() {
  if (!signal_watcher_.joinable()) {
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, on_signal);
    signal_watcher_ = std::jthread(pass_on_signals, &stop_);
  }
  return {stop_.get_token(), [this](const Progress& progress) { progress_.show(progress); }};
}

void Session::fail(const std::string& message) {
  progress_.say("error", message);
  exit_status_ = 1;
}

void Session::fail_with_current_exception() {
  try {
    throw;
  } catch (const Cancelled&) {
    fail("stopped; the same command takes up the work again");
    exit_status_ = 128 + caught_signal;
  } catch (const std::exception& error) {
    fail(message_of(error));
  }
}

}  // namespace revisage::app
