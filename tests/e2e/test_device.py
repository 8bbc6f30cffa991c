"""The device compiler's rules and options, from an operator's files to the report."""

import shutil

import pytest

KERNEL = """#include "doubler.h"

extern "C" __global__ __aicore__ void unawaited_flag(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                     GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Split);
  GET_TILING_DATA(split, tiling);
  Doubler k(x, y, split);
  if (k.begin >= k.end) return;
  const uint32_t count = k.Count(k.begin);
  k.Load(k.begin, count);
  LocalTensor<float> source = k.in.DeQue<float>();
  LocalTensor<float> result = k.out.AllocTensor<float>();
  Muls(result, source, expf(source.GetSize() - count), count);
  Abs(result, result, count);
  k.out.EnQue(result);
  k.in.FreeTensor(source);
  k.Store(k.begin, count == 9 ? 8 : count);
}
"""


@pytest.fixture(scope="module")
def project(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("device") / "operators"
    shutil.copytree(root / "tests/operators", folder)
    (folder / "op_kernel/unawaited_flag.cpp").write_text(KERNEL)
    return folder


def rules_and_lines(result):
    return {(finding["rule"], finding["line"]) for finding in result.json["findings"]}


def test_a_rejected_kernel_is_still_checked(tilewright, project):
    result = tilewright("check", project, "--op", "UnawaitedFlag", "--dim", "n=1..16", "--json")
    assert result.returncode == 1
    assert rules_and_lines(result) == {("library-call", 13), ("output-gap", 48)}
    gap = next(finding for finding in result.json["findings"] if finding["rule"] == "output-gap")
    assert gap["shapes"]["x"] == [9]


def test_the_build_files_turn_auto_sync_off_and_a_flag_overrules_them(tilewright, project):
    def run(*flags):
        words = ("--op", "UnawaitedFlag", "--shape", "8", "--silence", "rejected-by-compiler")
        return tilewright("run", project, *words, "--json", *flags)

    assert run().returncode == 0
    given = run("--auto-sync", "off")
    assert rules_and_lines(given) == {("vector-calls-unordered", 14)}
    assert "--auto-sync off" in given.json["findings"][0]["reproduce"]
    assert run("--auto-sync", "maybe").returncode == 2

    options = project / "op_kernel/CMakeLists.txt"
    options.write_text("add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)\n")
    from_file, overruled = run(), run("--auto-sync", "on")
    options.unlink()
    assert rules_and_lines(from_file) == {("vector-calls-unordered", 14)}
    assert overruled.returncode == 0
