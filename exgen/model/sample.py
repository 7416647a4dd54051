"""The model of a sample. With a variant's givens, it is all that is needed to write the data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from exgen.formulas.tree import Formula
from exgen.model.stored import Stored

MOST_ROWS, MOST_PRINTED = 10_000, 200


@dataclass(frozen=True, eq=False)
class Variable:
    """A column. One of groups holds the position of each row's label."""

    formula: Stored
    places: int
    least: Decimal | None
    most: Decimal | None
    labels: tuple[str, ...]


@dataclass(eq=False)
class SampleModel:
    """Formulas name a column of d as `d.x`, the row as `d.#`, and noise as `d.normal.1`."""

    name: str
    rows: Stored
    columns: dict[str, Variable] = field(default_factory=dict)
    printed: bool = False
    attached: bool = False
    code: dict[str, str] = field(default_factory=dict)  # by language, for the solution
    conventions: dict[str, str] = field(default_factory=dict)  # by the statistic that needs one
    # The columns of worked examples, in units of their last places. The seed -1 selects the first.
    stated: list[dict[str, list[int]]] = field(default_factory=list)

    @property
    def seed(self) -> str:
        """The given from which all the noise follows."""
        return f"{self.name}_seed"

    @property
    def checksum(self) -> str:
        """The step that stands for the data. A paragraph of its slot alone shows them."""
        return f"{self.name}_data"


def samples_in(formula: Formula) -> set[str]:
    """The samples for each of whose rows the formula has a value."""
    return {name.partition(".")[0] for name in formula.names() if "." in name}


def shipped_sample(samples: Mapping[str, SampleModel], asked: bool) -> SampleModel | None:
    """The one that is attached or, if an assignment says `data = true`, the first one printed."""
    attached = [model for model in samples.values() if model.attached]
    printed = [model for model in samples.values() if model.printed and asked]
    return next(iter(attached + printed), None)
