#include "worker/line_watch.h"

#include <dlfcn.h>

#include <algorithm>
#include <system_error>
#include <utility>
#include <vector>

#include "base/error.h"
#include "compile/line_table.h"
#include "worker/breakpoints.h"

namespace tilewright::worker {
namespace {

using Start = compile::LineTable::Start;

std::vector<uintptr_t> offsets_of(const compile::LineTable& table) {
  std::vector<uintptr_t> offsets;
  for (const Start& start : table.starts) {
    if (offsets.empty() || offsets.back() != start.offset) offsets.push_back(start.offset);
  }
  return offsets;
}

std::vector<std::byte*> addresses_of(const std::vector<uintptr_t>& offsets, void* base) {
  std::vector<std::byte*> addresses;
  addresses.reserve(offsets.size());
  for (const uintptr_t offset : offsets)
    addresses.push_back(static_cast<std::byte*>(base) + offset);
  return addresses;
}

}  // namespace

struct LineWatch::Library {
  Library(const Dl_info& file, std::span<const std::string> own_files)
      : table(compile::read_line_table(file.dli_fname, own_files)),
        offsets(offsets_of(table)),
        breakpoints(addresses_of(offsets, file.dli_fbase)),
        told(table.lines.size()) {}

  compile::LineTable table;
  std::vector<uintptr_t> offsets;  ///< One for each breakpoint.
  Breakpoints breakpoints;
  std::vector<bool> told;  ///< One for each line.
};

LineWatch::LineWatch() = default;
LineWatch::~LineWatch() = default;

void LineWatch::set_round(uint32_t round) {
  if (std::exchange(round_, round) == round) return;
  libraries_.clear();
  latest_ = nullptr;
}

void LineWatch::watch(const void* code, std::span<const std::string> own_files) {
  if (round_ == 0) return;
  const auto [known, is_new] = libraries_.try_emplace(code);
  if (Dl_info file{}; is_new && dladdr(code, &file) != 0) {
    std::shared_ptr<Library>& library = libraries_[file.dli_fbase];
    try {
      if (library == nullptr) {
        library = std::make_shared<Library>(file, own_files);
        news_.compiled = library->table.lines;
      }
    } catch (const NoVerdict& error) {
      news_.failure = error.message();
    } catch (const std::system_error&) {
      news_.failure = tr("this system does not let a process change its own code",
                         "此系统不允许进程修改自身的代码");
    }
    known->second = library;
  }
  latest_ = known->second.get();
}

NewLines LineWatch::take() {
  if (latest_ == nullptr) return std::exchange(news_, {});
  const std::vector<Start>& starts = latest_->table.starts;
  for (const size_t index : latest_->breakpoints.take_reached()) {
    const uintptr_t offset = latest_->offsets[index];
    for (auto start = std::ranges::lower_bound(starts, offset, {}, &Start::offset);
         start != starts.end() && start->offset == offset; ++start) {
      if (!latest_->told[start->line]) news_.reached.push_back(latest_->table.lines[start->line]);
      latest_->told[start->line] = true;
    }
  }
  return std::exchange(news_, {});
}

}  // namespace tilewright::worker
