"""A whole week in an installed Moodle. EXGEN_MOODLE_CLASS sets the size of the class."""

import hashlib
import json
import os
import subprocess
from functools import partial

import pytest

import exgen
from tests.lms.test_moodle import located_by
from tests.packing.week import CLASS, answers_file, build, grade
from tests.web.pages import problem, sheet_of


def test_each_student_gets_their_own_sheet_feedback_and_grade(course):
    site = located_by("EXGEN_MOODLE", "a throw-away Moodle")
    judge = located_by("EXGEN_JUDGES", "the folder of moodle.php") / "moodle-course.php"

    def moodle(*words):
        command = ["php", judge, site, *map(str, words)]
        return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.decode()

    size = int(os.environ.get("EXGEN_MOODLE_CLASS", len(CLASS)))
    students = [
        (f"{student}_{n}", name, f"{n}.{email}")
        for n, (student, name, email) in zip(range(size), CLASS * size, strict=False)
    ]
    manifest = build(course, students, problem("stepwise.forced", "data = true"), to="html,pdf")
    assignment = moodle("assignment", course.folder / "roster.csv", 1000).strip()
    upload = partial(moodle, "upload", assignment)

    def pack(what):
        worksheet = course.write("worksheet.csv", moodle("worksheet", assignment))
        packed = exgen.pack(course.out, what, for_="moodle", from_=worksheet)
        assert packed.notes == []
        return packed.folder

    upload(pack("sheets") / "moodle-sheets.zip")
    files = {f"{n}.json": answers_file(manifest, s[0]) for n, s in enumerate(students)}
    # A total of their own for each, so that no two could be exchanged unnoticed.
    most = grade(course, files).students[0].max_points
    totals = "".join(f"{s[0]},,{float(most) * n / 1000:.6f}\n" for n, s in enumerate(students))
    course.write("out/graded/review.csv", f"student,part,points\n{totals}")
    grade(course, files)
    packed = pack("feedback")
    upload(packed / "moodle-grades.csv")
    shown = json.loads(upload(packed / "moodle-feedback.zip"))

    assert len(shown) == size
    for n, (student, _, email) in enumerate(students):
        stem = sheet_of(manifest, student).stem
        sheets = (f"{stem}.html", f"{stem}.pdf", f"{stem}-data1.csv")
        own = {name: course.out / "handouts" / name for name in sheets}
        own[f"{stem}-feedback.html"] = course.graded / "feedback" / f"{stem}.html"
        digests = {name: hashlib.sha1(path.read_bytes()).hexdigest() for name, path in own.items()}
        assert (shown[email]["sha1"], shown[email]["grade"]) == (digests, pytest.approx(n))
