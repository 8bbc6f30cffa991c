// Small kernels on float tensors, for the tests of the machine and its checks.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "base/rule_table.h"
#include "kernel_operator.h"
#include "sanitize/test_bed.h"

namespace tilewright::testing {

using AscendC::GlobalTensor;
using AscendC::LocalTensor;

/// 1, 2, 3...
inline Tensor counting(int64_t length) {
  std::vector<float> values(length);
  std::iota(values.begin(), values.end(), 1.0F);
  const auto bytes = std::as_bytes(std::span(values));
  return {DType::Float32, {length}, {bytes.begin(), bytes.end()}};
}

inline std::vector<float> result_of(const Outcome& outcome) {
  const std::vector<std::byte>& bytes = outcome.tensors.back().tensor.data;
  std::vector<float> values(bytes.size() / sizeof(float));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

/// One input `x` and one output `y` of `length` elements, and 4 KiB of workspace.
inline sanitize::TestBed bed_of(int64_t length, int cores = 1) {
  return {.block_dim = cores,
          .inputs = {counting(length)},
          .outputs = {{DType::Float32, {length}}},
          .workspace_bytes = 4096};
}

/// What a test's kernel starts with: its tensors, and two buffers of 256 elements.
struct Kernel {
  explicit Kernel(uint8_t* const* arguments) {
    x.SetGlobalBuffer(reinterpret_cast<float*>(arguments[0]));
    y.SetGlobalBuffer(reinterpret_cast<float*>(arguments[1]));
    workspace.SetGlobalBuffer(reinterpret_cast<float*>(arguments[2]));
    pipe.InitBuffer(first, 1024);
    pipe.InitBuffer(second, 1024);
    a = first.Get<float>();
    b = second.Get<float>();
  }

  static void settle() { AscendC::PipeBarrier<PIPE_ALL>(); }

  /// These copy exactly `count` elements, and wait until that is done.
  static void load(const LocalTensor<float>& to, const GlobalTensor<float>& from, uint32_t count) {
    AscendC::DataCopyPad(to, from, AscendC::DataCopyExtParams{1, count * 4, 0, 0, 0}, {});
    settle();
  }
  static void store(const GlobalTensor<float>& to, const LocalTensor<float>& from, uint32_t count) {
    settle();
    AscendC::DataCopyPad(to, from, AscendC::DataCopyExtParams{1, count * 4, 0, 0, 0});
    settle();
  }

  /// y[at, at + count) = x[at, at + count)
  void forward(int64_t at, uint32_t count) const {
    load(a, x[at], count);
    store(y[at], a, count);
  }

  int64_t core = AscendC::GetBlockIdx();
  AscendC::TPipe pipe;
  AscendC::TBuf<> first, second;
  GlobalTensor<float> x, y, workspace;
  LocalTensor<float> a, b;
};

inline Outcome run(const sanitize::TestBed& bed, const std::function<void(Kernel&)>& body) {
  return bed.run([&](uint8_t* const* arguments) {
    Kernel kernel(arguments);
    body(kernel);
  });
}

/// "error pipe-race, note gm-padding-access": as in a report, the gravest for each kind and line.
inline std::string verdict(const Outcome& outcome) {
  std::string text;
  for (const Finding& finding : outcome.findings) {
    const auto outranks = [&](const Finding& other) {
      return other.kind == finding.kind && other.line == finding.line &&
             std::pair(other.severity, &finding) > std::pair(finding.severity, &other);
    };
    if (std::ranges::any_of(outcome.findings, outranks)) continue;
    text += text.empty() ? "" : ", ";
    text += std::string(name_of(finding.severity)) + " " + std::string(name_of(finding.kind));
  }
  return text;
}

/// The kernel gets `expected` when it is faulty, and no finding when it is not.
inline void expect_twins(const sanitize::TestBed& bed, const std::string& expected,
                         const std::function<void(Kernel&, bool faulty)>& body) {
  EXPECT_EQ(verdict(run(bed, [&](Kernel& kernel) { body(kernel, true); })), expected);
  EXPECT_EQ(verdict(run(bed, [&](Kernel& kernel) { body(kernel, false); })), "");
}

}  // namespace tilewright::testing
