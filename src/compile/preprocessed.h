// The preprocessor's output: the code as the compiler sees it, with no macros and no dead branches.
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "compile/sources.h"

namespace tilewright::compile {

/// Lines after which these macros stay in the output as they were written, so that their uses can
/// be found. Compiling the output expands them.
std::string keep_macros(std::initializer_list<std::string_view> names);

enum class FileOrigin : uint8_t { User, Library, Generated };

/// Given a file's path, and whether the compiler takes it for a system header.
using OriginOf = std::function<FileOrigin(const std::string& path, bool system)>;

/// The output in a form that depends only on the code: not on the scratch folder, nor on the lines
/// that directives took.
std::string normalize(std::string_view output, const OriginOf& origin_of);

/// Takes normalized text. The tokens are those of the user's own files.
std::unique_ptr<SourceFile> read_preprocessed(std::string text);

}  // namespace tilewright::compile
