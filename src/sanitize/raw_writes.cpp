#include "sanitize/raw_writes.h"

#include <algorithm>
#include <cstring>

#include "sanitize/findings.h"

namespace tilewright::sanitize {

void RawWrites::expose(abi::BufferId buffer, Site site) {
  if (pointers_.empty()) {
    written_.clear();
    copy_.resize(core_->launch->soc.ub_limit);
    fresh_ = {{0, std::ssize(copy_)}};
    settle();
  }
  if (std::ranges::count(pointers_, buffer, &Pointer::buffer) == 0) {
    pointers_.push_back({buffer, site});
  }
}

void RawWrites::settle() {
  for (auto [begin, end] : fresh_) {
    begin = std::max<int64_t>(begin, 0);
    end = std::min(end, std::ssize(copy_));
    const std::byte* held = begin < end ? core_->peek(kUb, begin, end - begin) : nullptr;
    if (held != nullptr) std::memcpy(&copy_[begin], held, end - begin);
  }
  fresh_.clear();
}

bool RawWrites::is_intact(abi::BufferId buffer, int64_t begin, int64_t end) {
  if (std::ranges::count(written_, buffer) > 0 || begin < 0 || end > std::ssize(copy_))
    return false;
  const std::byte* held = core_->peek(kUb, begin, end - begin);
  if (held != nullptr && std::memcmp(held, &copy_[begin], end - begin) == 0) return true;
  written_.push_back(buffer);
  const auto own = std::ranges::find(pointers_, buffer, &Pointer::buffer);
  const Site site = (own == pointers_.end() ? pointers_.front() : *own).site;
  report<Rule::RawUbWrites>(*core_, Severity::Note, site, core_->buffer(buffer));
  return false;
}

}  // namespace tilewright::sanitize
