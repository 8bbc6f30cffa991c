// Runs vector calls on one buffer of UB whose first half holds given values and whose rest is junk.
#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "base/outcome.h"
#include "base/rule_table.h"
#include "kernel_operator.h"

namespace tilewright::vector_test {

constexpr int kKnownBytes = 32768;

constexpr const char* k910 = "Ascend910A";
constexpr const char* k310P = "Ascend310P3";
constexpr const char* k310B = "Ascend310B1";
constexpr const char* kA2 = "Ascend910B1";

/// The buffer, as any type.
struct Ub {
  template <class T>
  [[nodiscard]] AscendC::LocalTensor<T> as() const {
    return bytes.ReinterpretCast<T>();
  }

  AscendC::LocalTensor<uint8_t> bytes;
  AscendC::LocalTensor<float> f = as<float>();
  AscendC::LocalTensor<half> h = as<half>();
  AscendC::LocalTensor<int32_t> i = as<int32_t>();
  AscendC::LocalTensor<int16_t> s = as<int16_t>();
};

/// The known half of the buffer.
struct Memory {
  template <class T>
  T* as() {
    return reinterpret_cast<T*>(bytes.data());
  }

  /// Element i is `value(i)`.
  template <class T, class Value>
  static Memory of(Value value) {
    Memory memory;
    for (size_t i = 0; i < kKnownBytes / sizeof(T); ++i) {
      memory.as<T>()[i] = static_cast<T>(value(static_cast<int>(i)));
    }
    return memory;
  }

  template <class T>
  static Memory counting() {
    return of<T>([](int i) { return i; });
  }

  template <class T>
  std::vector<double> values(int first, int count) {
    std::vector<double> result;
    for (int i = first; i < first + count; ++i) {
      result.push_back(static_cast<double>(as<T>()[i]));
    }
    return result;
  }

  std::vector<std::byte> bytes = std::vector<std::byte>(kKnownBytes);
};

using Values = std::vector<double>;

struct Result : Memory {
  /// Each finding's severity and kind, as in "warning truncated-operation", with commas between.
  std::string findings;
  Outcome outcome;
};

/// The known half is the launch's output, so junk that reaches it is a finding.
Result run(const Memory& memory, const std::function<void(const Ub& ub)>& calls,
           const char* soc = kA2);

}  // namespace tilewright::vector_test
