// Puts a generated project on disk without overwriting anything.

#include <filesystem>

#include "base/error.h"
#include "base/file.h"
#include "generate/project.h"

namespace tilewright::generate {

namespace fs = std::filesystem;

void write_project(const std::string& dir, const std::vector<File>& files) {
  std::error_code error;
  if (fs::exists(fs::symlink_status(dir, error)) &&
      !(fs::is_directory(dir, error) && fs::is_empty(dir, error))) {
    throw BadInput(tr("'{}' already exists; choose another folder with -o",
                      "“{}”已存在；请用 -o 另选一个目录", dir));
  }
  std::vector<fs::path> made;
  if (fs::create_directories(dir, error)) made.emplace_back(dir);
  if (error) throw BadInput(tr("cannot create '{}': {}", "无法创建“{}”：{}", dir, error.message()));
  try {
    for (const File& file : files) {
      const fs::path path = fs::path(dir) / file.path;
      const bool is_new = fs::create_directory(path.parent_path(), error);
      // Of two commands that race for one folder, only one creates the first file's subfolder.
      if (!is_new && !error && &file == files.data()) {
        made.clear();
        throw BadInput(
            tr("'{}' is being written by another command", "另一条命令正在写入“{}”", dir));
      }
      if (is_new) made.push_back(path.parent_path());
      write_file(path, file.text);
      made.push_back(path);
    }
  } catch (const Error&) {
    for (auto path = made.rbegin(); path != made.rend(); ++path) fs::remove(*path, error);
    throw;
  }
}

}  // namespace tilewright::generate
