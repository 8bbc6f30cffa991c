"""The code that is judged is the code that the user means, and what cannot end is ended."""

import importlib
import multiprocessing
import pickle
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

HOST = """\
#include <cstdlib>
#include "register/op_def_registry.h"
int Recurse(int depth) { return Recurse(depth + 1) + 1; }
uint32_t Cores() { return 1; }
static ge::graphStatus Tile(gert::TilingContext* context) {
  const int64_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const int64_t mistake = *context->GetAttrs()->GetAttrPointer<int64_t>(0);
  static const int64_t first_length = length;
  if (mistake == 2) std::abort();
  if (mistake == 3) Recurse(0);
  auto* data = static_cast<int64_t*>(context->GetRawTilingData()->GetData());
  data[0] = mistake == 1 ? first_length : length;
  static int calls = 0;
  data[1] = mistake == 7 && calls++ > 0 ? 8 : mistake;
  context->GetRawTilingData()->SetDataSize(16);
  context->SetBlockDim(mistake == 4 ? 48 : Cores());
  return ge::GRAPH_SUCCESS;
}
static ge::graphStatus Infer(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}
namespace ops {
class Scale : public OpDef {
 public:
  explicit Scale(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("mistake").AttrType(OPTIONAL).Int(0);
    SetInferShape(Infer);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Scale);
}
"""

KERNEL = """\
#include "kernel_operator.h"
using namespace AscendC;
struct Tiling { int64_t length, mistake; };
__aicore__ __attribute__((noinline)) void FillStack() { volatile float huge[1 << 24]; huge[0] = 1; }
extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, GM_ADDR space, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Tiling);
  GET_TILING_DATA(data, tiling);
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  to.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
  while (data.mistake == 4) SyncAll();
  while (data.mistake == 5) {
    printf("still here, and with a long line to fill the log\\n");
    PipeBarrier<PIPE_V>();
  }
  if (data.mistake == 6) FillStack();
  for (int i = 0; data.mistake >= 7 && i < 300000; ++i) PipeBarrier<PIPE_V>();
  if (data.mistake == 8) Trap();
  if (data.mistake == 7) return;
  for (int64_t i = 0; i < data.length; ++i) to.SetValue(i, from.GetValue(i) * 2.0F);
  DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(to);
}
"""


def write_project(folder):
    for side, source in {"op_host": HOST, "op_kernel": KERNEL}.items():
        (folder / side).mkdir()
        (folder / side / "scale.cpp").write_text(source)
    return folder


@pytest.fixture(scope="module")
def scale(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("scale"))


@pytest.fixture
def own(tmp_path):
    """A copy that the test may edit."""
    return write_project(tmp_path)


@pytest.fixture(scope="module")
def tw(program, environment):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(program.parents[1] / "python")
        patch.setenv("TILEWRIGHT_CACHE_DIR", environment["TILEWRIGHT_CACHE_DIR"])
        patch.setenv("LC_ALL", "C.UTF-8")
        yield importlib.import_module("tilewright")


@pytest.mark.parametrize(
    ("backup", "text", "name"),
    [
        ("op_kernel/bak/scale.cpp", KERNEL, "scale"),
        ("op_kernel/old_scale.cpp", KERNEL, "scale"),
        ("op_host/scale - Copy.cpp", HOST, "OP_ADD(Scale)"),
        ("op_host/old_cores.cpp", "uint32_t Cores() { return 2; }\n", "Cores"),
    ],
    ids=["folder", "name", "host", "function"],
)
def test_two_definitions_are_refused(tilewright, own, backup, text, name):
    (own / backup).parent.mkdir(exist_ok=True)
    (own / backup).write_text(text)
    result = tilewright("run", own, "--shape", 4)
    assert result.returncode == 2
    assert f"'{name}' is defined twice" in result.stderr and backup in result.stderr


