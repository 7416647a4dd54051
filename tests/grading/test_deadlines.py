"""Late work, on the textbook problem made worth 10 points."""

import json
import zipfile
from datetime import UTC, datetime

import pytest

import exgen
from exgen.errors import ExgenError
from exgen.grading.review.extensions import kept_extensions
from exgen.model.deadlines import last_arrival
from exgen.model.manifest import read_manifest
from tests.course import TEXTBOOK, read_csv, run
from tests.grading.instructor import RIGHT, WRONG, decide, moved, review, save, totals

DEADLINE = "deadline = 2027-03-12T17:00:00"
DUBLIN = '\ntimezone = "Europe/Dublin"'
POLICY = "\n[policy]\nlate = { per_day = 0.10, grace_minutes = 15 }"
UNTIL = POLICY.replace(" }", ", until = 2027-03-14T17:00:00 }")
IN_TIME, A_DAY, TWO_DAYS = "2027-03-12 16:00", "2027-03-13 09:00", "2027-03-14 09:00"


def build(course, top=DEADLINE + POLICY, points=10, **options):
    problem = f"{TEXTBOOK}points = {points}\n"
    return course.build(problem, top=f"pool = 1\n{top}\n", **options)


def form(*rows):
    lines = (f'"{when}",{student},{typed}\n' for when, student, typed in rows)
    return "Timestamp,student,1a,1b,1c\n" + "".join(lines)


def one(course, when, **options):
    return course.grade(form((when, "s1", RIGHT)), **options)


def outcome(grades):
    return grades.students[0].points, grades.students[0].status


def uploads(course, names, typed=RIGHT, archive="all.zip"):
    with zipfile.ZipFile(course.folder / archive, "w") as zipped:
        for student, name in names.items():
            content = {"exgen": "answers", "format": 1, "student": student}
            content |= {"sheet": course.codes()[student], "saved": "2027-03-01T10:00:00Z"}
            content["answers"] = dict(zip(("1a", "1b", "1c"), typed.split(","), strict=True))
            zipped.writestr(f"{name}{student}-answers.json", json.dumps(content))
    return course.folder / archive


def worksheet(course, *rows):
    header = (
        "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments\n"
    )
    lines = (
        f'Participant {20 + n},Student s{n},{n - 1}@example.com,"{status}",,10.00,Yes,"{when}",-,\n'
        for n, (status, when) in enumerate(rows, start=1)
    )
    return course.write("worksheet.csv", header + "".join(lines))


MOODLE = {f"s{n}": f"Student s{n}_{20 + n}_assignsubmission_file/" for n in (1, 2, 3)}


def test_each_day_begun_costs_a_share_down_to_nothing(course):
    build(course, DEADLINE + DUBLIN + POLICY)
    for when, points in {
        "2027-03-12 17:15:00": 10,
        "2027-03-12 17:15:01": 9,
        "2027-03-13 17:15:00": 9,
        "2027-03-13 17:16:00": 8,
        "2027-06-01 12:00:00": 0,
        "2027/03/12 6:10:00 PM GMT+1": 10,
        "2027-03-12T12:30:00-05:00": 9,
        "3/13/2027 9:00:00": 9,
        "13.03.2027 09:00": 9,
        "2027-03-11": 10,
    }.items():
        assert outcome(one(course, when)) == (points, "graded"), when


@pytest.mark.parametrize(
    ("deadline", "when", "expected"),
    [
        ("2027-10-30T17:00:00", "2027-10-31 17:10", (9, "graded")),  # 25 hours, in one day
        ("2027-03-27T17:00:00", "2027-03-28 17:30", (8, "graded")),  # 23.5 hours, in two
        ("2027-07-01T17:00:00", "2027-07-01 16:30:00 UTC", (9, "graded")),
        ("2027-10-31T01:00:00+01:00", "2027-10-31 01:10", (10, "review")),  # that hour comes twice
        ("2027-03-12", "2027-03-12 23:59:30", (10, "graded")),
        ("2027-03-12T17:00:00", "2027-03-12", (10, "review")),
        ("2027-03-12T17:00:00", "2027-03-12 18:00 EST", (10, "review")),
        ("2027-03-04T17:00:00", "3/4/2027 10:00", (10, "review")),
    ],
)
def test_zones_clock_changes_and_open_times(course, deadline, when, expected):
    build(course, f"deadline = {deadline}{DUBLIN}{POLICY}")
    assert outcome(one(course, when)) == expected


def test_utc_costs_nothing_while_the_zone_is_unknown(course):
    build(course)
    assert outcome(one(course, "2027-03-12 21:00:00 UTC")) == (10, "review")
    assert outcome(one(course, "2027-03-12 18:00:00 GMT+1")) == (9, "graded")


