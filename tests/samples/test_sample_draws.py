"""The data follow the stated model, and are the same everywhere."""

import io
import zlib

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from exgen import Exercise, exp, where
from exgen.samples.noise import QUANTILES, unrounded
from exgen.samples.written import sample_csv
from exgen.tools.catalogue import sample


def csv_of(ex, d, **givens):
    d.attach()
    (variant,) = sample(ex, None, {"d_seed": 7} | givens, "tests", 1, print)
    return sample_csv(ex.definition, variant, ex.definition.samples["d"])


@pytest.fixture(scope="module")
def file():
    ex = Exercise("laws", "Laws")
    d = ex.sample("d", ex.given("n", "n", 10, 20))
    x = d.column("normal", "x", d.normal(70, 7.5), places=3)
    d.column("uniform", "x", d.uniform(-2, 6), places=4)
    d.column("exponential", "x", d.exponential(3), places=4)
    d.column("right", "x", d.skewed(50, 10, 1), places=3)
    d.column("left", "x", d.skewed(50, 10, -2), places=3)
    d.column("lognormal", "x", exp(d.normal(1, 0.5)), places=4)
    d.column("held", "x", d.normal(), places=1, least=0, most=1.5)
    d.column("outliers", "x", where(d.row <= 2, 100, 0), places=0)
    d.column("half", "x", x / 2, places=3)
    d.binary("event", "x", log_odds=(x - 70) / 5)
    d.groups("runs", ["A", "B", "C"])
    d.groups("mixed", ["A", "B", "C"], chances=[1, 0, 3])
    return csv_of(ex, d, n=10_000)


@pytest.fixture(scope="module")
def table(file):
    return pd.read_csv(io.BytesIO(file))


@pytest.mark.parametrize(
    ("column", "law"),
    [
        ("normal", stats.norm(70, 7.5)),
        ("uniform", stats.uniform(-2, 8)),
        ("exponential", stats.expon(0, 3)),
        ("right", stats.pearson3(1, 50, 10)),
        ("left", stats.pearson3(-2, 50, 10)),
        ("lognormal", stats.lognorm(0.5, 0, np.e)),
    ],
)
def test_a_column_has_its_law(table, column, law):
    assert stats.kstest(table[column], law.cdf).statistic < (0.03 if column == "left" else 0.016)


def test_noise_is_independent_between_columns_and_rows(table):
    noise = table[["normal", "uniform", "exponential", "right", "left"]]
    both = pd.concat([noise, noise.shift()], axis=1).corr().to_numpy()
    assert np.abs(both - np.eye(10)).max() < 0.04


def test_groups_bounds_and_events_are_as_stated(table):
    assert table.runs.is_monotonic_increasing
    assert table.runs.value_counts().sort_index().tolist() == [3333, 3333, 3334]
    shares = table.mixed.value_counts(normalize=True).to_dict()
    assert shares == pytest.approx({"A": 0.25, "C": 0.75}, abs=0.015)
    assert (table.held.min(), table.held.max()) == (0, 1.5)
    assert table.outliers[:3].tolist() == [100, 100, 0]
    high = table[table.normal > 75]
    expected = (1 / (1 + np.exp((70 - high.normal) / 5))).mean()
    assert high.event.mean() == pytest.approx(expected, abs=0.02)


def test_a_column_is_worked_from_written_values_and_a_tie_rounds_away_from_zero(table):
    units = (table.normal * 1000).round()
    assert ((table.half * 1000).round() == (units + 1) // 2).all()


def test_the_bytes_never_change(file):
    """Every issued sample rests on these streams."""
    assert zlib.crc32(file) == 1906781362


@pytest.mark.parametrize("law", QUANTILES)
def test_no_noise_is_near_enough_a_tie_for_a_library_to_matter(law):
    units = unrounded(law)
    assert (np.abs(units % 1 - 0.5) > 100 * np.spacing(np.abs(units))).all()
