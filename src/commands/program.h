// What the commands share when their target is a host program.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/program.h"
#include "commands/request.h"
#include "commands/result.h"
#include "programs/layout.h"
#include "programs/scratch.h"

namespace tilewright::commands {

struct HostProgram {
  Settings settings;  ///< With the program's sources, macros and chip.
  programs::ProgramLayout layout;
};

/// The program in DIR. Absent if that is an operator. Throws BadInput if it is neither.
std::optional<HostProgram> find_program_in(const Request& request, std::string_view command);

/// The same, for a command that is to run the program's `main`. It is also absent if the request
/// gives a judge's template a case of its own, as with --shape, and throws for any other program.
std::optional<HostProgram> program_of(const Request& request, std::string_view command);

/// One run of `main`, between the program's scripts.
struct ProgramRun {
  std::shared_ptr<Runner> runner;
  std::shared_ptr<programs::ScratchFolder> scratch;
  Case one;
  Outcome outcome;
  std::vector<Finding> findings;  ///< Those that are reported, each with its case.
  std::optional<bool> verified;   ///< Absent if no verifier ran.

  [[nodiscard]] const ProgramOutcome& program() const { return *outcome.program; }
};

/// `wanted` says what to check, print and keep. Throws NoVerdict if there is no verdict.
ProgramRun run_main(const Request& request, const HostProgram& program, Case wanted,
                    bool verifies = true);

/// For `explain` and `profile`: the outcome holds the launch that --launch names.
ProgramRun run_for_launch(const Request& request, const HostProgram& program, Case wanted);

/// Builds and loads it. It falls back on the program's half for the CPU mode if only that builds.
std::shared_ptr<Runner> build_program(const Request& request, const HostProgram& program);

/// Gives a result the findings of a run.
void take_findings(OperatorResult& result, const HostProgram& program, const ProgramRun& run);

/// Its kernel, or the program if it was not reached.
std::string name_of_launch(const HostProgram& program, const ProgramRun& run);

// The commands on a program.
std::unique_ptr<Result> build_program_command(const Request& request, const HostProgram& program);
std::unique_ptr<Result> run_program_command(const Request& request, const HostProgram& program);

}  // namespace tilewright::commands
