#include "base/system_error.h"

#include <cerrno>
#include <system_error>
#include <utility>

namespace tilewright {

Prose system_error_text(int number) {
  // The C library translates these only where a Chinese locale is installed.
  constexpr std::pair<int, const char*> kChinese[] = {
      {ENOENT, "没有这个文件或目录"}, {EACCES, "权限不足"},
      {EPERM, "不允许此操作"},        {EISDIR, "这是一个目录"},
      {ENOTDIR, "不是目录"},          {EEXIST, "文件已存在"},
      {ENOSPC, "磁盘空间不足"},       {EDQUOT, "超出磁盘配额"},
      {EROFS, "文件系统只读"},        {EFBIG, "文件过大"},
      {ENOMEM, "内存不足"},           {ENAMETOOLONG, "文件名过长"},
      {ELOOP, "符号链接层数过多"},    {EMFILE, "打开的文件过多"}};
  const std::string english = std::generic_category().message(number);
  for (const auto& [known, chinese] : kChinese) {
    if (known == number) return {english, chinese};
  }
  return verbatim(english);
}

}  // namespace tilewright
