// What the user says about an operator: flags, over the defaults in its tilewright.toml.
#include "io/settings.h"

#include <unistd.h>

#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "io/options.h"
#include "io/settings_file.h"

namespace tilewright {
namespace {

std::string settings_path(const std::string& dir) {
  return dir + (dir.ends_with('/') ? "" : "/") + "tilewright.toml";
}

void read_flags(Settings& settings, const Flags& flags) {
  for (const Option& option : all_options()) {
    const auto given = flags.find(std::string(option.flag));
    if (option.read == nullptr || given == flags.end()) continue;
    for (const std::string& value : given->second) option.read(settings, value);
  }
}

Settings file_settings(const std::string& dir, std::string_view text) {
  const std::string path = settings_path(dir);
  Settings settings;
  for (const auto& [option, value, line] : parse_settings_file(path, text)) {
    try {
      const bool relative_folder = option->flag == "-I" && !value.starts_with('/');
      option->read(settings, relative_folder ? dir + "/" + value : value);
    } catch (const BadInput& error) {
      throw BadInput(tr("{}:{}: {}", "{}:{}: {}", path, line, error.message()));
    }
  }
  return settings;
}

/// Drops the defaults that flags replace and would otherwise add to.
void make_way(Settings& settings, const Flags& flags) {
  Settings given;
  read_flags(given, flags);
  settings.declared_shapes = std::exchange(settings.shapes, {});
  if (!given.dtypes.empty()) settings.dtypes.clear();
  for (const auto& [name, values] : given.attributes) settings.attributes.erase(name);
  for (const auto& [letter, ranges] : given.dims) settings.dims.erase(letter);
  for (const auto& [name, range] : given.ranges) settings.fills.erase(name);
}

}  // namespace

Named<std::string> split_named(std::string_view form, std::string_view text) {
  const size_t equals = text.find('=');
  const std::string_view name = trim(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty()) {
    throw BadInput(tr("expected {}, but got '{}'", "应写作 {}，实际为“{}”", form, text));
  }
  return {std::string(name), std::string(text.substr(equals + 1))};
}

Settings parse_settings(const std::string& dir, std::string_view file_text, const Flags& flags) {
  Settings settings = file_settings(dir, file_text);
  make_way(settings, flags);
  read_flags(settings, flags);
  settings.project.dir = dir;
  settings.flags = flags;
  return settings;
}

Settings read_settings(const std::string& dir, const Flags& flags) {
  const std::string path = settings_path(dir);
  return parse_settings(dir, access(path.c_str(), F_OK) == 0 ? read_text(path) : "", flags);
}

}  // namespace tilewright
