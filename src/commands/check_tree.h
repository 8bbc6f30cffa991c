// Checks every operator below one folder.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "commands/request.h"
#include "commands/result.h"

namespace tilewright::commands {

/// The folders below `root` that hold op_host and op_kernel, sorted. None if it holds either
/// itself.
std::vector<std::string> operator_folders_below(const std::string& root);

std::unique_ptr<Result> check_tree(const Request& request, const std::vector<std::string>& folders);

}  // namespace tilewright::commands
