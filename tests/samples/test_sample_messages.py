"""Each slip in writing a sample is reported with its line and its cure."""

import pytest

import exgen

START = """from exgen import *
ex = Exercise("own", "Own")
n, mu = ex.given("n", "n", 8, 12), ex.given("mu", "m", 20, 90)
d = ex.sample("d", n)
x = d.column("x", "x", d.normal(mu, 5), places=1)
g = d.groups("g", ["A", "B"])
"""
END = """
ex.question("Here are the data.")
ex.number(ex.step("mean", "m", d.mean(x)), "Find the mean.", places=3)
"""


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ('ex.sample("e", 20_000)', "from 2 to 10,000"),
        ('ex.sample("e", 2.5)', "a whole number of rows"),
        ('ex.sample("e", 5).column("y", "y", 1, places=0)', "nothing uses e"),
        ('ex.sample("e", 5).table()', "needs a column first"),
        ('ex.sample("e", 5).column("y", "y", x, places=0)', "belong in one sample"),
        ('ex.step("s", "s", x + 1)', "such as d.mean"),
        ('ex.require("positive", x > 0)', "such as d.mean"),
        ("d.mean(mu)", "a column of d"),
        ('d.mean("x")', "with no quotes"),
        ("d.mean(g)", "Use by"),
        ("d.by(x)", "use where"),
        ("d.mean(x + d.normal())", "Make it part of a column"),
        ('d.column("x", "x", 1, places=0)', "already has a column"),
        ('d.column("my x", "x", 1, places=0)', "cannot head a column"),
        ('d.column("y", "y", 1, places=7)', "from 0 to 6"),
        ('d.column("y", "y", 1, places=0, least=0.5)', "at most the column's 0 places"),
        ('d.table(); d.column("y", "y", 1, places=0)', "add every column before"),
        ('d.column("y", "y", ex.call("c", "c", abs, mu), places=0)', "cannot rest on 'c'"),
        ("d.normal(0, -1)", "sd must be above 0"),
        ("d.skewed(0, 1, 5)", "use exp"),
        ('d.binary("y", "y", 30)', "from 0 to 1"),
        ('d.binary("y", "y")', "either a probability or log_odds"),
        ('d.groups("h", ["None", "Some"])', "may misread the label 'None'"),
        ('d.groups("h", ["1", "2"])', "Start with a letter"),
        ('d.groups("h", ["A", "B"], sizes=[4])', "a value for each label"),
        ('g.is_("a")', "unknown group 'a'"),
        ("g.pick(1, 2, 3)", "a value for each group: A, B"),
        ("d.quantile(x, 75)", "at 0.75"),
        ("d.quantile(x, 0.5, rule=9)", "unknown rule"),
        ('d.quantile(x, 0.9, rule="hinges")', "quartiles only"),
        ("d.least_squares(x, x)", "the response first"),
        ('d.least_squares(x, g).coefficient(g.is_("A"))', "has no dummy"),
        ("d.least_squares(x, g).predict()", "as in g="),
        ('d.least_squares(x, d.groups("h", ["a", "B"]))', "different baselines"),
        ("d.logistic(x, g)", "made by binary"),
        ("d.attach(); d.attach()", "one file"),
        ("ex.example(n=8, mu=20)", "needs its data"),
        ('ex.example(d={"x": [1, 2]})', "for each of x, g"),
        ('ex.example(d={"x": [1.25, 2], "g": ["A", "B"]})', "more than the 1 places"),
        ('ex.example(n=3, d={"x": [1, 2], "g": ["A", "B"]})', "3 rows here, but 2"),
    ],
)
def test_a_slip_is_refused_on_its_line(tmp_path, line, cure):
    (tmp_path / "own.py").write_text(START + line + END)
    with pytest.raises(exgen.ExgenError, match=f"own.py, line 7: .*{cure}"):
        exgen.show(tmp_path / "own.py")


@pytest.mark.parametrize(
    ("line", "kind", "words"),
    [
        ("", "not shown", "d.table() or d.attach()"),
        ('d.table(); ex.number(ex.step("z", "z", d.sd(x) / mu), "?", places=4)', "not shown", "mu"),
        ('d.column("y", "y", log(x - 50), places=1); d.table()', "undefined", "some row"),
    ],
)
def test_check_finds_what_only_the_draws_show(tmp_path, line, kind, words):
    (tmp_path / "own.py").write_text(START + line + END)
    fault, *_ = exgen.check(tmp_path / "own.py", count=20).faults
    assert fault.kind == kind and words in fault.message


def test_an_assignment_cannot_set_more_rows_than_can_be_printed(tmp_path):
    (tmp_path / "own.py").write_text(START + "d.table()" + END)
    with pytest.raises(exgen.ExgenError, match=r"at most 200 rows to print \(or use attach"):
        exgen.show(tmp_path / "own.py", set={"n": 500})


def test_no_class_is_taken_to_share_a_given_that_it_cannot_see(tmp_path):
    start = START.replace('ex.given("n", "n", 8, 12)', "400").replace("mu, 5", "mu, 0.05")
    more = 'ex.number(ex.step("twice", "w", 2 * d.mean(x)), "Double it.", places=1)'
    (tmp_path / "own.py").write_text(start + "d.attach()" + END.replace("=3", "=1") + more)
    (report,) = exgen.check(tmp_path / "own.py", count=100).reports
    assert report.gamed.share < 0.3 and "mu" not in str(report.gamed.answers)
