#include "history/follow.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <utility>

#include "history/sources.h"
#include "machine/junk.h"

namespace tilewright::history {
namespace {

constexpr size_t kMostSteps = 200;
/// Fewer rounds of an accumulation are shown one by one.
constexpr int64_t kLeastFoldedRounds = 8;

bool same_line(const Write& one, const Write& other) {
  return one.site.line == other.site.line && one.site.file == other.site.file;
}

Slice element_read_by(const Write& read) {
  const Area& area = read.sources[0];
  return {&area, area.begin, area.end, area.type};
}

/// Whether the element is as fresh memory holds it.
bool is_untouched(const Slice& element) {
  const int bits = std::min(bits_of(element.type), 32);
  const std::optional<uint64_t> held = element.area->bits_at(element.begin, bits);
  return !held || *held == (machine::kJunk >> (element.begin & 15) & ((uint64_t{1} << bits) - 1));
}

/// Whether the element changed between its last write and its use.
bool changed_unseen(const Slice& element, const Write& writer) {
  const auto bits = static_cast<int>(std::min(element.end, writer.dst.end) - element.begin);
  const std::optional<uint64_t> written = writer.dst.bits_at(element.begin, bits);
  const std::optional<uint64_t> read = element.area->bits_at(element.begin, bits);
  return written && read && *written != *read;
}

template <class Visit>
void each_value(History& history, Visit visit) {
  visit(history.element);
  for (HistoryStep& step : history.steps) {
    visit(step.result);
    for (TracedValue& source : step.sources) visit(source);
    for (ScalarSource& source : step.scalar_sources) visit(source.read);
    for (FoldedValues& folded : step.folded) {
      for (TracedValue& example : folded.examples) visit(example);
    }
  }
}

class Follower {
 public:
  explicit Follower(const machine::Launch& launch) : launch_(launch), roots_(launch) {}

  History follow(const Area& area) {
    const Slice element{&area, area.begin, area.end, area.type};
    History history{.element = trace(element), .inputs = inputs_of(roots_.of(element))};
    std::vector<std::pair<int, HistoryStep>> steps;
    while (!pending_.empty() && steps.size() < kMostSteps) {
      const int id = pending_.front();
      pending_.pop_front();
      steps.emplace_back(id, describe(id));
    }
    std::ranges::stable_sort(steps, std::greater(),
                             [&](const auto& step) { return found_[step.first].write->time; });
    std::vector<int> places(found_.size(), -1);
    for (auto& [id, step] : steps) {
      places[id] = static_cast<int>(history.steps.size());
      history.steps.push_back(std::move(step));
    }
    each_value(history, [&](TracedValue& value) {
      if (value.step < 0) return;
      value.step = places[value.step];
      if (value.step < 0) value.origin = Origin::NotKept;
    });
    return history;
  }

 private:
  struct Found {
    const Write* write;
    Slice element;
  };

  [[nodiscard]] std::string name_of(const Area& area) const {
    if (area.region != machine::kUb) return launch_.regions[area.region].name;
    return area.buffer_site.file == nullptr ? "UB" : machine::buffer_name(area.buffer_site);
  }

  [[nodiscard]] static int64_t index_of(const Slice& element) {
    return (element.begin - element.area->buffer_begin) / bits_of(element.type);
  }

  /// An element of an input or an output is shown in that tensor's type.
  [[nodiscard]] TracedValue value_in(Slice element) const {
    if (const int index = element.area->region; index != machine::kUb) {
      const machine::Region& region = launch_.regions[index];
      const bool typed =
          region.role == machine::Role::Input || region.role == machine::Role::Output;
      if (typed && element.begin % bits_of(region.dtype) == 0) element.type = region.dtype;
    }
    return {name_of(*element.area), index_of(element), element.type, element.value()};
  }

  [[nodiscard]] std::vector<ElementRange> inputs_of(const Roots& roots) const {
    std::vector<ElementRange> ranges;
    if (!roots.complete) return ranges;
    for (const auto& [index, span] : roots.inputs) {
      const machine::Region& region = launch_.regions[index];
      const int bits = bits_of(region.dtype);
      ranges.push_back({region.name, span.first / bits, (span.second + bits - 1) / bits});
    }
    return ranges;
  }

  /// The number of the step, which is queued if it is new. Junk and padding are followed first.
  int step_for(const Write& write, const Slice& element) {
    const auto [place, is_new] = ids_.try_emplace({&write, element.begin}, found_.size());
    if (is_new) {
      found_.push_back({&write, element});
      roots_.of(element).suspect ? pending_.push_front(place->second)
                                 : pending_.push_back(place->second);
    }
    return place->second;
  }

