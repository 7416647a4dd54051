"""What holds for every variant of every built-in exercise."""

import json
from decimal import Decimal
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exgen import ExgenError
from tests.banks.by_hand import WORKINGS, work
from tests.banks.oracles import CASES, ORACLES
from tests.course import exercise, marks, run, variants

EVERY_CASE = [(name, case) for name in ORACLES for case in exercise(name).case_list or [None]]
every_case = pytest.mark.parametrize(("name", "case"), EVERY_CASE)
seeds = st.integers(0, 10**9)
few = settings(max_examples=4)


def assert_matches_oracle(variant):
    givens = {name: float(value) for name, value in variant.givens.items()}
    fitted = ORACLES[variant.exercise](**givens)
    for key in variant.keys:
        if key.low:
            half_a_unit = 0.5 * 10.0 ** Decimal(key.answer).as_tuple().exponent
            assert float(key.answer) == pytest.approx(fitted[key.id], abs=half_a_unit + 1e-7)
            assert float(key.low) - 1e-7 <= fitted[key.id] <= float(key.high) + 1e-7
        else:
            assert key.answer == fitted[key.id]
    return givens, fitted


@every_case
@few
@given(seeds)
def test_the_key_and_the_case_match_a_fit_to_real_data(name, case, seed):
    for variant in variants(name, case, seed, count=8):
        givens, fitted = assert_matches_oracle(variant)
        assert variant.case == (case or "")
        assert case is None or CASES[name, case](givens, fitted)


@pytest.mark.parametrize("name", ORACLES)
@given(data=st.data())
def test_any_fixed_givens_are_solved_rightly_or_refused_by_name(name, data):
    (typical,) = variants(name, seed=data.draw(seeds))
    givens = {
        given: data.draw(
            st.sampled_from([value] * 4 + [str(-Decimal(value))] * 2)
            | (st.integers(-1, 9).map(str) if given == "n" else st.just(value))
            if data.draw(st.integers(0, 5))
            else st.decimals("-1.1", "1.1", places=2).map(str)
        )
        for given, value in typical.givens.items()
    }
    try:
        (variant,) = variants(name, **givens)
    except ExgenError as error:
        assert "the requirement '" in str(error) or "undefined" in str(error)
    else:
        assert_matches_oracle(variant)


@pytest.mark.parametrize(
    ("name", "givens"),
    [
        ("lasso.one_active", {"c1": "-0.70"}),
        ("lasso.one_active", {"rho": {"from": "-0.9", "to": "-0.7"}}),
        ("lasso.two_active", {"rho": "-0.30"}),
        ("lasso.switch", {"c1": "-0.700", "rho": "-0.99"}),
        ("lasso.fit_difference", {"rho": "-0.4", "b": {"from": "-0.8", "to": "-0.2"}}),
        ("stepwise.first_step", {"r1": "-0.700"}),
        ("stepwise.reversal", {"r12": "-0.98"}),
        ("stepwise.fit_difference", {"r1": "-0.6"}),
        ("stepwise.forced", {"r1": "-0.75", "ryz": "-0.5"}),
    ],
)
def test_negative_givens_are_solved(name, givens):
    drawn = variants(name, count=10, **givens)
    assert len(drawn) == 10
    for variant in drawn:
        assert_matches_oracle(variant)


@every_case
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
                    assert (found[part].mistakes, found[part].credit) == ((mistake,), 0)
                    made.add(mistake)
                elif not impossible:
                    assert found[part].credit == 1, (variant.givens, mistake, student.answers)
    # Signed ranking only differs for negative correlations, which reversal does not draw.
    assert named - made <= ({"signed_r_ranked"} if name == "stepwise.reversal" else set())


@every_case
def test_windows_are_narrow_and_end_where_they_say(name, case):
    for variant in variants(name, case, count=30):
        for key in (key for key in variant.keys if key.low):
            low, high = Decimal(key.low), Decimal(key.high)
            unit = Decimal(10) ** low.as_tuple().exponent
            assert high - low <= 20 * unit
            for inside, outside in ((low, low - unit / 100), (high, high + unit / 100)):
                assert marks(variant, **{key.id: inside})[key.id].outcome == "correct"
                assert marks(variant, **{key.id: outside})[key.id].credit == 0


@every_case
def test_zero_or_a_copied_given_earns_nothing(name, case):
    for variant in variants(name, case, count=30):
        numbers = [key.id for key in variant.keys if key.low]
        for guess in ("0", *variant.givens.values()):
            found = marks(variant, **dict.fromkeys(numbers, guess))
            paid = {part for part in numbers if found[part].outcome in ("correct", "imprecise")}
            assert paid <= ({"resid2"} if case == "boundary" else set())


@every_case
def test_a_default_case_has_thousands_of_variants(name, case):
    count = 200 if case and exercise(name).case_list[case].on_request else 2000
    assert len({tuple(v.givens.values()) for v in variants(name, case, count=count)}) == count


EXAMPLES = [(name, example) for name in ORACLES for example in exercise(name).examples]


@pytest.mark.parametrize(("name", "example"), EXAMPLES)
def test_textbook_examples_come_out_of_show_and_are_marked_correct(name, example):
    settings = (f"--set={given}={value}" for given, value in example.givens.items())
    (shown,) = json.loads(run("show", name, "--json", *settings).stdout)
    assert shown["givens"] == example.givens
    for part in shown["parts"]:
        printed = example.answers[part["id"]]
        if part["kind"] == "number":
            assert Decimal(part["answer"]) == round(Decimal(printed), part["places"])
        else:
            assert part["answer"] == printed
    (variant,) = variants(name, **example.givens)
    assert {mark.outcome for mark in marks(variant, **example.answers).values()} == {"correct"}
