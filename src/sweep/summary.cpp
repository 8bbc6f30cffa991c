// Turns the ledger into the findings and the gaps of a report.
#include "sweep/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "base/text.h"
#include "cases/attribute.h"
#include "cases/columns.h"
#include "cases/verdict.h"
#include "sweep/guesses.h"
#include "sweep/pattern.h"

namespace tilewright::sweep {
namespace {

/// From here on, a tensor's bytes or elements may not fit in 32 bits.
constexpr int64_t kVeryLarge = (int64_t{1} << 29) - 4096;
constexpr size_t kMostKeysListed = 12;

/// "shape 97", or "x 3,97 and w 97".
std::string shapes_text(const Signature& signature, const Case& one) {
  const auto alike = [&](const Argument& input) { return input.shape == one.inputs[0].shape; };
  std::vector<std::string> parts;
  for (const Argument& input : one.inputs) {
    const std::string shape = to_text(input.shape.value_or(Shape{}));
    if (std::ranges::all_of(one.inputs, alike)) return "shape " + shape;
    parts.push_back(signature.inputs[input.parameter].name + "=" + shape);
  }
  return parts.empty() ? "no inputs" : "shapes " + join(parts, " ");
}

std::string case_text(const CaseMaker& maker, const Case& one) {
  const Signature& signature = maker.signature();
  std::string text = shapes_text(signature, one);
  for (size_t i = 0; i < signature.attributes.size() && maker.attribute_sets() > 1; ++i) {
    const auto given = maker.settings().attributes.find(signature.attributes[i].name);
    if (given == maker.settings().attributes.end() || given->second.size() < 2) continue;
    text += fmt::format(", {}={}", given->first, to_text(one.attributes[i]));
  }
  return fmt::format("{}, {}, {}", text, name_of(dtype_of(signature, one.column)),
                     one.platform.soc);
}

/// How one finding is spread over the cases.
struct Spread {
  int64_t failed = 0;
  int64_t tried = 0;
  int64_t aligned = 0;
  int64_t aligned_failed = 0;
  std::optional<std::pair<int64_t, Point>> smallest_aligned;
  std::set<std::string> types;
  std::set<std::string> chips;
};

class Describer {
 public:
  Describer(Examiner& examiner, int index)
      : examiner_(examiner),
        space_(examiner.space()),
        maker_(space_.maker()),
        index_(index),
        group_(examiner.ledger().groups()[index]),
        case_(space_.make(group_.trial.point)) {
    if (group_.addresses_only) case_.depth = Depth::Addresses;
  }

  [[nodiscard]] const Case& smallest() const { return case_; }

  Finding describe() {
    Finding finding = group_.finding;
    if (finding.kind == Kind::WrongResult) finding = with_its_store(finding);
    describe_case(finding, maker_, case_, group_.outline);
    if (finding.kind == Kind::WrongResult) finding.reproduce = command_to_compare();
    const Spread spread = measure();
    std::vector<Prose>& details = finding.details;
    details.push_back(smallest_text());
    if (group_.elements >= kVeryLarge) {
      details.emplace_back(
          "seen only at very large sizes; if the operator is not meant for them, "
          "say so with --dim, or refuse them in the tiling function");
    }
    // Of the cases that were given up, only the smallest is run until it times out.
    if (spread.tried > 1 && finding.kind != Kind::Timeout) {
      for (const std::string& line : {share_text(spread), aligned_text(spread), pattern_text()}) {
        if (!line.empty()) details.push_back(line);
      }
    }
    // A wrong shape shows on nearly every case, and a wrong tail on few round ones.
    if (spread.aligned_failed * 10 >= spread.aligned * 9 &&
        spread.failed * 10 >= spread.tried * 9) {
      note_assumed_shape(maker_, group_.outline, finding);
    }
    return finding;
  }

 private:
  /// A trace tells which store wrote the first wrong element.
  Finding with_its_store(const Finding& plain) {
    for (const Finding& traced : examiner_.retrace(group_.trial).findings) {
      if (traced.kind == Kind::WrongResult) return traced;
    }
    return plain;
  }

  [[nodiscard]] std::string command_to_compare() const {
    const std::string& file = examiner_.options().reference_file;
    return reproduce_command(maker_, case_, "check") +
           (file.empty() ? "" : " --reference " + shell_quote(file));
  }

  /// Only some cases are compared, so only they can show a wrong result.
  [[nodiscard]] bool could_show(const Record& record) const {
    if (record.status == Status::Refused || record.status == Status::Empty) return false;
    if (group_.finding.kind != Kind::WrongResult) return record.counted || record.error;
    return record.method >= (examiner_.options().reference ? Method::Data : Method::Compare);
  }

