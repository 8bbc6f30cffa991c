#include "compile/line_table.h"

#include <fmt/core.h>

#include <cstdlib>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "compile/cache.h"
#include "compile/diagnostics.h"

namespace tilewright::compile {
namespace {

std::string output_of(const std::vector<std::string>& words) {
  Finished tool = run_program(words);
  if (tool.succeeded) return std::move(tool.output);
  throw NoVerdict(Reason::Environment, tr("{} of binutils is missing, or fails",
                                          "缺少 binutils 的 {}，或其运行失败", words[0]));
}

/// The address of each row of the library's line program. A row is "FILE LINE ADDRESS ...", and one
/// whose line is "-" is the end of a function.
std::set<uintptr_t> row_addresses(const std::string& library) {
  std::set<uintptr_t> addresses;
  const std::string table = output_of({"readelf", "--wide", "--debug-dump=decodedline", library});
  std::vector<uintptr_t> function;
  for (const std::string_view row : split(table, '\n')) {
    const size_t at = row.rfind(" 0x");
    if (at == std::string_view::npos) continue;
    const uintptr_t address = std::strtoull(row.data() + at, nullptr, 16);
    if (!trim(row.substr(0, at)).ends_with(" -")) {
      function.push_back(address);
      continue;
    }
    // The linker leaves the rows of a function that it dropped at the very start of the file.
    constexpr uintptr_t kHeaderBytes = 0x200;
    std::erase(function, address);
    if (!function.empty() && function.front() >= kHeaderBytes)
      addresses.insert(function.begin(), function.end());
    function.clear();
  }
  return addresses;
}

/// A closing brace may hold only the code that unwinds an exception, and says nothing to a reader.
bool has_statement(std::string_view text) {
  return text.substr(0, text.find("//")).find_first_not_of(" \t\r{};") != std::string_view::npos;
}

/// A row of "OFFSET LINE FILE" for each of the user's lines that an address belongs to.
std::string list_starts(const std::string& library, std::span<const std::string> own_files,
                        const std::string& scratch) {
  std::string addresses;
  for (const uintptr_t address : row_addresses(library))
    addresses += fmt::format("{:#x}\n", address);
  if (addresses.empty()) return "";
  write_file(scratch + "/addresses", addresses);
  const std::string frames =
      output_of({"addr2line", "-a", "-i", "-e", library, "@" + scratch + "/addresses"});
  std::map<std::pair<std::string, int>, bool> statements;
  std::string rows;
  uintptr_t offset = 0;
  for (const std::string_view frame : split(frames, '\n')) {
    if (frame.starts_with("0x")) offset = std::strtoull(frame.data(), nullptr, 16);
    const Location at = position_in(frame, own_files);
    if (at.line == 0) continue;
    const auto [statement, is_new] = statements.try_emplace({at.file, at.line});
    if (is_new) statement->second = has_statement(source_line(at.file, at.line));
    if (statement->second) rows += fmt::format("{} {} {}\n", offset, at.line, at.file);
  }
  return rows;
}

}  // namespace

LineTable read_line_table(const std::string& library, std::span<const std::string> own_files) {
  std::istringstream rows(
      read_text(Cache().obtain(std::string(file_name_of(library)) + ".lines",
                               [&](const std::string& scratch, const std::string& product) {
                                 write_file(product, list_starts(library, own_files, scratch));
                               })));
  LineTable table;
  std::map<std::pair<std::string, int>, int> indices;
  uintptr_t offset = 0;
  for (Location at; rows >> offset >> at.line && std::getline(rows.ignore(), at.file);) {
    const auto [index, is_new] =
        indices.try_emplace({at.file, at.line}, static_cast<int>(indices.size()));
    if (is_new) table.lines.push_back(at);
    table.starts.push_back({offset, index->second});
  }
  return table;
}

}  // namespace tilewright::compile
