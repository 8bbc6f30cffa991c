// Changes that would make a launch faster, each timed by replaying it with that change.
#include "timing/advice.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/prose.h"

namespace tilewright::timing {
namespace {

constexpr double kLeastGain = 0.01;
constexpr double kAmpleCopyBytes = 32 * 1024;  // The published rates are flat from here on.
constexpr double kLanesPerCall = 64;

/// Each change is tried on the busiest core, and scales the whole launch as it scales that core.
class Adviser {
 public:
  Adviser(const Recording& recording, const Schedule& actual)
      : recording_(recording),
        actual_(actual),
        index_(std::ranges::max_element(actual.alone, {}, work_us) - actual.alone.begin()),
        core_(recording.cores[index_]),
        cores_(std::ssize(recording.cores)),
        as_is_(conditions_of(recording)) {
    double all_work_us = 0;
    for (const CoreTime& core : actual.alone) all_work_us += work_us(core);
    busy_cores_ = all_work_us / work_us(actual.alone[index_]);
    const double sharers =
        busy_cores_ * std::min(1.0, recording.soc.cores / static_cast<double>(cores_));
    as_is_.contention = {sharers, sharers};
    core_us_ = replay(core_, recording.soc, as_is_).total_us();
  }

  [[nodiscard]] std::optional<Advice> larger_copies() const {
    if (core_.copies == 0) return {};
    const double mean_bytes = static_cast<double>(core_.bytes) / static_cast<double>(core_.copies);
    const double most = std::min({ub_room(), rounds(), kAmpleCopyBytes / mean_bytes});
    std::optional<Advice> best;
    for (int64_t factor = 2; static_cast<double>(factor) <= most; factor *= 2) {
      Conditions changed = as_is_;
      changed.call_scale = 1 / static_cast<double>(factor);
      const double us = time_with(changed);
      if (best && us >= best->predicted_us) break;
      best = {
          "larger-copies",
          tr("make tiles {} times as long: a copy moves {:.0f} bytes, and UB has room",
             "把切块加长到 {} 倍：每次搬运只有 {:.0f} 字节，而 UB 还有空间", factor, mean_bytes),
          us};
    }
    return best;
  }

  [[nodiscard]] std::optional<Advice> double_buffering() const {
    if (!core_.one_buffer) return {};
    Conditions changed = as_is_;
    changed.spare_buffers = true;
    const bool halved = ub_room() < 2;
    if (halved) changed.call_scale = 2;
    return Advice{"double-buffering",
                  tr("give each queue two buffers{}, so that copies overlap the arithmetic",
                     "给每个队列两个{}缓冲区，使搬运与计算重叠",
                     halved ? tr(" of half the size", "大小减半的") : Prose()),
                  time_with(changed)};
  }

  [[nodiscard]] std::optional<Advice> core_count() const {
    if (core_.copies == 0) return {};
    int64_t best = 1;
    double best_us = time_on(1);
    for (int64_t cores = 2; cores <= recording_.soc.cores; ++cores) {
      if (const double us = time_on(cores); us < best_us) {
        best = cores;
        best_us = us;
      }
    }
    if (cores_ <= recording_.soc.cores && busy_cores_ < 0.9 * static_cast<double>(cores_) &&
        tied(time_on(cores_), best_us)) {
      return Advice{"even-split",
                    tr("give every core the same share of the work", "让每个核分得同样多的工作"),
                    time_on(cores_)};
    }
    if (best == cores_) return {};
    const bool fewer = best < cores_;
    return Advice{
        fewer ? "fewer-cores" : "more-cores",
        tr("split the work evenly over {}, not {}{}", "把工作均分给 {}，而不是 {} 个{}",
           count_of(best, "core", "个核"), cores_,
           fewer ? tr(": each core adds to the launch", "：每多一个核都会增加启动开销") : Prose()),
        best_us};
  }

  [[nodiscard]] std::optional<Advice> alignment() const {
    Conditions changed = as_is_;
    changed.aligned = true;
    return Advice{"alignment",
                  tr("start shares, tiles and rows on multiples of 512 bytes in GM",
                     "让各核的数据、切块和行在 GM 中都从 512 字节的整数倍处开始"),
                  time_with(changed)};
  }

