#include "compile/device_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <optional>

namespace tilewright::compile {
namespace {

constexpr int kMostAliasDepth = 8;

// Each also has a form for float, whose name ends in `f`. The device has sqrt, abs, min and max.
constexpr std::string_view kUnaryLibraryFunctions[] = {
    "acos",  "acosh",  "asin", "asinh", "atan",  "atanh", "cbrt",      "ceil",
    "cos",   "cosh",   "erf",  "erfc",  "exp",   "exp2",  "expm1",     "fabs",
    "floor", "lgamma", "log",  "log10", "log1p", "log2",  "nearbyint", "rint",
    "round", "sin",    "sinh", "sqrt",  "tan",   "tanh",  "tgamma",    "trunc"};
constexpr std::string_view kBinaryLibraryFunctions[] = {
    "atan2", "copysign", "fdim", "fmax", "fmin", "fmod", "hypot", "pow", "remainder"};

bool is_any_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, text) != 0;
}

struct LibraryFunction {
  int parameters;
  std::string_view type;
};

std::optional<LibraryFunction> library_function(std::string_view name) {
  if (name == "sqrt") return std::nullopt;
  for (const bool for_float : {false, true}) {
    if (for_float && !name.ends_with('f')) break;
    const std::string_view stem = name.substr(0, name.size() - (for_float ? 1 : 0));
    const std::string_view type = for_float ? "float" : "double";
    if (std::ranges::count(kUnaryLibraryFunctions, stem) != 0) return {{1, type}};
    if (std::ranges::count(kBinaryLibraryFunctions, stem) != 0) return {{2, type}};
  }
  return std::nullopt;
}

/// As the compilers and the kernel's own headers spell them.
std::optional<NumberType> built_in_number_type(std::string_view name) {
  if (name.find_first_of("*&[<") != std::string_view::npos) return NumberType::Other;
  if (name.find("unsigned ") != std::string_view::npos ||
      is_any_of(name, {"unsigned", "uint8_t", "uint16_t", "uint32_t", "uint64_t", "size_t"})) {
    return NumberType::Unsigned;
  }
  if (is_any_of(name, {"float", "float32_t", "half", "float16_t", "_Float16"}))
    return NumberType::Float;
  if (name == "double" || name == "long double") return NumberType::Double;
  return std::nullopt;
}

bool is_double_literal(std::string_view text) {
  const bool is_number =
      std::isdigit(static_cast<unsigned char>(text[text[0] == '.' && text.size() > 1 ? 1 : 0])) !=
      0;
  return is_number && text.find_first_of(".eE") != std::string_view::npos &&
         text.find_first_of("fFxX") == std::string_view::npos;
}

/// The operands and operators around token `at`, up to its brackets or to where a value is passed
/// on.
Tokens expression_around(Tokens tokens, size_t at) {
  const auto ends_it = [&](size_t index) {
    const bool assigns =
        tokens[index] == "=" && text_at(tokens, index + 1) != "=" &&
        !is_any_of(text_at(tokens, index - 1), {"=", "!", "<", ">", "+", "-", "*", "/"});
    return assigns || is_any_of(tokens[index].text, {",", ";", "?", "&", "|", "{", "}", "return"});
  };
  const auto reach = [&](int step, std::string_view opens, std::string_view closes) {
    size_t edge = at;
    for (int depth = 0; edge + step < tokens.size(); edge += step) {
      const std::string_view text = tokens[edge + step].text;
      depth += opens.find(text) != opens.npos ? 1 : closes.find(text) != closes.npos ? -1 : 0;
      if (depth < 0 || (depth == 0 && ends_it(edge + step))) break;
    }
    return edge;
  };
  const size_t first = reach(-1, ")]", "([");
  return tokens.subspan(first, reach(1, "([", ")]") - first + 1);
}

/// The tokens from `at` to the end of its statement.
Tokens rest_of_statement(Tokens tokens, size_t at) {
  const Tokens rest = tokens.subspan(std::min(at, tokens.size()));
  return rest.first(std::find(rest.begin(), rest.end(), ";") - rest.begin());
}

