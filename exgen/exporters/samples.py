"""A sample in a question: its table, and the words that name its file."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from exgen.exporters.document import Figure, Text
from exgen.formulas.tree import named
from exgen.model.definition import Definition
from exgen.model.sample import SampleModel
from exgen.model.variant import Variant
from exgen.phrases import listed
from exgen.samples.written import cells, row_count

_ACROSS = 72  # characters that fit across a page, with the gaps between cells
_GAP = 3
_SHORT = 6  # rows that are not worth splitting


def conventions(definition: Definition) -> Iterator[str]:
    """Those on which an answer rests."""
    stated = {n: w for model in definition.samples.values() for n, w in model.conventions.items()}
    for part in definition.parts if stated else ():
        under = definition.reached(named(part.id), stop_at=definition.function_steps)
        yield from (f"**Quantiles.** {stated[name]}" for name in under if name in stated)


def with_samples(
    statement: Iterable[Text | Figure],
    definition: Definition,
    variant: Variant,
    shipped: SampleModel | None,
    file: str,
) -> Iterator[Text | Figure]:
    """The statement, with each sample where its slot stands alone."""
    places = {"{{" + model.checksum + "}}": model for model in definition.samples.values()}
    for block in statement:
        if not (isinstance(block, Text) and (model := places.get(block.source))):
            yield block
            continue
        if model.printed:
            yield _table(model, cells(definition, variant, model))
        if model is shipped:
            columns = listed(f"`{heading}`" for heading in model.columns)
            source = f"The file `{file}` has {{{{_rows}}}} rows, and the column"
            values = {"_code": variant.code, "_rows": str(row_count(definition, variant, model))}
            yield Text(f"{source}{'s' * (len(model.columns) > 1)} {columns}.", values)


def _table(model: SampleModel, columns: dict[str, list[str]]) -> Text:
    """Numbers are slots, so that variants of one shape share a source."""
    values: dict[str, str] = {}
    shown = []
    for at, (heading, texts) in enumerate(columns.items()):
        if model.columns[heading].labels:
            shown.append(tuple(text.replace("_", r"\_") for text in texts))
        else:
            names, slots = _slots(at, len(texts))
            values |= dict(zip(names, texts, strict=True))
            shown.append(slots)
    headings = [heading.replace("_", r"\_") for heading in columns]
    cell, size = max(len(text) for own in columns.values() for text in own) + _GAP, len(shown[0])
    if max(map(len, columns)) + size * cell <= _ACROSS:
        lines: list[Sequence[str]] = [["", *map(str, range(1, size + 1))], ["---", *["--:"] * size]]
        lines += [[heading, *own] for heading, own in zip(headings, shown, strict=True)]
    else:
        width = sum(max(map(len, (heading, *own))) + _GAP for heading, own in columns.items())
        aligns = ["---" if variable.labels else "--:" for variable in model.columns.values()]
        lines = _in_blocks(headings, aligns, list(zip(*shown, strict=True)), _ACROSS // width)
    return Text("\n".join(f"| {' | '.join(line)} |" for line in lines), values)


def _in_blocks(
    headings: list[str], aligns: list[str], rows: Sequence[Sequence[str]], most: int
) -> list[Sequence[str]]:
    """The rows run down, and go on in blocks to the right. An empty column parts two blocks."""
    height = max(-(-len(rows) // max(most, 1)), min(_SHORT, len(rows)))
    starts, gap = range(0, len(rows), height), len(headings) > 1
    padded = [*rows, *[[""] * len(headings)] * height]

    def line(blocks: Sequence[Sequence[str]], between: str = "") -> list[str]:
        return [cell for block in blocks for cell in (*[between] * gap, *block)][gap:]

    body = (line([padded[start + at] for start in starts]) for at in range(height))
    return [line([headings] * len(starts)), line([aligns] * len(starts), "---"), *body]


@lru_cache(maxsize=256)
def _slots(column: int, size: int) -> tuple[list[str], tuple[str, ...]]:
    names = [f"_{column}_{row}" for row in range(size)]
    return names, tuple("{{" + name + "}}" for name in names)
