"""Who is who, which submission counts, and that no row or file is lost."""

import shutil

import pytest

import exgen
from exgen.errors import ExgenError
from exgen.files import sources
from exgen.grading.submissions import answers_file as limits
from exgen.model.manifest import read_manifest
from tests.course import TEXTBOOK
from tests.files.saving import INTERVAL, answers_file, xlsx, zipped

# Every student has the same numbers, so that 0.6 is right for 1a and 0.19 for 1b.
pytestmark = pytest.mark.usefixtures("built")
ABSENT = ("", "absent")
STUDENTS = ("00417", "00418", "ab1")


@pytest.fixture
def built(course):
    course.build(TEXTBOOK, STUDENTS, top="pool = 1")


def rebuild(course, students, top=""):
    shutil.rmtree(course.out)
    course.build(TEXTBOOK, students, top=f"pool = 1\n{top}")
    return read_manifest(course.out).sheets


def noted(grades, text):
    return any(text in note for note in grades.notes)


def of(grades, student):
    return next(result for result in grades.students if result.student.id == student)


@pytest.mark.parametrize("typed", ["417", "417.0", '"417,0"', "4.17E+02", "0417"])
def test_an_id_that_lost_its_zeros_is_matched_and_reported(course, typed):
    grades = course.grade(f"student,1a,1b,1c\n{typed},0.6,,\n")
    assert course.scores() == {"00417": ("1", "graded"), "00418": ABSENT, "ab1": ABSENT}
    assert noted(grades, f"{typed.strip(chr(34))} as 00417")


@pytest.mark.parametrize(
    ("who", "student"),
    [
        ("AB1,", "ab1"),
        (",1@Example.com", "00418"),
        ("1@example.com,", "00418"),
        ("'00417,", "00417"),
    ],
)
def test_other_ways_to_name_a_student(course, who, student):
    course.grade(f"student,email,1a,1b,1c\n{who},0.6,,\n")
    assert course.scores()[student] == ("1", "graded")


@pytest.mark.parametrize(
    ("who", "reason"),
    [
        ("419,,", "no student with a sheet has this id"),
        ("4.2E+02,,", "no student with a sheet has this id"),
        ("419,,Student 00418", "the name is that of 00418"),
        ("00417,1@example.com,", "the email is that of 00418"),
        ("00417,,student  00418", "the name is 00418's"),
        (",,", "it has no id or email"),
    ],
)
def test_a_row_that_fits_nobody_or_two_is_reported_with_its_answers(course, who, reason):
    grades = course.grade(f"student,email,name,1a,1b,1c\n{who},0.6,0.19,\n")
    (row,) = grades.unmatched
    assert reason in row.reason
    assert (row.place[-6:], row.answers) == ("line 2", "1a: 0.6; 1b: 0.19")
    assert set(course.scores().values()) == {ABSENT}


def test_ids_that_differ_only_in_zeros(course):
    padded = rebuild(course, ("00417", "417"))[0]
    header = "student,sheet,1a,1b,1c\n"
    assert "fits 00417 and 417" in course.grade(f"{header}417,,0.6,,\n").unmatched[0].reason
    course.grade(f"{header}417,{padded.code},0.6,,\n")
    assert course.scores() == {"00417": ("1", "graded"), "417": ABSENT}
    course.grade(f"{header}417,,0.6,0.19,\n00417,,0.6,,\n")
    assert course.scores() == {"00417": ("1", "graded"), "417": ("2", "graded")}


def test_absent_is_not_zero(course):
    course.grade("student,timestamp,1a,1b,1c\n00417,,,,\n00418,2027-01-05 10:00,,,\n")
    assert course.scores() == {"00417": ABSENT, "00418": ("0", "graded"), "ab1": ABSENT}


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2027-01-05 09:00", "2027-01-05 10:00"),
        ("1/5/2027 11:00 AM", "1/5/2027 1:00 PM"),
        ("28/1/2027 9:00", "1/2/2027 9:00"),
        ("1/28/2027 9:00", "2/1/2027 9:00"),
        ("02.01.2027 9:00", "01.02.2027 9:00"),
        ("46392.375", "2027-01-05 09:01"),
        ("2027-01-05T10:00+02:00", "2027-01-05T09:00Z"),
        ("2027/10/31 2:50 AM GMT+2", "2027/10/31 2:10 AM GMT+1"),
    ],
)
def test_the_latest_submission_counts(course, earlier, later):
    grades = course.grade(f"student,timestamp,1a,1b,1c\nab1,{later},0.6,,\nab1,{earlier},9,0.19,\n")
    assert [part.response for part in of(grades, "ab1").parts] == ["0.6", "", ""]
    assert course.scores()["ab1"] == ("1", "graded")
    assert noted(grades, "more than once, and the latest counts (1): ab1")


