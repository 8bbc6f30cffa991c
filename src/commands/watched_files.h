// The files whose change could change a command's result.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "commands/request.h"
#include "commands/result.h"

namespace tilewright::commands {

class WatchedFiles {
 public:
  /// The sources and settings below DIR and each -I, and the files that the options read. Throws
  /// BadInput if DIR does not exist.
  explicit WatchedFiles(const Request& request);

  void add(const std::string& file);
  /// Adds what the operator includes from other folders.
  void add_includes(const OperatorResult& result);

  void mark_as_seen();
  /// Whether one was written, made or removed since `mark_as_seen`.
  [[nodiscard]] bool changed() const;

 private:
  using Times = std::map<std::string, std::filesystem::file_time_type>;

  [[nodiscard]] Times times() const;

  std::set<std::string> folders_;
  std::set<std::string> files_;
  Times seen_;
};

}  // namespace tilewright::commands
