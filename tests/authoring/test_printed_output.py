"""Formats in slots, tables with headings, and gaps."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from pathlib import Path

import pytest

import exgen
from exgen.authoring.bank import load
from exgen.exporters.compose import ProblemComposer
from exgen.exporters.document import Text
from exgen.exporters.markup.html import to_html, to_mathml_html
from exgen.exporters.markup.latex import to_latex
from exgen.exporters.markup.plain import to_plain
from exgen.formulas.batch import Batch, Column
from exgen.formulas.tree import named
from exgen.solver.formatted import Formatted
from exgen.tools.catalogue import sample
from tests.course import read_csv

OPENING = """from exgen import Exercise, rounded
ex = Exercise("printed", "Printed")
a = ex.given("a", "a", 101, 999)
b = ex.step("b", "b", a / 7)
c = ex.step("c", "c", 30 * b + 1)
"""
ASKED = '\nex.number(c, "Find it.", places=2)'


@pytest.fixture
def written(tmp_path):
    def write(source):
        (tmp_path / "printed.py").write_text(OPENING + source, encoding="utf-8")
        return tmp_path / "printed.py"

    return write


def formatted(form, tops, bottom):
    givens = {"top": Column.parse(list(map(str, tops)))}
    return Formatted.of(Batch({"x": named("top") / bottom}, givens), f"x:{form}").texts()


@pytest.mark.parametrize(
    ("form", "top", "bottom", "text"),
    [
        (".2f", 1005, 1000, "1.01"),
        (".2f", -1005, 1000, "-1.01"),
        (".2f", -1, 1000, "0.00"),
        (".3f", 1, 25, "0.040"),
        ("d", 5, 2, "3"),
        (",d", 1234567, 1, "1,234,567"),
        (",.2f", 2469, 2, "1,234.50"),
        (".1%", 1, 16, "6.3%"),
        (".0%", 1, 2, "50%"),
        (".3g", 9996, 1000, "10.0"),
        (".3g", 12345, 1, "12300"),
        (".3g", 1, 25, "0.0400"),
        (".2g", 125, 10**20, "1.3e-18"),
        (".2e", 1, 25, "4.00e-2"),
        (".3p", 9999, 10**7, "< 0.001"),
        (".3p", 1, 1000, "0.001"),
        ("+.1f", 5, 2, "+2.5"),
        ("7.2f", 5, 2, "   2.50"),
    ],
)
def test_a_format_rounds_exactly(form, top, bottom, text):
    assert formatted(form, [top], bottom) == [text]


def test_significant_figures_agree_with_decimal_arithmetic():
    tops, context = range(-3000, 30000, 5), Context(prec=2, rounding=ROUND_HALF_UP)
    expected = [context.divide(top, 2000) for top in tops]
    assert list(map(Decimal, formatted(".2g", tops, 2000))) == expected


def test_each_writer_sets_a_formatted_value_in_prose_and_in_maths():
    values = {"p:.3p": "< 0.001", "n:,d": "-1,234", "r:.0%": "5%", "x:.1e": "2.5e-12"}
    words = "p = {{p:.3p}}; {{n:,d}}; {{r:.0%}}; {{x:.1e}}"
    prose, maths = Text(words, values), Text(f"${words}$", values)
    assert to_plain(prose) == "p < 0.001; −1,234; 5%; 2.5e−12"
    assert to_html(prose) == "<p>p &lt; 0.001; −1,234; 5%; 2.5e−12</p>"
    assert r"5\%" in to_latex(prose)
    assert re.sub(r"[{} ]", "", to_latex(maths)) == r"$p<0.001;-1,234;5\%;2.5\times10^-12$"
    assert "{,}" in to_latex(maths) and "^{-12}" in to_latex(maths)
    assert "<msup><mn>10</mn><mn>−12</mn></msup>" in to_mathml_html(maths)


TABLE = 'ex.two_way(["Y"], {"r": [a]})'
REFUSED = {
    'ex.question("{{b:.2q}}")': "'.2q' is not a format. Write .3f",
    'ex.question("{{b: .2f}}")': "' .2f' is not a format",
    'ex.question("{{b:.0g}}")': "needs from 1 to 8 digits",
    'ex.question("{{bb:.2f}}")': "bb",
    'ex.question("{{?cc}}")': "cc",
    'ex.question("{{a}} {{c:.1f}}")': "which is the answer to a part",
    TABLE.replace("[a]", "[a, b]"): "Write None for an empty cell",
    TABLE.replace("[a]", "[a + 1]"): "Name it with ex.step()",
    TABLE.replace("[a]", "a"): "in a list",
    TABLE.replace('["Y"]', '{"Y": "2f"}'): "is not a format",
    TABLE.replace('{"r": [a]}', "[[a]]"): "the rows by heading",
}


@pytest.mark.parametrize("source", REFUSED)
def test_a_mistake_is_refused_at_its_line(written, source):
    with pytest.raises(exgen.ExgenError, match=f"line 6: .*{re.escape(REFUSED[source])}"):
        load(written(source + ASKED))


def test_a_key_that_needs_unshown_digits_is_a_fault_and_is_never_issued(written):
    file = written('ex.question("{{b:.1f}}.")' + ASKED)
    messages = [fault.message for fault in exgen.check(file, count=20).faults]
    assert any("c rests on more digits" in m and "rounded(x, 1)" in m for m in messages)
    for variant in sample(load(file), None, {}, "tests", 20, lambda note: None):
        assert 30 * Decimal(variant.values["b:.1f"]) + 1 == Decimal(variant.keys[0].answer)


def test_a_key_from_the_rounded_number_is_sound(written):
    source = 'r = ex.step("r", "r", rounded(b, 1))\nc = ex.step("d", "d", r / 3)\n'
    assert exgen.check(written(source + 'ex.question("{{r:.1f}}")' + ASKED), count=50).faults == []


def test_a_key_that_goes_round_the_rounded_number_is_a_fault(written):
    source = 'ex.step("r", "r", rounded(a / 3, 1))\nex.question("{{r:.1f}}")'
    (fault,) = exgen.check(written(source + ASKED), count=50).faults
    assert "c rests on a, which shows only as rounded in {{r:.1f}}" in fault.message


def test_a_table_is_aligned_as_plain_text():
    table = Text("| | N |\n|---|--:|\n| long | {{a}} |\n| x | 1 |", {"a": "-12.5"})
    assert to_plain(table).splitlines() == ["     |     N", "long | −12.5", "x    |     1"]


def test_an_answer_under_another_name_is_a_fault(written):
    source = 'ex.step("r", "r", rounded(c, 1))\nex.question("{{a}}, {{r:.1f}}")'
    (fault,) = exgen.check(written(source + ASKED), count=50).faults
    assert "gives away the answer to c" in fault.message


def test_a_gap_shows_its_label_and_the_solution_its_value(written):
    exercise = load(
        written(
            'full = ex.output({"N": "d", "Pr(>|t|)": ".1f"}, {"x": [a, c]}, after="b: {{?b}}")\n'
            'ex.number(b, "Find b.", places=2)\nex.explain(full)' + ASKED
        )
    )
    (variant,) = sample(exercise, None, {"a": 500}, "tests", 1, lambda note: None)
    problem = ProblemComposer.alone(exercise.definition).problem(variant)
    html = to_html(*problem.statement)
    assert re.findall(r"<td[^>]*>([^<]+)", html) == ["500", "(b)"] and "b: (a)" in html
    assert '<th scope="row" align="left"><code>x</code>' in html and "Pr(&gt;|t|)" in html
    assert "2143" not in html and "2143.9" in to_html(*problem.solution.working)


def test_the_examples_of_the_manual_are_sound_build_and_grade(tmp_path):
    page = (Path(__file__).parents[2] / "docs/tables-and-matrices.md").read_text(encoding="utf-8")
    assignment = 'title = "T"\nseed = "tables and matrices"\ncopies = 1\npool = 2\n'
    for number, source in enumerate(re.findall(r"(?s)```python\n(.*?)```", page)):
        (tmp_path / f"e{number}.py").write_text(source, encoding="utf-8")
        assert exgen.check(tmp_path / f"e{number}.py", count=30).reports[0].status == "ok"
        assignment += f'[[problem]]\nexercise = "e{number}.py"\n'
    (tmp_path / "a.toml").write_text(assignment, encoding="utf-8")
    exgen.build(tmp_path / "a.toml", out=tmp_path / "out")
    key = [row for row in read_csv(tmp_path / "out/key.csv") if row["student"]]
    lines = [["student", "sheet"], [key[0]["student"], key[0]["code"]]]
    for line, column in zip(lines, ("part", "answer"), strict=True):
        line += [row[column] for row in key]
    (tmp_path / "r.csv").write_text("\n".join(map(",".join, lines)), encoding="utf-8")
    exgen.grade(tmp_path / "out", tmp_path / "r.csv")
    marks = read_csv(tmp_path / "out/graded/marks.csv")
    assert [mark["outcome"] for mark in marks] == ["correct"] * 6
