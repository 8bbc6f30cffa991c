#include "contract/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "cases/domain.h"

namespace tilewright {
namespace {

constexpr size_t kMostFormsListed = 6;

/// For each key of the settings file, the values of each name.
using Statements = std::vector<std::pair<std::string, std::vector<Named<std::string>>>>;

std::string bound_text(const Bound& bound) {
  const auto* in_letters = std::get_if<Dimension>(&bound);
  return in_letters != nullptr ? to_text(*in_letters) : fmt::format("{}", std::get<double>(bound));
}

std::string fill_text(const Fill& fill) {
  const auto* list = std::get_if<std::vector<Dimension>>(&fill);
  return list != nullptr ? '[' + to_text(*list) + ']' : fmt::format("{}", std::get<double>(fill));
}

std::string range_text(const DimRange& range) {
  if (range.first == range.last) return std::to_string(range.first);
  return fmt::format("{}..{}{}", range.first,
                     range.last > kLargestSize - range.step ? "" : std::to_string(range.last),
                     range.step == 1 ? "" : fmt::format(":{}", range.step));
}

Statements statements_of(const Settings& settings) {
  std::vector<Named<std::string>> shapes;
  std::vector<Named<std::string>> dims;
  std::vector<Named<std::string>> attributes;
  std::vector<Named<std::string>> ranges;
  std::vector<Named<std::string>> fills;
  for (const auto& [name, pattern] : settings.declared_shapes) {
    if (std::ranges::count(settings.shapes, name, &Named<ShapePattern>::name) == 0)
      shapes.push_back({name, to_text(pattern)});
  }
  for (const auto& [name, pattern] : settings.shapes) shapes.push_back({name, to_text(pattern)});
  for (const auto& [letter, all] : settings.dims) {
    for (const DimRange& range : all) dims.push_back({{letter}, range_text(range)});
  }
  for (const auto& [name, values] : settings.attributes) {
    for (const std::string& value : values) attributes.push_back({name, value});
  }
  for (const auto& [name, range] : settings.ranges) {
    ranges.push_back({name, bound_text(range.low) + ".." + bound_text(range.high) +
                                (range.distinct ? ":distinct" : "")});
  }
  for (const auto& [name, fill] : settings.fills) fills.push_back({name, fill_text(fill)});
  return {
      {"shape", shapes}, {"dim", dims}, {"attr", attributes}, {"range", ranges}, {"fill", fills}};
}

/// "x=m,n gamma=n --attr axis=1": shapes go without their flag, unless `as_flags`.
std::string added_text(const Settings& settings, const Settings& given, bool as_flags) {
  const Statements known = statements_of(given);
  const Statements all = statements_of(settings);
  std::vector<std::string> words;
  for (size_t key = 0; key < all.size(); ++key) {
    for (const Named<std::string>& entry : all[key].second) {
      if (std::ranges::count(known[key].second, entry) > 0) continue;
      const std::string word = entry.name + '=' + entry.value;
      words.push_back((as_flags || key > 0 ? "--" + all[key].first + ' ' : "") +
                      (as_flags ? shell_quote(word) : word));
    }
  }
  return join(words, " ");
}

std::string place_below(const std::string& file, const std::string& dir) {
  return std::filesystem::path(file).lexically_relative(clean_path(dir)).string();
}

Prose form_text(const Form& form, const Settings& given) {
  Prose text = verbatim(added_text(form.settings, given, false));
  if (form.source == Form::Source::Vectors)
    text = tr("every input a vector of one length", "各输入均为等长向量") +
           (text.empty() ? text : verbatim(" ") + text);
  if (text.empty()) return text;
  if (!form.example.file.empty())
    text += tr(" (after {})", "（参照 {}）", place_below(form.example.file, given.project.dir));
  if (!form.doubted.empty())
    text += tr("; the shape of {} is in doubt", "；{} 的形状存疑", join(form.doubted, ", "));
  return text;
}

/// JSON's strings are TOML's too.
std::string toml_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string toml_key(const std::string& name) {
  return matches_glob("*[!A-Za-z0-9_]*", name) ? toml_string(name) : name;
}

std::string toml_values(std::vector<std::string> values) {
  std::ranges::transform(values, values.begin(), toml_string);
  return values.size() == 1 ? values.front() : '[' + join(values, ", ") + ']';
}

}  // namespace

std::vector<Prose> assumptions_of(const Contract& contract, const Settings& given) {
  std::vector<Prose> lines;
  std::map<std::string, int64_t> examples;
  for (const Form& form : contract.forms) {
    if (form.source == Form::Source::Example) {
      ++examples[place_below(form.example.file, given.project.dir)];
      continue;
    }
    const Prose text = form_text(form, given);
    if (!text.empty() && std::ranges::count(lines, text) == 0) lines.push_back(text);
  }
  const Form& first = contract.forms.front();
  if (lines.size() == 1 && first.source == Form::Source::Vectors && first.doubted.empty() &&
      added_text(first.settings, given, false).empty())
    lines.clear();
  if (lines.size() > kMostFormsListed) {
    const size_t more = lines.size() - kMostFormsListed + 1;
    lines.resize(kMostFormsListed - 1);
    lines.push_back(tr("and {} more, which --save-settings lists",
                       "另有 {} 种，--save-settings 会全部列出", more));
  }
  for (const auto& [file, count] : examples)
    lines.push_back(tr("{0} from {1}", "{1} 中的 {0}", count_of(count, "case", "个用例"), file));
  return lines;
}

std::string settings_file_of(const Contract& contract, const Settings& given) {
  const Form& first = contract.forms.front();
  // Rows say more than vectors, which are what a check with no settings starts from.
  const auto whole = std::ranges::find_if(contract.forms, [](const Form& form) {
    return !form.brief && form.source == Form::Source::Found;
  });
  Settings settings = (whole == contract.forms.end() ? first : *whole).settings;
  if (first.source == Form::Source::Given) settings.dims = given.dims;
  std::string text;
  if (!settings.project.op.empty()) text += "op = " + toml_string(settings.project.op) + '\n';
  if (settings.max_elements) text += fmt::format("max_elements = {}\n", *settings.max_elements);
  std::string tables;
  for (const auto& [key, entries] : statements_of(settings)) {
    // A table has no key for the shape of every input.
    if (std::ranges::count(entries, "", &Named<std::string>::name) > 0) {
      std::vector<std::string> values;
      for (const auto& [name, value] : entries)
        values.push_back(name.empty() ? value : fmt::format("{}={}", name, value));
      text += key + " = " + toml_values(values) + '\n';
      continue;
    }
    std::set<std::string> done;
    for (const auto& entry : entries) {
      if (done.empty()) tables += "\n[" + key + "]\n";
      if (!done.insert(entry.name).second) continue;
      std::vector<std::string> values;
      for (const auto& other : entries) {
        if (other.name == entry.name) values.push_back(other.value);
      }
      tables += toml_key(entry.name) + " = " + toml_values(values) + '\n';
    }
  }
  std::string others;
  for (const Form& form : contract.forms) {
    std::string flags = added_text(form.settings, given, true);
    std::erase_if(flags, [](char c) { return c == '\n' || c == '\r'; });
    if (form.source == Form::Source::Found && &form != &*whole) others += "# " + flags + '\n';
  }
  return text + tables +
         (others.empty() ? ""
                         : "\n# Other forms, as flags / 其他形式（写成命令行选项）\n" + others);
}

}  // namespace tilewright
