// Finds the user's source line for a code address, from the line tables of the built libraries.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/location.h"

namespace tilewright::compile {

class Locator {
 public:
  explicit Locator(std::vector<std::string> own_files) : own_files_(std::move(own_files)) {}

  /// The first frame is the faulting instruction, and the others are return addresses.
  std::optional<Location> locate(std::span<void* const> frames);

  [[nodiscard]] std::span<const std::string> own_files() const { return own_files_; }

 private:
  [[nodiscard]] std::optional<Location> look_up(const char* address) const;

  std::vector<std::string> own_files_;
  std::map<const char*, std::optional<Location>> known_;
};

}  // namespace tilewright::compile
