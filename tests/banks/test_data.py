"""Data files: they have the variant's correlations, and the code that is shown solves them."""

import io
import re
import shutil
import subprocess
from decimal import Decimal
from functools import cache

import numpy as np
import pytest

from exgen import ExgenError
from exgen.exporters.compose import ProblemComposer
from exgen.exporters.markup.plain import to_plain
from exgen.generator.correlated_data import data_csv
from tests.banks.oracles import matrix
from tests.built_in import EVERY
from tests.course import exercise, variants

WITH_DATA = [name for name in EVERY if getattr(exercise(name).definition.data, "code", None)]
NEGATIVE = {"rho": "-0.96", "r12": "-0.96", "c1": "-0.70", "r1": "-0.65", "b": "-0.40"}


@cache
def problems(name):
    """A variant of each case and one with negative givens, each with its problem."""
    ex = exercise(name)
    drawn = [variants(name, case)[0] for case in ex.case_list or [None]]
    negative = {given: value for given, value in NEGATIVE.items() if given in ex.grids}
    drawn += variants(name, **({"rho": "-0.30"} if name == "lasso.two_active" else negative))
    composer = ProblemComposer.alone(ex.definition)
    composer.issued.data = True
    return [(variant, composer.problem(variant)) for variant in drawn]


def code_for(problem, language, folder):
    """The lines as the solution prints them, with the data file put where they look for it."""
    (folder / problem.data.name).write_bytes(problem.data.content())
    blocks = list(map(to_plain, problem.solution.working))
    return blocks[blocks.index(f"With the data, in {language}.") + 1]


def assert_lands_in_windows(variant, printed):
    """Each number asked for has a printed number of its own in its window."""
    printed = re.sub(r"\[\d*,?\d*\]", "", printed)  # R's labels of rows and columns
    numbers = [Decimal(n) for n in re.findall(r"(?<![\w.])-?\d+\.?\d*(?:e-\d+)?", printed)]
    assert numbers
    for key in (key for key in variant.keys if key.low):
        inside = [n for n in numbers if Decimal(key.low) <= n <= Decimal(key.high)]
        assert inside, (variant.givens, key.id, key.answer, printed)
        numbers.remove(inside[0])


@pytest.mark.parametrize("name", WITH_DATA)
def test_the_python_that_is_shown_lands_in_the_windows(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for variant, problem in problems(name):
        exec(code_for(problem, "Python", tmp_path), {})
        assert_lands_in_windows(variant, capsys.readouterr().out)


def test_the_r_that_is_shown_lands_in_the_windows(tmp_path):
    if not (rscript := shutil.which("Rscript")):
        pytest.skip("R is not installed")
    every = [pair for name in WITH_DATA for pair in problems(name)]
    script = ['if (!requireNamespace("glmnet", quietly = TRUE)) quit(status = 77)']
    for _, problem in every:
        script += ["rm(list = ls()); cat('NEXT')", code_for(problem, "R", tmp_path)]
    (tmp_path / "all.R").write_text("\n".join(script), encoding="utf-8")
    done = subprocess.run([rscript, "all.R"], cwd=tmp_path, capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("R's glmnet is not installed")
    assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
    for (variant, _), printed in zip(every, done.stdout.split("NEXT")[1:], strict=True):
        assert_lands_in_windows(variant, printed)


def read(variant):
    content = data_csv(exercise(variant.exercise).definition, variant).decode()
    return content.split("\n")[0], np.loadtxt(io.StringIO(content), delimiter=",", skiprows=1)


@pytest.mark.parametrize("n", [5, 30, 200])
def test_a_file_has_n_standardized_rows_with_the_correlations_of_the_sheet(n):
    givens = exercise("stepwise.forced").examples[0].givens | {"n": n}
    header, rows = read(variants("stepwise.forced", **givens)[0])
    assert (header, len(rows)) == ("x1,x2,z,y", n)
    np.testing.assert_allclose(rows.mean(axis=0), 0, atol=1e-11)
    expected = matrix([0.99], [0.7, 0.65], [0.8, 0.795, 0.6])
    np.testing.assert_allclose(np.cov(rows.T), expected, atol=1e-11)


def test_two_versions_share_their_predictors_and_the_lasso_scales_by_n():
    (variant,) = variants("lasso.switch", **exercise("lasso.switch").examples[0].givens)
    header, rows = read(variant)
    products = rows.T @ rows / len(rows)
    assert header == "x1,x2,y,y_new"
    np.testing.assert_allclose(np.diag(products), 1)
    np.testing.assert_allclose(products[:2, 2:], [[0.8, 0.793], [0.793, 0.8]])
    assert products[2, 3] > 0.99


def test_too_many_rows_are_refused(course):
    problem = '[[problem]]\nexercise = "lasso.convention"\ndata = true\n'
    givens = "set = { n = 20000, loss = 3, penalty = 0.9, scale = 2.5, c1 = 0.80 }"
    with pytest.raises(ExgenError, match="from 3 to 10,000 rows, not 20,000"):
        course.build(problem + givens)


def test_each_student_gets_their_own_file_and_keeps_it(course):
    problems = '[[problem]]\nexercise = "lasso.solve"\n' * 2 + "data = true\n"

    def files(students):
        course.build(problems, students, to="html")
        return {path.name: path.read_bytes() for path in (course.out / "handouts").glob("*.csv")}

    before = files(["s1", "s2"])
    assert sorted(before) == ["s1-data2.csv", "s2-data2.csv"]
    assert len(set(before.values())) == 2
    assert "s1-data2.csv" in (course.out / "handouts" / "s1.html").read_text(encoding="utf-8")
    assert before.items() < files(["s0", "s2", "s1"]).items()
