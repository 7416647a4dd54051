"""Which columns say who a student is, and what happens when an id changes hands."""

import pytest

from exgen.errors import ExgenError
from exgen.people.roster import read_roster
from tests.course import ONE_ACTIVE, TEXTBOOK, run, snapshot
from tests.grading.instructor import RIGHT, answers, decide
from tests.grading.test_other_sheets import key

CLASS = "id,name,email\n1,Ada Example,ada@example.com\n2,Bob Sample,bob@example.com\n"
TWO_IDS = "registration;name;id\n0000417;Ada Sample;asample\n0000418;Ben Placeholder;bplace\n"
POLISH = "Nr;Numer albumu;Imię;Nazwisko;Adres\n1;5417;Ada;Example;ada@example.com\n"
FULL = ("3", "graded")


def build(course, roster, problems=TEXTBOOK, top="", **options):
    course.set_up(problems, top=f"pool = 1\n{top}")
    course.write("roster.csv", roster)
    return course.rebuild(**options).manifest


@pytest.mark.parametrize("top", ["", "versions = 2"])
@pytest.mark.parametrize(
    "newcomer", ["Cam Other,cam@example.com", "Cam Sample,cam@example.com", "Cam Other,"]
)
def test_an_id_does_not_change_hands(course, newcomer, top):
    build(course, CLASS, top=top)
    before = snapshot(course.out)
    with pytest.raises(ExgenError, match=r"2 was Bob Sample <bob@example\.com> and is now Cam"):
        build(course, CLASS.replace("Bob Sample,bob@example.com", newcomer), top=top)
    assert snapshot(course.out) == before
    command = ("build", course.assignment, "--to", "moodle", "--out", course.out)
    assert run(*command, "--same-people").exit_code == 0
    assert run(*command).exit_code == 0


@pytest.mark.parametrize(
    "who",
    ["2,Bob Sample,bob@example.com", ",,BOB@example.com", "bob@example.com,,", "2,Bob Sample,"],
)
def test_answers_under_a_former_name_or_email_are_still_theirs(course, who):
    build(course, CLASS)
    build(course, CLASS.replace("Bob Sample,bob@", "Robin Other,robin@"), same_people=True)
    course.grade(f"student,name,email,1a,1b,1c\n{who},{RIGHT}\n")
    assert course.scores() == {"1": ("", "absent"), "2": FULL}


def test_a_former_email_that_a_classmate_now_has_is_the_classmates(course):
    build(course, "id,name,email\n1,Ada Example,bob@example.com\n2,Bob Sample,\n")
    build(course, CLASS)
    course.grade(f"email,1a,1b,1c\nbob@example.com,{RIGHT}\n")
    assert course.scores() == {"1": ("", "absent"), "2": FULL}


def test_a_confirmed_change_keeps_the_students_decisions(course):
    build(course, CLASS)
    course.grade(answers(**{"2": RIGHT}))
    decide(course, "2", "", points="1", comment="See me.")
    course.grade(answers(**{"2": RIGHT}))
    renamed = CLASS.replace("Bob Sample,bob@", "Robin Other,robin@")
    build(course, renamed, same_people=True)
    build(course, renamed)
    result = course.grade(answers(**{"2": RIGHT})).students[1]
    assert (result.points, result.comment) == (1, "See me.")


def test_an_id_does_not_change_hands_by_way_of_a_roster_without_names(course):
    build(course, CLASS)
    build(course, "id\n1\n2\n")
    with pytest.raises(ExgenError, match="--same-people"):
        build(course, CLASS.replace("Bob Sample,bob@", "Cam Other,cam@"))


def test_an_id_does_not_change_hands_once_its_holder_has_left(course):
    build(course, CLASS)
    without = CLASS.replace("2,Bob Sample,bob@example.com\n", "")
    build(course, without)
    with pytest.raises(ExgenError, match="--same-people"):
        build(course, f"{without}2,Cam Other,cam@example.com\n", reissue=True)


