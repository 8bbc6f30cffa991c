"""The commands plan and socs, and the planner as a header that users copy."""

import os
import shutil

import pytest

EXAMPLE = ("plan", "--shape", "4,3", "--align", 1)


def shares(plan):
    keys = ("offset", "length", "tiles", "tile_length", "last_tile_length")
    return [tuple(core[key] for key in keys) for core in plan["cores"]]


@pytest.mark.parametrize("policy", ["balanced", "classic"])
@pytest.mark.parametrize(
    ("cores", "tile", "between", "within", "expected"),
    [
        (2, 2, "even", "even", [(0, 6, 3, 2, 2), (6, 6, 3, 2, 2)]),
        (2, 4, "even", "uneven", [(0, 6, 2, 4, 2), (6, 6, 2, 4, 2)]),
        (5, 1, "uneven", "even", [(0, 3, 3, 1, 1), (3, 3, 3, 1, 1), (6, 2, 2, 1, 1)]),
        (5, 2, "uneven", "uneven", [(0, 3, 2, 2, 1), (3, 3, 2, 2, 1), (6, 2, 1, 2, 2)]),
    ],
)
def test_the_four_cases(tilewright, policy, cores, tile, between, within, expected):
    args = (*EXAMPLE, "--cores", cores, "--tile-blocks", tile, "--policy", policy)
    plan = tilewright(*args, "--json").json
    assert (plan["policy"], plan["length"], plan["block_dim"]) == (policy, 12, cores)
    assert (plan["core_split"], plan["cores"][0]["tile_split"]) == (between, within)
    assert shares(plan)[:3] == expected
    assert ("fields" in plan) == (policy == "classic")
    assert f"inter-core {between}, intra-core {within}" in tilewright(*args).stdout


def test_classic_names_its_fields_and_hazards(tilewright):
    args = ("plan", "--shape", 47, "--cores", 1, "--tile-blocks", 4, "--policy", "classic")
    plan = tilewright(*args, "--json").json
    assert len(plan["fields"]) == 15
    assert {name: value for name, value in plan["fields"].items() if value} == {
        "tilingKey": 1,
        "blockLength": 48,
        "tileNum": 1,
        "tileLength": 64,
        "lasttileLength": 64,
    }
    assert plan["warnings"] == [
        "a share of 48 elements gets a tile of 64, one block longer, which reaches past the tensor",
        "the last block reaches 1 element past the tensor",
    ]


def test_the_tile_stays_below_the_scratch_area(tilewright):
    plan = tilewright("plan", "--shape", 2**62, "--json").json
    assert (plan["block_dim"], plan["align"], plan["tile_blocks"]) == (48, 16, 188416 // 6 // 32)
    assert sum(core["length"] for core in plan["cores"]) == 2**62
    assert plan["warnings"] == []
    more = tilewright("plan", "--shape", 9, "--inputs", 5, "--temps", 2, "--json").json
    assert more["tile_blocks"] == 188416 // 14 // 32
    assert "events for 8 input buffers, not 10" in more["warnings"][0]


@pytest.mark.parametrize("policy", ["balanced", "auto"])
def test_an_empty_tensor_gets_one_core_and_no_tiles(tilewright, policy):
    plan = tilewright("plan", "--shape", "0,7", "--policy", policy, "--json").json
    assert shares(plan) == [(0, 0, 0, 0, 0)]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("--cores", 0), "--cores"),
        (("--tile-blocks", 0), "--tile-blocks"),
        (("--tile-blocks", 2**62), "2^63"),
        (("--temps", 6000), "cannot fit"),
        (("--inputs", 0, "--outputs", 0), "an input or an output"),
        (("--policy", "classic"), "32-bit"),
        (("--policy", "balance"), "balanced"),
        (("--cores", 65536), "65535"),
        (("--soc", "Ascend910B9"), "Ascend910B"),
        (("--dtype", "int4"), "smaller than a byte"),
    ],
)
def test_bad_input_names_its_cause(tilewright, args, cause):
    result = tilewright("plan", "--shape", 2**32, *args)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("name", "chip", "noted"),
    [
        ("910b", "Ascend910B1", False),
        ("ascend910b", "Ascend910B1", False),
        ("ASCEND910B", "Ascend910B1", False),
        ("Ascend910B", "Ascend910B", True),
        ("910b4-1", "Ascend910B4-1", False),
        ("310p", "Ascend310P3", False),
    ],
)
def test_names_of_chips(tilewright, name, chip, noted):
    result = tilewright("plan", "--shape", 1, "--soc", name, "--json")
    assert result.json["soc"] == chip
    assert ("first-generation" in result.stderr) == noted