  [[nodiscard]] Spread measure() const {
    Spread spread;
    for (int line = 0; line < space_.line_count(); ++line) {
      bool seen = false;
      for (const auto& [value, record] : examiner_.ledger().on(line)) {
        const bool fails = record.has(index_, group_.finding.severity);
        seen |= fails;
        // What fails only at very large sizes has another cause, even on the same line.
        const bool apart = record.elements >= kVeryLarge && group_.elements < kVeryLarge;
        if (fails && record.aligned && !apart) {
          const std::pair candidate(record.elements, Point{line, value});
          spread.smallest_aligned =
              std::min(spread.smallest_aligned.value_or(candidate), candidate);
        }
        if (!record.counted || !could_show(record)) continue;
        ++spread.tried;
        spread.failed += fails ? 1 : 0;
        spread.aligned += record.aligned ? 1 : 0;
        spread.aligned_failed += record.aligned && fails ? 1 : 0;
      }
      if (!seen) continue;
      spread.types.insert(type_of(space_.setup_of(line)));
      spread.chips.insert(space_.setup_of(line).platform.soc);
    }
    return spread;
  }

  [[nodiscard]] std::string type_of(const Setup& setup) const {
    return std::string(name_of(dtype_of(maker_.signature(), setup.column)));
  }

  [[nodiscard]] std::string smallest_text() const {
    std::string text = "smallest failing case: " + case_text(maker_, case_);
    const std::optional<Tiling>& tiling = group_.outline.tiling;
    if (!tiling) return text;
    const bool keyed = tiling->key != 0 || examiner_.ledger().keys().size() > 1;
    return fmt::format("{} ({}{})", text, count_of(tiling->block_dim, "core"),
                       keyed ? fmt::format(", tiling key {}", tiling->key) : "");
  }

  [[nodiscard]] std::string share_text(const Spread& spread) const {
    if (spread.failed == 0) return "";
    const int64_t percent = spread.failed * 100 / spread.tried;
    std::string text =
        fmt::format("seen in {} of {} ({}%)", spread.failed, count_of(spread.tried, "case"),
                    percent == 0 ? "under 1" : std::to_string(percent));
    std::set<std::string> types;
    std::set<std::string> chips;
    for (const Setup& setup : space_.setups()) {
      types.insert(type_of(setup));
      chips.insert(setup.platform.soc);
    }
    const auto list = [](const std::set<std::string>& names) {
      return join(std::vector(names.begin(), names.end()), ", ");
    };
    // The very large sizes are tried in one setup, and so say nothing of the others.
    if (group_.elements >= kVeryLarge) return text;
    if (spread.types != types) text += "; only with " + list(spread.types);
    if (spread.chips != chips) text += "; only on " + list(spread.chips);
    return text;
  }

  [[nodiscard]] std::string aligned_text(const Spread& spread) const {
    if (!spread.smallest_aligned) {
      const bool telling = spread.aligned > 0 && group_.elements < kVeryLarge;
      return telling ? "smallest block-aligned failure: none" : "";
    }
    const Point point = spread.smallest_aligned->second;
    return "smallest block-aligned failure: " +
           (point == group_.trial.point ? "the same case" : case_text(maker_, space_.make(point)));
  }

  /// A length passes if it has no error, and does not have this finding.
  [[nodiscard]] std::string pattern_text() const {
    const int number = group_.trial.point.line;
    const Line& line = space_.line(number);
    std::vector<Verdict> verdicts;
    for (const auto& [value, record] : examiner_.ledger().on(number)) {
      if (value == 0 || value > line.dense_end || !could_show(record)) continue;
      verdicts.push_back({value, !record.error && !record.has(index_, group_.finding.severity)});
    }
    // A rule that is read off a sample may be wrong between its points.
    const int64_t values = (line.dense_end - line.domain.first) / line.domain.step + 1;
    const bool whole = std::ssize(examiner_.ledger().on(number)) >= values;
    const std::string pattern = passing_pattern(verdicts);
    // Beyond the dense range, all that it can tell of this finding is that small tests would miss
    // it.
    const bool beyond = group_.trial.point.value > line.dense_end;
    if (pattern.empty() || !whole || group_.finding.kind == Kind::WrongResult) return "";
    if (beyond && (pattern != "all" || group_.elements >= kVeryLarge)) return "";
    return fmt::format("{} up to {} that pass: {}", line_text(line), verdicts.back().value,
                       pattern);
  }

  [[nodiscard]] std::string line_text(const Line& line) const {
    const std::vector<Letter>& letters = maker_.letters();
    if (letters.size() == 1 && !maker_.has_shapes()) return "lengths";
    std::string text;
    for (int i = 0; i < std::ssize(letters); ++i) {
      if (i != line.letter) text += fmt::format("{}={}, ", letters[i].name, line.values[i]);
    }
    return fmt::format("{}{}values of {}", text.empty() ? "" : "with ", text,
                       letters[line.letter].name);
  }

