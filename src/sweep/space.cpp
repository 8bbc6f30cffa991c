// Chooses the lines through the letters' values.
#include "sweep/space.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "cases/measures.h"
#include "cases/type_combinations.h"
#include "sweep/tuning.h"

namespace tilewright::sweep {
namespace {

Domain domain_of(const Letter& letter) {
  if (!letter.range) return {};
  const auto [first, last, step] = *letter.range;
  return {first, last - (last - first) % step, step, true};
}

/// A declared range is run in full if it is short, and at least its start if it is not.
int64_t full_dense_end(const Domain& domain) {
  if (domain.count() <= kDenseEnd + 1) return domain.last;
  return std::max(domain.at_most(kDenseEnd), domain.at(kLeastDenseValues - 1));
}

int64_t memory_of(const Platform& platform) {
  return find_soc(platform.soc).arch == Arch::A310P ? kMemoryOf310P : kMostChipMemory;
}

}  // namespace

FormCases::FormCases(Form its_form, const Signature& signature)
    : form(std::move(its_form)), maker(form.settings, signature) {
  for (const Letter& letter : maker.letters()) {
    domains.push_back(domain_of(letter));
    home.push_back(form.home.contains(letter.name) ? form.home.at(letter.name)
                                                   : domains.back().first);
  }
  // Of several dimensions, nothing shows that one alone may pass 32 bits.
  if (form.source == Form::Source::Found && domains.size() > 1) {
    for (Domain& domain : domains) domain.last = domain.at_most(kLargestFoundDimension);
  }
  // A sum such as n-2 has no value below some n.
  for (size_t letter = 0; letter < domains.size() && maker.allows(home); ++letter) {
    Domain& domain = domains[letter];
    std::vector<int64_t> values = home;
    for (values[letter] = domain.first;
         values[letter] < std::min<int64_t>(domain.last, kDenseEnd) && !maker.allows(values);)
      values[letter] += domain.step;
    domain.first = values[letter];
  }
  if (!domains.empty()) return;
  domains.push_back({1, 1, 1, true});
  home.push_back(1);
}

Space::Space(std::deque<FormCases> forms, std::vector<Setup> setups, int64_t budget)
    : forms_(std::move(forms)), setups_(std::move(setups)) {
  for (int setup = 0; setup < std::ssize(setups_); ++setup) {
    if (is_grid(setup)) {
      add_grid(setup);
      continue;
    }
    const FormCases& cases = forms_[setups_[setup].form];
    for (int letter = static_cast<int>(cases.domains.size()) - 1; letter >= 0; --letter) {
      if (!cases.form.brief) add_anchored_lines(setup, letter);
      if (cases.form.brief ||
          (cases.form.source == Form::Source::Found && cases.domains.size() > 1))
        add_home_lines(setup, letter);
    }
  }
  choose_very_large();
  limit_surveys(std::max<int64_t>(kLeastSurveys, budget / kStepsOfOneSurvey));
}

std::optional<std::vector<std::string>> Space::varied_attributes(int line) const {
  const Form& form = form_of(line).form;
  if (setup_of(line).form == 0 || form.source == Form::Source::Given) return std::nullopt;
  std::vector<std::string> names;
  const auto& usual = forms_.front().form.settings.attributes;
  for (const auto& [name, values] : form.settings.attributes) {
    if (!usual.contains(name) || usual.at(name) != values) names.push_back(name);
  }
  return names;
}

bool Space::is_grid(int setup) const {
  double grid = 1;
  for (const Domain& domain : forms_[setups_[setup].form].domains)
    grid *= static_cast<double>(domain.count());
  return grid <= kLargestGrid;
}

/// The length of a row. The user's is taken to be their last letter.
int Space::inner_letter(int setup) const {
  const FormCases& cases = forms_[setups_[setup].form];
  const std::vector<Letter>& letters = cases.maker.letters();
  const auto found = cases.form.source == Form::Source::Found
                         ? std::ranges::find(letters, 'n', &Letter::name)
                         : letters.end();
  return static_cast<int>((found == letters.end() ? found - 1 : found) - letters.begin());
}

void Space::add_grid(int setup) {
  const std::vector<Domain>& domains = forms_[setups_[setup].form].domains;
  const auto longest = std::ranges::max_element(domains, {}, &Domain::count);
  const int letter = static_cast<int>(longest - domains.begin());
  int64_t lines = 1;
  for (const Domain& domain : domains) lines *= &domain == &*longest ? 1 : domain.count();
  for (int64_t number = 0; number < lines; ++number) {
    Line line{setup, letter, {}, *longest, longest->last};
    int64_t rest = number;
    for (const Domain& domain : domains) {
      const bool varies = &domain == &*longest;
      line.values.push_back(varies ? 0 : domain.at(rest % domain.count()));
      if (!varies) rest /= domain.count();
    }
    line.compared = number == lines - 1 || number == lines / 2;
    numbers_[{setup, letter, line.values}] = line_count();
    lines_.push_back(std::move(line));
  }
}

void Space::add_anchored_lines(int setup, int letter) {
  const std::vector<Domain>& domains = forms_[setups_[setup].form].domains;
  const int last = static_cast<int>(domains.size()) - 1;
  const int row = inner_letter(setup);
  const bool inner = letter == row;
  const Domain& domain = domains[letter];
  for (const Anchor& anchor : kAnchors) {
    const int64_t end = inner ? anchor.inner_end : anchor.outer_end;
    if (end == 0) continue;
    std::vector<int64_t> values;
    for (int other = 0; other <= last; ++other) {
      const bool near = other == (inner ? row - 1 : row);
      values.push_back(domains[other].at_least(near ? anchor.near : anchor.far));
    }
    Line& line = lines_[line_through(setup, letter, std::move(values))];
    const bool full = end == kDenseEnd || (domain.declared && &anchor == kAnchors);
    const int64_t dense_end = full ? full_dense_end(domain) : domain.at(end - 1);
    line.dense_end = std::max(line.dense_end, std::min(dense_end, full_dense_end(domain)));
    line.surveyed |= inner ? anchor.inner_surveyed : anchor.outer_surveyed;
    line.compared = line.surveyed;
  }
}

/// The anchors may all be refused, but the values at which the form was found are not.
void Space::add_home_lines(int setup, int letter) {
  const FormCases& cases = forms_[setups_[setup].form];
  const Domain& domain = cases.domains[letter];
  std::vector<int64_t> few;
  for (const Domain& other : cases.domains) few.push_back(other.at_least(kFewRows));
  line_through(setup, letter, std::move(few));
  Line& line = lines_[line_through(setup, letter, cases.home)];
  if (cases.domains.size() == 1) line.dense_end = domain.at(kBriefDenseValues - 1);
  line.surveyed = line.compared = line.surveyed || letter == 0 || letter == inner_letter(setup);
}

/// The forms that were found take turns, each with its first setup first.
void Space::limit_surveys(int64_t most) {
  std::map<int, int> of_setup;
  std::vector<std::pair<int, Line*>> queue;
  for (Line& line : lines_) {
    const Setup& setup = setups_[line.setup];
    const Form& form = forms_[setup.form].form;
    if (!line.surveyed || line.very_large || (form.source != Form::Source::Found && !form.brief))
      continue;
    const auto place =
        static_cast<int>(&setup - &*std::ranges::find(setups_, setup.form, &Setup::form));
    queue.emplace_back(of_setup[line.setup]++ + 2 * place + (form.brief ? 2 + 4 * place : 0),
                       &line);
  }
  std::ranges::stable_sort(queue, {}, [](const auto& entry) { return entry.first; });
  for (int64_t i = most; i < std::ssize(queue); ++i) queue[i].second->surveyed = false;
}

/// The last line that can get so large, of the widest type on the default chip. If the chip cannot
/// hold enough of that type for a count to wrap, of the narrowest too.
void Space::choose_very_large() {
  std::vector<std::pair<int, int>> by_width;
  for (int index = line_count() - 1; index >= 0; --index) {
    const Setup& setup = setup_of(index);
    if (!lines_[index].surveyed || setup.platform != setups_.front().platform ||
        forms_[setup.form].form.brief)
      continue;
    by_width.emplace_back(-bits_of(dtype_of(maker().signature(), setup.combination)), index);
  }
  std::ranges::stable_sort(by_width, {}, [&](const auto& entry) {
    return std::pair(entry.first, lines_[entry.second].setup);
  });
  for (const int64_t size : {kLeastWrap.value, kPastUnsignedWrap.value}) {
    const auto found = std::ranges::find_if(by_width, [&](const auto& entry) {
      return largest_tensor(make({entry.second, largest_value(entry.second)})) >= size;
    });
    if (found != by_width.end()) lines_[found->second].very_large = true;
  }
}

std::vector<int64_t> Space::values_at(Point point) const {
  const Line& line = lines_[point.line];
  std::vector<int64_t> values = line.values;
  values[line.letter] = point.value;
  return values;
}

Case Space::make(const Setup& setup, std::span<const int64_t> values) const {
  const FormCases& cases = forms_[setup.form];
  Case one = cases.maker.make(setup.platform, setup.combination,
                              values.first(cases.maker.letters().size()), setup.attribute_set);
  one.data_limit = kMostFilledBytes;
  one.values = setup.values.value_or(one.values);
  one.check_values = setup.values.has_value();
  double size = cases.inferred_size;
  for (size_t i = 0; i < cases.powers.size(); ++i)
    size *= std::pow(static_cast<double>(values[i]) / static_cast<double>(cases.home[i]),
                     cases.powers[i]);
  one.inferred_elements = static_cast<int64_t>(std::min(size, 0x1p62));
  return one;
}

Case Space::make(Point point) const { return make(setup_of(point.line), values_at(point)); }

bool Space::is_within_limits(const Case& one) const {
  return largest_tensor(one) <= maker().settings().max_elements.value_or(INT64_MAX) &&
         data_bytes(maker().signature(), one) <= memory_of(one.platform);
}

bool Space::is_within_limits(const Case& one, const Outcome& outcome) const {
  // The report lists such a case, since a wrong InferShape may be what made it so large.
  if (outcome.status == Status::TooLarge) return is_within_limits(one);
  // The system's own part of the workspace is too small to count.
  const bool has_workspace = outcome.tiling && outcome.instructions > 0 &&
                             outcome.tiling->workspace_bytes > kMostFilledBytes;
  double bytes = has_workspace ? static_cast<double>(outcome.tiling->workspace_bytes) : 0;
  for (const TensorOutcome& each : outcome.tensors) {
    const int64_t elements = element_count(each.tensor.shape);
    if (elements > maker().settings().max_elements.value_or(INT64_MAX)) return false;
    bytes += static_cast<double>(elements) * bits_of(each.tensor.dtype) / 8;
  }
  return is_within_limits(one) && bytes <= static_cast<double>(memory_of(one.platform));
}

int64_t Space::largest_value(int line) const {
  const Domain& domain = lines_[line].domain;
  const auto beyond =
      first_value_with(line, [&](const Case& one) { return !is_within_limits(one); });
  return std::min(value_reaching(line, kLargestSize).value_or(domain.last),
                  beyond ? domain.at_most(*beyond - 1) : domain.last);
}

std::optional<int64_t> Space::value_reaching(int line, int64_t elements) const {
  return first_value_with(line, [&](const Case& one) { return largest_tensor(one) >= elements; });
}

std::optional<int64_t> Space::first_value_with(
    int line, const std::function<bool(const Case&)>& holds) const {
  const Domain& domain = lines_[line].domain;
  const auto reaches = [&](int64_t index) {
    try {
      return holds(make({line, domain.at(index)}));
    } catch (const BadInput&) {
      return true;  // More than 64 bits can count.
    }
  };
  int64_t low = 0;
  int64_t high = domain.count() - 1;
  if (!reaches(high)) return std::nullopt;
  while (low < high) {
    const int64_t middle = low + (high - low) / 2;
    if (reaches(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return domain.at(low);
}

int Space::line_through(int setup, int letter, std::vector<int64_t> values) {
  values[letter] = 0;
  const auto [known, is_new] = numbers_.try_emplace({setup, letter, values}, line_count());
  if (!is_new) return known->second;
  const Domain& domain = forms_[setups_[setup].form].domains[letter];
  lines_.push_back({setup, letter, std::move(values), domain, domain.at(kShrinkDenseValues - 1)});
  return line_count() - 1;
}

int Space::line_with_values(int line, Values values) {
  const Line usual = lines_[line];
  const auto [place, is_new] = with_values_.try_emplace({usual.setup, values}, setups_.size());
  if (is_new) setups_.emplace_back(Setup(setups_[usual.setup])).values = values;
  return line_through(place->second, usual.letter, usual.values);
}

}  // namespace tilewright::sweep
