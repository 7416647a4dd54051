"""Moodle's reports here are real downloads; Canvas's are made up, in the layout that it writes."""

import re
import shutil
from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import exgen
from exgen.errors import ExgenError
from exgen.grading.marking.attempts import mark
from exgen.grading.matching.matcher import match
from exgen.grading.submissions.reading import read_submissions
from exgen.grading.submissions.withdrawn import OtherIssues
from exgen.model.manifest import read_manifest
from tests.files.saving import (
    INTERVAL,
    INTERVAL_PROBLEM,
    canvas_blanks,
    canvas_questions,
    canvas_report,
    delimited,
    rows_of,
    xlsx,
)
from tests.grading.instructor import decide

REPORT = INTERVAL / "moodle-report.csv"
ADA, JOSE, LUCJA, MING, SAM = (f"00{number}" for number in range(12345, 12350))
SCORES = {
    ADA: ("graded", 12),
    JOSE: ("graded", 9),
    LUCJA: ("review", 0),
    MING: ("unfinished", None),
    SAM: ("absent", None),
}
NOON = "2027-01-05 12:00:00 UTC"


@pytest.fixture
def grade(tmp_path):
    shutil.copy(INTERVAL / "manifest.json", tmp_path)

    def grade_reports(*reports, **options):
        if isinstance(reports[0], list):
            (tmp_path / "report.csv").write_bytes(delimited(reports[0]))
            reports = [tmp_path / "report.csv"]
        return exgen.grade(tmp_path, *reports, **options)

    return grade_reports


def scores(grades):
    return {result.student.id: (result.status, result.points) for result in grades.students}


def of(grades, student):
    return next(result for result in grades.students if result.student.id == student)


def outcomes(result):
    return " ".join(part.mark.outcome for part in result.parts)


def edited(*replacements):
    rows = rows_of(REPORT)
    for old, new in replacements:
        assert any(old in cell for row in rows for cell in row)
        rows = [[cell.replace(old, new) for cell in row] for row in rows]
    return rows


def without(*columns):
    return [[c for at, c in enumerate(row) if at not in columns] for row in rows_of(REPORT)]


@pytest.mark.parametrize("name", ["report.csv", "report.xlsx", "report-usernames.ods"])
def test_real_moodle_reports(grade, name):
    grades = grade(INTERVAL / f"moodle-{name}")
    assert scores(grades) == SCORES
    # Moodle gave nothing for 338/100 and 18,98, and marked a cell that its report garbles.
    differing = {r.student.id: r.lms_points for r in grades.students if r.differs_from_lms}
    assert differing == {JOSE: 3, LUCJA: 3}
    assert f"Made several attempts, of which the best counts (2): {JOSE}, {LUCJA}." in grades.notes
    assert any("names were used" in note for note in grades.notes) == ("usernames" in name)


def test_a_real_report_as_json(grade):
    assert scores(grade(INTERVAL / "moodle-report.json")) == SCORES


def test_the_last_attempt_is_marked_with_follow_through(grade):
    result = of(grade(REPORT, attempt="last"), JOSE)
    assert outcomes(result) == "mistake carried correct wrong mistake carried correct wrong"
    assert (result.points, result.lms_points) == (6, 3)


def test_the_first_attempt_is_found_by_time_not_position(grade):
    header, *rows = rows_of(REPORT)
    assert scores(grade([header, *reversed(rows)], attempt="first"))[JOSE] == ("graded", 9)


@pytest.mark.parametrize("attempt", ["first", "last"])
@pytest.mark.parametrize("change", [("12:15 PM", "11:15 AM"), ("January", "Nivôse")])
def test_attempts_in_no_known_order_go_to_review(grade, attempt, change):
    assert "times do not show" in of(grade(edited(change), attempt=attempt), JOSE).doubt


def test_two_downloads_hold_the_same_attempts(grade):
    grades = grade(REPORT, INTERVAL / "moodle-report.xlsx", attempt="last")
    assert scores(grades)[ADA] == ("graded", 12)
    assert not any(ADA in note for note in grades.notes)


def test_a_typed_label_cannot_shift_the_blanks(grade):
    result = of(grade(REPORT), LUCJA)
    assert set(outcomes(result).split()) == {"unreadable"}
    assert result.parts[0].response.startswith("part 1: 1; part 2: 5; part 2: 13.98")


def test_the_best_attempt_waits_for_a_review_that_could_change_it(grade):
    grades = grade(edited(("part 1: 1.69;", "part 1: ?;"), ("338/100", "7"), ("18,98", "1")))
    assert "another attempt could be the best: 2a '?'" in of(grades, JOSE).doubt