def test_a_class_shows_the_order_of_day_and_month(course):
    students = [f"s{n}" for n in range(1, 7)]
    build(course, "deadline = 2027-05-03T17:00:00" + POLICY, students=students)
    rows = [(f"5/3/2027 10:0{n}", student, RIGHT) for n, student in enumerate(students[1:])]
    assert outcome(course.grade(form(("5/4/2027 10:00", "s1", RIGHT), *rows))) == (9, "graded")


def test_without_a_policy_the_last_in_time_counts_and_late_work_waits(course):
    build(course, DEADLINE)
    text = form((IN_TIME, "s1", WRONG), (A_DAY, "s1", RIGHT), (A_DAY, "s2", RIGHT))
    grades = course.grade(text)
    assert course.scores()["s1"] == ("6.6667", "graded")
    assert course.scores()["s2"] == ("10", "review")
    assert "not counted (1): s1" in " ".join(grades.notes)
    decide(course, "s2", "", points="7")
    course.grade(text)
    assert course.scores()["s2"] == ("7", "graded")
    assert "Your answer" in (course.graded / "feedback/s2.html").read_text()


def test_the_last_counts_unless_an_earlier_is_worth_more(course):
    build(course)
    text = form(
        *[(IN_TIME, "s1", WRONG), (A_DAY, "s1", RIGHT)],
        *[(IN_TIME, "s2", WRONG), ("2027-03-17 09:00", "s2", RIGHT)],
        *[("2027-03-11 09:00", "s3", RIGHT), (IN_TIME, "s3", WRONG)],
    )
    for attempt, expected in {
        None: ["9", "6.6667", "6.6667"],
        "first": ["6.6667", "6.6667", "10"],
        "best": ["9", "6.6667", "10"],
    }.items():
        course.grade(text, attempt=attempt)
        assert list(totals(course).values()) == expected


def test_until_ends_late_work_but_not_an_extension(course):
    build(course, DEADLINE + UNTIL)
    after = "2027-03-15 09:00"
    text = form((A_DAY, "s1", WRONG), *[(after, s, RIGHT) for s in ("s1", "s2", "s3")])
    course.grade(text, extensions=course.write("x.csv", "student,deadline\ns3,2027-03-15\n"))
    expected = [("5.6667", "graded"), ("7", "review"), ("10", "graded")]
    assert list(course.scores().values()) == expected
    manifest = read_manifest(course.out)
    assert last_arrival(manifest.settings) == datetime(2027, 3, 14, 17, 15)
    extensions = kept_extensions(course.graded, manifest).values()
    assert last_arrival(manifest.settings, extensions) == datetime(2027, 3, 16, 0, 14, 59)


def test_the_penalty_is_shown_follows_a_regrade_and_can_be_waived(course):
    build(course)
    export = course.write("book.csv", "First name,Email address,Homework\nStudent,0@example.com,\n")
    one(course, TWO_DAYS, gradebook=export)
    score = read_csv(course.graded / "scores.csv")[0]
    assert (score["points"], score["days_late"], score["late_penalty"]) == ("8", "2", "2")
    assert read_csv(course.graded / "gradebook.csv")[0]["Homework"] == "8"
    feedback = course.graded / "feedback/s1.html"
    assert "Late penalty: 2 points, for 2 days late. The parts add up to 10" in feedback.read_text()
    assert "2 days late (2027-03-14 09:00), which costs 2 points" in review(course)[0]["reason"]
    build(course, points=20)
    assert outcome(one(course, TWO_DAYS)) == (16, "graded")
    for points, expected in (("Waive", 20), ("1 day", 18), ("19", 19), ("", 16)):
        decide(course, "s1", "", points=points)
        assert outcome(one(course, TWO_DAYS)) == (expected, "graded")
        if points == "Waive":
            assert moved(course)["s1"][2] == "your decision on the late penalty (4 to 0)"
            assert "waived" in feedback.read_text()


def test_waiving_settles_no_other_doubt(course):
    build(course, DEADLINE)
    text = f"Timestamp,student,sheet,1a,1b,1c\n{A_DAY},s1,ZZZZ,{RIGHT}\n"
    course.grade(text)
    decide(course, "s1", "", points="waive")
    assert course.grade(text).students[0].status == "review"


def test_an_edited_deadline_needs_a_build_and_never_lower_holds(course):
    build(course)
    one(course, IN_TIME)
    course.assignment.write_text(course.assignment.read_text().replace("03-12T", "03-11T"))
    with pytest.raises(ExgenError, match="another deadline"):
        one(course, IN_TIME)
    course.rebuild()
    assert outcome(one(course, IN_TIME)) == (9, "graded")
    assert moved(course)["s1"] == ("10", "9", "late penalty for 1 day (0 to 1)")
    assert outcome(one(course, IN_TIME, never_lower=True)) == (10, "graded")
    decide(course, "s1", "", points="3 days")
    assert outcome(one(course, IN_TIME)) == (8, "graded")


