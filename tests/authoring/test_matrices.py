"""Matrices against numpy, and their windows against students who work by hand."""
# ruff: noqa: N806

import re
from fractions import Fraction

import numpy as np
import pytest

import exgen
from exgen import Exercise, Matrix, identity
from exgen.authoring.bank import load
from exgen.authoring.working import gathered
from exgen.exporters.compose import ProblemComposer
from exgen.exporters.document import Text
from exgen.exporters.markup.plain import to_plain
from exgen.exporters.web.flow import to_blocks
from exgen.formulas.exact import evaluate
from exgen.tools.catalogue import sample
from tests.course import outcomes, read_csv

OPENING = """from exgen import Exercise, Matrix, identity
ex = Exercise("system", "A system")
A = ex.given_matrix("A", "A", 2, 1, 4, shape="symmetric", diagonal=(5, 9))
b = ex.given_vector("b", "b", 2, 10, 40)
x = ex.solve("x", "x", A, b)
"""
ASKED = """
ex.question("$A = {{A}}$ and {{b:.1f}}")
for entry in x:
    ex.number(entry, "Find it.", places=3)
ex.explain("", x)
"""


@pytest.fixture
def written(tmp_path):
    def write(source=""):
        (tmp_path / "system.py").write_text(OPENING + source + ASKED, encoding="utf-8")
        return tmp_path / "system.py"

    return write


def drawn(exercise, count=1, **givens):
    return sample(exercise, None, givens, "tests", count, lambda note: None)


@pytest.mark.parametrize("size", [2, 3, 4])
def test_the_algebra_agrees_with_numpy(size):
    ex, chance = Exercise("algebra", "Algebra"), np.random.default_rng(size)
    X = ex.given_matrix("X", "X", (5, size), -9, 9)
    U = ex.given_matrix("U", "U", size, 1, 9, shape="upper")
    y, k = ex.given_vector("y", "y", 5, -9, 9), ex.given("k", "k", 1, 9)
    S = ex.matrix("S", "S", X.T @ X + k * identity(size))
    M = ex.matrix("M", "M", -S / 2 - U * 3)
    results = [
        Matrix([ex.determinant("d", "d", M), M.trace()]),
        ex.inverse("V", "V", M),
        ex.inverse("W", "W", U),
        ex.solve("x", "x", M, X.T @ y),
        ex.cholesky("L", "L", S),
    ]
    for _ in range(3):
        known = {name: Fraction(int(chance.choice(g.units))) for name, g in ex.grids.items()}
        X, U, y, k = (np.array(gathered(ex, known)[name], dtype=float) for name in "XUyk")
        S = X.T @ X + k * np.eye(size)
        M, la = -S / 2 - 3 * U, np.linalg
        expected = [[la.det(M), M.trace()], la.inv(M), la.inv(U), la.solve(M, X.T @ y)]
        for result, right in zip(results, [*expected, la.cholesky(S)], strict=True):
            values = [float(evaluate(entry, ex.definition.steps, known)) for entry in result]
            assert values == pytest.approx(np.ravel(right))
        for name, routes in ex.definition.routes.items():
            ways = [ex.definition.steps[name], *routes] if size < 4 else []
            assert len({evaluate(way, ex.definition.steps, known) for way in ways}) <= 1


def gauss_jordan(left, right, pivoting):
    """Every result is rounded to six places, as the sheet allows."""
    rows = np.hstack([left, right]).astype(float)
    for k in range(len(rows)):
        if pivoting or abs(rows[k, k]) < 1e-4:
            best = k + np.abs(rows[k:, k]).argmax()
            rows[[k, best]] = rows[[best, k]]
        rows[k] = (rows[k] / rows[k, k]).round(6)
        for i in set(range(len(rows))) - {k}:
            rows[i] = (rows[i] - (rows[i, k] * rows[k]).round(6)).round(6)
    return rows[:, len(rows) :]


@pytest.mark.parametrize("size", [2, 3, 4])
def test_work_by_hand_lands_in_narrow_windows(size):
    ex = Exercise("by_hand", "By hand")
    A = ex.given_matrix("A", "A", size, "-9.0", "9.0", "0.1")
    b = ex.given_vector("b", "b", size, -20, 20)
    x, V = ex.solve("x", "x", A, b), ex.inverse("V", "V", A)
    ex.question("{{A}} {{b}}")
    for entry in (*x, *V.rows[0]):
        ex.number(entry, "Find it.", places=3)
    widths = []
    for variant in drawn(ex, 60):
        A, b = (np.array(gathered(ex, variant.givens)[name], dtype=float) for name in "Ab")
        V = np.linalg.inv(A).round(6)
        attempts = [[*V @ b, *V[0]]]
        for pivoting in (False, True):
            both = gauss_jordan(A, np.column_stack([b, np.eye(size)]), pivoting)
            attempts.append([*both[:, 0], *both[0, 1:]])
        for key, *answers in zip(variant.keys, *attempts, strict=True):
            assert all(float(key.low) <= round(a, 3) <= float(key.high) for a in answers)
            widths.append(1000 * (float(key.high) - float(key.low)))
    assert np.median(widths) < 4.1


