"""Whose account handed a file in, where a name cannot tell."""

import pytest

import exgen
from tests.packing.week import CLASS, answers_file, build, grade, worksheet

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Homework (5)\nPoints Possible,,,,,3\n"
    '"Sample, Ada",71,00417,a,A,\n"Sample, Ada",72,00418,b,A,\n'
)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("sampleada_71_901_", "sampleada_72_902_"),
        ("Ada Sample_11_assignsubmission_file/", "Ada Sample_12_assignsubmission_file/"),
        ("HW_1_00417_attempt_2027-03-12-16-00-00_", "HW_1_00418_attempt_2027-03-12-16-00-00_"),
    ],
)
def test_a_twins_file_is_not_taken_for_the_twins_own_upload(course, first, second):
    theirs = answers_file(build(course, CLASS[:2]), "00418")
    gradebook = course.write("export.csv", CANVAS)
    for prefix, statuses in ((second, ["absent", "graded"]), (first, ["review", "review"])):
        files = {f"{prefix}a.json": theirs, "w.csv": worksheet(course).read_text("utf-8")}
        grades = grade(course, files, gradebook=gradebook, allow_missing=True)
        assert [result.status for result in grades.students] == statuses
    with pytest.raises(exgen.ExgenError, match="nobody to pack for"):
        exgen.pack(course.out, "feedback", for_="mail")


def test_a_scan_or_typed_text_in_blackboard_is_not_absence(course):
    manifest = build(course, CLASS[:3])
    files = {f"HW_{s[0]}_attempt_2027-03-12-16-00-00.txt": "Assignment: HW" for s in CLASS[:3]}
    files["HW_00417_attempt_2027-03-12-16-00-00_a.json"] = answers_file(manifest, "00417")
    files["HW_b_1_attempt_2027-03-12-16-00-00_scan.pdf"] = "%PDF"
    assert [r.status for r in grade(course, files).students] == ["graded", "review", "review"]
