// Reads g++'s intermediate code. A function's declarations come first, and then lines such as
//
//   [/op/kernel.cpp:11:7] _8 = (floatD.41) n_18(D);
#include <charconv>
#include <cstdlib>
#include <map>
#include <optional>
#include <utility>

#include "base/text.h"
#include "compile/intermediate_code.h"

namespace tilewright::compile {
namespace {

/// A declared name ends in `D.` and a number that tells it from others of its spelling.
std::string_view without_uid(std::string_view name) { return name.substr(0, name.rfind("D.")); }

/// g++ drops the product in `float x = n * 1.0f`, and places its conversion as if it were `x = n`.
bool may_multiply_by_one(const TokenRef& token) {
  if (token.near(0) == "static_cast" || token.near(0) == "float" || token.near(1) == "float")
    return false;
  for (int at = 0; token.near(at) != ";" && !token.near(at).empty(); ++at) {
    const bool is_factor =
        token.near(at - 1) == "*" || token.near(at - 1) == "/" || token.near(at + 1) == "*";
    if (is_factor && std::strtod(std::string(token.near(at)).c_str(), nullptr) == 1 &&
        token.near(at).find('.') != std::string_view::npos)
      return true;
  }
  return false;
}

/// Whether this starts `static_cast<T>(n)`, `T(n)` or `(T)n`, and is not the bracket of a call.
bool starts_cast(const TokenRef& token) {
  if (token.near(0) != "(") return token.near(0) == "static_cast" || token.near(1) == "(";
  const bool follows_name = token.at > 0 && token.file->tokens[token.at - 1].is_name();
  return token.near(-1) == "return" || (!follows_name && token.near(-1) != ">");
}

class GimpleReader {
 public:
  explicit GimpleReader(const DeviceCode& code) : code_(code) {}

  IntermediateCode read(std::string_view dump) {
    for (const std::string_view line : split(dump, '\n')) {
      if (line.starts_with(";; Function ")) {
        begin_function(line);
      } else if (line.starts_with("  <bb ")) {
        in_body_ = true;
      } else if (!in_body_) {
        declarations_.push_back(line);
      } else if (line.starts_with("  [")) {
        read_statement(line.substr(3));
      }
    }
    end_function();
    return std::move(result_);
  }

 private:
  using Operation = IntermediateCode::Operation;

  /// ";; Function name (symbol, funcdef_no=..."
  void begin_function(std::string_view line) {
    end_function();
    line = line.substr(0, line.rfind(", funcdef_no="));
    function_ = line.substr(line.rfind('(') + 1);
    declarations_.clear();
    types_.clear();
    in_body_ = is_own_ = false;
  }

  void end_function() {
    for (auto& [temporary, conversion] : std::exchange(unplaced_, {}))
      result_.statements.push_back(std::move(conversion));
  }

  /// Only the user's functions are worth it.
  void index_declarations() {
    for (std::string_view line : declarations_) {
      if (line.ends_with(')')) line = line.substr(line.rfind(" (") + 2);
      for (std::string_view part : split(line, ',')) {
        part = trim(part.substr(0, part.find_first_of(");")));
        const size_t space = part.rfind(' ');
        if (space != part.npos) types_[part.substr(space + 1)] = part.substr(0, space);
      }
    }
  }

  NumberType type_spelled(std::string_view type) {
    if (type.find_first_of("*&") != type.npos) return NumberType::Other;
    const auto [known, is_new] = meanings_.try_emplace(type);
    if (is_new) known->second = code_.type_named(without_uid(type));
    return known->second;
  }

  /// A use adds a version to the variable's name, as in `nD.2508_18(D)`, or leaves its number out.
  NumberType type_of(std::string_view value) {
    value = value.substr(0, value.find('('));
    if (const auto found = types_.find(value); found != types_.end())
      return type_spelled(found->second);
    const std::string prefix = std::string(value.substr(0, value.rfind('_'))) + "D.";
    std::optional<NumberType> agreed;
    for (auto at = types_.lower_bound(prefix); at != types_.end() && at->first.starts_with(prefix);
         ++at) {
      const NumberType type = type_spelled(at->second);
      if (agreed.value_or(type) != type) return NumberType::Other;
      agreed = type;
    }
    return agreed.value_or(NumberType::Other);
  }