def test_the_working_prints_matrices_and_says_what_is_exact(written):
    exercise = load(written())
    (variant,) = drawn(exercise, A=[[5, 2], [2, 7]], b=[11, 30])
    problem = ProblemComposer.alone(exercise.definition).problem(variant)
    assert to_plain(*problem.statement) == "A = (5, 2; 2, 7) and (11.0; 30.0)"
    last = to_plain(problem.solution.working[-1])
    assert last.endswith("= (1/31) (7, −2; −2, 5) (11; 30) ≈ (0.54839; 4.12903)")


def test_a_wrong_matrix_is_diagnosed_and_a_wrong_unknown_is_carried(written):
    file = written('ex.mistake("apart", x, Matrix([b[0] / A[0, 0], x[1]]), "Solve together.")')
    (variant,) = drawn(load(file), A=[5, 2, 2, 7], b=[11, 30])
    variant.exercise = str(file)
    carried = f"{(30 - 2 * 2.2) / 7:.3f}"
    assert outcomes(variant, x_1="2.200", x_2=carried) == ["mistake", "carried"]


def test_an_unknown_is_carried_past_one_that_is_not_asked(tmp_path):
    source = OPENING.replace(", 2, ", ", 3, ") + ASKED.replace("in x:", "in (x[0], x[2]):")
    (tmp_path / "three.py").write_text(source, encoding="utf-8")
    (variant,) = drawn(load(tmp_path / "three.py"), A=[5, 2, 3, 2, 7, 1, 3, 1, 9], b=[31, 17, 23])
    variant.exercise = str(tmp_path / "three.py")
    _, last = np.linalg.solve([[7, 1], [1, 9]], [17 - 2 * 5.617, 23 - 3 * 5.617])
    assert outcomes(variant, x_1="5.617", x_3=f"{last:.3f}") == ["wrong", "carried"]


def test_an_assignment_sets_a_matrix_by_its_rows(written, tmp_path):
    problem = f"[[problem]]\nexercise = '{written()}'\nset = {{ A = [[5, 2], [2, 7]] }}"
    (tmp_path / "a.toml").write_text(f'title = "T"\nseed = "matrices"\ncopies = 2\n{problem}')
    exgen.build(tmp_path / "a.toml", out=tmp_path / "out", to=["html"])
    givens = {row["givens"].partition(" b_1")[0] for row in read_csv(tmp_path / "out/key.csv")}
    assert givens == {"A_11=5 A_12=2 A_22=7"}


def test_a_narrow_screen_keeps_each_matrix_with_its_name():
    html = to_blocks(Text(r"$$A = 1 = 2, \quad b = 3$$", {}))
    lines = [re.sub("<[^>]*>", "", line) for line in html.split("</math>")[:-1]]
    assert lines == ["A=1", "=2,", "b=3"]


def test_a_setting_must_keep_the_shape(written):
    with pytest.raises(exgen.ExgenError, match="the shape of A needs 2 where it is given 3"):
        drawn(load(written()), A=[[5, 2], [3, 7]])


REFUSED = {
    "b @ A": "a 2 × 1 matrix cannot multiply a 2 × 2 one",
    "A * A": "write A @ B",
    "A + 1": "identity(n)",
    "A + b": "needs matrices of one size",
    "A ** -1": "ex.inverse()",
    "A[1, 2]": "from [0, 0] to [1, 1]",
    "A > 0": "Compare their entries",
    "Matrix([[1, 2], [3]])": "of the same length",
    'ex.step("s", "s", b.T @ b)': "Take one entry",
    'ex.number(x, "?", places=2)': "Take an entry",
    'ex.inverse("V", "V", A @ A)': "Name it with ex.matrix()",
    'ex.determinant("d", "d", identity(5))': "to 4 × 4, and this is 5 × 5",
    'ex.solve("y", "y", A, b.T)': "a column vector of 2",
    'ex.given_matrix("B", "B", (2, 3), 1, 9, shape="lower")': "must be square",
    'ex.given_matrix("B", "B", 2, 1, 9, shape="symetric")': "symmetric",
    'ex.explain("", A)': "only a matrix step has working",
    'ex.mistake("m", x, A, "No.")': "of the same size",
    'ex.question("{{x:.1f}}")': "the answer to a part",
}


@pytest.mark.parametrize("source", REFUSED)
def test_a_mistake_is_refused_at_its_line(written, source):
    with pytest.raises(exgen.ExgenError, match=f"line 6: .*{re.escape(REFUSED[source])}"):
        load(written(source))