def test_extensions_are_kept_until_withdrawn(course):
    build(course)
    one(course, TWO_DAYS)
    table = course.write("x.csv", "Email;Deadline\n0@example.com;13/03/2027 12:00\n")
    assert run("grade", course.out, course.folder / "responses.csv", "--extensions", table).output
    assert totals(course)["s1"] == "9"
    other = course.write("x.csv", "student,deadline\ns2,2027-04-01\n")
    assert outcome(one(course, TWO_DAYS, extensions=other)) == (9, "graded")
    assert outcome(one(course, TWO_DAYS)) == (9, "graded")
    withdrawn = course.write("x.csv", "student,deadline\ns1,\n")
    assert outcome(one(course, TWO_DAYS, extensions=withdrawn)) == (8, "graded")
    for rows, message in {
        "s1,4/5/2027 17:00": "day or the month first",
        "s1,next week": "is not a date",
        "s1,March 2027": "is not a date",
        "s9,2027-04-01": "no student has",
        "s1,2027-04-01\ns1,2027-04-02": "another deadline",
    }.items():
        with pytest.raises(ExgenError, match=message):
            one(course, TWO_DAYS, extensions=course.write("x.csv", f"student,deadline\n{rows}\n"))


def test_moodle_gives_the_time_and_the_students_file_does_not(course):
    build(course)
    archive = uploads(course, MOODLE)
    notes = exgen.grade(course.out, archive).notes
    assert any("give Moodle's grading worksheet beside the zip (3)" in note for note in notes)
    late = "Sunday, 14 March 2027, 9:05 AM"
    times = worksheet(
        course,
        ("Submitted", "Friday, 12 March 2027, 4:50 PM"),
        ("Submitted - 1 day 16 hours late", late),
        ("Submitted - Extension granted until: Monday, 15 March 2027, 5:00 PM", late),
    )
    notes = exgen.grade(course.out, archive, times).notes
    assert list(course.scores().values()) == [("10", "graded"), ("8", "graded"), ("8", "review")]
    assert not any("skipped" in note for note in notes)
    with pytest.raises(ExgenError, match=r"Missing: .*worksheet\.csv"):
        exgen.grade(course.out, archive)
    earlier = uploads(course, {"s2": MOODLE["s2"]}, WRONG, "earlier.zip")
    assert exgen.grade(course.out, archive, earlier, times).students[1].status == "review"


def test_a_time_in_an_uploaded_table_is_the_students_own(course):
    build(course)
    course.write(f"box/{MOODLE['s1']}mine.csv", form((IN_TIME, "s1", RIGHT)))
    times = worksheet(course, ("Submitted", "Sunday, 14 March 2027, 9:05 AM"))
    assert outcome(exgen.grade(course.out, course.folder / "box", times)) == (8, "graded")


def test_canvas_late_goes_to_review_where_the_days_are_given(course):
    build(course)
    archive = uploads(course, {"s1": "students1_LATE_11_345_", "s2": "students2_12_346_"})
    assert "Canvas gives no times" in " ".join(exgen.grade(course.out, archive).notes)
    assert list(course.scores().values())[:2] == [("10", "review"), ("10", "graded")]
    decide(course, "s1", "", points="2 days")
    assert outcome(exgen.grade(course.out, archive)) == (8, "graded")


def test_a_form_that_is_named_like_an_upload_keeps_its_times(course):
    build(course)
    table = course.write("hw_3_2027_form.csv", form((A_DAY, "s1", RIGHT), (IN_TIME, "s2", RIGHT)))
    assert outcome(exgen.grade(course.out, table)) == (9, "graded")


def test_a_source_without_times_says_so(course):
    build(course)
    assert "has no time" in " ".join(course.grade(f"student,1a,1b,1c\ns1,{RIGHT}\n").notes)
    assert "has no time" in " ".join(one(course, "yes").notes)


def test_a_time_in_another_language_is_read_or_goes_to_review(course):
    build(course)
    for when in (
        "dimanche 14 mars 2027, 16:50",
        "Sonntag, 14. März 2027, 16:50",
        "domingo, 14 de marzo de 2027, 16:50",
        "sunnuntai, 14. maaliskuuta 2027, 16.50",
        "14 марта 2027 г., 16:50",
        "2027年03月14日 星期日 16:50",
        "2027/03/14 4:50:00 午後 GMT+9",
    ):
        times = worksheet(course, ("Remis", when))
        grades = exgen.grade(course.out, uploads(course, {"s1": MOODLE["s1"]}), times)
        assert outcome(grades) == (8, "graded"), when
    for when in ("14 Brumaire 2027, 16:50", "14/3/2570 16:50", "Sunday 4:50 PM"):
        assert outcome(one(course, when, allow_missing=True)) == (10, "review"), when
    build(course, "deadline = 2027-11-13T17:00:00" + POLICY)
    assert outcome(one(course, "14 listopada 2027, 16:50")) == (10, "review")
    assert outcome(one(course, "niedziela, 14 listopada 2027, 16:50")) == (9, "graded")


