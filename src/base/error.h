// The failures that end a command, each with its exit code.
#pragma once

#include <stdexcept>
#include <string>

namespace tilewright {

enum class Exit { Done = 0, Fault = 1, BadInput = 2, NoVerdict = 3 };

/// The message names the cause in the user's terms, and a remedy where there is one.
class Error : public std::runtime_error {
 public:
  Error(Exit exit, const std::string& message) : std::runtime_error(message), exit_(exit) {}
  [[nodiscard]] Exit exit() const { return exit_; }

 private:
  Exit exit_;
};

/// Bad usage or a bad input file.
struct BadInput : Error {
  explicit BadInput(const std::string& message) : Error(Exit::BadInput, message) {}
};

/// The operator does not build, or needs something that is not modelled.
struct NoVerdict : Error {
  explicit NoVerdict(const std::string& message) : Error(Exit::NoVerdict, message) {}
};

}  // namespace tilewright
