// Asserts that something is refused, and in which words.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string_view>

#include "base/error.h"

namespace tilewright {

inline testing::AssertionResult refuses(const std::function<void()>& action,
                                        std::string_view words) {
  try {
    action();
  } catch (const BadInput& error) {
    if (std::string_view(error.what()).find(words) != std::string_view::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "expected '" << words << "' in: " << error.what();
  }
  return testing::AssertionFailure() << "accepted, but expected: " << words;
}

}  // namespace tilewright
