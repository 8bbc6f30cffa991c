// Chooses the setups, and the lines through the letters' values.
#include "sweep/space.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "cases/measures.h"
#include "cases/type_combinations.h"
#include "sweep/tuning.h"

namespace tilewright::sweep {
namespace {

std::vector<DType> types_of(const Signature& signature, int combination) {
  std::vector<DType> types;
  for (const auto* parameters : {&signature.inputs, &signature.outputs}) {
    for (const Parameter& parameter : *parameters) types.push_back(parameter.dtypes[combination]);
  }
  return types;
}

int64_t block_of(std::span<const DType> types) {
  int64_t block = 1;
  for (const DType type : types) {
    if (type != DType::None) block = std::max(block, kBlockBytes * 8 / bits_of(type));
  }
  return block;
}

std::vector<Platform> platforms_of(const CaseMaker& maker, std::vector<NotReached>& left_out) {
  std::vector<Platform> platforms = {maker.platform()};
  if (!maker.settings().soc.empty()) return platforms;
  std::string_view last_skipped;
  for (const Soc* soc : socs_of(maker.signature().families)) {
    if (!soc->runs()) {
      if (std::exchange(last_skipped, soc->family) == soc->family) continue;
      left_out.emplace_back(not_reached::Chips{std::string(soc->family)});
      continue;
    }
    Platform platform = maker.platform();
    platform.soc = soc->name;
    const Soc chip = platform.resolve();
    const auto alike = [&](const Platform& known) {
      const Soc other = known.resolve();
      return other.arch == chip.arch && other.cores == chip.cores &&
             other.ub_bytes == chip.ub_bytes;
    };
    if (std::ranges::none_of(platforms, alike)) platforms.push_back(platform);
  }
  return platforms;
}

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

}  // namespace

std::vector<Setup> setups_of(const CaseMaker& maker, std::vector<NotReached>& left_out) {
  std::vector<Setup> setups;
  for (const Platform& platform : platforms_of(maker, left_out)) {
    for (const int combination : maker.combinations()) {
      // Under --soc with --dtype the user has asked for just this pair.
      const bool asked = !maker.settings().soc.empty() && !maker.settings().dtypes.empty();
      if (!asked && !maker.signature().declares(platform.resolve().family, combination)) continue;
      const std::vector<DType> types = types_of(maker.signature(), combination);
      if (std::ranges::count(types, DType::BFloat16) > 0 && !platform.resolve().has_bfloat16) {
        left_out.emplace_back(not_reached::Types{dtype_of(maker.signature(), combination),
                                                 platform.soc,
                                                 not_reached::Types::Why::NoBFloat16});
        continue;
      }
      const bool lead = std::ranges::count(setups, combination, &Setup::combination) == 0;
      for (size_t set = 0; set < maker.attribute_sets(); ++set) {
        setups.push_back({platform, combination, set, block_of(types), lead});
      }
    }
  }
  if (setups.empty()) {
    throw NoVerdict(
        Reason::NotModelled,
        tr("nothing to check: {}", "没有可检查的内容：{}",
           left_out.empty() ? tr("the operator declares none of these types for its chips",
                                 "算子没有为其芯片声明这些数据类型")
                            : text_of(left_out.back())));
  }
  return setups;
}

Space::Space(const CaseMaker& maker, std::vector<Setup> setups)
    : maker_(maker), setups_(std::move(setups)) {
  double grid = 1;
  for (const Letter& letter : maker.letters()) {
    domains_.push_back(domain_of(letter));
    grid *= static_cast<double>(domains_.back().count());
  }
  if (domains_.empty()) domains_.push_back({1, 1, 1, true});
  for (int setup = 0; setup < std::ssize(setups_); ++setup) {
    if (grid <= kLargestGrid) {
      add_grid(setup);
      continue;
    }
    for (int letter = static_cast<int>(domains_.size()) - 1; letter >= 0; --letter) {
      add_anchored_lines(setup, letter);
    }
  }
  choose_very_large();
}

void Space::add_grid(int setup) {
  const auto longest = std::ranges::max_element(domains_, {}, &Domain::count);
  const int letter = static_cast<int>(longest - domains_.begin());
  int64_t lines = 1;
  for (const Domain& domain : domains_) lines *= &domain == &*longest ? 1 : domain.count();
  for (int64_t number = 0; number < lines; ++number) {
    Line line{setup, letter, {}, *longest, longest->last};
    int64_t rest = number;
    for (const Domain& domain : domains_) {
      const bool varies = &domain == &*longest;
      line.values.push_back(varies ? 0 : domain.at(rest % domain.count()));
      if (!varies) rest /= domain.count();
    }
    lines_.push_back(std::move(line));
  }
}

void Space::add_anchored_lines(int setup, int letter) {
  const int last = static_cast<int>(domains_.size()) - 1;
  const bool inner = letter == last;
  const Domain& domain = domains_[letter];
  for (const Anchor& anchor : kAnchors) {
    const int64_t end = inner ? anchor.inner_end : anchor.outer_end;
    if (end == 0) continue;
    std::vector<int64_t> values;
    for (int other = 0; other <= last; ++other) {
      const bool near = other == (inner ? last - 1 : last);
      values.push_back(domains_[other].at_least(near ? anchor.near : anchor.far));
    }
    Line& line = lines_[line_through(setup, letter, std::move(values))];
    const bool full = end == kDenseEnd || (domain.declared && &anchor == kAnchors);
    const int64_t dense_end = full ? full_dense_end(domain) : domain.at(end - 1);
    line.dense_end = std::max(line.dense_end, std::min(dense_end, full_dense_end(domain)));
    line.surveyed |= inner ? anchor.inner_surveyed : anchor.outer_surveyed;
  }
}

/// The last line that can get so large, of the widest type on the default chip.
void Space::choose_very_large() {
  const auto width = [&](const Setup& setup) {
    const int bits = bits_of(dtype_of(maker_.signature(), setup.combination));
    return setup.platform == setups_.front().platform ? bits : 0;
  };
  const auto widest = std::ranges::max_element(setups_, {}, width) - setups_.begin();
  for (int index = line_count() - 1; index >= 0; --index) {
    Line& line = lines_[index];
    if (line.setup == widest && line.surveyed && value_reaching(index, kLeastWrap)) {
      line.very_large = true;
      return;
    }
  }
}

std::vector<int64_t> Space::values_at(Point point) const {
  const Line& line = lines_[point.line];
  std::vector<int64_t> values = line.values;
  values[line.letter] = point.value;
  return values;
}

Case Space::make(const Setup& setup, std::span<const int64_t> values) const {
  Case one = maker_.make(setup.platform, setup.combination, values.first(maker_.letters().size()),
                         setup.attribute_set);
  one.data_limit = kMostFilledBytes;
  one.values = setup.values.value_or(one.values);
  one.check_values = setup.values.has_value();
  return one;
}

Case Space::make(Point point) const { return make(setup_of(point.line), values_at(point)); }

std::optional<int64_t> Space::value_reaching(int line, int64_t elements) const {
  const Domain& domain = lines_[line].domain;
  const auto reaches = [&](int64_t index) {
    try {
      return largest_tensor(make({line, domain.at(index)})) >= elements;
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
  const auto same = [&](const Line& line) {
    return line.setup == setup && line.letter == letter && line.values == values;
  };
  const auto found = std::ranges::find_if(lines_, same);
  if (found != lines_.end()) return static_cast<int>(found - lines_.begin());
  const Domain& domain = domains_[letter];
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
