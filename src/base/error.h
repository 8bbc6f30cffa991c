// The failures that end a command, each with its reason and its exit code.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fields.h"
#include "base/location.h"
#include "base/prose.h"

namespace tilewright {

enum class Exit { Done = 0, Fault = 1, BadInput = 2, NoVerdict = 3 };

/// Why a command has no verdict.
enum class Reason : uint8_t {
  BadInput,       ///< Bad usage or a bad input file.
  CompileError,   ///< The operator's own mistake keeps it from building or loading.
  NotModelled,    ///< It needs something that the vendor documents and Tilewright lacks.
  NeedsShapes,    ///< Its shapes or attributes could not be worked out.
  Refused,        ///< Its tiling function refused every case.
  TooLarge,       ///< The case exceeds the memory or the budget.
  Silenced,       ///< A fault that is silenced, or only a warning, stopped the kernel.
  Environment,    ///< This computer lacks something: a compiler, Python, or room for the cache.
  Interrupted,    ///< By Ctrl-C, before any error was found.
  InternalError,  ///< A fault in Tilewright itself.
};

std::string_view name_of(Reason reason);  ///< "bad-input"

struct Failure {
  Reason reason = Reason::InternalError;
  Prose message;      ///< Names the cause in the user's terms, and a remedy where there is one.
  Location location;  ///< Of the cause, where it lies in the operator's source.
  std::vector<std::string> operators;  ///< If the cause is that a folder holds several.

  [[nodiscard]] Exit exit() const {
    return reason == Reason::BadInput ? Exit::BadInput : Exit::NoVerdict;
  }

  TILEWRIGHT_FIELDS(reason, message, location, operators)
};

class Error : public std::exception {
 public:
  [[nodiscard]] const Failure& failure() const { return failure_; }
  [[nodiscard]] const Prose& message() const { return failure_.message; }
  [[nodiscard]] Exit exit() const { return failure_.exit(); }
  [[nodiscard]] const char* what() const noexcept override {
    return message().in(Language::English).c_str();
  }

 protected:
  explicit Error(Failure failure) : failure_(std::move(failure)) {}

 private:
  Failure failure_;
};

struct BadInput : Error {
  explicit BadInput(Prose message, std::vector<std::string> operators = {})
      : Error({Reason::BadInput, std::move(message), {}, std::move(operators)}) {}
};

/// Any other reason.
struct NoVerdict : Error {
  NoVerdict(Reason reason, Prose message, Location location = {})
      : Error({reason, std::move(message), std::move(location)}) {}
};

/// Throws BadInput or NoVerdict, as the failure's reason says.
[[noreturn]] void throw_failure(const Failure& failure);

}  // namespace tilewright
