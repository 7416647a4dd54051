"""One variant's data, written again from its definition with no code of the exercise."""

from exgen.errors import ExgenError
from exgen.formulas.batch import Batch, Column, Floats
from exgen.formulas.tree import Formula, named
from exgen.model.definition import Definition
from exgen.model.sample import SampleModel, samples_in
from exgen.model.variant import Variant
from exgen.samples.rows import Rows, checksum, row_counts


def row_count(definition: Definition, variant: Variant, model: SampleModel) -> int:
    return int(row_counts(model, _alone(definition, variant))[0])


def cells(definition: Definition, variant: Variant, model: SampleModel) -> dict[str, list[str]]:
    """Each column under its heading, as it is printed."""
    rows, found = _rows(definition, variant, model), {}
    for heading, variable in model.columns.items():
        column = rows.givens[f"{model.name}.{heading}"]
        labelled = variable.labels and [variable.labels[at] for at in column.units.tolist()]
        found[heading] = labelled or column.texts()
    return found


def sample_csv(definition: Definition, variant: Variant, model: SampleModel) -> bytes:
    """No heading or label needs quoting."""
    columns = cells(definition, variant, model)
    lines = [columns, *zip(*columns.values(), strict=True)]
    return ("\n".join(map(",".join, lines)) + "\n").encode()


def row_values(definition: Definition, variant: Variant, *formulas: Formula) -> list[Floats]:
    """Each formula's value in each row of the one sample that they use; a condition's is 1 or 0.

    Statistics have the values that the solution prints, which is close enough for a figure.
    """
    (name,) = set[str]().union(*map(samples_in, formulas))
    under = {n for f in formulas for n in definition.reached(f)} & {*definition.function_steps}
    rows = _rows(definition, variant, definition.samples[name], *under)
    return list(map(rows.values, formulas))


def _alone(definition: Definition, variant: Variant, *frozen: str) -> Batch:
    known = variant.givens | {name: variant.values[name] for name in frozen}
    return Batch(definition.steps, {name: Column.parse([text]) for name, text in known.items()})


def _rows(definition: Definition, variant: Variant, model: SampleModel, *frozen: str) -> Rows:
    rows = Rows(model, _alone(definition, variant, *frozen))
    columns = (rows.term(named(f"{model.name}.{name}"), rows.spans[0]) for name in model.columns)
    if checksum(model, *columns) != int(variant.values[model.checksum]):
        raise ExgenError(
            f"the data of variant {variant.code} do not come out as they were issued. Restore the "
            "manifest from a backup, or use the release of exgen that built it."
        )
    return rows
