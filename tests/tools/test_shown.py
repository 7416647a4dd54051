"""`check` on questions that do not tell a student what the key rests on."""

import pytest

import exgen

OPENING = """
from exgen import Exercise, sqrt, where
ex = Exercise("told", "What is told")
a = ex.given("a", "a", "2.001", "2.999", "0.001")
b = ex.given("b", "b", 11, 60)
c = ex.step("c", "c", a / sqrt(b))
"""
ASKED = '\nex.number(c, "Find it.", places=3)'
ROUNDED = 'ex.call("short", "a", lambda a: round(a, 1), a)\n'
CLAIMS = """
ex.ticks("claims", "Which?", count=2)
ex.claim("high", "It is high.", "Look.", true=a > 2.45)
ex.claim("low", "It is low.", "Look.", true=a <= 2.45)
"""
UNTOLD = {
    "a rounded copy": ROUNDED + 'ex.question("{{short}} and {{b}}.")' + ASKED,
    "a rounded copy, for a choice": ROUNDED
    + 'ex.question("{{short}}.")\nex.choice("k", "?", up=("Up", a > 2.5), down=("Down", a <= 2.5))',
    "a rounded copy, for a claim": ROUNDED
    + 'ex.question("{{short}}.")'
    + CLAIMS.replace("2.45", "2.5"),
    "only its side": 'ex.question("{{b}}.")\nex.question("It is large.", when=a > 2.5)' + ASKED,
    "only a sum": 'ex.step("s", "s", 1000 * a + b)\nex.question("{{s}}.")' + ASKED,
    "under a when that never holds": 'ex.question("{{b}}.")\nex.question("{{a}}.", when=b > 99)'
    + ASKED,
    "under a when that holds for some": 'ex.question("{{b}}.")\nex.question("{{a}}.", when=b > 20)'
    + ASKED,
    "a figure": 'ex.question("See the figure.")\n'
    + 'ex.figure("A point.", x=("x", 0, 2), y=("y", 0, 3)).point((1, a))'
    + CLAIMS,
}
TOLD = {
    "through a step that can be undone": 'ex.step("v", "v", a**2)\nex.question("{{v}}, {{b}}.")'
    + ASKED,
    "in each of two wordings": 'ex.question("{{a}}, few {{b}}.", when=b < 30)\n'
    + 'ex.question("{{a}}, many {{b}}.", when=b >= 30)'
    + ASKED,
    "where it matters": 'd = ex.step("d", "d", where(b > 30, a, 1) / b)\nex.question("{{b}}.")\n'
    + 'ex.question("Use {{a}}.", when=b > 30)\nex.number(d, "Find it.", places=4)',
    "where a hidden given says that it matters": 'k = ex.given_from("k", "k", [0, 1])\n'
    + 'd = ex.step("d", "d", where(k == 1, a, 1) / b)\nex.question("{{b}}.")\n'
    + 'ex.question("Use {{a}}.", when=k == 1)\nex.number(d, "Find it.", places=4)',
    "rounded, with the key from the rounded value": "short = "
    + ROUNDED
    + 'd = ex.step("d", "d", short / b)\nex.question("{{short}}, {{b}}.")\n'
    + 'ex.number(d, "Find it.", places=4)',
}


@pytest.fixture
def faults(tmp_path):
    def found(source):
        (tmp_path / "told.py").write_text(OPENING + source, encoding="utf-8")
        return exgen.check(tmp_path / "told.py", count=300).faults

    return found


@pytest.mark.parametrize("name", UNTOLD)
def test_a_key_that_the_sheet_does_not_settle_is_a_fault_at_the_given(faults, name):
    (fault,) = faults(UNTOLD[name])
    assert fault.kind == "not shown" and "{{a}}" in fault.message
    assert fault.place.endswith("line 4")


@pytest.mark.parametrize("name", TOLD)
def test_a_given_may_be_told_indirectly(faults, name):
    assert faults(TOLD[name]) == []


@pytest.mark.parametrize("slot", ["{{ c:.2f }}", "{{ c }}", "{{c|round}}", "{{c!r}}", "{c:.2f}"])
@pytest.mark.parametrize("around", ["$%s$", "%s"])
def test_a_slot_that_would_not_be_filled_is_a_fault(faults, slot, around):
    (fault,) = faults(f'ex.question("{{{{a}}}}, {{{{b}}}}, {around % slot}.")' + ASKED)
    assert fault.kind == "text" and f"{slot} shows no value. Write {{{{c}}}}" in fault.message


def test_braces_of_tex_and_of_code_are_left_alone(faults):
    text = r"$\frac{{{a}}}{{{b}}}$, $\{c : c > 0\}$, $x_{a:b}$ and `{c:.2f}`."
    assert faults(f'ex.question(r"{text}")' + ASKED) == []
