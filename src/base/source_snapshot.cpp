#include "base/source_snapshot.h"

#include <tuple>

#include "base/error.h"
#include "base/file.h"

namespace tilewright {
namespace {

template <class Answer>
Answer remembered(std::map<std::string, Answer>& answers, const std::string& path,
                  Answer (*ask)(const std::string&)) {
  auto known = answers.find(path);
  if (known == answers.end()) known = answers.emplace(path, ask(path)).first;
  return known->second;
}

}  // namespace

SourceSnapshot::SourceSnapshot(const SourceSnapshot& other) {
  const std::lock_guard lock(other.mutex_);
  std::tie(is_file_, is_folder_, listings_, texts_, digests_) =
      std::tie(other.is_file_, other.is_folder_, other.listings_, other.texts_, other.digests_);
}

bool SourceSnapshot::is_folder(const std::string& path) {
  const std::lock_guard lock(mutex_);
  return remembered(is_folder_, path, tilewright::is_folder);
}

bool SourceSnapshot::is_file(const std::string& path) {
  const std::lock_guard lock(mutex_);
  return remembered(is_file_, path, tilewright::is_file);
}

std::vector<std::string> SourceSnapshot::files_below(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  return remembered(listings_, folder, tilewright::files_below);
}

std::string SourceSnapshot::read_text(const std::string& path) {
  const std::lock_guard lock(mutex_);
  return remembered(texts_, path, tilewright::read_text);
}

void SourceSnapshot::require_unchanged(const std::string& path, const std::string& digest) {
  const std::lock_guard lock(mutex_);
  if (digests_.emplace(path, digest).first->second == digest) return;
  throw BadInput(tr("{} has changed since the operator was loaded; load or run it again",
                    "{} 在算子加载之后被修改了；请重新加载或运行", path));
}

}  // namespace tilewright
