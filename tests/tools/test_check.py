"""Faults are planted in a sound exercise. Each must be found, at its line, and found again."""

import json
import shlex
import sys
from pathlib import Path

import pytest

import exgen
from exgen import ExgenError
from exgen.tools.checking.report import Count
from tests.course import run

SOUND = r"""
import numpy as np
from exgen import Exercise, sqrt, where

ex = Exercise("partial", "A partial correlation")
k = ex.given("k", "k", 11, 510)
rxy = ex.given("rxy", "r_{xy}", "-0.90", "0.90", "0.01")
rxz = ex.given("rxz", "r_{xz}", "-0.90", "0.90", "0.01")
ryz = ex.given("ryz", "r_{yz}", "-0.90", "0.90", "0.01")
ex.correlations([rxy], [rxz, ryz], of=["x", "y", "z"])
p = ex.step("p", "p", (rxy - rxz * ryz) / sqrt((1 - rxz**2) * (1 - ryz**2)))
ex.route(p, (rxy - rxz * ryz) / sqrt(1 - rxz**2) / sqrt(1 - ryz**2))
# steps
ex.cases(up=p > 0, down=p < 0)
ex.question("In {{k}} rows the correlations are ${{rxy}}$, ${{rxz}}$ and ${{ryz}}$.")
ex.number(p, "Find the partial correlation.", places=4)
way = ex.choice("way", "Which way?", up=("Up", p > 0), down=("Down", p < 0))
ex.explain("Remove $z$:", p)
ex.mistake("marginal", p, rxy, "That ignores $z$.")
# more
ex.example(k=30, rxy="0.80", rxz="0.70", ryz="0.60", p="0.6651", way="up")

@ex.oracle
def from_the_inverse(k, rxy, rxz, ryz):
    matrix = np.array([[1, rxy, rxz], [rxy, 1, ryz], [rxz, ryz, 1]])
    root = np.linalg.inv(np.linalg.cholesky(matrix))
    inverse = root.T @ root
    p = -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1])
    return {"p": p, "way": "up" if p > 0 else "down"}
"""


def line_with(words):
    return next(line for line in SOUND.splitlines() if words in line)


NO_ORACLE = {"@ex.oracle": ""}
NO_EXAMPLE = {line_with("ex.example"): ""}
NO_GUARD = {line_with("ex.correlations"): ""}
WRONG = {'"p", "p", (rxy - rxz': '"p", "p", (rxy + rxz', line_with("ex.route"): ""}
RENAMED = {'"r_{xy}"': '"a"', '"r_{xz}"': '"b"', '"r_{yz}"': '"d"'}
TICKS = """ex.ticks("claims", "Which?", count=2)
ex.claim("rises", "It rises.", "See $p$.", true=p > 0)
ex.claim("falls", "It falls.", "See $p$.", true=p < 0)
"""


def step(line):
    return {"# steps": line}


def more(line):
    return {"# more": line}


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plant(changes, name="my own.py"):
    source = SOUND
    for old, new in changes.items():
        assert old in source
        source = source.replace(old, new)
    Path(name).write_text(source, encoding="utf-8")
    return name


def checked(changes, count=150, **options):
    (report,) = exgen.check(plant(changes), count=count, **options).reports
    return report


