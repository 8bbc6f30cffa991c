// Changes that would make a launch faster, each timed by replaying it with that change.
#include "timing/advice.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "base/file.h"
#include "base/prose.h"
#include "timing/bank_conflicts.h"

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
    if (!best) return {};
    return at_calls(*best, [&](size_t call) { return is_copy(call) ? call_us(call) : 0; });
  }

  [[nodiscard]] std::optional<Advice> double_buffering() const {
    if (core_.single_buffers.empty()) return {};
    Conditions changed = as_is_;
    changed.spare_buffers = true;
    const bool halved = ub_room() < 2;
    if (halved) changed.call_scale = 2;
    Advice advice{"double-buffering",
                  tr("give each queue two buffers{}, so that copies overlap the arithmetic",
                     "给每个队列两个{}缓冲区，使搬运与计算重叠",
                     halved ? tr(" of half the size", "大小减半的") : Prose()),
                  time_with(changed)};
    advice.location = machine::location_of(buffer(core_.single_buffers.front()).site);
    for (const abi::BufferId id : core_.single_buffers) name_buffer(advice, id);
    return advice;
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
    return at_calls({"alignment",
                     tr("start shares, tiles and rows on multiples of 512 bytes in GM",
                        "让各核的数据、切块和行在 GM 中都从 512 字节的整数倍处开始"),
                     time_with(changed)},
                    [&](size_t call) { return core_.uses[call].misaligned_bytes; });
  }

  [[nodiscard]] std::optional<Advice> bank_conflicts() const {
    const BankRemedy remedy = find_bank_remedy(core_);
    if (remedy.spacers.empty()) return {};
    Conditions changed = as_is_;
    changed.conflict_scale = remedy.share_left;
    Advice advice{"bank-conflicts", spacers_text(remedy.spacers), time_with(changed),
                  location_of(remedy.costliest.call)};
    name_buffer(advice, remedy.costliest.low_buffer);
    name_buffer(advice, remedy.costliest.high_buffer);
    return advice;
  }

  [[nodiscard]] std::optional<Advice> vector_calls() const {
    Conditions changed = as_is_;
    changed.access_scale = 1 / kLanesPerCall;
    return at_calls(
        {"vector-calls",
         tr("replace loops of GetValue and SetValue with copies and vector calls",
            "用搬运和矢量接口代替 GetValue、SetValue 循环"),
         time_with(changed)},
        [&](size_t call) { return core_.uses[call].pipe == Pipe::Scalar ? call_us(call) : 0; });
  }

  [[nodiscard]] std::optional<Advice> l2_bypass() const {
    if (as_is_.fits_l2 || recording_.stored_bytes > recording_.soc.l2_bytes) return {};
    Conditions changed = as_is_;
    changed.fits_l2 = true;
    changed.uncached_loads = true;
    return at_calls(
        {"l2-bypass",
         tr("call SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE) on inputs that are read "
            "once, so that the outputs fit L2",
            "对只读一次的输入调用 SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE)，使 L2 放得下输出"),
         time_with(changed)},
        [&](size_t call) { return core_.uses[call].pipe == Pipe::Load ? call_us(call) : 0; });
  }

 private:
  [[nodiscard]] bool is_copy(size_t call) const { return core_.uses[call].region >= 0; }
  [[nodiscard]] double call_us(size_t call) const { return actual_.alone[index_].call_us[call]; }

  [[nodiscard]] Location location_of(size_t call) const {
    return {core_.calls[call].file, core_.calls[call].line};
  }

  [[nodiscard]] const machine::Buffer& buffer(abi::BufferId id) const {
    return core_.buffers[id < core_.buffers.size() ? id : 0];
  }

  void name_buffer(Advice& advice, abi::BufferId id) const {
    if (buffer(id).site.file == nullptr) return;
    const std::string name = name_of(buffer(id));
    if (std::ranges::count(advice.buffers, name) == 0) advice.buffers.push_back(name);
  }

  /// Names the call that weighs most, and the buffers of all that weigh anything.
  [[nodiscard]] Advice at_calls(Advice advice, const std::function<double(size_t)>& weight) const {
    double most = 0;
    for (size_t call = 0; call < core_.calls.size(); ++call) {
      if (weight(call) > 0) name_buffer(advice, core_.uses[call].buffer);
      if (weight(call) <= most) continue;
      most = weight(call);
      advice.location = location_of(call);
    }
    return advice;
  }

  [[nodiscard]] Prose spacer_text(const Spacer& spacer) const {
    const auto owner = std::ranges::find_if(core_.buffers, [&](const machine::Buffer& one) {
      return one.site.file != nullptr && one.holds(spacer.address, 1);
    });
    if (owner == core_.buffers.end()) {
      return tr("leave {} unused bytes before byte {} of UB",
                "在 UB 的第 {1} 字节之前空出 {0} 字节", spacer.bytes, spacer.address);
    }
    if (owner->offset != spacer.address) {
      return tr("leave {} unused bytes before byte {} of {}",
                "在 {2} 的第 {1} 字节之前空出 {0} 字节", spacer.bytes,
                spacer.address - owner->offset, name_of(*owner));
    }
    return tr("give an unused TBuf {} bytes before the InitBuffer of {} ({}:{})",
              "在 {1} 的 InitBuffer（{2}:{3}）之前，给一个不使用的 TBuf 分配 {0} 字节",
              spacer.bytes, name_of(*owner), file_name_of(owner->site.file), owner->site.line);
  }

  [[nodiscard]] Prose spacers_text(const std::vector<Spacer>& spacers) const {
    int64_t top = 0;
    for (const machine::Buffer& one : core_.buffers) {
      if (one.site.file != nullptr && !one.stack) top = std::max(top, one.offset + one.bytes);
    }
    const Soc& soc = recording_.soc;
    int64_t room = (top <= soc.ub_scratch ? soc.ub_scratch : soc.ub_limit) - top;
    std::vector<Prose> steps;
    for (const Spacer& spacer : spacers) {
      steps.push_back(spacer_text(spacer));
      room -= spacer.bytes;
    }
    Prose text = tr("{}, so that the two sources of a call lie in different banks",
                    "{}，使接口的两个源操作数位于不同的 bank", join(steps, tr(", and ", "，并")));
    // Buffers that shrink by multiples of 512 bytes keep their banks.
    if (room < 0)
      text += tr("; UB is full, so first shorten the tile by a multiple of 512 elements",
                 "；UB 已用满，请先把切块缩短 512 个元素的整数倍");
    return text;
  }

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
    const bool overlaps = core_.single_buffers.empty() && alone.total_us() < work_us(alone);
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
