"""Answers from least-squares fits to a data set. No exercise's formula is used."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Answers = dict[str, Any]


def _data(n: int, *rows: list[float]) -> Array:
    """Standardized variables with these correlations, given as the rows below the diagonal."""
    correlations = np.eye(len(rows) + 1)
    for i, row in enumerate(rows, start=1):
        correlations[i, :i] = row
    # Cosines at these frequencies are centred and orthogonal.
    waves = np.cos(np.pi * np.outer(np.arange(1, len(rows) + 2), np.arange(n) + 0.5) / n)
    variables: Array = np.linalg.cholesky(correlations) @ waves * np.sqrt(2 * (n - 1) / n)
    return variables


def _residual(y: Array, *predictors: Array) -> Array:
    design = np.column_stack([np.ones(len(y)), *predictors])
    residual: Array = y - design @ np.linalg.lstsq(design, y)[0]
    return residual


def _entry(y: Array, candidate: Array, *kept: Array) -> float:
    before, after = (np.sum(_residual(y, *model) ** 2) for model in (kept, (candidate, *kept)))
    return float((before - after) / (after / (len(y) - len(kept) - 2)))


def _contest(x1: Array, x2: Array, y: Array, *kept: Array) -> Answers:
    f1, f2 = _entry(y, x1, *kept), _entry(y, x2, *kept)
    return {"f1": f1, "f2": f2, "first": "x1" if f1 > f2 else "x2"}


def first_step(n: int, r12: float, r1: float, r2: float) -> Answers:
    return _contest(*_data(n, [r12], [r1, r2]))


def reversal(n: int, r12: float, r1: float, r2: float, r1_new: float, r2_new: float) -> Answers:
    new = first_step(n, r12, r1_new, r2_new)
    return first_step(n, r12, r1, r2) | {f"{part}_new": value for part, value in new.items()}


def fit_difference(n: int, r12: float, r1: float, r2: float) -> Answers:
    x1, x2, y = _data(n, [r12], [r1, r2])
    difference = _residual(y, x1) - _residual(y, x2)
    return {"variance": difference.var(ddof=1), "rms": np.sqrt(np.mean(difference**2))}


def forced(n: int, r12: float, r1: float, r2: float, r1z: float, r2z: float, ryz: float) -> Answers:
    x1, x2, z, y = _data(n, [r12], [r1z, r2z], [r1, r2, ryz])
    *candidates, response = (_residual(variable, z) for variable in (x1, x2, y))
    p1, p2 = (np.corrcoef(candidate, response)[0, 1] for candidate in candidates)
    return {"p1": p1, "p2": p2} | _contest(x1, x2, y, z)


def _second_step(n: int, r12: float, r1: float, r2: float) -> Answers:
    x1, x2, y = _data(n, [r12], [r1, r2])
    answers = _contest(x1, x2, y)
    leader, other = (x1, x2) if answers["first"] == "x1" else (x2, x1)
    return answers | {"f_partial": _entry(y, other, leader)}


def threshold(n: int, r12: float, r1: float, r2: float, f_enter: float) -> Answers:
    answers = _second_step(n, r12, r1, r2)
    bar = f_enter + 1e-9  # a tie does not enter, whichever way float error falls
    if max(answers["f1"], answers["f2"]) < bar:
        return answers | {"final": "none"}
    return answers | {"final": "both" if answers["f_partial"] > bar else answers["first"]}


def interpret(n: int, r12: float, r1: float, r2: float, r1_new: float, r2_new: float) -> Answers:
    x1, x2, y = _data(n, [r12], [r1, r2])
    old, new = _second_step(n, r12, r1, r2), first_step(n, r12, r1_new, r2_new)
    gap = fit_difference(n, r12, r1, r2)
    truths = {
        "sign_matters": _contest(-x1, x2, y)["first"] != old["first"],
        "larger_sample_reorders": first_step(10 * n, r12, r1, r2)["first"] != old["first"],
        "opposite_moves": (new["f1"] - old["f1"]) * (new["f2"] - old["f2"]) < -1e-9,
        "each_explains_half": max(_residual(y, x).var(ddof=1) for x in (x1, x2)) < 0.5,
        "second_f_unchanged": np.isclose(old["f_partial"], min(old["f1"], old["f2"])),
        "second_f_large": old["f_partial"] > 0.5,
        "fits_close": gap["rms"] < 0.15,
    }
    return {"claims": {claim: bool(true) for claim, true in truths.items()}}