def test_socs_lists_every_chip(tilewright):
    socs = {soc["name"]: soc for soc in tilewright("socs", "--json").json["socs"]}
    assert len(socs) == 61
    assert (socs["Ascend910B3"]["cores"], socs["Ascend910B3"]["ub_bytes"]) == (40, 196352)
    assert {soc["family"] for soc in socs.values() if not soc["runs"]} == {"ascend950"}
    assert [line.split()[0] for line in tilewright("socs").stdout.splitlines()[1:]] == list(socs)


USER = """
#include "broadcast.h"
#include "classic.h"

enum class Version { ASCEND910, ASCEND910B, ASCEND310B };
enum class Memory { L1, UB };
struct Platform {
  Version version;
  uint64_t reported;
  Version GetSocVersion() const { return version; }
  uint32_t GetCoreNumAiv() const { return 5; }
  void GetCoreMemSize(const Memory& memory, uint64_t& bytes) const {
    bytes = memory == Memory::UB ? reported : 0;
  }
};

#define TILING_DATA_FIELD_DEF(type, name) void set_##name(type value) { name = value; } type name
struct TilingData { TILEWRIGHT_PLAN_FIELDS; };

struct Shape {
  int64_t dims[2];
  unsigned long GetDimNum() const { return 2; }
  int64_t GetDim(unsigned long axis) const { return dims[axis]; }
  void SetDim(unsigned long axis, int64_t size) { dims[axis] = size; }
};

static uint64_t elements_in_rows(const tilewright::Chip& chip) {
  using namespace tilewright;
  Shape shape = {{300, 1}};
  BroadcastShapes shapes;
  shapes.add(shape).add(Shape{{1, 17}}).reduce(-1);
  if (!broadcast_into(shape, Shape{{1, 17}}) || reduction_of(shape, -1).columns != 17) return 0;
  const RowPlan plan = RowPlanner(chip).inputs(2, 4).outputs(1, 4).automatic(shapes.rows()).plan;
  uint64_t elements = 0;
  for (int64_t core = 0; core < 5; ++core) {
    for (const RowTile tile : tiles_of(plan, core)) {
      elements += slice_of(shapes.input(0), tile).rows * slice_of(shapes.input(1), tile).columns;
    }
  }
  return elements;
}

int main() {
  using namespace tilewright;
  const Chip chip = chip_of(Platform{Version::ASCEND910B, 196352});
  if (chip.ub_bytes != 188416 || !chip.calibrated) return 1;
  if (chip_of(Platform{Version::ASCEND910, 262144}).ub_bytes != 253952) return 2;
  if (chip_of(Platform{Version::ASCEND310B, 253952}).ub_bytes != 253952) return 3;
  if (elements_in_rows(chip) != 300 * 17) return 5;
  TilingData data;
  set_plan(data, Planner(chip).inputs(2, 4).outputs(1, 2).automatic(1000003).plan);
  uint64_t next = 0;
  for (int64_t core = 0; core < 5; ++core) {
    for (const Tile tile : tiles_of(data, core)) next += tile.offset == next ? tile.length : 0;
  }
  return next == 1000003 && classic(12, 1, 5, 3).tiling_key == 2 ? 0 : 4;
}
"""


@pytest.mark.parametrize("compiler", [os.environ.get("CXX", "g++"), "clang++"])
def test_a_copy_of_the_headers_is_strict_cpp11(shell, root, tmp_path, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    shutil.copytree(root / "include/tilewright", tmp_path, dirs_exist_ok=True)
    (tmp_path / "user.cpp").write_text(USER)
    flags = "-std=c++11 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror -fno-exceptions"
    result = shell(f"{compiler} {flags} user.cpp -o user && ./user", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