@pytest.mark.parametrize(
    "times",
    [
        ("", "", ""),
        ("2027-01-05 10:00",) * 3,
        ("", "2027-01-05 10:00", "2027-01-05 11:00"),
        ("1/2/2027 9:00", "2/1/2027 9:00", "2/1/2027 9:00"),
        ("2027-01-05 10:00", "2027-01-05T11:00Z", "2027-01-05T12:00Z"),
    ],
)
def test_answers_that_differ_go_to_review_unless_the_times_settle_it(course, times):
    rows = "".join(f"ab1,{t},{a},0.19,\n" for t, a in zip(times, (9, 0.6, 0.6), strict=True))
    first, second, _ = of(course.grade(f"student,timestamp,1a,1b,1c\n{rows}"), "ab1").parts
    assert (first.response, first.awaits_review, second.points) == ("9 | 0.6", True, 1)


def test_a_sheet_code_is_checked(course):
    codes = course.codes()
    rows = f"00417,{codes['00418']},0.6,,\n00418,B3BB3BB,0.6,,\n,sheet {codes['ab1'].lower()},0.6,,"
    grades = course.grade(f"student,sheet,1a,1b,1c\n{rows}")
    assert "belongs to 00418" in of(grades, "00417").doubt
    assert "is not one of this build" in of(grades, "00418").doubt
    assert [result.status for result in grades.students] == ["review", "review", "graded"]


def test_a_wrong_sheet_code_matters_while_any_of_its_answers_count(course):
    own, other = (course.codes()[student] for student in ("ab1", "00417"))
    rows = f"student,sheet,time,part,answer\nab1,{other},2027-01-05,1a,0.6\nab1,{own},2027-01-06,"
    assert of(course.grade(f"{rows}1b,0.19"), "ab1").status == "review"
    grades = course.grade(f"{rows}1a,0.6")
    assert noted(grades, "In an earlier submission of ab1, the sheet code")
    assert not of(grades, "ab1").doubt


def test_missing_and_unknown_columns_are_reported(course):
    grades = course.grade("student,1a,1c,7b\nab1,0.6,holds,1\n")
    assert [part.awaits_review for part in of(grades, "ab1").parts] == [False, True, False]
    assert noted(grades, "no answer column for 1b")
    assert noted(grades, "'7b' is no part")


def test_a_blank_row_in_one_of_two_files_is_blank(course):
    first = course.write("a.csv", "student,1a\nab1,0.6\n")
    exgen.grade(course.out, first, course.write("b.csv", "student,1b,1c\nab1,,\n"))
    assert course.scores()["ab1"] == ("1", "graded")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,1a,Q1(a)\nab1,1,2\n", "both '1a' and 'Q1.a.'"),
        ("student,part,answer\nab1,1z,2\n", "line 2: '1z' is not a part"),
        ("student,4a,4b\nab1,1,2\n", "another assignment"),
        ("name,score\nab1,1\n", "no answers were found(.|\n)*skipped"),
    ],
)
def test_tables_that_cannot_be_marked(course, text, message):
    with pytest.raises(ExgenError, match=message):
        course.grade(text)


def test_a_stored_number_is_in_no_doubt_under_a_decimal_comma(course):
    rebuild(course, STUDENTS, 'policy = { decimal_mark = "," }')
    workbook = course.folder / "answers.xlsx"
    workbook.write_bytes(xlsx(A=[["student", "1a", "1b", "1c"], ["ab1", 1.125, "1.125"]]))
    listed = course.write("answers.json", '[{"student": "ab1", "1a": 1.125, "1b": "1.125"}]')
    for path in (workbook, listed):
        stored, typed, _ = of(exgen.grade(course.out, path), "ab1").parts
        assert (stored.mark.value, typed.mark.outcome) == (1.125, "unreadable")


def test_unnamed_copies_are_matched_by_sheet_code(course):
    one, two, three = (sheet.code for sheet in rebuild(course, (), "copies = 3"))
    rows = [f"x,{one}", f"y,{two}", f"z,{two}", f",{three}", "v,", "w,B3BB3BB"]
    grades = course.grade("student,sheet,1a,1b,1c\n" + "".join(f"{row},0.6,,\n" for row in rows))
    statuses = {student: status for student, (_, status) in course.scores().items()}
    assert statuses == {"x": "graded", "y": "review", "z": "review", "copy-003": "graded"}
    assert of(grades, "y").doubt == f"several students gave the sheet code {two}: y, z"
    assert [row.who.id for row in grades.unmatched] == ["v", "w"]


def test_versions_are_shared_and_named_by_their_letter(course):
    rebuild(course, STUDENTS, "versions = 2")
    rows = "417,,a,0.6,,\n,Student ab1,Version A,0.6,,\n,,B,0.6,,\n"
    grades = course.grade(f"student,name,version,1a,1b,1c\n{rows}")
    assert course.scores() == {"00417": ("1", "graded"), "00418": ABSENT, "ab1": ("1", "graded")}
    assert "no id, email or name" in grades.unmatched[0].reason


