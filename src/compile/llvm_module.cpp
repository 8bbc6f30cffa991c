// Reads clang's intermediate code. An instruction names its line through records at the end:
//
//   %20 = uitofp i32 %19 to float, !dbg !28
//   !28 = !DILocation(line: 10, column: 10, scope: !22)
#include <algorithm>
#include <charconv>
#include <optional>
#include <span>
#include <unordered_map>

#include "base/text.h"
#include "compile/intermediate_code.h"

namespace tilewright::compile {
namespace {

/// What follows `start` in `text`, up to one of the letters in `ends`.
std::string_view field_after(std::string_view text, std::string_view start,
                             std::string_view ends = ",) ") {
  const size_t at = text.find(start);
  if (at == text.npos) return {};
  text.remove_prefix(at + start.size());
  return text.substr(0, text.find_first_of(ends));
}

/// A string has `\` and two hexadecimal digits for each byte that is not plain ASCII.
std::string llvm_string(std::string_view text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    int code = static_cast<unsigned char>(text[at]);
    if (code == '\\' && text.substr(at + 1).starts_with('\\')) {
      ++at;
    } else if (code == '\\' && at + 2 < text.size()) {
      std::from_chars(text.data() + at + 1, text.data() + at + 3, code, 16);
      at += 2;
    }
    bytes += static_cast<char>(code);
  }
  return bytes;
}

std::optional<IntermediateCode::Operation> operation_in(std::string_view line) {
  using enum IntermediateCode::Operation;
  const auto has = [&](std::string_view part) { return line.find(part) != line.npos; };
  const std::string_view opcode = field_after(line, " = ", " ");
  if (has(" call ") || has(" invoke ")) return Call;
  // Clang converts a constant too, when it stands beside a variable.
  if (std::ranges::count(line, '%') < 2) return std::nullopt;
  constexpr std::string_view kOnNumbers[] = {"fadd",    "fsub",   "fmul",   "fdiv",   "fpext",
                                             "fptrunc", "sitofp", "uitofp", "fptosi", "fptoui"};
  if (has(" double") && std::ranges::count(kOnNumbers, opcode) != 0) return OnDouble;
  if (opcode == "uitofp" && !has(" i1 ")) return UnsignedToFloat;
  if (opcode == "fptoui") return FloatToUnsigned;
  return std::nullopt;
}

/// Whether an operator, not a cast or an assignment, asks for the conversion in the second line.
/// The first makes its operand.
bool is_made_by_operator(std::span<const std::string_view> lines, const TokenRef& operand) {
  if (lines[1].find(" fptoui ") != std::string_view::npos)
    return balances_operands(operand) && operand.near(1) == "=";
  if (is_cast_to_float(operand, field_after(lines[0], " = ", " ") != "load")) return false;
  const std::string result(trim(lines[1].substr(0, lines[1].find(" = "))));
  for (const std::string_view line : lines.subspan(2)) {
    if (line == "}") break;
    if (line.find(result + ',') == line.npos && line.find(result + ')') == line.npos) continue;
    const std::string_view opcode = field_after(line, " = ", " ");
    return opcode.starts_with('f') || opcode == "phi" || line.find("@llvm.fmuladd") != line.npos;
  }
  return false;
}

}  // namespace

IntermediateCode read_llvm_module(std::string_view dump, const DeviceCode& code) {
  const std::vector<std::string_view> lines = split(dump, '\n');
  std::unordered_map<std::string_view, std::string_view> records;
  for (const std::string_view line : lines) {
    if (line.starts_with('!')) records[line.substr(0, line.find(' '))] = line;
  }
  std::unordered_map<std::string_view, std::string>
      files;  // By scope. Empty if it is not the user's.
  const auto file_of = [&](std::string_view scope) -> const std::string& {
    const auto [known, is_new] = files.try_emplace(scope);
    if (!is_new) return known->second;
    const std::string_view record = records[field_after(records[scope], " file: ")];
    std::string path = llvm_string(field_after(record, "filename: \"", "\""));
    if (!code.is_own_file(path))
      path = llvm_string(field_after(record, "directory: \"", "\"")) + '/' + path;
    return known->second = code.is_own_file(path) ? path : "";
  };

  IntermediateCode result;
  std::string_view function;
  for (size_t index = 0; index + 1 < lines.size(); ++index) {
    const std::string_view line = lines[index];
    if (line.starts_with("define ")) function = field_after(line, " @", "(");
    if (!line.starts_with("  ")) continue;
    // A call that may throw ends on the next line.
    const std::string_view end = lines[line.find(" invoke ") == line.npos ? index : index + 1];
    const std::string_view place = records[field_after(end, "!dbg ")];
    const std::string_view number = field_after(place, "line: ");
    if (number.empty()) continue;
    Location at{file_of(field_after(place, "scope: "))};
    if (at.file.empty()) continue;
    std::from_chars(number.data(), number.data() + number.size(), at.line);
    result.lines.emplace(at.file, at.line);
    result.own_functions.emplace(function);
    const auto operation = operation_in(line);
    if (!operation) continue;
    using enum IntermediateCode::Operation;
    if (operation == UnsignedToFloat || operation == FloatToUnsigned) {
      const std::string_view digits = field_after(place, "column: ");
      int column = 0;
      std::from_chars(digits.data(), digits.data() + digits.size(), column);
      const std::optional<TokenRef> operand = code.token_at(at, column);
      if (!operand || is_made_by_operator(std::span(lines).subspan(index - 1), *operand)) continue;
    }
    result.statements.push_back({*operation, at, std::string(field_after(line, " @", "("))});
  }
  return result;
}

}  // namespace tilewright::compile
