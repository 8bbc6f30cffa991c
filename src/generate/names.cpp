// What may be a name in a generated project.
#include "generate/names.h"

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
    "tilewright bfloat16_t int8_t int32_t uint8_t uint32_t uint64_t slice_of results_of";
constexpr std::string_view kPythonWords =
    "False None True as async await def del elif except finally from global import in is lambda "
    "nonlocal pass raise with yield np evaluate formula";
/// The launch has these arguments of its own.
constexpr std::string_view kLaunchWords = "workspace tiling";
/// As a class name, each would hide something that the class uses.
constexpr std::string_view kOpDefWords =
    "OpDef OpParamDef Input Output Attr AICore Declare SetInferShape REQUIRED OPTIONAL";

constexpr std::string_view kGeneratedNames[] = {"count", "scratch", "plan",    "tile",       "band",
                                                "mask",  "lines",   "strides", "line_length"};
constexpr std::string_view kNumberedNames[] = {"temp", "term", "line", "sum", "mean", "max", "min"};

bool is_among(std::string_view words, std::string_view word) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

Prose objection_to_spelling(std::string_view name) {
  if (name.empty() || !(is_upper(name[0]) || is_lower(name[0])) ||
      !std::ranges::all_of(name, is_name_character)) {
    return tr("a name starts with an ASCII letter, and has only letters, digits and _",
              "名称须以 ASCII 字母开头，且只含字母、数字和 _");
  }
  if (name.size() > kLongestName)
    return tr("a name has at most {} characters", "名称最多 {} 个字符", kLongestName);
  if (name.ends_with('_') || name.find("__") != std::string_view::npos) {
    return tr("a name cannot end in _, or have two in a row",
              "名称不能以 _ 结尾，也不能有连续两个 _");
  }
  return {};
}

}  // namespace

bool is_name_character(char c) {
  return is_upper(c) || is_lower(c) || (c >= '0' && c <= '9') || c == '_';
}

Prose objection_to(std::string_view name) {
  if (Prose objection = objection_to_spelling(name); !objection.empty()) return objection;
  const Prose owner = is_among(kCppWords, name) ? tr("C++", " C++ ")
                      : is_among(kPythonWords, name)
                          ? tr("the Python reference", " Python 参考实现")
                      : is_among(kLaunchWords, name) ? tr("the kernel's entry", "核函数入口")
                                                     : Prose();
  if (owner.empty()) return {};
  return tr("'{}' is reserved in {}; choose another name", "“{}”是{}的保留名称；请换一个名称", name,
            owner);
}

OperatorName parse_operator_name(std::string_view name) {
  if (const Prose objection = objection_to_spelling(name); !objection.empty()) {
    throw BadInput(tr("bad operator name '{}': {}", "算子名“{}”有误：{}", name, objection));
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
    throw BadInput(tr("the name '{}' is reserved in the generated code; try '{}Custom'",
                      "“{}”是生成的代码中的保留名称；可改用“{}Custom”", name, type));
  }
  return result;
}

bool is_numbered(std::string_view name, std::string_view stem) {
  return name.starts_with(stem) && name.size() > stem.size() &&
         name.find_first_not_of("0123456789", stem.size()) == std::string_view::npos;
}

std::string variable_name(const std::string& name) {
  const bool clashes = name != lower_case(name) || std::ranges::count(kGeneratedNames, name) > 0 ||
                       std::ranges::any_of(kNumberedNames, [&](std::string_view stem) {
                         return is_numbered(name, stem);
                       });
  return clashes ? name + "_" : name;  // No name of the user's ends so.
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  return result;
}

}  // namespace tilewright::generate
