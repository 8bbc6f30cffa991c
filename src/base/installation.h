// Where the program's own parts are. A build tree and an installation have the same layout.
#pragma once

#include <filesystem>
#include <string>

namespace tilewright {

/// By default the root is the folder above the running program's `bin` or `libexec`.
void set_installation_root(std::filesystem::path root);

std::filesystem::path worker_program();    ///< libexec/tilewright/tilewright-worker
std::filesystem::path ascendc_headers();   ///< share/tilewright/ascendc
std::filesystem::path planner_headers();   ///< include
std::filesystem::path reference_script();  ///< share/tilewright/reference.py
std::filesystem::path debugger_script();   ///< share/tilewright/gdb_session.py

/// $TILEWRIGHT_PYTHON, or else python3.
std::string python_program();

}  // namespace tilewright
