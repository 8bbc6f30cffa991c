"""The build cache, and what is said when an operator does not build."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

HOST = """#include "register/op_def_registry.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
  // host
  return context->SetBlockDim(1);
}
struct Tiny : ops::OpDef {
  explicit Tiny(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT16});
    Output("y").DataType({ge::DT_FLOAT, ge::DT_FLOAT16});
    Attr("size").AttrType(ops::OPTIONAL).Int(SIZE);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Tiny);
"""
KERNEL = """#include "kernel_operator.h"
// top
extern "C" __global__ __aicore__ void tiny(GM_ADDR x, GM_ADDR y, GM_ADDR space, GM_ADDR tiling) {
  // body
}
"""


def write(folder, host=HOST, kernel=KERNEL):
    for side, text in (("op_host", host.replace("SIZE", "1")), ("op_kernel", kernel)):
        (folder / side).mkdir(parents=True, exist_ok=True)
        (folder / side / "tiny.cpp").write_text(text)
    return folder


@pytest.fixture(scope="module")
def logging_compiler(environment):
    """A launcher, with a space in its name, that logs each build. It outlives the test run, as the
    precompiled headers that depend on it do."""
    script = Path(environment["TILEWRIGHT_CACHE_DIR"]) / "log and run"
    if not script.exists():
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_text(
            '#!/bin/sh\ncase "$*" in *-shared*) echo "$*" >> "$LOG";; esac\nexec "$@"\n'
        )
        script.chmod(0o755)
    return f"'{script}' g++ -DFROM_CXX=5"


@pytest.fixture
def build(tilewright, logging_compiler, tmp_path):
    """build(...) gives the attribute's default, and the libraries that were compiled so far."""
    log = tmp_path / "log"
    log.touch()

    def run(*args):
        result = tilewright(
            "build", *args, "--json", env={"CXX": logging_compiler, "LOG": str(log)}
        )
        assert result.returncode == 0, result.stderr
        built = [line.split(" -o ")[1].split(".so ")[0] for line in log.read_text().splitlines()]
        return result.json["attributes"][0]["default"], [Path(path).name + ".so" for path in built]

    return run


def test_the_cache_goes_by_content(build, tmp_path, environment):
    folder = write(tmp_path / "tiny", '#include "size.h"\n' + HOST.replace("SIZE", "kSize"))
    (tmp_path / "size.h").write_text("constexpr int kSize = FROM_CXX;\n")
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: build(folder, "-I", tmp_path), range(3)))
    # One host and one kernel serve three processes and both types.
    [(size, libraries), *_] = results
    assert (size, len(libraries)) == (5, 2)
    for path in folder.glob("*/*"):
        path.touch()
    assert build(folder, "-I", tmp_path, "--soc", "310p") == (5, libraries)

    shadow = folder / "op_host/size.h"
    shadow.write_text("constexpr int kSize = 6;\n")
    size, libraries = build(folder, "-I", tmp_path)
    assert (size, len(libraries)) == (6, 3)
    shadow.unlink()
    assert build(folder, "-I", tmp_path) == (5, libraries)

    for name in libraries:
        [path] = Path(environment["TILEWRIGHT_CACHE_DIR"]).glob(f"*/{name}")
        path.write_bytes(path.read_bytes()[:2000])
    size, libraries = build(folder, "-I", tmp_path)
    assert (size, len(libraries)) == (5, 5)


def test_an_include_that_a_macro_names_is_followed(build, tmp_path):
    host = '#define HEADER "size.h"\n#include HEADER\n' + HOST.replace("SIZE", "kSize")
    folder = write(tmp_path / "tiny", host)
    for size in (7, 8):
        (folder / "op_host/size.h").write_text(f"constexpr int kSize = {size};\n")
        assert build(folder)[0] == size


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One for all the refusals, so that they share the side that they do not change."""
    return tmp_path_factory.mktemp("tiny")


@pytest.mark.parametrize(
    ("mark", "code", "words"),
    [
        (
            "// body",
            "matmul::Matmul<int> mm;",
            "op_kernel/tiny.cpp:4: 'matmul' belongs to the Cube",
        ),
        ("// body", "AscendC::MicroAPI::RegTensor<float> r;", "the 950's register API"),
        (
            "// top",
            '#include "simt_api/asc_simt.h"',
            "op_kernel/tiny.cpp:2: 'simt_api' belongs to SIMT",
        ),
        (
            "// top",
            '#include "absent.h"',
            "op_kernel/tiny.cpp:2: cannot find the header 'absent.h'",
        ),
        (
            "// body",
            "AscendC::Frobnicate(x);",
            "op_kernel/tiny.cpp:4: 'Frobnicate' is not declared",
        ),
        ("// body", "AscendC::PhiloxRandom(x);", "tiny.cpp:4: the vendor documents 'PhiloxRandom'"),
        ("// body", "PipeBarrier<PIPE_ALL>();", "did you mean 'AscendC::PipeBarrier'"),
        ("// body", "void elsewhere(int); elsewhere(1);", "'elsewhere' is used, but"),
        ("// body", "GET_TILING_DATA(data, tiling);", "REGISTER_TILING_DATA_CLASS"),
        ("GM_ADDR space", "GM_ADDR z, GM_ADDR space", "takes 5 parameters, but a launch passes 4"),
        ("// host", "context->GetMoon();", "op_host/tiny.cpp:3: there is no member 'GetMoon'"),
        (".SetTiling(Tile)", "", "Tiny has no tiling function"),
    ],
)
def test_what_is_missing_is_one_line(tilewright, folder, mark, code, words):
    result = tilewright(
        "build", write(folder, HOST.replace(mark, code), KERNEL.replace(mark, code))
    )
    assert result.returncode == 3
    [line] = result.stderr.splitlines()
    assert words in line


def test_only_what_the_compiler_sees_counts(tilewright, tmp_path):
    host = "#define DECLARE(name) OP_ADD(name)\n" + HOST.replace(
        "OP_ADD(Tiny);", "#ifdef OLD\nOP_ADD(Old);\n#endif\nDECLARE(Tiny);"
    )
    kernel = """#include "kernel_operator.h"