@pytest.mark.parametrize(
    "details", ["Robin Other,BOB@example.com", "Sample Bob J.,b@example.org", "Bob Sample,", ","]
)
def test_a_new_name_or_a_new_email_is_the_same_person(course, details):
    code = build(course, CLASS).sheets[1].code
    assert (
        build(course, CLASS.replace("Bob Sample,bob@example.com", details)).sheets[1].code == code
    )


@pytest.mark.parametrize(
    "headings",
    [
        "Id,Hora de inicio,Hora de finalización,Correo electrónico,Nombre",
        "ID,開始時刻,完了時刻,メール,名前",
    ],
)
def test_the_row_counter_of_a_form_is_no_id(course, headings):
    ada, bob = (",".join(key(sheet)) for sheet in build(course, CLASS, ONE_ACTIVE).sheets)
    course.grade(
        f"{headings},1a,1b,1c\n1,2026-10-01,2026-10-01,bob@example.com,Bob Sample,{bob}\n"
        "2,2026-10-01,2026-10-01,ada@example.com,Ada Example,9,9,\n"
        f"3,2026-10-01,2026-10-02,ada@example.com,Ada Example,{ada}\n"
    )
    assert course.scores() == {"1": FULL, "2": FULL}


def test_an_id_that_contradicts_the_email_is_not_graded(course):
    build(course, CLASS)
    grades = course.grade(f"id,Sähköposti,1a,1b,1c\n1,bob@example.com,{RIGHT}\n")
    assert "the email is that of 2" in grades.unmatched[0].reason
    assert all(result.points is None for result in grades.students)


def test_an_email_under_any_heading_is_enough(course):
    build(course, CLASS)
    course.grade(f"Sähköposti,1a,1b,1c\nbob@example.com,{RIGHT}\n")
    assert course.scores()["2"] == FULL


def test_ids_beside_two_dates_are_still_ids(course):
    build(course, CLASS)
    course.grade(f"id,opened,closed,1a,1b,1c\n2,2026-10-01,2026-10-02,{RIGHT}\n")
    assert course.scores()["2"] == FULL


def test_a_tutors_address_is_not_the_students(course):
    path = course.write("class.csv", "id,tutor\n1,t@example.com\n2,t@example.com\n")
    assert [student.email for student in read_roster(path, print)] == ["", ""]


@pytest.mark.parametrize(
    ("heading", "typed"), [("student", "0000417"), ("registration", "417"), ("id", "ASample")]
)
def test_any_id_of_the_roster_finds_the_student(course, heading, typed):
    build(course, TWO_IDS)
    course.grade(f"{heading},1a,1b,1c\n{typed},{RIGHT}\n")
    assert course.scores() == {"asample": FULL, "bplace": ("", "absent")}


def test_a_second_id_is_neither_a_row_number_nor_somebody_elses(course):
    roster = "student id,id,username\n5001,1,5002\n5002,2,shared\n5003,3,shared\n5004,4,dee\n"
    students = read_roster(course.write("class.csv", roster), print)
    assert [student.other_ids for student in students] == [(), (), (), ("dee",)]


def test_a_student_keeps_their_sheet_when_the_other_id_comes_first(course):
    before = build(course, TWO_IDS)
    after = build(course, TWO_IDS.replace("registration", "student number"))
    assert [sheet.code for sheet in after.sheets] == [sheet.code for sheet in before.sheets]


def test_the_instructor_names_the_columns(course):
    with pytest.raises(ExgenError, match="roster_columns"):
        build(course, POLISH)
    with pytest.raises(ExgenError, match="no column is headed 'Imie ojca'"):
        build(course, POLISH, top='roster_columns = { id = "Numer albumu", name = "Imie ojca" }')
    top = 'roster_columns = { id = "Numer albumu", first_name = "Imię", last_name = "Nazwisko" }'
    (student,) = build(course, POLISH, top=top).students
    assert student[:3] == ("5417", "Ada Example", "ada@example.com")
