"""Papers that are printed, filled in, scanned and graded."""

import json
import shutil
import socket
import subprocess
import sys
import zipfile
from decimal import Decimal

import cv2
import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

import exgen
from exgen.errors import ExgenError
from exgen.files.spreadsheet import csv_bytes
from tests.course import ONE_ACTIVE, Course, read_csv
from tests.grading.instructor import decide, review
from tests.in_words import TERMS
from tests.paper import printed, right_answers, save

WRITTEN = '[[problem]]\ntext = "Why?"\nrubric = ["Says why."]\n'
IDS = ("4100", "4107", "8352")


class Exam(Course):
    def paper(self, number, **changed):
        """Right but for the parts that are changed, given as a="0.5"."""
        sheet = self.manifest.sheets[number]
        answers = right_answers(sheet) | {f"1{part}": text for part, text in changed.items()}
        return [leaf.fill(answers) for leaf in printed(self.out, sheet)]

    def signed(self, number, student, **changed):
        (leaf,) = self.paper(number, **changed)
        leaf.write("", student)
        return leaf

    def key_of(self, number):
        return right_answers(self.manifest.sheets[number])

    def scan(self, pages, name="scans.pdf", **options):
        save(self.folder / name, pages)
        return self.again(name, **options)

    def again(self, name="scans.pdf", **options):
        return exgen.grade(self.out, self.folder / name, **options)

    def queue(self):
        return {(row["student"], row["part"]): row["response"] for row in review(self)}


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    return tmp_path_factory.mktemp("builds"), {}


@pytest.fixture
def exam(builds, tmp_path):
    def built(top="", problems=ONE_ACTIVE):
        root, known = builds
        if (top, problems) not in known:
            first = Exam(root / str(len(known)))
            known[top, problems] = first, first.build(problems, IDS, f"pool = 1\n{top}", to="pdf")
        first, build = known[top, problems]
        own = Exam(shutil.copytree(first.folder, tmp_path / "exam"))
        own.manifest = build.manifest
        return own

    return built


def photographed(leaf):
    height, width = leaf.pixels.shape
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    moved = np.float32([[1500, 2200], [150, 2150], [220, 120], [1420, 60]])
    mapping = cv2.getPerspectiveTransform(corners, moved)
    image = cv2.warpPerspective(leaf.pixels, mapping, (width, height), borderValue=80)
    return np.uint8(image * np.linspace(0.6, 1, width))


