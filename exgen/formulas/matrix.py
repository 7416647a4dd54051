"""Matrices of formulas. Their algebra is done entry by entry, so nothing later knows of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import NoReturn

from exgen.errors import ExgenError
from exgen.formulas.notation import symbol_piece
from exgen.formulas.operator_record import ATOM, POWER, PRODUCT, SUM, Piece
from exgen.formulas.tree import Formula, Operand, as_formula

Rows = Sequence[Sequence[Formula]]
Scalar = Callable[[Formula], Piece]
Notation = Callable[[Scalar, bool], Piece]  # from how to write a scalar, and whether in numbers

MOST_ROWS, MOST_COLUMNS = 10, 10  # TeX's matrices stop at ten columns
ZERO, ONE = as_formula(0), as_formula(1)


class Matrix:
    """Rows of formulas, or a flat list for a column vector. Indices start at 0, as in numpy."""

    __array_ufunc__ = None  # so that a number or a formula on the left gives way

    def __init__(
        self,
        rows: Sequence[Sequence[Operand]] | Sequence[Operand],
        symbol: str = "",
        notation: Notation | None = None,
    ) -> None:
        if not isinstance(rows, Sequence):
            raise ExgenError("give a matrix's rows in a list: Matrix([[a, b], [c, d]]).")
        self.rows = [
            list(map(as_formula, row if isinstance(row, Sequence) else [row])) for row in rows
        ]
        if len({len(row) for row in self.rows}) != 1:
            raise ExgenError("a matrix needs rows, and all of the same length.")
        self.shape = height, width = len(self.rows), len(self.rows[0])
        if height > MOST_ROWS or not 1 <= width <= MOST_COLUMNS:
            raise ExgenError(f"a matrix has from 1 to {MOST_ROWS} rows and columns.")
        self.symbol = symbol
        self.notation = notation

    def __getitem__(self, at: int | tuple[int, int]) -> Formula:
        height, width = self.shape
        match at:
            case int(i) if 1 in self.shape and -height * width <= i < height * width:
                return list(self)[i]
            case (int(i), int(j)) if -height <= i < height and -width <= j < width:
                return self.rows[i][j]
        raise ExgenError(
            f"a {self.size} matrix has no entry [{str(at).strip('()')}]. "
            f"They run from [0, 0] to [{height - 1}, {width - 1}]."
        )

    def __iter__(self) -> Iterator[Formula]:
        """The entries, row by row."""
        return (entry for row in self.rows for entry in row)

    @property
    def size(self) -> str:
        return "{} × {}".format(*self.shape)

    @property
    def T(self) -> Matrix:  # noqa: N802
        def notation(scalar: Scalar, in_numbers: bool) -> Piece:
            if in_numbers and not self.notation:
                return Matrix(rows).written(scalar, in_numbers)
            return Piece(self.written(scalar, in_numbers).at_least(ATOM) + r"^{\top}", POWER)

        rows = list(zip(*self.rows, strict=True))
        return Matrix(rows, notation=notation)

    def trace(self) -> Formula:
        if self.shape[0] != self.shape[1]:
            raise ExgenError(f"a trace needs a square matrix, and this is {self.size}.")
        return reduce(plus, (row[i] for i, row in enumerate(self.rows)))

    def __add__(self, other: Matrix) -> Matrix:
        return self._entrywise(other, plus, "+")

    def __sub__(self, other: Matrix) -> Matrix:
        return self._entrywise(other, minus, "-")

    __radd__ = __rsub__ = __add__  # reached only with a number, which is refused

    def __neg__(self) -> Matrix:
        return self._each(
            lambda entry: minus(ZERO, entry),
            lambda *how: Piece(f"-{self.written(*how).at_least(PRODUCT)}", SUM),
        )

    def __mul__(self, other: Operand) -> Matrix:
        if isinstance(other, Matrix):
            raise ExgenError("* scales a matrix by a number. For a product, write A @ B.")
        factor = as_formula(other)
        return self._scaled(factor, lambda entry: times(factor, entry))

    __rmul__ = __mul__

    def __truediv__(self, other: Operand) -> Matrix:
        divisor = as_formula(other)
        return self._scaled(1 / divisor, lambda entry: over(entry, divisor))

    def __matmul__(self, other: Matrix) -> Matrix:
        if not isinstance(other, Matrix):
            raise ExgenError("@ needs two matrices. Make a list into a vector with Matrix([a, b]).")
        if self.shape[1] != other.shape[0]:
            raise ExgenError(
                f"a {self.size} matrix cannot multiply a {other.size} one: the columns of the "
                "first must match the rows of the second. Is a .T missing?"
            )
        return Matrix(
            [[dot(row, column) for column in other.T.rows] for row in self.rows],
            notation=lambda *how: Piece(
                r"\,".join(each.written(*how).at_least(PRODUCT) for each in (self, other)), PRODUCT
            ),
        )

    def __pow__(self, _: object) -> NoReturn:
        raise ExgenError("a matrix has no powers. Write A @ A, or use ex.inverse() or ex.solve().")

    def __format__(self, _: str) -> NoReturn:
        raise ExgenError("an f-string cannot show a matrix. Write {{name}} in a plain string.")

    def __eq__(self, _: object) -> NoReturn:
        raise ExgenError("matrices cannot be compared. Compare their entries, as in A[0, 1] > 0.")

    __lt__ = __le__ = __gt__ = __ge__ = __eq__
    __hash__ = object.__hash__

    def written(self, scalar: Scalar, in_numbers: bool) -> Piece:
        if self.notation:
            return self.notation(scalar, in_numbers)
        if self.symbol and not in_numbers:
            return symbol_piece(self.symbol)
        return Piece(bracketed([scalar(entry).tex for entry in row] for row in self.rows), ATOM)

    def _each(self, change: Callable[[Formula], Formula], notation: Notation) -> Matrix:
        return Matrix([list(map(change, row)) for row in self.rows], notation=notation)

    def _scaled(self, factor: Formula, change: Callable[[Formula], Formula]) -> Matrix:
        def notation(scalar: Scalar, in_numbers: bool) -> Piece:
            # Written as a product, for the brackets that a negative number needs.
            first = scalar(factor * 1).tex.removesuffix(r" \times 1")
            return Piece(rf"{first}\,{self.written(scalar, in_numbers).at_least(PRODUCT)}", PRODUCT)

        return self._each(change, notation)

    def _entrywise(
        self, other: Matrix, combine: Callable[[Formula, Formula], Formula], sign: str
    ) -> Matrix:
        if not isinstance(other, Matrix):
            raise ExgenError("a number cannot be added to a matrix. Write A + c * identity(n).")
        if self.shape != other.shape:
            raise ExgenError(
                f"{sign} needs matrices of one size, not {self.size} and {other.size}."
            )
        return Matrix(
            [list(map(combine, *pair)) for pair in zip(self.rows, other.rows, strict=True)],
            notation=lambda *how: Piece(
                f"{self.written(*how).tex} {sign} {other.written(*how).at_least(PRODUCT)}", SUM
            ),
        )


def identity(size: int) -> Matrix:
    """The identity matrix."""
    return Matrix([[int(i == j) for j in range(size)] for i in range(size)], "I")


def bracketed(rows: Iterable[Iterable[str]]) -> str:
    return r"\begin{pmatrix} " + r" \\ ".join(map(" & ".join, rows)) + r" \end{pmatrix}"


def grouped(symbol: str) -> str:
    """The symbol, in brackets unless a script can follow it as it is."""
    return symbol_piece(symbol).at_least(ATOM)


# Arithmetic that leaves out the 0s and 1s of a matrix's shape, as a student would.


def _is(entry: Formula, number: int) -> bool:
    return entry.op == "number" and entry.value == number


def plus(a: Formula, b: Formula) -> Formula:
    return b if _is(a, 0) else a if _is(b, 0) else a + b


def minus(a: Formula, b: Formula) -> Formula:
    return a if _is(b, 0) else -b if _is(a, 0) else a - b


def times(a: Formula, b: Formula) -> Formula:
    return ZERO if _is(a, 0) or _is(b, 0) else b if _is(a, 1) else a if _is(b, 1) else a * b


def over(a: Formula, b: Formula) -> Formula:
    return a if _is(a, 0) or _is(b, 1) else a / b


def dot(row: Iterable[Formula], column: Iterable[Formula]) -> Formula:
    return reduce(plus, map(times, row, column), ZERO)


def cofactor(rows: Rows, i: int, j: int) -> Formula:
    minor = [[*row[:j], *row[j + 1 :]] for at, row in enumerate(rows) if at != i]
    return minus(ZERO, determinant(minor)) if (i + j) % 2 else determinant(minor)


def determinant(rows: Rows) -> Formula:
    """Expanded along the first row."""
    found = ZERO if rows else ONE
    for j, entry in enumerate(rows[0] if rows else ()):
        minor = determinant([[*row[:j], *row[j + 1 :]] for row in rows[1:]])
        found = (minus if j % 2 else plus)(found, times(entry, minor))
    return found


def eliminated(rows: Rows, size: int) -> list[list[Formula]]:
    """An augmented matrix after Gaussian elimination, with no exchange of rows."""
    left = [list(row) for row in rows]
    for k in range(size):
        for i in range(k + 1, size):
            factor = over(left[i][k], left[k][k])
            left[i] = [minus(a, times(factor, b)) for a, b in zip(left[i], left[k], strict=True)]
    return left


def substituted(triangle: Rows, column: int, known: Sequence[Formula] = ()) -> list[Formula]:
    """The unknowns by back-substitution. The last ones may be `known` already."""
    size, found = len(triangle), list(known)
    for i in reversed(range(size - len(known))):
        later = dot(triangle[i][i + 1 : size], found)
        found.insert(0, over(minus(triangle[i][column], later), triangle[i][i]))
    return found
