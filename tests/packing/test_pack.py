"""Who gets which file, and what is held back."""

import re
from pathlib import Path

import pytest

import exgen
from exgen import ExgenError
from tests.course import ONE_ACTIVE, read_csv, run
from tests.grading.instructor import decide
from tests.in_words import WRITTEN
from tests.packing.week import CLASS, answers_file, build, grade, members, worksheet
from tests.web.pages import problem, right_answers, sheet_of, table

IDS = [student[0] for student in CLASS]


def received(path):
    """Each participant's files, found as Moodle finds them."""
    found = {}
    for name, content in members(path).items():
        folder, file = name.split("/")
        _, number, *plugin = folder.split("_")
        assert plugin == ["assignsubmission", "file"]
        found.setdefault(int(number), {})[file] = content
    return found


def handed_in(manifest, ids=IDS, **changed):
    return {f"{n}.json": answers_file(manifest, s, **changed.get(s, {})) for n, s in enumerate(ids)}


def feedback(course, for_="mail", **options):
    return exgen.pack(course.out, "feedback", for_=for_, **options)


def ids(packed):
    return {student.id for student in packed.students}


def test_moodle_gives_each_student_their_own_sheet_and_data(course):
    manifest = build(course, problems=problem("stepwise.forced", "data = true"))
    result = run("pack", course.out, "sheets", "--for", "moodle", "--from", worksheet(course))
    assert "Packed sheets for 5 students" in result.output
    found = received(course.out / "packed/moodle-sheets.zip")
    for number, student in enumerate(IDS, start=11):
        stem = sheet_of(manifest, student).stem
        names = (f"{stem}.html", f"{stem}-data1.csv")
        assert found[number] == {n: (course.out / "handouts" / n).read_bytes() for n in names}


def test_a_row_that_is_not_clearly_one_students_gets_nothing(course):
    build(course)
    rows = [
        ("", "Ada Sample", "private@example.com"),  # only the name fits
        CLASS[1],
        CLASS[1],
        ("", "Łucja O'Sample", "ben_p@example.com"),
        CLASS[4],
    ]
    packed = exgen.pack(course.out, "sheets", for_="moodle", from_=worksheet(course, rows))
    assert list(received(packed.folder / "moodle-sheets.zip")) == [15]
    listed = {row["student"] for row in read_csv(packed.folder / "left-out-moodle-sheets.csv")}
    assert listed > {*IDS[:4], "private@example.com"}
    exgen.pack(course.out, "sheets", for_="moodle", from_=worksheet(course))
    assert not (packed.folder / "left-out-moodle-sheets.csv").exists()


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("Status", "Group", "group submission"),
        (r"\w+@example.com", "", "a name is not enough"),
        ("Participant ", "", "not one grading worksheet"),
    ],
)
def test_a_worksheet_that_cannot_address_students_is_refused(course, old, new, why):
    build(course)
    path = course.write("w.csv", re.sub(old, new, worksheet(course).read_text("utf-8")))
    with pytest.raises(ExgenError, match=why):
        exgen.pack(course.out, "sheets", for_="moodle", from_=path)
    assert not (course.out / "packed").exists()


def test_a_handout_that_was_swapped_is_refused_and_a_new_build_removes_old_packs(course):
    build(course)
    exgen.pack(course.out, "sheets", for_="mail")
    handouts = course.out / "handouts"
    (handouts / "00417.html").write_bytes((handouts / "00418.html").read_bytes())
    with pytest.raises(ExgenError, match="not what exgen last wrote"):
        exgen.pack(course.out, "sheets", for_="mail")
    build(course, CLASS[1:])
    assert not list((course.out / "packed").rglob("*.*"))


def test_the_mail_table_attaches_each_students_own_files(course):
    build(course, [*CLASS[:2], ("9", "No Address", "")])
    packed = exgen.pack(course.out, "sheets", for_="mail")
    rows = read_csv(packed.folder / "mail-sheets.csv")
    assert [row["email"] for row in rows] == ["ada@example.com", "ada2@example.com"]
    for row, student in zip(rows, IDS, strict=False):
        assert f'data-student="{student}"' in Path(row["attachment1"]).read_text("utf-8")
    assert packed.left_out == {"they have no email address": ["9"]}


def test_moodle_gets_final_marks_and_their_feedback_beside_the_sheet(course):
    manifest = build(course)
    changed = {"00418": {"b": ""}, "b_1": {"b": "0.1 or 0.2"}}
    grade(course, handed_in(manifest, IDS[:4], **changed))
    packed = feedback(course, "moodle", from_=worksheet(course))
    rows = read_csv(packed.folder / "moodle-grades.csv")
    assert {row["Identifier"][-2:]: row["Grade"] for row in rows} == {
        "11": "30",
        "12": "20",
        "14": "30",
    }
    found = received(packed.folder / "moodle-feedback.zip")
    assert found[12] == {
        "00418-feedback.html": (course.graded / "feedback/00418.html").read_bytes()
    }
    assert set(found) == {11, 12, 14, 15}
    assert packed.left_out == {"their marks await review": ["b_1"]}


