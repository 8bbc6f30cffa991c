// Paths as reports show them.
#include <filesystem>

#include "report/findings.h"

namespace tilewright {

std::string relative_path(const std::string& file, const std::string& dir) {
  namespace fs = std::filesystem;
  if (file.empty() || dir.empty()) return file;
  std::error_code ignored;
  const fs::path whole_file = fs::absolute(file, ignored);
  const fs::path whole_dir = fs::absolute(dir, ignored);
  // As spelled first, since a source may be a link that leads out of the folder.
  for (const fs::path& inside :
       {whole_file.lexically_normal().lexically_relative(whole_dir.lexically_normal()),
        fs::relative(whole_file, whole_dir, ignored)}) {
    if (!inside.empty() && *inside.begin() != "..") return inside.string();
  }
  return file;
}

}  // namespace tilewright
