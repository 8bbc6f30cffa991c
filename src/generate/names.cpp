// What may be a name in a generated project.
#include "generate/names.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace tilewright::generate {
namespace {

constexpr size_t kLongestName = 48;

constexpr std::string_view kCppWords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t "
    "char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr "
    "constinit continue decltype default delete do double dynamic_cast else enum explicit export "
    "extern false float for friend goto if inline int long mutable namespace new noexcept not "
    "not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires "
    "return short signed sizeof static static_assert static_cast struct switch template this "
    "thread_local throw true try typedef typeid typename union unsigned using virtual void "
    "volatile wchar_t while xor xor_eq half assert errno linux unix stdin stdout stderr std main "
    "tilewright bfloat16_t uint8_t uint32_t uint64_t";
constexpr std::string_view kPythonWords =
    "False None True as async await def del elif except finally from global import in is lambda "
    "nonlocal pass raise with yield np evaluate formula";
/// The launch has these arguments of its own.
constexpr std::string_view kLaunchWords = "workspace tiling";
/// As a class name, each would hide something that the class uses.
constexpr std::string_view kOpDefWords =
    "OpDef OpParamDef Input Output Attr AICore Declare SetInferShape REQUIRED OPTIONAL";

bool is_among(std::string_view words, std::string_view word) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

std::string objection_to_spelling(std::string_view name) {
  if (name.empty() || !(is_upper(name[0]) || is_lower(name[0])) ||
      !std::ranges::all_of(name, is_name_character)) {
    return "a name starts with an ASCII letter, and has only letters, digits and _";
  }
  if (name.size() > kLongestName)
    return fmt::format("a name has at most {} characters", kLongestName);
  if (name.ends_with('_') || name.find("__") != std::string_view::npos) {
    return "a name cannot end in _, or have two in a row";
  }
  return {};
}

}  // namespace

bool is_name_character(char c) {
  return is_upper(c) || is_lower(c) || (c >= '0' && c <= '9') || c == '_';
}

std::string objection_to(std::string_view name) {
  if (std::string objection = objection_to_spelling(name); !objection.empty()) return objection;
  const char* owner = is_among(kCppWords, name)      ? "C++"
                      : is_among(kPythonWords, name) ? "the Python reference"
                      : is_among(kLaunchWords, name) ? "the kernel's entry"
                                                     : nullptr;
  return owner == nullptr ? ""
                          : fmt::format("'{}' is reserved in {}; choose another name", name, owner);
}

OperatorName parse_operator_name(std::string_view name) {
  if (const std::string objection = objection_to_spelling(name); !objection.empty()) {
    throw BadInput(fmt::format("bad operator name '{}': {}", name, objection));
  }
  OperatorName result;
  for (const std::string_view word : split(name, '_')) {
    result.type.append(upper_case(word.substr(0, 1))).append(word.substr(1));
  }
  const std::string& type = result.type;
  for (size_t i = 0; i < type.size(); ++i) {
    // A run of capitals is one word, up to the one that starts the next: "MSELoss" is "mse_loss".
    const bool starts_word =
        i > 0 && is_upper(type[i]) && (!is_upper(type[i - 1]) || is_lower(type[i + 1]));
    if (starts_word) result.file += '_';
    result.file += lower_case(type.substr(i, 1));
  }
  if (is_among(kCppWords, result.file) || is_among(kOpDefWords, type)) {
    throw BadInput(
        fmt::format("the name '{}' is reserved in the generated code; try '{}Custom'", name, type));
  }
  return result;
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  return result;
}

}  // namespace tilewright::generate
