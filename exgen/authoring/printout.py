"""Tables with row and column headings: two-way tables, and output like a program's."""

import inspect
from collections.abc import Mapping, Sequence
from decimal import Decimal

from exgen.authoring.wording import Wording
from exgen.authoring.working import intact
from exgen.errors import ExgenError
from exgen.formulas.tree import Condition, Formula
from exgen.model.definition import GAP
from exgen.model.slot_format import SlotFormat

Cell = Formula | str | int | float | Decimal | None
Rows = Mapping[str, Sequence[Cell]]
Columns = Sequence[str] | Mapping[str, str]


class Printouts(Wording):
    """Each table is lowered to Markdown, so every format sets it as it sets any other."""

    def two_way(
        self, columns: Columns, rows: Rows, *, corner: str = "", when: Condition = True
    ) -> str:
        """Add a table to the statement. `columns` is the headings, or maps each to a format.

        A cell is a given, a step, a text or None. A step that is asked for shows as a gap.
        Returns the table with its gaps filled, for `explain`.
        """
        return self._stated(self._table(corner, columns, rows, verbatim=False), when)

    def output(
        self,
        columns: Columns,
        rows: Rows,
        *,
        before: str = "",
        after: str = "",
        when: Condition = True,
    ) -> str:
        """Like `two_way`, as a program prints it: headings and the lines around are verbatim."""
        above, below = (
            lines and f"~~~\n{inspect.cleandoc(intact(lines))}\n~~~" for lines in (before, after)
        )
        table = self._table("", columns, rows, verbatim=True)
        return self._stated("\n\n".join(filter(None, [above, table, below])), when)

    def _stated(self, text: str, when: Condition) -> str:
        self.question(text, when=when)
        return GAP.sub(r"{{\1}}", text)

    def _table(self, corner: str, columns: Columns, rows: Rows, *, verbatim: bool) -> str:
        if isinstance(columns, str) or not (columns and rows and isinstance(rows, Mapping)):
            raise ExgenError(
                'give the column headings, then the rows by heading: ["Yes", "No"], '
                '{"Treated": [a, b], "Control": [c, d]}.'
            )
        formats = list(columns.values()) if isinstance(columns, Mapping) else [""] * len(columns)
        for written in filter(None, formats):
            SlotFormat.of(intact(written))
        lines = [[_words(heading, verbatim) for heading in (corner, *columns)]]
        lines.append(["---", *["--:"] * len(columns)])
        for heading, cells in rows.items():
            if isinstance(cells, str) or not isinstance(cells, Sequence):
                raise ExgenError(f"give the cells of the row '{heading}' in a list.")
            if len(cells) != len(columns):
                raise ExgenError(
                    f"the row '{heading}' needs a cell for each of {len(columns)} columns, and "
                    f"has {len(cells)}. Write None for an empty cell."
                )
            shown = (_cell(*each, verbatim) for each in zip(cells, formats, strict=True))
            lines.append([_words(heading, verbatim), *shown])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(cell: Cell, written: str, verbatim: bool) -> str:
    if not isinstance(cell, Formula):
        return _words("" if cell is None else str(cell), verbatim)
    if cell.op == "number":
        return f"${cell.value:f}$"
    if cell.op != "name":
        raise ExgenError("a cell cannot hold a formula. Name it with ex.step() first.")
    return "{{?" + str(cell.value) + (written and f":{written}") + "}}"


def _words(text: str, verbatim: bool) -> str:
    text = " ".join(intact(text).split())
    if verbatim:
        return text and "`" + text.replace("|", r"\|") + "`"
    # A bar outside maths would end the cell.
    pieces = text.split("$")
    return "$".join(p if at % 2 else p.replace("|", r"\|") for at, p in enumerate(pieces))
