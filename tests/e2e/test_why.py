"""run --why, and what else a run says about values."""

import numpy as np
import pytest

RELAY = "tests/projects/relay"
SOFTMAX = "tests/projects/wrong_softmax"
REFERENCE = f"{SOFTMAX}/reference.py"


@pytest.fixture
def relay(tilewright, tmp_path):
    """relay(path, *flags) runs that path on x = 0, 1, 2, ..."""
    np.save(tmp_path / "x.npy", np.arange(256, dtype=np.float16).reshape(4, 64))
    return lambda path, *flags: tilewright(
        "run", RELAY, f"--input=x={tmp_path}/x.npy", f"--attr=path={path}", *flags
    )


@pytest.fixture
def line_of(root):
    lines = (root / RELAY / "op_kernel/relay.cpp").read_text().splitlines()
    return lambda text: next(i for i, line in enumerate(lines, 1) if text in line)


def place(value):
    return value["name"], value["index"], value["value"]


def steps_of(done):
    return done.json["why"][0]["steps"]


def test_a_wrong_element_is_followed_through_a_second_core_to_its_inputs(relay, line_of, tmp_path):
    np.save(tmp_path / "y.npy", np.zeros(8, np.float32))
    done = relay(0, f"--expect=y={tmp_path}/y.npy", "--why=y[3]", "--json")
    assert [finding["kind"] for finding in done.json["findings"]] == ["wrong-result"]
    total = sum(range(192, 200)) - 56
    wanted = [
        ("DataCopy(y,", 0, ("y", 3, 3 * total), [("sums", 3, 3 * total)]),
        ("Muls(", 0, ("sums", 3, 3 * total), [("sums", 3, total), (None, None, 3)]),
        ("DataCopy(result,", 0, ("sums", 3, total), [("workspace", 3, total)]),
        ("DataCopy(shared,", 1, ("workspace", 3, total), [("sums", 3, total)]),
        ("WholeReduceSum(", 1, ("sums", 3, total), []),
        ("Select(", 1, ("wide", 192, 192), [("bits", 192, 1), ("wide", 192, 192)]),
        ("CompareScalar(", 1, ("bits", 192, 1), [("wide", 192, 192), (None, None, 200)]),
        ("Cast(", 1, ("wide", 192, 192), [("narrow", 192, 192)]),
        ("DataCopy(loaded,", 1, ("narrow", 192, 192), [("x", 192, 192)]),
    ]
    steps = steps_of(done)
    assert [
        (s["call"], s["line"], s["core"], place(s["result"]), list(map(place, s["sources"])))
        for s in steps
    ] == [(text.split("(")[0], line_of(text), *rest) for text, *rest in wanted]
    for step in steps:
        for source in step["sources"]:
            if source["origin"] == "step":
                assert place(steps[source["step"] - 1]["result"]) == place(source)
    (folded,) = steps[4]["folded"]
    assert [folded[key] for key in ("count", "first", "last", "min", "max")] == [
        64,
        192,
        255,
        -1,
        199,
    ]
    assert folded["inputs"] == [{"name": "x", "first": 192, "last": 255}]
    assert steps[-1]["sources"][0]["origin"] == "input"


def test_a_gather_leads_to_the_element_that_it_took(relay):
    why = relay(1, "--why=y[-1]", "--json").json["why"][0]
    assert place(why["element"]) == ("y", 7, 70)
    assert list(map(place, why["steps"][1]["sources"])) == [("wide", 70, 70), ("table", 7, 280)]
    assert why["inputs"] == [{"name": "x", "first": 70, "last": 70}]


def test_an_accumulation_is_one_step(relay):
    add = steps_of(relay(2, "--why=y[1]", "--json"))[1]
    assert (add["call"], add["rounds"]) == ("Add", 32)
    assert add["result"]["value"] == 0.5 + sum(range(1, 256, 8))
    assert list(map(place, add["sources"])) == [("sums", 1, 0.5), ("wide", 249, 249)]


def test_an_accumulation_by_the_scalar_unit_is_one_step(relay):
    steps = steps_of(relay(6, "--why=y[0]", "--json"))
    assert (steps[1]["call"], steps[1]["rounds"], len(steps)) == ("SetValue", 20, 7)
    assert {source["read"]["value"] for source in steps[1]["scalar_sources"]} == {0.5, 20}


def test_floats_that_an_integer_call_copies_stay_floats_and_an_input_can_be_asked(relay):
    copied, changed = relay(7, "--why=y[3]", "--why=x[1]", "--json").json["why"]
    assert [step["result"]["value"] for step in copied["steps"]] == [3, 3, 3, 3]
    assert changed["inputs"] == [{"name": "x", "first": 17, "last": 17}]


