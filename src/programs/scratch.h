// A temporary copy of a program's folder, so that nothing is written into the user's own.
#pragma once

#include <string>
#include <vector>

namespace tilewright::programs {

/// It is deleted with this object.
class ScratchFolder {
 public:
  /// It starts out empty. Throws NoVerdict if it cannot be made.
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  /// Copies the files below `dir`, the shallowest first, but not hidden ones, CMake's build folders
  /// or `left_out`. Returns false if there were too many to copy all.
  bool copy_from(const std::string& dir, const std::vector<std::string>& left_out);

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string root_;
  std::string path_;  ///< Some way below the root, so that "../" stays inside it.
};

}  // namespace tilewright::programs
