// Reads the values of those settings that have a syntax of their own.
#include "io/setting_values.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/soc.h"
#include "base/text.h"
#include "io/number.h"
#include "io/settings.h"

namespace tilewright {
namespace {

Named<std::string> optionally_named(std::string_view form, const std::string& text) {
  return text.find('=') == std::string::npos ? Named<std::string>{"", text}
                                             : split_named(form, text);
}

Bound parse_bound(const std::string& text) {
  const std::vector<Dimension> numbers =
      has_letter(text) ? parse_numbers(text) : std::vector<Dimension>{};
  if (numbers.size() == 1) return numbers.front();
  return parse_real("--range", text);
}

}  // namespace

void add_shape(Settings& settings, const std::string& text) {
  const auto [name, dims] = optionally_named("--shape [NAME=]DIMS", text);
  if (name.empty() && std::ranges::count(settings.shapes, "", &Named<ShapePattern>::name) > 0) {
    throw BadInput(tr("--shape is given twice without a name; say whose each is, as in --shape x=8",
                      "不带名称的 --shape 给出了两次；请写明各属于哪个张量，例如 --shape x=8"));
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
    throw BadInput(tr("--dim names a single letter other than x, not '{}'",
                      "--dim 的名称须是 x 以外的单个字母，而不是“{}”", name));
  }
  const DimRange values = parse_dim_range(range);
  std::vector<DimRange>& ranges = settings.dims[name[0]];
  if (std::ranges::count(ranges, values) == 0) ranges.push_back(values);
}

void add_attribute(Settings& settings, const std::string& text) {
  const auto [name, value] = split_named("--attr NAME=VALUE", text);
  settings.attributes[name].push_back(value);
}

void add_range(Settings& settings, const std::string& text) {
  constexpr std::string_view kDistinct = ":distinct";
  auto [name, range] = split_named("--range NAME=LO..HI", text);
  const bool distinct = range.ends_with(kDistinct);
  if (distinct) range.resize(range.size() - kDistinct.size());
  const size_t dots = range.find("..");
  if (dots == std::string::npos || range.find("...") != std::string::npos) {
    throw BadInput(tr("expected --range NAME=LO..HI, but got '{}'",
                      "应写作 --range NAME=LO..HI，实际为“{}”", text));
  }
  const ValueRange ends{parse_bound(range.substr(0, dots)), parse_bound(range.substr(dots + 2)),
                        distinct};
  const double* low = std::get_if<double>(&ends.low);
  const double* high = std::get_if<double>(&ends.high);
  const double span = (high != nullptr ? *high : 0) - (low != nullptr ? *low : 0);
  if (!std::isfinite(span) || (low != nullptr && high != nullptr && span < 0)) {
    throw BadInput(tr("--range '{}' needs finite ends, the lower one first",
                      "--range“{}”的两端须是有限值，且下限在前", text));
  }
  settings.ranges[name] = ends;
}

void add_fill(Settings& settings, const std::string& text) {
  const auto [name, value] = split_named("--fill NAME=VALUE", text);
  if (has_letter(value) || value.starts_with('[')) {
    const std::vector<Dimension> list = parse_numbers(value);
    if (list.empty())
      throw BadInput(tr("--fill {} has no values", "--fill {} 没有给出任何值", text));
    settings.fills[name] = list;
    return;
  }
  const std::string word = lower_case(value);
  settings.fills[name] = word == "true" ? 1.0 : word == "false" ? 0 : parse_real("--fill", value);
}

void set_auto_sync(Settings& settings, const std::string& text) {
  const std::string word = lower_case(text);
  if (word != "on" && word != "off" && word != "true" && word != "false") {
    throw BadInput(tr("--auto-sync takes on or off, not '{}'",
                      "--auto-sync 只接受 on 或 off，而不是“{}”", text));
  }
  settings.project.auto_sync = word == "on" || word == "true";
}

double parse_tolerance(std::string_view flag, const std::string& text) {
  const double value = parse_real(flag, text);
  if (value >= 0 && std::isfinite(value)) return value;
  throw BadInput(tr("{} takes a finite number of at least 0, not '{}'",
                    "{} 须是不小于 0 的有限值，而不是“{}”", flag, text));
}

void add_silence(Settings& settings, const std::string& text) {
  for (const std::string_view name : split(text, ',')) settings.silenced.add(trim(name));
}

void set_soc(Settings& settings, const std::string& text) {
  find_soc(text);
  settings.soc = text;
}

}  // namespace tilewright
