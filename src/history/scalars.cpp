#include "history/scalars.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <string_view>

#include "base/dtype.h"

namespace tilewright::history {
namespace {

using abi::LaneOp;

constexpr size_t kMostReads = 64;
constexpr size_t kMostGuesses = 4;

/// The calls that are declared by hand, and take a scalar of their source's type.
constexpr LaneOp kOthersWithScalar[] = {
    LaneOp::Duplicate,    LaneOp::CreateVecIndex, LaneOp::Arange,      LaneOp::CompareScalar,
    LaneOp::SelectScalar, LaneOp::PowerScalar,    LaneOp::ScalarPower, LaneOp::Axpy,
    LaneOp::SplitAxpy,    LaneOp::ClampMax,       LaneOp::ClampMin,    LaneOp::Swish};

bool takes_scalar(LaneOp op) {
  constexpr std::string_view kDeclarations[] = {
#define TW_BASIC_CALL(op, name, declaration, ...) #declaration,
#define TW_HIGH_LEVEL_CALL(op, name, declaration, ...) #declaration,
#include "tilewright_abi/lane_calls.def"
  };
  return kDeclarations[static_cast<size_t>(op)] == "SCALAR" ||
         std::ranges::count(kOthersWithScalar, op) > 0;
}

double rounded_to(DType type, double value) {
  std::array<std::byte, 16> bytes{};
  store_element(type, value, bytes.data());
  return load_element(type, bytes.data());
}

std::optional<ScalarMatch> match(double scalar, DType type, double read) {
  if (std::isnan(read))
    return std::isnan(scalar) ? std::optional(ScalarMatch::Equal) : std::nullopt;
  if (!is_floating(type)) return scalar == read ? std::optional(ScalarMatch::Equal) : std::nullopt;
  if (scalar == rounded_to(type, read)) return ScalarMatch::Equal;
  if (scalar == rounded_to(type, -read)) return ScalarMatch::Negated;
  if (scalar == rounded_to(type, 1 / read)) return ScalarMatch::Reciprocal;
  return std::nullopt;
}

/// Such as 2, 0.5 or 1e-5: more likely written in the source than computed from data.
bool looks_constant(double scalar, DType type) {
  if (!is_floating(type)) return true;
  const int digits = type == DType::Float32 ? 4 : 2;
  return scalar ==
         rounded_to(type, std::strtod(fmt::format("{:.{}g}", scalar, digits).c_str(), nullptr));
}

}  // namespace

void take_scalar(Write& write, const machine::Step& step, const machine::Run& run) {
  const abi::Instruction& instruction = *step.instruction;
  const bool constant = run.flow == machine::Flow::Lanes && run.source_count == 0;
  const bool lanewise = instruction.family == abi::Family::Lanewise;
  const bool copies = instruction.family == abi::Family::Copy;
  if (!((lanewise || copies) && constant) &&
      !(lanewise && takes_scalar(static_cast<LaneOp>(instruction.op)))) {
    return;
  }
  write.scalar_type = step.operand(constant ? run.dst : run.reads().back()).type;
  write.scalar = value_of(step.params.scalars[0], write.scalar_type);
}

void ScalarLinker::add_read(std::shared_ptr<Write> read) {
  reads_.push_front(std::move(read));
  if (reads_.size() > kMostReads) reads_.pop_back();
  unused_ = std::min(unused_ + 1, reads_.size());
}

std::vector<ScalarLink> ScalarLinker::links_of(const Write& write) {
  if (reads_.empty() || !write.scalar) return {};
  const double scalar = *write.scalar;
  const bool is_store = std::string_view(write.call) == "SetValue";
  const bool constant = looks_constant(scalar, write.scalar_type);
  const auto [use, is_new] =
      latest_use_.try_emplace({write.site.file, write.site.line}, Use{scalar, {}});
  std::vector<ScalarLink>& links = use->second.links;
  const bool same = !is_new && std::exchange(use->second.scalar, scalar) == scalar;

  // A round number equals an old read too easily, so it is matched only with the unused ones.
  for (size_t age = 0; age < (constant ? unused_ : reads_.size()); ++age) {
    const Area& read = reads_[age]->dst;
    const std::optional<double> value = read.value_at(read.begin, read.type);
    if (const auto how = value ? match(scalar, write.scalar_type, *value) : std::nullopt) {
      unused_ = 0;
      return links = {{*how, reads_[age]}};
    }
  }
  // A loop may pass one scalar many times.
  if (same && !is_store) return links;
  links.clear();
  if (constant && !is_store) return links;
  for (size_t age = 0; age < std::min(unused_, kMostGuesses); ++age) {
    links.push_back({ScalarMatch::Guessed, reads_[age]});
  }
  unused_ = 0;
  return links;
}

}  // namespace tilewright::history
