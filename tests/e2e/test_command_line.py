"""What every command shares: help, languages, reasons and silencing."""

import re

import pytest

COMMANDS = ("plan", "explain", "run", "check", "profile", "build", "new", "socs", "rules")
CHINESE = {"LC_ALL": "zh_CN.UTF-8"}
HAN = re.compile(r"[\u4e00-\u9fff]")
FAULTY = ["run", "tests/operators", "--op=FullLastTile", "--shape=97", "--dtype=float32"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example_in_both_languages(tilewright, command):
    assert f"\n  {command} " in tilewright("--help").stdout
    assert f"Example:\n  tilewright {command}" in tilewright(command, "--help").stdout
    chinese = tilewright(command, "--help", env=CHINESE).stdout
    assert f"示例：\n  tilewright {command}" in chinese
    assert chinese == tilewright("--lang", "zh", "help", command).stdout


@pytest.mark.parametrize(
    ("words", "english"),
    [
        ("chek", "did you mean 'check'"),
        ("plan", "plan needs --shape"),
        ("plan --shape", "--shape needs a value"),
        ("plan --shape 1 --shape 2", "is given 2 times"),
        ("plan --shape 1 2", "unexpected argument '2'"),
        ("plan --shape 1,,2", "a dimension is missing"),
        ("plan --shape 8 --cores many", "a whole number of at least 1"),
        ("run . --no-check=yes", "--no-check takes no value"),
        ("run . --silence pipe-rase", "did you mean 'pipe-race'"),
        ("socs --lang fr", "unknown language 'fr'"),
    ],
)
def test_bad_usage_follows_the_locale_but_json_does_not(tilewright, words, english):
    done = tilewright(*words.split(), "--json", env=CHINESE)
    assert (done.returncode, done.json["reason"]) == (2, "bad-input")
    assert english in done.json["error"]
    assert english not in done.stderr and HAN.search(done.stderr.split("：", 1)[1])


def test_json_follows_an_explicit_language(tilewright, tmp_path):
    (tmp_path / "y.bin").write_bytes(bytes(16))
    wrong = [
        "run",
        "operators/addcdiv",
        "--shape=4",
        "--dtype=float32",
        f"--expect=y={tmp_path}/y.bin",
    ]
    assert HAN.search(tilewright("plan", "--lang=zh", "--json").json["error"])
    (plain, *_), (chinese, *_) = (
        tilewright(*wrong, "--json", *more, env=CHINESE).json["findings"]
        for more in ([], ["--lang=zh"])
    )
    assert not HAN.search(plain["message"]) and HAN.search(chinese["message"])
    assert (plain["kind"], plain["rule"]) == (chinese["kind"], chinese["rule"])


def test_silence_takes_a_rule_that_rules_lists(tilewright):
    def rules(*flags):
        return {
            one["rule"] for one in tilewright(*FAULTY, *flags, "--json").json.get("findings", [])
        }

    found = rules()
    assert found and found <= {rule["rule"] for rule in tilewright("rules", "--json").json["rules"]}
    assert min(found) not in rules("--silence", min(found))


@pytest.mark.parametrize("command", ["run", "check"])
def test_no_verdict_has_a_reason(tilewright, command):
    flags = ["--shape=8", "--shape=x2=9", "--dtype=float32", "--soc=910b", "--json"]
    done = tilewright(command, "operators/addcdiv", *flags)
    assert (done.returncode, done.json["reason"]) == (3, "refused")
    assert done.json["error"] in done.stderr


def test_version(tilewright):
    assert tilewright("--version").stdout.startswith("tilewright 0.")
