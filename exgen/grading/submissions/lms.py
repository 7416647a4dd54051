"""What every LMS's report has in common: questions that show a code, and attempts at them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.generator.streams import CODE_PATTERN
from exgen.grading.doubts import Doubts, Why
from exgen.grading.submissions.withdrawn import OtherIssues
from exgen.model.definition import WrittenPart
from exgen.model.manifest import Manifest, label

_SHOWN_CODE = re.compile(
    rf"(?i)Variant\s*({CODE_PATTERN})(?:\s+parts?\s+((?a:[a-z](?:,\s*[a-z])*))\b)?"
)


class AskedQuestion(NamedTuple):
    """A variant, or some parts of it, as an LMS asked it."""

    code: str
    problem: int = 0  # from 1; 0 for a code that is not of this build
    labels: tuple[str, ...] = ()
    marked: tuple[str, ...] = ()  # the labels of the variant's parts that carry points
    listed: bool = False  # its text lists the parts that it asks
    written: tuple[str, ...] = ()  # the labels of the variant's written parts

    @property
    def is_essay(self) -> bool:
        """Then its cell is the answer as it stands."""
        return len(self.labels) == 1 and self.labels[0] in self.written


class Response(NamedTuple):
    question: AskedQuestion
    cell: str
    blanks: dict[str, str] | None  # the cell split up, by label; None if it cannot be


class Pools:
    """A build's pools, which recognise their own questions in a report."""

    def __init__(self, manifest: Manifest, issues: OtherIssues) -> None:
        self._issues = issues
        self.decimal_mark = manifest.settings.policy.decimal_mark
        self._worth_points = [n for n, p in enumerate(manifest.problems, start=1) if p.points]
        self._questions = {}
        for number, problem in enumerate(manifest.problems, start=1):
            for variant in problem.pool:
                weights = problem.weights[variant.exercise]
                parts = {label(number, at): weights[key.id] for at, key in enumerate(variant.keys)}
                marked = tuple(filter(parts.get, parts))
                kinds = zip(parts, manifest.exercises[variant.exercise].parts, strict=True)
                written = tuple(name for name, part in kinds if isinstance(part, WrittenPart))
                self._questions[variant.code] = AskedQuestion(
                    variant.code, number, (*parts,), marked, written=written
                )
        self.question = cache(self._question)

    def _question(self, text: str) -> AskedQuestion | None:
        """None for a text with no code, such as a question of the instructor's own."""
        shown = _SHOWN_CODE.findall(text)
        if not shown:
            return None
        code, letters = shown[-1][0].upper(), re.findall(r"\w", shown[-1][1].lower())
        whole = self._questions.get(code, AskedQuestion(code))
        if not letters:
            return whole
        asked = tuple(part for part in whole.labels if part[-1] in letters)
        known = len(asked) == len(letters)
        return whole._replace(labels=asked, listed=True) if known else AskedQuestion(code)

    def check(self, source: str, texts: Sequence[str], warn: Warn) -> None:
        """Refuse the report of another quiz. `texts` are all its questions'."""
        questions = list(map(self.question, texts))
        coded = list(filter(None, questions))
        if texts and not any(question.problem for question in coded):
            for code in (question.code for question in coded):
                if elsewhere := self._issues.place(code):
                    raise ExgenError(f"{source}: variant {code} {elsewhere}.")
            example = f" (it has {coded[0].code}, for one)" if coded else ""
            raise ExgenError(
                f"{source}: no question shows the code of a variant in this build{example}. "
                "Grade it against the build whose bank was imported for this quiz."
            )
        if len(coded) < len(questions):
            warn(f"{source}: questions that show no variant code are not marked, nor counted.")

    def sort(
        self, responses: Sequence[Response]
    ) -> tuple[dict[str, str], dict[str, str], dict[str, Doubts]]:
        """One attempt's answers, variant codes and doubts, each by label."""
        answers: dict[str, str] = {}
        codes: dict[str, str] = {}
        doubts: dict[str, Doubts] = {}
        faults = []
        for question, cell, blanks in responses:
            if not question.problem:
                shown = f"variant {question.code}"
                known = question.code in self._questions  # but not with such a part
                foreign = self._issues.foreign(question.code, shown)
                faults.append(Why.UNKNOWN_CODE.of(code=shown) if known else foreign)
            elif any(part in answers for part in question.labels):
                faults.append(Why.ASKED_TWICE.of(problem=question.problem))
            else:
                codes |= dict.fromkeys(question.labels, question.code)
                for part in question.labels:
                    answers[part] = cell if blanks is None else blanks.get(part, "")
                    if blanks is None:
                        doubts[part] = (Why.UNSPLIT.of(),)
        if missing := self._missing([response.question for response in responses]):
            faults.append(Why.NOT_ASKED.of(parts=", ".join(missing)))
        return answers, codes, doubts | ({"": tuple(faults)} if faults else {})

    def _missing(self, questions: Sequence[AskedQuestion]) -> list[str]:
        asked = {part for question in questions for part in question.labels}
        marked = {question.problem: question.marked for question in questions}
        return [
            part
            for number in self._worth_points
            for part in marked.get(number, [f"problem {number}"])
            if part not in asked
        ]


def by_label(question: AskedQuestion, blanks: Sequence[str]) -> dict[str, str] | None:
    """Blanks are in the order of the parts that were asked."""
    if len(question.labels) != len(blanks):
        return None
    return dict(zip(question.labels, map(str.strip, blanks), strict=True))
