"""A variant's constants are written into QTI, so their spelling must not vary between runs."""

from decimal import Decimal

from exgen.formulas.tree import as_formula
from exgen.model.definition import Definition, NumberPart
from exgen.model.variant import Variant
from exgen.rules.constants import ALMOST, copies, ready_made


def test_equal_sizes_come_in_one_order():
    definition, part = Definition("x", "", "", 6), NumberPart("y", "", 4, None, None)
    variant = Variant("x", "", "", "", {}, {}, "", "", ())
    sizes = [Decimal(n).scaleb(power) for n in range(11, 40) if n % 10 for power in (-3, -2)]
    windows = ready_made(definition, part, list(map(as_formula, sizes)), ALMOST, variant)
    lows = [window.low for window in windows]
    assert len(set(lows)) < len(lows)
    assert list(map(str, lows)) == list(map(str, sorted(lows, key=lambda low: (low, str(low)))))


def test_copies_are_spelt_alike_in_any_order_of_names():
    part = NumberPart("y", "", 4, None, None)
    variant = Variant("x", "", "", "", {"a": "0.09", "b": "0.0090"}, {}, "", "", ())
    one, other = (repr(copies(part, names, 1, (), variant)) for names in (["a", "b"], ["b", "a"]))
    assert one == other
