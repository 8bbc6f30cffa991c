#include "machine/launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>

#include "base/text.h"

namespace tilewright::machine {
namespace {

/// The first argument of the call to `function` in `line`.
std::string first_argument(const std::string& line, std::string_view function) {
  const size_t call = line.find(function);
  const size_t open = call == std::string::npos ? call : line.find('(', call);
  if (open == std::string::npos) return "";
  std::string name = line.substr(open + 1, line.find_first_of(",)", open) - open - 1);
  std::erase_if(name, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return name.starts_with("this->") ? name.substr(6) : name;
}

/// The name in `__ubuf__ float name[8];`, if the line declares just one array.
std::string array_name(const std::string& line) {
  const size_t open = line.find('[');
  if (line.find("__ubuf__") > open || open != line.rfind('[') || open == line.npos) return "";
  const size_t start = line.find_last_of(" \t", open) + 1;
  return line.substr(start, open - start);
}

std::string read_buffer_name(Site site) {
  if (std::string name = array_name(source_line(site.file, site.line)); !name.empty()) return name;
  // A compiler may give the last line of a call that spans several.
  for (int line = site.line; line > std::max(0, site.line - 4); --line) {
    const std::string text = source_line(site.file, line) + source_line(site.file, line + 1);
    if (source_line(site.file, line).find("InitBuf") == std::string::npos) continue;
    if (std::string name = first_argument(text, "InitBuf"); !name.empty()) return name;
  }
  const std::string_view file = site.file;
  return fmt::format("UB@{}:{}", file.substr(file.rfind('/') + 1), site.line);
}

}  // namespace

ElementRange Region::elements(int64_t offset, int64_t length) const {
  const int64_t size = size_of(dtype);
  const auto floor = [size](int64_t at) { return at / size - (at % size < 0 ? 1 : 0); };
  return {name, floor(offset), floor(offset + length + size - 1)};
}

std::string buffer_name(Site made_at) {
  if (made_at.file == nullptr) return "UB";
  // A sweep asks for the same few names in thousands of cases.
  static std::mutex mutex;
  static std::map<std::pair<std::string, int>, std::string> names;
  const std::lock_guard lock(mutex);
  std::string& name = names[{made_at.file, made_at.line}];
  if (name.empty()) name = read_buffer_name(made_at);
  return name;
}

FindingArgument::List list_buffers(std::span<const Buffer> buffers) {
  FindingArgument::List list;
  for (size_t id = 1; id < buffers.size(); ++id) {
    const Buffer& buffer = buffers[id];
    const bool last_of_queue = id + 1 == buffers.size() || buffers[id + 1].slot == 0;
    if (!last_of_queue || buffer.released || buffer.stack) continue;
    list.emplace_back(fmt::format("{} {} x {}", name_of(buffer), buffer.slot + 1, buffer.bytes));
  }
  return list;
}

const char* name_of(abi::Pipe pipe) {
  static constexpr std::array kNames = {"S", "V", "MTE2", "MTE3", "ALL"};
  return kNames[static_cast<size_t>(pipe)];
}

}  // namespace tilewright::machine
