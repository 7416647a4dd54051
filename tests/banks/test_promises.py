"""The exercises that have a second oracle and a student's working here, put to closer tests."""

import json
from decimal import Decimal
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exgen import ExgenError
from exgen.generator import dealing
from exgen.generator.request import narrow
from tests.banks.by_hand import WORKINGS, work
from tests.banks.oracles import CASES, ORACLES, well_posed
from tests.course import exercise, marks, outcomes, run, variants

EVERY_CASE = [(name, case) for name in ORACLES for case in exercise(name).case_list or [None]]
every_case = pytest.mark.parametrize(("name", "case"), EVERY_CASE)
every_worked_case = pytest.mark.parametrize(
    ("name", "case"), [c for c in EVERY_CASE if c[0] in WORKINGS]
)
seeds = st.integers(0, 10**9)
few = settings(max_examples=2)


@cache
def stock(name, case):
    return variants(name, case, count=30)


def as_numbers(givens):
    return {name: float(v) if "." in v else int(v) for name, v in givens.items()}


def number_keys(variant):
    keys = [key for key in variant.keys if key.low]
    assert keys
    return keys


def assert_matches_oracle(variant):
    """Both this folder's oracle and the one that the exercise carries for `exgen check`."""
    givens = as_numbers(variant.givens)
    fitted = ORACLES[variant.exercise](**givens)
    assert_keys_match(variant, fitted)
    assert_keys_match(variant, exercise(variant.exercise).oracle_function(**givens))
    return givens, fitted


def assert_keys_match(variant, fitted):
    parts = exercise(variant.exercise).definition.parts
    assert [key.id for key in variant.keys] == [part.id for part in parts]
    for key in variant.keys:
        if key.id == "claims":
            judged = {claim: true for claim, true in fitted[key.id].items() if claim in key.options}
            assert {claim: claim in key.answer.split() for claim in judged} == judged
        elif key.low:
            half_a_unit = 0.5 * 10.0 ** Decimal(key.answer).as_tuple().exponent
            assert float(key.answer) == pytest.approx(fitted[key.id], abs=half_a_unit + 1e-7)
            assert float(key.low) - 1e-7 <= fitted[key.id] <= float(key.high) + 1e-7
        else:
            assert key.answer == fitted[key.id]


def test_every_case_of_these_exercises_is_put_to_these_tests():
    assert {(name, case) for name, case in EVERY_CASE if case} == set(CASES)
    assert {name for name in ORACLES if not name.endswith(".interpret")} == set(WORKINGS)
    assert {name for name, _ in EXAMPLES} == set(WORKINGS)


@every_case
@few
@given(seeds)
def test_the_key_and_the_case_match_a_fit_to_real_data(name, case, seed):
    for variant in variants(name, case, seed, count=12):
        givens, fitted = assert_matches_oracle(variant)
        assert variant.case == (case or "")
        assert case is None or CASES[name, case](givens, fitted)


def disturbed(givens, chance):
    """With one or two givens negated or replaced, whether or not the result makes sense."""
    changed = dict(givens)
    for name in chance.sample(list(givens), chance.randint(1, 2)):
        value = Decimal(givens[name])
        other = Decimal(chance.randint(-110, 110)) / 100
        if name in ("n", "loss"):
            other = chance.choice([other, *range(-1, 10)])
        changed[name] = str(chance.choice([-value, other, value + Decimal("0.01")]))
    return changed


@pytest.mark.parametrize("name", ORACLES)
def test_fixed_givens_are_solved_rightly_unless_they_make_no_sense(name):
    chance, solved, refused = Random(name), 0, 0
    cases = [*exercise(name).case_list] or [None]
    while solved + refused < 25 or (solved < 3 and refused < 200):
        givens = disturbed(chance.choice(stock(name, chance.choice(cases))).givens, chance)
        try:
            (variant,) = variants(name, **givens)
        except ExgenError as error:
            assert "the requirement '" in str(error) or "undefined" in str(error)
            assert not well_posed(name, as_numbers(givens)), (givens, error)
            refused += 1
        else:
            assert well_posed(name, as_numbers(givens)), givens
            assert_matches_oracle(variant)
            solved += 1
    assert solved >= 3 and refused


