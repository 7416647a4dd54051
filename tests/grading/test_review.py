import json
import shutil
from pathlib import Path

import pytest

import exgen
from tests.course import TEXTBOOK, read_csv, run, snapshot
from tests.grading.instructor import RIGHT, UNREADABLE, WRONG, answers, decide, review, save

CLASS = answers(s1=RIGHT, s2=UNREADABLE, s3=WRONG)
FORMAT_1 = Path(__file__).parents[1] / "fixtures/review-format-1"


@pytest.fixture
def graded(course):
    course.build(TEXTBOOK)
    course.grade(CLASS)
    return course


def cells(course, *columns):
    return [tuple(row[column] for column in columns) for row in review(course)]


def test_what_needs_a_person_is_listed_with_the_raw_text(graded):
    graded.grade(CLASS + "s9,1,2,A\n")
    unreadable, stranger = review(graded)
    assert cells(graded, "student", "part", "max_points") == [("s2", "1b", "1"), ("s9", "", "")]
    assert (unreadable["response"], stranger["response"]) == ("0.19 or 0.2", "1a: 1; 1b: 2; 1c: A")
    assert unreadable["reason"]
    assert "line 5" in stranger["reason"]
    assert graded.scores()["s2"] == ("2", "review")


def test_many_strangers_are_all_listed_without_flooding_the_terminal(graded):
    notes = graded.grade(answers(**{f"x{n}": RIGHT for n in range(50)})).notes
    assert len(review(graded)) == 50
    assert "review.csv lists 30 more like these." in notes


def test_decisions_count_and_survive_every_later_run(graded):
    decide(graded, "s2", "1b", points="0.5", comment="Give one answer.")
    decide(graded, "S3", "1(b)", points="0,25")
    decide(graded, "s1", "", points="2.5", comment="Late.")
    expected = {"s1": ("2.5", "graded"), "s2": ("2.5", "graded"), "s3": ("2.25", "graded")}
    grades = graded.grade(CLASS)
    assert graded.scores() == expected
    assert grades.students[1].parts[1].comment == "Give one answer."
    assert read_csv(graded.graded / "marks.csv")[4]["points"] == "0.5"
    written = (graded.graded / "review.csv").read_bytes()

    alone = graded.grade(answers(s3=WRONG))
    assert graded.scores() == expected | {"s1": ("", "absent"), "s2": ("", "absent")}
    assert any("not applied" in note and "s2 1b" in note for note in alone.notes)
    graded.rebuild()
    graded.grade(CLASS)
    assert graded.scores() == expected
    assert (graded.graded / "review.csv").read_bytes() == written


@pytest.mark.parametrize("loss", ["row", "file", "check column", "private folder"])
def test_a_decision_outlives_a_deletion(graded, loss):
    decide(graded, "s2", "1b", points="0.5")
    graded.grade(CLASS)
    before = review(graded)
    if loss == "row":
        save(graded, [])
    elif loss == "file":
        (graded.graded / "review.csv").unlink()
    elif loss == "check column":
        save(graded, [{h: cell for h, cell in before[0].items() if h != "check"}])
    else:
        shutil.rmtree(graded.graded / ".exgen")
    graded.grade(CLASS)
    assert (graded.scores()["s2"], review(graded)) == (("2.5", "graded"), before)


def test_emptying_a_row_withdraws_it_for_good(graded):
    decide(graded, "s3", "1b", points="1")
    graded.grade(CLASS)
    decide(graded, "s3", "1b", points="")
    for _ in range(2):
        graded.grade(CLASS)
        assert (graded.scores()["s3"][0], cells(graded, "student")) == ("2", [("s2",)])


def test_a_copied_row_adds_a_decision_and_an_edited_one_moves_it(graded):
    decide(graded, "s2", "1b", points="0.5")
    graded.grade(CLASS)
    (row,) = review(graded)
    save(graded, [row, row | {"student": "s3", "points": "0.75"}])
    assert [result.points for result in graded.grade(CLASS).students] == [3, 2.5, 2.75]
    first, second = review(graded)
    save(graded, [first, second | {"part": "1a"}])
    assert [result.points for result in graded.grade(CLASS).students] == [3, 2.5, 1.75]


