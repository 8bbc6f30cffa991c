#include "history/sources.h"

#include <algorithm>
#include <set>

namespace tilewright::history {
namespace {

using machine::Flow;
using machine::Role;

constexpr int kMostDepth = 1000;
constexpr size_t kMostAnswers = 400'000;

Slice whole(const Area& area) { return {&area, area.begin, area.end, area.type}; }

/// The part of `source` that lines up with bits [begin, end) of the write's result.
Slice same_lanes(const Write& write, const Area& source, int64_t begin, int64_t end, DType type) {
  const Area& dst = write.dst;
  Slice slice = whole(source);
  if (source.lane_bits == dst.lane_bits && (source.lane_bits <= 8 || !is_floating(source.type))) {
    // Copies and integer calls keep bits in place, whatever the reader takes them for.
    slice.begin = source.begin + begin - dst.begin;
    slice.end = source.begin + end - dst.begin;
    // An integer call that changes nothing, such as adding 0, is a way to copy floats.
    const auto bits = static_cast<int>(std::min<int64_t>(end - begin, 64));
    if (write.effect != StepEffect::Computes || bits_of(type) != bits_of(source.type) ||
        (is_floating(type) && source.bits_at(slice.begin, bits) == dst.bits_at(begin, bits))) {
      slice.type = type;
    }
  } else {
    slice.begin = source.begin + (begin - dst.begin) / dst.lane_bits * source.lane_bits;
    slice.end = source.begin + ((end - 1 - dst.begin) / dst.lane_bits + 1) * source.lane_bits;
  }
  return slice.end <= source.end ? slice : whole(source);
}

/// Only the side that the mask chose goes into a lane.
void add_chosen(const Write& write, int64_t begin, int64_t end, DType type, Sources& sources) {
  const Area& mask = write.sources[0];
  const int64_t width = write.dst.lane_bits;
  const auto lane_of = [&](int64_t bit) { return (bit - write.dst.begin) / width; };
  const auto side_of = [&](int64_t lane) -> size_t {
    return mask.bits_at(mask.begin + lane * mask.lane_bits, 1) == 1 ? 1 : 2;
  };
  const int64_t last = lane_of(end - 1);
  sources.slices.push_back({&mask, mask.begin + lane_of(begin) * mask.lane_bits,
                            mask.begin + (last + 1) * mask.lane_bits, mask.type});
  sources.uses_scalar = false;
  for (int64_t lane = lane_of(begin), next = lane; lane <= last; lane = next) {
    const size_t side = side_of(lane);
    while (next <= last && side_of(next) == side) ++next;
    if (side >= write.sources.size()) {
      sources.uses_scalar = write.scalar.has_value();
      continue;
    }
    sources.slices.push_back(same_lanes(write, write.sources[side], write.dst.begin + lane * width,
                                        write.dst.begin + next * width, type));
  }
}

}  // namespace

int64_t Slice::count() const { return std::max<int64_t>(1, (end - begin) / bits_of(type)); }

Slice Slice::elements(int64_t first, int64_t count) const {
  const int64_t from = begin + first * bits_of(type);
  return {area, from, std::min(end, from + count * bits_of(type)), type};
}

Sources sources_of(const Write& write, int64_t begin, int64_t end, DType type) {
  Sources sources{{}, write.scalar.has_value()};
  begin = std::max(begin, write.dst.begin);
  end = std::min(end, write.dst.end);
  if (write.flow == Flow::Select && !write.sources.empty()) {
    add_chosen(write, begin, end, type, sources);
    return sources;
  }
  for (const Area& source : write.sources) {
    sources.slices.push_back(write.flow == Flow::Lanes ? same_lanes(write, source, begin, end, type)
                                                       : whole(source));
  }
  return sources;
}

Sources sources_of_call(const Write& write, const Slice& element) {
  Sources sources = sources_of(write, element.begin, element.end, element.type);
  std::vector<Slice> pending(sources.slices.rbegin(), sources.slices.rend());
  sources.slices.clear();
  std::set<std::tuple<const Area*, int64_t, int64_t>> seen;
  while (!pending.empty()) {
    const Slice slice = pending.back();
    pending.pop_back();
    if (!seen.emplace(slice.area, slice.begin, slice.end).second) continue;
    const Write* earlier = slice.writer();
    if (earlier == nullptr || earlier->time != write.time || earlier->sources.empty()) {
      sources.slices.push_back(slice);
      continue;
    }
    const std::vector<Slice> more = sources_of(*earlier, slice.begin, slice.end, slice.type).slices;
    pending.insert(pending.end(), more.rbegin(), more.rend());
  }
  return sources;
}

Origin origin_of_unwritten(const machine::Launch& launch, const Area& area, int64_t bit) {
  if (area.region == machine::kUb) {
    return bit >= area.buffer_begin && bit < area.buffer_end ? Origin::Unwritten
                                                             : Origin::PastBuffer;
  }
  const machine::Region& region = launch.regions[area.region];
  if (bit < 0 || bit >= region.bytes * 8) return Origin::PastTensor;
  if (region.role == Role::Input) return Origin::Input;
  return region.initialized() || region.role == Role::Constants ? Origin::Initial
                                                                : Origin::Unwritten;
}

void Roots::add(const Roots& more) {
  for (const auto& [region, span] : more.inputs) {
    auto& known = inputs.try_emplace(region, span).first->second;
    known = {std::min(known.first, span.first), std::max(known.second, span.second)};
  }
  suspect = suspect || more.suspect;
  complete = complete && more.complete;
}

Roots RootFinder::of(const Slice& slice, int depth) {
  const Area& area = *slice.area;
  Roots roots;
  int64_t at = slice.begin;
  for (auto segment = std::ranges::upper_bound(area.writers, at, {}, &Segment::end);
       segment != area.writers.end() && segment->begin < slice.end; ++segment) {
    if (at < segment->begin) roots.add(of_unwritten(area, at, segment->begin));
    const int64_t from = std::max(at, segment->begin);
    at = std::min(slice.end, segment->end);
    roots.add(of_write(*segment->writer, from, at, depth));
  }
  if (at < slice.end) roots.add(of_unwritten(area, at, slice.end));
  return roots;
}

Roots RootFinder::of_write(const Write& write, int64_t begin, int64_t end, int depth) {
  if (!goes_by_lanes(write.flow)) std::tie(begin, end) = std::pair(write.dst.begin, write.dst.end);
  if (const auto found = known_.find({&write, begin, end}); found != known_.end()) {
    return found->second;
  }
  if (!write.kept || depth > kMostDepth || known_.size() > kMostAnswers) return {.complete = false};
  Roots roots{.suspect = write.effect == StepEffect::Pads || write.effect == StepEffect::Fills ||
                         write.effect == StepEffect::Spoils};
  const Sources sources = sources_of(write, begin, end, write.dst.type);
  for (const Slice& slice : sources.slices) roots.add(of(slice, depth + 1));
  for (const auto& [match, read] : write.links) {
    if (!sources.uses_scalar) break;
    const Roots of_read = of(whole(read->sources[0]), depth + 1);
    roots.add(match == ScalarMatch::Guessed ? Roots{{}, of_read.suspect, false} : of_read);
  }
  return known_[{&write, begin, end}] = roots;
}

Roots RootFinder::of_unwritten(const Area& area, int64_t begin, int64_t end) const {
  Roots roots;
  for (const int64_t bit : {begin, end - 1}) {
    const Origin origin = origin_of_unwritten(launch_, area, bit);
    roots.suspect = roots.suspect || (origin != Origin::Input && origin != Origin::Initial);
  }
  if (area.region == machine::kUb) return roots;
  const machine::Region& region = launch_.regions[area.region];
  begin = std::max<int64_t>(begin, 0);
  end = std::min(end, region.bytes * 8);
  if (region.role == Role::Input && begin < end) roots.inputs[area.region] = {begin, end};
  return roots;
}

}  // namespace tilewright::history
