#include "machine/call_tree.h"

#include <algorithm>

namespace tilewright::machine {
namespace {

// Together they bound a worker's tree at about 50 MB.
constexpr size_t kMostNodes = size_t{1} << 24;
constexpr size_t kMostKnownCalls = size_t{1} << 15;

uint64_t mixed(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 29;
}

bool is_same_call(const KnownCall& a, const KnownCall& b) {
  if (!(a.key == b.key) || a.result != b.result || a.findings != b.findings) return false;
  if (a.instruction == nullptr || b.instruction == nullptr) {
    return a.instruction == b.instruction && a.flushes == b.flushes;
  }
  const KnownInstruction& one = *a.instruction;
  const KnownInstruction& other = *b.instruction;
  return one.has_same_key(other) && one.first == other.first && one.end == other.end &&
         one.work == other.work && one.plain == other.plain;
}

}  // namespace

bool KnownInstruction::has_same_key(const KnownInstruction& other) const {
  return matches(other.instruction) && scalar_bits == other.scalar_bits && region == other.region &&
         region_has_data == other.region_has_data && advance == other.advance;
}

/// It takes the fields that tell most calls apart. A collision costs only time.
uint64_t hash_of(const CallKey& key, const KnownInstruction* instruction) {
  uint64_t hash = mixed(reinterpret_cast<uint64_t>(key.site.file), key.site.line);
  if (instruction == nullptr) {
    for (const uint64_t argument : key.arguments) hash = mixed(hash, argument);
    return mixed(hash, reinterpret_cast<uint64_t>(key.replay));
  }
  const Instruction& call = instruction->instruction;
  const auto bits = [](auto number) { return static_cast<uint64_t>(number); };  // These may wrap.
  hash = mixed(hash, bits(call.count) + (bits(call.repeats) << 32) + (bits(call.op) << 48));
  hash = mixed(hash, call.lane_mask[0] + 3 * call.lane_mask[1] + 5 * call.scalar);
  hash = mixed(hash, bits(instruction->advance) + (bits(instruction->region_has_data) << 62));
  for (const abi::Operand& operand : std::span(call.operands).first(3)) {
    hash = mixed(hash,
                 bits(operand.address) + (bits(operand.stride) << 24) + (bits(operand.type) << 56));
  }
  return mixed(hash, instruction->region);
}

void CallTree::clear() {
  nodes_.clear();
  roots_.clear();
  branches_.clear();
  recent_ = {};
  calls_.reserve(kMostKnownCalls);
  calls_.assign(1, {});
  instructions_.reserve(kMostKnownCalls);
  instructions_.clear();
  findings_.assign(1, {});
  by_hash_.assign(kMostKnownCalls, 0);
  successors_.assign(1, 0);
}

CallTree::Position CallTree::root(const Launch& launch) {
  nodes_.resize(committed_);
  if (calls_.empty() || nodes_.size() > kMostNodes / 2 || calls_.size() > kMostKnownCalls / 2) {
    clear();
  }
  const auto fits = [&](const Root& root) {
    return root.addresses_only == launch.addresses_only && root.auto_sync == launch.auto_sync &&
           root.soc == launch.soc;
  };
  if (const auto known = std::ranges::find_if(roots_, fits); known != roots_.end()) {
    return known->position;
  }
  const auto position = static_cast<Position>(nodes_.size());
  roots_.push_back({launch.soc, launch.addresses_only, launch.auto_sync, position});
  nodes_.push_back(0);
  committed_ = nodes_.size();
  return position;
}

std::optional<CallTree::Position> CallTree::branch(Position from, uint64_t hash) {
  const auto found = branches_.find(mixed(hash, from));
  if (found == branches_.end() || found->second.from != from) return std::nullopt;
  recent_[from % recent_.size()] = found->second;
  return found->second.to;
}

uint32_t CallTree::intern(std::span<const KnownFinding> findings) {
  if (findings.empty()) return 0;
  const auto same = [&](const auto& known) { return std::ranges::equal(known, findings); };
  const size_t index = std::ranges::find_if(findings_, same) - findings_.begin();
  if (index == findings_.size()) findings_.emplace_back(findings.begin(), findings.end());
  return index;
}

std::optional<uint32_t> CallTree::intern(const KnownCall& call) {
  uint32_t& index = by_hash_[hash_of(call.key, call.instruction) % by_hash_.size()];
  if (is_same_call(calls_[index], call)) return index;
  if (calls_.size() == kMostKnownCalls) return std::nullopt;
  index = calls_.size();
  KnownCall& kept = calls_.emplace_back(call);
  if (call.instruction != nullptr)
    kept.instruction = &instructions_.emplace_back(*call.instruction);
  successors_.push_back(0);
  return index;
}

bool CallTree::append(KnownCall call, std::span<const KnownFinding> findings) {
  if (nodes_.size() == kMostNodes) return false;
  call.findings = intern(findings);
  const uint32_t before = nodes_.back();
  if (!is_same_call(calls_[successors_[before]], call)) {
    const std::optional<uint32_t> index = intern(call);
    if (!index) return false;
    successors_[before] = *index;
  }
  nodes_.push_back(static_cast<uint16_t>(successors_[before]));
  return true;
}

void CallTree::commit(Position from) {
  const auto to = static_cast<Position>(committed_);
  branches_[mixed(hash_of(at(to).key, at(to).instruction), from)] = {from, to};
  nodes_.push_back(0);  // A core that takes the last call looks one further.
  committed_ = nodes_.size();
}

}  // namespace tilewright::machine
