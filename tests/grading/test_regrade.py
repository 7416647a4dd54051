import json
import shutil
from dataclasses import replace
from fractions import Fraction

import pytest

import exgen
from exgen.authoring.bank import BUILT_IN
from exgen.cli.summary import summarize
from exgen.grading.reports import scores
from tests.course import TEXTBOOK, run, snapshot
from tests.grading.instructor import RIGHT, WRONG, answers, decide, moved, totals

CARRIED = "0.5,0.28,"
CLASS = answers(s1=RIGHT, s2=CARRIED, s3=WRONG)
STRICT = "pool = 4\n[policy]\ncarried = 0"


@pytest.fixture
def graded(course):
    course.build(TEXTBOOK)
    assert course.grade(CLASS).changes == []
    assert totals(course) == {"s1": "3", "s2": "1", "s3": "2"}
    return course


def again(course, *options):
    return run("grade", course.out, course.folder / "responses.csv", *options)


def test_grading_again_changes_nothing_and_says_when_to_build(graded):
    graded.grade(CLASS)
    before = snapshot(graded.graded)
    assert "only after `exgen build`" in again(graded).stdout
    graded.set_up(TEXTBOOK + "points = 6")
    assert "Build again" in again(graded).stderr
    assert snapshot(graded.graded) == before


@pytest.mark.parametrize(
    ("upgraded", "why"), [(False, "key fixed"), (True, "key or accepted range changed")]
)
def test_a_fixed_key_is_named(course, upgraded, why):
    shutil.copytree(BUILT_IN / "lasso", course.folder / "mine")
    file = course.folder / "mine/one_active.py"
    right = file.read_text(encoding="utf-8")
    file.write_text(right.replace("c2 - rho * b1)", "c2 - rho * b1 - 0.01)"), encoding="utf-8")
    course.build(TEXTBOOK.replace("lasso.one_active", "mine/one_active.py"))
    text = answers(s1=RIGHT, s2="0.6,0.18,holds", s3=WRONG)
    course.grade(text)
    if upgraded:
        as_release_1_marked(course, "s1", "", "")
    file.write_text(right, encoding="utf-8")
    course.rebuild()
    course.grade(text)
    assert moved(course) == {
        "s1": ("2", "3", f"1b: {why} (0 to 1)"),
        "s2": ("3", "2", f"1b: {why} (1 to 0)"),
    }


def test_a_dropped_part_is_named(graded):
    graded.build(TEXTBOOK + 'drop = ["resid2"]')
    graded.grade(CLASS)
    why = "1b: part dropped (0 to 0); points changed for 1a, 1c"
    assert moved(graded)["s3"] == ("2", "3", why)


def test_a_change_of_policy_is_named_on_the_terminal(graded):
    graded.build(TEXTBOOK, top=STRICT)
    lines = [" ".join(line.split()) for line in again(graded).stdout.splitlines()]
    assert "s2 1/3 0/3 1b: policy changed (1 to 0)" in lines
    assert list(moved(graded)) == ["s2"]
    graded.write("responses.csv", answers(s1=WRONG))
    assert "--never-lower" not in again(graded).stdout


def test_new_answers_and_decisions_are_named(graded):
    decide(graded, "s3", "1b", points="0.5")
    graded.grade(answers(s1=WRONG, s2="0.4,0.28,", s3=WRONG))
    assert moved(graded) == {
        "s1": ("3", "2", "1b: new answer (1 to 0)"),
        "s2": ("1", "0", "1b: new answer to 1a (1 to 0)"),
        "s3": ("2", "2.5", "1b: your decision (0 to 0.5)"),
    }


def test_a_total_that_hides_a_regrade_says_so(graded):
    decide(graded, "s2", "", points="2")
    assert not any("hides" in note for note in graded.grade(CLASS).notes)
    graded.build(TEXTBOOK, top=STRICT)
    assert any("hides new marks for parts (1): s2" in note for note in graded.grade(CLASS).notes)
    why = "1b: policy changed (1 to 0); your total in review.csv hides this, or it would be 0"
    assert moved(graded) == {"s2": ("2", "2", why)}


def as_release_1_marked(course, student, before, after):
    """Rewrite the last run in format 1, with another mark for one part."""
    path = course.graded / ".exgen/marks.json"
    record = json.loads(path.read_bytes())
    for own in record["students"].values():
        own["parts"] = ";".join(part.rsplit(",", 2)[0] for part in own["parts"].split(";"))
        for field in ("email", "rules", "sources", "typed"):
            del own[field]
    own = record["students"][student]
    own["parts"] = own["parts"].replace(before, after)
    seed_check = json.loads((course.out / "manifest.json").read_bytes())["seed_check"]
    path.write_text(json.dumps(record | {"format": 1, "seed_check": seed_check}))


def test_a_changed_rule_is_named_but_not_for_what_else_changed(graded):
    as_release_1_marked(graded, "s3", "wrong,0", "carried,1")
    graded.grade(answers(s1=WRONG, s2=CARRIED, s3=WRONG))
    assert {student: row[2] for student, row in moved(graded).items()} == {
        "s1": "1b: new answer (1 to 0)",
        "s3": "1b: marking rule changed for follow-through, from carried to wrong (1 to 0)",
    }
    as_release_1_marked(graded, "s3", "", "")
    graded.build(TEXTBOOK, top=STRICT)
    graded.grade(answers(s1=WRONG, s2=CARRIED, s3=WRONG))
    assert moved(graded) == {"s2": ("1", "0", "1b: policy changed (1 to 0)")}


