// Fills in a template, and folds its long lines as a formatter would.
#include "generate/layout.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace tilewright::generate {
namespace {

constexpr size_t kNowhere = std::string::npos;

void fill_line(std::string_view line, const Values& values, std::string& out) {
  const std::vector<std::string_view> parts = split(line, '@');
  const auto value = [&](size_t part) { return values.at(std::string(parts[part])); };
  if (parts.size() == 3 && trim(parts[0]).empty() && parts[2].empty()) {
    for (const std::string& item : value(1)) {
      out.append(item.empty() ? "" : parts[0]).append(item).append("\n");
    }
    return;
  }
  for (size_t part = 0; part < parts.size(); ++part) {
    out += part % 2 == 0 ? std::string(parts[part]) : join(value(part), ", ");
  }
  out += '\n';
}

/// What the later lines of a long line start with: they line up after its first parenthesis.
std::string continuation(std::string_view line) {
  const size_t indent = line.find_first_not_of(' ');
  if (line.substr(indent).starts_with("//")) return std::string(indent, ' ') + "// ";
  const size_t opening = line.find('(');
  std::string spaces(opening < kColumns * 2 / 3 ? opening + 1 : indent + 4, ' ');
  return spaces;
}

void fold_line(std::string line, std::string& out) {
  if (line.size() <= kColumns) {
    out.append(line).append("\n");
    return;
  }
  const std::string indent(line.find_first_not_of(' '), ' ');
  if (const size_t comment = line.find("  // ", indent.size()); comment != kNowhere) {
    fold_line(indent + line.substr(comment + 2), out);
    return fold_line(line.substr(0, line.find_last_not_of(' ', comment) + 1), out);
  }
  if (const size_t colon = line.find(") : "); colon != kNowhere) {
    fold_line(line.substr(0, colon + 1), out);
    return fold_line(indent + "    " + line.substr(colon + 2), out);
  }
  const std::string prefix = continuation(line);
  while (line.size() > kColumns) {
    const bool is_comment = prefix.ends_with("// ");
    size_t space = is_comment ? kNowhere : line.rfind(", ", kColumns - 1);
    space = space == kNowhere ? line.rfind(' ', kColumns) : space + 1;
    if (space == kNowhere || space <= prefix.size()) break;
    // A string is never broken.
    if (!is_comment && std::ranges::count(line.substr(0, space), '"') % 2 != 0) break;
    out.append(line, 0, space).append("\n");
    line.replace(0, space + 1, prefix);
  }
  out.append(line).append("\n");
}

}  // namespace

Lines each(const Lines& names, std::string_view pattern, const std::string& extra) {
  Lines lines;
  for (const std::string& name : names) {
    lines.push_back(fmt::format(fmt::runtime(pattern), name, extra));
  }
  return lines;
}

Lines operator+(Lines first, const Lines& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Lines only_if(bool condition, const Lines& lines) { return condition ? lines : Lines{}; }

Lines indented(Lines lines) {
  for (std::string& line : lines) line.insert(0, line.empty() ? 0 : 2, ' ');
  return lines;
}

Lines fill_lines(std::string_view text, const Values& values) {
  std::string filled = fill(text, values);
  filled.pop_back();
  const std::vector<std::string_view> lines = split(filled, '\n');
  return {lines.begin(), lines.end()};
}

std::string fill(std::string_view text, const Values& values) {
  std::string out;
  for (const std::string_view line : split(text.substr(0, text.size() - 1), '\n')) {
    fill_line(line, values, out);
  }
  return out;
}

std::string fold_cpp(std::string_view text) {
  std::string out;
  for (const std::string_view line : split(text.substr(0, text.size() - 1), '\n')) {
    fold_line(std::string(line), out);
  }
  return out;
}

}  // namespace tilewright::generate
