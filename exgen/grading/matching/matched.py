"""Submissions with their students and sheets."""

from typing import NamedTuple

from exgen.grading.doubts import Doubts
from exgen.grading.grades import Unmatched
from exgen.grading.submissions.submission import Submission
from exgen.model.manifest import IssuedSheet
from exgen.model.students import Student


class Matched(NamedTuple):
    submission: Submission
    sheet: IssuedSheet | None  # None for a faulty file, and for an attempt in an LMS
    doubts: Doubts = ()


class Matching(NamedTuple):
    """Every student of the class with what they sent, and the rows that fit nobody."""

    found: dict[Student, list[Matched]]
    unmatched: list[Unmatched]
