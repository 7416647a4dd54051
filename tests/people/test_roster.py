from pathlib import Path

import pytest

from exgen.errors import ExgenError
from exgen.model.students import Student
from exgen.people.roster import MAX_STUDENTS, read_roster

SAMPLES = Path(__file__).parents[1] / "fixtures"
ADA = Student("00417", "Ada Example", "ada@example.com")


@pytest.fixture
def read(tmp_path):
    def read_text(text, warn=pytest.fail):
        path = tmp_path / "roster.csv"
        path.write_text(text, encoding="utf-8")
        return read_roster(path, warn)

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        "id,name,email\n00417,Ada Example,ada@example.com",
        "E-mail;Full Name;Student ID\nada@example.com;Ada  Example;00417",
        "student,name,email\n00417,Ada Example,ada@example.com",
        "ID,Student,Student No.,Email\n1,Ada Example,00417,ada@example.com",
        "Surname,Forename,SID,Mail\nExample,Ada,'00417,mailto:ada@example.com",
        'Name,Last name,id,email\nAda,Example,="00417",Ada <ada@example.com>',
        "Name,First name,id,email\nAda Example,Ada,00417,ada@example.com",
        "Email:,teacher@example.com\n\nid,name,email\n00417,Ada Example,ada@example.com",
    ],
)
def test_plain_rosters(read, text):
    assert read(text) == [ADA]


def test_email_stands_in_for_a_missing_id(read):
    by_email = ADA._replace(id=ADA.email)
    assert read("name,email\nAda Example,ada@example.com") == [by_email]
    for missing in ("", "-", "#N/A"):
        assert read(f"id,name,email\n{missing},Ada Example,ada@example.com") == [by_email]


def test_ids_that_differ_in_case_or_zeros_are_different_students(read):
    ids = ["ab1", "AB1", "417", "00417"]
    assert read("\n".join(["student", *ids])) == list(map(Student, ids))


@pytest.mark.parametrize("name", ["moodle-participants.csv", "moodle-gradebook.csv"])
def test_moodle(name):
    assert read_roster(SAMPLES / name, pytest.fail) == [
        Student("0012349", "Sam Absent", "student5@example.com"),
        Student("0012345", "Ada Example", "student1@example.com"),
        Student("0012346", "José Núñez-Test", "student2@example.com"),
        Student("0012347", "Łucja O'Sample", "student3@example.com"),
        Student("0012348", "明 李", "student4@example.com"),
    ]


def test_canvas(read):
    assert read(
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework (7),Current Score\n"
        ",,,,,Manual Posting,\n"
        "    Points Possible,,,,,10.00,(read only)\n"
        '"Example, Ada",11,00417,ada@example.com,A,9.50,95.00\n'
        '"Sample, Bo",12,,bsample,A,,\n'
        '"Student, Test",13,,0a1b2c,A,,\n'
    ) == [ADA, Student("12", "Bo Sample", other_ids=("bsample",))]


def test_canvas_with_split_names_and_no_sis_ids(read):
    assert read(
        "LastName;FirstName;ID;SIS Login ID;Section;Homework (7)\n"
        "    Points Possible;;;;;10,00\n"
        "Example;Ada;11;ada@example.com;A;9,50\n"
        "Student;Test;13;0a1b2c;A;\n"
    ) == [ADA._replace(id="11")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id\ns1\n\ns2\ns1", "line 5: duplicate student: the id 's1' is also on line 2"),
        ("id,email\n1,a@example.com\n2,A@example.com", "line 3: duplicate.*email.*on line 2"),
        ("id,name,email\n1,Ada,\n,Bo Sample,", "line 3: 'Bo Sample' has no id or email"),
        ("name,email\nAda,anonymous", "line 2: 'Ada' has no id or email"),
        ("id,name\n1,Ada\nPrinted on Monday", "line 3: 'Printed on Monday' has no id"),
        ("id,name\n1,Ada\n#N/A,Ben", "line 3: 'Ben' has no id"),
        ("id,name\n1.23457E+11,Ada", "line 2: a spreadsheet has rounded an id"),
        ("id,name\n1;Ada", "line 2: the id '1;Ada' looks like several cells"),
        ("id,name\n", "no students were found"),
        ("name\nAda Example", "needs a header with 'id' or 'email'"),
        ("", "no students were found"),
    ],
)
def test_faults_are_named_with_their_line(read, text, message):
    with pytest.raises(ExgenError, match=f"roster.csv.*{message}"):
        read(text, warn=print)


def test_what_is_left_out_is_reported(read):
    warnings = []
    assert read("id,email,group\n1,none,A\n,,B", warnings.append) == [Student("1")]
    assert "line 2: 'none' is not an email address" in warnings[0]
    assert "line 3: skipped" in warnings[1]


def test_the_limit_on_students(read):
    text = "\n".join(["id", *map(str, range(MAX_STUDENTS))])
    assert len(read(text)) == MAX_STUDENTS
    with pytest.raises(ExgenError, match="limit of 50,000 students"):
        read(text + "\nlate")
