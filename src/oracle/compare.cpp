// Compares an output with what was expected of it.
#include "oracle/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/error.h"
#include "base/rules.h"

namespace tilewright {
namespace {

/// The type of each half of a complex number. Any other type is its own.
DType part_type(DType type) {
  if (type == DType::Complex32) return DType::Float16;
  if (type == DType::Complex64) return DType::Float32;
  return type == DType::Complex128 ? DType::Float64 : type;
}

bool is_complex(DType type) { return part_type(type) != type; }

bool agree(DType type, double actual, double expected, Tolerance tolerance) {
  if (std::isnan(actual) || std::isnan(expected)) return std::isnan(actual) && std::isnan(expected);
  if (std::isinf(actual) || std::isinf(expected)) {
    return is_floating(part_type(type)) && actual == rounded_to(type, expected);
  }
  return std::fabs(actual - expected) <=
         tolerance.absolute + tolerance.relative * std::fabs(expected);
}

/// A double cannot tell all 64-bit integers apart.
bool needs_same_bits(const Tensor& actual, const Tensor& expected, Tolerance tolerance) {
  return actual.dtype == expected.dtype && tolerance.absolute == 0 && tolerance.relative == 0 &&
         (actual.dtype == DType::Int64 || actual.dtype == DType::UInt64);
}

/// Byte for byte. Throws BadInput unless the two have as many elements.
bool are_same(const Tensor& actual, const Tensor& expected) {
  if (element_count(expected.shape) != element_count(actual.shape)) {
    throw BadInput(tr("the output has shape {}, but the expected values have shape {}",
                      "输出的形状为 {}，而期望值的形状为 {}", to_text(actual.shape),
                      to_text(expected.shape)));
  }
  return actual.dtype == expected.dtype && actual.data == expected.data;
}

void add_element(Comparison& result, const Tensor& actual, const Tensor& expected, int64_t index) {
  const int parts = is_complex(actual.dtype) || is_complex(expected.dtype) ? 2 : 1;
  for (int part = 0; part < parts; ++part) {
    const double got = value_at(actual, index, part);
    const double wanted = value_at(expected, index, part);
    if (std::bit_cast<uint64_t>(wanted) == kMaskedBits) return;
    const double error = std::fabs(got - wanted);
    if (std::isfinite(error)) result.largest_error = std::max(result.largest_error, error);
    if (needs_same_bits(actual, expected, result.tolerance)
            ? std::memcmp(&actual.data[index * 8], &expected.data[index * 8], 8) == 0
            : agree(actual.dtype, got, wanted, result.tolerance)) {
      continue;
    }
    result.nans += std::isnan(got) ? 1 : 0;
    result.infinities += std::isinf(got) ? 1 : 0;
    if (result.wrong++ == 0) {
      result.first = index;
      result.actual = got;
      result.expected = wanted;
    }
    return;
  }
}

/// "wrong: 6 of 8 elements, 4 of them NaN, by up to 0.5".
Prose extent_text(const Comparison& comparison) {
  Prose text = tr("wrong: {0} of {1}", "{1}中有 {0} 个不符", comparison.wrong,
                  count_of(comparison.elements, "element", "个元素"));
  if (comparison.nans > 0) text += tr(", {} of them NaN", "，其中 {} 个为 NaN", comparison.nans);
  if (comparison.infinities > 0) {
    text += tr(", {} of them infinite", "，其中 {} 个为无穷大", comparison.infinities);
  }
  if (comparison.wrong > comparison.nans + comparison.infinities && comparison.largest_error > 0) {
    text += tr(", by up to {:.3g}", "，最大误差 {:.3g}", comparison.largest_error);
  }
  return text;
}

struct Store {
  int core = 0;
  int64_t tile = 0;   ///< Its place among the core's stores to the tensor.
  int64_t begin = 0;  ///< In bytes.
  const TracedCopy* copy = nullptr;
};

/// Which of the group's copies is the last to cover the byte.
std::optional<int64_t> covering(const TracedCopy& copy, int64_t byte) {
  for (int64_t time = copy.times - 1; time >= 0; --time) {
    const int64_t within = byte - copy.offset - time * copy.step;
    if (within < 0) continue;
    const int64_t row = copy.pitch > 0 ? std::min(within / copy.pitch, copy.rows - 1) : 0;
    if (within - row * copy.pitch < copy.bytes) return time;
  }
  return std::nullopt;
}

std::optional<Store> last_store(const Trace& trace, int tensor, int64_t byte) {
  std::optional<Store> last;
  for (int core = 0; core < std::ssize(trace.cores); ++core) {
    int64_t earlier = 0;
    for (const TracedCopy& copy : trace.cores[core].copies) {
      if (copy.tensor != tensor || !copy.store) continue;
      if (const auto time = covering(copy, byte)) {
        last = Store{core, earlier + *time, copy.offset + *time * copy.step, &copy};
      }
      if (!copy.scalar) earlier += copy.times;
    }
  }
  return last;
}

/// Moves the finding to the store that wrote this element, and says which it was.
FindingArgument name_store(Finding& finding, const Outcome& outcome, int tensor, int64_t element) {
  const TensorOutcome& output = outcome.tensors[tensor];
  const int64_t bits = bits_of(output.tensor.dtype);
  const std::optional<Store> store = last_store(outcome.trace, tensor, element * bits / 8);
  if (!store) {
    if (!outcome.trace.cores.empty() &&
        std::ranges::none_of(outcome.trace.cores, &TracedCore::cut)) {
      return phrase<PhraseId::StoredByNothing>();
    }
    return "";
  }
  const TracedCopy& copy = *store->copy;
  finding.core = store->core;
  finding.file = copy.file;
  finding.line = copy.line;
  const int64_t end = store->begin + (copy.rows - 1) * copy.pitch + copy.bytes;
  if (copy.scalar) return phrase<PhraseId::StoredBySetValue>(store->core);
  return phrase<PhraseId::StoredByTile>(
      store->core, store->tile, ElementRange{output.name, store->begin * 8 / bits, end * 8 / bits});
}

/// " (at 2,5)" for a tensor of several dimensions.
FindingArgument position_text(const Shape& shape, int64_t element) {
  if (shape.size() < 2) return "";
  Shape position(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; element /= shape[axis]) {
    position[axis] = element % shape[axis];
  }
  return phrase<PhraseId::ElementPosition>(to_text(position));
}

}  // namespace

Tolerance tolerance_of(DType type, const Settings& settings) {
  Tolerance tolerance;
  if (part_type(type) == DType::Float16) tolerance = {2e-3, 1e-3};
  if (part_type(type) == DType::BFloat16) tolerance = {1.6e-2, 8e-3};
  if (part_type(type) == DType::Float32) tolerance = {1e-4, 1e-5};
  if (part_type(type) == DType::Float64) tolerance = {1e-7, 1e-7};
  return {settings.rtol.value_or(tolerance.relative), settings.atol.value_or(tolerance.absolute)};
}

double value_at(const Tensor& tensor, int64_t index, int part) {
  if (part == 1 && !is_complex(tensor.dtype)) return 0;
  if (tensor.dtype == DType::Int4) {
    const std::byte nibble = tensor.data[index / 2] >> (index % 2 * 4);
    return load_element(DType::Int4, &nibble);
  }
  const DType type = part_type(tensor.dtype);
  return load_element(type, &tensor.data[index * size_of(tensor.dtype) + part * size_of(type)]);
}

double rounded_to(DType type, double value) {
  std::byte bytes[16];
  store_element(type, value, bytes);
  return load_element(type, bytes);
}

double scale_of(const Tensor& tensor) {
  double scale = 0;
  for (int64_t index = element_count(tensor.shape); index-- > 0;) {
    for (int part = 0; part < (is_complex(tensor.dtype) ? 2 : 1); ++part) {
      const double size = std::fabs(value_at(tensor, index, part));
      if (std::isfinite(size)) scale = std::max(scale, size);
    }
  }
  return scale;
}

Tolerance tolerance_for(DType type, const Tensor& expected, const Settings& settings) {
  constexpr double kFullScale = 0.125;
  Tolerance tolerance = tolerance_of(type, settings);
  if (settings.atol || tolerance.absolute == 0) return tolerance;
  // Most outputs show within a few elements that they are not small.
  for (int64_t index = element_count(expected.shape); index-- > 0;) {
    const double size = std::fabs(value_at(expected, index));
    if (size >= kFullScale && std::isfinite(size)) return tolerance;
  }
  // Where zeros are expected, they say nothing of the scale of what cancelled.
  const double scale = std::min(scale_of(expected), kFullScale);
  if (scale == 0) return tolerance;
  // Two steps of float16 near 0, and the least normal number of the wider types.
  const double least = part_type(type) == DType::Float16 ? 0x1p-23 : 0x1p-126;
  tolerance.absolute = std::max(least, tolerance.absolute * scale / kFullScale);
  return tolerance;
}

std::vector<int64_t> wrong_elements(const Tensor& actual, const Tensor& expected,
                                    Tolerance tolerance) {
  std::vector<int64_t> wrong;
  if (are_same(actual, expected)) return wrong;
  for (int64_t index = 0, end = element_count(actual.shape); index < end; ++index) {
    Comparison one{tolerance};
    add_element(one, actual, expected, index);
    if (one.wrong > 0) wrong.push_back(index);
  }
  return wrong;
}

Comparison compare(const Tensor& actual, const Tensor& expected, Tolerance tolerance) {
  Comparison result{tolerance, element_count(actual.shape)};
  if (are_same(actual, expected)) return result;
  for (int64_t index = 0; index < result.elements; ++index) {
    add_element(result, actual, expected, index);
  }
  return result;
}

Comparison compare_only(std::span<const int64_t> wrong, const Tensor& actual,
                        const Tensor& expected, Tolerance tolerance) {
  Comparison result{tolerance, element_count(actual.shape)};
  for (const int64_t index : wrong) add_element(result, actual, expected, index);
  return result;
}

void drop_expected_non_finite(std::vector<Finding>& findings, const TensorOutcome& output,
                              const Tensor& expected) {
  std::erase_if(findings, [&](const Finding& finding) {
    const std::optional<ElementRange>& range = finding.range;
    return finding.kind == Kind::NonFiniteResult && range && range->tensor == output.name &&
           !std::isfinite(rounded_to(output.tensor.dtype, value_at(expected, range->begin)));
  });
}

Prose to_text(Tolerance tolerance) {
  if (tolerance.relative == 0 && tolerance.absolute == 0) return tr("exact", "完全一致");
  return tr("rtol {}, atol {:.3g}", "rtol {}，atol {:.3g}", tolerance.relative, tolerance.absolute);
}

Finding wrong_result(Rule rule, const Outcome& outcome, int tensor, const Comparison& comparison,
                     const std::optional<FindingArgument>& source) {
  const TensorOutcome& output = outcome.tensors[tensor];
  const int digits = is_floating(output.tensor.dtype) ? 7 : 17;
  const auto text = [&](double value) {
    return std::isnan(value) ? "NaN" : fmt::format("{:.{}g}", value, digits);
  };
  Finding finding = make_finding(rule, Severity::Error, {output.name});
  if (source) finding.arguments.push_back(*source);
  const FindingArgument store = name_store(finding, outcome, tensor, comparison.first);
  finding.arguments.insert(finding.arguments.end(),
                           {comparison.first, position_text(output.tensor.shape, comparison.first),
                            text(comparison.actual), text(comparison.expected), store});
  finding.range = ElementRange{output.name, comparison.first, comparison.first + 1};
  finding.details.push_back(tr("{} (tolerance: {})", "{}（容差：{}）", extent_text(comparison),
                               to_text(comparison.tolerance)));
  return finding;
}

Finding wrong_result(const Outcome& outcome, int tensor, const Comparison& comparison,
                     const std::string& file) {
  return wrong_result(Rule::DiffersFromFile, outcome, tensor, comparison, FindingArgument(file));
}

}  // namespace tilewright
