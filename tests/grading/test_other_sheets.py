"""Answers that were worked on a withdrawn sheet, or on another version."""

import random

import pytest

import exgen
from exgen.errors import ExgenError
from tests.course import ONE_ACTIVE, TEXTBOOK, read_csv, run, snapshot
from tests.files.saving import (
    answers_file,
    canvas_questions,
    canvas_report,
    delimited,
)

FORCED = '[[problem]]\nexercise = "stepwise.forced"\n'
BOTH = FORCED + ONE_ACTIVE
REISSUES = {
    "the seed": {"problems": BOTH, "seed": "another"},
    "one problem": {"problems": f"{BOTH}set = {{ lam = 0.07 }}\n"},
}


def key(sheet):
    return [key.answer for variant in sheet.variants for key in variant.keys]


def table(manifest, *rows):
    lines = [["student", "sheet", *manifest.labels()], *rows]
    return "\n".join(map(",".join, lines))


def reissue(course, change="the seed", **options):
    old = course.build(BOTH, **options).manifest
    return old, course.build(**REISSUES[change], reissue=True, **options).manifest


@pytest.mark.parametrize("change", REISSUES)
@pytest.mark.parametrize("graded_before", [False, True])
def test_answers_to_a_withdrawn_sheet_go_to_review(course, change, graded_before):
    old = course.build(BOTH).manifest
    early = ["s1", "", *key(old.sheets[0])]
    if graded_before:
        course.grade(table(old, early))
    new = course.build(**REISSUES[change], reissue=True).manifest
    weak = ["s3", "", *("0" if text[0].isdecimal() else text for text in key(old.sheets[2]))]
    export = course.write("export.csv", "id,Homework\ns1,\ns2,\ns3,\n")
    text = table(new, early, ["s2", "", *key(new.sheets[1])], weak)
    grades = course.grade(text, gradebook=export, never_lower=True)
    assert [result.status for result in grades.students] == ["review", "graded", "graded"]
    assert f"sheet {old.sheets[0].code} of the withdrawn issue" in grades.students[0].doubt
    assert f"exgen grade {course.out / 'manifest-1.json'} " in grades.students[0].doubt
    assert [row["id"] for row in read_csv(course.graded / "gradebook.csv")] == ["s2", "s3"]

    before = snapshot(course.graded)
    assert not run(
        "grade", course.out / "manifest-1.json", course.folder / "responses.csv"
    ).exit_code
    first, second, _ = read_csv(course.out / "graded-1" / "scores.csv")
    assert (first["points"], first["status"]) == (first["max_points"], "graded")
    assert second["status"] == "review"
    assert snapshot(course.graded) == before


def test_one_number_or_a_named_mistake_shows_a_withdrawn_sheet(course):
    old, new = reissue(course)
    first, second = old.sheets[0].variants[1].keys[:2]
    for numbers in ([first.answer, "9"], ["9", second.mistakes[0].answer]):
        row = ["s1", new.sheets[0].code, *[""] * 5, *numbers, ""]
        assert "withdrawn issue" in course.grade(table(new, row)).students[0].doubt


def test_the_issue_that_fits_is_named_among_several(course):
    issues = [course.build(BOTH, seed=seed, reissue=True).manifest for seed in "abc"]
    rows = ([f"s{n + 1}", "", *key(issue.sheets[n])] for n, issue in enumerate(issues))
    first, second, third = course.grade(table(issues[2], *rows)).students
    assert "manifest-1.json" in first.doubt
    assert "manifest-2.json" in second.doubt
    assert not third.doubt


def test_a_reissue_that_only_moves_the_options(course):
    problem, students = TEXTBOOK, [f"s{n}" for n in range(12)]
    old = course.build(problem, students).manifest
    new = course.build(problem, students, seed="another", reissue=True).manifest

    def letter(sheet):
        choice = sheet.variants[0].keys[2]
        return "ABC"[choice.options.index(choice.answer)]

    rows = ([sheet.owner.id, "", "0.6", "0.19", letter(sheet)] for sheet in old.sheets)
    moved = [letter(a) != letter(b) for a, b in zip(old.sheets, new.sheets, strict=True)]
    assert any(moved)
    assert [result.in_doubt for result in course.grade(table(new, *rows)).students] == moved


@pytest.mark.parametrize("top", ["", "copies = 3", "versions = 2"])
def test_a_withdrawn_sheet_code_is_named(course, top):
    old, new = reissue(course, top=f"pool = 1\n{top}")
    grades = course.grade(table(new, ["s1", old.sheets[0].code, *key(old.sheets[0])]))
    reason = grades.unmatched[0].reason if top else grades.students[0].doubt
    assert f"{old.sheets[0].code} belongs to the withdrawn issue" in reason
    assert reason.count("manifest-1.json") == 1


def test_a_withdrawn_answers_file_or_quiz_is_named(course):
    old = course.build(BOTH, to="canvas").manifest
    drawn = {problem.pool[0].code: ("", 0.0) for problem in old.problems}
    report = delimited(canvas_report(canvas_questions(course.out), [("", "s1", "", drawn)]))
    course.build(**REISSUES["one problem"], reissue=True)
    doubt = course.grade(report.decode()).students[0].doubt
    assert f"variant {old.problems[1].pool[0].code} belongs to the withdrawn issue" in doubt
    course.build(**REISSUES["the seed"], reissue=True)
    saved = course.write("s1-answers.json", answers_file(old.sheets[0], {"1a": "1"}).decode())
    for path in (saved, course.folder / "responses.csv"):
        with pytest.raises(ExgenError, match=r"withdrawn issue.*manifest-\d\.json"):
            exgen.grade(course.out, path)


def test_a_damaged_withdrawn_manifest_is_not_passed_over(course):
    old, new = reissue(course)
    course.write("out/manifest-1.json", "{")
    with pytest.raises(ExgenError, match=r"manifest-1\.json: it is damaged.*move it out"):
        course.grade(table(new, ["s1", "", *key(old.sheets[0])]))


def test_answers_to_another_version_go_to_review(course):
    manifest = course.build(BOTH, top="pool = 1\nversions = 3").manifest
    a, _, c = map(key, manifest.sheets)
    copied = [*a[:-2], *c[-2:]]
    rows = ["s1", "A", *c], ["s2", "A", *a], ["s3", "A", *copied]
    grades = course.grade(table(manifest, *rows))
    assert [result.status for result in grades.students] == ["review", "graded", "graded"]
    assert "fit version C better (6 of their 6 numbers, against 0)" in grades.students[0].doubt


def test_answers_to_a_withdrawn_version_go_to_review(course):
    old, new = reissue(course, top="pool = 1\nversions = 2")
    doubt = course.grade(table(new, ["s1", "B", *key(old.sheets[1])])).students[0].doubt
    assert "version B of the withdrawn issue" in doubt


def test_wrong_numbers_with_another_versions_choices_are_just_wrong(course):
    manifest = course.build(BOTH, (), top="pool = 1\nversions = 4").manifest
    chance, other = random.Random(1), key(manifest.sheets[1])

    def guess(text):
        return (
            f"{float(text) * chance.uniform(2, 3):.4f}"
            if text[-1:].isdecimal() and "." in text
            else text
        )

    rows = ([f"s{n}", "A", *map(guess, other)] for n in range(50))
    grades = course.grade(table(manifest, *rows), mark_anyway=True)
    assert not any(result.doubt for result in grades.students)
