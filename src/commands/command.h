// The commands. Each takes a request and returns a value, and prints nothing. It throws BadInput or
// NoVerdict if it has no value to give.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "base/rule_table.h"
#include "commands/request.h"
#include "commands/result.h"

namespace tilewright::commands {

std::unique_ptr<Result> plan(const Request& request);
std::unique_ptr<Result> explain(const Request& request);
std::unique_ptr<Result> run(const Request& request);
std::unique_ptr<Result> check(const Request& request);
std::unique_ptr<Result> profile(const Request& request);
std::unique_ptr<Result> build(const Request& request);
std::unique_ptr<Result> new_operator(const Request& request);
std::unique_ptr<Result> socs(const Request& request);
std::unique_ptr<Result> rules(const Request& request);

/// Its options are those that name it in io/options.cpp.
struct Command {
  std::string_view name;
  std::unique_ptr<Result> (*execute)(const Request&);
  Wording summary;
  std::string_view examples;  ///< One on each line.
};

/// In the order of the help.
std::span<const Command> all_commands();

/// Throws BadInput, with the nearest name.
const Command& find_command(std::string_view name);

}  // namespace tilewright::commands
