// A rule of the device that an instruction breaks, whatever its addresses are.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <string_view>

#include "base/finding.h"
#include "tilewright_abi/types.h"

namespace tilewright::machine {

/// A kernel may break a rule in every tile, so this owns no memory: a Finding is made only once.
struct Violation {
  class Argument {
   public:
    Argument() = default;
    Argument(std::integral auto number) : number_(static_cast<int64_t>(number)) {}
    /// The text must be static.
    Argument(std::string_view name) : form_(Form::Name), name_(name) {}
    Argument(const char* name) : Argument(std::string_view(name)) {}
    Argument(DType type);
    /// A phrase with no parameters.
    Argument(PhraseId words) : form_(Form::Words), number_(static_cast<int64_t>(words)) {}
    /// The list of `name(i)`, for each bit i that is set.
    Argument(uint32_t set, std::string_view (*name)(unsigned))
        : form_(Form::Names), number_(set), name_of_bit_(name) {}

    [[nodiscard]] FindingArgument value() const;

   private:
    enum class Form : uint8_t { Number, Name, Words, Names };

    Form form_ = Form::Number;
    int64_t number_ = 0;
    std::string_view name_;
    std::string_view (*name_of_bit_)(unsigned) = nullptr;
  };

  Rule rule;
  Severity severity;
  uint8_t argument_count;
  std::array<Argument, 5> arguments;

  [[nodiscard]] Finding to_finding() const;
};

}  // namespace tilewright::machine