def test_a_late_file_alone_shows_the_marks_that_vanish(course):
    course.build(TEXTBOOK)
    first, late = (
        course.write(name, text)
        for name, text in [("first.csv", answers(s1=RIGHT)), ("late.csv", answers(s2=WRONG))]
    )
    run("grade", course.out, first)
    page = course.graded / "feedback/s1.html"
    assert b"<math" in page.read_bytes()
    result = run("grade", course.out, late, "--allow-missing")
    assert "no longer marked: 1, newly marked: 1" in result.stdout
    assert moved(course) == {
        "s1": ("3", "", "their answers are not in these files"),
        "s2": ("", "2", "new answers"),
    }
    assert not page.exists() or b"<math" not in page.read_bytes()
    assert "s1. To add a late file" in run("grade", course.out, late).stderr
    assert "late file" not in run("grade", course.out, first, late).stderr
    assert moved(course) == {"s1": ("3", "3", "their answers are in the files again")}


def test_the_feedback_of_somebody_no_longer_graded_goes(course):
    course.build(TEXTBOOK, students=(), top="pool = 1\ncopies = 2")
    first, second = course.codes().values()
    course.grade(f"student,sheet,1a,1b,1c\nann,{first},{RIGHT}\n", pdf=True)
    assert list(course.graded.glob("feedback/ann.*"))
    course.grade(f"student,sheet,1a,1b,1c\nben,{second},{RIGHT}\n")
    assert [path.name for path in course.graded.glob("feedback/*")] == ["ben.html"]
    assert moved(course)["ann"] == ("3", "", "their answers are not in these files")


def test_never_lower_holds_until_allow_lower(graded):
    graded.build(TEXTBOOK, top=STRICT)
    again(graded, "--never-lower")
    why = "1b: policy changed (1 to 0); held by --never-lower, or it would be 0"
    assert moved(graded) == {"s2": ("1", "1", why)}
    graded.grade(answers(s3=RIGHT))
    assert totals(graded) == {"s1": "3", "s2": "1", "s3": "3"}
    assert any("keeps up: s2, s3" in note for note in graded.grade(CLASS).notes)
    assert totals(graded) == {"s1": "3", "s2": "1", "s3": "3"}
    again(graded, "--allow-lower")
    assert moved(graded)["s2"] == ("1", "0", "no longer held by --never-lower")
    again(graded)
    assert totals(graded) == {"s1": "3", "s2": "0", "s3": "2"}


def test_never_lower_may_follow_the_run_that_showed_the_fall(graded):
    graded.build(TEXTBOOK, top=STRICT)
    assert "--never-lower" in again(graded).stdout
    again(graded, "--never-lower")
    assert totals(graded)["s2"] == "1"


def test_never_lower_does_not_undo_a_fall_from_before_the_last_build(graded):
    graded.build(TEXTBOOK, top=STRICT)
    again(graded)
    graded.build(TEXTBOOK + "points = 6", top=STRICT)
    again(graded, "--never-lower")
    assert totals(graded)["s2"] == "0"


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("points = 6", [6, 2, 4]),
        ("points = 1", [1, Fraction(1, 3), Fraction(2, 3)]),
        ('drop = ["b1"]', [3, 1, 2]),
        # Full marks on the first problem buy nothing on a second.
        (TEXTBOOK, [3, 1, 2]),
    ],
)
def test_never_lower_keeps_the_share_when_the_points_change(graded, change, expected):
    graded.build(TEXTBOOK + change, top=STRICT)
    for _ in range(2):
        assert [r.points for r in graded.grade(CLASS, never_lower=True).students] == expected


def test_the_instructor_can_still_lower_a_mark_by_hand(graded):
    decide(graded, "s3", "1b", points="1")
    graded.grade(CLASS, never_lower=True)
    decide(graded, "s3", "1b", points="0.1")
    decide(graded, "s1", "", points="0")
    for _ in range(2):
        graded.grade(CLASS)
        assert totals(graded) == {"s1": "0", "s2": "1", "s3": "2.1"}


def test_a_total_in_doubt_is_no_floor(course):
    course.build(TEXTBOOK)
    course.grade(f"student,sheet,1a,1b,1c\ns1,{course.codes()['s2']},{RIGHT}\n", never_lower=True)
    assert course.grade(answers(s1=WRONG)).students[0].points == 2


def test_simulated_marks_are_no_floor(course):
    course.build(TEXTBOOK)
    simulated = exgen.simulate(course.out)
    for _ in range(2):
        assert exgen.grade(course.out, simulated, allow_missing=True).students[0].points
        grades = course.grade(answers(s1="9,9,fails"), never_lower=True)
        assert [result.points for result in grades.students] == [0, None, None]
        assert grades.changes == []


def test_marks_of_another_assignment_are_no_floor(graded):
    graded.build(TEXTBOOK, seed="another", reissue=True)
    assert graded.grade(answers(s1=WRONG), never_lower=True).students[0].points == 2


def test_marks_that_differ_from_the_lms_are_listed(graded, capsys):
    grades = graded.grade(CLASS)
    for at, points in [(1, 0), (2, 2)]:
        grades.students[at] = replace(grades.students[at], lms_points=Fraction(points))
    assert b"s2,Student s2,0,1,3\r\n" in dict(scores.files(grades))["lms-differences.csv"]
    summarize(grades)
    shown = capsys.readouterr().out.split("LMS's (its highest attempt): 1\n")[1].splitlines()
    assert shown[1].split() == ["s2", "Student", "s2", "0", "1"]
