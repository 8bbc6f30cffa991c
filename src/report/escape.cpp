// Makes users' text safe to show, and measures it.
#include "report/escape.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>

namespace tilewright {
namespace {

struct Character {
  std::string_view bytes;
  int32_t code;  ///< Negative for a byte that is not UTF-8.
};

Character take_character(std::string_view& text) {
  int32_t code = -1;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &code);
  const std::string_view bytes = text.substr(0, size > 0 ? size : 1);
  text.remove_prefix(bytes.size());
  return {bytes, size > 0 ? code : -1};
}

/// Controls, line separators, direction overrides, and the two codes that XML forbids.
bool is_harmful(int32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

int width_of(const Character& character) {
  return character.code < 0 ? 1 : utf8proc_charwidth(character.code);
}

std::string spaces_to_fill(std::string_view text, int columns) {
  std::string spaces(std::max(0, columns - columns_of(text)), ' ');
  return spaces;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const Character character = take_character(text);
    if (character.code == '\t') {
      out += "    ";
    } else if (!is_harmful(character.code)) {
      out += character.bytes;
    } else if (character.bytes.size() == 1) {
      out += fmt::format("\\x{:02x}", static_cast<uint8_t>(character.bytes[0]));
    } else {
      out += fmt::format("\\u{:04x}", character.code);
    }
  }
  return out;
}

std::string printable_lines(std::string_view text) {
  std::string out;
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    out += printable(text.substr(0, end)) + '\n';
    text.remove_prefix(end + 1);
  }
  return out + printable(text);
}

std::string markup(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  constexpr std::string_view kEntities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string out;
  for (const char byte : printable_lines(text)) {
    const size_t special = kSpecial.find(byte);
    out += special == std::string_view::npos ? std::string_view(&byte, 1) : kEntities[special];
  }
  return out;
}

int columns_of(std::string_view text) {
  int columns = 0;
  while (!text.empty()) columns += width_of(take_character(text));
  return columns;
}

std::string pad_right(std::string_view text, int columns) {
  return std::string(text) + spaces_to_fill(text, columns);
}

std::string pad_left(std::string_view text, int columns) {
  return spaces_to_fill(text, columns).append(text);
}

std::string shortened(std::string_view text, int columns) {
  if (columns_of(text) <= columns) return std::string(text);
  std::string out;
  for (int used = 1; !text.empty();) {
    const Character character = take_character(text);
    used += width_of(character);
    if (used > columns) break;
    out += character.bytes;
  }
  return out + "…";
}

}  // namespace tilewright
