"""A class of 300 with known habits gets the same marks, however its answers were saved."""

import json
import random
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import NamedTuple

import pytest

import exgen
from exgen.model.manifest import IssuedSheet, read_manifest
from tests.course import ONE_ACTIVE, Course
from tests.files.saving import (
    INTERVAL_PROBLEM,
    answers_file,
    canvas_blanks,
    canvas_questions,
    canvas_report,
    delimited,
    ods,
    xlsx,
    zipped,
)

IDS = [f"{number:05}" for number in range(401, 701)]
LABELS = ["1a", "1b", "1c", "1d", "2a", "2b", "2c"]
CREDIT = {"correct": 1, "carried": 1, "imprecise": Fraction(1, 2), "partial": Fraction(1, 2)}
START = datetime(2027, 2, 11, 9)


class Work(NamedTuple):
    sheet: IssuedSheet
    variants: list
    answers: list[str]
    expected: list[str]  # an outcome, or a mistake's id
    time: datetime

    @property
    def student(self):
        return self.sheet.owner


def letter(key, option):
    return "ABCD"[key.options.index(option)]


def rounded(value, places):
    return value.quantize(Decimal(10) ** -places, ROUND_HALF_UP)


def interval_work(variant, chance):
    """Typed answers and what each deserves, worked out here from the givens."""
    mean, se, target = map(Decimal, variant.givens.values())
    verdicts, claims = variant.keys[2:]
    margin, upper = 2 * se, mean + 2 * se
    verdict = letter(verdicts, "inside" if target < upper else "outside")
    own = letter(verdicts, "inside" if target < mean + se else "outside")
    right = [(margin, "correct"), (upper, "correct"), (verdict, "correct")]
    habits = [
        right,
        [(se, "one_error"), (mean + se, "carried"), (own, ("carried", "correct")[own == verdict])],
        [right[0], (mean - margin, "lower_limit"), right[2]],
        [(f"{margin * 100:.0f}/100", "correct"), (f"u = {upper}", "correct"), right[2]],
        [(margin + 50, "wrong"), ("", "blank"), ("AB".replace(verdict, ""), "wrong")],
        [(f"{margin} or {se}", "unreadable"), *right[1:]],
    ]
    short = rounded(upper, 1)
    if short != upper and short not in (rounded(value, 1) for value in (mean, target)):
        habits.append([right[0], (short, "imprecise"), right[2]])
    true = sorted(letter(claims, claim) for claim in {"wider", "shrinks"} & {*claims.options})
    ticks = [(", ".join(true), "correct"), ("A, B, C, D", "wrong"), ("", "blank")]
    ticks += [(true[0], "partial")] * (len(true) == 2)
    return [*chance.choice(habits), chance.choice(ticks)]


def lasso_work(variant, chance):
    rho, c1, c2, lam = (Decimal(variant.givens[name]) for name in ("rho", "c1", "c2", "lam"))
    b1 = c1 - lam
    verdict = letter(variant.keys[2], "holds" if abs(c2 - rho * b1) <= lam else "fails")
    return chance.choice(
        [
            [(b1, "correct"), (c2 - rho * b1, "correct"), (verdict, "correct")],
            [(b1, "correct"), (c2, "raw_correlation"), ("", "blank")],
            [(b1, "correct"), (c2 - b1, "rho_dropped"), (verdict.lower(), "correct")],
            [(c1, "no_shrinkage"), ("-", "blank"), ("", "blank")],
        ]
    )


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("class"))
    course.build(INTERVAL_PROBLEM + ONE_ACTIVE, IDS, "pool = 20", to="canvas")
    return course


def class_work(course, *, online):
    manifest, chance = read_manifest(course.out), random.Random(1)
    for number, sheet in enumerate(manifest.sheets):
        variants = [chance.choice(p.pool) for p in manifest.problems] if online else sheet.variants
        parts = interval_work(variants[0], chance) + lasso_work(variants[1], chance)
        if number % 25:
            typed, expected = zip(*parts, strict=True)
            time = START + timedelta(hours=number)
            yield Work(sheet, variants, list(map(str, typed)), list(expected), time)


def wide(works):
    return [
        ["student", "sheet", *LABELS],
        *([w.student.id, w.sheet.code, *w.answers] for w in works),
    ]


def long(works):
    rows = [
        [work.student.email, part, text]
        for work in works
        for part, text in zip(LABELS, work.answers, strict=True)
        if text
    ]
    return [["Email", "Question", "Answer"], *random.Random(2).sample(rows, len(rows))]


def typed_into_cells(rows):
    def stored(text):
        return float(text) if re.fullmatch(r"-?[\d.]+", text) else text

    return [list(map(stored, row)) for row in rows]


def with_commas(rows):
    return [[cell.replace(".", ",") for cell in row] for row in rows]


def untidy(works):
    header, *rows = wide(works)
    padded = [row for cells in rows for row in ([f" {cell.lower()} " for cell in cells], [])]
    return [["Homework, spring term"], [], [f" {text.upper()}" for text in header], *padded]


def as_json(rows):
    return json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]).encode()


def with_drafts(works):
    """Every seventh student also sent something worse a day earlier, which is listed later."""
    drafts = (w._replace(answers=["1"] * 7, time=w.time - timedelta(days=1)) for w in works[::7])
    return [*works, *drafts]


def google_forms(works):
    def row(work):
        time = f"{work.time.month}/{work.time.day}/{work.time:%Y %H:%M:%S}"
        return [time, work.student.email.upper(), "0 / 7", work.sheet.code, *work.answers]

    header = ["Timestamp", "Email Address", "Score", "What is your sheet code?"]
    return [[*header, *(f"{p}) Your answer" for p in LABELS)], *map(row, with_drafts(works))]


