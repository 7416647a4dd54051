"""Significant figures, numbers as choices, sampled options, and tick lists with a stated `true`."""

from collections import Counter
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

import exgen
from exgen import ExgenError
from exgen.authoring.bank import Bank
from exgen.exporters.compose import ProblemComposer
from exgen.grading.marking.marker import Marker
from exgen.model.settings import PolicySettings
from exgen.model.variant import Draw
from exgen.solver.keys import solve
from exgen.tools.catalogue import sample
from tests.course import run
from tests.files.saving import canvas_blanks, canvas_questions, canvas_report, delimited
from tests.lms.attempts import letters

EXERCISES = Path(__file__).parents[1] / "lms/exercises"
OPENING = """from exgen import Exercise
ex = Exercise("own", "Area")
a = ex.given("a", "a", 2, 6)
b = ex.given("b", "b", 2, 6)
area = ex.step("area", "A", a * b)
added = ex.step("added", "S", a + b)
ex.question("A rectangle measures {{a}} by {{b}}.")
"""


@cache
def exercise(name):
    return Bank().find(str(EXERCISES / f"{name}.py"))


@cache
def drawn(name, count):
    variants = sample(exercise(name), None, {}, "tests", count, lambda note: None)
    assert len(variants) == count
    return variants


def marks(ex, variant, **answers):
    issued = ProblemComposer.alone(ex.definition).issued
    found = Marker(ex.definition, issued, PolicySettings()).mark(variant, answers)
    return {key.id: mark for key, mark in zip(variant.keys, found, strict=True)}


def own(tmp_path, lines):
    (tmp_path / "own.py").write_text(OPENING + lines, encoding="utf-8")
    return Bank().find(str(tmp_path / "own.py"))


def rate(a, b, k):
    (variant,) = solve(exercise("sizes"), [Draw("", {"a": a, "b": b, "k": k}, "", {})])
    return variant


def test_keys_are_the_decimal_modules_at_every_size():
    three, sizes = Context(prec=3, rounding=ROUND_HALF_UP), set()
    for variant in drawn("sizes", 150):
        a, b, k = map(Decimal, variant.givens.values())
        key, total = three.divide(a.scaleb(k), b), three.divide(7 * a.scaleb(k) * (b + 13), 3 * b)
        assert [Decimal(own.answer) for own in variant.keys] == [key, total]
        reused = f"{three.divide(7 * key * (b + 13), 3):e}"
        found = marks(exercise("sizes"), variant, rate=f"{key:e}", total=reused)
        assert [mark.outcome for mark in found.values()] == ["correct"] * 2
        sizes.add(key.adjusted())
    assert sizes >= set(range(-9, 8))


@pytest.mark.parametrize(
    ("givens", "key", "outcomes"),
    [
        (("9.00", "9", "-9"), "0.00000000100", {"1e-9": "correct", "1.01e-9": "wrong"}),
        (("2.9990", "3", "1"), "10.0", {"9.997": "correct", "10": "correct", "9.9": "wrong"}),
        (("3.001", "3", "1"), "10.0", {"10.003": "correct", "10.2": "wrong"}),
        (("3.71", "3", "7"), "12400000", {"1.24e7": "correct", "12000000": "imprecise"}),
        (("3.71", "3", "-9"), "0.00000000124", {"1.2e-9": "imprecise", "0": "wrong"}),
        (("3.71", "3", "0"), "1.24", {"1.2": "imprecise", "1.20": "wrong", "0.809": "mistake"}),
        (("3.705", "3", "-9"), "0.00000000124", {"1.235e-9": "correct"}),  # a tie
    ],
)
def test_a_number_to_three_figures(givens, key, outcomes):
    variant = rate(*givens)
    assert variant.keys[0].answer == key
    for typed, outcome in outcomes.items():
        assert marks(exercise("sizes"), variant, rate=typed)["rate"].outcome == outcome, typed


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [
        ("1.24e-6", "4.63e-5", "carried"),  # 1,000 times the key, so its third figure is too
        ("1.24e-6", "4.73e-5", "wrong"),
        ("1.24e-11", "4.63e-10", "carried"),
        ("1.24e-11", "4.83e-10", "wrong"),
    ],
)
def test_a_carried_answer_is_held_to_its_own_figures(first, second, outcome):
    found = marks(exercise("sizes"), rate("3.71", "3", "-9"), rate=first, total=second)
    assert found["total"].outcome == outcome


