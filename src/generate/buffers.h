// Decides which buffer holds each part of a formula, and reuses those that are no longer needed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "generate/formula.h"

namespace tilewright::generate {

/// For one function of the kernel. A buffer is a tile, or has a value for each line.
class Buffers {
 public:
  explicit Buffers(const Formula& formula);

  /// Forgets every tile, and counts the uses that `results` make of them.
  void start_pass(const std::vector<int>& results);
  /// Makes the output's tile the first choice for the result, and the last for anything else.
  void offer_output(const std::string& name);

  /// The buffer of a node. It is empty until the node is computed.
  std::string& operator[](int index) { return places_[index]; }
  /// The operand that needs more tiles goes first, while more are free.
  [[nodiscard]] std::vector<int> operands_by_need(int index) const;

  /// A buffer for the value of `user`.
  std::string take(int user);
  /// The same for a call that may write over an operand: it releases them first.
  std::string take_over_operands(int user);
  /// A new buffer with a value for each line, such as "sum0".
  std::string take_line(std::string_view stem);
  /// A buffer that `user` needs only for its own calls, until `give_back`.
  std::string borrow(int user);
  void give_back(int user);
  /// Counts one use of a node's value, and frees its buffer after the last.
  void release(int index);
  /// Releases each operand, and gives back what was borrowed.
  void release_operands(int user);

  [[nodiscard]] const std::vector<std::string>& lines() const { return lines_; }
  [[nodiscard]] int temporaries() const { return most_temporaries_; }

 private:
  [[nodiscard]] Extent extent_of(int index) const { return formula_.nodes[index].extent; }
  std::vector<std::string>& free_like(int index);

  const Formula& formula_;
  std::string output_;
  std::vector<std::string> places_;
  std::vector<int> uses_;                ///< That are still to come.
  std::vector<int> need_;                ///< The tiles that it takes to compute each node.
  std::vector<std::string> free_tiles_;  ///< The most recently freed first.
  std::vector<std::string> free_lines_;
  std::vector<std::string> borrowed_;
  std::vector<std::string> lines_;
  int temporaries_ = 0;  ///< In this pass.
  int most_temporaries_ = 0;
};

}  // namespace tilewright::generate