def test_a_site_in_another_language(grade):
    rows = edited(("; part ", "; Teil "), ("part 1:", "Teil 1:"), ("Finished", "Beendet"))
    rows[0] = [
        "Nachname",
        "Vorname",
        "ID-Nummer",
        "E-Mail-Adresse",
        "Status",
        "Begonnen",
        "Beendet",
        "Dauer",
    ]
    rows[0] += ["Bewertung/10,00", "Frage 1", "Antwort 1", "Frage 2", "Antwort 2"]
    assert scores(grade(rows)) == SCORES


@pytest.mark.parametrize("columns", [[8], [4], [0, 1, 2], [5, 6, 7]])
def test_columns_that_can_be_spared(grade, columns):
    assert scores(grade(without(*columns))) == SCORES


def test_columns_in_another_order(grade):
    assert scores(grade([row[::-1] for row in rows_of(REPORT)])) == SCORES


@pytest.mark.parametrize("status", ["Never submitted", "Overdue"])
def test_attempts_that_were_not_submitted(grade, status):
    assert scores(grade(edited(("In progress", status)))) == SCORES


def test_a_report_without_question_text_says_which_box_to_tick(grade):
    for report in (INTERVAL.parent / "moodle-responses-default-columns.csv", without(9, 11)):
        with pytest.raises(ExgenError, match="tick 'question text'"):
            grade(report)


def test_right_answers_are_never_taken_for_responses(grade):
    with pytest.raises(ExgenError, match="tick 'response'"):
        grade(edited(("Response ", "Right answer ")))


def test_the_report_of_another_build_is_refused(grade, course):
    course.build(INTERVAL_PROBLEM, seed="another")
    with pytest.raises(ExgenError, match=r"no question shows .* this build \(it has Q4JH9GJ"):
        exgen.grade(course.out, REPORT)
    with pytest.raises(ExgenError, match="no question shows"):
        grade(INTERVAL.parent / "moodle-responses.csv")


@pytest.mark.parametrize(
    ("code", "doubt"),
    [
        ("Variant B3BB3BB", "variant B3BB3BB is not one of this build"),
        ("Variant Q4JH9GJ", "asked problem 2 more than once"),
        ("Variant K3HR4KW part z", "variant K3HR4KW is not one of this build"),
        ("Variant B3BB3BB part İ", "variant B3BB3BB is not one of this build"),
        ("", "no question for problem 1"),
    ],
)
def test_an_attempt_that_is_not_this_assignment_goes_to_review(grade, code, doubt):
    result = of(grade(edited(("Variant K3HR4KW", code))), ADA)
    assert (result.status, result.lms_points) == ("review", None)
    assert doubt in result.doubt


def test_the_instructors_own_questions_are_left_alone(grade):
    header, *rows = rows_of(REPORT)
    extra = [[*row, *(["Explain.", "Because."] if row[9] != "-" else "--")] for row in rows]
    grades = grade([[*header, "Question 3", "Response 3"], *extra])
    assert scores(grades) == SCORES
    assert of(grades, JOSE).lms_points is None
    assert any("no variant code are not marked" in note for note in grades.notes)


def test_an_option_is_known_after_its_wording_is_corrected(grade):
    assert scores(grade(edited(("is well", "is wel"), ("roughly", "rougly")))) == SCORES


def test_a_letter_beside_another_options_text_goes_to_review(grade):
    assert scores(grade(edited(("part 3: B. Inside", "part 3: A. Inside"))))[ADA] == ("review", 9)


def test_somebody_outside_the_roster_is_marked_and_reported(grade):
    grades = grade(edited((ADA, "77"), ("student1@", "other@")))
    assert (scores(grades)["77"], scores(grades)[ADA]) == (("graded", 12), ("absent", None))
    assert "Not on the roster, but listed with the class: 77." in grades.notes


def build_quiz(course, problem="", top=""):
    course.build(INTERVAL_PROBLEM + problem, top=f"pool = 4\n{top}", to="canvas")
    return read_manifest(course.out).problems[0].pool


def grade_quiz(course, attempts, **options):
    rows = canvas_report(canvas_questions(course.out), attempts)
    return course.grade(delimited(rows).decode(), **options)


def right(variant):
    def letters(key):
        return ", ".join(sorted("ABCD"[key.options.index(each)] for each in key.answer.split()))

    return [letters(key) if key.options else key.answer for key in variant.keys]


