#include "programs/nearest.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <vector>

#include "base/file.h"
#include "base/text.h"
#include "programs/build_files.h"
#include "programs/layout.h"

namespace tilewright::programs {
namespace {

bool is_operator_folder(const std::string& dir) {
  return is_folder(dir + "/op_host") && is_folder(dir + "/op_kernel");
}

/// The folder itself or a file in it, if that can be run. Else empty.
std::string runnable_in(const std::string& dir) {
  if (is_operator_folder(dir)) return dir;
  std::vector<std::string> mains = paths_matching(dir + "/*");
  std::erase_if(mains, [](const std::string& path) {
    if (!is_source_file(path) || !defines_main(path)) return true;
    const std::string text = try_read_text(path).value_or("");
    return text.find("<<<") == text.npos && text.find("aclrt") == text.npos &&
           text.find("ICPU_RUN_KF") == text.npos;
  });
  return mains.empty() ? "" : mains.size() == 1 ? dir : mains[0];
}

std::string nearest_runnable(const std::string& start) {
  constexpr int kMostLevelsUp = 2;
  constexpr int kMostFolders = 2000;
  std::deque<std::string> folders = {start};
  for (int seen = 0; !folders.empty() && seen < kMostFolders; ++seen, folders.pop_front()) {
    if (std::string found = runnable_in(folders.front()); !found.empty()) return found;
    for (std::string& path : paths_matching(folders.front() + "/*")) {
      if (is_folder(path) && !is_file(path + "/CMakeCache.txt")) folders.push_back(std::move(path));
    }
  }
  std::string above = start;
  for (int level = 0; level < kMostLevelsUp; ++level) {
    above += "/..";
    if (std::string found = runnable_in(above); !found.empty()) return found;
  }
  return "";
}

}  // namespace

BadInput nothing_to_run(const std::string& path, std::string_view command) {
  Prose message =
      !is_file(path)
          ? tr("{} is no operator project: it has no op_host/ folder. Nor does it hold a program "
               "with a main and a kernel",
               "{} 不是算子工程：它没有 op_host/ 目录。其中也没有带 main 函数和核函数的程序", path)
      : is_source_file(path)
          ? tr("{} is no part of a program with a main and a kernel",
               "{} 不属于任何带 main 函数和核函数的程序", path)
          : tr("{} is neither a source file nor a folder", "{} 既不是源文件，也不是目录", path);
  const std::filesystem::path found = nearest_runnable(folder_of_target(path));
  if (found.empty() || clean_path(found) == clean_path(path)) {
    return BadInput(message +
                    tr("; give an .asc file, a kernel-launch project, or a folder with "
                       "op_host/ and op_kernel/",
                       "；请给出 .asc 文件、Kernel 直调工程，或含 op_host/ 和 op_kernel/ 的目录"));
  }
  return BadInput(message + tr("; the nearest that can be run is: tilewright {} {}",
                               "；最近的可运行对象是：tilewright {} {}", command,
                               shell_quote(found.lexically_normal().string())));
}

}  // namespace tilewright::programs