def test_junk_is_named_where_it_enters_and_not_in_its_neighbour(relay, line_of):
    clean, junk = relay(3, "--why=y[5]", "--why=y[6]", "--json").json["why"]
    assert {s["origin"] for step in clean["steps"] for s in step["sources"]} == {
        "step",
        "scalar",
        "input",
    }
    assert [source["origin"] for source in junk["steps"][-1]["sources"]] == ["unwritten", "scalar"]
    (finding,) = relay(3, "--json").json["findings"]
    details = "\n".join(finding["details"])
    assert finding["kind"] == "uninitialized-output" and "y[6] = Adds(junk, 1)" in details
    assert f"relay.cpp:{line_of('Adds(')} reads sums[6] (junk: nothing wrote it)" in details


def test_a_write_through_a_pointer_is_not_taken_for_junk(relay):
    (store,) = steps_of(relay(4, "--why=y[2]", "--json"))
    assert (store["sources"][0]["origin"], store["sources"][0]["value"]) == ("raw-pointer", 9)


def test_padding_is_found_behind_a_scalar_and_a_reduction(tilewright):
    steps = steps_of(tilewright("run", SOFTMAX, "--shape=3,13", "--why=y[2， 4]", "--json"))
    by_call = {step["call"]: step for step in steps}
    assert by_call["Muls"]["scalar_sources"][0]["match"] == "reciprocal"
    (folded,) = by_call["ReduceSum"]["folded"]
    assert (folded["count"], folded["junk_or_padding"]) == (16, 3)
    assert folded["inputs"] == [{"name": "x", "first": 26, "last": 38}]
    assert [place(s["result"]) for s in steps if s["effect"] == "pads"] == [("in", 13, 0)]
    aligned = steps_of(tilewright("run", SOFTMAX, "--shape=3,16", "--why=y[2][4]", "--json"))
    assert {step["effect"] for step in aligned} == {"moves", "computes"}


@pytest.mark.parametrize(
    ("element", "words"),
    [
        ("y", "such as 'y[777]'"),
        ("z[0]", "unknown tensor 'z'"),
        ("y[8]", "no element of a tensor of shape 8"),
        ("y[0,0]", "no element"),
        ("y[a]", "a whole number"),
    ],
)
def test_a_bad_element_is_refused(relay, element, words):
    done = relay(0, "--why", element)
    assert done.returncode == 2 and words in done.stderr


def test_a_checks_wrong_result_is_reproduced_by_a_run_and_told_in_full_on_its_page(
    tilewright, shell, tmp_path
):
    page = tmp_path / "page.html"
    done = tilewright(
        "check", SOFTMAX, "--reference", REFERENCE, "--budget=1", "--html", page, "--json"
    )
    (finding,) = (one for one in done.json["findings"] if one["kind"] == "wrong-result")
    assert finding["reproduce"].startswith("tilewright run ")
    (again,) = shell(finding["reproduce"] + " --json").json["findings"]
    assert again["message"] == finding["message"]
    assert any(line.startswith("inputs there: x[0] = ") for line in finding["details"])
    assert "padding, with the pad value" in page.read_text("utf-8")
    right = tilewright("run", SOFTMAX, "--shape=3,8", "--reference", REFERENCE, "--vary-tiling")
    assert right.returncode == 0 and "matches the reference" in right.stdout
    assert "the same under" in right.stdout or "no other tiling" in right.stdout


def test_printing_names_its_core_and_marks_junk(relay):
    lines = relay(3).stderr.splitlines()
    assert lines[0] == "[core 0] core 0 has"
    assert lines[2] == "[core 0] 0, 1, 2, 3, 4, 5, junk, junk"
    assert len(lines) == 6 and relay(3, "--print-core=1").stderr.splitlines() == lines[3:]


def test_outputs_are_summed_up_and_inputs_saved(tilewright, relay, tmp_path):
    flags = [
        "--shape=3,4099",
        "--dtype=float16",
        "--range=x1=-9..9",
        f"--output=y={tmp_path}/y.npy",
    ]
    done = tilewright(
        "run", "operators/addcdiv", *flags, "--save-inputs", tmp_path / "in", "--json"
    )
    a, b, c = (np.load(tmp_path / f"in/{name}.npy") for name in ("input_data", "x1", "x2"))
    y = np.load(tmp_path / "y.npy")
    np.testing.assert_array_equal(
        y, (a.astype("f4") + b.astype("f4") / c.astype("f4")).astype("f2")
    )
    (output,) = done.json["outputs"]
    assert (output["shape"], output["min"], output["max"]) == ([3, 4099], y.min(), y.max())
    assert "\ny: float32 8, from 1 to 6, 2 NaN\n" in relay(3).stdout