def test_canvas_blanks(course):
    one, other = build_quiz(course)[:2]
    commas = canvas_blanks([text.replace(".", ",") for text in right(one)])
    attempts = [
        ("Student s1", "s1", NOON, {one.code: (commas, 2.0)}),
        ("Student s2", "s2", NOON, {other.code: ("", 0.0)}),
        ("Student s2", "s2", NOON.replace("12", "11"), {one.code: (f",{right(one)[1]},,", 1.0)}),
        ("Test Student", "", NOON, {one.code: (commas, 2.0)}),
    ]
    grades = grade_quiz(course, attempts)
    assert scores(grades) == {"s1": ("graded", 4), "s2": ("graded", 1), "s3": ("absent", None)}
    assert [result.lms_points for result in grades.students] == [2, 1, None]
    assert scores(grade_quiz(course, attempts, attempt="last"))["s2"] == ("graded", 0)


@pytest.mark.parametrize(("attempt", "points"), [("best", 4), ("first", 0), ("last", 4)])
def test_the_lms_keeps_its_highest_attempt_whichever_counts(course, attempt, points):
    variant = build_quiz(course)[0]
    cells = [("", 0.0), (f",{right(variant)[1]},,", 1.0), (canvas_blanks(right(variant)), 0.0)]
    attempts = [
        ("Student s1", "s1", NOON.replace("12", f"1{hour}"), {variant.code: cell})
        for hour, cell in enumerate(cells)
    ]
    result = of(grade_quiz(course, attempts, attempt=attempt), "s1")
    assert (result.points, result.lms_points, result.differs_from_lms) == (points, 1, True)


def test_a_decision_makes_a_mark_differ_from_the_lms(course):
    variant = build_quiz(course)[0]
    attempts = [("Student s1", "s1", NOON, {variant.code: ("", 0.0)})]
    assert not of(grade_quiz(course, attempts), "s1").differs_from_lms
    decide(course, "s1", "1a", points="1")
    assert of(grade_quiz(course, attempts), "s1").differs_from_lms


def test_one_note_names_everybody_with_several_attempts(course):
    drawn = {build_quiz(course)[0].code: ("", 0.0)}
    times = (NOON, NOON.replace("12", "11"))
    grades = grade_quiz(
        course, [(f"Student {s}", s, t, drawn) for s in ("s1", "s2") for t in times]
    )
    assert grades.notes == ["Made several attempts, of which the best counts (2): s1, s2."]


@pytest.mark.parametrize("cell", ["1.5,2.5,A", "1,5,2.5,A,B", "1.5\\,2.5,A,B"])
def test_a_canvas_cell_with_the_wrong_number_of_blanks_goes_to_review(course, cell):
    variant = build_quiz(course)[0]
    result = of(grade_quiz(course, [("Student s1", "s1", NOON, {variant.code: (cell, 0.0)})]), "s1")
    assert {(part.response, part.awaits_review) for part in result.parts} == {(cell, True)}


def test_canvas_questions_of_one_part_each(course):
    pool = build_quiz(course, top='canvas = "separate"')
    texts = {
        "inside": r"Inside; that is, \(t < u\) & all is well.",
        "outside": r"Outside, since \(\lvert t - \bar x\rvert > m\).",
        "wider": "More confidence widens it; always.",
        "shrinks": r"It shrinks like \(1/\sqrt{n}\)\, roughly.",
    }
    drawn = {}
    for variant, key, part in ((v, v.keys[at], "abcd"[at]) for at, v in enumerate(pool)):
        lettered = zip("ABCD", key.options, strict=False)
        chosen = (f"{x}. {texts[o]}" for x, o in lettered if o in key.answer)
        drawn[f"{variant.code} part {part}"] = (",".join(chosen) or key.answer, 1.0)
    fewer = dict(list(drawn.items())[1:])
    attempts = [("Student s1", "s1", NOON, drawn), ("Student s2", "s2", NOON, fewer)]
    grades = grade_quiz(course, attempts)
    assert [part.variant.code for part in of(grades, "s1").parts] == [v.code for v in pool]
    assert scores(grades)["s1"] == ("graded", 4)
    assert of(grades, "s2").doubt == "the attempt has no question for 1a"


@pytest.mark.parametrize("listed", [True, False], ids=["listed", "exported by 0.1.0"])
@pytest.mark.parametrize(
    ("before", "after"),
    [("", "b"), ("b", "b"), ("a", "b"), ("d", "a"), ("d", "d"), ("ab", "abd"), ("ac", "")],
)
def test_answers_keep_their_parts_when_drop_changes(course, before, after, listed):
    ids = dict(zip("abcd", (key.id for key in build_quiz(course)[0].keys), strict=True))
    variant = build_quiz(course, f"drop = {[ids[letter] for letter in before]}\n")[0]
    typed = {x: text for x, text in zip("abcd", right(variant), strict=True) if x not in before}
    attempt = ("", "s1", NOON, {variant.code: (canvas_blanks(typed.values()), 3.0)})
    report = delimited(canvas_report(canvas_questions(course.out), [attempt])).decode()
    build_quiz(course, f"drop = {[ids[letter] for letter in after]}\n")
    result = of(course.grade(report if listed else re.sub(" parts .(, .)+", "", report)), "s1")
    assert {part.label[-1]: part.response for part in result.parts if part.response} == typed
    assert result.status == ("graded" if set(before) <= set(after) else "review")


