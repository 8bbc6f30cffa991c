// Another project's use of the planner: the tiles of all the cores add up to the tensor.
#include <tilewright/planner.h>

int main() {
  const tilewright::Chip chip = {5, 4096, false};
  const tilewright::PlanResult result =
      tilewright::Planner(chip).inputs(2, 4).outputs(1, 4).balanced(10007);
  uint64_t covered = 0;
  for (uint32_t core = 0; core < result.plan.cores; ++core) {
    for (const tilewright::Tile tile : tilewright::tiles_of(result.plan, core)) {
      covered += tile.length;
    }
  }
  return result.plan.cores == 5 && covered == 10007 ? 0 : 1;
}
