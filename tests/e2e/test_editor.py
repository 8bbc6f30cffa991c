"""gdb, clangd and --watch."""

import json
import queue
import shutil
import subprocess
import threading

import pytest

RELAY = "tests/projects/relay"
JUDGE = "tests/projects/judge"


def needs(program):
    return pytest.mark.skipif(shutil.which(program) is None, reason=f"{program} is not installed")


def line_of(path, text):
    return next(i for i, line in enumerate(path.read_text().splitlines(), 1) if text in line)


@pytest.fixture
def gdb(tilewright):
    """gdb(path, *commands) gives all that a batch of commands prints."""

    def run(path, *commands):
        words = " ".join(f"-ex '{command}'" for command in commands)
        flags = ["--fill=x=1.5", f"--attr=path={path}", "--debug"]
        done = tilewright("run", RELAY, *flags, env={"TILEWRIGHT_GDB": f"gdb -nx -batch {words}"})
        return done.stdout + done.stderr

    return run


@needs("gdb")
def test_gdb_reaches_locals_and_tensors(gdb, root):
    tiling = line_of(root / RELAY / "op_host/relay.cpp", "SetBlockDim")
    kernel = line_of(root / RELAY / "op_kernel/relay.cpp", "Adds(")
    breaks = [
        f"break op_host/relay.cpp:{tiling}",
        f"break op_kernel/relay.cpp:{kernel} if $core() == 1",
    ]
    prints = ["print core", "print result", "set print elements 2", "print loaded", "print x"]
    text = gdb(3, *breaks, "continue", "print path", "continue", "continue", *prints)
    assert "$1 = 3\n" in text and "$2 = 1\n" in text, text
    assert "$3 = float[8] = {1.5, 1.5, 1.5, 1.5, 1.5, 1.5, junk, junk}\n" in text
    assert text.count("[256] = {1.5, 1.5, ...}\n") == 2


@needs("gdb")
def test_gdb_stops_at_the_call_of_the_first_error(gdb, root):
    kernel = root / RELAY / "op_kernel/relay.cpp"
    text = gdb(5, "continue", "print i", "print core")
    assert "misaligned-access" in text and "$1 = 5\n$2 = 1\n" in text, text
    assert f"\n{line_of(kernel, 'values[start]')}\t" in text
    store = line_of(kernel, "DataCopy(y,")
    text = gdb(3, "continue", "backtrace", "next")
    assert f"\n{store}\t" in text and f"\n{store + 1}\t" in text and "Core::" not in text, text
    assert "exited normally" in gdb(0, "continue")


@needs("gdb")
def test_gdb_reaches_the_main_and_the_kernel_of_a_program(tilewright, root):
    host = line_of(root / JUDGE / "main.asc", "aclrtCreateStream")
    kernel = line_of(root / JUDGE / "kernel.asc", "Muls(")
    commands = [f"break main.asc:{host}", f"break kernel.asc:{kernel} if $core() == 2", "continue"]
    commands += ["print shape", "continue", "print row", "print values"]
    words = " ".join(f"-ex '{command}'" for command in commands)
    done = tilewright("run", JUDGE, "--debug", env={"TILEWRIGHT_GDB": f"gdb -nx -batch {words}"})
    for value in ("$1 = {4, 600}\n", "$2 = 2\n", "$3 = float[256] = {2, 2, "):
        assert value in done.stdout, done.stdout + done.stderr


def test_a_missing_gdb_is_named(tilewright):
    done = tilewright("run", RELAY, "--debug", "--json", env={"TILEWRIGHT_GDB": "no-such-gdb"})
    assert (done.returncode, done.json["reason"]) == (3, "environment")


@needs("clangd")
@pytest.mark.parametrize("layout", ["msopgen", "repository", "judge"])
def test_clangd_finds_no_error(tilewright, shell, root, tmp_path, layout):
    project = root / "tests/projects" / layout
    done = tilewright("build", project, "--compile-commands", tmp_path / "compile_commands.json")
    assert done.returncode == 0, done.stderr
    files = [
        entry["file"] for entry in json.loads((tmp_path / "compile_commands.json").read_text())
    ]
    assert any("kernel" in file.removeprefix(str(project)) for file in files) and len(files) > 1
    for file in files:
        flags = [f"--check={file}", f"--compile-commands-dir={tmp_path}", "--check-lines=1"]
        checked = shell(["clangd", *flags, "--enable-config=false"])
        assert "All checks completed, 0 errors" in checked.stderr, checked.stderr


@needs("clangd")
def test_clangd_finds_a_real_error_in_a_kernel_that_does_not_build(
    tilewright, shell, root, tmp_path
):
    project = shutil.copytree(root / RELAY, tmp_path / "relay")
    kernel = project / "op_kernel/relay.cpp"
    kernel.write_text(kernel.read_text().replace("Muls(result,", "Muls(reslut,"))
    commands = project / "compile_commands.json"
    assert tilewright("build", project, "--compile-commands", commands).returncode == 3
    checked = shell(["clangd", f"--check={kernel}", "--check-lines=1"])
    assert "reslut" in checked.stderr and "completed, 1 errors" in checked.stderr


def test_watch_reports_a_fault_and_then_its_fix(program, environment, root, tmp_path):
    project = shutil.copytree(root / "tests/projects/wrong_softmax", tmp_path / "softmax")
    kernel = project / "op_kernel/softmax.cpp"
    flags = ["--reference", project / "reference.py", "--budget=1", "--watch"]
    lines = queue.Queue()

    def next_round():
        text = ""
        while "waiting for a change" not in text:
            text += lines.get(timeout=300)
        return text

    with subprocess.Popen(
        [program, "check", project, *flags],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as watch:
        threading.Thread(target=lambda: list(map(lines.put, watch.stdout)), daemon=True).start()
        try:
            assert "wrong-result" in next_round()
            kernel.touch()
            again = next_round()
            assert "wrong-result" in again and "still fails" in again
            kernel.write_text(kernel.read_text().replace("(), padded)", "(), length)"))
            fixed = next_round()
            assert "checking all" in fixed and "error" not in fixed
        finally:
            watch.kill()
