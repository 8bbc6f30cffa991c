#include "compile/unset_variables.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"

namespace tilewright::compile {
namespace {

constexpr std::string_view kNumberTypes =
    "bool char short int long unsigned signed float double half bfloat16_t float16_t float32_t "
    "size_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t";

struct Scope {
  /// A class is Other if its members may be zeroed, as by `Name object{}`.
  enum class Kind : uint8_t { Other, Function, Class };

  Kind kind = Kind::Other;
  size_t open = 0;
};

class UnsetFinder {
 public:
  UnsetFinder(const IncludeSet& code, Edits& edits)
      : code_(code), file_(*code.files().front()), tokens_(file_.tokens), edits_(edits) {
    for (const std::string_view type : split(kNumberTypes, ' ')) types_.emplace(type);
  }

  std::string mark() {
    find_type_names();
    std::vector<Scope> scopes(1);
    size_t start = 0;  // Of the statement.
    for (size_t at = 0; at < tokens_.size(); ++at) {
      if (tokens_[at].directive != 0) {
        start += start == at ? 1 : 0;
        continue;
      }
      if (at == start && scopes.back().kind != Scope::Kind::Other) declaration(at, scopes.back());
      const std::string_view token = text(at);
      if (token == "{") scopes.push_back({kind_of(start, at, scopes.back()), at});
      if (token == "}" && scopes.size() > 1) scopes.pop_back();
      const bool label = token == ":" && matches_glob("public private protected", text(at - 1));
      if (token == "{" || token == "}" || token == ";" || label) start = at + 1;
    }
    if (count_ == 0) return "";
    return fmt::format(
        "static const tilewright::entry::UnsetVariable tilewright_unset_variables[] = {{{}}};\n"
        "extern \"C\" TILEWRIGHT_EXPORT const tilewright::entry::UnsetTable tilewright_unset = {{"
        "&tilewright::entry::changed_variables, {}, tilewright_unset_variables}};\n",
        rows_, count_);
  }

 private:
  [[nodiscard]] std::string_view text(size_t at) const { return text_at(tokens_, at); }

  /// Parameters of templates, and aliases of those and of numbers.
  void find_type_names() {
    for (size_t at = 1; at < tokens_.size(); ++at) {
      const bool parameter = (text(at) == "typename" || text(at) == "class") &&
                             (text(at - 1) == "<" || text(at - 1) == ",") &&
                             matches_glob(", > =", text(at + 2));
      const bool alias = text(at) == "using" && text(at + 2) == "=" &&
                         types_.contains(text(at + 3)) && text(at + 4) == ";";
      if (parameter || alias) types_.emplace(text(at + 1));
    }
  }

  /// The token after the angle brackets that open at `at`, if they do.
  [[nodiscard]] size_t past_angles(size_t at) const {
    for (int depth = 0; at < tokens_.size() && (depth > 0 || text(at) == "<"); ++at) {
      if (text(at) == ";" || text(at) == "{") break;
      if (text(at) == "(") at = closing(tokens_, at);
      depth += text(at) == "<" ? 1 : text(at) == ">" ? -1 : 0;
    }
    return at;
  }

  [[nodiscard]] Scope::Kind kind_of(size_t start, size_t open, const Scope& outer) const {
    bool has_parameters = false;
    for (size_t at = start; at < open; ++at) {
      if (text(at) == "template") at = past_angles(at + 1) - 1;
      if (text(at) == "class" || text(at) == "struct") {
        return leaves_members_unset(at + 1, open) ? Scope::Kind::Class : Scope::Kind::Other;
      }
      if (matches_glob("union enum namespace", text(at))) return Scope::Kind::Other;
      has_parameters = has_parameters || text(at) == "(";
    }
    const bool code = has_parameters || outer.kind == Scope::Kind::Function;
    return code ? Scope::Kind::Function : Scope::Kind::Other;
  }

