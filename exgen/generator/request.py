"""What an instructor asks of an exercise's givens, as grids."""

from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

from exgen.authoring.exercise import Exercise
from exgen.authoring.grid import Grid
from exgen.errors import ExgenError, located, unknown
from exgen.generator.space import Space


def narrow(exercise: Exercise, settings: Mapping[str, Any]) -> Space:
    """A setting is a number, a list of them, or a table with `from`, `to` and perhaps `step`."""
    grids = {}
    for name, setting in exercise.itemized(settings).items():
        if name not in exercise.grids:
            raise ExgenError(unknown(f"given of {exercise.name}", name, exercise.grids))
        with located(f"set {name}"):
            grids[name] = _grid(setting, exercise.grids[name])
    return Space(exercise, grids)


def _grid(setting: Any, default: Grid) -> Grid:
    if isinstance(setting, Mapping):
        for key in setting:
            if key not in ("from", "to", "step"):
                raise ExgenError(unknown("key", key, ("from", "to", "step")))
        if "from" not in setting or "to" not in setting:
            raise ExgenError("a range needs both 'from' and 'to'.")
        bounds = (setting["from"], setting["to"], setting.get("step", default.step))
        return Grid.spanning(*map(_number, bounds))
    values = setting if isinstance(setting, list | tuple) and setting else [setting]
    return Grid.listing(*map(_number, values))


def _number(value: Any) -> Decimal:
    try:
        return Decimal(str(value).replace("−", "-"))
    except InvalidOperation:
        raise ExgenError(f"'{value}' is not a number. Write it like 0.85 or -2.") from None
