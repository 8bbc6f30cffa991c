"""Faults that show only in values, and the correct code beside them that must stay quiet."""

import pytest

PROJECT = "tests/projects/numerics"
SOFTPLUS, INVERSE_ROOT, MAGNITUDE, CENTRED, LOCAL, MEMBER, EXP, LOG = range(8)


@pytest.fixture
def findings(tilewright, tmp_path):
    def run(formula, *flags, command="check", reference=None):
        if reference:
            file = tmp_path / "reference.py"
            file.write_text(f"import numpy as np\ndef reference(x):\n    {reference}\n")
            flags = (*flags, "--reference", file)
        result = tilewright(command, PROJECT, "--attr", f"formula={formula}", "--json", *flags)
        assert result.returncode in (0, 1), result.stdout
        return result.json["findings"]

    return run


@pytest.mark.parametrize(
    ("formula", "rule", "severity", "comment"),
    [
        (SOFTPLUS, "intermediate-overflow", "warning", "// overflows"),
        (INVERSE_ROOT, "coarse-reciprocal", "warning", "// is coarse"),
        (CENTRED, "zero-by-zero", "warning", "// divides zeros"),
        (LOCAL, "read-before-set", "error", "// reads a local"),
        (MEMBER, "read-before-set", "error", "// reads a member"),
    ],
)
def test_a_fault_is_found_at_its_line_with_no_reference(
    findings, shell, root, formula, rule, severity, comment
):
    (found,) = findings(formula)
    assert (found["rule"], found["severity"], found["shapes"]["x"][0] < 3) == (rule, severity, True)
    lines = (root / PROJECT / "op_kernel/numerics.cpp").read_text().splitlines()
    assert lines[found["line"] - 1].endswith(comment)
    assert [one["rule"] for one in shell(found["reproduce"] + " --json").json["findings"]] == [rule]
    assert findings(formula, "--attr", "fixed=true") == []


def test_a_range_keeps_other_values_away(findings):
    assert findings(SOFTPLUS, "--range", "x=-9..9") == []


def test_a_formula_that_is_wrong_below_zero_is_an_error(findings, shell):
    (found,) = findings(MAGNITUDE, reference="return np.abs(x)")
    assert (found["kind"], found["severity"]) == ("wrong-result", "error")
    assert "--values" in found["reproduce"]
    assert shell(found["reproduce"]).returncode == 1
    assert findings(MAGNITUDE, "--attr", "fixed=true", reference="return np.abs(x)") == []


def test_a_difference_only_at_nan_is_a_warning(findings):
    reference = "return np.where(x > 0, x, 0)"
    (found,) = findings(MAGNITUDE, reference=reference)
    assert (found["severity"], found["shapes"]["x"]) == ("warning", [1])


def test_values_outside_a_domain_are_no_fault(findings):
    assert findings(EXP) == findings(LOG) == []
    assert findings(LOG, reference="assert (x > 0).all(); return np.log(x)") == []


def test_run_tells_of_a_result_that_overflows_unless_it_is_expected(findings):
    flags = ("--shape", "4", "--fill", "x=100")
    (found,) = findings(EXP, *flags, command="run")
    assert found["rule"] == "result-overflow"
    assert findings(EXP, *flags, command="run", reference="return np.exp(x)") == []
