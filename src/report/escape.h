// Makes users' text safe to show, and measures it.
#pragma once

#include <string>
#include <string_view>

namespace tilewright {

/// Valid UTF-8 on one line. Tabs become spaces; stray bytes, control characters and marks that
/// reverse the direction of text are spelled out, as in `\x1b`.
std::string printable(std::string_view text);

/// As `printable`, but newlines stay.
std::string printable_lines(std::string_view text);

/// As `printable_lines`, and escaped for the text and attributes of XML, SVG and HTML.
std::string markup(std::string_view text);

/// The terminal columns that `text` takes: two for a Chinese character.
int columns_of(std::string_view text);

/// `text` with spaces after it, or before it, to fill `columns`.
std::string pad_right(std::string_view text, int columns);
std::string pad_left(std::string_view text, int columns);

/// `text`, or as much of it as fits `columns` together with an ellipsis.
std::string shortened(std::string_view text, int columns);

}  // namespace tilewright
