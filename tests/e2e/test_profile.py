"""The command profile: its prediction, its advice and its trace."""

import json
import shutil
from collections import defaultdict
from itertools import pairwise

import pytest

ADDCDIV = ("profile", "operators/addcdiv", "--dtype", "float32")


def kinds(report):
    return [advice["kind"] for advice in report["advice"] if not advice["tied"]]


def test_a_small_tensor_wants_fewer_cores(tilewright):
    report = tilewright(*ADDCDIV, "--shape", 4096, "--json").json
    assert (report["operator"], report["soc"]) == ("Addcdiv", "Ascend910B1")
    assert (report["calibration"], report["bound_by"]) == ("calibrated", "launch")
    assert kinds(report) == ["fewer-cores"]
    followed = tilewright(*ADDCDIV, "--shape", 4096, "--cores", 4, "--json").json
    assert report["advice"][0]["predicted_us"] == pytest.approx(followed["predicted_us"], rel=0.05)
    assert kinds(followed) == []


def test_a_huge_tensor_waits_for_its_loads(tilewright):
    result = tilewright(*ADDCDIV, "--shape", 2**28)
    assert result.returncode == 0
    assert "bound by the load pipe, and the bandwidth of GM" in result.stdout
    assert "prediction, not a measurement" in result.stdout


def test_each_line_has_its_share_of_a_pipe(tilewright, root):
    report = tilewright(*ADDCDIV, "--shape", 2**20, "--json").json
    source = (root / "operators/addcdiv/op_kernel/addcdiv.cpp").read_text().splitlines()
    loads = [line for line in report["lines"] if line["pipe"] == "load"]
    assert all("DataCopyPad" in source[line["line"] - 1] for line in loads)
    assert {line["file"] for line in loads} == {"op_kernel/addcdiv.cpp"}
    assert sum(line["us"] for line in loads) == pytest.approx(report["busy_us"]["load"], rel=0.01)
    assert report["repeated_reads"] == []


def test_small_tiles_take_longer(tilewright):
    args = (*ADDCDIV, "--shape", 2**20, "--json")
    small = tilewright(*args, "--ub-bytes", 9000).json
    assert small["predicted_us"] > 5 * tilewright(*args).json["predicted_us"]


def test_a_chip_without_published_timings_gets_no_microseconds(tilewright, tmp_path):
    args = (*ADDCDIV, "--shape", 4096, "--soc", "Ascend310B4")
    report = tilewright(*args, "--json").json
    assert (report["calibration"], report["predicted_us"]) == ("not calibrated", None)
    result = tilewright(*args)
    assert result.returncode == 0
    assert "not calibrated" in result.stdout
    assert " us" not in result.stdout
    assert tilewright(*args, "--trace", tmp_path / "trace.json").returncode == 3
    assert not list(tmp_path.iterdir())


def test_the_trace_holds_every_copy_and_ends_at_the_prediction(tilewright, tmp_path):
    path = tmp_path / "trace.json"
    report = tilewright(*ADDCDIV, "--shape", 100_001, "--cores", 3, "--trace", path, "--json").json
    slices = [event for event in json.loads(path.read_text())["traceEvents"] if event["ph"] == "X"]
    copies = [event for event in slices if event["name"] == "DataCopyPad"]
    assert sum(event["args"]["bytes"] for event in copies) == 4 * 4 * 100_001
    assert len({event["pid"] for event in copies}) == 3
    assert copies[0]["args"]["source"].startswith("op_kernel/addcdiv.cpp:")
    end = max(event["ts"] + event["dur"] for event in slices)
    assert end == pytest.approx(report["predicted_us"], abs=0.01)
    threads = defaultdict(list)
    for event in slices:
        threads[event["tid"]].append(event)
    for events in threads.values():
        assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-6 for a, b in pairwise(events))


def test_an_operator_that_does_not_finish_gets_its_finding_and_no_time(tilewright, root, tmp_path):
    shutil.copytree(root / "operators/addcdiv", tmp_path, dirs_exist_ok=True)
    kernel = tmp_path / "op_kernel/addcdiv.cpp"
    kernel.write_text(kernel.read_text().replace("y_queue_.FreeTensor(y);", ""))
    result = tilewright("profile", tmp_path, "--shape", 2**20, "--json")
    assert (result.returncode, result.json["predicted_us"]) == (1, None)
    assert "deadlock" in [finding["kind"] for finding in result.json["findings"]]
