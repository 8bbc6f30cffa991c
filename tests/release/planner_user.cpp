// Uses every public name of the planner's headers, as C++11. Exits with the number of failures.
#include <cstddef>
#include <cstdio>
#include <type_traits>

#include "tilewright/classic.h"
#include "tilewright/planner.h"

using namespace tilewright;

#define FIELD(type, name, offset) \
  static_assert(                  \
      std::is_same<decltype(Plan::name), type>::value && offsetof(Plan, name) == (offset), #name)
FIELD(uint64_t, length, 0);
FIELD(uint64_t, tile_length, 8);
FIELD(uint64_t, former_length, 16);
FIELD(uint64_t, tail_length, 24);
FIELD(uint32_t, former_cores, 32);
FIELD(uint32_t, cores, 36);
static_assert(sizeof(Plan) == 40 && std::is_pod<Plan>::value, "Plan is stored as bytes");
static_assert(sizeof(ClassicFields) == 56, "14 fields");

#define TILING_DATA_FIELD_DEF(type, name)       \
  void set_##name(type value) { name = value; } \
  type name

struct PlanData {
  TILEWRIGHT_PLAN_FIELDS;
};
static_assert(sizeof(PlanData) == sizeof(Plan), "the macro declares a Plan");

// clang-format off
#define CLASSIC_FIELDS(X) \
  X(blockLength, 0) X(tileNum, 0) X(tileLength, 0) X(lasttileLength, 0) \
  X(formerNum, 1) X(formerLength, 40) X(formertileNum, 3) X(formertileLength, 16) \
  X(formerlasttileLength, 8) X(tailNum, 2) X(tailLength, 32) X(tailtileNum, 2) \
  X(tailtileLength, 16) X(taillasttileLength, 16)
// clang-format on

struct ClassicData {
#define DECLARE(name, value) TILING_DATA_FIELD_DEF(uint32_t, name);
  CLASSIC_FIELDS(DECLARE)
};

struct Platform {
  enum class Version { ASCEND910B, ASCEND310B };
  enum class Memory { UB };
  Version GetSocVersion() const { return Version::ASCEND910B; }
  uint32_t GetCoreNumAiv() const { return 48; }
  void GetCoreMemSize(Memory, uint64_t& bytes) const { bytes = 196352; }
};

TILEWRIGHT_DEVICE uint64_t total_length(const Tiles& tiles) {
  uint64_t length = 0;
  for (const Tile tile : tiles) length += tile.offset == tiles.offset() + length ? tile.length : 0;
  return length;
}

int main() {
  int failures = 0;
#define EXPECT(condition) failures += (condition) ? 0 : (std::puts(#condition), 1)

  const Chip chip = chip_of(Platform());
  EXPECT(chip.cores == 48 && chip.ub_bytes == 188416 && chip.calibrated);

  const PlanResult result = Planner(chip).inputs(3, 4).outputs(1, 4).balanced(1001000);
  const Plan plan = result.plan;
  EXPECT(result.error == nullptr && plan.length == 1001000 && plan.cores == 48);
  EXPECT(plan.tile_length == 5888 && plan.former_cores == 37);
  EXPECT(plan.former_length == 20856 && plan.tail_length == 20848);
  EXPECT(tiles_of(plan, 37).offset() == 771672 && tiles_of(plan, 37).length() == 20848);
  PlanData data;
  set_plan(data, plan);
  EXPECT(total_length(tiles_of(data, 0)) == 20856 && total_length(Tiles(8, 20, 16)) == 20);

  Planner planner(Chip{5, 4096, false});
  planner.inputs(1, 2, 1).outputs(1, 2, 1).temps(1, 4).reserve(2048).vector_cycles(39);
  EXPECT(planner.tile_length() == 256);
  EXPECT(planner.automatic(1000).error == nullptr && planner.automatic(1000).plan.length == 1000);
  const Plan fixed = planner.align(1).tile_blocks(2).min_share_blocks(4).balanced(12).plan;
  EXPECT(fixed.cores == 3 && fixed.tile_length == 2);
  EXPECT(Planner(chip).balanced(1).error != nullptr);

  const ClassicResult old = classic(100, 8, 3, 2);
  const ClassicHazards hazards = old.hazards;
  EXPECT(old.error == nullptr && old.tiling_key == 2 && hazards.partial_block);
  EXPECT(!hazards.long_tile && !hazards.empty_cores && !hazards.odd_tile);
  ClassicData old_data;
  set_plan(old_data, old.fields);
#define COMPARE(name, value) EXPECT(old.fields.name == (value) && old_data.name == (value));
  CLASSIC_FIELDS(COMPARE)
  return failures;
}
