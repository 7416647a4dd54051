"""A build says when the versions of an exam are not alike."""

import re

import pytest

from tests.course import ONE_ACTIVE

VERSIONS = "versions = 6\npool = 1"
EITHER = '[[problem]]\nexercise = ["lasso.fit_difference", "stepwise.fit_difference"]\n'


def unequal(built):
    return [note for note in built.notes if "versions differ" in note]


@pytest.mark.parametrize(("problem", "key"), [(ONE_ACTIVE, "case"), (EITHER, "exercise")])
def test_the_note_names_each_version_and_its_advice_works(course, problem, key):
    built = course.build(problem, (), VERSIONS)
    (note,) = unequal(built)
    groups = re.search(rf"^Problem 1: the versions differ in {key} \((.*?)\)", note)[1]
    named = {v: name for own, name in re.findall(r"([A-F, ]+): ([\w.]+)", groups) for v in own}
    for sheet in built.manifest.sheets:
        assert named[sheet.version] == getattr(sheet.variants[0], key)

    line = re.search(r"as in (.*), and build", note)[1]
    mended = (ONE_ACTIVE if key == "case" else "[[problem]]\n") + line
    assert not unequal(course.build(mended, (), VERSIONS, reissue=True))


def test_a_class_s_own_sheets_may_differ(course):
    built = course.build(students=[f"s{n}" for n in range(8)], top="pool = 1")
    assert len({sheet.variants[0].case for sheet in built.manifest.sheets}) == 2
    assert not unequal(built)
