// Recognises tiles and shares that follow the rows of their tensor.
#include "report/picture/row_work.h"

#include <algorithm>
#include <functional>

namespace tilewright::picture {
namespace {

bool every_run(const Work& work, const std::function<bool(const Run&)>& holds) {
  return std::ranges::all_of(
      work.cores, [&](const CoreWork& core) { return std::ranges::all_of(core.runs, holds); });
}

/// Whether no tile has parts of two rows.
bool tiles_cut_rows(const Work& work) {
  const int64_t row = row_length(work);
  return row != 0 && every_run(work, [&](const Run& run) {
           const int64_t start = run.tile.offset % row;
           if (run.tile.rows > 1 || start < 0 || start + run.tile.length > row) return false;
           return run.step % row == 0 || start + run.extent().size() <= row ||
                  (run.step == run.tile.length && row % run.step == 0 && start % run.step == 0);
         });
}

}  // namespace

int64_t row_length(const Work& work) {
  const int64_t length = work.shape.size() < 2 ? 0 : work.shape.back();
  return length > 1 && element_count(work.shape) > length ? length : 0;
}

bool tiles_are_whole_rows(const Work& work) {
  const int64_t row = row_length(work);
  return row != 0 && every_run(work, [&](const Run& run) {
           return run.tile.offset % row == 0 && run.tile.length % row == 0 && run.step % row == 0 &&
                  run.tile.pitch % row == 0;
         });
}

bool shares_are_whole_rows(const Work& work) {
  const int64_t row = row_length(work);
  return tiles_are_whole_rows(work) ||
         (tiles_cut_rows(work) && std::ranges::all_of(work.cores, [&](const CoreWork& core) {
            return core.extent().begin % row == 0 && core.extent().end % row == 0 &&
                   core.share() == core.extent().size();
          }));
}

bool cores_share_rows(const Work& work) {
  const int64_t row = row_length(work);
  return tiles_cut_rows(work) && !shares_are_whole_rows(work) &&
         std::ranges::all_of(work.cores, [&](const CoreWork& core) {
           return core.extent().begin % row + core.extent().size() <= row;
         });
}

}  // namespace tilewright::picture
