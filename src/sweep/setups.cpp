#include "sweep/setups.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/error.h"
#include "cases/measures.h"
#include "cases/type_combinations.h"
#include "contract/prober.h"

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

Case host_case(const FormCases& cases, const Setup& setup, std::span<const int64_t> values) {
  Case one = cases.maker.make(setup.platform, setup.combination,
                              values.first(cases.maker.letters().size()), setup.attribute_set);
  one.depth = Depth::Tiling;
  one.keep_host_trace = true;
  return one;
}

void measure_growth(Executor& executor, FormCases& cases, const Setup& setup) {
  std::vector<Case> asked = {host_case(cases, setup, cases.home)};
  for (size_t letter = 0; letter < cases.maker.letters().size(); ++letter) {
    std::vector<int64_t> values = cases.home;
    if (values[letter] < 1 ||
        values[letter] > kLargestSize / std::max<int64_t>(largest_tensor(asked.front()), 1))
      return;
    values[letter] *= 2;
    asked.push_back(host_case(cases, setup, values));
  }
  std::vector<double> sizes;
  bool outgrows = false;
  for (const Outcome& outcome : executor.run_all(asked)) {
    int64_t largest = 1;
    for (const TensorOutcome& tensor : outcome.tensors) {
      if (tensor.output) largest = std::max(largest, element_count(tensor.tensor.shape));
    }
    outgrows |= largest / 2 >= largest_tensor(asked[sizes.size()]);
    sizes.push_back(static_cast<double>(largest));
  }
  if (!outgrows) return;
  cases.inferred_size = sizes.front();
  for (size_t i = 1; i < sizes.size(); ++i)
    cases.powers.push_back(
        std::max(0, static_cast<int>(std::lround(std::log2(sizes[i] / sizes.front())))));
}

void drop_contradicted_types(Executor& executor, const FormCases& cases,
                             std::vector<Setup>& setups) {
  std::vector<Case> asked;
  asked.reserve(setups.size());
  for (const Setup& setup : setups) asked.push_back(host_case(cases, setup, cases.home));
  const std::vector<Outcome> outcomes = executor.run_all(asked);
  const std::vector<Setup> all = std::exchange(setups, {});
  for (size_t i = 0; i < all.size(); ++i) {
    std::vector<int> beside;
    for (const Setup& other : all) {
      if (other.platform == all[i].platform) beside.push_back(other.combination);
    }
    if (!contract::inferred_combination(executor.signature(), beside, asked[i], outcomes[i]))
      setups.push_back(all[i]);
  }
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

std::vector<Setup> setups_of_forms(Executor& executor, std::deque<FormCases>& forms,
                                   std::span<const Setup> built,
                                   std::vector<NotReached>& left_out) {
  std::vector<Setup> all;
  for (int index = 0; index < std::ssize(forms); ++index) {
    FormCases& cases = forms[index];
    std::vector<Setup> own;
    for (Setup setup : built) {
      setup.form = index;
      if (std::ranges::count(cases.maker.combinations(), setup.combination) > 0 &&
          (setup.lead || !cases.form.brief))
        own.push_back(setup);
    }
    if (own.empty()) continue;
    drop_contradicted_types(executor, cases, own);
    measure_growth(executor, cases, own.front());
    all.insert(all.end(), own.begin(), own.end());
  }
  std::set<int> told;
  for (const Setup& setup : built) {
    if (std::ranges::count(all, setup.combination, &Setup::combination) > 0 ||
        !told.insert(setup.combination).second)
      continue;
    not_reached::ContradictedTypes types;
    for (const auto* side : {&executor.signature().inputs, &executor.signature().outputs}) {
      for (const Parameter& parameter : *side)
        types.names.push_back(parameter.name + '=' +
                              std::string(name_of(parameter.dtypes[setup.combination])));
    }
    left_out.emplace_back(std::move(types));
  }
  return all;
}

std::vector<int> first_combinations(std::span<const Setup> setups) {
  std::vector<int> combinations;
  for (const Setup& setup : setups) {
    if (setup.platform == setups.front().platform && setup.attribute_set == 0)
      combinations.push_back(setup.combination);
  }
  return combinations;
}

}  // namespace tilewright::sweep