def google_quiz(works):
    def row(work):
        cells = (cell for text in work.answers for cell in (text, "-- / 1", ""))
        return [f"{work.time:%Y/%m/%d %I:%M:%S %p} GMT+1", work.student.email, "0.00 / 7", *cells]

    titles = (f"Q{p}{extra}" for p in LABELS for extra in ("", " [Score]", " [Feedback]"))
    return [["Timestamp", "Username", "Total score", *titles], *map(row, with_drafts(works))]


def microsoft_forms(works):
    def row(number, work):
        cells = (cell for text in work.answers for cell in (text.replace(", ", ";"), 0, ""))
        return [number, work.time, work.time, "anonymous", "", work.student.id, *cells]

    titles = (f"{extra}{p}. Answer" for p in LABELS for extra in ("", "Points - ", "Feedback - "))
    header = ["ID", "Start time", "Completion time", "Email", "Name", "Your student number"]
    # The responses' own numbers run through the students' ids.
    return [[*header, *titles], *(row(*each) for each in enumerate(with_drafts(works), start=400))]


def by_problem(works):
    rows = wide(works)
    return {
        "first.csv": delimited([row[:6] for row in rows]),
        "second/a.xlsx": xlsx(A=[[*row[:2], *row[6:]] for row in rows]),
    }


def uploads(works, name):
    return {
        name.format(w.student.name, n, w.student.id): answers_file(
            w.sheet, dict(zip(LABELS, w.answers, strict=True))
        )
        for n, w in enumerate(works)
    }


def moodle(works):
    def cloze(answers):
        return "; ".join(f"part {number}: {text}" for number, text in enumerate(answers, 1))

    header = ["Last name", "First name", "ID number", "Status", "Completed", "Grade/7.00"]
    rows = [[*header, "Question 1", "Response 1", "Question 2", "Response 2"]]
    for work in works:
        who = [work.student.id, "Student", work.student.id, "Finished", str(work.time), "1.00"]
        first, second = (f"A problem.   Variant {variant.code}" for variant in work.variants)
        rows.append([*who, first, cloze(work.answers[:4]), second, cloze(work.answers[4:])])
    return rows


def canvas(works, course):
    def attempt(work):
        cells = map(canvas_blanks, (work.answers[:4], work.answers[4:]))
        drawn = {v.code: (cell, 0.0) for v, cell in zip(work.variants, cells, strict=True)}
        return work.student.name, work.student.id, f"{work.time} UTC", drawn

    return canvas_report(canvas_questions(course.out), map(attempt, works))


# A dictionary is the content of a zip or a folder.
FORMS = {
    "wide.csv": lambda works: delimited(wide(works)),
    "long.tsv": lambda works: delimited(long(works), "\t"),
    "semicolons.csv": lambda works: delimited(with_commas(wide(works)), ";", "cp1252"),
    "unicode.txt": lambda works: delimited(wide(works), "\t", "utf-16"),
    "untidy.csv": lambda works: delimited(untidy(works), ",", "utf-8-sig"),
    "numbers.xlsx": lambda works: xlsx(A=typed_into_cells(wide(works))),
    "wide.ods": lambda works: ods(wide(works)),
    "wide.json": lambda works: as_json(typed_into_cells(wide(works))),
    "long.json": lambda works: as_json(long(works)),
    "google-forms.csv": lambda works: delimited(google_forms(works)),
    "google-quiz.csv": lambda works: delimited(google_quiz(works)),
    "microsoft-forms.xlsx": lambda works: xlsx(A=microsoft_forms(works)),
    "folder": by_problem,
    "sections.zip": lambda works: {f"{n}.csv": delimited(wide(works[n::3])) for n in range(3)},
    "moodle-folders.zip": lambda works: uploads(
        works, "{}_{}_assignsubmission_file/{}-answers.json"
    ),
    "moodle-flat.zip": lambda works: uploads(works, "{}_{}_assignsubmission_file_{}-answers.json"),
    "submissions.zip": lambda works: uploads(works, "{2}student_{1}_77_{2}-answers-1.json"),
}


def check(course, works, name, content):
    path = course.folder / name
    if isinstance(content, bytes):
        path.write_bytes(content)
    elif path.suffix:
        zipped(path, content)
    else:
        for inside, data in content.items():
            course.write(f"{name}/{inside}", "").write_bytes(data)
    grades = exgen.grade(course.out, path, out=course.folder / f"graded {name}")

    expected = dict.fromkeys(IDS, ("absent", None, []))
    for work in works:
        status = "review" if "unreadable" in work.expected else "graded"
        points = sum(CREDIT.get(outcome, 0) for outcome in work.expected)
        expected[work.student.id] = status, points, work.expected
    found = {
        result.student.id: (
            result.status,
            result.points,
            [" ".join(part.mark.mistakes) or part.mark.outcome for part in result.parts],
        )
        for result in grades.students
    }
    assert found == expected
    assert not grades.unmatched


@pytest.mark.parametrize("name", FORMS)
def test_sheets_in_every_form(course, name):
    works = list(class_work(course, online=False))
    check(course, works, name, FORMS[name](works))


def test_quizzes(course):
    works = list(class_work(course, online=True))
    check(course, works, "moodle.csv", delimited(moodle(works), encoding="utf-8-sig"))
    check(course, works, "canvas.csv", delimited(canvas(works, course)))


def test_the_class_shows_every_outcome_and_mistake(course):
    shown = {outcome for work in class_work(course, online=False) for outcome in work.expected}
    outcomes = {"correct", "carried", "imprecise", "partial", "wrong", "blank", "unreadable"}
    mistakes = {"one_error", "lower_limit", "no_shrinkage", "raw_correlation", "rho_dropped"}
    assert shown == outcomes | mistakes