  TracedValue trace(const Slice& element) {
    TracedValue value = value_in(element);
    const Write* writer = element.writer();
    if (writer == nullptr) {
      value.origin = origin_of_unwritten(launch_, *element.area, element.begin);
      if (value.origin == Origin::Unwritten && !is_untouched(element)) {
        value.origin = Origin::RawPointer;
      }
    } else if (!writer->kept) {
      value.origin = Origin::NotKept;
    } else if (changed_unseen(element, *writer)) {
      value.origin = Origin::RawPointer;
    } else {
      value.step = step_for(*writer, element);
    }
    return value;
  }

  HistoryStep describe(int id) {
    const auto [write, element] = Found(found_[id]);
    HistoryStep step{write->call,
                     {write->site.file != nullptr ? write->site.file : "", write->site.line},
                     write->core,
                     write->effect};
    Slice result{&write->dst, element.begin, element.end, element.type};
    // What was computed as a float is shown as one, though its reader takes it for an integer.
    if (write->effect == StepEffect::Computes && is_floating(write->dst.type) &&
        bits_of(write->dst.type) == bits_of(element.type)) {
      result.type = write->dst.type;
    }
    step.result = value_in(result);
    step.result.step = id;
    if (write->is_read) step.result.name.clear();

    Sources sources = sources_of_call(*write, element);
    step.rounds = skip_rounds(*write, result, sources.slices);
    std::map<int, std::vector<Slice>> operands;
    for (const Slice& slice : sources.slices) {
      // A destination that is also read comes last.
      operands[slice.area->operand == 0 ? abi::kMaxOperands : slice.area->operand].push_back(slice);
    }
    for (const auto& [operand, slices] : operands) {
      if (std::ranges::all_of(slices, [](const Slice& one) { return one.count() == 1; }) &&
          slices.size() <= 2) {
        for (const Slice& slice : slices) step.sources.push_back(trace(slice));
      } else {
        step.folded.push_back(fold(*write, result, slices));
      }
    }
    if (sources.uses_scalar) add_scalar(*write, result, step);
    return step;
  }

  void add_scalar(const Write& write, const Slice& result, HistoryStep& step) {
    TracedValue scalar{"", 0, write.scalar_type, write.scalar, Origin::Scalar};
    if (write.sources.empty() && bits_of(result.type) == bits_of(write.scalar_type) &&
        write.dst.value_at(result.begin, write.scalar_type) == write.scalar) {
      scalar.dtype = result.type;  // A fill may give a float by its bits.
      scalar.value = result.value();
    }
    step.sources.push_back(scalar);
    std::vector<ScalarLink> links = write.links;
    if (write.sources.empty()) step.rounds = skip_scalar_rounds(write, links);
    for (const auto& [match, read] : links) {
      const Slice element = element_read_by(*read);
      step.scalar_sources.push_back(
          {match, {"", 0, element.type, element.value(), Origin::Step, step_for(*read, element)}});
    }
  }

  /// As `skip_rounds`, for a loop that reads an element with GetValue and writes it with SetValue.
  int64_t skip_scalar_rounds(const Write& write, std::vector<ScalarLink>& links) {
    const auto is_accumulator = [&](const ScalarLink& link) {
      return link.read->dst.region == write.dst.region && link.read->dst.begin == write.dst.begin;
    };
    const auto brings_junk = [&](const ScalarLink& link) {
      return !is_accumulator(link) && roots_.of(element_read_by(*link.read)).suspect;
    };
    const auto own = std::ranges::find_if(links, is_accumulator);
    if (own == links.end()) return 1;
    ScalarLink oldest = *own;
    int64_t rounds = 1;
    for (;; ++rounds) {
      const Write* earlier = element_read_by(*oldest.read).writer();
      if (earlier == nullptr || !same_line(*earlier, write)) break;
      const auto next = std::ranges::find_if(earlier->links, is_accumulator);
      if (next == earlier->links.end() || std::ranges::any_of(earlier->links, brings_junk)) break;
      oldest = *next;
    }
    if (rounds < kLeastFoldedRounds) return 1;
    own->read = oldest.read;
    return rounds;
  }

