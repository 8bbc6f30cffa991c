#include "sweep/not_reached.h"

#include "base/text.h"
#include "sweep/tuning.h"

namespace tilewright {
namespace not_reached {
namespace {

Prose cause_text(const Cases& cases) {
  switch (cases.cause) {
    case Cause::OverBudget:
      return tr("beyond the work budget; raise --budget", "超出工作量预算；请调高 --budget");
    case Cause::NotCompared:
      return tr("not compared on invented platforms; raise --budget",
                "未在虚构的平台上比较结果；请调高 --budget");
    case Cause::UsualValuesOnly:
      return tr("not run with every kind of values; raise --budget",
                "未用各类取值运行；请调高 --budget");
    case Cause::ReferenceDeclined:
      return tr("not compared, as the reference raised an exception for their unusual values",
                "参考实现对其中的非常规取值抛出了异常，因此未比较");
    case Cause::SlowHost:
      return tr("too slow for the tiling function's loops, and so are other sizes of many millions",
                "Tiling 函数的循环在这种规模下太慢，数百万以上的其他规模也是如此");
    case Cause::Endless:
      return tr("given up, as the kernel seems never to end", "核函数似乎不会结束，已放弃");
    case Cause::AfterHang:
      return tr("left out after a case hung or killed its process",
                "此前有用例挂起或使进程退出，因此未运行");
    case Cause::SilencedStop:
      return tr("stopped by a fault of a silenced kind", "被一个已屏蔽的问题中止");
    case Cause::NeedsData:
      return tr("the kernel needs its data, which does not fit in memory",
                "核函数需要真实数据，而内存容纳不下");
    case Cause::TooLarge:
    case Cause::NotModelled:
      break;
  }
  return cases.detail;
}

Prose text(const Cases& cases) {
  const Prose sizes = cases.smallest == cases.largest ? count_of(cases.largest, "element", "个元素")
                                                      : tr("{} to {} elements", "{} 至 {} 个元素",
                                                           cases.smallest, cases.largest);
  return tr("{} of {}: {}", "{}（{}）：{}", count_of(cases.count, "case", "个用例"), sizes,
            cause_text(cases));
}

Prose text(const Chips& chips) {
  return tr("the {} chips: they are not modelled", "{} 系列芯片：尚未建模", chips.family);
}

Prose text(const Types& types) {
  return tr("{0} on {1}: {2}", "{1} 上的 {0}：{2}", name_of(types.dtype), types.soc,
            types.why == Types::Why::NoBFloat16
                ? tr("the chip has no bfloat16", "该芯片不支持 bfloat16")
                : tr("the kernel does not build", "核函数编译失败"));
}

Prose text(const OptionalInput& input) {
  return tr("cases with the optional input {0}: give --shape {0}=DIMS",
            "带可选输入 {0} 的用例：请指定 --shape {0}=DIMS", input.name);
}

Prose text(const OtherShapes& shapes) {
  return tr("shapes other than vectors of one length, none of which passed. {}",
            "等长向量以外的形状：等长向量无一通过。{}", shapes.advice);
}

Prose text(const ContradictedTypes& types) {
  return tr("the types {}: InferDataType gives others for the attributes that were tried",
            "数据类型 {}：按已尝试的属性，InferDataType 给出的是其他类型", join(types.names, " "));
}

Prose text(const TilingKeys& unchosen) {
  std::vector<Prose> keys;
  for (const uint64_t key : unchosen.keys) {
    if (std::ssize(keys) == sweep::kMostKeysListed) {
      keys.push_back(tr("and {} more", "另有 {} 个", unchosen.keys.size() - keys.size()));
      break;
    }
    keys.push_back(verbatim(std::to_string(key)));
  }
  return tr("tiling key{0} {1}: never chosen; other shapes, types or attributes may be needed",
            "tiling key {1}：从未被选中；可能需要其他形状、数据类型或属性",
            keys.size() == 1 ? "" : "s", join(keys, tr(", ", "、")));
}

Prose text(Rest why) {
  return why == Rest::Interrupted
             ? tr("the rest of the sweep, as it was interrupted; smaller cases may fail too",
                  "其余用例：检查被中断；更小的用例也可能失败")
             : tr("the rest of the sweep: --fail-fast stops at the first error",
                  "其余用例：--fail-fast 在发现第一个错误后即停止");
}

Prose text(Comparison why) {
  return tr("the comparison across core counts and UB sizes: {}",
            "不同核数与 UB 大小之间的比较：{}",
            why == Comparison::NoCleanCase
                ? tr("none of its cases was free of faults", "所用的用例都有错误")
            : why == Comparison::TilingNeverChanged
                ? tr("the tiling never changed with them", "切分方式从不随它们改变")
                : tr("no run with them was free of faults", "改变它们之后的运行都有错误"));
}

}  // namespace
}  // namespace not_reached

Prose text_of(const NotReached& what) {
  return std::visit([](const auto& held) { return not_reached::text(held); }, what);
}

}  // namespace tilewright
