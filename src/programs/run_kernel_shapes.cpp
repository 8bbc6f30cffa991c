#include "programs/run_kernel_shapes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"

namespace tilewright::programs {
namespace {

constexpr std::string_view kShapeLetters = "nmkjihgfedcba";
constexpr int64_t kLargestFactor = 4;

std::set<int64_t> lengths_in(std::span<const Shape> shapes) {
  std::set<int64_t> lengths;
  for (const Shape& shape : shapes) lengths.insert(shape.begin(), shape.end());
  std::erase_if(lengths, [](int64_t length) { return length <= 1; });
  return lengths;
}

/// A length of 1 is a batch if all the tensors of the highest rank start with it.
bool starts_with_batch(const std::vector<Shape>& shapes, size_t rank) {
  return rank > 1 && std::ranges::all_of(shapes, [&](const Shape& shape) {
           return shape.size() < rank || shape[0] == 1;
         });
}

/// As a multiple, a part or a product of the inputs' lengths. False if it is none of these.
bool explain_length(int64_t length, const std::set<int64_t>& only_in_inputs,
                    std::map<int64_t, std::string>& texts) {
  for (const int64_t first : only_in_inputs) {
    const std::string letter = texts[first];
    if (letter.size() != 1) continue;
    for (const int64_t second : only_in_inputs) {
      if (second <= first || length / first != second || length % first != 0) continue;
      texts[length] = fmt::format("{}*{}", letter, texts[second]);
      return true;
    }
  }
  for (const int64_t other : only_in_inputs) {
    const std::string letter = texts[other];
    const int64_t larger = std::max(length, other);
    const int64_t smaller = std::min(length, other);
    if (letter.size() != 1 || larger % smaller != 0 || larger / smaller > kLargestFactor) continue;
    texts[smaller] = letter;
    texts[larger] = fmt::format("{}*{}", larger / smaller, letter);
    return true;
  }
  return false;
}

}  // namespace

std::vector<std::string> shape_patterns(std::span<const Shape> inputs,
                                        std::span<const Shape> outputs) {
  std::vector<Shape> all(inputs.begin(), inputs.end());
  all.insert(all.end(), outputs.begin(), outputs.end());
  std::string_view letters = kShapeLetters;
  const auto next_letter = [&](int64_t length) {
    if (letters.empty()) return std::to_string(length);
    std::string letter(letters.substr(0, 1));
    letters.remove_prefix(1);
    return letter;
  };

  std::map<int64_t, std::string> texts;
  for (const Shape& shape : inputs.empty() ? outputs : inputs) {
    for (auto length = shape.rbegin(); length != shape.rend(); ++length) {
      if (*length > 1 && !texts.contains(*length)) texts[*length] = next_letter(*length);
    }
  }
  const std::set<int64_t> in_outputs = lengths_in(outputs);
  std::set<int64_t> only_in_inputs = lengths_in(inputs);
  std::erase_if(only_in_inputs, [&](int64_t length) { return in_outputs.contains(length); });
  for (const int64_t length : in_outputs) {
    if (texts.contains(length) || explain_length(length, only_in_inputs, texts)) continue;
    for (const int64_t other : only_in_inputs) texts.erase(other);
    break;
  }

  size_t rank = 0;
  for (const Shape& shape : all) rank = std::max(rank, shape.size());
  // With an output of a lower rank, the batch may be among its lengths or not.
  const bool full_outputs =
      std::ranges::all_of(outputs, [&](const Shape& shape) { return shape.size() == rank; });
  const std::string batch = starts_with_batch(all, rank) && full_outputs ? next_letter(1) : "1";
  std::vector<std::string> patterns;
  for (const Shape& shape : all) {
    std::vector<std::string> parts;
    for (const int64_t length : shape) {
      const bool is_batch = parts.empty() && shape.size() == rank && length == 1;
      parts.push_back(is_batch                 ? batch
                      : texts.contains(length) ? texts[length]
                                               : std::to_string(length));
    }
    patterns.push_back(parts.empty() ? "[]" : join(parts, ","));
  }
  return patterns;
}

}  // namespace tilewright::programs
