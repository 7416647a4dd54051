"""The tick lists: each claim is judged rightly, and only knowledge helps to judge it."""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations
from statistics import fmean

import pytest

from exgen.exporters.compose import ProblemComposer
from exgen.exporters.markup.plain import to_plain
from exgen.solver.windows import batch_of
from tests.banks.oracles import ORACLES
from tests.course import exercise, marks, variants

both = pytest.mark.parametrize("name", ["lasso.interpret", "stepwise.interpret"])

HEDGES = r"\b(may|might|can|could|some|little)\b"
ABSOLUTES = (
    r"\b(always|never|must|any|every|only|exact(ly)?|whatever|whichever|neither|each|both)\b"
)
CUES = {
    "length": len,
    "hedges": lambda text: len(re.findall(HEDGES, text, re.I)),
    "absolutes": lambda text: len(re.findall(ABSOLUTES, text, re.I)),
    "numbers": lambda text: bool(re.search("[0-9]", text)),
}


def pool(name):
    return exercise(name).definition.parts[0].claims


def truths(name, drawn):
    """For each claim, its truth in each variant, or None where it may not be shown."""
    batch = batch_of(exercise(name), [variant.givens for variant in drawn])
    return {
        claim_id: [
            bool(true) if shown else None
            for true, shown in zip(batch.holds(claim.true), batch.holds(claim.when), strict=True)
        ]
        for claim_id, claim in pool(name).items()
    }


@cache
def lists(name):
    """What 600 students see: the id, the words and the truth of each of their claims."""
    composer = ProblemComposer.alone(exercise(name).definition)
    return [
        [
            (option.id, to_plain(option.text), option.id in variant.keys[0].answer.split())
            for option in composer.problem(variant).parts[0].options
        ]
        for variant in variants(name, count=600)
    ]


@both
def test_every_claim_that_a_fit_can_judge_is_judged_as_the_fit_says(name):
    drawn = variants(name, count=40)
    found = truths(name, drawn)
    turning = {claim for claim, values in found.items() if {True, False} <= set(values)}
    assert len(turning) >= 4
    for row, variant in enumerate(drawn):
        givens = {given: float(v) if "." in v else int(v) for given, v in variant.givens.items()}
        for oracle in (ORACLES[name], exercise(name).oracle_function):
            judged = oracle(**givens)["claims"]
            assert turning <= set(judged)
            for claim, true in judged.items():
                assert found[claim][row] in (true, None), (claim, givens)


@both
def test_the_textbook_example_is_judged_as_printed(name):
    (example,) = exercise(name).examples
    found = truths(name, variants(name, **example.givens))
    assert {claim: found[claim][0] for claim in example.answers["claims"]} == example.answers[
        "claims"
    ]


@both
def test_lists_use_the_whole_pool_and_every_false_claim_names_a_misconception(name):
    seen = defaultdict(Counter)
    for shown in lists(name):
        assert sum(true for *_, true in shown) in (2, 3)
        assert len({pool(name)[claim].topic for claim, *_ in shown}) == 6
        for claim, _, true in shown:
            seen[claim][true] += 1
            assert true or pool(name)[claim].mistake
    assert len(seen) == len(pool(name)) >= 16
    for claim, counts in seen.items():
        # Where truth turns on the numbers, a classmate's answer should be a poor guide.
        assert len(counts) == 1 or min(counts.values()) >= 0.15 * counts.total(), claim


@both
@pytest.mark.parametrize("cue", CUES)
def test_wording_does_not_give_truth_away(name, cue):
    """Of a true and a false claim on one list, the cue should pick the true one half the time."""
    picks = []
    for shown in lists(name):
        for (_, a, a_true), (_, b, b_true) in combinations(shown, 2):
            if a_true != b_true:
                true, false = map(CUES[cue], (a, b) if a_true else (b, a))
                picks.append(0.5 if true == false else true > false)
    print(name, cue, round(fmean(picks), 3))
    assert fmean(picks) == pytest.approx(0.5, abs=0.06)


@both
def test_ticks_are_marked_and_diagnosed(name):
    for variant in variants(name, count=20):
        (key,) = variant.keys
        letters = dict(zip(key.options, "ABCDEF", strict=True))
        true = [letters[claim] for claim in key.answer.split()]
        assert marks(variant, claims=", ".join(true))["claims"].outcome == "correct"
        assert marks(variant, claims="ABCDEF")["claims"].credit == 0
        for claim in set(key.options) - set(key.answer.split()):
            mark = marks(variant, claims=" ".join([*true, letters[claim]]))["claims"]
            assert (mark.outcome, mark.mistakes) == ("partial", (pool(name)[claim].mistake,))