# Each is the changes, the kind of fault, words on the line to blame, and words of the message.
FAULTS = {
    "wrong formula, by the oracle": (WRONG | NO_EXAMPLE, "wrong key", "p = ex.step", "oracle"),
    "wrong formula, by the example": (WRONG | NO_ORACLE, "wrong key", "p = ex.step", "says 0.6651"),
    "wrong formula in a rare branch": (
        {'"p", "p", (rxy': '"p", "p", where(k > 505, 0.9, 1) * (rxy'} | NO_EXAMPLE,
        *("wrong key", "p = ex.step", "oracle"),
    ),
    "an example's float is not taken for a coarse one": (
        {'p="0.6651"': "p=0.70"},
        *("wrong key", "p = ex.step", "says 0.7000"),
    ),
    "wrong verdict": (
        {'("Up", p > 0), down=("Down", p < 0)': '("Up", rxy > 0), down=("Down", rxy < 0)'},
        *("wrong key", "ex.choice", "way"),
    ),
    "wrong claim": (
        more(TICKS) | {'{"p": p,': '{"claims": {"rises": p > 0.3}, "p": p,'},
        *("wrong key", '"rises", "It', "rises differs"),
    ),
    "matrix that is never possible": (
        {'xy}", "-0.90", "0.90"': 'xy}", "-0.90", "-0.80"', 'z}", "-0.90"': 'z}", "0.80"'},
        *("never met", "ex.correlations", "positive definite"),
    ),
    "example with an impossible matrix": (
        {'rxy="0.80"': 'rxy="-0.80"'},
        *("example", "ex.example", "positive definite"),
    ),
    "unguarded matrix, by the oracle": (
        NO_GUARD | RENAMED,
        *("oracle", "cholesky", "ex.correlations()"),
    ),
    "unguarded matrix, by the symbols": (
        NO_GUARD | NO_ORACLE,
        *("impossible", "ryz = ex.given", "ex.correlations([rxy], [rxz, ryz])"),
    ),
    "unguarded matrix, by the bounds": (
        NO_GUARD | NO_ORACLE | RENAMED | {"places=4": "places=4, least=-1, most=1"},
        *("impossible", "p = ex.step", "below least=-1"),
    ),
    "requirement never met": (
        step('ex.require("k is huge", k > 600)'),
        *("never met", "k is huge", "k is huge"),
    ),
    "requirements that exclude each other": (
        step('ex.require("large", k > 300); ex.require("small", k < 200)'),
        *("never met", '"small"', "'large'"),
    ),
    "case never met": (
        {"down=p < 0)": "down=p < 0, odd=k < 0)"},
        *("no variant", "ex.cases", "case 'odd'"),
    ),
    "overlapping cases": (
        {"up=p > 0, down=p < 0": "up=p > 0, down=p < 0.2"},
        *("cases overlap", "ex.cases", "along with an earlier one"),
    ),
    "mistake equal to the key": (
        more('ex.mistake("same", p, 2 * p / 2, "No.")'),
        *("collision", '"same"', "same cannot be told from the key of p"),
    ),
    "mistake equal to the key where it applies": (
        more('ex.mistake("same", p, abs(p), "No.", when=p > 0.5)'),
        *("collision", '"same"', "same cannot be told from the key of p"),
    ),
    "two mistakes that are one": (
        more('ex.mistake("twin", p, rxy + 0, "No.")'),
        *("collision", '"twin"', "marginal and twin land together"),
    ),
    "mistaken choice equal to the key": (
        more('ex.mistake("same", way, way.rule(up=2 * p > 0, down=True), "No.")'),
        *("collision", '"same"', "same never gives another answer"),
    ),
    "division by zero in one draw of 500": (
        step('ex.step("w", "w", 1 / (k - 77))'),
        *("undefined", '"w"', "division by zero"),
    ),
    "the same in a step with no symbol": (
        step('w = ex.step("w", "", 1 / (k - 77)); ex.step("v", "v", w + 1)'),
        *("undefined", '"w"', "w is undefined"),
    ),
    "the same under a requirement": (
        step('w = ex.step("w", "", 1 / (k - 77))\nex.require("small", w < 2)'),
        *("undefined", '"w"', "division by zero"),
    ),
    "the same in a claim": (
        more(TICKS + 'ex.claim("odd", "It is odd.", "See.", true=1 / (k - 77) > 0)'),
        *("undefined", '"odd"', "division by zero"),
    ),
    "a step past the limit of size": (
        step('ex.step("w", "w", k**6)'),
        *("undefined", '"w"', "the limit of 10^14"),
    ),
    "function outside its domain": (
        step('import math; ex.call("w", "w", math.log, k - 11)'),
        *("undefined", '"w"', "w is undefined"),
    ),
    "function that breaks": (
        step('ex.call("w", "w", lambda k: {11: 1}[k], k)'),
        *("function", '"w"', "KeyError"),
    ),
    "route that leads elsewhere": (
        step("ex.route(p, (rxy - rxz * ryz) / (1 - rxz**2))"),
        *("route", "/ (1 - rxz**2))", "does not lead to p"),
    ),
    "route that is right in one case only": (
        step("ex.route(p, abs(p))"),
        *("route", "abs(p)", "does not lead to p"),
    ),
    "given that is never shown": (
        {" and ${{ryz}}$": ""},
        *("not shown", "ryz = ex.given", "never shows {{ryz}}"),
    ),
    "maths that no format knows": (
        {"That ignores $z$.": r"That ignores $\\zeda$."},
        *("text", "zeda", "Typst, MathML, plain text"),
    ),
    "unclosed maths": ({"Remove $z$:": "Remove $z:"}, "text", "Remove", "no partner"),
    "broken symbol": ({'"k", "k"': r'"k", r"\frac{k"'}, "text", "k = ex.given", "frac{k"),
    "too few claims": (
        more(TICKS.replace("count=2", "count=4")),
        *("redrawn", "ex.ticks", "too few topics"),
    ),
    "data with too few rows": (more("ex.data(k - 508, ddof=1)"), "data", "ex.data", "rows"),
    "oracle for a part that is not there": (
        {'{"p": p,': '{"q": p,'},
        *("oracle", "@ex.oracle", "unknown part 'q'"),
    ),
    "misspelt name": (step("ex.step('w', 'w', kk)"), "load", "kk", "NameError"),
    "bad syntax": (step("w = = 1"), "load", "= = 1", "SyntaxError"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_found_at_its_line_and_its_command_repeats_it(name):
    changes, kind, on_the_line, words = FAULTS[name]
    report = checked(changes, count=1000 if "rare" in name else 150)
    fault = next(f for f in report.faults if f.kind == kind and words in f.message)
    file, line = fault.place.split(", line ")
    assert on_the_line in Path(file).read_text(encoding="utf-8").splitlines()[int(line) - 1]
    again = run(*fault.command)
    if "mistaken choice" in name:
        assert "mistake marginal" in again.output and "mistake same" not in again.output
    else:
        assert again.exit_code == 1
        assert words in " ".join(again.output.split())


def test_the_sound_exercise_passes_and_the_report_agrees_with_counting():
    report = checked({})
    assert (report.status, report.findings, report.examples) == ("ok", [], 1)
    steps = [r / 100 for r in range(-90, 91, 3)]
    triples = [(a, b, c) for a in steps for b in steps for c in steps]
    impossible = sum(1 + 2 * a * b * c <= a * a + b * b + c * c for a, b, c in triples)
    rate = next(share for name, share in report.rejected.items() if name.startswith("real data"))
    assert rate == pytest.approx(impossible / len(triples), abs=0.02)
    assert report.variants["up"].number == pytest.approx(500 * 181**3 * (1 - rate) / 2, rel=0.1)
    assert report.guesses["way"].share == pytest.approx(0.5)


def test_what_a_short_search_finds_of_a_rare_case_is_not_taken_for_all_of_it(monkeypatch):
    monkeypatch.setattr("exgen.generator.space._SURVEYED", 300)
    count = checked({}, count=1000).variants["up"]
    assert not count.exact and count.number > 1_000_000


def test_a_small_space_is_counted_exactly():
    report = checked({}, set={"k": [20, 30, 40], "rxy": ["0.8", "-0.1"], "rxz": 0.7, "ryz": 0.6})
    assert report.variants == {"up": Count(3, exact=True), "down": Count(3, exact=True)}
    assert {finding.kind for finding in report.findings} >= {"few variants"}


@pytest.mark.parametrize(
    ("changes", "unverified"),
    [
        (NO_ORACLE | NO_EXAMPLE, ["p", "way"]),
        (NO_ORACLE | {', p="0.6651", way="up"': ""}, ["p", "way"]),
        (
            NO_EXAMPLE | {'return {"p": p, "way": "up" if p > 0 else "down"}': "return {}"},
            ["p", "way"],
        ),
        (NO_ORACLE | {', way="up"': ""}, ["way"]),
        (more(TICKS) | {'{"p": p,': '{"claims": {"rises": p > 0}, "p": p,'}, ["falls"]),
    ],
)
def test_a_key_that_nothing_confirms_is_not_called_verified(changes, unverified):
    report = checked(changes)
    assert (report.status, report.unverified) == ("unverified", unverified)
    result = run("check", report.target, "--count", 10)
    assert result.exit_code == 0
    assert "not verified" in result.output and ": ok" not in result.output


def test_a_dominant_answer_is_a_fault_unless_it_is_meant():
    asked = 'ex.number(ex.step("d", "d", where(k > 30, 3, 2)), "Find it.", places=0%s)'
    (fault,) = checked(more(asked % "")).faults
    assert fault.kind == "guessable" and " 3 to d" in fault.message
    assert " 3 to d" in " ".join(run(*fault.command).output.split())
    assert not checked(more(asked % ", obvious=True")).faults


def test_an_option_is_judged_over_the_default_mix():
    lopsided = {line_with("ex.cases"): "ex.cases(a=p > 0.5, b=(p > 0) & (p <= 0.5))"}
    rare = more("ex.cases_on_request(down=p < 0)")
    (fault,) = checked(lopsided | rare).faults
    assert "answering up to way is right in 100%" in fault.message
    assert not checked({}, case="up").findings


def test_claims_whose_length_gives_them_away_get_a_warning():
    claims = (
        TICKS.replace("p > 0", "True").replace("p < 0", "False").replace("It rises", "It may well")
    )
    assert any("longer than a false one" in f.message for f in checked(more(claims)).findings)


def test_a_route_may_say_where_it_holds_and_a_requirement_may_guard_a_division():
    guarded = 'ex.require("not 77", k != 77); ex.step("w", "w", 1 / (k - 77))'
    assert not checked(step(f"ex.route(p, abs(p), when=p > 0); {guarded}")).findings


def test_what_only_the_typesetter_refuses_is_traced_to_its_text(monkeypatch):
    from exgen.exporters.markup import typst

    convert = typst.to_typst
    monkeypatch.setattr(typst, "to_typst", lambda t: convert(t) + "#oops" * ("ignores" in t.source))
    (fault,) = checked({}).faults
    assert "Typst cannot typeset" in fault.message
    assert fault.place.endswith(f"line {SOUND.splitlines().index(line_with('ignores')) + 1}")


def test_tex_outside_maths_gets_a_warning():
    (warning,) = checked({"Remove $z$:": r"Remove \\zeta:"}).findings
    assert (warning.severity, warning.kind) == ("warning", "text")


def test_the_command_goes_on_past_a_fault_and_prints_what_a_shell_can_run():
    Path("bank").mkdir()
    plant(step("1 / 0"), "bank/a.py")
    plant(WRONG, "bank/b's own.py")
    plant({}, "bank/c.py")
    Path("bank/script.py").write_text("raise SystemExit('never run')")
    result = run("check", "bank", "--count", 20)
    assert result.exit_code == 1 and "faulty: 2, ok: 1" in result.output
    typed = [line.strip()[2:] for line in result.output.splitlines() if "$ exgen" in line]
    assert typed and all(run(*shlex.split(line)[1:]).exit_code == 1 for line in typed)
    described = json.loads(run("check", "bank", "--count", 20, "--json").output)
    assert [report["status"] for report in described] == ["faulty", "faulty", "ok"]


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("lasso.one_activ", "Did you mean"),
        ("no.py", "no such file"),
        (".", "holds no exercise"),
        ("a.toml", "not an exercise"),
    ],
)
def test_nothing_to_check_is_an_error(target, words):
    Path("a.toml").touch()
    with pytest.raises(ExgenError, match=words):
        exgen.check(target)


def test_an_oracle_whose_library_is_missing_is_skipped_and_says_so(tmp_path, monkeypatch):
    def checked(module):
        file = tmp_path / "partial.py"
        file.write_text(SOUND.replace("    matrix =", f"    import {module}\n    matrix ="))
        return exgen.check(file, count=20).reports[0]

    assert [fault.kind for fault in checked("sklearn.misspelt").faults] == ["oracle"]
    monkeypatch.setitem(sys.modules, "sklearn", None)
    report = checked("sklearn")
    (finding,) = report.findings
    assert finding.severity == "warning" and "pip install scikit-learn" in finding.message
    assert (report.examples, report.oracle_variants) == (1, 0)
