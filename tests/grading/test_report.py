"""The class report, against SciPy and against classes whose answers are known."""

import re
from collections import Counter
from decimal import Decimal

import numpy as np
import pytest
from scipy import stats

import exgen
from exgen.exporters.markup.plain import to_plain
from exgen.grading.reports.pages.report import report
from exgen.grading.reports.pages.statistics import correlation, group_means
from tests.built_in import FEATURED
from tests.course import ONE_ACTIVE, TEXTBOOK, read_csv
from tests.grading.instructor import RIGHT, UNREADABLE, WRONG, answers
from tests.web.pages import page, problem, right_answers, shown, table, words

CLASS = [f"s{n}" for n in range(60)]


def graded(course, problems, answer, students=CLASS):
    """`answer` gets a student's place and first variant, and departs from the key."""
    sheets = course.build(problems, students=students, top="pool = 1").manifest.sheets
    rows = {s.owner.id: right_answers(s) | answer(n, s.variants[0]) for n, s in enumerate(sheets)}
    return report(course.grade(table(rows)))


def test_statistics_agree_with_scipy_on_marks_csv(course):
    course.build(ONE_ACTIVE + problem("stepwise.forced", "points = 10"), students=CLASS)
    found = report(exgen.grade(course.out, exgen.simulate(course.out)))
    marks = read_csv(course.graded / "marks.csv")
    points = np.array([float(row["points"]) for row in marks]).reshape(60, 8)
    totals = points.sum(axis=1)
    for item, column, most in zip(found.items, points.T, [1] * 3 + [2] * 5, strict=True):
        expected = stats.pearsonr(column, totals - column)
        assert item.difficulty == pytest.approx(column.mean() / most)
        assert item.discrimination == pytest.approx(
            (expected.statistic, *expected.confidence_interval())
        )
    assert found.scores.mean == pytest.approx(totals.mean())
    assert found.scores.quartiles[2] == pytest.approx(stats.scoreatpercentile(totals, 50))
    assert [n for _, n in found.scores.bars] == list(np.histogram(totals, np.arange(15))[0])
    held = Counter(name for _, name in {(row["student"], row["mistake"]) for row in marks} if name)
    assert {one.name: one.students for one in found.misconceptions if one.students} == held
    cases = {row["student"]: row["case"] for row in course.key() if row["part"] == "2a"}
    dealt = np.array([cases[row["student"]] for row in marks[::8]])
    for group in found.mixes[1].groups:
        assert group.share.mean == pytest.approx(points[dealt == group.name, 3:].sum(1).mean() / 10)


def test_the_test_of_cases_agrees_with_dealing_them_again():
    rng = np.random.default_rng(1)
    first, second = rng.beta(4, 2, 40), rng.beta(3.2, 2, 70)
    expected = stats.permutation_test(
        (first, second), lambda a, b, axis: a.mean(axis) - b.mean(axis), n_resamples=20_000, rng=rng
    )
    found, _ = group_means([first, second])
    assert found.gap == pytest.approx(expected.statistic)
    assert found.p_value == pytest.approx(expected.pvalue, abs=0.015)


def test_too_little_evidence_gives_no_statistic():
    assert correlation(range(19), range(19)) is None
    assert correlation([0.1 + 0.2] * 15 + [0.3] * 15, range(30)) is None
    assert correlation(range(20), range(20)) == pytest.approx((1, 1, 1))
    assert [group.p_value for group in group_means([[0] * 9, [1] * 50])] == [None, None]


def test_a_misconception_is_counted_among_those_who_could_show_it(course):
    def answer(place, variant):
        return {"1a": [variant.givens["c1"], "", variant.keys[0].answer][place % 3]}

    found = {one.name: one for one in graded(course, ONE_ACTIVE, answer).misconceptions}
    assert (found["no_shrinkage"].students, found["no_shrinkage"].exposed) == (20, 40)
    assert "absolute_value_ignored" not in found  # no variant of these cases can reveal it
    assert "20 of 40" in shown(course.graded / "report.html")


def test_a_claim_s_misconception_needs_the_claim_to_be_shown(course):
    sheets = []

    def answer(place, variant):
        sheets.append(variant.keys[0].options)
        return {"1a": "effect_of_intervening"} if "effect_of_intervening" in sheets[-1] else {}

    found = {m.name: m for m in graded(course, problem("lasso.interpret"), answer).misconceptions}
    causal = found["selected_means_causal"]
    assert 0 < causal.students == sum("effect_of_intervening" in shown for shown in sheets)
    assert causal.students <= causal.exposed < len(CLASS) and to_plain(causal.text)


def test_an_unfair_case_shows_and_a_fair_one_does_not(course):
    def answer(place, variant):
        return {"1a": "" if variant.case == "fails" else variant.keys[0].answer} | (
            {"2a": ""} if place % 2 else {}
        )

    unfair, fair = graded(course, ONE_ACTIVE * 2, answer).mixes
    assert [(g.name, g.stands_out) for g in unfair.groups] == [("fails", True), ("holds", True)]
    assert not any(group.stands_out for group in fair.groups)
    assert "case fails scored 33 percentage points below" in shown(course.graded / "report.html")


