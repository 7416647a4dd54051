"""What is printed, on both engines."""

import re
import shutil
from dataclasses import replace
from io import BytesIO

import pytest
from pypdf import PdfReader

from exgen.exporters.document import ShownOption, Text
from exgen.exporters.paper import latex, pdf, run
from tests.exporters.documents import (
    EVERY_SYMBOL,
    LAYOUT,
    NAMES,
    NOTATION,
    lasso,
    printed,
    sheet,
    sheet_of,
    stepwise,
)

NO_FONT = "\U00010d4a"  # a letter of Garay
needs_tex = pytest.mark.skipif(not shutil.which("xelatex"), reason="xelatex is not on the PATH")


@pytest.fixture(scope="module", params=["typst", pytest.param("latex", marks=needs_tex)])
def build(request):
    engine = pdf if request.param == "typst" else latex

    def files(sheets, warn=pytest.fail, **settings):
        return printed(engine, replace(LAYOUT, **settings), sheets, warn)

    return files


@pytest.fixture(scope="module")
def files(build):
    short = sheet(1)._replace(problems=(lasso(1, 1),))
    return build([sheet(0), short, sheet(2)])


def squeezed(text):
    """The engines' spaces and ligatures do not survive extraction alike."""
    return "".join(text.split()).replace("ﬁ", "fi")


def pages(data):
    return [squeezed(page.extract_text()) for page in PdfReader(BytesIO(data), strict=True).pages]


def shows(data, *phrases):
    whole = "".join(pages(data))
    return [phrase for phrase in phrases if squeezed(phrase) not in whole] == []


def within_margins(data):
    places = []

    def visit(text, matrix, local, *_):
        if text.strip():
            x, y = local[4:]
            places.append([x * matrix[n] + y * matrix[n + 2] + matrix[n + 4] for n in (0, 1)])

    for page in PdfReader(BytesIO(data)).pages:
        page.extract_text(visitor_text=visit)
    return all(40 < x < 550 and 20 < y < 810 for x, y in places)


def test_each_student_gets_a_sheet_and_a_solution(files):
    own = {f"{folder}/s{n}.pdf" for folder in ("handouts", "solutions") for n in range(3)}
    assert {name for name in files if name[0] != "."} == {*own, "handouts/all.pdf", "key.pdf"}
    assert shows(
        files["handouts/s2.pdf"], "STAT 501", "Homework 3", "Due Friday", "Sample Student (s2)",
        "Sheet K7Q-002", "Page 1 of 2", "Page 2 of 2", "0.602", "−0.19", "2.5 points",
        "4 decimal places",
    )  # fmt: skip
    assert shows(files["solutions/s2.pdf"], "0.5020", "Accepted: 1.11 to 1.13", "B is false")
    assert shows(files["key.pdf"], "K7Q-002 Sample Student (s2) 1a 0.5020", "1.12 1.11 to 1.13")


def test_a_rule_is_stated_once_above_the_problems_it_governs(files):
    found = re.findall(
        r"Forproblems?[\d–]+|Keep6|centred|standardized|Problem\d",
        "".join(pages(files["handouts/s0.pdf"])),
    )
    assert " ".join(found) == (
        "Forproblems1–3 Keep6 Forproblems1–2 centred Problem1 Problem2 "
        "Forproblem3 standardized Problem3"
    )


def test_handouts_do_not_depend_on_the_solutions(build, files):
    def swapped(one):
        other = stepwise(9, 5).solution.working
        answers = [
            [a._replace(short="9", text=other[0]) for a in p.solution.answers] for p in one.problems
        ]
        problems = [
            p._replace(solution=p.solution._replace(working=other, answers=new))
            for p, new in zip(one.problems, answers, strict=True)
        ]
        return one._replace(problems=tuple(problems))

    short = sheet(1)._replace(problems=(lasso(1, 1),))
    changed = build([swapped(one) for one in (sheet(0), short, sheet(2))])
    same = {path for path in files if files[path] == changed[path]}
    assert same == {path for path in files if path.startswith(("handouts/", ".exgen/printed/"))}


def test_all_starts_each_student_on_a_fresh_leaf(files):
    first, short, last = (pages(files[f"handouts/s{n}.pdf"]) for n in range(3))
    assert len(short) == 1
    assert pages(files["handouts/all.pdf"]) == [*first, *short, "", *last]


def test_a_problem_stays_on_one_page_with_its_room_to_work(build):
    problems = tuple(lasso(number, number) for number in range(1, 6))
    counts = []
    for work_space in (0, 9):
        printed = pages(
            build([sheet()._replace(problems=problems)], work_space=work_space)["handouts/s0.pdf"]
        )
        assert [page.count("Problem") for page in printed] == [
            page.count("mustenter") for page in printed
        ]
        counts.append(len(printed))
    assert counts[0] < counts[1] == 5