@pytest.mark.parametrize(
    ("name", "givens"),
    [
        ("lasso.one_active", {"c1": "-0.70"}),
        ("lasso.one_active", {"rho": {"from": "-0.9", "to": "-0.7"}}),
        ("lasso.two_active", {"rho": "-0.30"}),
        ("lasso.switch", {"c1": "-0.700", "rho": "-0.99"}),
        ("lasso.fit_difference", {"rho": "-0.4", "b": {"from": "-0.8", "to": "-0.2"}}),
        ("lasso.solve", {"rho": "-0.6", "c1": "-0.5"}),
        ("lasso.entry_point", {"rho": "-0.7"}),
        ("lasso.third_predictor", {"c1": "-0.6", "rho12": "-0.3", "rho13": "-0.5"}),
        ("lasso.third_predictor", {"c1": "-0.6", "c2": "-0.6", "c3": "-0.5"}),
        ("lasso.convention", {"c1": "-0.7"}),
        ("lasso.interpret", {"c1": "-0.700", "rho": "-0.98"}),
        ("stepwise.threshold", {"r1": "-0.45", "r12": "-0.5"}),
        ("stepwise.interpret", {"r1": "-0.700", "r12": "-0.98"}),
        ("stepwise.first_step", {"r1": "-0.700"}),
        ("stepwise.reversal", {"r12": "-0.98"}),
        ("stepwise.fit_difference", {"r1": "-0.6"}),
        ("stepwise.forced", {"r1": "-0.75", "ryz": "-0.5"}),
    ],
)
def test_negative_givens_are_solved(name, givens):
    for variant in variants(name, count=10, **givens):
        assert_matches_oracle(variant)


@every_worked_case
@few
@given(seeds)
def test_students_who_round_as_the_sheet_allows_get_full_marks(name, case, seed):
    chance = Random(seed)
    for variant in variants(name, case, seed, count=25):
        for _ in range(4):
            answers = work(name, variant.givens, chance).answers
            assert {m.outcome for m in marks(variant, **answers).values()} == {"correct"}


@pytest.mark.parametrize("name", WORKINGS)
@few
@given(seeds)
def test_a_named_mistake_is_diagnosed_and_penalised_once(name, seed):
    chance, made = Random(seed), set()
    named = {mistake.id for mistake in exercise(name).definition.mistakes}
    cases = exercise(name).case_list or [None]
    for variant in (v for case in cases for v in variants(name, case, seed, count=15)):
        for mistake in sorted(named):
            student = work(name, variant.givens, chance, mistake)
            found = marks(variant, **student.answers)
            impossible = any(student.answers.get(part, 0) < 0 for part in ("f1", "f2"))
            for part in student.answers:
                if part in student.slipped:
                    slip = mistake.endswith(("_for_df", "penalty_sign"))
                    spared = slip and part != student.slipped[0]
                    assert (found[part].mistakes, found[part].credit) == ((mistake,), spared)
                    made.add(mistake)
                elif not impossible:
                    assert found[part].credit == 1, (variant.givens, mistake, student.answers)
    assert made
    # Signed ranking only differs for negative correlations, which these do not draw.
    positive = name in ("stepwise.reversal", "stepwise.threshold")
    assert named - made <= ({"signed_r_ranked"} if positive else set())


@every_worked_case
def test_windows_are_narrow_and_end_where_they_say(name, case):
    for variant in stock(name, case):
        for key in number_keys(variant):
            low, high = Decimal(key.low), Decimal(key.high)
            unit = Decimal(10) ** low.as_tuple().exponent
            assert high - low <= 20 * unit
            for inside, outside in ((low, low - unit / 100), (high, high + unit / 100)):
                assert marks(variant, **{key.id: inside})[key.id].outcome == "correct"
                assert marks(variant, **{key.id: outside})[key.id].credit == 0


