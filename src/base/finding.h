// A fault that was found, as data.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fields.h"
#include "base/tensor.h"

namespace tilewright {

enum class Kind : uint8_t {
  GmOutOfBounds,
  GmPaddingAccess,
  UbOverflow,
  UbOutOfBounds,
  MisalignedAccess,
  TruncatedOperation,
  UnwrittenOutput,
  UninitializedOutput,
  CoreRace,
  PipeRace,
  QueueMisuse,
  Deadlock,
  UnsupportedOnSoc,
  InvalidLaunch,
  Crash,
  Timeout,
  WrongResult,
};
constexpr int kKindCount = static_cast<int>(Kind::WrongResult) + 1;

enum class Severity : uint8_t { Note, Warning, Error };

std::string_view name_of(Kind kind);  ///< "gm-out-of-bounds"
std::string_view name_of(Severity severity);

/// Throws BadInput, with the nearest name.
Kind parse_kind(std::string_view name);

/// Elements [begin, end) of a tensor. The range may reach outside it.
struct ElementRange {
  std::string tensor;
  int64_t begin = 0;
  int64_t end = 0;

  TILEWRIGHT_FIELDS(tensor, begin, end)
};

struct Finding {
  // What the observer saw.
  Kind kind = Kind::Crash;
  Severity severity = Severity::Error;
  std::string message;
  std::string hint;
  std::string file;  ///< As the compiler was given it: an absolute path. Empty if unknown.
  int line = 0;
  std::optional<int> core;
  std::optional<ElementRange> range;

  // The case that it saw it in. The front end fills these in.
  std::string soc;
  DType dtype = DType::None;
  std::vector<std::pair<std::string, Shape>> shapes;
  std::optional<uint64_t> tiling_key;
  std::string reproduce;
  std::vector<std::string> details;  ///< Further lines, such as "smallest failing case: ...".

  TILEWRIGHT_FIELDS(kind, severity, message, hint, file, line, core, range)
};

}  // namespace tilewright