/// Whether the declaration that names token `at` has one of `words` before it.
bool is_declared_with(Tokens tokens, size_t at, std::initializer_list<std::string_view> words) {
  while (at > 0 && !is_any_of(tokens[--at].text, {";", "{", "}"})) {
    if (is_any_of(tokens[at].text, words)) return true;
  }
  return false;
}

}  // namespace

DeviceCode::DeviceCode(const IncludeSet& code) : code_(code), tokens_(code.files()[0]->tokens) {
  for (const TokenOrigin& origin : code.files()[0]->origins) bodies_[origin.path];
  for (const std::string_view qualifier : {"__aicore__", "__global__"}) {
    for (const TokenRef& use : code.find(qualifier)) add_function(use);
  }
}

void DeviceCode::add_function(const TokenRef& qualifier) {
  size_t at = qualifier.at;
  bool named = false;
  for (; at < tokens_.size() && tokens_[at] != ";"; ++at) {
    if (tokens_[at] == "(") {
      if (!named) device_names_.emplace(text_at(tokens_, at - 1));
      named = named || !text_at(tokens_, at - 1).starts_with("__");
      at = closing(tokens_, at);
    } else if (tokens_[at] == "{") {
      at = closing(tokens_, at);
      // Braces before a comma or a brace only initialise a member.
      if (at >= tokens_.size() || is_any_of(text_at(tokens_, at + 1), {",", "{"})) continue;
      const Location start = qualifier.location();
      bodies_[start.file].push_back({qualifier.at, at, start.line, tokens_[at].line});
      return;
    }
  }
}

const DeviceCode::Function* DeviceCode::function_at(const Location& line) const {
  const auto file = bodies_.find(line.file);
  if (file == bodies_.end()) return nullptr;
  const auto found = std::ranges::find_if(file->second, [&](const Function& function) {
    return function.first_line <= line.line && line.line <= function.last_line;
  });
  return found == file->second.end() ? nullptr : &*found;
}

bool DeviceCode::holds(const Location& line) const { return function_at(line) != nullptr; }

bool DeviceCode::is_host_function(std::string_view name) const {
  // Code that defines `__aicore__` away has no mark to go by.
  if (!code_.has("__aicore__") || !code_.has(name) || device_names_.contains(name)) return false;
  return std::ranges::none_of(code_.find(name), [&](const TokenRef& use) {
    // The compiler writes a class's constructor for whichever side needs it.
    if (use.near(-1) == "class" || use.near(-1) == "struct" || use.near(1) == "{") return true;
    return use.near(1) == "(" && is_declared_with(tokens_, use.at, {"constexpr", "aicore"});
  });
}

