"""How a solution words the reason for each option."""

from tests.course import run


def test_an_option_that_is_a_sentence_leaves_one_full_stop():
    shown = " ".join(run("show", "regression.residuals", "--case", "curved").output.split())
    assert "is wrong (The variance of the errors is not constant). That shows" in shown
    assert ".)." not in shown
