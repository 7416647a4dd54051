"""Policy, from the assignment file to `scores.csv`. The key is 0.6000, 0.1900 and `holds`."""

import pytest

import exgen
from tests.course import ONE_ACTIVE, TEXTBOOK, read_csv
from tests.grading.instructor import answers

NO_SHRINKAGE = "0.8,0.01,holds"  # 1a is the mistake, and 1b follows from it
RAW = "0.6,0.73,holds"
LONG_KEY = ONE_ACTIVE + "set = { rho = 0.87, c1 = 0.83, c2 = 0.74, lam = 0.20 }\n"  # 1b: 0.1919


def marked(course, row, problems=TEXTBOOK, policy=""):
    course.build(problems, ["s1"], top=f"pool = 1\n[policy]\n{policy}")
    course.grade(answers(s1=row))
    marks = read_csv(course.graded / "marks.csv")
    return [(mark["outcome"], mark["points"]) for mark in marks], course.scores()["s1"][0]


@pytest.mark.parametrize(
    ("policy", "points"), [("", "1"), ("carried = 0.25", "0.25"), ("carried = 0", "0")]
)
def test_credit_for_a_carried_answer(course, policy, points):
    parts, total = marked(course, NO_SHRINKAGE, policy=policy)
    assert parts == [("mistake", "0"), ("carried", points), ("correct", "1")]
    assert float(total) == 1 + float(points)


@pytest.mark.parametrize(("policy", "points"), [("", "0.5"), ("imprecise = 0.9", "0.9")])
def test_credit_for_an_imprecise_answer(course, policy, points):
    assert marked(course, "0.63,0.19,holds", LONG_KEY, policy)[0][1] == ("imprecise", points)


def test_credit_for_one_mistake_leaves_the_others_alone(course):
    policy = "mistakes = { raw_correlation = 0.3 }"
    assert marked(course, RAW, policy=policy)[0][1] == ("mistake", "0.3")
    assert marked(course, NO_SHRINKAGE, policy=policy)[0][0] == ("mistake", "0")


def test_a_problem_s_credit_comes_before_the_assignment_s(course):
    own = TEXTBOOK + "mistakes = { raw_correlation = 0.1 }"
    assert marked(course, RAW, own, "mistakes = { raw_correlation = 0.3 }")[1] == "2.1"


@pytest.mark.parametrize(
    ("change", "points", "total"),
    [
        ("points = 10\nweights = { b1 = 3 }", ["6", "0", "2"], "8"),
        ("weights = { kkt = 0.5 }", ["1", "0", "0.5"], "1.5"),
        ("points = 1", ["0.3333", "0", "0.3333"], "0.6667"),
        ('drop = ["resid2"]', ["1.5", "0", "1.5"], "3"),
    ],
)
def test_weights_share_out_a_problem_s_points(course, change, points, total):
    parts, earned = marked(course, RAW, TEXTBOOK + change)
    assert ([part[1] for part in parts], earned) == (points, total)


def test_a_dropped_part_needs_no_review_and_still_carries(course):
    dropped = TEXTBOOK + 'drop = ["b1"]'
    assert marked(course, NO_SHRINKAGE, dropped)[1] == "3"
    marked(course, "1 or 2,0.19,holds", dropped)
    assert course.scores()["s1"] == ("3", "graded")
    assert read_csv(course.graded / "review.csv") == []


@pytest.mark.parametrize(
    ("policy", "value"),
    [("", None), ('decimal_mark = ","', 1.25), ('decimal_mark = "."', 1250)],
)
def test_the_decimal_mark_settles_an_ambiguous_number(course, policy, value):
    course.build(TEXTBOOK, top=f"pool = 1\n[policy]\n{policy}")
    result = course.grade(answers(s1='"1,250","0,19",holds')).students[0]
    assert [part.mark.value for part in result.parts[:2]] == [value, pytest.approx(0.19)]
    assert result.status == ("graded" if policy else "review")


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("carried = 50", "carried = '50'"),
        ("imprecise = -1", "imprecise = '-1'"),
        ("mistakes = { raw_corelation = 1 }", "Did you mean 'raw_correlation'"),
        ('decimal_mark = ";"', "decimal_mark"),
    ],
)
def test_a_bad_policy_is_refused(course, policy, message):
    with pytest.raises(exgen.ExgenError, match=message):
        marked(course, RAW, policy=policy)
