#include "base/installation.h"

#include <cstdlib>
#include <cstring>
#include <utility>

namespace tilewright {
namespace {

std::filesystem::path& root() {
  static std::filesystem::path root = [] {
    const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const auto above = folder.parent_path();
    return above.filename() == "libexec" ? above.parent_path() : above;
  }();
  return root;
}

}  // namespace

void set_installation_root(std::filesystem::path path) { root() = std::move(path); }

std::filesystem::path worker_program() { return root() / "libexec/tilewright/tilewright-worker"; }
std::filesystem::path ascendc_headers() { return root() / "share/tilewright/ascendc"; }
std::filesystem::path planner_headers() { return root() / "include"; }
std::filesystem::path reference_script() { return root() / "share/tilewright/reference.py"; }
std::filesystem::path debugger_script() { return root() / "share/tilewright/gdb_session.py"; }

std::string python_program() {
  const char* chosen = std::getenv("TILEWRIGHT_PYTHON");
  if (chosen == nullptr || *chosen == '\0') return "python3";
  // A script may run in another folder.
  return std::strchr(chosen, '/') != nullptr ? std::filesystem::absolute(chosen).string() : chosen;
}

}  // namespace tilewright
