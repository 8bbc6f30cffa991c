// Decides which buffer holds each part of a formula, and reuses those that are no longer needed.
#include "generate/buffers.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "generate/names.h"

namespace tilewright::generate {

Buffers::Buffers(const Formula& formula)
    : formula_(formula),
      places_(formula.nodes.size()),
      uses_(formula.nodes.size()),
      need_(formula.nodes.size()) {
  constexpr int kForEver = 1 << 16;
  for (int index = 0; index < std::ssize(formula.nodes); ++index) {
    const bool compares = row_of(formula.nodes[index].op).form == Form::Comparison;
    if (extent_of(index) == Extent::Scalar || compares) continue;
    const std::vector<int> operands = operands_by_need(index);
    for (int order = 0; order < std::ssize(operands); ++order) {
      const int operand = operands[order];
      need_[index] = std::max({need_[index], 1, need_[operand] + order});
      // A value for each line that tiles use is needed again in each pass, so it is never freed.
      if (extent_of(operand) == Extent::Line)
        uses_[operand] += extent_of(index) == Extent::Line ? 1 : kForEver;
    }
  }
}

void Buffers::start_pass(const std::vector<int>& results) {
  free_tiles_.clear();
  temporaries_ = 0;
  for (int index = 0; index < std::ssize(places_); ++index) {
    if (extent_of(index) != Extent::Element) continue;
    places_[index].clear();
    uses_[index] = 0;
  }
  std::set<int> needed(results.begin(), results.end());
  for (int index = formula_.root; index >= 0; --index) {
    if (!needed.contains(index) || extent_of(index) == Extent::Scalar || !places_[index].empty())
      continue;
    for (const int operand : formula_.operands_of(index)) {
      needed.insert(operand);
      if (extent_of(operand) == Extent::Element) ++uses_[operand];
    }
  }
}

void Buffers::offer_output(const std::string& name) {
  output_ = name;
  free_tiles_.push_back(name);
}

std::vector<int> Buffers::operands_by_need(int index) const {
  std::vector<int> operands = formula_.operands_of(index);
  std::ranges::stable_sort(operands, std::greater(), [&](int operand) { return need_[operand]; });
  return operands;
}

std::string Buffers::take(int user) {
  std::vector<std::string>& free = free_like(user);
  auto found = std::ranges::find(free, output_);
  if (user != formula_.root || found == free.end()) {
    found = std::ranges::find_if(free, [&](const std::string& name) { return name != output_; });
  }
  // A last call that cannot work in place needs the output free.
  if (found == free.end() && !formula_.nodes[formula_.root].is_library_call()) found = free.begin();
  if (found != free.end()) {
    std::string name = *found;
    free.erase(found);
    return name;
  }
  if (extent_of(user) == Extent::Line) return take_line("line");
  most_temporaries_ = std::max(most_temporaries_, temporaries_ + 1);
  return fmt::format("temp{}", temporaries_++);
}

std::string Buffers::take_over_operands(int user) {
  release_operands(user);
  return take(user);
}

std::string Buffers::take_line(std::string_view stem) {
  const auto earlier = std::ranges::count_if(
      lines_, [&](const std::string& name) { return is_numbered(name, stem); });
  return lines_.emplace_back(fmt::format("{}{}", stem, earlier));
}

std::string Buffers::borrow(int user) { return borrowed_.emplace_back(take(user)); }

void Buffers::give_back(int user) {
  std::vector<std::string>& free = free_like(user);
  for (std::string& name : borrowed_) free.insert(free.begin(), std::move(name));
  borrowed_.clear();
}

void Buffers::release(int index) {
  if (extent_of(index) == Extent::Scalar || --uses_[index] != 0) return;
  free_like(index).insert(free_like(index).begin(), places_[index]);
}

void Buffers::release_operands(int user) {
  const std::vector<int> operands = formula_.operands_of(user);
  for (auto operand = operands.rbegin(); operand != operands.rend(); ++operand) release(*operand);
  give_back(user);
}

std::vector<std::string>& Buffers::free_like(int index) {
  return extent_of(index) == Extent::Line ? free_lines_ : free_tiles_;
}

}  // namespace tilewright::generate