def test_each_offered_number_earns_what_it_is():
    named = Counter()
    for variant in drawn("offered", 300)[:40]:
        key = variant.keys[1]
        assert len(set(key.options)) == 5
        for letter, option in zip("ABCDE", key.options, strict=True):
            mark = marks(exercise("offered"), variant, t=letter)["t"]
            inside = Decimal(key.low) <= Decimal(option) <= Decimal(key.high)
            assert inside == (option == key.answer) == (mark.credit == 1)
            assert (mark.mistakes == ("sign",)) == (option == f"-{key.answer}")
            named.update(mark.mistakes)
    assert min(named["sign"], named["by_sd"]) > 20


def test_an_offered_mistake_is_carried_into_a_later_choice():
    carried = 0
    for variant in drawn("offered", 300)[:40]:
        first, second = variant.keys[:2]
        for mistake in first.mistakes:
            leads = float(variant.givens["gap"]) / float(mistake.answer)
            for option in (o for o in second.options if float(o) == float(f"{leads:.3g}")):
                found = marks(exercise("offered"), variant, se=mistake.answer, t=option)
                assert found["t"].outcome == "carried"
                carried += 1
    assert carried > 10


@pytest.mark.parametrize("position", [0, 1])
def test_no_place_size_or_cluster_gives_the_key_away(position):
    keys = [variant.keys[position] for variant in drawn("offered", 300)]
    shares, count = Counter(), len(keys[0].options)
    for key in keys:
        values, right = sorted(map(float, key.options)), float(key.answer)
        gaps = {v: round(min(abs(v - w) for w in values if w != v), 9) for v in values}
        shares["place", key.options.index(key.answer)] += 1
        shares["rank", values.index(right)] += 1
        for pick in (min, max):
            picked = [v for v in values if gaps[v] == pick(gaps.values())]
            shares[pick] += (right in picked) / len(picked)
    assert max(shares.values()) / len(keys) < 1 / count + 0.09


def test_a_pool_shows_one_of_its_right_options():
    keys = [variant.keys[2] for variant in drawn("offered", 300)]
    for key in keys:
        assert len(key.options) == 3
        assert {"mean", "median"}.intersection(key.options) == {key.answer}
    assert len({frozenset(key.options) for key in keys}) == 6


def test_ticking_everything_or_nothing_does_not_pay():
    by_count = {}
    for variant in drawn("offered", 300):
        key = variant.keys[3]
        assert key.options[4:] == ("none_of_these",)
        by_count[len(set(key.answer.split()) - {"none_of_these"})] = variant
    assert sorted(by_count) == [0, 1, 2, 3, 4]
    for true, variant in by_count.items():
        expected = {"": 0, "ABCDE": 0, "ABCD": true == 4, "E": true == 0, "none": true == 0}
        for typed, credit in expected.items():
            mark = marks(exercise("offered"), variant, facts=typed)["facts"]
            assert (mark.credit, mark.outcome == "blank") == (credit, not typed)
    two = " ".join(by_count[3].keys[3].answer.split()[:2])
    assert marks(exercise("offered"), by_count[3], facts=two)["facts"].credit == Fraction(2, 3)


def test_either_of_two_issued_options_that_print_the_same_is_right(tmp_path):
    options = 'right=("${{area}}$", True), plus=("${{added}}.0$", False), odd=("$5$", False)'
    ex = own(tmp_path, f'ex.choice("pick", "Its area is", {options})')
    draw = Draw("", {"a": "2", "b": "2"}, "", {"pick": ("odd", "plus", "right")})
    twins, apart = solve(ex, [draw, draw._replace(givens={"a": "2", "b": "4"})])
    for variant, credits in ((twins, [0, 1, 1]), (apart, [0, 0, 1])):
        assert [marks(ex, variant, pick=letter)["pick"].credit for letter in "ABC"] == credits


POOL = 'x=("X", True), y=("Y", False), z=("Z", False)'


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ('ex.number(area, "?")', "either places= or figures="),
        ('ex.number(area, "?", places=1, figures=3)', "either places= or figures="),
        ('ex.number(area, "?", figures=2.5)', "figures must be from 2 to 8"),
        ('ex.number(area, "?", places=0, options=[1, 2])', "options must be from 2 to 10"),
        (f'ex.choice("c", "?", show=4, {POOL})', "show must be from 2 to 3"),
        (f'ex.choice("c", "?", show=2, {POOL}).is_("x")', "leave out show="),
        ('ex.choice("c", "?", show=2, x=("X", True), y=("Y", True))', "mark more as wrong"),
        ('ex.choice("c", "?", show=2, x=("X", False), y=("Y", False))', "no option"),
        ('ex.choice("c", "?", x=("X", "Why.", True), y=("Y", False))', "write a reason as"),
        (
            'ex.number(area, "?", places=0); '
            f'ex.choice("c", "?", show=2, w=("W", area > 9), {POOL})',
            "rests on the answer to 'area'",
        ),
        ('ex.ticks("t", "?", count=4, true=5)', "true must be from 0 to 4"),
        ('ex.ticks("t", "?", true=(1, 2, 3))', "the fewest and the most"),
        ('ex.ticks("t", "?"); ex.claim("none_of_these", "No.", true=False)', "adds and keys it"),
    ],
)
def test_an_authors_slip_gets_its_line_and_cure(tmp_path, line, cure):
    with pytest.raises(ExgenError, match=f"own.py(:|, line )8.*{cure}"):
        own(tmp_path, line)


