"""What the built-in figures draw and say, against fits to real data."""

import numpy as np
import pytest

from exgen.exporters.markup.plain import to_plain
from exgen.model.plot import COLOURS
from tests.banks.oracles import ORACLES, columns, lasso, matrix, solve
from tests.course import exercise, variants
from tests.figures import figure_of, in_data_units, words

SAID = {"none": "neither", "x1": "only x₁", "x2": "only x₂", "both": "both"}


def drawn(name, **givens):
    for case in [None] if givens else exercise(name).case_list or [None]:
        for variant in variants(name, case, count=4, **givens):
            numbers = {given: float(value) for given, value in variant.givens.items()}
            yield variant, numbers, figure_of(exercise(name), variant)


@pytest.mark.parametrize(
    ("name", "givens"),
    [
        ("lasso.one_active", {}),
        ("lasso.two_active", {}),
        ("lasso.solve", {}),
        ("lasso.entry_point", {"rho": "-0.7"}),
    ],
)
def test_the_path_is_the_one_that_a_solver_follows(name, givens):
    for _, g, figure in drawn(name, **givens):
        *x, y = columns(matrix([g["rho"]], [g["c1"], g["c2"]]))
        paths = [
            in_data_units(figure, next(s.points for s in figure.shapes if s.colour == COLOURS[c]))
            for c in ("blue", "orange")
        ]
        for lam in np.linspace(0.002, paths[0][-1, 0], 12):
            heights = [np.interp(lam, *path.T) for path in paths]
            np.testing.assert_allclose(heights, lasso(x, y, lam), atol=1e-5)
        if "lam" in g:
            assert f", {SAID[solve(**g)['active']]} " in to_plain(figure.description)
            guides = [s.points for s in figure.shapes if s.colour == COLOURS["grey"]]
            np.testing.assert_allclose(in_data_units(figure, guides[1])[:, 0], g["lam"])


@pytest.mark.parametrize("givens", [{}, {"c1": "-0.700"}, {"rho": "-0.98"}])
def test_each_region_of_the_plane_has_the_active_set_of_its_legend(givens):
    regions = {"x₁ alone": "x1", "x₂ alone": "x2", "both active": "both"}
    for variant, g, figure in drawn("lasso.switch", **givens):
        legend = [regions[text] for text in words(figure) if text in regions]
        areas = [shape for shape in figure.shapes if shape.kind == "area"]
        assert len(areas) > len(legend) > 0
        samples = areas[-len(legend) :]
        meaning = {sample.colour: active for sample, active in zip(samples, legend, strict=True)}
        for area in areas[: -len(legend)]:
            corners = in_data_units(figure, area.points)
            for c1, c2 in 0.9 * corners + 0.1 * corners.mean(axis=0):
                # Far from the diagonal no standardized response fits, so halve everything.
                assert (
                    solve(g["rho"], c1 / 2, c2 / 2, g["lam"] / 2)["active"] == meaning[area.colour]
                )
        marked = [next(s.points[0] for s in figure.shapes if s.kind == k) for k in ("dot", "ring")]
        expected = [[g["c1"], g["c2"]], [g["c1_new"], g["c2_new"]]]
        np.testing.assert_allclose(in_data_units(figure, marked), expected)
        assert ("carries" in to_plain(figure.description)) == (variant.case == "switches")


@pytest.mark.parametrize("name", ["first_step", "reversal", "forced", "threshold"])
def test_bars_are_labelled_with_the_keys(name):
    for variant, g, figure in drawn(f"stepwise.{name}"):
        keys = [key.answer for key in variant.keys if key.low and key.id.startswith("f")]
        labels = [text for text in words(figure) if text[-3:-2] == "."]
        assert sorted(labels[-len(keys) :]) == sorted(keys)
        if name != "threshold":
            fitted = ORACLES[variant.exercise](**g)
            winner = {"x1": "x₁", "x2": "x₂"}[fitted.get("first_new", fitted["first"])]
            assert to_plain(figure.description).endswith(f"{winner} has the larger F.")
