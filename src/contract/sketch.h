// A case in which each number is an expression in letters.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "cases/case_maker.h"
#include "contract/numbers.h"

namespace tilewright::contract {

struct Sketch {
  explicit Sketch(Case witness) : one(std::move(witness)), slots(slots_of(one)) {
    for (const Slot slot : slots) numbers.emplace_back(number_at(one, slot));
  }

  [[nodiscard]] Case at(const LetterValues& values) const {
    Case made = one;
    for (size_t i = 0; i < slots.size(); ++i)
      set_number(made, slots[i], numbers[i].with(values).number().value());
    return made;
  }

  [[nodiscard]] Case with(char letter, int64_t value) const {
    LetterValues values = home;
    values[letter] = value;
    return at(values);
  }

  [[nodiscard]] std::vector<Dimension> numbers_in(Slot::In in, size_t owner) const {
    std::vector<Dimension> found;
    for (size_t i = 0; i < slots.size(); ++i) {
      if (slots[i].in == in && slots[i].owner == owner) found.push_back(numbers[i]);
    }
    return found;
  }

  /// Of an attribute, or of the input that holds a list.
  [[nodiscard]] const std::string& name_of_list(const Signature& signature, Slot slot) const {
    return slot.in == Slot::In::Attribute ? signature.attributes[slot.owner].name
                                          : signature.inputs[one.inputs[slot.owner].parameter].name;
  }

  Case one;
  std::vector<Slot> slots;
  std::vector<Dimension> numbers;
  LetterValues home;
};

}  // namespace tilewright::contract
