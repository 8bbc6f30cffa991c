#include "compile/other_chip.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "compile/diagnostics.h"
#include "compile/unit.h"

namespace tilewright::compile {
namespace {

/// Empty for a variable, which nothing can stand in for.
std::string function_or_class_of(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> readable(
      __cxxabiv1::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  const std::string name = readable ? readable.get() : "";
  if (name.starts_with("vtable for ") || name.starts_with("typeinfo for ")) {
    return name.substr(name.find(" for ") + 5);
  }
  const size_t end = name.find('(') == std::string::npos ? 0 : name.find_first_of("(<[");
  return name.substr(0, end);
}

}  // namespace

void stand_in_for_other_chip(const Builder& builder, const std::string& library,
                             std::span<const SourceFile* const> left_out) {
  if (left_out.empty()) return;
  const auto list = [&](const std::string&, const std::string& product) {
    write_file(product, run_program({"nm", "--dynamic", "--undefined-only", library}).output);
  };
  const std::string symbols =
      read_text(builder.cache().obtain(std::string(file_name_of(library)) + ".undefined", list));
  std::string code;
  for (std::string_view row : split(symbols, '\n')) {
    row = trim(row);
    // A symbol with a version is a system library's.
    if (!row.starts_with("U ") || row.find('@') != std::string_view::npos) continue;
    const std::string symbol(row.substr(2));
    const std::string name = function_or_class_of(symbol);
    const std::string_view last = std::string_view(name).substr(name.find_last_of(":~ ") + 1);
    const auto names_it = [&](const SourceFile* file) {
      return std::find(file->tokens.begin(), file->tokens.end(), last) != file->tokens.end();
    };
    if (dlsym(RTLD_DEFAULT, symbol.c_str()) != nullptr ||
        std::ranges::none_of(left_out, names_it)) {
      continue;
    }
    code += fmt::format(
        "extern \"C\" TILEWRIGHT_EXPORT void {}() {{ tilewright::entry::call_for_other_chip({}); "
        "}}\n",
        symbol, string_literal(name));
  }
  if (code.empty()) return;
  const std::string stand_ins = builder.build(
      {Side::Host, {{"stand-ins.cpp", "#include <tilewright_entry/code_faults.h>\n" + code}}});
  if (dlopen(stand_ins.c_str(), RTLD_NOW | RTLD_GLOBAL) == nullptr) {
    throw_failure(describe_load_failure(dlerror()));
  }
}

}  // namespace tilewright::compile
