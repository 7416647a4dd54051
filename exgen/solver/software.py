"""Where a program that stops short of the exact solution lands, on a sheet that offers it."""

from exgen.authoring.exercise import Exercise
from exgen.formulas.batch import Batch
from exgen.formulas.honest_work import HonestWork
from exgen.formulas.intervals import Interval

SOFTWARE = "software"  # names its landing among a key's methods


class SoftwareWork(HonestWork):
    """Some steps are off by up to their stated error, and later ones are worked from them."""

    def __init__(self, exercise: Exercise, batch: Batch) -> None:
        definition = exercise.definition
        super().__init__(batch, definition.working_places, definition.precisions, {})
        self._errors = exercise.software_errors

    def step(self, name: str) -> Interval:
        if name not in self._errors:
            return super().step(name)
        value, error = map(self.batch.values, (self.batch.steps[name], self._errors[name]))
        found = Interval(value - error, value + error)
        return self._asked[name].kept(found) if name in self._asked else found