def test_one_of_several_exercises_is_compared_by_exercise(course):
    either = '[[problem]]\nexercise = ["lasso.one_active", "lasso.two_active"]\n'
    found = graded(course, either, lambda _, v: {"1c": ""} if "two" in v.exercise else {})
    means = {group.name: group.share.mean for group in found.mixes[0].groups}
    assert means == pytest.approx({"lasso.one_active": 1, "lasso.two_active": 2 / 3})
    assert [item.label for item in found.items] == ["1a", "1b", "1c"] * 2


def test_a_part_that_stronger_students_miss_is_flagged(course):
    found = graded(
        course,
        ONE_ACTIVE * 2,
        lambda n, _: {"2c": ""} if n % 2 else dict.fromkeys(["1a", "1b", "1c", "2a"], ""),
    )
    assert [item.label for item in found.items if item.suspect_key] == ["2c"]


def test_the_key_is_not_blamed_for_a_named_mistake(course):
    weak = dict.fromkeys(["1a", "1b", "1c", "2c"], "")
    found = graded(course, TEXTBOOK * 2, lambda n, _: {"2a": "0.8"} if n % 2 else weak)
    assert [(item.label, item.suspect_key) for item in found.items if item.backwards] == [
        ("2a", False)
    ]
    assert "its key" not in (course.graded / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("typed", "phrase"),
    [
        (lambda v: str(-Decimal(v.values["b1"])), "The right answer with the opposite sign"),
        (lambda v: str(100 * Decimal(v.values["b1"])), "100 times the right answer"),
        (lambda v: str(Decimal(v.values["b1"]) / 10), "The right answer divided by 10"),
        (lambda v: v.givens["lam"], "The given λ"),
        (lambda v: v.keys[1].answer, "The answer to 1b"),
        (lambda v: "7.77", "The same number, although their keys differ:"),
        (
            lambda v: str(Decimal(v.values["b1"]) * Decimal("3.3")),
            "About 3.3 times the right answer",
        ),
        (lambda v: "no idea", "Not readable:"),
    ],
)
def test_unexplained_answers_are_grouped_across_different_numbers(course, typed, phrase):
    found = graded(course, ONE_ACTIVE, lambda _, variant: {"1a": typed(variant)}, CLASS[:12])
    commonest = found.items[0].patterns[0]
    assert to_plain(commonest.words) == phrase and commonest.students >= 9
    assert not found.items[1].patterns


def test_a_true_claim_that_many_miss_is_listed(course):
    def answer(place, variant):
        return {"1a": " ".join(variant.keys[0].answer.split()[1:])}

    (item,) = graded(course, problem("lasso.interpret"), answer).items
    assert item.patterns and all(
        to_plain(p.words).startswith("Did not tick: ") for p in item.patterns
    )


def test_a_small_class_with_absence_and_doubt(course):
    course.build(TEXTBOOK, students=CLASS[:5])
    rows = answers(
        s0=f"{RIGHT},", s1=f"{WRONG},", s2=f"{UNREADABLE},", s3=f"{RIGHT},{course.codes()['s0']}"
    )
    found = report(course.grade(rows.replace("1c", "1c,sheet")))
    assert (found.scores.students, found.scores.mean) == (3, pytest.approx(7 / 3))
    second = found.items[1]
    assert (second.students, second.waiting, second.difficulty) == (2, 1, 0.5)
    assert not any(item.discrimination for item in found.items)
    text = shown(course.graded / "report.html")
    for phrase in (
        "fewer than 20 students",
        "not counted as zero: 1 student",
        "review for 1 student",
    ):
        assert phrase in text
    assert not re.search(r"\bs\d", text)


def test_a_class_with_no_marks_has_a_report(course):
    course.build(TEXTBOOK)
    course.grade(answers(stranger=RIGHT, s1=",,"))
    assert "No student has a mark yet" in shown(course.graded / "report.html")


def test_every_problem_is_in_one_self_contained_page(course):
    manifest = course.build(
        "".join(map(problem, FEATURED)), students=CLASS, top="pool = 1"
    ).manifest
    exgen.grade(course.out, exgen.simulate(course.out))
    root = page(course.graded / "report.html")
    rows = root.get_element_by_id("parts").xpath(".//th[@scope='row']")
    assert [words(row).split()[0] for row in rows] == manifest.labels()
    assert all(url.startswith(("#", "data:")) for url in root.xpath("//@href | //@src"))
    assert all(svg.get("aria-label") or svg.get("aria-hidden") for svg in root.iter("svg"))
    assert not {"nan", "None", "inf"} & set(words(root.find(".//main")).split())