  Examiner& examiner_;
  const Space& space_;
  const CaseMaker& maker_;
  int index_;
  const Group& group_;
  Case case_;
};

void add_findings(Examiner& examiner, CheckResult& result) {
  struct Entry {
    Finding finding;
    Case smallest;
    int64_t elements = 0;
  };
  std::vector<Entry> entries;
  Executor aside = examiner.executor().aside();
  for (int index = 0; index < std::ssize(examiner.ledger().groups()); ++index) {
    Describer describer(examiner, index);
    Entry entry{describer.describe(), describer.smallest()};
    entry.elements = largest_tensor(entry.smallest);
    Case one = entry.smallest;
    one.work_limit = generous_limit(entry.elements);
    excuse_seeded_indices(aside, one, {&entry.finding, 1});
    entries.push_back(std::move(entry));
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
    const Finding& finding = entry.finding;
    return std::tuple(-static_cast<int>(finding.severity), entry.elements, finding.tiling_key,
                      finding.file, finding.line, finding.kind);
  });
  // A count that wraps leaves one hole, which is blamed on whichever store came last.
  std::set<std::string> wrapped;
  for (Entry& entry : entries) {
    const Finding& finding = entry.finding;
    const bool hole = finding.kind == Kind::UnwrittenOutput && finding.range;
    if (hole && entry.elements >= kVeryLarge && !wrapped.insert(finding.range->tensor).second)
      continue;
    result.report.findings.push_back(std::move(entry.finding));
    result.smallest.push_back(std::move(entry.smallest));
  }
}

std::string gap_text(const std::string& reason, const Gap& gap) {
  const std::string sizes = gap.smallest == gap.largest
                                ? count_of(gap.largest, "element")
                                : fmt::format("{} to {} elements", gap.smallest, gap.largest);
  return fmt::format("{} of {}: {}", count_of(gap.cases, "case"), sizes, reason);
}

std::string unchosen_keys_text(const Ledger& ledger, std::span<const uint64_t> keys) {
  std::vector<std::string> unchosen;
  for (const uint64_t key : std::set(keys.begin(), keys.end())) {
    if (!ledger.keys().contains(key)) unchosen.push_back(std::to_string(key));
  }
  const size_t count = unchosen.size();
  if (count == 0) return "";
  unchosen.resize(std::min(count, kMostKeysListed));
  if (count > kMostKeysListed)
    unchosen.push_back(fmt::format("and {} more", count - kMostKeysListed));
  return fmt::format(
      "tiling key{} {}: never chosen; other shapes, types or attributes may be needed",
      count == 1 ? "" : "s", join(unchosen, ", "));
}

std::string skipped_comparison_text(const ComparisonTally& tally) {
  if (tally.compared > 0) return "";
  const char* reason = tally.offered == 0   ? "none of its cases was free of faults"
                       : tally.retiled == 0 ? "the tiling never changed with them"
                                            : "no run with them was free of faults";
  return fmt::format("the comparison across core counts and UB sizes: {}", reason);
}

}  // namespace

void summarise(Examiner& examiner, std::span<const uint64_t> keys, CheckResult& result) {
  const Ledger& ledger = examiner.ledger();
  CheckReport& report = result.report;
  report.cases = ledger.cases();
  bool misfits = true;  // Every case that ran went outside a tensor, or left an output unwritten.
  const auto about_size = [&](const Hit& hit) {
    return is_about_size(ledger.groups()[hit.group].finding);
  };
  for (int line = 0; line < examiner.space().line_count(); ++line) {
    for (const auto& [value, record] : ledger.on(line)) {
      report.refused += record.counted && record.status == Status::Refused ? 1 : 0;
      if (record.counted && record.status != Status::Refused)
        misfits = misfits && std::ranges::any_of(record.hits, about_size);
    }
  }
  for (const auto& [reason, gap] : ledger.gaps()) {
    report.not_reached.push_back(gap_text(reason, gap));
  }
  if (report.cases > report.refused) {
    const CaseMaker& maker = examiner.space().maker();
    const bool silenced = maker.settings().silenced.has(Kind::WrongResult);
    const std::string other_shapes =
        "shapes other than vectors of one length, none of which passed. " +
        shape_advice(maker.signature());
    for (const std::string& gap :
         {misfits && !maker.has_shapes() ? other_shapes : "", unchosen_keys_text(ledger, keys),
          silenced ? "" : skipped_comparison_text(examiner.comparisons())}) {
      if (!gap.empty()) report.not_reached.push_back(gap);
    }
  }
  add_findings(examiner, result);
}

}  // namespace tilewright::sweep