def test_a_file_that_excel_saved_means_the_same(course):
    ids = ["00417", "417", "202612345678", "202612345679", "Łucja", "José"]
    five_parts = '[[problem]]\nexercise = "stepwise.forced"\n'
    last = course.build(five_parts, ids).manifest.labels()[-1]
    assert last == "1e"
    text = "student,1a,1b,1c,1d,1e\n" + "".join(f"{s},1 or 2,,,,maybe or not\n" for s in ids)
    course.grade(text)
    decide(course, "Łucja", "1a", comment="Dziękuję")
    course.grade(text)
    damaged = dict.fromkeys(ids[:2], "417") | dict.fromkeys(ids[2:4], "2,02612E+11")
    rows = [
        row
        | {"student": damaged.get(row["student"], row["student"])}
        | {"part": {"1a": "1:00 AM", "1e": "1,00E+00"}[row["part"]]}
        | {"points": f"0,{ids.index(row['student']) + 1}"}
        for row in review(course)
    ]
    save(course, rows[::-1], encoding="cp1252", delimiter=";")
    grades = course.grade(text)
    assert course.scores() == {s: (f"{(n + 1) / 5:g}", "graded") for n, s in enumerate(ids)}
    assert grades.students[4].parts[0].comment == "Dziękuję"


def test_an_added_row_whose_id_fits_two_students_is_not_guessed(course):
    course.build(TEXTBOOK, ["00417", "417"])
    text = answers(**{"00417": WRONG, "417": WRONG})
    course.grade(text)
    decide(course, "417", "1b", points="1")
    assert [result.points for result in course.grade(text).students] == [2, 2]
    assert "several" in review(course)[0]["reason"]
    decide(course, "417", "1b", name="Student 00417")
    assert [result.points for result in course.grade(text).students] == [3, 2]


@pytest.mark.parametrize("part", ["1b", ""])
@pytest.mark.parametrize("seen_by_a_run", [True, False])
def test_a_decision_on_another_response_is_flagged_and_kept(graded, part, seen_by_a_run):
    decide(graded, "s3", part, points="1")
    if seen_by_a_run:
        graded.grade(CLASS)
    resent = answers(s3="0.6,0.4,holds")
    graded.grade(resent)
    assert graded.scores()["s3"] == ("2", "review")
    old, new = review(graded)
    assert (old["points"], old["reason"][:11], new["points"]) == ("1", "not applied", "")
    decide(graded, "s3", part, points="OK")
    graded.grade(resent)
    assert graded.scores()["s3"] == ("2", "graded")
    graded.grade(CLASS)
    assert graded.scores()["s3"] == ("3" if part else "1", "graded")


def test_a_decision_on_another_variant_is_not_applied(graded):
    decide(graded, "s2", "1b", points="1")
    graded.build(TEXTBOOK, seed="another", reissue=True)
    graded.grade(CLASS)
    assert graded.scores()["s2"] == ("2", "review")
    assert cells(graded, "points") == [("1",), ("",)]


def test_a_zero_for_no_work_never_replaces_a_late_submission(course):
    course.build(TEXTBOOK)
    course.grade(answers(s1=RIGHT))
    decide(course, "s2", "", points="0")
    for _ in range(2):
        assert not [n for n in course.grade(answers(s1=RIGHT)).notes if "s2" in n]
        assert course.scores()["s2"] == ("0", "graded")
    course.grade(answers(s1=RIGHT, s2=RIGHT))
    assert course.scores()["s2"] == ("3", "review")
    course.grade(answers(s1=RIGHT))
    assert course.scores()["s2"] == ("", "absent")


def test_only_ok_or_points_settle_a_doubt_about_the_whole_submission(graded):
    text = f"student,sheet,1a,1b,1c\ns1,{graded.codes()['s2']},{RIGHT}\n"
    graded.grade(text)
    decide(graded, "s1", "", comment="See me.")
    assert graded.grade(text).students[0].in_doubt
    decide(graded, "s1", "", points="ok")
    graded.grade(text)
    assert graded.scores()["s1"] == ("3", "graded")


def test_a_decision_for_an_unknown_student_or_part_is_kept_until_it_fits(graded):
    decide(graded, "s4", "1b", points="1", comment="Joined late")
    decide(graded, "s1", "7z", points="1")
    notes = " ".join(graded.grade(CLASS).notes)
    assert "s4 1b" in notes
    assert "no such part: s1 7z" in notes
    assert ("s4", "1", "Joined late") in cells(graded, "student", "points", "comment")
    save(graded, [row for row in review(graded) if row["part"] != "7z"])
    graded.build(TEXTBOOK, ["s1", "s2", "s3", "s4"])
    assert graded.grade(answers(s4=WRONG)).students[3].points == 3
    assert cells(graded, "student") == [("s4",)]


