// Prints what a command says: results on standard output, and remarks on standard error.
#pragma once

#include <memory>

#include "commands/command.h"

namespace tilewright::cli {

void print_note(const Prose& message, Language language);

/// Runs the command, and prints its notes and its progress as they come.
std::unique_ptr<commands::Result> execute(const commands::Command& command,
                                          commands::Request request);

/// Both follow the request's --json and --lang, and return the exit code.
Exit print_result(const commands::Result& result, const commands::Request& request);
Exit print_failure(const Failure& failure, const commands::Request& request);

}  // namespace tilewright::cli
