#include "hostapi/comparisons.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "tilewright_abi/types.h"
#include "tilewright_host/tensor.h"

namespace tilewright::hostapi {
namespace {

/// The checks of a shape come early. Later comparisons belong to a search for a tile's size.
constexpr size_t kMostRecorded = 20'000;
constexpr size_t kMostReported = 32;
/// A check that serves several tensors, or a loop over the dimensions, passes so many times.
constexpr int kMostEqualities = 48;

/// What one comparison in the code has seen.
struct Seen {
  int equalities = 0;
  unsigned orders = 0;  ///< A bit each for less, equal and greater.
};

struct Recording {
  bool on = false;
  int64_t count = 0;  ///< Since the start, recorded or not.
  std::unordered_map<const void*, Seen> sites;
  std::vector<HostComparison> comparisons;
} recording;

/// gert::Shape's own test of an index.
bool is_bounds_check(const HostComparison& one) {
  constexpr auto kLimit = static_cast<int64_t>(gert::Shape::kMaxDimNum);
  return one.other_is_constant && (one.other == kLimit || one.other == kLimit - 1) &&
         one.value >= 0 && one.value < 8;
}

void record(const void* site, const HostComparison& one) {
  ++recording.count;
  if (!recording.on || is_bounds_check(one)) return;
  Seen& seen = recording.sites[site];
  if (one.value == one.other && one.value != 0 && seen.equalities < kMostEqualities)
    ++seen.equalities;
  seen.orders |= one.value < one.other ? 1 : one.value == one.other ? 2 : 4;
  recording.comparisons.push_back(one);
  recording.on = recording.comparisons.size() < kMostRecorded;
}

}  // namespace

void start_recording_comparisons() { recording = {.on = true}; }

void stop_recording_comparisons() { recording.on = false; }

void add_comparisons_to(HostTrace& trace) {
  stop_recording_comparisons();
  trace.work += recording.count;
  if (recording.sites.empty()) return;
  // Offsets in the library are the same in every worker.
  static Dl_info library{};
  if (library.dli_fbase == nullptr) dladdr(recording.sites.begin()->first, &library);
  for (const auto& [site, seen] : recording.sites) {
    trace.progress += 2 + seen.equalities;
    const auto offset = static_cast<uint32_t>(static_cast<const char*>(site) -
                                              static_cast<const char*>(library.dli_fbase));
    for (uint32_t order = 0; order < 3; ++order) {
      if ((seen.orders >> order & 1) != 0) trace.branches.push_back(offset * 4 + order);
    }
  }
  std::ranges::sort(trace.branches);
  // Where InferShape gave up first, its reason comes first too.
  std::vector<HostComparison>& newest = trace.comparisons;
  if (!trace.inference_failed) newest.clear();
  const size_t most = newest.size() + kMostReported;
  for (size_t i = recording.comparisons.size(); i-- > 0 && newest.size() < most;) {
    const HostComparison& one = recording.comparisons[i];
    if (std::ranges::count(newest, one) == 0) newest.push_back(one);
  }
}

}  // namespace tilewright::hostapi

// The compilers call these. A constant comes first.
#define TILEWRIGHT_TRACE(bytes, Type)                                                        \
  TILEWRIGHT_EXPORT void __sanitizer_cov_trace_cmp##bytes(Type a, Type b) {                  \
    tilewright::hostapi::record(__builtin_return_address(0), {a, b, false});                 \
  }                                                                                          \
  TILEWRIGHT_EXPORT void __sanitizer_cov_trace_const_cmp##bytes(Type constant, Type value) { \
    tilewright::hostapi::record(__builtin_return_address(0), {value, constant, true});       \
  }

extern "C" {
TILEWRIGHT_TRACE(1, uint8_t)
TILEWRIGHT_TRACE(2, int16_t)
TILEWRIGHT_TRACE(4, int32_t)
TILEWRIGHT_TRACE(8, int64_t)

/// `cases` holds their number, their width in bits, and then their values.
TILEWRIGHT_EXPORT void __sanitizer_cov_trace_switch(int64_t value, const int64_t* cases) {
  for (int64_t i = 0; i < cases[0]; ++i) {
    tilewright::hostapi::record(__builtin_return_address(0), {value, cases[2 + i], true});
  }
}
TILEWRIGHT_EXPORT void __sanitizer_cov_trace_pc_guard(uint32_t* /*guard*/) {}
TILEWRIGHT_EXPORT void __sanitizer_cov_trace_pc_guard_init(uint32_t* /*begin*/, uint32_t* /*end*/) {
}
TILEWRIGHT_EXPORT void __sanitizer_cov_trace_cmpf(float /*a*/, float /*b*/) {}
TILEWRIGHT_EXPORT void __sanitizer_cov_trace_cmpd(double /*a*/, double /*b*/) {}
}
