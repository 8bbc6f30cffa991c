// An operator's sources as they were when it was loaded.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/fields.h"

namespace tilewright {

/// Answers each question about the files from the disk once, and then always in the same way. The
/// first worker fills it and later ones are given it, so an edit cannot mix old and new code.
/// Several threads may use it at once.
class SourceSnapshot {
 public:
  SourceSnapshot() = default;
  SourceSnapshot(const SourceSnapshot& other);
  SourceSnapshot& operator=(const SourceSnapshot&) = delete;

  bool is_file(const std::string& path);
  bool is_folder(const std::string& path);
  std::vector<std::string> files_below(const std::string& folder);
  std::string read_text(const std::string& path);

  /// For a file that the compiler reads by itself. Throws BadInput if it had another digest before.
  void require_unchanged(const std::string& path, const std::string& digest);

  TILEWRIGHT_FIELDS(is_file_, is_folder_, listings_, texts_, digests_)

 private:
  mutable std::mutex mutex_;
  std::map<std::string, bool> is_file_;
  std::map<std::string, bool> is_folder_;
  std::map<std::string, std::vector<std::string>> listings_;
  std::map<std::string, std::string> texts_;
  std::map<std::string, std::string> digests_;
};

}  // namespace tilewright
