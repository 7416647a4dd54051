import csv
import io
from pathlib import Path

import pytest

import exgen
from tests.course import TEXTBOOK, run, snapshot
from tests.grading.instructor import RIGHT, UNREADABLE, WRONG, answers, decide

SAMPLES = Path(__file__).parents[1] / "fixtures"
CLASS = answers(s1=RIGHT, s2=WRONG)
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Homework (12),Current Score,Final Score
,,,,,,Manual Posting,,
    Points Possible,,,,,5.00,10.00,(read only),(read only)
"One, Ann",101,s1,ann,A,4.00,,80.00,26.67
"Two, Ben",102,s2,ben,A,,9.00,90.00,60.00
"Three, Cy",103,s3,cy,A,EX,7.00,70.00,70.00
"Student, Test",999,,a1b2c3,A,,,,
"""
MOODLE = """\
First name,Last name,ID number,Email address,Quiz: Homework (Real),Quiz: Homework (Percentage),\
Quiz: Homework (Feedback),Course total (Real),Last downloaded from this course
Ann,One,s1,0@example.com,-,-,,-,1798909732
Ben,Two,,1@EXAMPLE.com,1.00,33.33 %,Good,1.00,1798909732
Cy,Three,s3,2@example.com,2.50,83.33 %,,2.50,1798909732
"""


@pytest.fixture
def built(course):
    course.build(TEXTBOOK)
    return course


def filled(course, export, text=CLASS, **options):
    path = export if isinstance(export, Path) else course.write("export.csv", export)
    notes = course.grade(text, gradebook=path, **options).notes
    content = (course.graded / "gradebook.csv").read_text(encoding="utf-8-sig")
    return list(csv.reader(io.StringIO(content))), " ".join(notes)


def scores(rows):
    return {row[2]: row[-1] for row in rows[2:]}


def test_canvas_gets_its_own_columns_back_on_its_own_scale(built):
    rows, notes = filled(built, CANVAS)
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework (12)"],
        ["    Points Possible", "", "", "", "", "10"],
        ["One, Ann", "101", "s1", "ann", "A", "10"],
        ["Two, Ben", "102", "s2", "ben", "A", "6.67"],
    ]
    assert "Lowers a grade that the export has (1): s2 (9 to 6.67)" in notes
    assert "no finished work of theirs (1): s3" in notes
    assert "not in this class" not in notes


def test_a_canvas_export_in_another_locale_gives_the_same_file(built):
    text = io.StringIO()
    rows = [[cell.replace(".", ",") for cell in row] for row in csv.reader(io.StringIO(CANVAS))]
    csv.writer(text, delimiter=";").writerows(rows)
    assert filled(built, "\ufeff" + text.getvalue()) == filled(built, CANVAS)


def test_canvas_s_optional_columns_become_a_header_that_it_imports(built):
    export = (
        "LastName,FirstName,ID,SIS Login ID,Root Account,Section,Notes,Homework (12)\n"
        '    Points Possible,,,,,,,"1,500.00"\nOne,Ann,101,S1,root,A,private,\n'
    )
    assert filled(built, export)[0][::2] == [
        ["Student", "ID", "SIS Login ID", "Section", "Homework (12)"],
        ["One, Ann", "101", "S1", "A", "1500"],
    ]


def test_moodle_gets_its_identity_columns_and_one_of_points(built):
    rows, _ = filled(built, MOODLE)
    assert rows == [
        [*MOODLE.split(",")[:5], "Last downloaded from this course"],
        ["Ann", "One", "s1", "0@example.com", "3", "1798909732"],
        ["Ben", "Two", "", "1@EXAMPLE.com", "2", "1798909732"],
    ]


def test_a_real_moodle_export_gains_a_column(course):
    export = SAMPLES / "moodle-gradebook.csv"
    course.set_up(TEXTBOOK)
    course.rebuild(roster=export)
    rows, notes = filled(course, export, answers(**{"12346": WRONG, "0012348": RIGHT}))
    assert [(row[0], row[2], row[-1]) for row in rows] == [
        ("First name", "ID number", "Homework"),
        ("José", "0012346", "2"),
        ("明", "0012348", "3"),
    ]
    assert "one is added" in notes


@pytest.mark.parametrize("column", ["quiz", "Quiz (11)"])
def test_the_column_can_be_named(built, column):
    rows, _ = filled(built, CANVAS, column=column)
    assert (rows[0][-1], scores(rows)) == ("Quiz (11)", {"s1": "5", "s2": "3.33"})


@pytest.mark.parametrize("other", ["Homework 11", "Homework 1.10", "Optional: Homework 1.1"])
def test_a_similar_title_is_another_assignment(built, other):
    rows, notes = filled(built, CANVAS.replace("Homework", other), column="Homework 1.1")
    assert (rows[0][-1], rows[1][-1], scores(rows)) == ("Homework 1.1", "3", {"s1": "3", "s2": "2"})
    assert f"{other} (12)" in notes


def test_out_of_gives_the_scale_that_moodle_does_not_state(built):
    rows, _ = filled(built, MOODLE.replace("2.50,83", "83.00,83"), out_of=100)
    assert [row[4] for row in rows[1:]] == ["100", "66.6667"]


@pytest.mark.parametrize("cell", ["EX", "N/A"])
def test_an_excused_student_stays_excused(built, cell):
    rows, notes = filled(built, CANVAS.replace("9.00", cell))
    assert scores(rows) == {"s1": "10"}
    assert "excused there (1): s2" in notes


@pytest.mark.parametrize("never_lower", [False, True])
def test_a_late_file_alone_touches_nobody_else_even_with_an_old_export(built, never_lower):
    filled(built, CANVAS, never_lower=never_lower)
    assert scores(filled(built, CANVAS, answers(s3=RIGHT))[0]) == {"s3": "10"}


def test_a_total_is_passed_on_only_once_it_is_final(built):
    codes = built.codes()
    text = f"student,sheet,1a,1b,1c\ns1,{codes['s2']},{RIGHT}\ns2,,{UNREADABLE}\n"
    rows, notes = filled(built, CANVAS, text)
    assert scores(rows) == {}
    assert "until their review is done (2): s1, s2" in notes
    decide(built, "s1", "", points="ok")
    decide(built, "s2", "1b", points="0.5")
    decide(built, "s3", "", points="0")
    assert scores(filled(built, CANVAS, text)[0]) == {"s1": "10", "s2": "8.33", "s3": "0"}


def test_students_on_one_side_only_are_reported(built):
    rows, notes = filled(built, CANVAS.replace("s2,ben", "s8,ben"))
    assert scores(rows) == {"s1": "10"}
    assert "In the export, but not in this class (1): s8" in notes
    assert "Marked, but not in the export (1): s2" in notes


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        ("s3,2@example.com", "s1,9@example.com", "several rows fit them (1): s1"),
        ("s1,0@example.com", "s1,2@example.com", "unclear who it is (1): s1"),
    ],
)
def test_an_unclear_row_gets_nobody_s_grade(built, old, new, note):
    rows, notes = filled(built, MOODLE.replace(old, new))
    assert [row[0] for row in rows[1:]] == ["Ben"]
    assert note in notes


def test_a_name_stays_text(built):
    assert filled(built, MOODLE.replace("Ann", "=1+1"))[0][1][0] == "'=1+1"


@pytest.mark.parametrize(
    ("export", "options", "message"),
    [
        (CANVAS.replace("Quiz", "homework"), [], "more than one column fits"),
        (CANVAS.replace("9.00", "B+"), [], "line 5: 'Homework (12)' holds 'B+'"),
        (CANVAS, ["--column", "Final Score"], "Canvas ignores"),
        (CANVAS, ["--out-of", "20"], "is out of 10"),
        (CANVAS, ["--out-of", "nan"], "Give a number"),
        (CANVAS.replace(",s", ",x"), [], "none of its students"),
        (MOODLE.replace("Homework (Real)", "Test (Real)"), [], "display type Real"),
        (MOODLE.replace("2.50,83", "83.00,83"), [], "--out-of"),
        (MOODLE, ["--column", "Email address"], "not points"),
        ("a,b\n1,2\n", [], "0 tables of students"),
    ],
    ids=range(10),
)
def test_a_gradebook_that_cannot_be_filled_safely_is_refused(built, export, options, message):
    files = built.write("responses.csv", CLASS), "--gradebook", built.write("export.csv", export)
    before = snapshot(built.folder)
    result = run("grade", built.out, *files, *options)
    assert (result.exit_code, snapshot(built.folder)) == (1, before)
    assert message in result.stderr


def test_a_column_needs_a_gradebook(built):
    with pytest.raises(exgen.ExgenError, match="--gradebook"):
        built.grade(CLASS, column="Homework")


def test_an_earlier_gradebook_stays_until_it_is_wrong(built):
    filled(built, CANVAS)
    path = built.graded / "gradebook.csv"
    before = path.read_bytes()
    for text in (CLASS, answers(s3=RIGHT), CLASS):
        built.grade(text)
        assert path.read_bytes() == before
    built.grade(answers(s3=RIGHT))
    assert any("removed" in note for note in built.grade(answers(s1=WRONG)).notes)
    assert not path.exists()


def test_a_moodle_quiz_s_column_is_said_to_be_overridden_and_another_is_offered(built):
    _, notes = filled(built, MOODLE)
    assert "become overrides" in notes
    offered = notes.split('--column "')[1].split('"')[0]
    rows, notes = filled(built, MOODLE, column=offered)
    assert (rows[0][-1], "overrides" in notes) == (offered, False)
    assert not any("Quiz" in heading for heading in rows[0])
    for export in (MOODLE.replace("Quiz: ", ""), CANVAS):
        assert "overrides" not in filled(built, export)[1]
