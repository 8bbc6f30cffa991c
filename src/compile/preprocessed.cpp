#include "compile/preprocessed.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

#include "base/text.h"
#include "compile/unit.h"

namespace tilewright::compile {
namespace {

/// `# 12 "path" 3`, in which the flag 3 marks a system header.
struct Marker {
  int line = 0;
  std::string path;
  bool system = false;

  bool operator==(const Marker&) const = default;
};

std::optional<Marker> marker_in(std::string_view line) {
  if (!line.starts_with("# ")) return {};
  Marker marker;
  const size_t open = line.find('"');
  const size_t close = line.rfind('"');
  if (open == close ||
      std::from_chars(line.data() + 2, line.data() + open, marker.line).ec != std::errc()) {
    return {};
  }
  for (size_t at = open + 1; at < close; ++at) {
    int code = static_cast<unsigned char>(line[at]);
    if (code == '\\') {
      const char* first = line.data() + ++at;
      const auto octal = std::from_chars(first, std::min(first + 3, line.data() + close), code, 8);
      if (octal.ptr != first) {
        at += octal.ptr - first - 1;
      } else {
        code = *first == 'n' ? '\n' : *first == 't' ? '\t' : static_cast<unsigned char>(*first);
      }
    }
    marker.path += static_cast<char>(code);
  }
  marker.system = line.find('3', close) != std::string_view::npos;
  return marker;
}

}  // namespace

std::string keep_macros(std::initializer_list<std::string_view> names) {
  std::string text;
  for (const std::string_view name : names)
    text += fmt::format("#undef {0}\n#define {0} {0}\n", name);
  return text;
}

std::string normalize(std::string_view output, const OriginOf& origin_of) {
  std::string text;
  Marker read;
  Marker written;
  for (const std::string_view line : split(output, '\n')) {
    if (std::optional<Marker> marker = marker_in(line)) {
      const FileOrigin origin = origin_of(marker->path, marker->system);
      read = {marker->line, origin == FileOrigin::Generated ? "<tilewright>" : marker->path,
              origin != FileOrigin::User};
      continue;
    }
    // The count of an unrolled loop may be a macro, which no longer exists.
    if (!trim(line).empty() && !trim(line).starts_with("#pragma unroll")) {
      if (read.path == written.path && read.line > written.line) {
        text.append(read.line - std::exchange(written.line, read.line), '\n');
      }
      if (read != written) {
        text += fmt::format("# {} {}{}\n", read.line, string_literal(read.path),
                            read.system ? " 3" : "");
      }
      text.append(line) += '\n';
      written = read;
      ++written.line;
    }
    ++read.line;
  }
  return text;
}

std::unique_ptr<SourceFile> read_preprocessed(std::string text) {
  auto file = std::make_unique<SourceFile>();
  file->text = std::move(text);
  for (std::string_view rest = file->text; !rest.empty();) {
    const size_t start = rest.find('\n');
    const size_t end = std::min(rest.find("\n# ", start), rest.size() - 1) + 1;
    if (const auto marker = marker_in(rest.substr(0, start)); marker && !marker->system) {
      file->origins.push_back({file->tokens.size(), marker->path});
      for (Token token : tokenize(rest.substr(start + 1, end - start - 1))) {
        token.line += marker->line - 1;
        if (token.directive != 0) token.directive = token.line;
        file->tokens.push_back(token);
      }
    }
    rest.remove_prefix(end);
  }
  return file;
}

}  // namespace tilewright::compile
