// Runs a test's kernel code on one core, with the checks on.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "base/outcome.h"
#include "base/rule_table.h"
#include "kernel_operator.h"

namespace tilewright::testing {

using Values = std::vector<double>;
using Names = std::vector<std::string>;

/// `first`, `first + 1` and so on.
Values ramp(size_t count, double first = 0);

/// `count` values, of which the one at `i` is `value(i)`.
Values table(size_t count, const std::function<double(int)>& value);

void expect_near(const Values& actual, const Values& expected, double tolerance);

class Core {
 public:
  explicit Core(uint8_t* const* arguments) : arguments_(arguments) {}

  AscendC::TPipe pipe;

  /// A buffer of its own that holds junk.
  template <class T>
  AscendC::LocalTensor<T> fresh(size_t count) {
    AscendC::TBuf<> buffer;
    pipe.InitBuffer(buffer, count * sizeof(T));
    return buffer.Get<T>();
  }

  /// A buffer of its own that starts with `values`, after which it holds junk.
  template <class T>
  AscendC::LocalTensor<T> with(const Values& values, size_t count = 0) {
    const auto tensor = fresh<T>(count != 0 ? count : values.size());
    for (size_t i = 0; i < values.size(); ++i) tensor.SetValue(i, values[i]);
    return tensor;
  }

  /// 1024 floats: 0, 1, 2 and so on.
  [[nodiscard]] AscendC::GlobalTensor<float> input() const { return global<float>(0); }

  /// 4096 bytes that start as zeros.
  template <class T = float>
  [[nodiscard]] AscendC::GlobalTensor<T> output() const {
    return global<T>(1);
  }

  /// Copies elements to the output, which is where junk in them becomes a finding.
  template <class T>
  void emit(const AscendC::LocalTensor<T>& tensor, uint32_t count) const {
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopyPad(output<T>(), tensor,
                         {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0});
  }

 private:
  template <class T>
  [[nodiscard]] AscendC::GlobalTensor<T> global(int argument) const {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<T*>(arguments_[argument]));
    return tensor;
  }

  uint8_t* const* arguments_;
};

/// The first `count` elements, once every pipe is idle.
template <class Tensor>
Values read(const Tensor& tensor, size_t count) {
  AscendC::PipeBarrier<PIPE_ALL>();
  return table(count, [&](int i) { return static_cast<double>(tensor.GetValue(i)); });
}

using Body = std::function<void(Core& core)>;

Outcome outcome_of(const Body& body, const char* soc = "Ascend910B1", int cores = 1);

/// Each finding as "error: ub-overflow". Notes are left out.
Names findings_of(const Body& body, const char* soc = "Ascend910B1", int cores = 1);

/// Expects the body to run to its end with no finding.
void run(const Body& body, const char* soc = "Ascend910B1", int cores = 1);

}  // namespace tilewright::testing