#include "graph/types.h"
#define HEADER "chip.h"
#include HEADER
#define ENTRY(name) extern "C" __global__ __aicore__ void name
#define PASTE(a, b) a##b
#ifdef OLD
constexpr int INT_MAX = 1;
ENTRY(tiny)(GM_ADDR x) { REGISTER_TILING_DEFAULT(Gone); TILING_KEY_IS(9); }
#else
static_assert(INT_MAX > 1 && sizeof(PASTE(DTY, PE_X)) == (ORIG_DTYPE_X == DT_FLOAT ? 4 : 2));
ENTRY(PASTE(ti, ny))(GM_ADDR x, GM_ADDR y, GM_ADDR space, GM_ADDR tiling) {
  if (TILING_KEY_IS(KEY)) return;
}
#endif
"""
    folder = write(tmp_path / "project", host, kernel)
    (folder / "op_kernel/chip.h").write_text(
        "#if __CCE_AICORE__ == 220\n#define KEY 220\n#else\n#define KEY 1\n#endif\n"
    )
    for soc, key in (("910b", 220), ("310p", 1)):
        result = tilewright("build", folder, "--soc", soc, "--json")
        assert result.returncode == 0, result.stdout + result.stderr
        assert (result.json["operator"], result.json["tiling_keys"]) == ("Tiny", [key])


def test_a_directive_may_test_the_tiling_key(tilewright, folder):
    host = HOST.replace("// host", "context->SetTilingKey(5);")
    body = """#define FIVE TILING_KEY_IS(5)
#if FIVE
  AscendC::printf("key five");
#else
#error no such key
#endif"""
    write(folder, host, KERNEL.replace("// body", body))
    assert "key five" in tilewright("run", folder, "--shape", 8).stderr


@pytest.mark.skipif(shutil.which("clang++") is None, reason="clang++ is not installed")
def test_a_kernel_that_only_clang_accepts_is_given_to_it(tilewright, folder):
    code = "struct Own { template <class T> void f() {} template <> void f<int>() {} };"
    write(folder, kernel=KERNEL.replace("// top", code + " constexpr int INT_MAX = 1;"))
    assert tilewright("build", folder, env={"CXX": ""}).returncode == 0


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_an_error_inside_our_headers_is_at_the_users_line(tilewright, folder, compiler):
    if shutil.which(compiler) is None:
        pytest.skip(f"{compiler} is not installed")
    code = "AscendC::GlobalTensor<void> tensor; tensor[1];"
    write(folder, kernel=KERNEL.replace("// body", code))
    result = tilewright("build", folder, env={"CXX": compiler})
    assert result.returncode == 3
    _, error, source = result.stderr.splitlines()
    assert error.startswith("op_kernel/tiny.cpp:4: error: ")
    assert source == f"    4 |   {code}"


def test_a_compiler_that_hides_its_intermediate_code_is_refused(tilewright, folder, tmp_path):
    write(folder)
    launcher = tmp_path / "no_dumps"
    launcher.write_text(
        "#!/bin/sh\n"
        'for word; do shift; case $word in -fdump*) ;; *) set -- "$@" "$word";; esac; done\n'
        'exec "$@"\n'
    )
    launcher.chmod(0o755)
    result = tilewright("build", folder, env={"CXX": f"{launcher} g++"})
    assert result.returncode == 3
    assert "did not write the intermediate code" in result.stderr


@pytest.mark.parametrize(
    ("env", "words"),
    [
        ({"CXX": "no-such-compiler -O2"}, "cannot find the compiler 'no-such-compiler'"),
        ({"CXX": "true"}, "does not work as a C++ compiler"),
        ({"CXX": "", "PATH": "/nowhere"}, "apt install g++"),
        ({"TILEWRIGHT_CACHE_DIR": "/dev/null/cache"}, "set TILEWRIGHT_CACHE_DIR"),
    ],
)
def test_a_bad_setup_gets_a_remedy(tilewright, env, words):
    result = tilewright("build", "operators/addcdiv", env=env)
    assert result.returncode == 3
    [line] = result.stderr.splitlines()
    assert words in line


@pytest.mark.parametrize(
    ("host", "kernel", "options", "words"),
    [
        ("", KERNEL, (), "nothing in op_host/ calls OP_ADD"),
        (HOST, "", (), "defines a __global__ function for Tiny"),
        (
            HOST + "OP_ADD(Other);",
            KERNEL,
            (),
            "several operators (Tiny, Other); choose one with --op",
        ),
        (HOST, KERNEL, ("--op", "Tinny"), "did you mean 'Tiny'"),
        (HOST, KERNEL, ("-I", "absent"), "no such folder"),
    ],
)
def test_a_folder_that_is_no_operator_is_bad_input(
    tilewright, tmp_path, host, kernel, options, words
):
    result = tilewright("build", write(tmp_path, host, kernel), *options)
    assert result.returncode == 2
    assert words in result.stderr
