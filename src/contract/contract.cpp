#include "contract/contract.h"

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "base/error.h"
#include "cases/attribute.h"
#include "cases/domain.h"
#include "cases/measures.h"
#include "cases/type_combinations.h"
#include "contract/doubt.h"
#include "contract/examples.h"
#include "contract/generalise.h"
#include "contract/guesses.h"
#include "contract/host_search.h"
#include "contract/kernel_search.h"
#include "contract/numbers.h"
#include "contract/variations.h"

namespace tilewright {
namespace contract {
namespace {

constexpr size_t kHighestRankSearched = 5;
constexpr int kRoundsOfSearch = 60;
constexpr size_t kMostForms = 24;
constexpr size_t kMostExamplesRun = 16;
constexpr size_t kMostExamplesGeneralised = 4;
constexpr size_t kMostRangeSets = 256;

/// Values of the user's letters at which no tail can be mistaken for a shape. Two rounds differ.
LetterValues round_values(const CaseMaker& maker, int round) {
  const std::vector<Letter>& letters = maker.letters();
  LetterValues values;
  for (size_t i = 0; i < letters.size(); ++i) {
    int64_t value =
        usual_shape(letters.size())[i] * (round == 0 ? 1 : 2 + static_cast<int64_t>(i % 2));
    if (const auto& range = letters[i].range) {
      // The end of a narrow range is passed, as only large tensors show what their shapes are.
      const Domain domain{range->first, range->first == range->last ? range->last : INT32_MAX,
                          range->step};
      value = domain.last < domain.first ? domain.first : domain.at_least(value);
    }
    values[letters[i].name] = value;
  }
  return values;
}

Case case_at(const CaseMaker& maker, const Platform& platform, int combination,
             const LetterValues& values) {
  std::vector<int64_t> ordered;
  for (const Letter& letter : maker.letters()) ordered.push_back(values.at(letter.name));
  return maker.make(platform, combination, ordered);
}

/// Whether the user said anything that a search for the inputs' shapes would overrule.
bool states_shapes(const CaseMaker& maker) {
  const Settings& settings = maker.settings();
  return maker.has_shapes() || !settings.shapes.empty() || !settings.declared_shapes.empty() ||
         !settings.dims.empty() || maker.letters().size() != 1 || maker.signature().inputs.empty();
}

Fixed fixed_by(const CaseMaker& maker, const Settings& settings, const Platform& platform,
               std::span<const int> combinations) {
  Fixed fixed{case_at(maker, platform, combinations.front(), round_values(maker, 0))};
  fixed.combinations.assign(combinations.begin(), combinations.end());
  const auto names = [](const auto& list, const std::string& name) {
    return std::ranges::any_of(list, [&](const auto& entry) { return entry.name == name; });
  };
  const Signature& signature = maker.signature();
  for (const auto* side : {&signature.inputs, &signature.outputs}) {
    for (const Parameter& parameter : *side) {
      const std::string& name = parameter.name;
      const bool input = side == &signature.inputs;
      const bool from_file = names(settings.input_files, name);
      const bool unnamed = (input || signature.inputs.empty()) &&
                           (names(settings.shapes, "") || names(settings.declared_shapes, ""));
      // With no shape stated, --dim is about the length of every input.
      const bool vectors = input && states_shapes(maker) && !maker.has_shapes();
      fixed.shapes.push_back(from_file || unnamed || vectors || names(settings.shapes, name) ||
                             names(settings.declared_shapes, name));
      fixed.values.push_back((input && fixed.shapes.back()) || settings.fills.contains(name) ||
                             settings.ranges.contains(name));
    }
  }
  for (const Attribute& attribute : signature.attributes)
    fixed.attributes.push_back(settings.attributes.contains(attribute.name));
  return fixed;
}

/// One form for each choice of a range for each letter.
std::vector<Form> for_each_range(const Form& whole) {
  std::vector<Form> forms = {whole};
  for (const auto& [letter, ranges] : whole.settings.dims) {
    if (!whole.home.contains(letter)) continue;
    for (const Form& form : std::exchange(forms, {})) {
      for (const DimRange& range : ranges) forms.emplace_back(form).settings.dims[letter] = {range};
    }
    if (forms.size() > kMostRangeSets) {
      throw BadInput(
          tr("the values of --dim make more than {} combinations; join them into ranges, as in "
             "--dim n=8..4096:8",
             "--dim 的取值组合超过了 {} 种；请把它们合并成范围，例如 --dim n=8..4096:8",
             kMostRangeSets));
    }
  }
  return forms;
}

/// The ranks and the attributes, which tell examples that are worth a form of their own.
std::string outline_of(Case one) {
  for (const Slot slot : slots_of(one)) {
    if (slot.in != Slot::In::Attribute) set_number(one, slot, 1);
  }
  for (AttrValue& value : one.attributes) {
    if (std::holds_alternative<double>(value)) value = 0.0;
  }
  one.combination = 0;
  return identity_of(one);
}

/// Whether `one`, which was made from the example, has pads or sizes that had to be guessed.
bool leaves_numbers_open(const Example& example, const Signature& signature, const Case& one) {
  for (size_t i = 0; i < example.inputs.size(); ++i) {
    if (example.inputs[i].list.empty() && describes_the_call(signature, one, i)) return true;
  }
  return std::ranges::any_of(signature.attributes, [&](const Attribute& attribute) {
    return attribute.required && !example.attributes.contains(attribute.name) &&
           (std::holds_alternative<int64_t>(attribute.value) ||
            std::holds_alternative<Shape>(attribute.value));
  });
}

class ContractFinder {
 public:
  ContractFinder(Executor& executor, const Settings& settings, const Platform& platform,
                 std::span<const int> combinations, int64_t allowance)
      : settings_(settings),
        signature_(executor.signature()),
        maker_(with_required_attributes(settings, signature_), signature_),
        prober_(executor, fixed_by(maker_, settings, platform, combinations), allowance),
        start_(prober_.fixed().one) {
    const auto is_text = [](const Attribute& attribute) {
      return std::holds_alternative<std::string>(attribute.value);
    };
    if (std::ranges::any_of(signature_.attributes, is_text))
      words_ = compared_words(settings.project.dir);
  }

