#pragma once

#include <filesystem>
#include <new>
#include <stdexcept>
#include <string>

namespace revisage {

/// A failure that the user can act on. Its text is one line and is shown as it is.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Error(const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error(file.string() + ": " + cause) {}
};

/// Unwinds a job that was asked to stop.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

/// What to tell the user of any failure.
inline std::string message_of(const std::exception& failure) {
  return dynamic_cast<const std::bad_alloc*>(&failure) ? "there is not enough memory" : failure.what();
}

}  // namespace revisage