@pytest.mark.parametrize("points", ["1.5", "-1", "half", "1/2", "02-Jan", "50%", "1e400", "nan"])
def test_bad_points_are_refused_by_line_and_nothing_changes(graded, points):
    decide(graded, "s2", "1b", points=points)
    before = snapshot(graded.out)
    result = run("grade", graded.out, graded.folder / "responses.csv")
    assert result.exit_code == 1
    assert f"review.csv, line 2: the points of s2 for 1b are '{points}'" in result.stderr
    assert "from 0 to 1" in result.stderr
    assert snapshot(graded.out) == before


def test_rows_that_disagree_are_refused(graded):
    (row,) = review(graded)
    save(graded, [row | {"points": "1"}, {"student": "s2", "part": "1b", "points": "0"}])
    with pytest.raises(exgen.ExgenError, match=r"line 3: .* than line 2"):
        graded.grade(CLASS)


def test_a_file_without_its_header_is_not_overwritten(graded):
    path = graded.write("out/graded/review.csv", "s2,1b,1\n")
    with pytest.raises(exgen.ExgenError, match="no header"):
        graded.grade(CLASS)
    assert path.read_text() == "s2,1b,1\n"


def test_a_decision_keeps_its_share_when_the_part_s_worth_changes(graded):
    decide(graded, "s2", "1b", points="0.5")
    for change, points in [("points = 6", "5"), ('drop = ["resid2"]', "3"), ("", "2.5")]:
        graded.build(TEXTBOOK + change)
        graded.grade(CLASS)
        assert graded.scores()["s2"] == (points, "graded")
        assert cells(graded, "points", "max_points") == [("0.5", "1")]


@pytest.mark.parametrize("typed", ["0.6667", "0.67"])
def test_the_maximum_as_shown_is_full_marks(course, typed):
    course.build(TEXTBOOK + "points = 2")
    course.grade(CLASS)
    decide(course, "s2", "1b", points=typed)
    assert course.grade(CLASS).students[1].points == 2


def test_the_instructor_s_own_column_is_kept(graded):
    decide(graded, "s2", "1b", todo="ask Sam")
    graded.grade(answers(s1=RIGHT))
    graded.grade(CLASS)
    assert cells(graded, "student", "todo") == [("s2", "ask Sam")]
    assert graded.scores()["s2"][1] == "review"


def test_decisions_saved_as_a_workbook_are_not_passed_over_in_silence(graded):
    graded.write("out/graded/review.xlsx", "")
    assert any("review.xlsx is not read" in note for note in graded.grade(CLASS).notes)


@pytest.mark.parametrize(
    "typed",
    ["=cmd()", "@x", "-a", 'a"" ,b', "x,,,,\n,,,,,,,,y,,,", "\x1b[2J", "9 " * 40_000],
    ids=range(7),
)
def test_whatever_a_student_types_stays_text_and_can_be_decided(graded, typed):
    text = answers(s2=f'0.6,"{typed}",holds')
    graded.grade(text)
    assert not review(graded)[0]["response"].startswith(("=", "@", "-", "\x1b"))
    path = graded.graded / "review.csv"
    before = path.read_bytes()
    graded.grade(text)
    assert path.read_bytes() == before
    decide(graded, "s2", "1b", points="1", comment="=1+1")
    for _ in range(2):
        part = graded.grade(text).students[1].parts[1]
        assert (part.points, part.comment, review(graded)[0]["comment"]) == (1, "=1+1", "'=1+1")


def test_records_are_written_as_format_2_defines_them(graded):
    """A change here needs a new format, with an upgrade."""
    decisions, marks = (
        json.loads((graded.graded / ".exgen" / name).read_bytes())
        for name in ("decisions.json", "marks.json")
    )
    own = marks["students"]["s2"]
    assert (decisions["format"], marks["format"], own["parts"].count(",")) == (2, 2, 3 * 9)
    assert [" ".join(record) for record in (decisions["entries"][0], marks, own)] == [
        "check assignment student name email part response reason max_points points reading "
        "comment others",
        "format assignment problems students never_lower trial",
        "name email points max_points problems build policy rules parts sources typed awarded "
        "in_doubt days_late penalty waived secured secured_before missing shown",
    ]


@pytest.mark.parametrize("with_records", [True, False])
def test_decisions_stored_in_format_1_still_apply(course, with_records):
    shutil.copytree(FORMAT_1, course.out)
    if not with_records:
        shutil.rmtree(course.graded / ".exgen")
    grades = exgen.grade(course.out, course.out / "responses.csv")
    assert course.scores() == {
        "s1": ("2.5", "graded"),
        "s2": ("2.5", "graded"),
        "s3": ("3" if with_records else "2", "graded"),
    }
    assert (grades.changes, grades.students[1].parts[1].comment) == ([], "Give one answer.")
