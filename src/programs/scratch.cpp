#include "programs/scratch.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <filesystem>

#include "base/error.h"
#include "base/file.h"
#include "base/system_error.h"
#include "programs/build_files.h"

namespace tilewright::programs {
namespace {

[[noreturn]] void fail_to_create(const std::string& path, int error) {
  throw NoVerdict(
      Reason::Environment,
      tr("cannot create '{}': {}; set TMPDIR to a folder that has room",
         "无法创建“{}”：{}；请把 TMPDIR 设为有空间的目录", path, system_error_text(error)));
}

}  // namespace

ScratchFolder::ScratchFolder() {
  const char* given = std::getenv("TMPDIR");
  root_ = clean_path(given != nullptr && *given != '\0' ? given : "/tmp") + "/tilewright-XXXXXX";
  if (mkdtemp(root_.data()) == nullptr) fail_to_create(root_, errno);
  path_ = root_ + "/copy/of/program";
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (error) fail_to_create(path_, error.value());
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

bool ScratchFolder::copy_from(const std::string& dir, const std::vector<std::string>& left_out) {
  namespace fs = std::filesystem;
  int64_t bytes_left = int64_t{1} << 30;
  int entries_left = 2000;
  bool whole = true;
  for (std::deque<std::string> folders = {""}; !folders.empty(); folders.pop_front()) {
    for (const std::string& source : paths_matching(dir + folders.front() + "/*")) {
      const std::string relative = folders.front() + '/' + std::string(file_name_of(source));
      const std::string target = path_ + relative;
      const bool ours = clean_path(source) == root_;
      if (ours || std::ranges::count(left_out, relative.substr(1)) > 0) continue;
      if (--entries_left < 0) return false;
      std::error_code error;
      if (is_folder(source) && !is_file(source + "/CMakeCache.txt")) {
        fs::create_directory(target, error);
        folders.push_back(relative);
      } else if (is_file(source)) {
        const auto bytes = static_cast<int64_t>(fs::file_size(source, error));
        whole = whole && bytes <= bytes_left;
        if (bytes > bytes_left) continue;
        bytes_left -= bytes;
        fs::copy_file(source, target, error);
        if (!error) fs::permissions(target, fs::perms::owner_write, fs::perm_options::add, error);
      }
      // A file that cannot be read is one that the program could not have read either.
      if (error && error != std::errc::permission_denied) fail_to_create(target, error.value());
    }
  }
  return whole;
}

}  // namespace tilewright::programs
