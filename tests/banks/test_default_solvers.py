"""With a data file, a lasso solver called with its defaults earns full marks."""

import io
import shutil
import subprocess
from decimal import Decimal
from functools import cache

import numpy as np
import pytest
from sklearn.linear_model import Lasso

from exgen.authoring.working import offering_software
from exgen.generator.correlated_data import data_csv
from exgen.model.variant import Draw
from exgen.solver.keys import solve
from exgen.tools.catalogue import sample
from tests.course import exercise, marks, outcomes, variants

COUNT = 15
# Each exercise's cases that ask for a lasso fit, and how many predictors that fit is offered.
ASKED = {
    "lasso.solve": (["x1", "x2", "both"], 2),
    "lasso.two_active": (["symmetric", "asymmetric"], 2),
    "lasso.third_predictor": (["holds", "fails"], 2),
    "lasso.switch": (["switches", "stays"], 2),
    "lasso.one_active": (["holds", "fails"], 1),
}
GLMNET = """suppressMessages(library(glmnet))
fits <- read.table(file("stdin"))
for (own in split(fits, fits[[1]])) {
  X <- as.matrix(own[-(1:3)])
  cat(glmnet(if (ncol(X) > 1) X else cbind(X, 0), own[[3]], lambda = own[1, 2])$beta[, 1], "\\n")
}"""


def with_data(name):
    return offering_software(exercise(name))


@cache
def drawn(name):
    return [v for case in ASKED[name][0] for v in sample(with_data(name), case, {}, "s", COUNT, id)]


def columns(variant):
    content = data_csv(exercise(variant.exercise).definition, variant)
    table = np.genfromtxt(io.BytesIO(content), delimiter=",", names=True)
    names = table.dtype.names
    x = np.column_stack([table[name] for name in names if name.startswith("x")])
    return x, [table[name] for name in names if name.startswith("y")]


def scikit_learn(problems):
    return [Lasso(alpha=lam).fit(x, y).coef_ for x, y, lam in problems]


def glmnet(problems):
    check = ["Rscript", "-e", "find.package('glmnet')"]
    if not shutil.which("Rscript") or subprocess.run(check, capture_output=True).returncode:
        pytest.skip("needs R with glmnet")
    lines = "".join(
        " ".join(map(str, [number, lam, response, *row])) + "\n"
        for number, (x, y, lam) in enumerate(problems)
        for row, response in zip(x, y, strict=True)
    )
    run = subprocess.run(
        ["Rscript", "-e", GLMNET], input=lines, text=True, capture_output=True, check=True
    )
    return [np.array(line.split(), dtype=float) for line in run.stdout.splitlines()]


def answers(variant, fits):
    """What a student reads off the fits, by part."""
    (x, ys), lam = columns(variant), float(variant.givens["lam"])
    fits = [np.pad(b, (0, x.shape[1] - len(b))) for b in fits]
    left = [x.T @ (y - x @ b) / len(y) for y, b in zip(ys, fits, strict=True)]
    active = [["none", "x1", "x2", "both"][(b[0] != 0) + 2 * (b[1] != 0)] for b in fits]
    found = {"b1": fits[0][0], "b2": fits[0][1], "resid2": left[0][1], "resid3": left[0][-1]}
    found |= {"active": active[0], "signs": "valid" if min(fits[0]) > 0 else "invalid"}
    found["kkt"] = "holds" if abs(left[0][-1]) <= lam else "fails"
    for tag, b, g in zip(("", "_new"), fits, left, strict=False):
        lead = np.abs(b).argmax()
        found |= {f"selected{tag}": f"x{lead + 1}", f"b{tag}": b[lead], f"resid{tag}": g[1 - lead]}
    found["rms"] = np.sqrt(np.mean((x @ (fits[0] - fits[-1])) ** 2))
    return {k.id: found[k.id] if k.options else f"{found[k.id]:.4f}" for k in variant.keys}


def losing_marks(solver, found):
    offered = ASKED[found[0].exercise][1]
    data = [(*columns(variant), float(variant.givens["lam"])) for variant in found]
    fits = iter(solver([(x[:, :offered], y, lam) for x, ys, lam in data for y in ys]))
    return [
        variant.givens
        for variant, (_, ys, _) in zip(found, data, strict=True)
        if set(outcomes(variant, **answers(variant, [next(fits) for _ in ys]))) != {"correct"}
    ]


@pytest.mark.parametrize("solver", [glmnet, scikit_learn])
@pytest.mark.parametrize("name", ASKED)
def test_a_default_call_earns_full_marks(name, solver):
    assert len(drawn(name)) == COUNT * len(ASKED[name][0])
    assert losing_marks(solver, drawn(name)) == []


def test_only_a_sheet_with_data_is_marked_more_widely(course):
    problem = '[[problem]]\nexercise = "lasso.two_active"\n'
    problem += "set = { rho = 0.90, c1 = 0.80, c2 = 0.80, lam = 0.20 }\n"
    built = course.build(f"{problem}{problem}data = true\n", top="pool = 1")
    plain, offered = built.manifest.sheets[0].variants
    assert outcomes(plain, b1="0.3171") == ["wrong"]
    assert outcomes(offered, b1="0.3171") == ["correct"]
    assert outcomes(offered, b1="0.3175") == ["wrong"]


def test_the_equations_of_a_failing_sign_are_marked_as_narrowly_as_ever():
    found = sample(with_data("lasso.two_active"), "sign_fails", {}, "s", 20, id)
    assert {key.methods for variant in found for key in variant.keys} == {()}


def test_a_named_mistake_near_an_issued_key_still_earns_nothing():
    (issued,) = variants("lasso.two_active", rho="0.99", c1="0.22", c2="0.22", lam="0.20")
    (variant,) = solve(with_data("lasso.two_active"), [Draw.of(issued)])
    assert variant.keys[0].mistakes == issued.keys[0].mistakes
    assert marks(variant, b1="0.0200")["b1"].mistakes == ("fitted_alone",)
    assert Decimal(variant.keys[0].methods[0].high) == Decimal("0.0199")


def test_an_issued_variant_on_which_glmnet_stalls_earns_full_marks():
    givens = {"c1": "0.506", "c2": "0.508", "c1_new": "0.511", "c2_new": "0.502"}
    issued = variants("lasso.switch", rho="0.995", lam="0.14", **givens)
    assert losing_marks(glmnet, issued)
    assert not losing_marks(glmnet, solve(with_data("lasso.switch"), list(map(Draw.of, issued))))