def test_room_that_just_overflows_makes_no_blank_page(build):
    problems = (lasso(1, 1), lasso(2, 2), lasso(3, 3))
    for work_space in (15, 20):
        files = build([sheet()._replace(problems=problems)], work_space=work_space)
        assert all("Problem" in page for page in pages(files["handouts/s0.pdf"])[-2:])


def test_nothing_runs_off_the_page(build):
    rows = "".join(f"\n| row{n} |" for n in range(70))
    wide = " + ".join(f"a_{{{n}}}" for n in range(40))
    long = lasso(2, 0)._replace(
        statement=(Text(f"| a |\n|---|{rows}", {}), Text(f"$${wide}$$", {}))
    )
    options = tuple(ShownOption(str(n), "A", Text("claim " * 40, {})) for n in range(26))
    long = long._replace(parts=(*long.parts[:2], long.parts[2]._replace(options=options)))
    data = build([sheet()._replace(problems=(lasso(1, 0), long))])["handouts/s0.pdf"]
    assert shows(data, *(f"row{n}" for n in range(70)), "39")
    assert within_margins(data)


def test_a_long_entry_of_the_key_runs_on(build):
    key = build([sheet()._replace(problems=tuple(lasso(n, n) for n in range(1, 31)))])["key.pdf"]
    assert shows(key, "30a 0.5300")
    assert within_margins(key)


def test_the_page_of_notation_is_set(build):
    files = build([sheet_of(*NOTATION, EVERY_SYMBOL, Text("λ ≤ x₁², $ρ ≥ 0$", {}))])
    assert shows(files["handouts/s0.pdf"], "<b>R&D_5% #1</b> for $8", "otherwise", "r <- -0.19")


@pytest.mark.parametrize("name", [*NAMES, "a */ b /* c"])
def test_any_name_appears_as_typed_or_gives_way_to_the_id(build, name):
    notes = []
    first = pages(build([sheet(0, name)], notes.append, title=name)["handouts/s0.pdf"])[0]
    if notes:
        assert name in ("Тест Пример", "李明", "اختبار")
        assert "(s0)" not in first
    elif name == "اختبار":  # extracted in its joined forms
        assert len(re.findall("[\u0600-\u06ff\ufe70-\ufeff]", first)) == 2 * len(name)
    else:
        assert first.count(squeezed(name)) == 2


def test_a_character_that_no_font_has_does_not_fail_the_class(build):
    notes = []
    files = build([sheet(0, f"Sample {NO_FONT}"), sheet(1, "A\tB\n")], notes.append, course=NO_FONT)
    assert shows(files["handouts/s0.pdf"], "U+10D4A", "Homework 3 s0 Sheet")
    assert shows(files["handouts/s1.pdf"], "A B (s1)")
    assert len(notes) == 1
    assert "Noto Sans Garay" in notes[0]


def test_exam_versions_on_letter_paper(build):
    version = sheet()._replace(stem="a", student="", name="", version="B")
    files = build([version], paper="letter", language="pt-BR")
    reader = PdfReader(BytesIO(files["handouts/a.pdf"]))
    assert list(reader.pages[0].mediabox) == [0, 0, 612, 792]
    assert (reader.metadata.title, reader.root_object["/Lang"]) == ("Homework 3", "pt-BR")
    assert shows(files["handouts/a.pdf"], "Name", "ID", "Version B")
    assert "".join(pages(files["key.pdf"])).count("VersionB") == 1


def test_a_large_class_is_bound_in_volumes(build, monkeypatch):
    monkeypatch.setattr(run, "SHEETS_A_VOLUME", 2)
    monkeypatch.setattr(run, "KEY_LINES_A_BATCH", 10)
    notes = []
    files = build([sheet(n) for n in (2, 0, 1)], notes.append)
    assert pages(files["handouts/all (2).pdf"]) == pages(files["handouts/s1.pdf"])
    assert re.findall(r"K7Q-(\d+)", "".join(pages(files["key.pdf"]))) == ["000", "001", "002"]
    assert "all (2).pdf" in notes[0]
    monkeypatch.setattr(run, "KEYS_A_VOLUME", 2)
    last = build([sheet(n) for n in (2, 0, 1)], notes.append)["key (2).pdf"]
    assert re.findall(r"K7Q-(\d+)", "".join(pages(last))) == ["002"]


def test_one_core_gives_the_same_bytes(build, files, monkeypatch):
    monkeypatch.setenv("EXGEN_WORKERS", "1")
    short = sheet(1)._replace(problems=(lasso(1, 1),))
    assert build([sheet(0), short, sheet(2)]) == files
