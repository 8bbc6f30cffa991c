"""Measures the edit-and-check loop. Usage: run.py [SECTION]...

Machines are noisy, so each figure is a ratio of things that are measured in turn, several times,
and of which the fastest time counts.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BIN = ROOT / "build/bin"
ADDCDIV = ROOT / "operators/addcdiv"
ELEMENTS = 1 << 24

Measure = Callable[[], float]

TORCH_SCRIPT = f"""
import timeit, torch
torch.set_num_threads(2)
a, b, c, y = (torch.rand({ELEMENTS}) + 0.5 for _ in range(4))
print(min(timeit.repeat(lambda: torch.addcdiv(a, b, c, value=0.5, out=y), number=1, repeat=15)))
"""


def output_of(*command: object, cwd: Path = ROOT) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def tilewright(*words: object) -> Any:
    return json.loads(output_of(BIN / "tilewright", *words, "--json"))


def timed(action: Callable[[], object]) -> Measure:
    def measure() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return measure


def fastest(*measures: Measure, rounds: int = 7) -> list[float]:
    times = [[measure() for measure in measures] for _ in range(rounds)]
    return [min(column) for column in zip(*times)]


def kernel(*flags: object, project: Path = ADDCDIV, elements: int = ELEMENTS) -> Measure:
    return lambda: float(tilewright("run", project, "--shape", elements, *flags)["kernel_seconds"])


def fused(threads: int) -> Measure:
    return lambda: float(output_of(BIN / "fused_loop", ELEMENTS, threads))


def yardstick(scratch: Path) -> Measure:
    (scratch / "yardstick.cpp").write_text("#include <bits/stdc++.h>\n")
    return timed(lambda: output_of("g++", "-std=c++17", "-O2", "-c", "yardstick.cpp", cwd=scratch))


def show(what: str, top: float, bottom: float, target: str = "", unit: str = "ms") -> None:
    scale = {"ms": 1e3, "ns": 1e9, "MiB": 1 / 1024}[unit]
    parts = f"{top * scale:.1f} / {bottom * scale:.1f} {unit}"
    print(f"{what:<62}{top / bottom:>8.2f}  {target:<8}{parts}", flush=True)


def edit_loop(scratch: Path) -> None:
    project = Path(shutil.copytree(ADDCDIV, scratch / "edited"))

    def edit_and_run() -> None:
        for source in project.glob("op_*/*.cpp"):
            with source.open("a") as file:
                file.write(f"int edit_{time.time_ns()};\n")
        tilewright("run", project, "--shape", 1000)

    edit_and_run()
    edit, yard = fastest(timed(edit_and_run), yardstick(scratch), rounds=5)
    show("edit of host and kernel to result / yardstick", edit, yard, "<= 0.3")


def program_edit_loop(scratch: Path) -> None:
    source = Path(shutil.copy(ROOT / "examples/scale.asc", scratch))

    def edit_and_run() -> None:
        with source.open("a") as file:
            file.write(f"int edit_{time.time_ns()};\n")
        tilewright("run", source)

    edit_and_run()
    edit, yard = fastest(timed(edit_and_run), yardstick(scratch), rounds=5)
    show("edit of an .asc file to result / yardstick", edit, yard, "<= 0.5")


def checking(project: Path, *flags: object, threads: int = 2) -> Measure:
    """It may find errors."""
    command = [
        str(word) for word in (BIN / "tilewright", "check", project, "--threads", threads, *flags)
    ]

    def check() -> None:
        if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode > 1:
            sys.exit(f"no verdict from {command}")

    return timed(check)


def sweep(scratch: Path) -> None:
    for project, target in ((ADDCDIV, "<= 1.5"), (ROOT / "operators/softmax", "<= 3")):
        report = tilewright("check", project)
        two, yard = fastest(checking(project), yardstick(scratch), rounds=3)
        cases = f"{report['cases']} cases, {len(report['not_reached'])} gaps"
        show(f"check of {project.name}, {cases} / yardstick", two, yard, target)


def shortcut(_: Path) -> None:
    def plain() -> float:
        os.environ["TILEWRIGHT_NO_SHORTCUT"] = "1"
        seconds = checking(ADDCDIV)()
        del os.environ["TILEWRIGHT_NO_SHORTCUT"]
        return seconds

    two, one, without = fastest(checking(ADDCDIV), checking(ADDCDIV, threads=1), plain, rounds=2)
    show("check of addcdiv: one thread / two", one, two, ">= 1.7")
    show("check of addcdiv: without the shortcut / with it", without, two)


def first_error(scratch: Path) -> None:
    for op, length in (("FullLastTile", 1), ("NegativeShare", 3073)):
        measure = checking(ROOT / "tests/operators", "--op", op, "--fail-fast")
        seconds, yard = fastest(measure, yardstick(scratch), rounds=3)
        show(f"--fail-fast, a fault from length {length} / yardstick", seconds, yard, "<= 0.2")


def tree(scratch: Path) -> None:
    flags = ("--dtype", "float32", "--budget", 40)
    for count in (2, 20):
        for index in range(count):
            shutil.copytree(ADDCDIV, scratch / f"tree{count}/{index}")
        output_of(BIN / "tilewright", "check", scratch / f"tree{count}", *flags, "--dim", "n=1")
    few, many = (peak_kib("check", scratch / f"tree{count}", *flags) for count in (2, 20))
    two, one = fastest(
        *(checking(scratch / "tree20", *flags, threads=threads) for threads in (2, 1)), rounds=1
    )
    show("a tree of 20 operators: one thread / two", one, two, ">= 1.8")
    show("peak memory: 20 operators / 2", many, few, "flat", "MiB")


def large_run(_: Path) -> None:
    narrow_types = ("float16", "bfloat16")
    plain_1, plain_2, checked_1, checked_2, fused_1, fused_2, *narrow = fastest(
        *(
            kernel("--threads", threads, *flags)
            for flags in (["--no-check"], [])
            for threads in (1, 2)
        ),
        fused(1),
        fused(2),
        *(kernel("--threads", 2, "--no-check", "--dtype", dtype) for dtype in narrow_types),
        rounds=11,
    )
    show("float32, two threads: checked / --no-check", checked_2, plain_2, "<= 1.3")
    show("float32, one thread: --no-check / fused loop", plain_1, fused_1, "<= 1.4")
    show("float32, two threads: --no-check / fused loop", plain_2, fused_2, "<= 1.4")
    show("float32, --no-check: one thread / two", plain_1, plain_2, ">= 1.7")
    show("float32, checked: one thread / two", checked_1, checked_2, ">= 1.7")
    show("fused loop: one thread / two", fused_1, fused_2)
    for dtype, seconds in zip(narrow_types, narrow):
        show(f"{dtype} / float32, two threads, --no-check", seconds, plain_2)


def peak_kib(*words: object) -> float:
    """Of the program or its worker, whichever is larger."""
    command = [str(word) for word in (BIN / "tilewright", *words)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        return float(os.wait4(process.pid, 0)[2].ru_maxrss)


def scaling(_: Path) -> None:
    large, small = fastest(kernel(elements=10 * ELEMENTS), kernel(), rounds=5)
    show("ten times the elements", large, small, "<= 11")
    many, few = fastest(*(kernel("--no-data", elements=size) for size in (10 << 28, 1 << 28)))
    show("ten times the tiles, addresses only", many, few, "<= 11")
    most, least = (
        peak_kib("run", ADDCDIV, "--no-data", "--shape", size) for size in (10 << 28, 1 << 28)
    )
    show("ten times the tiles: peak memory", most, least, "flat", "MiB")


def scalar_calls(_: Path) -> None:
    project = ROOT / "bench/scalar_add"
    checked, plain = fastest(
        *(kernel("--threads", 1, *flags, project=project) for flags in ([], ["--no-check"])),
        rounds=3,
    )
    calls = 2 * ELEMENTS
    show("GetValue or SetValue: checked / --no-check", checked / calls, plain / calls, unit="ns")


def against_torch(_: Path) -> None:
    python = os.environ.get("TORCH_PYTHON", sys.executable)
    found = subprocess.run(
        [python, "-c", TORCH_SCRIPT], capture_output=True, text=True, check=False
    )
    if found.returncode != 0:
        print("PyTorch is not installed; TORCH_PYTHON names a Python that has it")
        return
    (plain,) = fastest(kernel("--threads", 2, "--no-check"))
    show("float32, two threads: --no-check / torch.addcdiv", plain, float(found.stdout))


def against_oclgrind(scratch: Path) -> None:
    if shutil.which("oclgrind-kernel") is None:
        print("Oclgrind is not installed")
        return

    def oclgrind(elements: int) -> Measure:
        launch = scratch / f"{elements}.sim"
        tensors = f"<size={4 * elements} fill=1>\n" * 4
        launch.write_text(f"addcdiv.cl\naddcdiv\n{elements} 1 1\n256 1 1\n{tensors}")
        checks = ("--data-races", "--uninitialized", "--num-threads", 2)
        return timed(lambda: output_of("oclgrind-kernel", *checks, launch, cwd=ROOT / "bench"))

    # The difference of two sizes leaves out the time that it takes to compile the kernel.
    elements = 1 << 18
    large, small, ours = fastest(
        oclgrind(elements + 256), oclgrind(256), kernel("--threads", 2), rounds=3
    )
    show(
        "for each element: Oclgrind's checks / ours",
        (large - small) / elements,
        ours / ELEMENTS,
        unit="ns",
    )


def planner(_: Path) -> None:
    print(output_of(BIN / "planner_bench"), end="")


SECTIONS = (
    edit_loop,
    program_edit_loop,
    sweep,
    shortcut,
    first_error,
    tree,
    large_run,
    scaling,
    scalar_calls,
    against_torch,
    against_oclgrind,
    planner,
)


def main(wanted: list[str]) -> None:
    sections = {section.__name__: section for section in SECTIONS}
    if unknown := set(wanted) - set(sections):
        sys.exit(f"no section {', '.join(unknown)}: choose from {', '.join(sections)}")
    print(f"{'measure':<62}{'ratio':>8}  {'target':<8}from")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TILEWRIGHT_CACHE_DIR"] = str(Path(scratch) / "cache")
        for name in wanted or sections:
            sections[name](Path(scratch))


if __name__ == "__main__":
    main(sys.argv[1:])