def test_what_only_looks_like_a_second_definition_is_accepted(tilewright, own):
    (own / "op_kernel/scale.cpp.bak").write_text(KERNEL)
    (own / "op_kernel/old.cpp").write_text(f"#ifdef NEVER\n{KERNEL}#endif\n")
    (own / "op_host/more.cpp").write_text(
        "uint32_t Cores() { return 1; }\nstatic int Recurse(int depth) { return 0; }\n"
        "namespace a { uint32_t Cores() { return 2; } }\nuint32_t Cores(int) { return 3; }\n"
    )
    result = tilewright("run", own, "--shape", 4)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("variable", "value"),
    [("CPATH", "{}"), ("CPLUS_INCLUDE_PATH", "{}")],
)
def test_an_edit_to_a_header_that_only_the_compiler_finds(tilewright, own, variable, value):
    (own / "common").mkdir()
    host = HOST.replace("{ return 1; }", "{ return kCores; }")
    (own / "op_host/scale.cpp").write_text('#include "settings.h"\n' + host)
    (own / "op_kernel/scale.cpp").write_text(
        '#include "settings.h"\n' + KERNEL.replace("2.0F", "float(kCores)")
    )
    for cores in (1, 2):
        (own / "common/settings.h").write_text(f"constexpr int kCores = {cores};\n")
        flags = ("--shape=1", "--fill=x=1", f"--output=y={own}/y.npy", "--no-check", "--json")
        result = tilewright("run", own, *flags, env={variable: value.format(own / "common")})
        assert (result.json["block_dim"], np.load(own / "y.npy")[0]) == (cores, cores)


def test_a_loaded_operator_keeps_its_code_after_an_edit(tw, own):
    op = tw.load(own)
    (own / "op_kernel/scale.cpp").write_text(KERNEL.replace("2.0F", "3.0F"))
    (own / "op_host/scale.cpp").unlink()
    with pytest.raises(tw.Fault):  # It ends the worker, so the next call needs a new one.
        op(np.ones(1, np.float32), mistake=2)
    assert op(np.ones(1, np.float32)) == 2


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_each_process_gets_its_own_results_after_a_fork(tw, scale):
    op = tw.load(scale)

    def call_often(value):
        for _ in range(50):
            assert op(np.full(8, value, np.float32))[0] == 2 * value

    context = multiprocessing.get_context("fork")
    children = [context.Process(target=call_often, args=(v,), daemon=True) for v in (1, 2)]
    for child in children:
        child.start()
    call_often(3)
    for child in children:
        child.join(60)
    assert [child.exitcode for child in children] == [0, 0]
    call_often(4)


def test_operators_results_and_exceptions_pickle(tw, scale):
    def again(value):
        return pickle.loads(pickle.dumps(value))

    op = again(tw.load(scale).using(cores=2))
    x = np.ones(8, np.float32)
    assert (op(x) == 2).all()
    check = op.check(shape=(8,), attr={"mistake": 3})
    for result in (check, tw.plan(100), op.profile(x), op.explain(x)):
        assert str(again(result)) == str(result)
    assert not again(check) and again(check).findings == check.findings
    assert "stack" in again(check.findings[0])._repr_html_()
    assert again(tw.plan(100)).svg("zh") == tw.plan(100).svg("zh")
    with pytest.raises(tw.Fault) as fault:
        op(x, mistake=3)
    assert again(fault.value).findings == fault.value.findings
    assert str(again(fault.value)) == str(fault.value)
    with pytest.raises(tw.BadInput) as bad:
        tw.load("nowhere")
    assert (again(bad.value).reason, str(again(bad.value))) == ("bad-input", str(bad.value))


@pytest.mark.parametrize(("name", "count"), [("y.bin", 0), ("y.bin", 16), ("y.npy", 0)])
def test_a_golden_file_of_the_wrong_size_is_refused(tilewright, scale, tmp_path, name, count):
    golden = np.full(count, 2, np.float32)
    golden.tofile(tmp_path / "y.bin")
    np.save(tmp_path / "y.npy", golden)
    result = tilewright("run", scale, "--shape=8", "--fill=x=1", f"--expect=y={tmp_path / name}")
    assert result.returncode == 2 and "shape 8" in result.stderr