  /// Takes an accumulator among `slices` back to before its line's first round, or else to the
  /// round in which junk or padding came in. Returns how many rounds the step then stands for.
  int64_t skip_rounds(const Write& write, const Slice& result, std::vector<Slice>& slices) {
    const auto accumulates = [&](const Slice& slice) {
      const Write* earlier = slice.writer();
      return slice.area->region == result.area->region && slice.begin == result.begin &&
             earlier != nullptr && same_line(*earlier, write);
    };
    const auto own = std::ranges::find_if(slices, accumulates);
    if (own == slices.end() || write.is_read) return 1;
    Slice oldest = *own;
    int64_t rounds = 1;
    for (; accumulates(oldest); ++rounds) {
      const std::vector<Slice> before = sources_of_call(*oldest.writer(), oldest).slices;
      const auto is_accumulator = [&](const Slice& slice) {
        return slice.area->region == result.area->region && slice.begin == result.begin;
      };
      const auto brings_junk = [&](const Slice& slice) {
        return !is_accumulator(slice) && roots_.of(slice).suspect;
      };
      const auto next = std::ranges::find_if(before, is_accumulator);
      if (next == before.end() || std::ranges::any_of(before, brings_junk)) break;
      oldest = *next;
    }
    if (rounds < kLeastFoldedRounds) return 1;
    *own = oldest;
    return rounds;
  }

  /// Halves the slice until each part is clean or one element.
  void find_suspects(const Slice& slice, int64_t& count, std::optional<Slice>& first) {
    if (!roots_.of(slice).suspect) return;
    const int64_t half = slice.count() / 2;
    if (half == 0) {
      if (count++ == 0) first = slice;
      return;
    }
    find_suspects(slice.elements(0, half), count, first);
    find_suspects(slice.elements(half, slice.count() - half), count, first);
  }

  /// The element that says most about the result: its own lane of a row, the one that a maximum
  /// or a sort chose, one that is not finite, one that is followed anyway, or else the first.
  [[nodiscard]] Slice example_of(const Write& write, const Slice& result,
                                 std::span<const Slice> slices) const {
    const int64_t lanes = (write.dst.end - write.dst.begin) / bits_of(result.type);
    if (lanes > 1 && slices[0].count() == lanes) {
      return slices[0].elements((result.begin - write.dst.begin) / bits_of(result.type));
    }
    std::optional<Slice> followed;
    for (const Slice& slice : slices) {
      for (int64_t i = 0; i < slice.count(); ++i) {
        const Slice one = slice.elements(i);
        const std::optional<double> value = one.value();
        if (value && (value == result.value() || std::isinf(*value))) return one;
        if (!followed && ids_.contains({one.writer(), one.begin})) followed = one;
      }
    }
    return followed.value_or(slices[0].elements(0));
  }

  FoldedValues fold(const Write& write, const Slice& result, std::span<const Slice> slices) {
    FoldedValues folded{name_of(*slices[0].area), slices[0].type, 0, INT64_MAX, INT64_MIN};
    Roots roots;
    std::optional<Slice> suspect;
    for (const Slice& slice : slices) {
      folded.count += slice.count();
      folded.first = std::min(folded.first, index_of(slice));
      folded.last = std::max(folded.last, index_of(slice) + slice.count() - 1);
      for (int64_t i = 0; i < slice.count(); ++i) {
        const double value = slice.elements(i).value().value_or(NAN);
        folded.nans += std::isnan(value) ? 1 : 0;
        if (std::isnan(value)) continue;
        folded.least = std::min(value, folded.least.value_or(value));
        folded.greatest = std::max(value, folded.greatest.value_or(value));
      }
      roots.add(roots_.of(slice));
      find_suspects(slice, folded.suspects, suspect);
    }
    folded.inputs = inputs_of(roots);
    const Slice example = example_of(write, result, slices);
    folded.examples.push_back(trace(example));
    if (suspect && suspect->begin != example.begin) folded.examples.push_back(trace(*suspect));
    return folded;
  }

  const machine::Launch& launch_;
  RootFinder roots_;
  std::vector<Found> found_;
  std::map<std::pair<const Write*, int64_t>, int> ids_;
  std::deque<int> pending_;
};

/// As the launch began, since an input may be changed in place.
std::vector<TracedValue> inputs_at(const machine::Launch& launch, const Area& element) {
  const auto length = [](const machine::Region& region) {
    return region.bytes * 8 / bits_of(region.dtype);
  };
  const int64_t index = element.begin / bits_of(element.type);
  std::vector<TracedValue> values;
  for (const machine::Region& region : launch.regions) {
    if (region.role != machine::Role::Input || region.contents.empty() ||
        length(region) != length(launch.regions[element.region])) {
      continue;
    }
    const int64_t bit = index * bits_of(region.dtype);
    Area area{.first_byte = bit / 8};
    for (int i = 0; i < size_of(region.dtype); ++i) {
      area.bytes.push_back(region.contents[(bit / 8 + i) % region.contents.size()]);
    }
    values.push_back(
        {region.name, index, region.dtype, area.value_at(bit, region.dtype), Origin::Input});
  }
  return values;
}

}  // namespace

History follow(const machine::Launch& launch, const Area& element) {
  History history = Follower(launch).follow(element);
  history.inputs_at_element = inputs_at(launch, element);
  return history;
}

}  // namespace tilewright::history
