"""Programs with their own main: .asc files, kernel-launch projects and the judge's template."""

import shutil

import pytest

FAULTS = "tests/projects/host_faults/faults.asc"
FORMS = "tests/projects/launch_forms"
PROJECT = "tests/projects/kernel_launch"
JUDGE = "tests/projects/judge"
SCALE = "examples/scale.asc"


def rules_of(result, severity="error"):
    return [one["rule"] for one in result.json["findings"] if one["severity"] == severity]


def related_to(finding):
    return [one["message"] for one in finding["related"]]


@pytest.mark.parametrize(
    ("scene", "rule", "words"),
    [
        ("unwritten", "copied-back-unwritten", "result[56, 64)"),
        ("gap", "from-unwritten-gm", "result[56, 64)"),
        ("junk", "from-unwritten-ub", "result[56, 64)"),
        ("overrun", "gm-past-end", "middle[0, 128)"),
        ("copy-past", "copy-past-allocation", "260 bytes from byte 0 of input"),
        ("copy-limit", "copy-exceeds-limit", "252"),
        ("null", "null-memory", "aclrtMemcpy"),
        ("launch-after-free", "memory-used-after-free", "twice uses input"),
        ("copy-after-free", "memory-used-after-free", "aclrtMemcpy uses result"),
        ("read-after-free", "memory-used-after-free", "the program uses pinned"),
        ("wrong-free", "invalid-free", "aclrtFree"),
        ("host-pointer", "host-pointer-to-kernel", "from of twice"),
        ("touch", "host-touches-device", "input"),
        ("handle", "invalid-handle", "aclrtSynchronizeStream"),
        ("no-sync", "read-before-sync", "aclrtMemcpy reads result"),
        ("two-streams", "read-before-sync", "twice reads middle"),
        ("async", "read-before-sync", "the program reads pinned"),
        ("async-part", "copy-never-awaited", "pinned"),
        ("overwrite", "written-before-sync", "aclrtMemset writes input"),
        ("free-early", "freed-before-sync", "input"),
        ("direct", "kernel-called-directly", "twice"),
        ("no-blocks", "block-dim-out-of-range", "is 0"),
        ("throw", "program-throws", "no luck"),
        ("divide", "division-by-zero", "the program"),
        ("exit", "program-fails", "status 7"),
        ("says", "program-reports-failure", "test failed!"),
    ],
)
def test_a_host_fault_and_its_clean_twin(tilewright, scene, rule, words):
    result = tilewright("run", FAULTS, "--json", "--", scene)
    first = result.json["findings"][0]
    assert (result.returncode, first["rule"], first["severity"]) == (1, rule, "error")
    assert words in first["message"]
    assert first["file"] == "faults.asc" and first["line"] > 0
    assert first["reproduce"] == f"tilewright run {FAULTS} -- {scene}"

    twin = tilewright("run", FAULTS, "--json", "--", scene, "fixed")
    assert (twin.returncode, twin.json["findings"], twin.json["program_exit"]) == (0, [], 0)


def test_a_finding_names_its_launch_and_its_allocation(tilewright):
    unwritten = tilewright("run", FAULTS, "--json", "--", "unwritten").json
    assert {"in launch 2, of twice", "result is allocated here"} <= set(
        related_to(unwritten["findings"][0])
    )
    assert unwritten["program_exit"] == 0
    assert [(one["kernel"], one["block_dim"]) for one in unwritten["launches"]] == [
        ("twice", 1)
    ] * 2
    stopped = tilewright("run", FAULTS, "--json", "--", "host-pointer").json
    assert (stopped["program_exit"], stopped["launches"]) == (None, [])


def test_a_launch_that_runs_again_starts_from_the_same_bytes(tilewright):
    assert tilewright("run", FAULTS, "--", "in-place").returncode == 0


def test_every_form_of_launch(tilewright):
    result = tilewright("run", FORMS, "--json")
    assert (result.json["program_exit"], result.json["findings"]) == (0, [])
    kernels = [one["kernel"] for one in result.json["launches"]]
    assert kernels == ["stepped", "deduced", "from_tiling", "c_api", "greet"]
    assert "[core 1] hello from 1" in result.stderr


def test_a_cube_kernel_ends_with_one_line(tilewright):
    result = tilewright("run", FORMS, "--", "--json")  # That word is the program's own.
    assert (result.returncode, result.stdout) == (3, "")
    assert "forms.asc:" in result.stderr.splitlines()[-1] and "Cube" in result.stderr


def test_only_the_kernels_must_suit_the_devices_compiler(tilewright, root, tmp_path):
    source = shutil.copy(root / SCALE, tmp_path / "scale.asc")
    text = source.read_text().replace("3.0f", "(float)(3.0 * length)")
    source.write_text(text.replace("wrong * 1000 >", "wrong * 1000.0 < 0.5 *"))
    (finding,) = tilewright("run", source, "--json").json["findings"]
    assert (finding["rule"], finding["line"]) == ("double-in-kernel", 33)


def test_the_950_is_refused_by_name(tilewright):
    result = tilewright("run", SCALE, "--soc", "950")
    assert result.returncode == 3 and "Ascend950" in result.stderr


def test_a_project_runs_between_its_scripts_and_leaves_its_folder_alone(tilewright, root, tmp_path):
    before = sorted((root / PROJECT).rglob("*"))
    result = tilewright("run", PROJECT, "--json", env={"TMPDIR": str(tmp_path)})
    answer = result.json
    assert (result.returncode, answer["soc"], answer["verified"]) == (0, "Ascend310P3", True)
    assert answer["findings"] == []
    assert "running scripts/gen_data.py --amount 5" in result.stderr
    assert "running scripts/verify_result.py output/y.bin output/golden.bin" in result.stderr
    assert sorted((root / PROJECT).rglob("*")) == before and list(tmp_path.iterdir()) == []

    short = tilewright("run", PROJECT, "--json", "--", "15")
    assert rules_of(short) == ["copied-back-unwritten", "verifier-fails"]
    bare = tilewright("run", PROJECT, "--json", "--no-scripts")
    assert (bare.returncode, bare.json["program_exit"], bare.json["verified"]) == (1, 2, None)
    assert "running" not in bare.stderr


