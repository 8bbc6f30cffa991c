// What the commands on an operator's folder share.
#pragma once

#include <memory>

#include "cases/case_maker.h"
#include "commands/request.h"
#include "pool/runner.h"

namespace tilewright::commands {

/// The request's options over DIR/tilewright.toml. Notes an ambiguous name of a chip.
Settings settings_of(const Request& request);

/// One for each CPU, up to the number that still gains something.
int default_workers();

/// The request's own, or else the operator is built and loaded now.
std::shared_ptr<Runner> runner_of(const Request& request, const Settings& settings,
                                  int workers = 1);

/// With the request's tensors as the inputs, if it has any.
CaseMaker case_maker_of(const Request& request, Settings settings, const Signature& signature);

/// Says so if the kernel needed another compiler than the usual one.
void note_compiler(const Request& request, const Runner& runner);

/// Runs `one` on addresses alone, or with data if the kernel turns out to read it. `one` becomes
/// the case that was run.
Outcome run_with_least_data(Runner& runner, Case& one);

}  // namespace tilewright::commands