def test_an_upload_that_the_worksheet_does_not_show_goes_to_review(course):
    build(course)
    times = worksheet(course, ("Submitted", "Friday, 12 March 2027, 4:50 PM"), ("None", "-"))
    grades = exgen.grade(course.out, uploads(course, MOODLE), times)
    assert [result.status for result in grades.students] == ["graded", "review", "review"]


@pytest.mark.parametrize(
    ("header", "between"),
    [
        ("Start time,Completion time,Email,Name,Last modified time", ""),
        ("Début,Fin,Courriel,Nom,Total,Commentaires,Dernière modification", "0,,"),
    ],
)
def test_an_edit_to_a_microsoft_form_is_timed(course, header, between):
    build(course)
    rows = (
        f"{n},{IN_TIME},{IN_TIME},{n - 1}@example.com,,{between}{edited},{RIGHT}\n"
        for n, edited in enumerate([TWO_DAYS, ""], start=1)
    )
    course.grade(f"Id,{header},1a,1b,1c\n" + "".join(rows))
    assert list(course.scores().values())[:2] == [("8", "graded"), ("10", "graded")]


def test_blackboard_and_brightspace_give_the_time_in_a_files_name(course):
    build(course)
    forged = "x_y_attempt_2027-03-01-09-00-00_"
    for in_time, late in (
        ("HW_1_71_attempt_2027-03-12-16-59-59_", "HW_1_72_attempt_2027-03-14-09-05-00_"),
        ("7-90 - Student s1 - Mar 12, 2027 459 PM - ", "8-90 - Student s2 - Mar 13, 2027 601 PM/"),
    ):
        archive = uploads(course, {"s1": in_time, "s2": late + forged})
        with zipfile.ZipFile(archive, "a") as zipped:
            if "attempt" in late:
                zipped.writestr(f"{late[:-1]}.txt", "Name: Student s2 (72)\nAssignment: HW_1\n")
        assert exgen.grade(course.out, archive).notes == []
        assert list(course.scores().values())[:2] == [("10", "graded"), ("8", "graded")]
    archive = uploads(course, {"s1": f"students1_LATE_11_345_{forged}", "s2": "students2_12_346_"})
    assert outcome(exgen.grade(course.out, archive)) == (10, "review")


def test_an_ok_settles_only_the_doubts_that_its_row_showed(course):
    build(course, "")
    text = f"Timestamp,student,sheet,1a,1b,1c\n{A_DAY},s1,ZZZZ,{RIGHT}\n"
    course.grade(text)
    decide(course, "s1", "", points="ok")
    left_open = review(course)
    assert outcome(course.grade(text)) == (10, "graded")
    build(course, DEADLINE)
    assert outcome(course.grade(text)) == (10, "review")
    save(course, left_open)
    grades = course.grade(text)
    assert outcome(grades) == (10, "review")
    assert "a doubt has arisen since you put 'ok': s1" in " ".join(grades.notes)
    for points in ("ok", "OK, waive"):
        decide(course, "s1", "", points=points)
        assert outcome(course.grade(text)) == (10, "graded")
    build(course)
    assert outcome(course.grade(text)) == (10, "graded")
    decide(course, "s1", "", points="ok")
    course.grade(text)
    (course.graded / "review.csv").unlink()
    assert outcome(course.grade(text)) == (9, "graded")


def test_the_deadline_is_printed_unless_due_is_given(course):
    settings = build(course, DEADLINE + DUBLIN).manifest.settings
    assert settings.due == "2027-03-12 17:00"
    assert last_arrival(settings) == datetime(2027, 3, 12, 17, tzinfo=UTC)
    assert build(course, f'{DEADLINE}\ndue = "Friday"').manifest.settings.due == "Friday"


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ('deadline = "3/4/2027"', "as in 2027-03-12T17:00:00"),
        ("deadline = 17:00:00", "as in 2027-03-12T17:00:00"),
        (f'{DEADLINE}\ntimezone = "dublin"', "Europe/Dublin"),
        (POLICY, "needs a deadline"),
        (DEADLINE + UNTIL.replace("03-14", "03-01"), "before the deadline"),
        (DEADLINE + POLICY.replace("0.10", "10"), "per_day = '10'"),
        (DEADLINE + POLICY.replace("per_day", "perday"), "per_day"),
        (f"{DEADLINE}\n[policy]\nlate = 0.1", "write 'late' as in"),
    ],
)
def test_bad_settings_are_explained(course, top, message):
    with pytest.raises(ExgenError, match=message):
        build(course, top)
