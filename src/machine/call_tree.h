// The sequences of calls that cores have made from their start to their end. Sequences that begin
// alike share that beginning, and a call that recurs is stored once.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/finding.h"
#include "machine/launch.h"
#include "machine/step.h"

namespace tilewright::machine {

class Core;

/// A call, with all that decides what it does to its own core.
struct CallKey {
  /// Makes the call again. It also tells one function from another.
  void (*replay)(Core& core, const CallKey& key) = nullptr;
  Site site{};
  std::array<uint64_t, 5> arguments{};

  bool operator==(const CallKey& other) const {
    return replay == other.replay && site.file == other.site.file && site.line == other.site.line &&
           arguments == other.arguments;
  }
};

/// What a step adds to its core's counters.
struct StepWork {
  int64_t extra_calls = 0;  ///< A call of several runs counts as several.
  int64_t repeats = 0;
  bool copies = false;  ///< To or from GM.
  bool stores = false;
  int64_t junk_ranges = 0;  ///< That the checks had to follow.
  uint64_t fingerprint = 0;

  bool operator==(const StepWork&) const = default;
};

/// An instruction, less what may differ between two cores that do the same.
struct KnownInstruction {
  Instruction instruction{};
  /// All ones where `scalar`, and the addresses of operands 0 and 1, belong to the key. Even a
  /// scalar that does not must not be 0, since a product with 0 holds no junk.
  uint64_t scalar_bits = ~uint64_t{0};
  std::array<uint64_t, 2> address_bits{~uint64_t{0}, ~uint64_t{0}};

  int region = kUb;
  int gm_operand = 0;
  bool region_has_data = false;
  int64_t advance = 0;  ///< For a store: how far it starts from the core's last one to its region.

  // These follow from the rest.
  int64_t first = 0;  ///< The bytes of GM that it touches, counted from its address.
  int64_t end = 0;
  StepWork work;
  PlainCall plain;  ///< In a launch with data.

  /// Whether `other` is this instruction, apart from what is left out.
  [[nodiscard]] bool matches(const Instruction& other) const;
  [[nodiscard]] bool has_same_key(const KnownInstruction& other) const;
};

/// A finding that a call gives, or would give if it were news.
struct KnownFinding {
  Rule rule;
  Severity severity;
  const char* file;
  int line;

  bool operator==(const KnownFinding&) const = default;
};

struct KnownCall {
  CallKey key;
  const KnownInstruction* instruction = nullptr;
  std::array<uint64_t, 2> result{};
  uint32_t findings = 0;  ///< For CallTree::findings. 0 is none.
  bool flushes = false;   ///< After it, the kernel may look at what earlier calls wrote.
};

/// `instruction` may be null.
uint64_t hash_of(const CallKey& key, const KnownInstruction* instruction);

class CallTree {
 public:
  /// Of a call in some sequence. That sequence's next call is at the next position.
  using Position = uint32_t;

  /// Where the cores of this launch start. No call matches it, so every sequence is a branch.
  /// It drops a branch that was not committed, and everything if the tree has grown large.
  Position root(const Launch& launch);

  [[nodiscard]] const KnownCall& at(Position position) const { return calls_[nodes_[position]]; }
  [[nodiscard]] std::span<const KnownFinding> findings(const KnownCall& call) const {
    return findings_[call.findings];
  }
  /// Where a sequence goes on that has another call, with this hash, in place of the one at `from`.
  std::optional<Position> branch(Position from, uint64_t hash);
  /// The one that `branch` gave last, which the next core most likely takes too. It may forget.
  [[nodiscard]] std::optional<Position> recent_branch(Position from) const {
    const Branch& recent = recent_[from % recent_.size()];
    return recent.from == from && recent.to != 0 ? std::optional(recent.to) : std::nullopt;
  }

  /// Adds a call to the new branch. False if there is no room.
  bool append(KnownCall call, std::span<const KnownFinding> findings);
  /// Lets the new branch stand in place of the call at `from`.
  void commit(Position from);

 private:
  struct Root {
    Soc soc;
    bool addresses_only;
    bool auto_sync;
    Position position;
  };

  struct Branch {
    Position from;
    Position to;
  };

  void clear();
  std::optional<uint32_t> intern(const KnownCall& call);
  uint32_t intern(std::span<const KnownFinding> findings);

  std::vector<uint16_t> nodes_;  ///< Indices into `calls_`.
  size_t committed_ = 0;
  std::vector<Root> roots_;
  std::unordered_map<uint64_t, Branch> branches_;
  std::array<Branch, 251> recent_{};

  // These two never outgrow their reserve, so pointers into them hold until `clear`.
  std::vector<KnownCall> calls_;
  std::vector<KnownInstruction> instructions_;
  std::vector<std::vector<KnownFinding>> findings_;
  /// Guesses at a call's index, which spare a search: by its hash, and by the call before it.
  std::vector<uint32_t> by_hash_;
  std::vector<uint32_t> successors_;
};

inline bool KnownInstruction::matches(const Instruction& other) const {
  using Words = uint64_t __attribute__((vector_size(16)));
  constexpr size_t kWord = sizeof(uint64_t);
  constexpr size_t kOperands = offsetof(Instruction, operands);
  constexpr size_t kUsual = kOperands + 2 * sizeof(abi::Operand) + kWord;
  static_assert((sizeof(Instruction) - kUsual) % sizeof(Words) == 0);
  const auto differing = [&](size_t at, auto bits) {
    auto others = bits;
    __builtin_memcpy(&bits, reinterpret_cast<const char*>(&instruction) + at, sizeof bits);
    __builtin_memcpy(&others, reinterpret_cast<const char*>(&other) + at, sizeof bits);
    return bits ^ others;
  };
  // Padding that differs can only make two equal instructions look different, which is safe.
  uint64_t differences = 0;
#pragma GCC unroll 32
  for (size_t at = sizeof(Site); at < kUsual; at += kWord) {
    uint64_t bits = differing(at, uint64_t{});
    if (at == offsetof(Instruction, scalar)) bits &= scalar_bits;
    if (at == kOperands) bits &= address_bits[0];
    if (at == kOperands + sizeof(abi::Operand)) bits &= address_bits[1];
    differences |= bits;
  }
  Words rest{};
#pragma GCC unroll 8
  for (size_t at = kUsual; at < sizeof(Instruction); at += sizeof rest)
    rest |= differing(at, Words{});
  differences |= rest[0] | rest[1];
  return differences == 0 && (other.scalar | scalar_bits) != 0 &&
         instruction.site.file == other.site.file && instruction.site.line == other.site.line;
}

}  // namespace tilewright::machine
