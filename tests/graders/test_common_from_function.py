"""Numbers that anyone could have typed earn nothing, also after a part that a function gives."""

from graders import Reason
from tests.course import marker, variants

CALLED = """
import math
from exgen import Exercise

ex = Exercise("called", "Called")
a = ex.given("a", "a", 101, 999)
ex.question("Take $a = {{a}}$.")
root = ex.call("root", "r", math.cbrt, a)
ex.number(root, "Find its cube root.", places=3)
ex.number(ex.step("more", "m", root * root + 2), "Square that, and add 2.", places=2)
"""


def test_a_pair_that_fits_every_variant_is_not_carried(tmp_path):
    (file := tmp_path / "called.py").write_text(CALLED, encoding="utf-8")
    (variant,) = variants(str(file))
    found = marker(str(file)).mark(variant, {"root": "13", "more": "171"})
    assert (found[1].reason, found[1].credit) == (Reason.COMMON, 0)
