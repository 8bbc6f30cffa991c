// Turns settings into cases of one operator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/case.h"
#include "base/signature.h"
#include "io/settings.h"

namespace tilewright {

/// A letter in the shapes, with its last --dim if it has one.
struct Letter {
  char name = 'n';
  std::optional<DimRange> range;
};

/// Inputs with no shape of their own take the unnamed --shape, else the shape of the first input
/// that has one, else the letter n. An optional input is absent unless a setting names it.
class CaseMaker {
 public:
  /// Checks every name and value against the signature, and reads the input files. `tensors` are
  /// inputs that are already in memory. Throws BadInput.
  CaseMaker(Settings settings, Signature signature, std::vector<Named<Tensor>> tensors = {});

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Signature& signature() const { return signature_; }

  /// --soc, else the operator's default chip; with --cores and --ub-bytes.
  [[nodiscard]] const Platform& platform() const { return platform_; }

  /// The type combinations that --dtype and the given tensors allow, without repeats. Never empty.
  [[nodiscard]] const std::vector<int>& combinations() const { return combinations_; }

  /// Whether the user said anything of the inputs' shapes.
  [[nodiscard]] bool has_shapes() const { return has_shapes_; }

  /// In order of first use. Empty if every shape is fixed.
  [[nodiscard]] const std::vector<Letter>& letters() const { return letters_; }

  /// The combinations of swept attributes. At least 1.
  [[nodiscard]] size_t attribute_sets() const;

  /// `values` has one for each of `letters()`. Cheap. Throws BadInput if a shape overflows.
  [[nodiscard]] Case make(const Platform& platform, int combination,
                          std::span<const int64_t> values, size_t attribute_set = 0) const;

  /// False if a sum such as n-2 is below 1 at these values. `make` gives such a dimension 0.
  [[nodiscard]] bool allows(std::span<const int64_t> values) const;

  /// The one case that `run`, `explain` and `profile` mean. Throws BadInput if a shape is open.
  [[nodiscard]] Case single() const;

 private:
  /// One tensor of every case. An output without a pattern has its shape inferred.
  struct Slot {
    Argument argument;
    std::optional<ShapePattern> pattern;
    std::optional<Fill> fill;
    std::optional<ValueRange> range;
  };
  /// One value of an attribute. A whole number, or a list of them, may be given in letters.
  struct Choice {
    AttrValue value;
    std::optional<ShapePattern> pattern;
  };
  class Builder;

  [[nodiscard]] int64_t evaluate(const Dimension& dimension, std::span<const int64_t> values) const;
  [[nodiscard]] Argument argument_of(const Slot& slot, std::span<const int64_t> values) const;
  [[nodiscard]] Shape evaluate(const ShapePattern& pattern, std::span<const int64_t> values) const;

  Settings settings_;
  Signature signature_;
  Platform platform_;
  std::vector<int> combinations_;
  bool has_shapes_ = false;
  std::vector<Letter> letters_;
  std::vector<Slot> inputs_;
  std::vector<Slot> outputs_;
  std::vector<std::vector<Choice>> attributes_;
};

}  // namespace tilewright
