#include "compile/source_view.h"

#include <algorithm>
#include <filesystem>

#include "base/file.h"
#include "base/installation.h"

namespace tilewright::compile {

SourceView view_of(const Sources& sources, const IncludeSet& code, const std::string& preamble) {
  const std::string prelude = "#include <" + prelude_of(sources.side()) + ">\n" + sources.defines();
  SourceView view{.search_path = sources.search_path(), .prelude = prelude + preamble};
  for (const SourceFile* file : code.files()) {
    view.files.push_back(file->path);
    std::vector<std::string> folders = view.search_path;
    folders.push_back(std::filesystem::path(file->path).parent_path());
    for (const Include& include : file->includes) {
      const std::string_view quoted = file->tokens[include.token].text;
      const std::string name(quoted.substr(1, quoted.size() - 2));
      const auto holds_it = [&](const std::string& folder) {
        return is_file(std::filesystem::path(folder) / name);
      };
      if (include.file == nullptr && include.ours != name) {
        view.redirects.emplace_back(name, ascendc_headers() / include.ours);
      } else if (include.file != nullptr && std::ranges::none_of(folders, holds_it)) {
        view.redirects.emplace_back(name, include.file->path);
      }
    }
  }
  return view;
}

}  // namespace tilewright::compile