  Contract run() {
    Contract contract = find_forms();
    contract.steps = prober_.spent();
    return contract;
  }

 private:
  Contract find_forms() {
    if (states_shapes(maker_)) return {for_each_range(completed())};
    prober_.reserve(40);
    const std::vector<Example> examples = read_examples(settings_.project.dir, signature_);
    try_vectors();
    try_examples(examples);
    if (!best_.fits()) search();
    prober_.reserve(0);
    if (!best_.launched())
      return {{form_when_nothing_runs()}, best_.accepted ? Prose() : best_.outcome.reason};
    best_ = bound_indices(prober_, std::move(best_));
    add_form(best_, best_example_);
    for (const auto& [probe, origin] : other_examples_) add_form(probe, origin);
    prober_.reserve(20);
    const std::vector<Probe> variations = find_variations(prober_, best_, words_);
    prober_.reserve(0);
    for (const Probe& probe : variations) add_form(probe, {});
    note_vectors_unlike_examples();
    forms_.insert(forms_.end(), literal_forms_.begin(), literal_forms_.end());
    return {std::move(forms_)};
  }

  Probe settled(Case one, int rounds = kRoundsOfSearch) {
    Probe asked = find_accepted(prober_, std::move(one), words_, rounds);
    return asked.accepted ? find_fitting(prober_, prober_.launch(asked.one)) : asked;
  }

  bool consider(Probe probe) {
    const bool further = !best_.accepted && (probe.accepted || probe.outcome.host.progress >=
                                                                   best_.outcome.host.progress);
    if (!further && probe.misfit + 1 >= best_.misfit && (!probe.fits() || best_.fits()))
      return false;
    best_ = std::move(probe);
    best_example_ = {};
    return true;
  }

