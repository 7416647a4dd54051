"""Moodle's worksheet and the gradebooks of Brightspace and Blackboard, as rosters and filled in."""

import csv
from pathlib import Path

import pytest

from exgen import ExgenError
from exgen.people.roster import read_roster
from tests.course import TEXTBOOK
from tests.grading.instructor import RIGHT, UNREADABLE, WRONG, answers

SAMPLES = Path(__file__).parents[1] / "fixtures"
ROWS = (
    '{0}7,Ada Sample,ada@example.com,x,,"20,00",Tak,-,"4 stycznia 2027, 10:00",\n'
    '{0}8,Ben Placeholder,ben@example.com,x,"3,00","20,00",Tak,-,-,<p>Keep this</p>\n'
)
POLISH = "Identyfikator,Imię i nazwisko,Poczta,Stan,Ocena,Maks,Można,Praca,Ocena (czas),Uwagi\n"
GERMAN = "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Kann,Abgabe,Zeit,Text\n"
CLASS = "id,name,email\n00417,Ada Sample,ada@example.com\n00418,Ben Placeholder,ben@example.com\n"


def sample(name):
    return (SAMPLES / f"{name}.csv").read_text(encoding="utf-8-sig")


def filled(course, export, ben=WRONG, **options):
    course.set_up(TEXTBOOK + "points = 3\n", top='title = "HW"\npool = 1')
    course.write("roster.csv", CLASS)
    course.rebuild()
    given = answers(**{"00417": RIGHT, "00418": ben})
    grades = course.grade(given, gradebook=course.write("export.csv", export), **options)
    with (course.graded / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file)), " ".join(grades.notes)


@pytest.mark.parametrize(
    "text",
    [
        sample("moodle-worksheet-french"),
        POLISH + ROWS.format("Uczestnik "),
        GERMAN + ROWS.format("Teilnehmer/in"),
        GERMAN + ROWS.format("Teilnehmer/in") + "Summe,,,,3\n",
    ],
)
def test_a_worksheet_is_a_roster_in_any_language_and_its_numbers_are_no_ids(course, text):
    assert [s[:3] for s in read_roster(course.write("w.csv", text), print)] == [
        ("ada@example.com", "Ada Sample", "ada@example.com"),
        ("ben@example.com", "Ben Placeholder", "ben@example.com"),
    ]


def test_a_roster_that_resembles_a_worksheet_keeps_its_ids(course):
    text = "id,name,email,year,group,seen\nab12,Ada,ada@example.com,2,A,-\n"
    assert read_roster(course.write("r.csv", text), pytest.fail)[0].id == "ab12"


@pytest.mark.parametrize("name", ["brightspace-gradebook", "blackboard-gradebook"])
def test_a_gradebook_is_a_roster_with_a_username_for_a_missing_number(course, name):
    ada, ben = read_roster(course.write("g.csv", sample(name).replace("00418", "")), pytest.fail)
    assert (ada.id, ada.name, ada.other_ids) == ("00417", "Ada Sample", ("asample",))
    assert ben.id == "bplace"


def test_a_worksheet_is_filled_to_its_maximum_without_its_comments(course):
    rows, notes = filled(course, POLISH + ROWS.format("Uczestnik "))
    assert rows[0][4:] == ["Ocena", "Maks", "Ocena (czas)"]
    assert [(row[0], row[4], row[6]) for row in rows[1:]] == [
        ("Uczestnik 7", "20", "4 stycznia 2027, 10:00"),
        ("Uczestnik 8", "13.3333", "-"),
    ]
    assert "Allow updating records" in notes
    assert "00418 (3 to 13.3333)" in notes


def test_a_worksheet_with_a_scale_is_refused(course):
    with pytest.raises(ExgenError, match="no maximum grade"):
        filled(course, POLISH + ROWS.format("Uczestnik ").replace('"20,00"', "Pass"))


def test_brightspace_keeps_its_keys_and_its_last_column(course):
    rows, _ = filled(course, sample("brightspace-gradebook"), ben=UNREADABLE)
    assert rows[0][5:] == ["HW Points Grade <Numeric MaxPoints:10>", "End-of-Line Indicator"]
    assert rows[1:] == [["#00417", "#asample", "Sample", "Ada", "ada@example.com", "10", "#"]]
    rows, _ = filled(course, sample("brightspace-gradebook"), column="Other")
    assert (rows[0][5:], rows[2][5:]) == (["Other Points Grade", rows[0][-1]], ["2", "#"])


def test_blackboard_keeps_its_column_id_and_leaves_other_grades_out(course):
    export = sample("blackboard-gradebook").replace('"Yes",""', '"Yes","4","Needs Grading"')
    rows, _ = filled(course, export.replace('"HW', '"HW 2 [Total Pts: 5 Score] |7","HW'))
    assert rows[0][2:] == ["Username", "Student ID", "HW [Total Pts: 10 Score] |100001"]
    assert [row[2:] for row in rows[1:]] == [
        ["asample", "00417", "10"],
        ["bplace", "00418", "6.6667"],
    ]


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [("HW [", "Other [", "worth no points"), ("Score]", "Percentage]", "does not hold points")],
)
def test_blackboard_needs_a_column_of_points(course, old, new, why):
    with pytest.raises(ExgenError, match=why):
        filled(course, sample("blackboard-gradebook").replace(old, new))
