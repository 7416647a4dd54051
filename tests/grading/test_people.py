"""Two people's work is never taken for one person's attempts."""

from itertools import permutations

import pytest

from exgen.people.sameness import names_agree, names_clash
from tests.course import TEXTBOOK, read_csv, run
from tests.grading.instructor import RIGHT

ROSTER = "id,name,email\n101,Ada Example,ada@example.com\n102,Bo Sample,bo@example.com\n"
GRADEBOOK = "Student,ID,SIS User ID,SIS Login ID,Section,Homework (1)\n    Points Possible,,,,,3\n"
NOTHING = "9,9,"
ABSENT, NONE, FULL = ("", "absent"), ("0", "graded"), ("3", "graded")


def build(course, roster="", top=""):
    course.set_up(TEXTBOOK, students=(), top=f"pool = 1\n{top}")
    listed = course.write("class.csv", roster) if roster else None
    return course.rebuild(roster=listed).manifest


def canvas(manifest, *people):
    """Each person is a name, a Canvas id, a SIS id and their answers."""
    code = manifest.problems[0].pool[0].code
    rows = (f'{name},{own},{sis},1,"{cell}",0\n' for name, own, sis, cell in people)
    return f"name,id,sis_id,section_id,1: Variant {code},3.0\n" + "".join(rows)


def moodle(manifest, *people):
    code = manifest.problems[0].pool[0].code
    lines = ["Name,ID number,Email address,Status,Grade/3.00,Question 1,Response 1"]
    for *who, typed in people:
        cell = "; ".join(f"part {n}: {text}" for n, text in enumerate(typed.split(","), 1))
        lines.append(f"{','.join(who)},Finished,0.00,Variant {code},{cell}")
    return "\n".join(lines)


def gradebook(course, responses, *rows):
    export = course.write("export.csv", GRADEBOOK + "".join(f"{row},,A,\n" for row in rows))
    course.grade(responses, gradebook=export)
    filled = read_csv(course.graded / "gradebook.csv")[1:]
    return {row["Student"]: row["Homework (1)"] for row in filled}


ADA = ("Ada Example", "5001", "101", NOTHING)
GUEST = ("Guest Auditor", "101", "", RIGHT)


@pytest.mark.parametrize("roster", ["", ROSTER, "id\n101\n"])
@pytest.mark.parametrize("people", list(permutations([ADA, GUEST])))
def test_a_canvas_id_is_not_a_sis_id(course, roster, people):
    report = canvas(build(course, roster), *people)
    filled = gradebook(course, report, "Ada Example,5001,101", "Guest Auditor,101,")
    assert (course.scores()["101"], course.scores()["canvas-101"]) == (NONE, FULL)
    assert filled == {"Ada Example": "0", "Guest Auditor": "3"}


def test_a_canvas_id_does_not_stand_in_for_an_absent_student(course):
    course.grade(canvas(build(course, ROSTER), GUEST))
    assert course.scores() == {"101": ABSENT, "102": ABSENT, "canvas-101": FULL}


def test_a_canvas_id_serves_with_the_name_or_gives_way_to_it(course):
    people = [("Ada B. Example", "101", "", RIGHT), ("Bo Sample", "103", "", NOTHING)]
    course.grade(canvas(build(course, f"{ROSTER}103,Cy Test,\n"), *people))
    assert course.scores() == {"101": FULL, "102": NONE, "103": ABSENT}


@pytest.mark.parametrize("name", ["Bo Sample", "Ada Example"])
@pytest.mark.parametrize(
    ("sis_id", "ids"), [("0101", ["101", "0101"]), ("101", ["canvas-5001", "canvas-5002"])]
)
def test_canvas_accounts_stay_apart_without_a_roster(course, name, sis_id, ids):
    manifest, other = build(course), (name, "5002", sis_id, RIGHT)
    for order in sorted(set(permutations([0, 1, 0, 1], 3))):
        people = [(ADA, other)[at] for at in order]
        course.grade(canvas(manifest, *people))
        assert course.scores() == dict(zip(ids, [NONE, FULL], strict=True))


def test_two_accounts_that_fit_one_student_go_to_review(course):
    report = canvas(build(course, ROSTER), ADA, ("Ada Example", "5002", "101", RIGHT))
    doubt = course.grade(report).students[0].doubt
    assert course.scores()["101"][1] == "review"
    assert "Canvas id 5001" in doubt
    assert "Canvas id 5002" in doubt