  /// "file:line:column] statement;"
  void read_statement(std::string_view text) {
    const size_t close = text.find("] ");
    std::string_view place = text.substr(0, close);
    int column = 0;
    std::from_chars(place.data() + (place.rfind(':') + 1), place.data() + place.size(), column);
    place = place.substr(0, place.rfind(':'));
    const size_t colon = place.rfind(':');
    if (close == text.npos || colon == place.npos || !code_.is_own_file(place.substr(0, colon)))
      return;
    Location at{std::string(place.substr(0, colon))};
    std::from_chars(place.data() + colon + 1, place.data() + place.size(), at.line);
    if (!std::exchange(is_own_, true)) {
      index_declarations();
      result_.own_functions.emplace(function_);
    }
    result_.lines.emplace(at.file, at.line);

    text = text.substr(close + 2, text.rfind(';') - close - 2);
    const size_t equals = text.find(" = ");
    const std::string_view target = text.substr(0, equals);
    const std::string_view value = equals == text.npos ? text : text.substr(equals + 3);
    const size_t space = value.find(' ');
    if (value.starts_with('(')) {
      const size_t end = value.rfind(") ");
      if (end == value.npos) return;
      read_cast(target, type_spelled(value.substr(1, end - 1)), value.substr(end + 2), at, column);
    } else if (space != value.npos && value.substr(space).starts_with(" (") &&
               value.substr(0, space) != "if") {
      result_.statements.push_back(
          {Operation::Call, at, std::string(without_uid(value.substr(0, space)))});
    } else if (space != value.npos && !value.starts_with('[') && !value.starts_with("return ")) {
      if (equals != text.npos && type_of(target) == NumberType::Double)
        result_.statements.push_back({Operation::OnDouble, at});
      for (std::string_view operand : split(value, ' ')) {
        if (operand.starts_with('(')) operand.remove_prefix(1);
        unplaced_.erase(operand.substr(0, operand.find(')')));
      }
    }
  }

  void read_cast(std::string_view target, NumberType to, std::string_view value, const Location& at,
                 int column) {
    const NumberType from = type_of(value);
    if (from == to) return;
    if (from == NumberType::Double || to == NumberType::Double) {
      result_.statements.push_back({Operation::OnDouble, at});
    } else if (from != NumberType::Other && to != NumberType::Other) {
      // A conversion that an operator makes has the operator's column.
      const std::optional<TokenRef> token = code_.token_at(at, column);
      if (!token || balances_operands(*token) || may_multiply_by_one(*token)) return;
      if (to != NumberType::Float) {
        result_.statements.push_back({Operation::FloatToUnsigned, at});
      } else if (target.starts_with('_') && !starts_cast(*token)) {
        unplaced_[target] = {Operation::UnsignedToFloat, at};
      } else if (!target.starts_with("iftmp.") || starts_cast(*token)) {
        result_.statements.push_back({Operation::UnsignedToFloat, at});
      }
    }
  }

  const DeviceCode& code_;
  IntermediateCode result_;
  std::map<std::string_view, NumberType> meanings_;

  // Of the present function.
  std::string_view function_;
  std::vector<std::string_view> declarations_;
  std::map<std::string_view, std::string_view, std::less<>> types_;
  /// Conversions by their results. One in an argument has the call's column, and only its use shows
  /// that an operator made it.
  std::map<std::string_view, IntermediateCode::Statement> unplaced_;
  bool in_body_ = false;
  bool is_own_ = false;
};

}  // namespace

IntermediateCode read_gimple(std::string_view dump, const DeviceCode& code) {
  return GimpleReader(code).read(dump);
}

}  // namespace tilewright::compile
