// The planner's reasons for a refusal, in the user's language.
#include "plan/refusal.h"

#include <string_view>
#include <utility>

namespace tilewright {
namespace {

// A test holds that every sentence in the planner's headers is here.
constexpr std::pair<std::string_view, const char*> kChinese[] = {
    {"a block must hold at least one element", "一个数据块至少要有一个元素"},
    {"a tile must hold at least one block", "一个切块至少要有一个数据块"},
    {"a queue needs at least one buffer", "一个队列至少需要一个缓冲区"},
    {"an element must be 1, 2, 4, 8, 16 or 32 bytes", "元素的大小必须是 1、2、4、8、16 或 32 字节"},
    {"there are too many buffers", "缓冲区太多"},
    {"the chip has no cores", "芯片没有可用的核"},
    {"the length is negative, or 2^63 or more", "长度为负数，或不小于 2^63"},
    {"no buffer was declared", "没有声明任何缓冲区"},
    {"a tile would hold 2^63 elements or more", "一个切块的元素数将不小于 2^63"},
    {"the buffers do not fit in UB, even at one block each",
     "即使每个缓冲区只有一个数据块，UB 也放不下"},
    {"a launch takes at most 65535 cores", "一次启动最多使用 65535 个核"},
    {"a size is negative, or there are 2^63 elements or more",
     "某个维度为负数，或元素总数不小于 2^63"},
    {"the shape has no such axis", "形状中没有这个轴"},
    {"a tile takes 1 to 4095 rows", "一个切块须有 1 至 4095 行"},
    {"rows can be at most 65535 blocks apart", "行距至多为 65535 个数据块"},
    {"a broadcast takes at most 8 axes", "广播最多支持 8 个轴"},
    {"a broadcast takes at most 32 inputs", "广播最多支持 32 个输入"},
    {"the shapes do not broadcast: two sizes of one axis differ, and neither is 1",
     "这些形状无法广播：某个轴上有两个不同的长度，且都不是 1"},
    {"a launch takes 1 to 65535 cores", "一次启动须使用 1 至 65535 个核"},
    {"the length does not fit the classic 32-bit fields", "长度超出了 classic 的 32 位字段"},
};

}  // namespace

Prose planner_refusal(const char* error) {
  for (const auto& [english, chinese] : kChinese) {
    if (english == error) return {error, chinese};
  }
  return verbatim(error);
}

}  // namespace tilewright
