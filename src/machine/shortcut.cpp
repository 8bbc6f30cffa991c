#include "machine/shortcut.h"

#include <algorithm>

#include "machine/coarse.h"
#include "machine/core.h"

namespace tilewright::machine {
namespace {

void replay_end(Core& /*core*/, const CallKey& /*key*/) {}
const CallKey kEndKey{replay_end};

}  // namespace

void Shortcut::begin(CallTree* tree, SkippableChecks* checks) {
  mode_ = tree != nullptr && checks != nullptr ? Mode::Following : Mode::Off;
  if (mode_ == Mode::Off) return;
  launch_ = core_.launch;
  tree_ = tree;
  checks_ = checks;
  start_ = position_ = tree->root(*core_.launch);
  next_ = &tree->at(position_);
  earlier_stretches_.clear();
  addresses_.clear();
  old_news_.reset();
  last_stores_.assign(core_.launch->regions.size(), kNoStore);
}

bool Shortcut::is_old_news(const KnownCall& call) {
  const bool old = std::ranges::none_of(tree_->findings(call), [&](const KnownFinding& found) {
    return core_.wants(found.rule, found.severity, {found.file, found.line});
  });
  if (call.findings < old_news_.size()) old_news_[call.findings] = old;
  return old;
}

void Shortcut::jump_to(CallTree::Position position) {
  earlier_stretches_.emplace_back(start_, position_);
  start_ = position_ = position;
  next_ = &tree_->at(position);
}

const KnownCall* Shortcut::follow_slowly(const CallKey& key) {
  if (!(tree_->at(position_).key == key)) {
    const auto jumps_to = [&](std::optional<CallTree::Position> branch) {
      const bool fits = branch && tree_->at(*branch).key == key;
      if (fits) jump_to(*branch);
      return fits;
    };
    if (!jumps_to(tree_->recent_branch(position_)) &&
        !jumps_to(tree_->branch(position_, hash_of(key, nullptr))))
      return miss(false);
  }
  return is_old_news(*next_) ? take() : miss(true);
}

const KnownCall* Shortcut::follow_slowly(const Instruction& instruction) {
  if (const auto recent = tree_->recent_branch(position_);
      recent && accept(tree_->at(*recent), instruction)) {
    jump_to(*recent);
    return take();
  }
  const KnownInstruction key = key_of(instruction);
  const auto is_at = [&](CallTree::Position position) {
    const KnownInstruction* known = tree_->at(position).instruction;
    return known != nullptr && known->has_same_key(key);
  };
  if (!is_at(position_)) {
    const auto branch = tree_->branch(position_, hash_of({.site = instruction.site}, &key));
    if (!branch || !is_at(*branch)) return miss(false);
    jump_to(*branch);
  }
  const KnownCall& next = *next_;
  if (!is_old_news(next)) return miss(true);
  if (key.region != kUb) {
    const int64_t address = instruction.operands[key.gm_operand].address;
    if (!is_ordinary(*next.instruction, address)) return miss(true);
    note_copy(key, address);
    addresses_.push_back(address);
  }
  return take();
}

KnownInstruction Shortcut::key_of(const Instruction& instruction) const {
  KnownInstruction key{instruction};
  // With data, a follower decodes each instruction again, so a row's maximum or sum may differ.
  if (!core_.launch->addresses_only && instruction.family == abi::Family::Lanewise &&
      is_floating(instruction.operands[0].type) && instruction.scalar != 0) {
    key.instruction.scalar = 1;
    key.scalar_bits = 0;
  }
  if (instruction.family != abi::Family::Copy) return key;
  key.gm_operand = instruction.operands[0].space == abi::Space::Gm ? 0 : 1;
  abi::Operand& far = key.instruction.operands[key.gm_operand];
  if (far.space != abi::Space::Gm) return key;
  key.region = core_.attempt().memory.find(far.address);
  if (key.region < 0) return key;
  key.region_has_data = core_.launch->regions[key.region].has_data;
  if (key.gm_operand == 0) key.advance = advance_to(key.region, far.address);
  key.address_bits[key.gm_operand] = 0;
  far.address = 0;
  return key;
}

const KnownCall* Shortcut::miss(bool known) {
  catch_up();
  if (!known) mode_ = Mode::Recording;
  findings_.clear();
  flushed_ = false;
  return nullptr;
}

void Shortcut::catch_up() {
  mode_ = Mode::CatchingUp;
  earlier_stretches_.emplace_back(start_, position_);
  // With data, the registers are up to date, and hold results that no replay would bring back.
  const Registers registers = std::exchange(core_.data.registers, {});
  core_.copy_registers = {};
  auto address = addresses_.begin();
  for (const auto& [begin, end] : earlier_stretches_) {
    for (CallTree::Position position = begin; position < end; ++position) {
      const KnownCall& call = tree_->at(position);
      if (call.instruction == nullptr) {
        call.key.replay(core_, call.key);
        continue;
      }
      Instruction instruction = call.instruction->instruction;
      if (call.instruction->region != kUb) {
        instruction.operands[call.instruction->gm_operand].address = *address++;
      }
      core_.replay(instruction, call.instruction->region, replayed_);
    }
  }
  if (!core_.launch->addresses_only) core_.data.registers = registers;
  mode_ = Mode::Off;
}

void Shortcut::note_finding(Rule rule, Severity severity, Site site) {
  const KnownFinding found{rule, severity, site.file, site.line};
  if (std::ranges::find(findings_, found) == findings_.end()) findings_.push_back(found);
}

void Shortcut::append(const KnownCall& call) {
  if (!tree_->append(call, findings_)) mode_ = Mode::Off;
  findings_.clear();
  flushed_ = false;
}

void Shortcut::record(const CallKey& key, const std::array<uint64_t, 2>& result) {
  append({.key = key, .result = result, .flushes = flushed_});
}

void Shortcut::record(const Step& step, const StepWork& work, uint64_t result) {
  // The check of values must see each of these.
  if (is_coarse(*step.instruction) && !core_.launch->addresses_only) return leave();
  KnownInstruction known = key_of(*step.instruction);
  known.work = work;
  if (!core_.launch->addresses_only) known.plain = DataPath::plain_form(step);
  if (step.region != kUb) {
    const int64_t address = step.instruction->operands[known.gm_operand].address;
    const int64_t start =
        address - reinterpret_cast<int64_t>(core_.launch->regions[step.region].base);
    for (const Run& run : step.runs) {
      if (known.gm_operand == 1 && run.source_count == 0) continue;
      const Piece& piece = known.gm_operand == 0 ? run.dst : run.sources[0];
      known.first = std::min(known.first, piece.offset - start);
      known.end = std::max(known.end, piece.end() - start);
    }
    if (step.atomic != abi::Atomic::None || !is_ordinary(known, address)) return leave();
    note_copy(known, address);
  }
  append({.key = {.site = step.instruction->site}, .instruction = &known, .result = {result}});
}

void Shortcut::follow_end() {
  if (following() && follow<0>(kEndKey) != nullptr) mode_ = Mode::Followed;
}

void Shortcut::record_end() {
  if (recording()) record(kEndKey, {});
  if (!recording()) return;
  tree_->commit(position_);
  mode_ = Mode::Off;
}

}  // namespace tilewright::machine
