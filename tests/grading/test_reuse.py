"""What a run takes over from the last one, or from worker processes, changes none of its bytes."""

import random
import re
import shutil
from fractions import Fraction

import pytest

import exgen
from exgen import workers
from exgen.exporters.paper.pdf import Typst
from exgen.grading.marking.mark_book import MarkBook, as_text, from_text
from exgen.grading.marking.marker import Marker
from exgen.grading.reports.pages.feedback import FeedbackWriter
from graders import Mark, Outcome, Reason
from tests.course import ONE_ACTIVE, TEXTBOOK, read_csv
from tests.grading.instructor import RIGHT, WRONG, answers, decide, review, save

WRITTEN = '[[problem]]\ntext = "Why?"\nrubric = ["One reason.", "Another."]\n'
LABELS = ["1a", "1b", "1c", "2a"]
TIMES = ["2027-03-12 16:00", "2027-03-13 09:00", "2027-03-14 09:00"]
BOOKKEEPING = ("mark-book.json", "recipes.json", "written.json")


def contents(folder, apart=()):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name not in apart)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


class Term:
    """A class whose instructor changes one thing at a time."""

    def __init__(self, course, seed):
        self.course, self.random = course, random.Random(seed)
        self.students, self.carried, self.options = ["s1", "s2", "s3", "s4"], 1, {}
        self.build()
        self.rows = {student: self.row(student) for student in self.students}

    def build(self):
        policy = f"[policy]\ncarried = {self.carried}\nlate = {{ per_day = 0.1 }}\n"
        top = f"pool = 1\ndeadline = 2027-03-12T17:00:00\n{policy}"
        self.course.set_up(f"{ONE_ACTIVE}\n{WRITTEN}", self.students, top)
        self.course.rebuild()
        rows = read_csv(exgen.simulate(self.course.out))
        self.planned = {row["student"]: row for row in rows}

    def typed(self, student, label):
        if label == "2a":
            return self.random.choice(["Because.", "It shrinks.", ""])
        planned = self.planned[student][label]
        others = ["A", "B"] if label == "1c" else [planned[:-1], f"-{planned}", "1 or 2"]
        return self.random.choice([planned, planned, "", *others])

    def row(self, student):
        return [self.random.choice(TIMES), student, *(self.typed(student, p) for p in LABELS)]

    def change_an_answer(self):
        student, place = self.random.choice(list(self.rows)), self.random.randrange(len(LABELS))
        self.rows[student][2 + place] = self.typed(student, LABELS[place])

    def send_again(self):
        student = self.random.choice(self.students)
        self.rows[student] = self.row(student)

    def decide(self):
        part, cells = self.random.choice(
            [
                ("1a", {"points": self.random.choice(["0", "0.5"])}),
                ("1a", {"reading": self.random.choice(["0.5", "0.25"])}),
                ("1b", {"comment": f"See page {self.random.randrange(9)}."}),
                ("2a", {"points": self.random.choice("AB")}),
                ("", {"points": self.random.choice(["2", "waive", "ok"])}),
                ("", {"comment": f"Well done, {self.random.randrange(9)} times over."}),
            ]
        )
        decide(self.course, self.random.choice(self.students), part, **cells)

    def withdraw_decisions(self):
        empty = dict.fromkeys(["points", "reading", "comment"], "")
        save(self.course, [row | empty for row in review(self.course)])

    def extend(self):
        row = f"{self.random.choice(self.students)},{self.random.choice(TIMES)}"
        self.options["extensions"] = self.course.write("x.csv", f"student,deadline\n{row}\n")

    def change_the_roster(self):
        self.students = [*self.students[1:], f"s{len(self.planned) + 1}"]
        self.build()

    def change_the_policy(self):
        self.carried = 1.5 - self.carried
        self.build()

    def change_never_lower(self):
        self.options["never_lower"] = not self.options.get("never_lower")

    def spoil_a_file(self):
        names = ["report.html", "marks.csv", *(f".exgen/{name}" for name in BOOKKEEPING[:2])]
        names += [f"feedback/{student}.html" for student in self.students]
        path = self.course.graded / self.random.choice(names)
        if path.exists() and self.random.random() < 0.7:  # its length stays
            path.write_bytes(path.read_bytes().replace(b"t 1/1", b"t 0/1").replace(b"or", b"ro", 1))
        else:
            path.unlink(missing_ok=True)

    def grade(self, out):
        rows = [["Timestamp", "student", *LABELS], *self.rows.values()]
        file = self.course.write("r.csv", "".join(",".join(row) + "\n" for row in rows))
        grades = exgen.grade(self.course.out, file, out=out, mark_anyway=True, **self.options)
        notes = [note.replace(str(out), "") for note in grades.notes]
        return grades.students, grades.changes, notes, contents(out, BOOKKEEPING)


