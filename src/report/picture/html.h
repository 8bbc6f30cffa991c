// The pieces that pages are put together from.
#pragma once

#include <string>
#include <string_view>

#include "report/picture/picture.h"

namespace tilewright::picture {

/// A whole page round `body`, with its styles and its tooltips.
std::string html_page(std::string_view title, std::string_view subtitle, std::string_view body,
                      const Translator& say);

/// A card with a heading. Nothing if `body` is empty.
std::string html_section(std::string_view heading, std::string_view body);

/// A card with the finding's text, followed by `more`.
std::string html_finding(const Finding& finding, const std::string& dir, std::string_view more,
                         const Translator& say);

/// The verdicts, the panels and the warnings.
std::string html_view(const View& view, const Translator& say);

std::string html_ub(const UbMap& ub, const Translator& say);
std::string html_fields(const View& view);

}  // namespace tilewright::picture
