// Describes a call of Family::Arrange or Family::Compound as runs, and checks its temporary.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "machine/vector/lanes.h"

namespace tilewright::machine {

class RunList {
 public:
  RunList(Step& step, VectorUnit& unit) : step(step), unit(unit), call(*step.instruction) {}

  Step& step;
  VectorUnit& unit;
  const Instruction& call;

  /// The bytes in an element of the operand.
  [[nodiscard]] int64_t size(int operand) const { return size_of(call.operands[operand].type); }
  [[nodiscard]] bool has(int operand) const { return call.operands[operand].type != DType::None; }

  /// `count` elements of an operand, from its element `first`.
  [[nodiscard]] Piece elements(int operand, int64_t first, int64_t count) const {
    return bytes(operand, first * size(operand), count * size(operand));
  }

  /// `count` bytes of an operand, from its byte `first`.
  [[nodiscard]] Piece bytes(int operand, int64_t first, int64_t count) const {
    return piece_of(call, operand, first, count);
  }

  /// What a run writes if it only reads.
  [[nodiscard]] Piece nothing() const { return bytes(0, 0, 0); }

  /// False once a run has left UB, after which a loop should stop.
  [[nodiscard]] bool inside() const { return inside_; }

  void add(Flow flow, const Piece& dst, std::initializer_list<Piece> sources);

  /// As add(Flow::Lanes), but it joins the last run if it continues it.
  void add_lanes(const Piece& dst, std::initializer_list<Piece> sources);

  /// The call overwrites `piece` with values of its own, unless it also uses those bytes otherwise.
  void clobber(const Piece& piece);

  /// The call is sure to write this many bytes of its temporary.
  void use_temporary(int64_t needed) { use_temporary(needed, needed, Severity::Error); }
  /// The same, for a call that is documented to need `least`. `if_less` is for a size between them.
  void use_temporary(int64_t written, int64_t least, Severity if_less);

  /// Adds a violation if the runs so far write a byte of operand 0 that they read of a source.
  void forbid_overlap();

 private:
  bool inside_ = true;
};

}  // namespace tilewright::machine