NumberType DeviceCode::type_named(std::string_view name, int depth) const {
  for (const std::string_view prefix : {"const ", "volatile ", "std :: ", "std::"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  if (const auto type = built_in_number_type(name)) return *type;
  std::optional<NumberType> meaning;
  for (const TokenRef& use : code_.find(name)) {
    Tokens aliased;
    if (use.near(-1) == "using" && use.near(1) == "=") {
      aliased = rest_of_statement(tokens_, use.at + 2);
    } else if (use.near(1) == ";" && is_declared_with(tokens_, use.at, {"typedef"})) {
      size_t first = use.at;
      while (tokens_[first - 1] != "typedef") --first;
      aliased = tokens_.subspan(first, use.at - first);
    } else {
      continue;
    }
    const NumberType type =
        depth < kMostAliasDepth ? type_named(spelling_of(aliased), depth + 1) : NumberType::Other;
    if (meaning.value_or(type) != type) return NumberType::Other;
    meaning = type;
  }
  return meaning.value_or(NumberType::Other);
}

bool DeviceCode::is_constant(Tokens expression, int depth) const {
  return std::ranges::all_of(expression, [&](const Token& token) {
    if (!token.is_name() ||
        is_any_of(token.text, {"static_cast", "sizeof", "float", "double", "half", "int"}))
      return true;
    return depth < kMostAliasDepth &&
           std::ranges::any_of(code_.find(token.text), [&](const TokenRef& use) {
             if (use.near(1) == "::" || use.near(-1) == "typename" || use.near(-1) == "using")
               return true;
             if (use.near(1) != "=" || use.near(2) == "=") return false;
             return is_declared_with(tokens_, use.at, {"constexpr"}) ||
                    (is_declared_with(tokens_, use.at, {"const"}) &&
                     is_constant(rest_of_statement(tokens_, use.at + 2), depth + 1));
           });
  });
}

bool DeviceCode::mixes_double_literal(const Location& line) const {
  const Function* function = function_at(line);
  if (function == nullptr) return false;
  for (size_t at = function->first_token; at < function->last_token; ++at) {
    if (tokens_[at].line != line.line || !is_double_literal(tokens_[at].text)) continue;
    if (!is_constant(expression_around(tokens_, at), 0)) return true;
  }
  return false;
}

std::optional<TokenRef> DeviceCode::token_at(const Location& line, int column) const {
  const Function* function = function_at(line);
  if (function == nullptr) return std::nullopt;
  const std::string_view text = code_.files()[0]->text;
  for (size_t at = function->first_token; at < function->last_token; ++at) {
    if (tokens_[at].line != line.line) continue;
    const auto start = static_cast<size_t>(tokens_[at].text.data() - text.data());
    if (start - text.rfind('\n', start) == static_cast<size_t>(column))
      return TokenRef{code_.files()[0], at};
  }
  return std::nullopt;
}

std::vector<TokenRef> DeviceCode::casts_dropping_gm() const {
  std::vector<TokenRef> found;
  for (const auto& [file, functions] : bodies_) {
    for (const Function& function : functions) {
      NameSet pointers;
      for (size_t at = function.first_token; at < function.last_token; ++at) {
        const TokenRef name{code_.files()[0], at};
        if (name.near(-1) == "*" && name.near(-3) == "__gm__" && tokens_[at].is_name()) {
          pointers.emplace(name.near(0));
        }
        if (!pointers.contains(name.near(0)) || is_any_of(name.near(1), {"[", "-", "."})) continue;
        // `(T*)name` or `reinterpret_cast<T*>(name`, where T is no alias that could hide the
        // qualifier.
        const bool in_c = name.near(-1) == ")" && name.near(-2) == "*" && name.near(-4) == "(";
        const bool in_cpp =
            name.near(-1) == "(" && name.near(-3) == "*" && name.near(-6) == "reinterpret_cast";
        const std::string_view type = name.near(in_c ? -3 : -4);
        const auto hides_gm = [&](const TokenRef& use) {
          return use.near(2) == "__gm__" || (use.near(1) == ";" && use.near(-2) == "__gm__");
        };
        if ((in_c || in_cpp) && std::ranges::none_of(code_.find(type), hides_gm))
          found.push_back(name);
      }
    }
  }
  return found;
}

bool balances_operands(const TokenRef& token) {
  return is_any_of(token.near(0), {"+", "-", "*", "/", "<", ">", "?", "!"}) ||
         (token.near(0) == "=" && token.near(1) == "=");
}

bool is_cast_to_float(const TokenRef& start, bool is_computed) {
  if (start.near(-1) == ")") return start.near(-2) == "float";
  if (start.near(-1) != "(" || start.near(start.near(-2) == ">" ? -3 : -2) != "float") return false;
  // In `float(n * x)`, the cast is not what converts `n`.
  for (int at = 0; !is_computed && !is_any_of(start.near(at), {")", "(", "[", ""}); ++at) {
    if (is_any_of(start.near(at), {"+", "-", "*", "/"}) && start.near(at + 1) != ">") return false;
  }
  return true;
}

bool is_library_function(std::string_view name) { return library_function(name).has_value(); }

std::string library_declarations(const IncludeSet& code) {
  const auto is_plain_call = [](const TokenRef& use) {
    const std::string_view before = use.near(-1);
    const bool follows_type = use.at > 0 && use.file->tokens[use.at - 1].is_name() &&
                              !is_any_of(before, {"return", "else"});
    return use.near(1) == "(" && !follows_type && before != "." && before != "::";
  };
  std::string text;
  for (const auto& [name, uses] : code.names()) {
    const std::optional<LibraryFunction> function = library_function(name);
    if (!function || !std::ranges::all_of(uses, is_plain_call)) continue;
    text += fmt::format("extern \"C\" {0} {1}({0}{2}{3}) noexcept;\n", function->type, name,
                        function->parameters == 2 ? ", " : "",
                        function->parameters == 2 ? function->type : "");
  }
  return text;
}

}  // namespace tilewright::compile
