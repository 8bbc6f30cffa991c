// What a launch wrote, as a graph: each write holds what it read, and the writes that made that.
// A write lives only while something that is still in memory rests on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/history.h"
#include "machine/step.h"

namespace tilewright::history {

struct Write;

/// Bits [begin, end), and the write that last changed them.
struct Segment {
  int64_t begin;
  int64_t end;
  std::shared_ptr<Write> writer;
};

/// A contiguous part of one operand. Positions are in bits, from the start of UB or of a region.
struct Area {
  int region = machine::kUb;
  int64_t begin = 0;
  int64_t end = 0;
  int lane_bits = 8;
  int operand = 0;
  DType type = DType::None;

  Site buffer_site{};  ///< In UB, the buffer that it came from.
  int64_t buffer_begin = 0;
  int64_t buffer_end = 0;

  int64_t first_byte = 0;        ///< Where `bytes` start.
  std::vector<std::byte> bytes;  ///< What it held, as far as it lies in memory.
  std::vector<Segment> writers;  ///< In order. Only a source has them.

  /// Null if nothing wrote that bit.
  [[nodiscard]] const Write* writer_at(int64_t bit) const;
  /// Up to 64 bits. Absent if they are not in memory.
  [[nodiscard]] std::optional<uint64_t> bits_at(int64_t bit, int count) const;
  [[nodiscard]] std::optional<double> value_at(int64_t bit, DType as) const;
};

struct ScalarLink {
  ScalarMatch match;
  std::shared_ptr<Write> read;
};

/// One run of a call, a SetValue, or a GetValue, whose `dst` is what it read.
struct Write {
  /// `live_bytes` counts the memory of all writes, and must outlive them.
  explicit Write(int64_t& live_bytes) : live_bytes_(live_bytes) {}
  Write(const Write&) = delete;
  Write& operator=(const Write&) = delete;
  ~Write();

  /// Call it once the areas are filled.
  void count_memory();

  const char* call = "";
  Site site{};
  int core = 0;
  int64_t time = 0;  ///< The runs of one call share it.
  machine::Flow flow = machine::Flow::Lanes;
  StepEffect effect = StepEffect::Computes;
  bool is_read = false;
  bool kept = true;  ///< If not, it has no sources and no values.
  Area dst;
  std::vector<Area> sources;
  std::optional<double> scalar;
  DType scalar_type = DType::None;
  std::vector<ScalarLink> links;

 private:
  int64_t& live_bytes_;
  int64_t counted_ = 0;
};

/// The number that the low bits stand for. Of a complex number, the real part.
double value_of(uint64_t bits, DType type);

}  // namespace tilewright::history
