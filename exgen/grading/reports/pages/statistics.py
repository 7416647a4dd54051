"""The report's statistics. Each is left out where there are too few students for it to hold."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

FEWEST_TO_CORRELATE = 20
FEWEST_IN_GROUP = 10
_Z = NormalDist().inv_cdf(0.975)
_FLAT = 1e-9  # a spread below this is the rounding of floats


class Estimate(NamedTuple):
    """With the ends of its 95% interval."""

    value: float
    low: float
    high: float


class GroupMean(NamedTuple):
    mean: float
    interval: Estimate | None = None
    gap: float = 0  # from the mean of everybody else
    p_value: float | None = None


def correlation(first: Sequence[float], second: Sequence[float]) -> Estimate | None:
    """Pearson's, with Fisher's interval."""
    if len(first) < FEWEST_TO_CORRELATE or min(np.ptp(first), np.ptp(second)) < _FLAT:
        return None
    r = float(np.corrcoef(first, second)[0, 1])
    shift = math.tanh(_Z / math.sqrt(len(first) - 3))
    return Estimate(r, (r - shift) / (1 - r * shift), (r + shift) / (1 + r * shift))


def group_means(groups: Sequence[Sequence[float]]) -> list[GroupMean]:
    """Each group's mean share, and a test of it against the rest.

    Variants are dealt out at random, so the test's variance is that of dealing them again.
    """
    everybody = np.concatenate(groups)
    total, overall = len(everybody), float(everybody.mean())
    spread = float(everybody.std(ddof=1)) if total > 1 else 0
    means = []
    for group in groups:
        size, mean = len(group), float(np.mean(group))
        found = GroupMean(mean)
        if size >= FEWEST_IN_GROUP and spread > _FLAT:
            margin = _Z * spread / math.sqrt(size)
            found = GroupMean(mean, Estimate(mean, max(mean - margin, 0), min(mean + margin, 1)))
            if (rest := total - size) >= FEWEST_IN_GROUP:
                gap = (mean - overall) * total / rest
                z = gap / (spread * math.sqrt(1 / size + 1 / rest))
                found = found._replace(gap=gap, p_value=math.erfc(abs(z) / math.sqrt(2)))
        means.append(found)
    return means
