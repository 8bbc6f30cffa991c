// What the user says about an operator: flags, over the defaults in its tilewright.toml.
#include "io/settings.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/file.h"
#include "base/soc.h"
#include "base/text.h"
#include "io/number.h"
#include "io/settings_file.h"

namespace tilewright {
namespace {

constexpr int64_t kMostCores = 1024;
constexpr int64_t kMostUbBytes = int64_t{64} << 20;

std::string settings_path(const std::string& dir) {
  return dir + (dir.ends_with('/') ? "" : "/") + "tilewright.toml";
}

Named<std::string> optionally_named(std::string_view form, const std::string& text) {
  return text.find('=') == std::string::npos ? Named<std::string>{"", text}
                                             : split_named(form, text);
}

void add_shape(Settings& settings, const std::string& text) {
  const auto [name, dims] = optionally_named("--shape [NAME=]DIMS", text);
  if (name.empty() && std::ranges::count(settings.shapes, "", &Named<ShapePattern>::name) > 0) {
    throw BadInput("--shape is given twice without a name; say whose each is, as in --shape x=8");
  }
  settings.shapes.push_back({name, parse_shape_pattern(dims)});
}

void add_dtype(Settings& settings, const std::string& text) {
  const auto [name, type] = optionally_named("--dtype [NAME=]TYPE", text);
  settings.dtypes.push_back({name, parse_dtype(trim(type))});
}

void add_dim(Settings& settings, const std::string& text) {
  const auto [name, range] = split_named("--dim LETTER=LO..HI[:STEP]", text);
  if (name.size() != 1 || !is_letter(name[0])) {
    throw BadInput(fmt::format("--dim names a single letter other than x, not '{}'", name));
  }
  settings.dims[name[0]] = parse_dim_range(range);
}

void add_attribute(Settings& settings, const std::string& text) {
  const auto [name, value] = split_named("--attr NAME=VALUE", text);
  settings.attributes[name].push_back(value);
}

void add_range(Settings& settings, const std::string& text) {
  const auto [name, range] = split_named("--range NAME=LO..HI", text);
  const size_t dots = range.find("..");
  if (dots == std::string::npos || range.find("...") != std::string::npos) {
    throw BadInput(fmt::format("expected --range NAME=LO..HI, but got '{}'", text));
  }
  const double low = parse_real("--range", range.substr(0, dots));
  const double high = parse_real("--range", range.substr(dots + 2));
  if (!std::isfinite(high - low) || low > high) {
    throw BadInput(fmt::format("--range '{}' needs finite ends, the lower one first", text));
  }
  settings.ranges[name] = {low, high};
}

void add_fill(Settings& settings, const std::string& text) {
  const auto [name, value] = split_named("--fill NAME=VALUE", text);
  const std::string word = lower_case(value);
  settings.fills[name] = word == "true" ? 1 : word == "false" ? 0 : parse_real("--fill", value);
}

double parse_tolerance(std::string_view flag, const std::string& text) {
  const double value = parse_real(flag, text);
  if (value >= 0 && std::isfinite(value)) return value;
  throw BadInput(fmt::format("{} takes a finite number of at least 0, not '{}'", flag, text));
}

void apply(Settings& settings, const std::string& flag, const std::string& text) {
  if (flag == "--shape") add_shape(settings, text);
  if (flag == "--dtype") add_dtype(settings, text);
  if (flag == "--dim") add_dim(settings, text);
  if (flag == "--attr") add_attribute(settings, text);
  if (flag == "--range") add_range(settings, text);
  if (flag == "--fill") add_fill(settings, text);
  if (flag == "--input") settings.input_files.push_back(split_named("--input NAME=FILE", text));
  if (flag == "--cores")
    settings.cores = static_cast<int>(parse_integer(flag, text, 1, kMostCores));
  if (flag == "--ub-bytes") settings.ub_bytes = parse_integer(flag, text, 1, kMostUbBytes);
  if (flag == "--rtol") settings.rtol = parse_tolerance(flag, text);
  if (flag == "--atol") settings.atol = parse_tolerance(flag, text);
  if (flag == "--silence") settings.silenced.add(text);
  if (flag == "--op") settings.project.op = text;
  if (flag == "-I") settings.project.include_dirs.push_back(text);
  if (flag == "--soc") {
    find_soc(text);
    settings.soc = text;
  }
}

Settings file_settings(const std::string& dir, std::string_view text) {
  const std::string path = settings_path(dir);
  Settings settings;
  for (const auto& [flag, value, line] : parse_settings_file(path, text)) {
    try {
      const bool relative_folder = flag == "-I" && !value.starts_with('/');
      apply(settings, flag, relative_folder ? dir + "/" + value : value);
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("{}:{}: {}", path, line, error.what()));
    }
  }
  return settings;
}

/// Drops the defaults that flags replace and would otherwise add to.
void make_way(Settings& settings, const Flags& flags) {
  Settings given;
  for (const auto& [flag, values] : flags) {
    for (const std::string& value : values) apply(given, flag, value);
  }
  settings.declared_shapes = std::exchange(settings.shapes, {});
  if (!given.dtypes.empty()) settings.dtypes.clear();
  for (const auto& [name, values] : given.attributes) settings.attributes.erase(name);
  for (const auto& [name, range] : given.ranges) settings.fills.erase(name);
}

}  // namespace

Named<std::string> split_named(std::string_view form, std::string_view text) {
  const size_t equals = text.find('=');
  const std::string_view name = trim(text.substr(0, equals));
  if (equals == std::string_view::npos || name.empty()) {
    throw BadInput(fmt::format("expected {}, but got '{}'", form, text));
  }
  return {std::string(name), std::string(text.substr(equals + 1))};
}

Settings parse_settings(const std::string& dir, std::string_view file_text, const Flags& flags) {
  Settings settings = file_settings(dir, file_text);
  make_way(settings, flags);
  for (const auto& [flag, values] : flags) {
    for (const std::string& value : values) apply(settings, flag, value);
  }
  settings.project.dir = dir;
  settings.flags = flags;
  return settings;
}

Settings read_settings(const std::string& dir, const Flags& flags) {
  const std::string path = settings_path(dir);
  return parse_settings(dir, access(path.c_str(), F_OK) == 0 ? read_text(path) : "", flags);
}

}  // namespace tilewright