  /// The user's form, with the required attributes and the shapes that it leaves open.
  Form completed() {
    Form plain{.settings = maker_.settings(), .home = round_values(maker_, 0)};
    const Probe asked = prober_.ask(start_);
    plain.infers = asked.accepted && completed_form(prober_, settings_, asked, plain.home).infers;
    const Fixed& fixed = prober_.fixed();
    const bool open = std::ranges::count(fixed.shapes, false) > 0 &&
                      largest_tensor(start_) >= element_count(usual_shape(1)) &&
                      !plain.home.empty();
    const bool guessed = maker_.settings().attributes.size() > settings_.attributes.size();
    if (start_.inputs.empty() || (!open && !guessed)) return plain;
    if (asked.accepted && (!open || prober_.launch(start_).fits())) return plain;
    const Probe witness =
        open ? settled(start_) : find_accepted(prober_, start_, words_, kRoundsOfSearch);
    if (!witness.accepted || (open && !witness.fits()) ||
        witness.one.inputs.size() != start_.inputs.size())
      return plain;
    Form form = completed_form(prober_, settings_, witness, plain.home);
    if (!open) return form;
    note_doubts(prober_, witness, form);
    // What holds at one size may be chance.
    const CaseMaker whole(form.settings, signature_);
    const Case again =
        case_at(whole, start_.platform, witness.one.combination, round_values(maker_, 1));
    prober_.fix(again);
    const Probe second = prober_.launch(again);
    return second.fits() || !second.accepted ? form : plain;
  }

  void try_vectors() {
    vectors_ = prober_.ask(guess_case(signature_, start_, usual_shape(1)));
    consider(vectors_.accepted ? find_fitting(prober_, prober_.launch(vectors_.one)) : vectors_);
  }

  /// Without the outputs' shapes, if they would be the same.
  Case with_open_outputs(const Case& stated) {
    Case open = stated;
    for (Argument& output : open.outputs) output.shape.reset();
    const Probe asked = prober_.ask(open);
    for (size_t i = stated.inputs.size(); i < tensor_count(stated); ++i) {
      const std::optional<Shape>& shape = tensor_at(stated, i).shape;
      const bool known = i < asked.outcome.tensors.size() && !asked.outcome.host.inference_failed;
      const bool same = known && shape &&
                        (asked.is_inferred(i) || asked.outcome.tensors[i].tensor.shape == shape);
      const bool listed = std::ranges::count(stated.outputs, tensor_at(stated, i).parameter,
                                             &Argument::parameter) > 1;
      if (!same || listed) tensor_at(open, i).shape = shape;
    }
    return open;
  }

  void try_examples(const std::vector<Example>& examples) {
    std::set<std::string> seen;
    std::set<std::string> outlines;
    for (const Example& example : examples) {
      if (prober_.exhausted() || literal_forms_.size() == kMostExamplesRun) break;
      const Case one = case_of(example, signature_,
                               guess_case(signature_, start_, *example.inputs.front().shape),
                               prober_.fixed().combinations);
      if (!seen.insert(identity_of(one)).second) continue;
      add_literal_form(one, example);
      // Where vectors fit, the search for variations finds the rest with less work.
      const bool plain = std::ranges::all_of(one.inputs, [&](const Argument& input) {
        return input.shape == one.inputs.front().shape;
      });
      if ((plain && is_plain(best_) && best_.fits()) ||
          outlines.size() == kMostExamplesGeneralised || !outlines.insert(outline_of(one)).second)
        continue;
      Probe probe = settled(with_open_outputs(one), kRoundsOfSearch / 4);
      if (best_.fits() && probe.fits()) {
        other_examples_.emplace_back(bound_indices(prober_, std::move(probe)), example.origin);
      } else if (consider(std::move(probe))) {
        best_example_ = example.origin;
      }
    }
  }

