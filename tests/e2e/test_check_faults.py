"""Each example in tests/operators has its fault found, at its smallest shape, and a clean twin."""

from typing import NamedTuple

import pytest

ROWS = ("--shape", "m,n")


class Fault(NamedTuple):
    op: str
    kind: str
    smallest: list
    flags: tuple = ()
    severity: str = "error"


# The smallest shapes are worked out from each example's source, with 48 cores and float32.
FAULTS = [
    # The share goes from 64 to 72, and 47 of those are more than there is.
    Fault("NegativeShare", "gm-out-of-bounds", [48 * 64 + 1]),
    # Shares grow to 9216, which is two tiles, while the last core's is one.
    Fault("TailCoreTiles", "gm-out-of-bounds", [48 * 8192 + 1]),
    Fault("FullLastTile", "gm-out-of-bounds", [1]),
    # Only the 384 lengths whose share rounds up to 20000.
    Fault("ExactMultiple", "unwritten-output", [48 * (20000 - 8) + 1]),
    Fault("PaddedLoad", "gm-padding-access", [1], severity="note"),
    Fault("UnalignedRow", "truncated-operation", [1, 1], ROWS, "warning"),
    Fault("UnalignedRow", "unwritten-output", [1, 1], ROWS),
    Fault("PackedRows", "uninitialized-output", [2, 1], ROWS),
    # 128 KiB are left, which is 256 tiles' worth.
    Fault("GrowingBuffer", "ub-overflow", [48 * 256 * 8192 + 1]),
    # Two rows first exceed the 196352 bytes that the platform reports.
    Fault("WrappedRoom", "ub-overflow", [1, 196352 // 8 + 1], ROWS),
    Fault("NarrowCount", "unwritten-output", [2**32]),
    Fault("LongCopy", "unwritten-output", [48 * 15360 + 1]),
    Fault("ManyRepeats", "uninitialized-output", [48 * 15360 + 1]),
    Fault("ZeroCores", "crash", [1]),
    # The 41st core writes the allocator's spare block, and the 42nd beyond it.
    Fault("SmallWorkspace", "gm-out-of-bounds", [41 * 1024 + 1]),
    Fault("EarlyFree", "pipe-race", [48 * 8192 + 1]),
    Fault("UnawaitedFlag", "queue-misuse", [1]),
    Fault("LeakedBuffer", "deadlock", [48 * 8192 + 1]),
    Fault("MissingEnque", "queue-misuse", [1]),
    Fault("ShortBuffer", "ub-out-of-bounds", [48 * 2048 + 1]),
    Fault("MisalignedHalf", "misaligned-access", [2]),
    Fault("SharedLine", "core-race", [9]),
    Fault("IntegerAbs", "unsupported-on-soc", [1]),
    Fault("TooManyBlocks", "invalid-launch", [65535 * 1024 + 1]),
    Fault("EndlessLoop", "timeout", [1]),
    Fault("LostOffset", "wrong-result", [1025]),
]
OPERATORS = {fault.op: fault.flags for fault in FAULTS} | {"NarrowOffset": ()}


@pytest.fixture(scope="module")
def check(tilewright):
    results = {}

    def run(op, *flags):
        if (op, flags) not in results:
            results[op, flags] = tilewright(
                "check", "tests/operators", "--op", op, "--json", *flags
            )
        return results[op, flags]

    return run


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: f"{fault.op}-{fault.kind}")
def test_the_fault_is_found_and_reproduced(check, shell, fault):
    result = check(fault.op, *fault.flags)
    findings = [found for found in result.json["findings"] if found["kind"] == fault.kind]
    assert findings, result.stdout
    finding = findings[0]
    assert (finding["severity"], finding["shapes"]["x"]) == (fault.severity, fault.smallest)
    assert finding["line"] > 0
    assert result.returncode == (0 if fault.severity == "note" else 1)

    again = shell(finding["reproduce"] + " --json").json["findings"]
    assert (fault.kind, finding["line"]) in [(found["kind"], found["line"]) for found in again]


@pytest.mark.parametrize("op", OPERATORS)
def test_the_twin_is_clean(check, op):
    result = check(op, *OPERATORS[op], "--attr", "fixed=true")
    assert result.json["findings"] == []
    assert result.json["cases"] - result.json["refused"] >= 512
    assert result.returncode == 0


@pytest.mark.parametrize("op", OPERATORS)
def test_the_shortcut_changes_nothing_in_the_report(tilewright, op):
    args = ("check", "tests/operators", "--op", op, "--json", "--budget", 12, *OPERATORS[op])
    assert tilewright(*args).json == tilewright(*args, env={"TILEWRIGHT_NO_SHORTCUT": "1"}).json


def test_an_offset_in_32_bits_is_labelled_as_seen_only_at_very_large_sizes(check):
    result = check("NarrowOffset")
    assert result.returncode == 1
    finding = next(one for one in result.json["findings"] if one["kind"] == "unwritten-output")
    assert 2**32 < finding["shapes"]["x"][0] < 2**32 + 2**24
    assert any("only at very large sizes" in line for line in finding["details"])


def test_every_kind_has_an_example(tilewright):
    kinds = {rule["kind"] for rule in tilewright("rules", "--json").json["rules"]}
    # test_programs.py has the faults of a host program.
    # Those of the device's state, arguments and compiler are in tests/machine and tests/compile.
    kinds -= {"state-left-on", "invalid-argument", "rejected-by-compiler"}
    # test_values.py has those of values.
    kinds -= {"non-finite-result", "low-precision", "unset-variable"}
    assert kinds - {"memory-misuse", "stream-race"} == {fault.kind for fault in FAULTS}
