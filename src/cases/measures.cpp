#include "cases/measures.h"

#include <algorithm>
#include <span>

namespace tilewright {
namespace {

/// Keeps a sum of bytes from overflowing.
constexpr int64_t kBeyondAnyMemory = int64_t{1} << 48;

}  // namespace

int64_t largest_tensor(const Case& one) {
  int64_t size = one.inferred_elements;
  for (const auto* arguments : {&one.inputs, &one.outputs}) {
    for (const Argument& argument : *arguments) {
      if (argument.shape) size = std::max(size, element_count(*argument.shape));
    }
  }
  return size;
}

int64_t data_bytes(const Signature& signature, const Case& one) {
  const int64_t largest = largest_tensor(one);
  if (largest > kBeyondAnyMemory) return largest;
  int64_t bytes = 0;
  const auto add = [&](std::span<const Argument> arguments, std::span<const Parameter> parameters) {
    for (const Argument& argument : arguments) {
      const int64_t elements = argument.shape ? element_count(*argument.shape) : largest;
      bytes += elements * size_of(parameters[argument.parameter].dtypes[one.combination]);
    }
  };
  add(one.inputs, signature.inputs);
  add(one.outputs, signature.outputs);
  return bytes;
}

int64_t generous_limit(int64_t elements) {
  return 100'000 + 100 * std::min<int64_t>(elements, 100'000);
}

bool has_error(const Outcome& outcome) {
  // What the compiler rejects is in every case, and says nothing of how this one ran.
  return std::ranges::any_of(outcome.findings, [](const Finding& finding) {
    return finding.severity == Severity::Error && finding.kind != Kind::RejectedByCompiler;
  });
}

bool is_clean(const Outcome& outcome) {
  return outcome.status == Status::Ran && !has_error(outcome);
}

bool same_tiling(const Outcome& a, const Outcome& b) {
  if (!a.tiling || !b.tiling) return !a.tiling && !b.tiling && a.status == b.status;
  return a.tiling->block_dim == b.tiling->block_dim && a.tiling->key == b.tiling->key &&
         a.tiling->data == b.tiling->data;
}

bool is_unfinished(Status status) {
  return status == Status::WorkLimit || status == Status::TooLarge || status == Status::NotRun;
}

}  // namespace tilewright