def test_canvas_returns_feedback_to_whoever_uploaded_the_work(course):
    manifest = build(course)
    files = {
        "sampleada_71_901_a-answers.json": answers_file(manifest, "00418"),
        "sampleada_LATE_72_902_b-answers.json": answers_file(manifest, "00417"),
        "osamplelucja_73_903_c-answers.json": answers_file(manifest, "学生5"),
        "placeholderben_74_904_d-answers.json": answers_file(manifest, "b_1"),
        "placeholderben_75_905_e-answers.json": answers_file(manifest, "b_1"),
    }
    grade(course, files)
    packed = feedback(course, "canvas", from_=course.folder / "submissions.zip")
    found = members(packed.folder / "canvas-feedback.zip")
    assert found == {
        "feedback_71_901_marked.html": (course.graded / "feedback/00418.html").read_bytes(),
        "feedback_72_902_marked.html": (course.graded / "feedback/00417.html").read_bytes(),
    }
    files = {
        "osampleucja_73_903_c-answers.json": answers_file(manifest, "00420"),
        "学生样本_76_906_f-answers.json": answers_file(manifest, "学生5"),
    }
    grade(course, files, allow_missing=True)
    packed = feedback(course, "canvas", from_=course.folder / "submissions.zip")
    assert ids(packed) == {"00420", "学生5"}


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda c: decide(c, "00417", "1a", points="0"), "review.csv has changed"),
        (lambda c: c.set_up(ONE_ACTIVE + "points = 7\n", top="pool = 1"), "toml has changed"),
        (lambda c: build(c, problems=ONE_ACTIVE + "points = 7\n"), "manifest.json has changed"),
        (lambda c: c.write("in/late.json", "{}"), "in has changed"),
        (lambda c: c.write("out/graded/feedback/00417.html", ""), "not what exgen last wrote"),
        (lambda c: c.write("out/graded/.exgen/handback.json", "{}"), "Grade again"),
        (lambda c: exgen.grade(c.out, exgen.simulate(c.out), allow_missing=True), "simulated"),
    ],
)
def test_stale_or_simulated_marks_are_never_packed(course, change, why):
    course.write("in/a.json", answers_file(build(course, CLASS[:1]), "00417"))
    exgen.grade(course.out, course.folder / "in")
    change(course)
    with pytest.raises(ExgenError, match=why):
        feedback(course, now=True)
    assert not (course.out / "packed").exists()


def test_work_that_arrives_or_changes_after_its_feedback_goes_to_review(course):
    manifest = build(course, CLASS[:4])
    first = handed_in(manifest, IDS[:3], **{"00418": {"b": ""}, "b_1": {"b": "1 or 2"}})
    grade(course, first)
    feedback(course)
    later = handed_in(manifest, IDS[:4])
    statuses = [r.status for r in grade(course, later, out=course.folder / "elsewhere").students]
    assert statuses == ["graded", "review", "graded", "review"]
    grade(course, later)
    assert ids(feedback(course)) == {"00417", "b_1"}
    decide(course, "00418", "", points="ok")
    grade(course, later)
    assert ids(feedback(course)) == {"00417", "00418", "b_1"}


@pytest.mark.parametrize("moves", range(5))
def test_no_feedback_is_left_without_its_record_by_a_run_cut_short(course, monkeypatch, moves):
    manifest = build(course, CLASS[:1])
    grade(course, handed_in(manifest, IDS[:1]))
    allowed, replace = iter(range(moves)), Path.replace
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Path, "replace", lambda *a: replace(*a) if next(allowed, -1) >= 0 else 1 / 0)
        feedback(course)
    assert (course.out / ".exgen/packed.json").exists() or not list(course.out.glob("packed/*.csv"))
    assert feedback(course).notes == []


def test_a_shared_solution_waits_for_those_who_are_absent(course):
    manifest = build(course, CLASS[:2], top="pool = 1\nversions = 2")
    sheet = manifest.sheets[0]
    own = right_answers(sheet) | {"sheet": sheet.code}
    course.grade(table({"00417": own}))
    held = feedback(course)
    assert ids(held) == {"00418"}
    assert "may be that of 00418" in held.notes[0]
    assert ids(feedback(course, now=True)) == {"00417", "00418"}
    with pytest.raises(ExgenError, match="no sheet here is a named student's"):
        exgen.pack(course.out, "sheets", for_="page")


@pytest.mark.parametrize(
    ("top", "extension"),
    [
        ("deadline = 2999-01-01T17:00:00", "2001-01-01"),
        (
            "deadline = 2000-01-01T17:00:00\n"
            "[policy]\nlate = { per_day = 0.1, until = 2999-01-01T17:00:00 }",
            "2001-01-01",
        ),
        ("deadline = 2000-01-01T17:00:00", "2999-01-01"),
    ],
)
def test_feedback_waits_for_the_last_work(course, top, extension):
    manifest = build(course, CLASS[:2], top=f"pool = 1\n{top}")
    extensions = course.write("extensions.csv", f"student,deadline\n00418,{extension} 17:00\n")
    grade(course, handed_in(manifest, IDS[:1]), extensions=extensions)
    with pytest.raises(ExgenError, match="may arrive until 2999-01-01 17:00"):
        feedback(course)
    assert "00418" in ids(feedback(course, now=True))


@pytest.mark.parametrize(
    ("top", "held"),
    [
        ("", True),
        ("deadline = 2000-01-01T17:00:00\n[policy]\nlate = { per_day = 0.1 }", True),
        ("deadline = 2000-01-01T17:00:00", False),
    ],
)
def test_a_model_answer_waits_while_the_absent_may_still_hand_in(course, top, held):
    build(course, CLASS[:3], WRITTEN, top)
    essays = "student,1a\n00417,Because.\n00418,So.\n"
    course.grade(essays)
    decide(course, "00417", "1a", points="A")
    course.grade(essays)
    assert ("00417" in ids(feedback(course))) != held
    feedback(course, now=True)
    build(course, CLASS[:4], WRITTEN, top)
    grades = course.grade(essays.replace("So.", "Copied.") + "b_1,Copied.\n00420,Copied.\n")
    assert ["after feedback" in r.doubt for r in grades.students] == [False, True, True, True]
