// Digests of text and of files, by which the cache names its entries.
#pragma once

#include <string>
#include <string_view>

namespace tilewright::compile {

/// 32 hexadecimal digits.
std::string digest_of(std::string_view bytes);

/// Of a file's content, or empty if it cannot be read.
std::string digest_of_file(const std::string& path);

}  // namespace tilewright::compile
