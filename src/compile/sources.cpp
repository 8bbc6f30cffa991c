#include "compile/sources.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/file.h"
#include "base/installation.h"
#include "base/text.h"
#include "compile/digest.h"
#include "compile/shared_folders.h"

namespace tilewright::compile {
namespace {

void gather(const SourceFile* file, std::vector<const SourceFile*>& files) {
  if (file == nullptr || std::ranges::count(files, file) != 0) return;
  files.push_back(file);
  for (const Include& include : file->includes) gather(include.file, files);
}

}  // namespace

Location TokenRef::location() const {
  const auto after = std::ranges::upper_bound(file->origins, at, {}, &TokenOrigin::first_token);
  return {after == file->origins.begin() ? file->path : std::prev(after)->path,
          file->tokens[at].line};
}

IncludeSet::IncludeSet(const std::vector<const SourceFile*>& roots) {
  for (const SourceFile* root : roots) gather(root, files_);
  for (const SourceFile* file : files_) {
    for (size_t i = 0; i < file->tokens.size(); ++i) {
      if (file->tokens[i].is_name()) names_[file->tokens[i].text].push_back({file, i});
    }
  }
}

const std::vector<TokenRef>& IncludeSet::find(std::string_view name) const {
  static const std::vector<TokenRef> kNone;
  const auto found = names_.find(name);
  return found == names_.end() ? kNone : found->second;
}

std::optional<TokenRef> IncludeSet::find_struct(std::string_view name) const {
  for (const TokenRef& use : find(name)) {
    const std::string_view before = use.near(-1);
    if ((before == "struct" || before == "class" || before == ")") && use.near(1) == "{") {
      return TokenRef{use.file, use.at + 1};
    }
  }
  return {};
}

Sources::Sources(const ProjectOptions& options, Side side)
    : snapshot_(options.snapshot ? options.snapshot : std::make_shared<SourceSnapshot>()),
      side_(side),
      dir_(clean_path(options.dir)) {
  for (const std::string& define : options.defines) {
    const size_t equals = define.find('=');
    const std::string name = define.substr(0, equals);
    defines_ += fmt::format("#undef {}\n#define {} {}\n", name.substr(0, name.find('(')), name,
                            equals == std::string::npos ? "1" : define.substr(equals + 1));
  }
  if (side == Side::Program) search_path_.push_back(dir_);
  search_path_.push_back(dir_ + (side == Side::Host ? "/op_host" : "/op_kernel"));
  for (const std::string& folder : options.include_dirs) {
    if (!snapshot_->is_folder(folder))
      throw BadInput(tr("-I {}: no such folder", "-I {}：没有这个目录", folder));
    search_path_.push_back(clean_path(folder));
  }
  search_path_.push_back(dir_ + (side == Side::Host ? "/op_kernel" : "/op_host"));
  search_path_.push_back(planner_headers().string());
  shared_ = shared_folders(dir_, *snapshot_);
}

const SourceFile& Sources::load(const std::string& path) {
  const std::string clean = clean_path(path);
  if (const auto known = files_.find(clean); known != files_.end()) return *known->second;
  std::string text = snapshot_->read_text(clean);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw BadInput(
        tr("{} is UTF-16; save it as UTF-8", "{} 是 UTF-16 编码；请另存为 UTF-8", clean));
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  SourceFile& file = *(files_[clean] = std::make_unique<SourceFile>());
  file.path = clean;
  file.text = std::move(text);
  file.tokens = tokenize(file.text);
  resolve_includes(file);
  return file;
}

std::string Sources::digest_of_unchanged(const std::vector<std::string>& paths) const {
  std::string digests;
  for (const std::string& path : paths) {
    const std::string digest = digest_of_file(path);
    snapshot_->require_unchanged(path, digest);
    digests += path + digest;
  }
  return digests;
}

std::string Sources::first_file(const std::vector<std::string>& folders,
                                const std::string& name) const {
  if (name.starts_with('/')) return snapshot_->is_file(name) ? name : "";
  for (std::string path : folders) {
    path += '/' + name;
    if (snapshot_->is_file(path)) return path;
  }
  return "";
}

void Sources::resolve_includes(SourceFile& file) {
  for (size_t i = 2; i < file.tokens.size(); ++i) {
    const std::string_view text = file.tokens[i].text;
    if (file.tokens[i - 2] != "#" || file.tokens[i - 1] != "include") continue;
    if (text.size() < 3 || (text[0] != '"' && text[0] != '<')) continue;
    const std::string name(text.substr(1, text.size() - 2));
    std::string path = text[0] == '"' ? first_file({folder_of(file.path)}, name) : "";
    if (path.empty()) path = first_file(search_path_, name);
    const std::string ours = path.empty() ? our_header(name, side_) : "";
    if (path.empty() && ours.empty()) path = find_in_repository(name);
    if (!path.empty() || !ours.empty()) {
      file.includes.push_back({i, path.empty() ? nullptr : &load(path), ours});
    }
  }
}

/// An operator of an open repository names files from the repository's root or its common/inc, or
/// as they lie once installed, where each operator's kernel folder is a sibling of the others.
std::string Sources::find_in_repository(const std::string& name) const {
  constexpr int kMostLevels = 5;

  std::vector<std::string> above = {dir_};
  while (above.size() < kMostLevels && !above.back().empty())
    above.push_back(folder_of(above.back()));
  if (std::string path = first_file(above, "common/inc/" + name); !path.empty()) return path;
  const std::string half = side_ == Side::Host ? "op_host/" : "op_kernel/";
  if (std::string path = first_file(shared_, half + name); !path.empty()) return path;
  if (name.find('/') == std::string::npos) return "";
  if (std::string path = first_file(above, name); !path.empty()) return path;
  if (const size_t slash = name.find('/', 3);
      name.starts_with("../") && slash != std::string::npos) {
    std::string path = dir_ + '/' + name.substr(0, slash) + "/op_kernel" + name.substr(slash);
    if (snapshot_->is_file(path)) return path;
  }
  const size_t own = std::min(name.find("/op_kernel/"), name.find("/op_host/"));
  return own != std::string::npos && snapshot_->is_file(dir_ + name.substr(own))
             ? dir_ + name.substr(own)
             : "";
}

}  // namespace tilewright::compile
