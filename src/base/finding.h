// A fault that was found, as data. rule_table.h puts it into words.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "base/fields.h"
#include "base/location.h"
#include "base/prose.h"
#include "base/tensor.h"

namespace tilewright {

enum class Kind : uint8_t {
#define TW_KIND(name, ...) name,
#include "base/rules/kinds.def"
#undef TW_KIND
};

enum class Severity : uint8_t { Note, Warning, Error };

// rules.h lists these, so that a new rule rebuilds only the code that reports findings.
enum class Rule : uint16_t;
enum class PhraseId : uint16_t;

/// Elements [begin, end) of a tensor. The range may reach outside it.
struct ElementRange {
  std::string tensor;
  int64_t begin = 0;
  int64_t end = 0;

  TILEWRIGHT_FIELDS(tensor, begin, end)
};

struct FindingArgument;

/// A part of a message, from the table of rules.
struct Phrase {
  PhraseId id{};
  std::vector<FindingArgument> arguments;

  TILEWRIGHT_FIELDS(id, arguments)
};

/// A string is a name, and reads the same in every language. Words are a Phrase.
struct FindingArgument {
  using List = std::vector<FindingArgument>;

  template <std::integral Integer>
  FindingArgument(Integer number)
      : FindingArgument(std::conditional_t<std::is_signed_v<Integer>, int64_t, uint64_t>{number}) {}
  FindingArgument(int64_t number);
  FindingArgument(uint64_t number);
  FindingArgument(double number);
  FindingArgument(std::string name);
  FindingArgument(std::string_view name);
  FindingArgument(const char* name);
  FindingArgument(ElementRange range);
  FindingArgument(Location location);
  FindingArgument(Phrase phrase);
  FindingArgument(List list);

  // Out of line, since most files include this one and a variant's members are slow to compile.
  FindingArgument();
  FindingArgument(const FindingArgument& other);
  FindingArgument(FindingArgument&& other) noexcept;
  FindingArgument& operator=(const FindingArgument& other);
  FindingArgument& operator=(FindingArgument&& other) noexcept;
  ~FindingArgument();

  std::variant<int64_t, uint64_t, double, std::string, ElementRange, Location, Phrase, List> value;

  TILEWRIGHT_FIELDS(value)
};

/// Another line that takes part in the fault, such as the other party of a race.
struct Related {
  Location location;
  Phrase label;

  TILEWRIGHT_FIELDS(location, label)
};

/// Made by `finding<Rule::Name>(...)`, in rules.h.
struct Finding {
  // What the observer saw.
  Kind kind = Kind::Crash;  ///< The rule's.
  Severity severity = Severity::Error;
  std::string file;  ///< As the compiler was given it: an absolute path. Empty if unknown.
  int line = 0;
  std::optional<int> core;
  std::optional<ElementRange> range;
  Rule rule{};
  std::vector<FindingArgument> arguments;
  std::vector<Related> related;
  std::optional<Phrase> own_hint;  ///< Replaces the rule's, if this case shows a likelier cause.

  // The case that it saw it in. The driver fills these in.
  std::string soc;
  DType dtype = DType::None;
  std::vector<std::pair<std::string, Shape>> shapes;
  std::optional<uint64_t> tiling_key;
  std::string reproduce;
  std::vector<Prose> details;  ///< Further lines, such as "smallest failing case: ...".

  TILEWRIGHT_FIELDS(kind, severity, file, line, core, range, rule, arguments, related, own_hint)
};

Finding make_finding(Rule rule, Severity severity,
                     std::initializer_list<FindingArgument> arguments);

std::string_view name_of(Kind kind);  ///< "gm-out-of-bounds"
std::string_view name_of(Rule rule);  ///< "used-after-free"
std::string_view name_of(Severity severity);

/// The kinds and rules whose findings the user wants left out.
class Silenced {
 public:
  /// Takes a kind or a rule. Throws BadInput, with the nearest name.
  void add(std::string_view name);
  [[nodiscard]] bool has(Kind kind) const;
  /// Whether the rule or its kind is silenced.
  [[nodiscard]] bool has(Rule rule) const;
  [[nodiscard]] bool has(const Finding& finding) const {
    return has(finding.kind) || has(finding.rule);
  }

 private:
  std::vector<Kind> kinds_;
  std::vector<Rule> rules_;
};

}  // namespace tilewright