def test_the_cpu_mode_and_a_macro_of_the_build(tilewright):
    flags = ["-D", "ASCENDC_CPU_DEBUG", "-DAMOUNT=9", "--json"]
    result = tilewright("run", PROJECT, *flags)
    assert (result.json["verified"], result.json["findings"]) == (True, [])
    assert "--amount 9" in result.stderr
    assert rules_of(tilewright("run", PROJECT, *flags, "--", "15"), "warning") == ["output-gap"]


def test_a_missing_python_is_no_verdict(tilewright):
    result = tilewright("run", PROJECT, env={"TILEWRIGHT_PYTHON": "no-such-python"})
    assert result.returncode == 3 and "--no-scripts" in result.stderr


def test_explain_and_profile_take_one_launch(tilewright):
    second = tilewright("explain", FAULTS, "--launch", 2, "--json", "--", "unwritten")
    assert second.json["fields"] == {"loaded": "64", "stored": "56"}
    picture = tilewright("explain", SCALE).stdout
    assert "xDevice" in picture and "yDevice" in picture
    assert tilewright("profile", SCALE, "--json").json["block_dim"] == 16
    beyond = tilewright("profile", SCALE, "--launch", 2)
    assert beyond.returncode == 2 and "no launch 2" in beyond.stderr


def test_check_says_that_a_fixed_shape_is_all(tilewright):
    report = tilewright("check", SCALE, "--json").json
    assert (report["cases"], report["findings"]) == (1, [])
    assert "--dim" in report["not_reached"][0]


def test_check_sweeps_a_macro_or_an_argument(tilewright, shell):
    by_macro = tilewright("check", SCALE, "--dim", "LENGTH=16384..16394:10", "--json").json
    assert by_macro["findings"][0]["reproduce"] == f"tilewright run {SCALE} -D LENGTH=16394"
    assert shell(by_macro["findings"][0]["reproduce"]).returncode == 1
    by_argument = tilewright(
        "check", PROJECT, "--dim=n=16..40", "--no-scripts", "--json", "--", "n"
    )
    assert by_argument.json["findings"][0]["reproduce"].endswith("-- 16")
    unused = tilewright("check", SCALE, "--dim", "WIDTH=1..4")
    assert unused.returncode == 2 and "WIDTH" in unused.stderr


def test_check_finds_the_tail_fault_that_the_judges_main_misses(tilewright, shell):
    assert tilewright("run", JUDGE, "--json").json["findings"] == []
    result = tilewright("check", JUDGE, "--dim=m=1..4", "--dim=n=1..600", "--json")
    (finding,) = result.json["findings"]
    assert (result.returncode, finding["kind"]) == (1, "unwritten-output")
    assert finding["shapes"] == {"x": [1, 257], "bias": [257], "y": [1, 257]}
    assert shell(finding["reproduce"]).returncode == 1

    fixed = tilewright("check", f"{JUDGE}/kernel.asc", "-D", "FIXED", "--budget", 1, "--json")
    assert (fixed.returncode, fixed.json["findings"]) == (0, [])
    assert fixed.json["cases"] > 100


def test_the_judges_template_takes_a_case_as_an_operator_does(tilewright):
    case = ["--shape", "x=2,8", "--shape", "bias=8", "--fill", "x=2", "--fill", "bias=1"]
    result = tilewright("run", JUDGE, *case, "--dtype=float16", "--attr=factor=4", "--why", "y[9]")
    assert result.returncode == 0 and "float16" in result.stdout
    assert "y[9] = 9" in result.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", SCALE, "--shape", "8"], "--shape does not work on scale.asc"),
        (["run", SCALE, "--why", "y[0]"], "--why does not work on scale.asc"),
        (["run", SCALE, "-D", "1X"], "-D takes NAME"),
        (["run", FORMS, "-D", "LAUNCH=1"], "the code defines LAUNCH itself"),
        (["run", "missing.asc"], "no such file"),
        (["run", "operators/addcdiv", "--", "1"], "is an operator"),
        (["run", "operators"], "tilewright run operators/addcdiv"),
        (["run", "operators/addcdiv/op_kernel/addcdiv.cpp"], "tilewright run operators/addcdiv"),
        (["build", f"{PROJECT}/scripts"], f"tilewright build {PROJECT}"),
    ],
)
def test_bad_input_names_its_cause(tilewright, words, message):
    result = tilewright(*words)
    assert result.returncode == 2 and message in result.stderr


def test_a_macro_reaches_both_sides_of_an_operator(tilewright, root, tmp_path):
    project = shutil.copytree(root / "tests/projects/relay", tmp_path / "relay")
    for side in ("host", "kernel"):
        with (project / f"op_{side}/relay.cpp").open("a") as file:
            file.write(f"#if LEVEL != 3\n#error no level for the {side}\n#endif\n")
    assert tilewright("build", project, "-D", "LEVEL=3").returncode == 0
    assert "no level" in tilewright("build", project, "-D", "LEVEL=2").stderr


def test_the_shortcut_changes_nothing_for_the_judges_template(tilewright):
    args = ("check", JUDGE, "--dim=m=1..60:7", "--dim=n=250..270", "--json")
    assert tilewright(*args).json == tilewright(*args, env={"TILEWRIGHT_NO_SHORTCUT": "1"}).json
