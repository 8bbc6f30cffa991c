// Prose in the one language of a report.
#include "report/language.h"

namespace tilewright {

std::string Translator::count(int64_t number, std::string_view english,
                              std::string_view chinese) const {
  return (*this)("{0} {1}{3}", "{0} {2}", grouped(number), english, chinese,
                 number == 1 ? "" : "s");
}

std::string Translator::elements(int64_t number) const {
  return count(number, "element", "个元素");
}
std::string Translator::blocks(int64_t number) const { return count(number, "block", "个数据块"); }
std::string Translator::tiles(int64_t number) const { return count(number, "tile", "个切块"); }
std::string Translator::cores(int64_t number) const { return count(number, "core", "个核"); }
std::string Translator::bytes(int64_t number) const { return count(number, "byte", "字节"); }

std::string grouped(int64_t number) {
  std::string digits = std::to_string(number);
  const int first = number < 0 ? 1 : 0;
  for (int at = static_cast<int>(digits.size()) - 3; at > first; at -= 3) digits.insert(at, 1, ',');
  return digits;
}

}  // namespace tilewright