  /// A constructor of its own decides how an object starts. With none, the class must have
  /// functions, unlike plain data, and no object of it may have an initialiser.
  [[nodiscard]] bool leaves_members_unset(size_t name, size_t open) const {
    const size_t close = closing(tokens_, open);
    if (!tokens_[name].is_name() || text(name + 1) == "(") return false;
    bool has_constructor = false;
    bool initialised = false;
    for (const TokenRef& use : code_.find(text(name))) {
      if (use.at == name) continue;
      if (use.at > open && use.at < close && use.near(1) == "(" && use.near(-1) != "~") {
        if (text(closing(tokens_, use.at + 1) + 1) == "=") continue;
        has_constructor = true;
      }
      size_t next = past_angles(use.at + 1);
      if (next < tokens_.size() && tokens_[next].is_name()) ++next;
      initialised = initialised || matches_glob("{ ( =", text(next)) || use.near(-1) == "=";
    }
    const Tokens body = tokens_.subspan(open, close - open);
    const bool has_functions = std::find(body.begin(), body.end(), "void") != body.end();
    const bool has_union = std::find(body.begin(), body.end(), "union") != body.end();
    return !has_union && (has_constructor || (has_functions && !initialised));
  }

  /// Marks the plain names of a declaration such as `float a, b = 0, c[4];`.
  void declaration(size_t start, const Scope& scope) {
    if (!types_.contains(text(start))) return;
    size_t at = start + 1;
    while (matches_glob("char short int long unsigned signed double", text(at))) ++at;
    const std::string type = spelling_of(tokens_.subspan(start, at - start));
    std::string calls;
    // After a `<`, a comma may lie between the arguments of a template.
    for (bool first = true, sure = true; at < tokens_.size() && text(at) != ";"; ++at) {
      if (std::exchange(first, false) && sure && tokens_[at].is_name()) {
        if (text(at + 1) == "(" || text(at) == "operator") return;
        calls += declarator(at, type, scope);
      }
      if (text(at) == "(" || text(at) == "[" || text(at) == "{") at = closing(tokens_, at);
      if (text(at) == "}" && scope.kind == Scope::Kind::Class) return;
      sure = sure && text(at) != "<";
      first = text(at) == ",";
    }
    if (!calls.empty() && at < tokens_.size()) edits_.try_emplace(&tokens_[at], ";" + calls);
  }

  /// Returns what is to follow the declaration.
  std::string declarator(size_t name, const std::string& type, const Scope& scope) {
    size_t end = name + 1;
    const bool local = scope.kind == Scope::Kind::Function;
    // An array whose length is a variable cannot be passed on.
    while (local && text(end) == "[" && text(end + 2) == "]" && !tokens_[end + 1].is_name())
      end += 3;
    if (text(end) != "," && text(end) != ";") return "";
    const size_t read = first_read(name, local ? name : scope.open);
    if (read == name || edits_.contains(&tokens_[name])) return "";
    const auto site = [&](size_t at) {
      const Location location = TokenRef{&file_, at}.location();
      return fmt::format("{{{}, {}}}", string_literal(location.file), location.line);
    };
    rows_ += fmt::format("{{{}, {}, {}}},", string_literal(text(name)), site(name), site(read));
    if (local)
      return fmt::format(" ::tilewright::entry::leave_unset({}, {});", text(name), count_++);
    edits_[&tokens_[name]] =
        fmt::format("{} = ::tilewright::entry::unset<{}>({})", text(name), type, count_++);
    return "";
  }

  /// The first use after `from` that is no assignment, or `name` if there is none.
  [[nodiscard]] size_t first_read(size_t name, size_t from) const {
    for (const TokenRef& use : code_.find(text(name))) {
      const size_t next = use.near(1) == "[" ? closing(tokens_, use.at + 1) + 1 : use.at + 1;
      const bool assigned = text(next) == "=" && text(next + 1) != "=";
      const bool other = use.near(-1) == "." || types_.contains(use.near(-1));
      if (use.at > from && use.at != name && !assigned && !other) return use.at;
    }
    return name;
  }

  const IncludeSet& code_;
  const SourceFile& file_;
  Tokens tokens_;
  Edits& edits_;
  NameSet types_;
  std::string rows_;
  int count_ = 0;
};

}  // namespace

std::string mark_unset_variables(const IncludeSet& code, Edits& edits) {
  return UnsetFinder(code, edits).mark();
}

}  // namespace tilewright::compile
