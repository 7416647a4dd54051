"""Matrices as givens and steps. Each entry is an ordinary given or step, with its own window."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any, Literal

from exgen.authoring.working import Number, Working
from exgen.errors import ExgenError, check_known
from exgen.formulas import matrix as algebra
from exgen.formulas.matrix import ZERO, Matrix, dot, grouped, identity, minus, over
from exgen.formulas.notation import UNLESS_EXACT, written
from exgen.formulas.operators import sqrt
from exgen.formulas.tree import Formula, Operand, as_decimal
from exgen.model.definition import Definition

Shape = Literal["full", "symmetric", "lower", "upper", "diagonal"]
Passage = tuple[str, Sequence[Formula]]  # a text, and the steps whose working follows it

_MOST_SOLVED = 4
_DRAWN: dict[str, Callable[[int, int], bool]] = {
    "full": lambda i, j: True,
    "symmetric": lambda i, j: i <= j,
    "lower": lambda i, j: i >= j,
    "upper": lambda i, j: i <= j,
    "diagonal": lambda i, j: i == j,
}


class Matrices(Working):
    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        self.passages: dict[Matrix | Formula, list[Passage]] = {}
        self.derived: dict[tuple[Matrix, str], Matrix] = {}  # its determinant, adjugate and inverse

    def given_matrix(
        self,
        name: str,
        symbol: str,
        size: int | tuple[int, int],
        low: Number,
        high: Number,
        step: Number = 1,
        *,
        shape: Shape = "full",
        diagonal: tuple[Number, Number] | None = None,
    ) -> Matrix:
        """Givens called name_11, name_12, ... `diagonal` is the diagonal's own low and high."""
        sizes = size if isinstance(size, tuple) and len(size) == 2 else (size, size)
        if not all(isinstance(n, int) and 1 <= n <= algebra.MOST_ROWS for n in sizes):
            raise ExgenError(f"the size is n or (rows, columns), from 1 to {algebra.MOST_ROWS}.")
        check_known("shape", _DRAWN, shape)
        if shape != "full" and sizes[0] != sizes[1]:
            raise ExgenError(f"a {shape} matrix must be square.")
        if not (diagonal is None or (isinstance(diagonal, tuple | list) and len(diagonal) == 2)):
            raise ExgenError("give the diagonal's low and high, as in diagonal=(1, 5).")

        def entry(label: tuple[str, str], i: int, j: int, rows: algebra.Rows) -> Formula:
            if _DRAWN[shape](i, j):
                return self.given(*label, *(diagonal if diagonal and i == j else (low, high)), step)
            return rows[j][i] if shape == "symmetric" else ZERO

        return self._named(name, symbol, sizes, entry)

    def given_vector(
        self, name: str, symbol: str, size: int, low: Number, high: Number, step: Number = 1
    ) -> Matrix:
        """A column of givens called name_1, name_2, ..."""
        return self.given_matrix(name, symbol, (size, 1), low, high, step)

    def matrix(self, name: str, symbol: str, matrix: Matrix) -> Matrix:
        """A named matrix, whose entries are the steps name_11, name_12, ..."""
        if not isinstance(matrix, Matrix):
            matrix = Matrix(matrix)
        result = self._steps(name, symbol, matrix)
        worked = [entry for entry in self._own(result) if self._formula(entry).args]
        if matrix.notation and not any(n.op == "where" for e in matrix for n in self._nodes(e)):
            passages = [self._derivation(result, matrix)]
            if worked:
                passages.append(("For example," if worked[1:] else "Here,", worked[:1]))
        else:
            passages = [("", worked), (self._equated(result), ())]
        self.passages[result] = passages
        return result

    def determinant(self, name: str, symbol: str, matrix: Matrix) -> Formula:
        """A step. The inverse and the solutions that are defined after it use it."""
        rows = self._square(matrix, "a determinant").rows
        if len(rows) < _MOST_SOLVED:
            step = self.step(name, symbol, algebra.determinant(rows))
        else:  # written out, it would not fit on a page
            cofactors = Matrix([algebra.cofactor(rows, 0, j) for j in range(len(rows))])
            named = self._steps(f"{name}_cofactor", "C", cofactors)
            step = self.step(name, symbol, dot(rows[0], named))
            self.passages[step] = [(_EXPANDED, [*self._own(named), step])]
        if len(rows) > 2:
            triangle = algebra.eliminated(rows, len(rows))
            self._add_route(step, reduce(algebra.times, (row[i] for i, row in enumerate(triangle))))
        self.derived[matrix, "determinant"] = Matrix([step])
        return step

    def inverse(self, name: str, symbol: str, matrix: Matrix) -> Matrix:
        """The inverse, as the adjugate over the determinant. A singular draw is drawn again."""
        adjugate, determinant, passages = self._adjugate(name, matrix, "an inverse")
        result = self._steps(name, symbol, adjugate / determinant)
        size = len(matrix.rows)
        beside = [[*a, *b] for a, b in zip(matrix.rows, identity(size).rows, strict=True)]
        triangle = algebra.eliminated(beside, size)
        for j, column in enumerate(result.T.rows):
            for entry, route in zip(column, algebra.substituted(triangle, size + j), strict=True):
                self._add_route(entry, route)
        self.derived[matrix, "inverse"] = result
        self.passages[result] = [*passages, self._derivation(result, adjugate / determinant)]
        return result

    def solve(self, name: str, symbol: str, matrix: Matrix, right: Matrix) -> Matrix:
        """The vector x for which matrix @ x is `right`. A singular draw is drawn again."""
        size = len(self._square(matrix, "solving").rows)
        if not isinstance(right, Matrix) or right.shape != (size, 1):
            raise ExgenError(f"the right-hand side must be a column vector of {size} entries.")
        adjugate, determinant, passages = self._adjugate(name, matrix, "solving")
        result = self._steps(name, symbol, adjugate @ right / determinant)
        rows, unknowns = matrix.rows, list(result)
        inverse = self.derived.get((matrix, "inverse"), adjugate / determinant)
        routes = [list(inverse @ right)]
        beside = [[*row, value] for row, value in zip(rows, right, strict=True)]
        routes.append(algebra.substituted(algebra.eliminated(beside, size), size))
        for route in routes:
            for entry, way in zip(result, route, strict=True):
                self._add_route(entry, way)
        # With the last unknown eliminated first, each later answer follows from earlier ones.
        mirrored = [[*row[::-1], value] for row, value in zip(rows, right, strict=True)]
        for equations in [mirrored[::-1]] + [mirrored] * (size == 2):  # of two, either will do
            triangle = algebra.eliminated(equations, size)
            self._add_route(unknowns[0], algebra.substituted(triangle, size)[-1])
            for count in range(1, size):
                ways = algebra.substituted(triangle, size, unknowns[:count][::-1])[::-1]
                for entry, way in zip(unknowns[count:], ways[count:], strict=True):
                    self._add_route(entry, way)
        self.passages[result] = [
            *passages,
            self._derivation(result, adjugate / determinant @ right),
        ]
        return result

    def cholesky(self, name: str, symbol: str, matrix: Matrix) -> Matrix:
        """The lower triangular L for which L @ L.T is the matrix, which must be symmetric."""
        given = self._square(matrix, "a Cholesky factor").rows
        for i, row in enumerate(given):
            minor = algebra.determinant([above[: i + 1] for above in given[: i + 1]])
            self.require(f"{name} comes from a positive definite matrix (minor {i + 1})", minor > 0)
            for j in (j for j in range(i) if row[j] is not given[j][i]):
                symmetric = f"{name} comes from a symmetric matrix (row {i + 1}, column {j + 1})"
                self.require(symmetric, row[j] == given[j][i])

        def entry(label: tuple[str, str], i: int, j: int, rows: algebra.Rows) -> Formula:
            if j > i:
                return ZERO
            left = minus(given[i][j], dot(rows[i][:j], rows[j][:j]))
            return self.step(*label, sqrt(left) if i == j else over(left, rows[j][j]))

        result = self._named(name, symbol, matrix.shape, entry)
        self.passages[result] = [("", self._own(result)), (self._equated(result), ())]
        return result

    def itemized(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """A matrix is set by its rows, or by its entries row by row."""
        itemized: dict[str, Any] = {}
        for name, setting in settings.items():
            if name not in self.matrices:
                itemized[name] = setting
                continue
            matrix = self.matrices[name]
            if not isinstance(setting, list | tuple):
                itemized |= {entry.value: setting for entry in matrix if entry.op == "name"}
                continue
            flat = [v for row in setting for v in (row if isinstance(row, list | tuple) else [row])]
            if len(flat) != len(list(matrix)):
                raise ExgenError(f"{name} is {matrix.size}, so it cannot hold {len(flat)} values.")
            for entry, value in zip(matrix, flat, strict=True):
                own = itemized.setdefault(entry.value, value) if entry.op == "name" else entry.value
                if own != value and as_decimal(own) != as_decimal(value):
                    raise ExgenError(f"the shape of {name} needs {own} where it is given {value}.")
        return super().itemized(itemized)

    def _passages(self, text: str, steps: Sequence[Formula | Matrix]) -> Iterator[Passage]:
        """The text and the working of some steps, with a matrix's own in its place."""
        waiting: list[Formula] = []
        for step in steps:
            if isinstance(step, Formula | Matrix) and step in self.passages:
                yield text, waiting
                yield from self.passages[step]
                text, waiting = "", []
            elif isinstance(step, Matrix):
                raise ExgenError("only a matrix step has working. Name it with ex.matrix() first.")
            else:
                waiting.append(step)
        if text or waiting or not steps:
            yield text, waiting

    def _entries(self, steps: object, others: object) -> tuple[list[Formula], list[Operand]]:
        """The entries of a matrix step that another matrix changes, and what replaces each."""
        if not (
            isinstance(steps, Matrix) and isinstance(others, Matrix) and others.shape == steps.shape
        ):
            raise ExgenError("a matrix can only replace a matrix step of the same size.")
        targets: list[Formula] = []
        replacements: list[Operand] = []
        for entry, other in zip(steps, others, strict=True):
            for own in reversed(self._own(steps)):
                other = other.substituted(own.value, self._formula(own))
            if entry.op != "name" and other.as_data() != entry.as_data():
                raise ExgenError("an entry that is always the same cannot be replaced.")
            if entry.op == "name" and other.as_data() != self._formula(entry).as_data():
                targets.append(entry)
                replacements.append(other)
        if not targets:
            raise ExgenError("this matrix is the same as the one that it replaces.")
        return targets, replacements

    def _adjugate(
        self, name: str, matrix: Matrix, purpose: str
    ) -> tuple[Matrix, Formula, list[Passage]]:
        """With the determinant, and the working of whichever of them is new."""
        rows, passages = self._square(matrix, purpose).rows, list[Passage]()
        if not matrix.symbol:
            raise ExgenError(f"{purpose} needs a named matrix. Name it with ex.matrix() first.")
        if (matrix, "determinant") not in self.derived:
            new = self.determinant(f"{name}_det", rf"\det {grouped(matrix.symbol)}", matrix)
            passages += self.passages.get(new, [("", [new])])
        (determinant,) = self.derived[matrix, "determinant"]
        if (matrix, "adjugate") not in self.derived:
            self.require(f"the matrix behind {name} is not singular", determinant != 0)
            order = range(len(rows))
            cofactors = Matrix([[algebra.cofactor(rows, j, i) for j in order] for i in order])
            symbol = rf"\operatorname{{adj}}({matrix.symbol})"
            adjugate = self._steps(f"{name}_adj", symbol, cofactors)
            self.derived[matrix, "adjugate"] = adjugate
            how = _SWAPPED if len(rows) == 2 else _COFACTORS
            passages.append((f"{how} {self._equated(adjugate)}", ()))
            if worked := [e for e in self._own(adjugate) if len(rows) > 2][:1]:
                passages.append(("For example,", worked))
        return self.derived[matrix, "adjugate"], determinant, passages

    def _derivation(self, result: Matrix, expression: Matrix) -> Passage:
        symbols = self._written(expression, False)
        stages = [f"&= {symbols}"] * (_squeezed(symbols) != _squeezed(result.symbol))
        stages += (f"&{UNLESS_EXACT} {self._written(each, True)}" for each in (expression, result))
        lines = r" \\ ".join(stages)
        return rf"$$\begin{{aligned}} {result.symbol} {lines} \end{{aligned}}$$", ()

    def _steps(self, name: str, symbol: str, matrix: Matrix) -> Matrix:
        def entry(label: tuple[str, str], i: int, j: int, _: algebra.Rows) -> Formula:
            formula = matrix[i, j]
            return formula if formula.op == "number" else self.step(*label, formula)

        return self._named(name, symbol, matrix.shape, entry)

    def _named(
        self,
        name: str,
        symbol: str,
        shape: tuple[int, int],
        entry: Callable[[tuple[str, str], int, int, algebra.Rows], Formula],
    ) -> Matrix:
        """`entry` defines each one from its name and symbol, its place, and those before it."""
        if not (isinstance(symbol, str) and symbol):
            raise ExgenError(f"the matrix '{name}' needs a symbol.")
        self._declare(name)
        stem = f"({symbol})" if "_" in symbol else grouped(symbol)
        rows: list[list[Formula]] = []
        for i in range(shape[0]):
            rows.append([])
            for j in range(shape[1]):
                index = [str(i + j + 1)] if 1 in shape else [str(i + 1), str(j + 1)]
                apart = max(shape) > 9
                label = (
                    f"{name}_{('_' * apart).join(index)}",
                    f"{stem}_{{{(',' * apart).join(index)}}}",
                )
                rows[i].append(entry(label, i, j, rows))
        self.matrices[name] = Matrix(rows, symbol)
        return self.matrices[name]

    def _square(self, matrix: Matrix, purpose: str) -> Matrix:
        if not isinstance(matrix, Matrix):
            raise ExgenError(f"{purpose} needs a matrix, such as Matrix([[a, b], [c, d]]).")
        if matrix.shape[0] != matrix.shape[1] or not 2 <= matrix.shape[0] <= _MOST_SOLVED:
            raise ExgenError(
                f"{purpose} needs a square matrix from 2 × 2 to {_MOST_SOLVED} × {_MOST_SOLVED}, "
                f"and this is {matrix.size}."
            )
        return matrix

    def _add_route(self, entry: Formula, way: Formula) -> None:
        """Unlike an author's route, it need not hold everywhere: a pivot may be 0."""
        if entry.op == "name":
            self.definition.routes.setdefault(entry.value, []).append(self._checked(way))

    def _own(self, matrix: Matrix) -> list[Formula]:
        return [e for e in matrix if e.op == "name" and e.value in self.definition.steps]

    def _formula(self, entry: Formula) -> Formula:
        return self.definition.steps[self._step_name(entry)]

    def _nodes(self, formula: Formula) -> Iterator[Formula]:
        """As the working writes it, with each step that has no symbol in full."""
        for node in formula.nodes():
            yield node
            if node.op == "name" and node.value not in self.definition.symbols:
                yield from self._nodes(self._formula(node))

    def _written(self, matrix: Matrix, in_numbers: bool) -> str:
        return matrix.written(lambda f: written(self.definition, f, in_numbers), in_numbers).tex

    def _equated(self, matrix: Matrix) -> str:
        return f"$${matrix.symbol} {UNLESS_EXACT} {self._written(matrix, True)}$$"


_SWAPPED = "The adjugate swaps the diagonal entries, and changes the signs of the other two:"
_EXPANDED = "Expand along the first row, whose cofactors are $C_1$ to $C_4$:"
_COFACTORS = (
    "Entry $i, j$ of the adjugate is $(-1)^{i+j}$ times the determinant that is left without row "
    "$j$ and column $i$:"
)


def _squeezed(tex: str) -> str:
    return re.sub(r"\\,|[{} ]", "", tex)
