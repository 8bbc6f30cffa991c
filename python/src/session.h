// Commands as the Python package calls them: on an operator that stays loaded.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "commands/command.h"

namespace tilewright::python {

/// A failure, worded for the caller. It becomes a Python exception.
struct Raised {
  std::string message;
  std::string json;
};

Raised raised(const Failure& failure, const commands::Request& request);

/// A command's result, with the options that choose its language.
class Reply {
 public:
  /// Runs the command. Throws Raised.
  Reply(const std::string& command, const commands::Request& request);

  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string svg(const std::optional<std::string>& language) const;
  [[nodiscard]] std::string finding_text(size_t finding) const;
  [[nodiscard]] Language language() const { return asked_.language(); }
  [[nodiscard]] commands::OperatorResult& of_operator() const;

 private:
  commands::Request asked_;  ///< Only its flags.
  std::shared_ptr<commands::Result> result_;
};

/// Threads take turns.
class Session {
 public:
  /// `flags` has DIR. Throws Raised.
  explicit Session(const Flags& flags);

  [[nodiscard]] const Signature& signature() const;
  [[nodiscard]] std::string signature_json() const;

  /// In the child of a `fork`, where the thread whose turn it was no longer exists.
  void after_fork() { turn_ = std::make_shared<std::recursive_mutex>(); }

  Reply execute(const std::string& command, commands::Request request);
  std::string html(const Reply& reply, std::optional<size_t> finding);

 private:
  std::shared_ptr<Runner> runner_;
  /// Recursive, because a reference may call the operator.
  std::shared_ptr<std::recursive_mutex> turn_ = std::make_shared<std::recursive_mutex>();
};

}  // namespace tilewright::python