@pytest.mark.parametrize("seed", range(3))
def test_grading_again_gives_what_grading_with_nothing_kept_does(course, seed):
    term, afresh = Term(course, seed), course.out / "afresh"
    term.grade(course.graded)
    edits = [term.change_an_answer, term.decide, term.decide, term.spoil_a_file] * 2
    edits += [term.send_again, term.withdraw_decisions, term.extend, term.change_never_lower]
    edits += [term.change_the_roster, term.change_the_policy]
    term.random.shuffle(edits)
    for edit in edits:
        edit()
        shutil.rmtree(afresh, ignore_errors=True)
        shutil.copytree(course.graded, afresh, ignore=shutil.ignore_patterns("recipes.json"))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(MarkBook, "marks", lambda *_: [])
            expected = term.grade(afresh)
        assert term.grade(course.graded) == expected, edit.__name__


def calls(monkeypatch, owner, name):
    made, method = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: made.append(given) or method(*given))
    return made


def test_only_what_has_changed_is_marked_and_written_again(course, monkeypatch):
    course.build(TEXTBOOK)
    course.grade(answers(s1=RIGHT, s2=WRONG, s3=RIGHT))
    marked, written = (
        calls(monkeypatch, Marker, "mark"),
        calls(monkeypatch, FeedbackWriter, "feedback"),
    )
    decide(course, "s2", "1b", points="0.5")
    last = course.grade(answers(s1=RIGHT, s2=WRONG, s3=WRONG)).students[-1]
    assert [variant for _, variant, _ in marked] == [last.parts[0].variant]
    assert [stem for *_, stem in written] == ["s2", "s3"]


def test_a_pdf_is_kept_unless_it_has_changed_or_needs_a_font_of_the_machine(course, monkeypatch):
    course.build(TEXTBOOK)
    course.grade(text := answers(s1=RIGHT, s2=WRONG, s3=RIGHT))
    decide(course, "s3", "1a", comment="很好")
    first = course.grade(text, pdf=True)
    typeset = calls(monkeypatch, Typst, "typeset")
    decide(course, "s2", "1b", points="0.5")
    assert course.grade(text, pdf=True).notes == first.notes
    assert sorted(re.search(r"Student (s\d)", body)[1] for _, (body,), _ in typeset) == ["s2", "s3"]
    kept = contents(course.graded / "feedback")
    shutil.rmtree(course.graded / "feedback")
    course.grade(text, pdf=True)
    assert contents(course.graded / "feedback") == kept and len(kept) == 6
    course.grade(text)
    assert not list(course.graded.glob("feedback/*.pdf"))


def test_nothing_is_kept_from_other_code(course, monkeypatch):
    course.build(TEXTBOOK)
    course.grade(text := answers(s1=RIGHT, s2=RIGHT, s3=RIGHT))
    monkeypatch.setattr("exgen.files.recipes.code_digest", lambda: "another release")
    monkeypatch.setattr(Marker, "mark", lambda *_: [Mark(Outcome.WRONG)] * 3)
    assert [result.points for result in course.grade(text).students] == [0, 0, 0]


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_workers_write_the_same_bytes(course, monkeypatch, start):
    course.build(ONE_ACTIVE, [f"s{n}" for n in range(8)], "pool = 1")
    responses = exgen.simulate(course.out)
    monkeypatch.setenv("EXGEN_WORKERS", "1")
    alone = exgen.grade(course.out, responses, out=course.out / "alone")
    monkeypatch.setenv("EXGEN_WORKERS", "2")
    for worth in ("_WORTH_FORKING", "_WORTH_SPAWNING"):
        monkeypatch.setattr(workers, worth, 0)
    monkeypatch.setattr("exgen.grading.run._WORTH_A_FORK", range(100))
    if start == "spawn":
        monkeypatch.setattr(workers, "_can_fork", lambda: False)
    spread = calls(monkeypatch, workers, "_spread")
    assert contents(exgen.grade(course.out, responses).folder) == contents(alone.folder)
    assert len(spread) == 2


def test_every_field_of_a_mark_is_stored():
    huge = Fraction(-(7**9000), 3)
    own = (("a b", Fraction(0)), ("c", huge))
    note = 'a "note" with \\, \n and \ud800'
    full = Mark(
        Outcome.CARRIED, Fraction(1, 3), huge, ("x y",), ("m",), note, Reason.SHORT, huge, 0, own
    )
    assert all(value != Mark._field_defaults.get(name) for name, value in full._asdict().items())
    bare = [Mark(Outcome.BLANK), Mark(Outcome.WRONG, value=Fraction(0), expected=Fraction(0))]
    for mark in (full, *bare):
        back = from_text(as_text(mark))
        assert back == mark and list(map(type, back)) == list(map(type, mark))
