// What a front end asks of a command.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/prose.h"
#include "io/settings.h"
#include "sweep/check.h"

namespace tilewright {
class Runner;
}

namespace tilewright::commands {

struct Request {
  Flags flags;  ///< By each option's flag in io/options.cpp: "--shape", "--output", "DIR".

  // What a caller in the same process may have at hand.
  std::shared_ptr<Runner> runner;                       ///< The operator in DIR, already loaded.
  std::function<std::vector<Named<Tensor>>()> tensors;  ///< Gives all of its inputs.
  Reference reference;                                  ///< In place of --reference.
  bool keep_outputs = false;

  // Told while the command works. `on_progress` may throw to end it.
  std::function<void(const Prose&)> on_note = [](const Prose&) {};
  std::function<void(const Progress&)> on_progress;

  [[nodiscard]] bool has(const std::string& flag) const;
  [[nodiscard]] std::vector<std::string> all(const std::string& flag) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& flag) const;
  /// Throws BadInput unless it is a whole number in [least, most].
  [[nodiscard]] std::optional<int64_t> number(const std::string& flag, int64_t least,
                                              int64_t most = INT64_MAX) const;

  /// For people: --lang, else the locale's.
  [[nodiscard]] Language language() const;
  /// For JSON and other formats that programs read: --lang, else English.
  [[nodiscard]] Language data_language() const;
};

}  // namespace tilewright::commands