def test_a_new_quizs_report_is_known_for_what_it_is(course):
    code = build_quiz(course)[0].code
    header = (
        f"Name,ID,SISID,Submitted,ItemID,ItemType,Find them. Variant {code},EarnedPoints,Status"
    )
    with pytest.raises(ExgenError, match=r"report of a New Quiz.*Classic Quiz"):
        course.grade(f"{header}\nStudent s1,5,s1,{NOON},7,rich-fill-blank,1.5,0,Graded\n")


@pytest.mark.parametrize(
    "header",
    [
        "Nazwisko,Imię,Adres e-mail,Stan,Zakończono,Czas,Ocena/3.00,Pytanie 1,Odpowiedź 1",
        "Họ,Tên,Email,Trạng thái,Hoàn thành,Thời gian,Đánh giá/3.00,Câu hỏi 1,Trả lời 1",
        "Efternamn,Förnamn,Användare,Status,Avslutad,Tid,Betyg/3.00,Fråga 1,Svar 1",
    ],
)
def test_headings_in_an_unknown_language_get_advice_that_helps(grade, header):
    row = ["Example", "Ada", "ada", "?", "?", "15", "3.00", "Variant K3HR4KW", "del 1: 0.6"]
    with pytest.raises(ExgenError, match="Moodle set to English"):
        grade([header.split(","), row])


def test_times_that_cannot_be_read_say_how_to_order_the_attempts(grade):
    header, *rows = rows_of(REPORT)
    at = header.index("Completed")
    row = next(row for row in rows if "Finished" in row)
    again = [[*row[:at], f"{day}. Ventôse 2027  09:00", *row[at + 1 :]] for day in (5, 9)]
    for attempts in (1, 2):
        notes = grade([header, *again[:attempts]], attempt="last").notes
        assert any("Moodle set to English" in note for note in notes) == (attempts > 1)


def test_a_canvas_report_saved_as_a_workbook(course):
    variant = build_quiz(course)[0]
    attempt = ("Student s1", "", NOON, {variant.code: (canvas_blanks(right(variant)), 3.0)})
    rows = canvas_report(canvas_questions(course.out), [attempt])
    stored = [[float(cell) if cell in ("3.0", "4.0") else cell for cell in row] for row in rows]
    (course.folder / "report.xlsx").write_bytes(xlsx(A=stored))
    result = of(exgen.grade(course.out, course.folder / "report.xlsx"), "s1")
    assert (result.points, result.lms_points) == (4, 3)


CANVAS = canvas_report(
    {"1": ("Find them. Variant D6PR3WC", 4.0), "2": ("Find it. Variant B6PB7XX part a", 2.0)},
    [("Ada Example", ADA, NOON, {"1": ("1.62,24.56,B,B\\, C", 4.0), "2": ("3.38", 2.0)})],
)
PIECES = ["", "-", ";", ",", "\\", ":", "0", "/", "part 1:", "; part 2:", " part z", "A. ", "9e9"]


@settings(max_examples=150)
@given(
    st.sampled_from([rows_of(REPORT), CANVAS]),
    st.lists(st.tuples(*[st.integers(0, 99)] * 3, st.sampled_from(PIECES)), max_size=6),
)
@example(rows_of(REPORT), [])
@example(CANVAS, [])
def test_any_damage_to_a_report_gives_marks_in_range_or_a_message(tmp_path_factory, rows, edits):
    rows = [list(row) for row in rows]
    for down, across, keep, piece in edits:
        row = rows[down % len(rows)]
        row[across % len(row)] = row[across % len(row)][: keep**2 // 9] + piece
    path = tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_bytes(delimited(rows))
    manifest, issues = read_manifest(INTERVAL), OtherIssues(INTERVAL / "manifest.json")
    try:
        submissions = read_submissions([path], manifest, issues, print)
        matching = match(manifest, issues, submissions, print)
        results = mark(manifest, issues, matching, "best", print).students
    except ExgenError:
        assert edits, "a whole report is never refused"
        return
    assert sum(map(len, matching.found.values())) + len(matching.unmatched) == len(submissions)
    assert all(Fraction(0) <= result.earned <= 12 for result in results)
    assert edits or any(result.earned for result in results)
