"""The ways in which students read printed tables, as other formulas for an exercise's steps."""

from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from itertools import product
from math import prod

from exgen.formulas.operators import floor, rounded
from exgen.formulas.tree import Data, Formula, as_condition, where
from exgen.model.definition import TABLE, Departure

Steps = Mapping[str, Formula]

_TEXT = "It comes from a printed table."
_MOST_MIXTURES = 64
_SHORT = Decimal("0.9999")  # takes a half to the entry nearer 0, as in 1.64 for 1.645
_ALL_ROWS = 30  # every table has each number of degrees of freedom up to here


def _areas(z: Formula) -> list[Formula]:
    nearest, inner, between = (
        Formula("table_area", at) for at in (rounded(z, 2), rounded(z * _SHORT, 2), z)
    )
    return [nearest, inner, between, rounded(between, 4)]


def _z_values(z: Formula) -> list[Formula]:
    """From a list of critical values, and from the table of areas read backwards."""
    between = Formula("table_z", *z.args)
    nearest = [rounded(between, 2), rounded(between * _SHORT, 2)]
    return [rounded(z, 3), rounded(z, 2), *nearest, rounded(between, 3), between]


def _critical_values(value: Formula) -> list[Formula]:
    """The first reading's window holds any table's row. Follow-through needs the others."""
    p, *dfs = value.args
    sparse = [Formula("table_row", df) for df in dfs]
    if len(dfs) == 2:
        sparse[0] = Formula("table_column", dfs[0])
    by_tens = (
        [where(df > _ALL_ROWS, 10 * tens(df / 10), tens(df)) for df in dfs]
        for tens in (floor, lambda x: rounded(x, 0))
    )
    entries = [Formula(value.op, p, *rows) for rows in (sparse, map(floor, dfs), *by_tens)]
    printed = [rounded(entry, places) for entry in entries for places in (3, 2)]
    return [*printed, rounded(printed[0], 2)]


_READINGS: dict[str, Callable[[Formula], list[Formula]]] = {
    "normal_cdf": lambda area: _areas(*area.args),
    "normal_upper": lambda area: [1 - below for below in _areas(*area.args)],
    "normal_quantile": _z_values,
    **dict.fromkeys(("t_quantile", "chi2_quantile", "f_quantile"), _critical_values),
}


def _habit(node: Formula) -> Data:
    """A student reads all areas alike, but may know one critical value as 1.645, one as 0.84."""
    return node.as_data() if node.op.endswith("_quantile") else ("area",)


def _look_ups(formula: Formula) -> Iterator[Formula]:
    if formula.op != "printed":
        if formula.op in _READINGS:
            yield formula
        for argument in formula.args:
            yield from _look_ups(argument)


def _read(node: Formula, picks: Mapping[Data, int]) -> Formula:
    """The formula with the picked reading of each look-up. Reading 0 is software's."""
    if not node.args:
        return node
    own = Formula(node.op, *(_read(arg, picks) for arg in node.args), value=node.value)
    return [own, *_READINGS[own.op](own)][picks[_habit(node)]] if own.op in _READINGS else own


def readings(steps: Steps, *, mixed: bool = True) -> Iterator[dict[str, Formula]]:
    """The steps that look something up, once for each way to read the tables."""
    found = {name: own for name, step in steps.items() if (own := list(_look_ups(step)))}
    counts = {_habit(n): 1 + len(_READINGS[n.op](n)) for own in found.values() for n in own}
    if mixed and prod(counts.values()) <= _MOST_MIXTURES:
        ways = list(product(*map(range, counts.values())))
    else:
        alike = range(max(counts.values(), default=0))
        ways = [tuple(at % count for count in counts.values()) for at in alike]
    for way in ways[1:]:
        picks = dict(zip(counts, way, strict=True))
        yield {
            name: _read(steps[name], picks)
            for name, own in found.items()
            if any(picks[_habit(node)] for node in own)
        }


def table_methods(steps: Steps) -> list[Departure]:
    return [Departure(TABLE, own, _TEXT, as_condition(True)) for own in readings(steps)]
