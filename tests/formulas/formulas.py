"""Random formulas, built from the table of operators so that a new one is covered unasked."""

import random
from decimal import Decimal
from fractions import Fraction

from exgen import rounded
from exgen.formulas.distributions import DISTRIBUTIONS
from exgen.formulas.exact import UndefinedError, evaluate
from exgen.formulas.operators import OPERATORS
from exgen.formulas.printed_tables import TABLES
from exgen.formulas.tree import CONDITIONS, Formula, as_formula, named

# Tenths, whose sums and products often tie exactly and seldom do in floats.
ROWS = [
    dict(zip("xyzw", row.split(), strict=True))
    for row in ("0.1 0.2 0.3 -0.7", "1.3 -0.4 0.9 2.0", "-1.1 0.0 0.7 -0.3", "0.3 0.6 0.9 0.3")
]
x, y, z, w = map(named, "xyzw")
LEAVES = [x, y, z, w, x + y, z - x, x * 3, z / 7, x + y - z, *map(as_formula, (2, Decimal("-0.5")))]
SPECIAL = {
    "exponent": [1, 2, 3],
    "places": [0, 1, 2],
    "probability": [x, y, z, 1 - z / 7, x + y + 0.2, x + y - z, 0.975],
    "df": [x, z * 10, 7, y * 30, 250],
    "count": [z * 10, x * 10, y, 40],
}
LOOK_UPS = DISTRIBUTIONS | TABLES


def _argument(kind, chance, depth):
    if kind in SPECIAL:
        return chance.choice(SPECIAL[kind])
    if kind == "number" and (depth <= 0 or chance.random() < 0.3):
        return chance.choice(LEAVES)
    names = [
        name
        for name, operator in OPERATORS.items()
        if (name in CONDITIONS) == (kind == "condition")
        and name not in LOOK_UPS  # slow, and they give nothing new as arguments
        and (depth > 0 or "condition" not in operator.takes)
    ]
    return _formula(chance.choice(names), chance, depth)


def _formula(name, chance, depth):
    args = [_argument(kind, chance, depth - 1) for kind in OPERATORS[name].takes]
    return Formula(name, *(rounded(*args).args if name in ("rounded", "printed") else args))


def formulas(name, count=60):
    """The same ones on every run, each with this operator at its top."""
    chance = random.Random(name)
    return [_formula(name, chance, 1 + index % 3) for index in range(count)]


def exactly(formula, row):
    """None where it is undefined."""
    try:
        return evaluate(formula, {}, {name: Fraction(text) for name, text in row.items()})
    except UndefinedError:
        return None