  [[nodiscard]] std::optional<Advice> bank_conflicts() const {
    Conditions changed = as_is_;
    changed.conflict_free = true;
    return Advice{
        "bank-conflicts",
        tr("place the two sources of a vector call an odd multiple of 256 bytes apart in UB",
           "让矢量接口的两个源操作数在 UB 中相距 256 字节的奇数倍"),
        time_with(changed)};
  }

  [[nodiscard]] std::optional<Advice> vector_calls() const {
    Conditions changed = as_is_;
    changed.access_scale = 1 / kLanesPerCall;
    return Advice{"vector-calls",
                  tr("replace loops of GetValue and SetValue with copies and vector calls",
                     "用搬运和矢量接口代替 GetValue、SetValue 循环"),
                  time_with(changed)};
  }

  [[nodiscard]] std::optional<Advice> l2_bypass() const {
    if (as_is_.fits_l2 || recording_.stored_bytes > recording_.soc.l2_bytes) return {};
    Conditions changed = as_is_;
    changed.fits_l2 = true;
    changed.uncached_loads = true;
    return Advice{
        "l2-bypass",
        tr("call SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE) on inputs that are read "
           "once, so that the outputs fit L2",
           "对只读一次的输入调用 SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE)，使 L2 放得下输出"),
        time_with(changed)};
  }

 private:
  [[nodiscard]] double rounds() const {
    return static_cast<double>(std::max<int64_t>(core_.rounds, 1));
  }

  /// How many times larger the buffers' contents could be.
  [[nodiscard]] double ub_room() const {
    return static_cast<double>(recording_.soc.ub_scratch) /
           static_cast<double>(std::max<int64_t>(core_.ub_used, 1));
  }

  [[nodiscard]] double core_time(const Conditions& changed) const {
    // A replay keeps the number of tiles. With fewer, more of the lighter pipes' work falls before
    // the heaviest one starts or after it ends.
    const CoreTime& alone = actual_.alone[index_];
    const CoreTime time = replay(core_, recording_.soc, changed);
    const double lighter_us = work_us(time) - std::ranges::max(time.busy_us);
    const bool overlaps = !core_.one_buffer && alone.total_us() < work_us(alone);
    if (!overlaps || changed.call_scale >= 1) return time.total_us();
    return time.total_us() + lighter_us / rounds() * (1 / changed.call_scale - 1);
  }

  [[nodiscard]] double time_with(const Conditions& changed) const {
    const double launch = launch_us(cores_);
    return launch + (actual_.total_us - launch) * core_time(changed) / core_us_;
  }

  /// A kernel that loops gets more or fewer tiles. One that does not gets a longer or shorter tile.
  [[nodiscard]] double time_on(int64_t cores) const {
    const auto count = static_cast<double>(cores);
    Conditions changed = as_is_;
    changed.contention = {count, count};
    changed.work_scale = busy_cores_ / count;
    changed.call_scale = rounds() > 1 ? std::max(changed.work_scale, 1 / rounds())
                                      : std::max(1.0, changed.work_scale / ub_room());
    return launch_us(cores) + core_time(changed);
  }

  const Recording& recording_;
  const Schedule& actual_;
  size_t index_;
  const CoreRecord& core_;
  int64_t cores_;
  Conditions as_is_;
  double busy_cores_ = 1;  ///< All the work, in units of the busiest core's.
  double core_us_ = 0;
};

}  // namespace

std::vector<Advice> advise(const Recording& recording, const Schedule& actual) {
  if (std::ranges::none_of(actual.alone, [](const CoreTime& core) { return work_us(core) > 0; }))
    return {};
  const Adviser adviser(recording, actual);
  std::vector<Advice> advice;
  for (const auto change : {&Adviser::larger_copies, &Adviser::double_buffering,
                            &Adviser::core_count, &Adviser::alignment, &Adviser::bank_conflicts,
                            &Adviser::vector_calls, &Adviser::l2_bypass}) {
    std::optional<Advice> one = (adviser.*change)();
    if (one && one->predicted_us < actual.total_us * (1 - kLeastGain))
      advice.push_back(std::move(*one));
  }
  std::ranges::stable_sort(advice, {}, &Advice::predicted_us);
  return advice;
}

}  // namespace tilewright::timing
