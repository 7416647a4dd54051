"""Submissions with their students and sheets."""

from typing import NamedTuple

from exgen.grading.doubts import Doubt, Doubts
from exgen.grading.grades import Unmatched
from exgen.grading.matching.key_index import KeyIndex
from exgen.grading.submissions.submission import Submission
from exgen.model.manifest import IssuedSheet
from exgen.model.students import Student


class Matched(NamedTuple):
    submission: Submission
    sheet: IssuedSheet | None  # None for a faulty file, and for an attempt in an LMS
    doubts: Doubts = ()

    @property
    def coded(self) -> bool:
        """Whether it came with the code of its sheet or variants. A version's letter is no code."""
        own = self.sheet is not None and self.sheet.code in self.submission.sheet.upper()
        return own or bool(self.submission.variants)


def called(sheet: IssuedSheet) -> str:
    return f"version {sheet.version}" if sheet.version else f"sheet {sheet.code}"


class Matching(NamedTuple):
    """Every student of the class with what they sent, and the rows that fit nobody."""

    found: dict[Student, list[Matched]]
    unmatched: list[Unmatched]
    traces: dict[Student, Doubt]  # of their work, in rows that do not count for them
    keys: KeyIndex