  void add_literal_form(const Case& one, const Example& example) {
    constexpr int64_t kLargestTriedFirst = 1 << 18;
    // A test of the tiling function never runs the kernel, so its shapes can be wrong.
    const Probe probe =
        largest_tensor(one) <= kLargestTriedFirst ? prober_.launch(one) : prober_.ask(one);
    const bool trusted = example.exact && !leaves_numbers_open(example, signature_, one);
    if (!probe.accepted || (probe.launched() && !probe.fits() && !trusted)) return;
    Form form = literal_form(prober_, settings_, probe);
    form.source = Form::Source::Example;
    form.example = example.origin;
    form.settings.dtypes = dtypes_naming(signature_, one.combination);
    if (probe.launched() && !probe.fits()) note_doubts(prober_, probe, form);
    if (!probe.launched() && !(best_.fits() && is_plain(best_)))
      form.all_in_doubt = !prober_.launch(with_small_dimensions(one)).fits();
    if (form.all_in_doubt && form.doubted.empty())
      form.doubted = {probe.outcome.tensors.front().name};
    form.overruled.clear();
    literal_forms_.push_back(std::move(form));
  }

  /// Whether the tiling function takes a tensor of any rank for so many elements.
  bool ignores_ranks() {
    if (!vectors_.outcome.tiling) return false;
    for (size_t rank = 2; rank <= kHighestRankSearched; ++rank) {
      Shape shape(rank - 2, 2);
      shape.insert(shape.end(), {48 >> (rank - 2), 128});
      if (!same_tiling(prober_.ask(guess_case(signature_, start_, shape)).outcome,
                       vectors_.outcome))
        return false;
    }
    return true;
  }

  void note_vectors_unlike_examples() {
    const auto has_vectors = [&](const Form& form) {
      const auto shape = std::ranges::find(form.settings.shapes, signature_.inputs.front().name,
                                           &Named<ShapePattern>::name);
      return shape == form.settings.shapes.end() || shape->value.size() < 2;
    };
    if (literal_forms_.empty() || std::ranges::any_of(literal_forms_, has_vectors) ||
        std::ranges::all_of(forms_, has_vectors))
      return;
    for (Form& form : forms_) form.unlike_examples = form.example.file.empty() && has_vectors(form);
  }

  void search() {
    if (ignores_ranks() && best_.launched()) return;
    std::vector<Probe> starts;
    for (size_t rank = 1; rank <= kHighestRankSearched; ++rank)
      starts.push_back(prober_.ask(guess_case(signature_, start_, usual_shape(rank))));
    std::ranges::stable_sort(starts, std::greater(), [](const Probe& probe) {
      return probe.accepted ? INT64_MAX : probe.outcome.host.progress;
    });
    // First without repairs, as a wrong rank can take many that lead nowhere.
    for (Probe& start : starts) {
      if (start.accepted && !best_.fits() && !prober_.exhausted())
        consider(start = prober_.launch(start.one));
    }
    std::ranges::stable_sort(starts, {}, &Probe::misfit);
    for (const Probe& start : starts) {
      if (!best_.fits() && !prober_.exhausted()) consider(settled(start.one));
    }
    if (best_.accepted) return;
    prober_.reserve(20);
    prober_.overlook_inference();
    for (const Probe& start : starts) {
      if (start.outcome.host.inference_failed && !best_.fits())
        consider(settled(start.one, kRoundsOfSearch / 4));
    }
  }

  /// Whether every input is a vector of one length, and nothing else is said of the tensors.
  [[nodiscard]] bool is_plain(const Probe& probe) const {
    const auto is_vector = [&](const Argument& input) {
      return input.shape == probe.one.inputs.front().shape && input.shape->size() == 1;
    };
    const auto same_values = [](const Argument& a, const Argument& b) {
      return a.list == b.list && a.range == b.range;
    };
    return std::ranges::all_of(probe.one.inputs, is_vector) &&
           std::ranges::equal(probe.one.inputs, start_.inputs, same_values) &&
           std::ranges::none_of(probe.one.outputs,
                                [](const Argument& output) { return output.shape.has_value(); });
  }

  [[nodiscard]] Form vector_form(const Probe& probe) const {
    Form form = literal_form(prober_, settings_, probe);
    form.settings.shapes.clear();
    form.source = Form::Source::Vectors;
    form.home = {{'n', probe.one.inputs.front().shape->front()}};
    return form;
  }

