"""The working of a statistic of several columns."""

from exgen import Exercise


def test_a_sum_of_differences_brackets_them():
    ex = Exercise("pairs", "Pairs")
    d = ex.sample("d", 6)
    x, y = (d.column(name, name, d.normal(50, 5), places=0) for name in "xy")
    sums = [d.sum(y - x), d.sum(x * y), d.squares(y - x)]
    assert [ex.definition.symbols[total.value] for total in sums] == [
        r"\sum (y - x)",
        r"\sum x\,y",
        r"\sum ((y - x) - \overline{y - x })^2",
    ]
