#include "compile/shared_folders.h"

#include <algorithm>

#include "base/file.h"
#include "compile/tokens.h"

namespace tilewright::compile {

std::vector<std::string> shared_folders(const std::string& dir, SourceSnapshot& snapshot) {
  const std::string parent = folder_of(dir);
  const std::string family(file_name_of(parent));
  std::vector<std::string> names = {family + "_utils", family + "_common"};
  for (const std::string& path : {dir + "/CMakeLists.txt", dir + "/op_host/CMakeLists.txt"}) {
    if (!snapshot.is_file(path)) continue;
    const std::string text = snapshot.read_text(path);
    bool listed = false;
    for (const Token& token : tokenize(text)) {
      listed = token.is_name() && (listed || token == "DEPENDENCIES");
      if (listed) names.emplace_back(token.text);
    }
  }
  std::vector<std::string> folders;
  for (const std::string& name : names) {
    const std::string folder = parent + '/' + name;
    if (folder != dir && std::ranges::count(folders, folder) == 0 && snapshot.is_folder(folder)) {
      folders.push_back(folder);
    }
  }
  return folders;
}

}  // namespace tilewright::compile