def test_kept_state_is_named_and_its_command_reproduces(tilewright, shell, scale):
    flags = ("--soc=910b", "--dim=n=1..20", "--attr=mistake=1", "--json")
    findings = tilewright("check", scale, *flags).json["findings"]
    errors = [finding for finding in findings if finding["severity"] == "error"]
    assert any("keeps state" in detail for error in errors for detail in error["details"])
    assert all(shell(error["reproduce"]).returncode == 1 for error in errors)


@pytest.mark.parametrize(("mistake", "kept"), [(7, True), (8, False)])
def test_kept_state_is_named_in_a_very_large_case_too(tilewright, scale, mistake, kept):
    flags = ("--soc=Ascend910B1", "--shape=2^30", f"--attr=mistake={mistake}", "--threads=1")
    [trap] = tilewright("check", scale, *flags, "--json").json["findings"]
    assert any("keeps state" in detail for detail in trap["details"]) == kept


def test_a_tiling_function_that_always_aborts_is_not_run_on_every_case(tilewright, scale):
    result = tilewright("check", scale, "--soc=910b", "--attr=mistake=2", "--json").json
    assert [finding["rule"] for finding in result["findings"]] == ["aborted"]
    assert result["cases"] < 100 and result["not_reached"]
    assert not any("keeps state" in detail for detail in result["findings"][0]["details"])


@pytest.mark.parametrize(
    ("mistake", "rule"),
    [(3, "stack-overflow"), (4, "endless-loop"), (5, "endless-loop"), (6, "stack-overflow")],
)
def test_the_cause_of_a_crash_or_a_hang_is_named(tilewright, scale, mistake, rule):
    result = tilewright("run", scale, "--shape=8", f"--attr=mistake={mistake}", "--json")
    assert [finding["rule"] for finding in result.json["findings"]] == [rule]
    assert len(result.stderr) < 32 << 20
    assert ("further printing is left out" in result.stderr) == (mistake == 5)


def test_a_reference_that_hangs_is_ended(tilewright, scale, tmp_path):
    reference = tmp_path / "hangs.py"
    reference.write_text(
        "import os\ndef reference(x):\n"
        "    print('process', os.getpid(), flush=True)\n    while True: pass\n"
    )
    flags = ("--shape=8", "--reference", reference)
    result = tilewright("check", scale, *flags, env={"TILEWRIGHT_REFERENCE_TIMEOUT": "2"})
    assert result.returncode == 2 and "gave no answer" in result.stderr
    assert not Path("/proc", re.search(r"process (\d+)", result.stderr)[1]).exists()


def test_a_failed_build_replaces_the_reports_of_the_last_run(tilewright, own):
    flags = ("--shape=8", "--junit", own / "r.xml", "--sarif", own / "r.sarif")
    assert tilewright("check", own, *flags, "--html", own / "r.html").returncode == 0
    (own / "op_host/scale.cpp").write_text(HOST + "not C++")
    assert tilewright("check", own, *flags, "--html", own / "r.html").returncode == 3
    assert ElementTree.parse(own / "r.xml").find(".//error") is not None
    assert '"executionSuccessful": false' in (own / "r.sarif").read_text()
    assert "op_host/scale.cpp" in (own / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("encoding", "plain", "wide"),
    [("utf-8", "from, to", "from，to"), ("gbk", "from, to;", "from, to；")],
)
def test_a_full_width_mark_is_named(tilewright, own, encoding, plain, wide):
    text = "// 注释，没有关系\n" + KERNEL.replace(plain, wide)
    (own / "op_kernel/scale.cpp").write_bytes(text.encode(encoding))
    failure = tilewright("run", own, "--shape=4", "--json", env={"CXX": "g++"}).json
    assert (failure["reason"], failure["line"]) == ("compile-error", 9)
    assert "full-width" in failure["error"] and wide in failure["error"]


def test_a_utf16_source_is_named(tilewright, own):
    (own / "op_kernel/scale.cpp").write_bytes(KERNEL.encode("utf-16"))
    assert "op_kernel/scale.cpp is UTF-16" in tilewright("build", own).stderr