# The answers that are 0 or a given by their nature.
OBVIOUS = {
    ("lasso.one_active", "boundary"): {"resid2"},
    ("lasso.solve", "none"): {"b1", "b2"},
    ("lasso.solve", "x1"): {"b2"},
    ("lasso.solve", "x2"): {"b1"},
    ("lasso.entry_point", "same_sign"): {"lam_first"},
    ("lasso.entry_point", "opposite_sign"): {"lam_first"},
}


@every_worked_case
def test_zero_or_a_copied_given_earns_nothing(name, case):
    paid = set()
    for variant in stock(name, case):
        numbers = [key.id for key in number_keys(variant)]
        for guess in ("0", *variant.givens.values()):
            found = marks(variant, **dict.fromkeys(numbers, guess))
            assert not {found[part].outcome for part in numbers} & {"blank", "unreadable"}
            paid |= {part for part in numbers if found[part].outcome in ("correct", "imprecise")}
    assert paid == OBVIOUS.get((name, case), set())


@pytest.mark.parametrize(("case", "earned"), [("none", 3), ("x1", 1), ("x2", 1), ("both", 0)])
def test_guessing_an_empty_lasso_earns_only_the_parts_that_it_gets_right(case, earned):
    for variant in stock("lasso.solve", case):
        assert sum(m.credit for m in marks(variant, active="none", b1=0, b2=0).values()) == earned


def test_a_wrong_active_set_is_penalised_once():
    (one,) = variants("lasso.solve", rho="0.90", c1="0.80", c2="0.73", lam="0.20")
    assert outcomes(one, active="both", b1="0.6474", b2="-0.0526") == ["mistake", *["carried"] * 2]
    assert outcomes(one, active="x2", b1="0", b2="0.53") == ["wrong", "carried", "carried"]
    (two,) = variants("lasso.solve", rho="-0.50", c1="0.50", c2="-0.60", lam="0.20")
    assert outcomes(two, active="x2", b1="0", b2="-0.4") == ["mistake", "carried", "carried"]
    assert outcomes(two, active="both", b1="0.3", b2="-0.4") == ["correct", *["mistake"] * 2]


def test_a_copied_penalty_does_not_buy_a_zero_coefficient():
    for variant in variants("lasso.convention", count=60):
        found = marks(variant, lam=variant.givens["penalty"], b=0)
        assert [mark.credit for mark in found.values()] == [0, 0]
        assert found["lam"].mistakes == ("lambda_unchanged",)


@every_case
def test_a_default_case_has_thousands_of_variants(name, case):
    count = 200 if case and exercise(name).case_list[case].on_request else 2000
    found = set()
    for batch in narrow(exercise(name), {}).survey(case or "", 0):
        found.update(map(dealing.numbers, batch.rows()))
        if len(found) >= count:
            break
    assert len(found) >= count


EXAMPLES = [(name, example) for name in WORKINGS for example in exercise(name).examples]


@pytest.mark.parametrize(("name", "example"), EXAMPLES)
def test_textbook_examples_come_out_of_show_and_are_marked_correct(name, example):
    settings = (f"--set={given}={value}" for given, value in example.givens.items())
    (shown,) = json.loads(run("show", name, "--json", *settings).stdout)
    assert shown["givens"] == example.givens
    assert [part["id"] for part in shown["parts"]] == list(example.answers)
    for part in shown["parts"]:
        printed = example.answers[part["id"]]
        if part["kind"] == "number":
            assert Decimal(part["answer"]) == round(Decimal(printed), part["places"])
        else:
            assert part["answer"] == printed
    (variant,) = variants(name, **example.givens)
    assert {mark.outcome for mark in marks(variant, **example.answers).values()} == {"correct"}