def test_a_reading_gives_full_marks_and_takes_none_away(exam, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    exam = exam()
    negated = str(-Decimal(exam.key_of(1)["1b"]))
    (first,), second, third = exam.paper(0), exam.paper(1, b=negated), exam.paper(2, b="", c="")
    blank, scrap = np.full_like(first.pixels, 250), first.pixels[300:900, 300:1400]
    grades = exam.scan([*third, blank, photographed(first), scrap, *second, first], pdf=True)
    assert exam.scores() == {
        "4100": ("3", "graded"),
        "4107": ("2", "review"),
        "8352": ("1", "review"),
    }
    assert exam.queue() == {("4107", "1b"): negated, ("8352", "1c"): "?"}
    (unplaced,) = (note for note in grades.notes if "Not marked" in note)
    assert "page 4" in unplaced and "page 2" not in unplaced
    part = grades.students[1].parts[1]
    assert part.scan.name in review(exam)[0]["reason"]
    assert Image.open(part.scan.picture).width < 600 < Image.open(part.scan.page).width
    page = (exam.graded / "feedback" / "4107.html").read_text(encoding="utf-8")
    assert page.count("Your answer, as it was scanned") == 3 and negated not in page
    assert len(PdfReader(exam.graded / "feedback" / "4107.pdf").pages[0].images) >= 3


def test_a_person_confirms_or_corrects_and_no_image_is_read_again(exam, monkeypatch):
    exam = exam()
    exam.scan([*exam.paper(0, a="7.5"), *exam.paper(1, a="7.5")], "scans.tif")
    monkeypatch.setitem(sys.modules, "exgen.grading.scans.vision.pages", None)
    decide(exam, "4100", "1a", points="ok")
    decide(exam, "4107", "1a", reading=exam.key_of(1)["1a"])
    exam.again("scans.tif")
    assert exam.scores() == {
        "4100": ("2", "graded"),
        "4107": ("3", "graded"),
        "8352": ("", "absent"),
    }
    with pytest.raises(ExgenError, match=r'pip install "\.\[scan\]"'):
        exam.scan(exam.paper(2), "more.png")


@pytest.mark.parametrize(("part", "written"), [("a", "1,250"), ("c", "")])
def test_a_reading_that_cannot_be_marked_cannot_be_confirmed(exam, part, written):
    exam, label = exam(), f"1{part}"
    exam.scan(exam.paper(0, **{part: written}))
    (row,) = review(exam)
    assert row["response"] == (written or "?") and "put ok" not in row["reason"]
    decide(exam, "4100", label, points="ok")
    with pytest.raises(ExgenError, match="confirms a reading that cannot be marked"):
        exam.again()
    decide(exam, "4100", label, points="", reading=exam.key_of(0)[label])
    exam.again()
    assert exam.scores()["4100"] == ("3", "graded")


def test_corrections_and_faint_ink_wait_for_a_person(exam):
    exam = exam()
    (struck,), (faint,), (hidden,) = exam.paper(0), exam.paper(1, a="", b=""), exam.paper(2)
    left, top, right, bottom = struck.frame("1a")
    struck.stroke((left + 15, top + 40), (left + 230, top + 32))
    struck.tick("1c", "AB".replace(exam.key_of(0)["1c"], ""))
    faint.write("1a", "9.9", grey=195)
    left, top, right, bottom = hidden.frame("1b")
    hidden.pixels[top - 9 : bottom + 9, left - 9 : right + 9] = 255
    grades = exam.scan([struck, faint, hidden])
    assert list(exam.queue()) == [("4100", "1a"), ("4100", "1c"), ("4107", "1a"), ("8352", "1b")]
    assert grades.students[0].points == 1


def test_points_that_waited_for_a_confirmation_are_put_down_to_it(exam):
    exam = exam()
    exam.scan([*exam.paper(0), *exam.paper(0, a="")])
    for points, why in [("ok", "your decision (0 to 1)"), ("", "decision withdrawn (1 to 0)")]:
        decide(exam, "4100", "1a", points=points)
        exam.again()
        (change,) = read_csv(exam.graded / "changes.csv")
        assert f"1a: {why}" in change.values()


def test_two_scans_that_differ_wait_and_an_empty_paper_is_absent(exam):
    exam = exam()
    grades = exam.scan([*exam.paper(0), *exam.paper(0, a=""), *exam.paper(1, a="", b="", c="")])
    assert list(exam.queue()) == [("4100", "1a")]
    assert exam.scores()["4107"] == ("", "absent")
    assert any("Nothing is written" in note and "4107" in note for note in grades.notes)


def test_a_missing_page_is_named_and_is_not_blank(exam):
    exam = exam("work_space = 12", ONE_ACTIVE + WRITTEN)
    first, second = exam.paper(0)
    second.write("2a", "Because")
    template = exam.out / "responses-template.csv"
    grades = exgen.grade(exam.out, save(exam.folder / "one.jpg", [first]), template)
    assert any("page 2 of 4100" in note for note in grades.notes)
    assert "page 2 of their sheet is not among" in review(exam)[0]["reason"]
    with zipfile.ZipFile(exam.folder / "more.zip", "w") as archive:
        archive.write(save(exam.folder / "two.png", [second]), "IMG_20270312_101500_1.png")
    exgen.grade(exam.out, exam.folder / "one.jpg", exam.folder / "more.zip")
    assert exam.queue() == {("4100", "2a"): "(handwritten)"}
    decide(exam, "4100", "2a", points="A")
    grades = exgen.grade(exam.out, exam.folder / "one.jpg", exam.folder / "more.zip")
    assert grades.students[0].points == grades.students[0].max_points


def test_words_and_tick_lists(exam, tmp_path):
    (tmp_path / "terms.py").write_text(TERMS, encoding="utf-8")
    names = ((tmp_path / "terms.py").as_posix(), "lasso.interpret")
    exam = exam("answer_page = true", "".join(f'[[problem]]\nexercise = "{n}"\n' for n in names))
    (right,), (other,), (dash,) = exam.paper(0), exam.paper(1, a="F-ratio"), exam.paper(2, a="-")
    unticked = min(set("ABCDEF") - set(exam.key_of(1)["2a"]))
    other.tick("2a", unticked)
    exam.scan([right, other, dash])
    assert list(exam.queue()) == [("4107", "1a"), ("4107", "2a"), ("8352", "1a")]
    assert unticked in exam.queue()["4107", "2a"]
    decide(exam, "8352", "1a", reading="-")
    grades = exam.again()
    assert [result.status for result in grades.students] == ["graded", "review", "graded"]
    assert [part.mark.outcome for part in grades.students[2].parts] == ["blank", "correct"]


def test_a_page_with_half_its_corners_puts_its_student_in_review(exam):
    exam = exam()
    grades = exam.scan([*exam.paper(0), exam.paper(1)[0].pixels[:1500]])
    assert [result.status for result in grades.students] == ["graded", "review", "absent"]
    assert "scans.pdf, page 2: scan it again" in grades.students[1].doubt


def test_nobody_is_absent_while_a_page_has_no_owner(exam):
    exam = exam()
    cornerless = exam.paper(1)[0].pixels[250:-250]
    grades = exam.scan([*exam.paper(0), cornerless])
    assert [result.status for result in grades.students] == ["graded", "review", "review"]
    assert "scans.pdf, page 2 may be their work" in grades.students[1].doubt
    assert "No answers" not in (exam.graded / "feedback" / "4107.html").read_text(encoding="utf-8")
    decide(exam, "8352", "", points="ok")
    exam.again()
    rescan = save(exam.folder / "again.png", exam.paper(1))
    grades = exgen.grade(exam.out, exam.folder / "scans.pdf", rescan)
    assert [result.status for result in grades.students] == ["graded", "graded", "absent"]


def test_a_rebuild_keeps_printed_sheets_and_a_reissue_names_them(exam):
    exam = exam()
    pages = exam.paper(0)
    exam.build(ONE_ACTIVE, IDS, "pool = 1\nanswer_page = true", to="pdf")
    assert exam.scan(pages).students[0].points == 3
    exam.build(ONE_ACTIVE, IDS, "pool = 1", seed="other", reissue=True)
    with pytest.raises(ExgenError, match="another issue"):
        exam.again()
    withdrawn = exgen.grade(exam.out / "manifest-1.json", exam.folder / "scans.pdf")
    assert withdrawn.students[0].points == 3


@pytest.mark.parametrize("sheets", ["versions = 3", "copies = 3"])
def test_an_id_that_a_classmate_could_have_goes_to_a_person(exam, sheets):
    exam = exam(f"{sheets}\nanswer_page = true")
    numbers = [n for n, sheet in enumerate(exam.manifest.sheets) if sheet.kind != "student"]
    pages = [exam.signed(numbers[0], "8352"), exam.signed(numbers[1], "4107")]
    grades = exam.scan(pages)
    assert [(r.student.id, r.points) for r in grades.students if r.points] == [("8352", 3)]
    assert "page 2" in grades.unmatched[0].place
    assert exam.scores()["4100"] == ("", "review")
    rows = read_csv(exam.graded / "ids.csv")
    assert [(row["reading"], row["matched"]) for row in rows] == [("4107", ""), ("8352", "8352")]
    rows[0]["student"] = "4100"
    (exam.graded / "ids.csv").write_bytes(csv_bytes(rows[0], (list(r.values()) for r in rows)))
    for _ in range(2):
        assert not exam.again().unmatched
        assert exam.scores()["4100"] == ("3", "graded")


def test_two_papers_under_one_id_both_wait(exam):
    exam = exam("versions = 3\nanswer_page = true")
    with pytest.raises(ExgenError, match=r"ids\.csv"):
        exam.scan([exam.signed(0, "8352"), exam.signed(0, "8352", a="7.5")])
    assert [row["matched"] for row in read_csv(exam.graded / "ids.csv")] == ["", ""]


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler")
def test_stored_boxes_are_where_another_renderer_draws_them(exam):
    exam = exam()
    (leaf,) = printed(exam.out, exam.manifest.sheets[0])
    pdf, drawn = exam.out / "handouts" / "4100.pdf", exam.folder / "drawn"
    subprocess.run(["pdftoppm", "-r", "200", "-gray", "-singlefile", pdf, drawn], check=True)
    pixels = np.array(Image.open(drawn.with_suffix(".pgm")))
    for label in ("1a", "1b"):
        left, top, right, bottom = leaf.frame(label)
        assert pixels[top + 3 : bottom - 3, left + 3 : right - 3].min() == 255
        assert pixels[top - 2 : top + 2, left:right].min(axis=0).max() < 128
        assert pixels[top:bottom, right - 2 : right + 2].min(axis=1).max() < 128


def test_files_that_cannot_be_scans_are_refused_by_name(exam):
    exam = exam()
    Image.new("1", (9000, 9000)).save(exam.folder / "huge.png")
    Image.new("1", (9000, 9000)).save(exam.folder / "huge.pdf")
    whole = save(exam.folder / "whole.jpg", exam.paper(0)).read_bytes()
    (exam.folder / "cut.jpg").write_bytes(whole[: len(whole) // 2])
    exam.write("text.pdf", "%PDF-1.7 and nothing more")
    for name, fault in [
        ("huge.png", "huge.png: .*70 megapixels"),
        ("huge.pdf", "huge.pdf: .*70 megapixels"),
        ("cut.jpg", "cut.jpg: it is damaged"),
        ("text.pdf", "text.pdf: it is damaged"),
        ("out/solutions/4100.pdf", "Only PDF sheets with a code in each corner"),
    ]:
        with pytest.raises(ExgenError, match=fault):
            exam.again(name)


def test_sheets_without_codes_are_refused_by_name(course):
    course.build(top="pool = 1\nanswer_page = true")
    with pytest.raises(ExgenError, match="--engine latex cannot print an answer page"):
        course.rebuild(to="pdf", engine="latex")
    with pytest.raises(ExgenError, match=r"no sheets to scan.*exgen 0\.1\.0.*--engine latex"):
        exgen.grade(course.out, course.write("scans.pdf", ""))


def test_a_page_is_read_again_if_its_record_has_lost_a_box(exam):
    own = exam()
    before = own.scan(own.paper(0)).students[0].points
    (record,) = (own.graded / "scans").glob("*.json")
    seen = json.loads(record.read_text())
    del seen[0][-1]["1b"]
    record.write_text(json.dumps(seen))
    assert own.again().students[0].points == before > 0