@pytest.mark.parametrize(("roster", "ada"), [("", "ada@example.com"), (ROSTER, "101")])
def test_a_shared_id_number_in_moodle(course, roster, ada):
    manifest = build(course, roster)
    both = [("Ada Example", "101", "ada@example.com", NOTHING), ("Zed Other", "101", "z@x", RIGHT)]
    for people in permutations(both):
        course.grade(moodle(manifest, *people))
        assert (course.scores()[ada], course.scores()["z@x"]) == (NONE, FULL)


@pytest.mark.parametrize(
    ("who", "status"),
    [
        ("101,Zed Other,", "review"),
        ("101,Zed Example,zed@example.com", "review"),
        ("0101,Zed Example,", "review"),
        ("0101,Zed Other,", "absent"),
        ("101,Zed Other,zed@example.com", "absent"),
        ("101,Zed Other,ada@example.com", "graded"),
        ("101,Addie Example,", "graded"),
        ("0101,A. Exmaple,home@example.com", "graded"),
    ],
)
@pytest.mark.parametrize("top", ["", "versions = 2"])
def test_a_name_is_checked_against_the_students_own(course, top, who, status):
    build(course, ROSTER, top)
    course.grade(f"id,name,email,version,1a,1b,1c\n{who},{'A' * bool(top)},{RIGHT}\n")
    assert course.scores()["101"][1] == status


@pytest.mark.parametrize(
    ("first", "second", "statuses"),
    [
        ("7,Ada Example,", "7,Bo Sample,", ["review"]),
        ("7,Ada Example,", "7,Bo Example,", ["review"]),
        ("7,,ada@example.com", "7,,bo@example.com", ["review"]),
        ("7,,home@example.com", "8,,home@example.com", ["review"]),
        (",Ada Example,", ",Ada Example,", ["review"]),
        ("07,Ada Example,", "7,Bo Sample,", ["graded", "graded"]),
        ("7,Ada Example,ada@example.com", "7,Bo Sample,bo@example.com", ["graded", "graded"]),
        ("07,Ada Example,", "7,ada,", ["graded"]),
    ],
)
def test_a_later_row_on_unnamed_copies_does_not_replace_another_persons(
    course, first, second, statuses
):
    one, two = (sheet.code for sheet in build(course, top="copies = 2").sheets)
    rows = f"{first},{one},2027-01-05,{NOTHING}\n{second},{two},2027-01-06,{RIGHT}\n"
    grades = course.grade(f"id,name,email,sheet,time,1a,1b,1c\n{rows}")
    assert [result.status for result in grades.students] == statuses


@pytest.mark.parametrize("row", ["Guest Auditor,101,", "Zed Other,5009,0101"])
def test_a_stranger_in_the_gradebook_gets_nobodys_grade(course, row):
    build(course, ROSTER)
    responses = f"id,1a,1b,1c\n101,{RIGHT}\n102,{NOTHING}\n"
    assert gradebook(course, responses, row, "Bo Sample,5002,102") == {"Bo Sample": "0"}


def test_a_mistyped_id_without_a_roster_stays_out_of_the_gradebook(course):
    build(course, top="versions = 2")
    responses = f"id,name,version,1a,1b,1c\n101,Zed Other,A,{RIGHT}\n"
    assert gradebook(course, responses, "Ada Example,5001,101") == {}


@pytest.mark.parametrize(
    ("other", "agree", "clash"),
    [
        ("NUNEZ, Jose", True, False),
        ("J. Núñez-Test", True, False),
        ("nunezjose", True, False),
        ("", True, False),
        ("Ada Núñez", False, False),
        ("Ada Example", False, True),
    ],
)
def test_names(other, agree, clash):
    for pair in permutations(["José Núñez", other]):
        assert (names_agree(*pair), names_clash(*pair)) == (agree, clash)


def test_the_summary_when_nobody_is_found(course):
    build(course, top="copies = 2")
    result = run("grade", course.out, course.write("r.csv", f"id,1a,1b,1c\n7,{RIGHT}\n"))
    assert "Students found: 0, rows not marked: 1" in result.stdout
