// The three forms of a picture.
#pragma once

#include <string>

#include "report/findings.h"
#include "report/picture/picture.h"

namespace tilewright::picture {

/// It reads the same without colour, and its columns line up in either language.
std::string to_terminal(const Picture& picture, Colour colour = Colour::Off);

/// One figure that follows the reader's light or dark scheme. It may be put inline in a page.
std::string to_svg(const Picture& picture);

/// One page that needs no other file.
std::string to_html(const Picture& picture);

}  // namespace tilewright::picture