NAMINGS = {
    "Moodle": "Student {}_{}_assignsubmission_file/{}",
    "Moodle without folders": "Student {}_{}_assignsubmission_file_{}",
    "Canvas": "{}student_LATE_{}_555_{}",
}


@pytest.fixture(params=NAMINGS)
def hand_in(request, course):
    """Grade a drop box with a sound file from 00417, and these from others."""

    def grade(*uploads):
        sound = ("00417", "00417-answers.json", saved(course, 0))
        members = {
            NAMINGS[request.param].format(sender, sum(map(ord, sender)), name): content
            for sender, name, content in (sound, *uploads)
        }
        download = zipped(course.folder / "download.zip", members)
        return exgen.grade(course.out, download, allow_missing=True)

    return grade


def saved(course, position, answer="0.6", **changes):
    return answers_file(read_manifest(course.out).sheets[position], {"1a": answer}, **changes)


def test_an_answers_file_of_format_1(tmp_path):
    grades = exgen.grade(INTERVAL, INTERVAL / "0012345-answers.json", out=tmp_path / "graded")
    outcomes = " ".join(part.mark.outcome for part in of(grades, "0012345").parts)
    assert outcomes == "mistake carried carried correct correct correct blank wrong"


def test_files_that_cannot_be_marked_send_their_student_to_review(course, hand_in, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 5_000)
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 10_000)
    own = "ab1-answers.json"
    for name, content, reason in [
        (own, saved(course, 2)[:-9], "damaged"),
        (own, b"", "damaged"),
        (own, b"\0\xff\xfe", "damaged"),
        (own, saved(course, 2).replace(b'"0.6"', b'"0.6", "1a": "1"'), "damaged"),
        (own, saved(course, 2, format=2), "format 2, from a newer release"),
        (own, saved(course, 2, sheet="B3BB3BB", title="Week 1"), "B3BB3BB of 'Week 1'"),
        (own, saved(course, 2, "1" * 6_000), "limit"),
        (own, saved(course, 2, "1" * 11_000), "limit"),
        ("scan.pdf", b"%PDF" * 9_000, "not an answers file"),
        ("work.csv", b'student,1a\n00417,9\n"', "not an answers file"),
    ]:
        result = of(hand_in(("ab1", name, content)), "ab1")
        assert name in result.doubt
        assert reason in result.doubt
        assert course.scores() == {"00417": ("1", "graded"), "00418": ABSENT, "ab1": ("", "review")}


def test_other_files_are_reported_by_name(course, hand_in):
    grades = hand_in(("00417", "working.pdf", b"%PDF"), ("nobody", "photo.jpg", b""))
    assert course.scores()["00417"] == ("1", "graded")
    assert noted(grades, "working.pdf: it is not an answers file")
    assert [row.place[-9:] for row in grades.unmatched] == ["photo.jpg"]


def test_a_renamed_file_is_known_by_its_content_and_the_latest_counts(course, hand_in):
    later = saved(course, 0, "9", saved="2027-01-05T09:30:00-01:00").decode().encode("utf-16")
    hand_in(("00417", "homework (1).txt", later))
    assert course.scores()["00417"] == ("0", "graded")


def test_a_classmates_file_does_not_replace_their_own(course, hand_in):
    copied = saved(course, 0, "9", saved="2027-02-01T00:00:00Z")
    grades = hand_in(("ab1", "00417-answers.json", copied))
    assert course.scores()["00417"] == ("1", "graded")
    assert "handed in the answers of 00417" in of(grades, "ab1").doubt
    grades = hand_in(("nobody", "00417-answers.json", copied))
    assert "handed in by more than one person" in of(grades, "00417").doubt


def test_a_damaged_file_outside_a_drop_box_is_known_by_its_name(course):
    members = {"00417-answers.json": saved(course, 0), "ab1-answers (2).json": b"{"}
    exgen.grade(course.out, zipped(course.folder / "saved.zip", members))
    assert course.scores()["ab1"] == ("", "review")


def test_a_newer_format_alone_is_refused_by_name(course):
    path = course.write("ab1-answers.json", saved(course, 2, format=2).decode())
    with pytest.raises(ExgenError, match=r"ab1-answers\.json: .*newer release"):
        exgen.grade(course.out, path)


def test_an_instructors_table_may_be_named_like_an_upload(course):
    table = course.write("answers_2027_01_final.csv", "student,1a,1b,1c\nab1,0.6,,\n")
    listed = course.write("late-answers.json", '[{"student": "417", "1a": 0.6, "1b": 0, "1c": ""}]')
    exgen.grade(course.out, table, listed)
    assert course.scores() == {"00417": ("1", "graded"), "00418": ABSENT, "ab1": ("1", "graded")}
