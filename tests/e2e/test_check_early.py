"""A check that ends early: with --fail-fast, or by Ctrl-C on a terminal."""

import json
import os
import pty
import signal
import subprocess

import pytest

CHECK = ("check", "tests/operators", "--json", "--op")


@pytest.mark.parametrize(
    ("op", "smallest", "most_cases"),
    [("NegativeShare", [3073], 20), ("SharedLine", [9], 50), ("ShortBuffer", [98305], 10_000)],
)
def test_fail_fast_stops_at_the_first_error_and_shrinks_it(tilewright, op, smallest, most_cases):
    result = tilewright(*CHECK, op, "--fail-fast")
    assert result.returncode == 1
    assert result.json["findings"][0]["shapes"]["x"] == smallest
    assert result.json["cases"] < most_cases
    assert any("--fail-fast" in line for line in result.json["not_reached"])


def test_fail_fast_leaves_out_nothing_of_an_operator_with_no_error(tilewright):
    args = (*CHECK, "PaddedLoad", "--budget", 20)
    assert tilewright(*args, "--fail-fast").json["cases"] == tilewright(*args).json["cases"]


def test_fail_fast_is_refused_with_a_baseline(tilewright):
    result = tilewright(*CHECK, "SharedLine", "--fail-fast", "--baseline", "known.json")
    assert (result.returncode, result.json["reason"]) == (2, "bad-input")
    assert "--fail-fast" in result.json["error"]


@pytest.fixture
def interrupt(program, environment, root):
    """interrupt(words, *args) presses Ctrl-C once the terminal has shown the words."""

    def run(words, *args):
        terminal, other_end = pty.openpty()
        with subprocess.Popen(
            [program, *CHECK, *args, "--budget", "100000", "--dim", "n=1..4096", "--shape", "m,n"],
            cwd=root,
            env={**environment, "NO_COLOR": "1"},
            stdout=subprocess.PIPE,
            stderr=other_end,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            os.close(other_end)
            shown = b""
            while words not in shown:
                shown += os.read(terminal, 4096)
            os.killpg(process.pid, signal.SIGINT)
            report = json.loads(process.stdout.read())
        os.close(terminal)
        assert process.returncode == -signal.SIGINT
        assert any("interrupted" in line for line in report["not_reached"])
        return report

    return run


def test_an_error_shows_at_once_and_survives_ctrl_c(interrupt):
    report = interrupt(b"found: op_kernel/", "FullLastTile")
    assert "gm-out-of-bounds" in [finding["kind"] for finding in report["findings"]]
    assert "crash" not in [finding["kind"] for finding in report["findings"]]


def test_ctrl_c_before_any_error_gives_no_verdict(interrupt):
    report = interrupt(b"cases, 0 errors", "FullLastTile", "--attr", "fixed=true")
    assert (report["reason"], report["findings"]) == ("interrupted", [])
    assert report["cases"] > 0
