"""Assignments that between them reach every form of question, built once each."""

import os
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pytest

from exgen.model.manifest import Manifest
from tests.built_in import FEATURED
from tests.course import Course
from tests.lms.attempts import attempts, markers

OWN_BANK = f"banks = ['{Path(__file__).parent / 'exercises'}']"


def problem(exercise, *lines):
    return "\n".join(["[[problem]]", f"exercise = {exercise!r}", *lines, ""])


PROBLEMS = {name: problem(name) for name in FEATURED} | {
    "awkward": problem("awkward", "mistakes = { sign_lost = 0.3333, reversed = 0.25 }"),
    "choices": problem("choices"),
    "sizes": problem("sizes"),
    "offered": problem("offered"),
    "printed": problem("printed"),
    "data": problem("with_data", "data = true"),
    "weights": problem("lasso.one_active", "points = 1", "weights = { b1 = 2.5, kkt = 0.5 }"),
    "dropped": problem("stepwise.forced", "points = 1", "drop = ['p1', 'f2']"),
    "one left": problem("lasso.one_active", "drop = ['b1', 'kkt']"),
    "one of": problem(["lasso.one_active", "stepwise.forced", "with_data"], "points = 2"),
}


class Quiz(NamedTuple):
    manifest: Manifest
    files: dict[str, bytes]  # those in lms/
    notes: list[str]

    def attempts(self):
        for issued in self.manifest.problems:
            by_exercise = markers(self.manifest, issued)
            for variant in issued.pool:
                for attempt in attempts(by_exercise[variant.exercise], variant):
                    yield issued, variant, attempt


@cache
def quiz(problems, top="", pool=4, seed="k", to="moodle,canvas"):
    with TemporaryDirectory() as folder:
        course = Course(Path(folder))
        built = course.build(problems, (), f"{OWN_BANK}\npool = {pool}\n{top}", seed, to=to)
        files = {path.name: path.read_bytes() for path in (course.out / "lms").iterdir()}
    return Quiz(built.manifest, files, built.notes)


def located_by(variable, what):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} does not name {what}")
    return Path(os.environ[variable])