  /// The sweep then shows the refusals or the crashes.
  Form form_when_nothing_runs() {
    Form form = best_.accepted ? literal_form(prober_, settings_, best_)
                               : Form{.settings = maker_.settings(),
                                      .source = Form::Source::Vectors,
                                      .home = round_values(maker_, 0)};
    const bool guessed = maker_.settings().attributes.size() > settings_.attributes.size();
    if (guessed || identity_of(best_.one) != identity_of(vectors_.one)) {
      form.all_in_doubt = best_.outcome.host.progress > vectors_.outcome.host.progress || guessed;
      if (form.all_in_doubt) form.doubted = {signature_.inputs.front().name};
    }
    return form;
  }

  bool follows_the_length(const Probe& probe) {
    const int64_t length = probe.one.inputs.front().shape->front();
    for (const Slot slot : slots_of(probe.one)) {
      if (slot.in != Slot::In::Shape && number_at(probe.one, slot) == length) return false;
    }
    const Probe longer = prober_.ask(with_dimension(probe.one, length, 2 * length));
    if (longer.outcome.status == Status::Refused || same_tiling(longer.outcome, probe.outcome))
      return false;
    // A length that the search had to choose may be the kernel's own.
    return length == usual_shape(1).front() ||
           prober_.launch(longer.one).extents != probe.extents ||
           prober_.launch(with_dimension(probe.one, length, length / 2)).extents != probe.extents;
  }

  Form form_like(const Probe& probe) {
    Form form = !probe.launched() ? literal_form(prober_, settings_, probe)
                : is_plain(probe) && follows_the_length(probe)
                    ? vector_form(probe)
                    : generalise(prober_, settings_, probe);
    note_doubts(prober_, probe, form);
    return form;
  }

  void add_form(const Probe& probe, const Location& example) {
    if (forms_.size() == kMostForms || (!forms_.empty() && prober_.exhausted())) return;
    Form form = form_like(probe);
    if (std::optional<Probe> other = refute(prober_, probe, form)) {
      if (const Probe repaired = bound_indices(prober_, find_fitting(prober_, std::move(*other)));
          repaired.fits()) {
        Form better = form_like(repaired);
        if (!refute(prober_, repaired, better)) form = std::move(better);
      }
    }
    const auto same = [&](const Form& other) {
      return other.settings.shapes == form.settings.shapes &&
             other.settings.attributes == form.settings.attributes &&
             other.settings.fills == form.settings.fills;
    };
    // A form that the allowance cut short has pinned what may be free.
    if (std::ranges::any_of(forms_, same) || (!forms_.empty() && prober_.exhausted())) return;
    form.example = example;
    // Rows get a whole sweep even where vectors came first, since they are what most kernels mean.
    const auto is_rows = [](const Form& other) { return other.home.size() > 1 && !other.brief; };
    form.brief = !forms_.empty() && (form.all_in_doubt || form.home.size() < 2 ||
                                     std::ranges::any_of(forms_, is_rows));
    forms_.push_back(std::move(form));
  }

  const Settings& settings_;
  const Signature& signature_;
  CaseMaker maker_;
  Prober prober_;
  Case start_;
  std::vector<std::string> words_;
  Probe vectors_;
  Probe best_;
  Location best_example_;
  std::vector<std::pair<Probe, Location>> other_examples_;
  std::vector<Form> literal_forms_;
  std::vector<Form> forms_;
};

}  // namespace
}  // namespace contract

Settings with_required_attributes(Settings settings, const Signature& signature) {
  for (const Attribute& attribute : signature.attributes) {
    if (attribute.required)
      settings.attributes.try_emplace(
          attribute.name, std::vector{to_text(contract::guess_attribute(attribute, {1}))});
  }
  return settings;
}

Contract work_out_contract(Executor& executor, const Settings& settings, const Platform& platform,
                           std::span<const int> combinations, int64_t allowance) {
  return contract::ContractFinder(executor, settings, platform, combinations, allowance).run();
}

}  // namespace tilewright
