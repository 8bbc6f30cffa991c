// Spares a core the work that an earlier core has done.
//
// Most cores of a sweep make the same calls as some earlier core, apart from where in GM they copy.
// What such calls do to the core's own buffers, queues and flags is then the same, and so is what
// the checks on one core find. So a core *follows* the tree of known sequences, and each call only
// takes its known result. Copies are still checked against GM and the other cores, and a launch
// with data still computes.
//
// At the first call that the tree does not hold, the core *catches up*: it replays the calls so far
// into its own state and checks, and goes on as if there were no tree. From there it *records* a
// new branch, which is kept only if nothing that the core did rested on values or on other cores.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <utility>
#include <vector>

#include "machine/call_tree.h"
#include "machine/observer.h"

namespace tilewright::machine {

class Shortcut {
 public:
  explicit Shortcut(Core& core) : core_(core) {}

  /// At the core's start. With no tree, or no checks that can be skipped, it stays off.
  void begin(CallTree* tree, SkippableChecks* checks);

  [[nodiscard]] bool following() const { return mode_ == Mode::Following; }
  [[nodiscard]] bool recording() const { return mode_ == Mode::Recording; }
  [[nodiscard]] bool catching_up() const { return mode_ == Mode::CatchingUp; }
  /// Whether the core followed known calls to its end.
  [[nodiscard]] bool succeeded() const { return mode_ == Mode::Followed; }
  [[nodiscard]] SkippableChecks& checks() const { return *checks_; }

  // While following: whether the next call is surely this one. It changes nothing.
  template <size_t kArguments>
  [[nodiscard, gnu::always_inline]] bool is_next(const CallKey& key) const {
    const KnownCall& next = *next_;
    bool same = next.key.replay == key.replay && next.key.site.file == key.site.file &&
                next.key.site.line == key.site.line;
#pragma GCC unroll 8
    for (size_t index = 0; index != kArguments; ++index)
      same = same && next.key.arguments[index] == key.arguments[index];
    return same && is_surely_old_news(next);
  }
  [[nodiscard]] const KnownCall& next() const { return *next_; }
  /// Looks up the call after it at once, while the kernel is still on its way there.
  const KnownCall* take() { return std::exchange(next_, &tree_->at(++position_)); }

  // While following: takes the next call if it is known. If not, catches up and returns null.
  template <size_t kArguments>
  [[gnu::always_inline]] const KnownCall* follow(const CallKey& key) {
    return is_next<kArguments>(key) ? take() : follow_slowly(CallKey(key));
  }
  const KnownCall* follow(const Instruction& instruction);

  // While recording: adds a call that has been made and checked.
  void record(const CallKey& key, const std::array<uint64_t, 2>& result);
  void record(const Step& step, const StepWork& work, uint64_t result);
  /// The present call gave this finding, or did not look for it since it was no news.
  void note_finding(Rule rule, Severity severity, Site site);
  void note_flush() { flushed_ = true; }

  /// Ends it for this core, after catching up. For whatever the tree cannot stand for.
  void leave() {
    if (mode_ == Mode::Following) catch_up();
    if (mode_ == Mode::Recording) mode_ = Mode::Off;
  }

  /// Before and after the checks of the core's end.
  void follow_end();
  void record_end();

 private:
  enum class Mode : uint8_t { Off, Following, CatchingUp, Recording, Followed };
  static constexpr int64_t kNoStore = INT64_MIN;

  bool accept(const KnownCall& call, const Instruction& instruction);
  const KnownCall* follow_slowly(const CallKey& key);
  const KnownCall* follow_slowly(const Instruction& instruction);
  void jump_to(CallTree::Position position);
  /// Whether the launch already has the call's findings. The second asks only `old_news_`.
  bool is_old_news(const KnownCall& call);
  [[nodiscard]] bool is_surely_old_news(const KnownCall& call) const {
    return call.findings == 0 || (call.findings < old_news_.size() && old_news_[call.findings]);
  }
  [[nodiscard]] KnownInstruction key_of(const Instruction& instruction) const;
  [[nodiscard]] int64_t advance_to(int region, int64_t address) const;
  [[nodiscard]] bool is_ordinary(const KnownInstruction& copy, int64_t address) const;
  void note_copy(const KnownInstruction& copy, int64_t address);
  /// Catches up, and records from here on unless the tree has this very call already.
  const KnownCall* miss(bool known);
  void catch_up();
  void append(const KnownCall& call);

  Core& core_;
  Mode mode_ = Mode::Off;
  const Launch* launch_ = nullptr;  ///< The core's, which this header cannot ask.
  CallTree* tree_ = nullptr;
  SkippableChecks* checks_ = nullptr;

  CallTree::Position position_ = 0;  ///< Of the next call; once it records, of the one that missed.
  const KnownCall* next_ = nullptr;  ///< The call there, while it follows.
  CallTree::Position start_ = 0;     ///< Since here, the positions have been consecutive.
  std::vector<std::pair<CallTree::Position, CallTree::Position>> earlier_stretches_;
  std::vector<int64_t> addresses_;    ///< In GM, of each copy that it followed.
  std::vector<int64_t> last_stores_;  ///< By region.
  std::bitset<256> old_news_;         ///< By KnownCall::findings.
  Step replayed_;

  std::vector<KnownFinding> findings_;  ///< Of the call that is being recorded.
  bool flushed_ = false;
};

/// The race check compares one core's stores with each other, so their spacing is part of the key.
inline int64_t Shortcut::advance_to(int region, int64_t address) const {
  return last_stores_[region] == kNoStore ? kNoStore : address - last_stores_[region];
}

/// Whether a copy at this address is, to its own core, like one at any other.
inline bool Shortcut::is_ordinary(const KnownInstruction& copy, int64_t address) const {
  const Launch& launch = *launch_;
  if (copy.region >= std::ssize(last_stores_)) return false;
  const Region& region = launch.regions[copy.region];
  const int64_t offset = address - reinterpret_cast<int64_t>(region.base);
  const bool stores = copy.gm_operand == 0;
  const int size = size_of(copy.instruction.operands[copy.gm_operand].type);
  // A follower that has only addresses puts off its data, which must then stay inside the core.
  if (stores && launch.addresses_only && region.has_data) return false;
  return offset >= std::max<int64_t>(0, -copy.first) && offset < region.bytes &&
         offset + copy.end <= region.bytes && (address & (size - 1)) == 0 &&
         region.has_data == copy.region_has_data && checks_->is_ordinary(copy.region, stores);
}

inline void Shortcut::note_copy(const KnownInstruction& copy, int64_t address) {
  if (copy.gm_operand == 0) last_stores_[copy.region] = address;
}

/// If the instruction is this call, and nothing more needs to be asked, notes its address.
[[gnu::always_inline]] inline bool Shortcut::accept(const KnownCall& call,
                                                    const Instruction& instruction) {
  const KnownInstruction* known = call.instruction;
  if (known == nullptr || !known->matches(instruction) || !is_surely_old_news(call)) [[unlikely]]
    return false;
  if (known->region == kUb) return true;
  const int64_t address = instruction.operands[known->gm_operand].address;
  if (!is_ordinary(*known, address) ||
      (known->gm_operand == 0 && known->advance != advance_to(known->region, address)))
      [[unlikely]] {
    return false;
  }
  note_copy(*known, address);
  addresses_.push_back(address);
  return true;
}

[[gnu::always_inline]] inline const KnownCall* Shortcut::follow(const Instruction& instruction) {
  return accept(*next_, instruction) ? take() : follow_slowly(instruction);
}

}  // namespace tilewright::machine
