"""Work out a line of plain arithmetic in exact fractions."""

import re
import unicodedata
from decimal import Context
from fractions import Fraction
from math import isqrt
from typing import Literal

DecimalMark = Literal[".", ","]

MAX_NESTING = 20
MAX_EXPONENT = 100  # of a power, and of ten in any value
MAX_DIGITS = 2_000  # of the denominator of any value on the way
ROOT_DIGITS = 40

_LARGEST = 10**MAX_EXPONENT
_FINEST = 10**MAX_DIGITS
_ROOT_ERROR = Fraction(1, 10 ** (ROOT_DIGITS - 4))
_SIMPLE_DENOMINATOR = 10**12

_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_VULGAR = "¼-¾⅐-⅞"
_TOKEN = re.compile(
    rf"(?P<whole>\d*) ?(?P<vulgar>[{_VULGAR}])"
    r"|(?P<digits>(?:[1-9]\d{0,2}(?:[ ']\d{3}(?!\d))+|[.,]?\d+)(?:[.,]\d+)*)"
    # Decimal places may be spaced in threes too: 12 345.678 9
    r"(?P<spaced>(?<=[.,]\d{3})(?: \d{3})* \d{1,3}(?![.,]?\d))?"
    r"(?:\.?e(?P<exponent>[-+]?\d+))?"
    r"|[^\W\d]+|\S"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<gap>[., '])\d{3}(?:(?P=gap)\d{3})*")
_DECIMAL = re.compile(rf"(?P<whole>\d*|{_GROUPED.pattern})(?:(?!(?P=gap))[.,](?P<places>\d+))?")


class UnreadableError(ValueError):
    """An answer with no single meaning. The message is the reason, in plain words."""


def evaluate(text: str, decimal_mark: DecimalMark | None) -> Fraction:
    """Work out lower-case text made of numbers, brackets, `+ - * / ^ % √` and `frac{}{}`."""
    parser = _Parser(text, decimal_mark)
    value = parser.sum()
    if parser.next:
        raise parser.unexpected()
    return value


def _decimal(digits: str, decimal_mark: DecimalMark | None) -> Fraction:
    """Read digits, telling the decimal mark from thousands marks."""
    if _GROUPED.fullmatch(digits):
        ungrouped = re.sub(r"\D", "", digits)
        mark = digits[-4]
        if mark not in ".," or digits.count(mark) > 1 or (mark, decimal_mark) == (",", "."):
            return Fraction(ungrouped)
        # Calculators and spreadsheets write a point whatever the class uses, so 1.250 is never
        # taken for 1250.
        if mark != (decimal_mark or "."):
            raise UnreadableError(f"{digits} could mean {digits.replace(',', '.')} or {ungrouped}")
    number = _DECIMAL.fullmatch(digits)
    if not number:
        raise UnreadableError(f"{digits} is not a single number")
    return Fraction(re.sub(r"\D", "", number["whole"]) + "." + (number["places"] or ""))


def _exponent(value: Fraction) -> Fraction:
    if abs(value) > MAX_EXPONENT:
        raise UnreadableError(f"an exponent is larger than {MAX_EXPONENT}")
    return value


def _reciprocal(value: Fraction) -> Fraction:
    if not value:
        raise UnreadableError("it divides by zero")
    return 1 / value


class _Parser:
    """Recursive descent, with a method for each level of precedence."""

    def __init__(self, text: str, decimal_mark: DecimalMark | None) -> None:
        self.tokens = list(_TOKEN.finditer(text))[::-1]
        self.decimal_mark = decimal_mark
        self.previous = ""
        self.depth = 0
        self.rounded = False

    @property
    def next(self) -> str:
        return self.tokens[-1][0] if self.tokens else ""

    def take(self, *symbols: str) -> str:
        if self.next not in symbols:
            return ""
        self.previous = self.tokens.pop()[0]
        return self.previous

    def unexpected(self) -> UnreadableError:
        if not self.next:
            return UnreadableError("it is unfinished")
        if self.tokens[-1].lastgroup:
            return UnreadableError("it holds two numbers with no operation between them")
        return UnreadableError(f"'{self.next}' is not understood here")

    def settle(self, value: Fraction, scale: Fraction | None = None) -> Fraction:
        """Hold a result to the limits, and give back the simple value that a root blurred."""
        if abs(value) > _LARGEST or value.denominator > _FINEST:
            raise UnreadableError("a number in it has too many digits")
        if self.rounded:
            simple = value.limit_denominator(_SIMPLE_DENOMINATOR)
            if abs(simple - value) <= abs(scale or value) * _ROOT_ERROR:
                return simple
        return value

    def sum(self) -> Fraction:
        value = self.product()
        while sign := self.take("+", "-"):
            term = self.product()
            value = self.settle(value + term if sign == "+" else value - term, scale=term)
        return value

    def product(self) -> Fraction:
        value = self.signed()
        operator = "*"
        while True:
            if self.next in ("(", "[", "√"):
                if operator == "/":
                    raise UnreadableError("it is unclear where the divisor ends")
            elif not (operator := self.take("*", "/")):
                return value
            factor = self.signed()
            value = self.settle(value * (_reciprocal(factor) if operator == "/" else factor))

    def sign(self) -> int:
        return -1 if self.take("+", "-") == "-" else 1

    def signed(self) -> Fraction:
        return self.sign() * self.power()

    def power(self) -> Fraction:
        base = self.atom()
        if self.take("%"):
            base /= 100
        if not self.take("^"):
            return base
        exponent = _exponent(self.sign() * self.atom())
        if self.next == "^":
            raise UnreadableError("it stacks one power on another")
        if exponent.denominator > 2:
            raise UnreadableError("only whole and half powers are worked out")
        if exponent.denominator == 2:
            base = self.root(base)
        if exponent <= 0:
            base = _reciprocal(base)
        return self.settle(base ** abs(exponent.numerator))

    def atom(self) -> Fraction:
        if self.tokens and self.tokens[-1].lastgroup:
            return self.settle(self.number())
        if self.depth == MAX_NESTING:
            raise UnreadableError(f"it is nested more than {MAX_NESTING} deep")
        self.depth += 1
        if opening := self.take(*_BRACKETS):
            value = self.sum()
            if not self.take(_BRACKETS[opening]):
                raise self.unexpected()
        elif self.take("√"):
            value = self.root(self.atom())
            if self.next in _BRACKETS and self.previous not in _BRACKETS.values():
                raise UnreadableError("it is unclear where the square root ends")
        elif self.take("frac"):
            value = self.settle(self.atom() * _reciprocal(self.atom()))
        else:
            raise self.unexpected()
        self.depth -= 1
        return value

    def number(self) -> Fraction:
        token = self.tokens.pop()
        self.previous = token[0]
        if token["vulgar"]:
            part = Fraction(unicodedata.numeric(token["vulgar"])).limit_denominator(10)
            return int(token["whole"] or 0) + part
        value = _decimal(
            token["digits"] + (token["spaced"] or "").replace(" ", ""), self.decimal_mark
        )
        return value * Fraction(10) ** int(_exponent(Fraction(token["exponent"] or 0)))

    def root(self, value: Fraction) -> Fraction:
        if value < 0:
            raise UnreadableError("it takes the square root of a negative number")
        exact = Fraction(isqrt(value.numerator), isqrt(value.denominator))
        if exact * exact == value:
            return exact
        self.rounded = True
        context = Context(prec=ROOT_DIGITS + 1)
        return Fraction(context.sqrt(context.divide(value.numerator, value.denominator)))
