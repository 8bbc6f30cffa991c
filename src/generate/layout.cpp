// Fills in a template, and folds its long lines as a formatter would.
#include "generate/layout.h"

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

}  // namespace

std::string fill(std::string_view text, const Values& values) {
  std::string out;
  for (const std::string_view line : split(text.substr(0, text.size() - 1), '\n')) {
    fill_line(line, values, out);
  }
  return out;
}

std::string fold_cpp(std::string_view text) {
  std::string out;
  for (const std::string_view whole : split(text.substr(0, text.size() - 1), '\n')) {
    std::string line(whole);
    const std::string prefix = line.size() > kColumns ? continuation(line) : "";
    while (line.size() > kColumns) {
      size_t space = prefix.ends_with("// ") ? kNowhere : line.rfind(", ", kColumns - 1);
      space = space == kNowhere ? line.rfind(' ', kColumns) : space + 1;
      if (space == kNowhere || space <= prefix.size()) break;
      out.append(line, 0, space).append("\n");
      line.replace(0, space + 1, prefix);
    }
    out.append(line).append("\n");
  }
  return out;
}

}  // namespace tilewright::generate
