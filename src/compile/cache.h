// Built files, kept by a digest of all that went into them.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace tilewright::compile {

/// Any number of threads and processes may share the folder. A file appears only when whole, and
/// is made again if it no longer matches the checksum beside it.
class Cache {
 public:
  /// In $TILEWRIGHT_CACHE_DIR, $XDG_CACHE_HOME or ~/.cache. Throws NoVerdict if it cannot be made.
  Cache();

  /// Writes the file `product`, and may use `scratch`, the empty folder that it goes in.
  using Make = std::function<void(const std::string& scratch, const std::string& product)>;

  /// The path of entry `name`. Of all who ask for a missing one, one makes it and the rest wait.
  [[nodiscard]] std::string obtain(const std::string& name, const Make& make) const;
  [[nodiscard]] bool holds(const std::string& name) const;
  void discard(const std::string& name) const;

  /// A note that only makes things faster, and so may be lost or stale.
  [[nodiscard]] std::optional<std::string> recall(const std::string& name) const;
  void remember(const std::string& name, const std::string& text) const;

  /// Deletes what has long been unused, and what killed builds left.
  void prune() const;

 private:
  std::string folder_;
};

}  // namespace tilewright::compile
