"""What an instructor asks of an exercise's givens, as grids."""

from collections.abc import Mapping
from typing import Any

from exgen.authoring.exercise import Exercise
from exgen.authoring.grid import Grid
from exgen.errors import ExgenError, check_known, located
from exgen.formulas.tree import as_decimal
from exgen.generator.space import Space


def narrow(exercise: Exercise, settings: Mapping[str, Any]) -> Space:
    """A setting is a number, a list of them, or a table with `from`, `to` and perhaps `step`."""
    grids = {}
    for name, setting in exercise.itemized(settings).items():
        check_known(f"given of {exercise.name}", exercise.grids, name)
        with located(f"set {name}"):
            grids[name] = _grid(setting, exercise.grids[name])
    return Space(exercise, grids)


def _grid(setting: Any, default: Grid) -> Grid:
    if isinstance(setting, Mapping):
        check_known("key", ("from", "to", "step"), *setting)
        if "from" not in setting or "to" not in setting:
            raise ExgenError("a range needs both 'from' and 'to'.")
        bounds = (setting["from"], setting["to"], setting.get("step", default.step))
        return Grid.spanning(*map(as_decimal, bounds))
    values = setting if isinstance(setting, list | tuple) and setting else [setting]
    return Grid.listing(*map(as_decimal, values))
