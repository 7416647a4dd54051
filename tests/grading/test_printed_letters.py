from pathlib import Path
from string import ascii_uppercase

import pytest

import exgen
from graders import ChoiceKey, Option, TickKey, grade_choice, grade_ticks
from tests.course import read_csv
from tests.files.saving import answers_file

LETTERS = f"[[problem]]\nexercise = '{Path(__file__).parents[1] / 'fixtures' / 'letter_ids.py'}'\n"
STUDENTS = [f"s{number}" for number in range(8)]
OPTIONS = (Option("b", "A", ("C",)), Option("C", "B", ("A",)), Option("ab", "C", ("B",)))


def printed(sheet):
    return {
        part: ", ".join(sorted(ascii_uppercase[k.options.index(o)] for o in k.answer.split()))
        for part, k in zip(["1a", "1b"], sheet.variants[0].keys, strict=True)
    }


@pytest.mark.parametrize("form", ["{}", "({})", "{}.", "Option {}"])
@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_a_letter_beats_an_id_or_a_text(form, case):
    for option in OPTIONS:
        typed = form.format(case(option.letter))
        assert grade_choice(typed, ChoiceKey(OPTIONS, "b", {})).chosen == (option.id,)


@pytest.mark.parametrize("typed", ["ab", "AB", "a, b", "B and A"])
def test_ticked_letters_beat_ids(typed):
    assert grade_ticks(typed, TickKey(OPTIONS, frozenset("b"), {})).chosen == ("b", "C")


def test_printed_letters_and_the_key_earn_full_marks_from_every_source(course):
    sheets = course.build(LETTERS, STUDENTS).manifest.sheets
    full = dict.fromkeys(STUDENTS, ("2", "graded"))
    rows = "".join(f"{s.owner.id};{';'.join(printed(s).values()).lower()}\n" for s in sheets)
    course.grade(f"student;1a;1b\n{rows}")
    assert course.scores() == full

    rows = "".join(f"{r['student']},{r['part']},{r['answer']}\n" for r in course.key()[:16])
    course.grade(f"student,part,answer\n{rows}")
    assert course.scores() == full

    for sheet in sheets:
        course.write(f"in/{sheet.stem}.json", answers_file(sheet, printed(sheet)).decode())
    exgen.grade(course.out, course.folder / "in", out=course.folder / "files")
    assert {row["points"] for row in read_csv(course.folder / "files" / "scores.csv")} == {"2"}


def test_simulated_students_answer_by_letter(course):
    sheets = course.build(LETTERS, STUDENTS).manifest.sheets
    rows = read_csv(exgen.simulate(course.out))
    right = [
        row["1b"] == printed(s)["1b"].replace(",", "") for row, s in zip(rows, sheets, strict=True)
    ]
    assert sum(right) > len(right) / 2