def test_bounds_that_leave_no_room_for_the_options_are_named(tmp_path):
    ex = own(tmp_path, 'ex.number(area, "?", places=0, options=5, least=5, most=7)')
    with pytest.raises(ExgenError, match="no room for 5 options"):
        sample(ex, None, {"a": "2", "b": "3"}, "tests", 1, lambda note: None)


def test_a_pool_of_facts_needs_no_givens_and_still_fills_a_bank(course):
    opening = 'from exgen import Exercise\nex = Exercise("facts", "Facts")\n'
    course.write("facts.py", f'{opening}ex.choice("c", "Which?", show=2, {POOL})')
    (problem,) = course.build(
        '[[problem]]\nexercise = "facts.py"', top="pool = 12"
    ).manifest.problems
    assert len(problem.pool) == 12
    shown = {frozenset(variant.keys[0].options) for variant in problem.pool}
    assert shown == {frozenset("xy"), frozenset("xz")}


def test_drawn_options_fill_a_bank_though_the_givens_are_few(course):
    opening = 'from exgen import Exercise\nex = Exercise("facts", "Facts")\n'
    given = 'ex.given("k", "k", 1, 2)\nex.question("Take {{k}}.")\n'
    file = course.write("facts.py", f'{opening}{given}ex.choice("c", "Which?", show=2, {POOL})')
    built = course.build('[[problem]]\nexercise = "facts.py"', top="pool = 12")
    assert len({variant.code for variant in built.manifest.problems[0].pool}) == 12
    (report,) = exgen.check(file, count=20).reports
    assert "few variants" not in {finding.kind for finding in report.findings}


def test_a_corrected_key_that_was_not_offered_needs_a_reissue(course):
    text = (EXERCISES / "offered.py").read_text(encoding="utf-8")
    course.write("offered.py", text)
    course.build('[[problem]]\nexercise = "offered.py"')
    course.write("offered.py", text.replace("s / sqrt(n)", "s / sqrt(n + 9)"))
    with pytest.raises(ExgenError, match="issued options of se"):
        course.rebuild()


def test_a_canvas_report_is_marked_again(course):
    problems = "".join(
        f"[[problem]]\nexercise = '{EXERCISES / n}.py'\n" for n in ("sizes", "offered")
    )
    sizes, offered = (p.pool[0] for p in course.build(problems, to="canvas").manifest.problems)
    numbers = [f"{Decimal(key.answer):e}" for key in sizes.keys]
    chosen = [", ".join(letters(key, key.answer)) for key in offered.keys]
    drawn = {v.code: (canvas_blanks(own), 0.0) for v, own in ((sizes, numbers), (offered, chosen))}
    attempt = ("Student s1", "s1", "2027-01-05 12:00:00 UTC", drawn)
    course.grade(delimited(canvas_report(canvas_questions(course.out), [attempt])).decode())
    assert course.scores()["s1"] == ("6", "graded")


def test_options_are_known_as_moodle_reports_them():
    for variant in drawn("offered", 300)[:60]:
        number, facts = variant.keys[1], variant.keys[3]
        typed = {"t": rf"{letters(number, number.answer)[0]}. \({number.answer}\)"}
        typed["facts"] = "E. None of these"
        found = marks(exercise("offered"), variant, **typed)
        assert found["t"].outcome == "correct"
        assert found["facts"].chosen == ("none_of_these",)
        assert found["facts"].credit == (facts.answer == "none_of_these")


def checked(course, opening, true):
    lines = [opening, f'ex.ticks("t", "Which?", count=2, true={true})']
    lines += (f'ex.claim("{name}", "{name}", true={name != "z"})' for name in "xyz")
    return run("check", course.write("facts.py", "\n".join(lines))).output


@pytest.mark.parametrize(("true", "warned"), [(2, True), ((1, 2), False)])
def test_check_warns_of_a_list_that_is_always_all_true(course, true, warned):
    output = checked(course, OPENING.replace("2, 6", "2, 60"), true)
    assert ("has the same answer" in output) == warned


def test_check_asks_no_oracle_of_stated_facts(course):
    opening = 'from exgen import Exercise\nex = Exercise("facts", "Facts")'
    assert "facts.py: ok" in checked(course, opening, (0, 2))
