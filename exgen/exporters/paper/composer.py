"""What goes on a printed page, and in which order.

Both engines' templates define the commands called here, and decide only how each one looks.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from exgen.exporters.document import Answer, Figure, Layout, Part, Problem, Sheet, Text


def one_line(text: str) -> str:
    """Plain text without the line ends and control characters that a spreadsheet may hold."""
    return re.sub(r"[\s\0-\x1f\x7f-\x9f\u200b\ufeff]+", " ", text).strip()


def title_of(layout: Layout, kind: str = "") -> str:
    return one_line(": ".join(filter(None, (layout.title, kind)))) or "Assignment"


class Composer(ABC):
    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    @abstractmethod
    def call(self, command: str, *arguments: str) -> str: ...

    def around(self, command: str, *arguments: str) -> str:
        """Like `call`, where the last argument is a long body."""
        return self.call(command, *arguments)

    @abstractmethod
    def text(self, text: Text) -> str: ...

    @abstractmethod
    def drawing(self, figure: Figure) -> str: ...

    @abstractmethod
    def escape(self, text: str) -> str: ...

    @abstractmethod
    def student(self, name: str, student: str) -> str:
        """A name and an id, or the id alone where no font has the name."""

    def plain(self, text: str) -> str:
        return self.escape(one_line(text))

    def handout(self, sheet: Sheet) -> str:
        problems = [problem._replace(solution=None) for problem in sheet.problems]
        due = f"Due {self.layout.due}" if self.layout.due else ""
        masthead = self._masthead(sheet, "", due, self._who(sheet) or self.call("blanks"))
        instructions = _paragraphs(map(self.plain, re.split(r"\n\s*\n", self.layout.instructions)))
        return self._sheet(sheet, masthead + instructions + "".join(self._problems(problems)))

    def solution(self, sheet: Sheet) -> str:
        masthead = self._masthead(sheet, "Solutions", "", self._who(sheet))
        return self._sheet(sheet, masthead + "".join(self._problems(sheet.problems)))

    def key_entry(self, sheet: Sheet) -> str:
        lines = [
            self.call("keyline", *map(self._signed, (answer.label, answer.short, answer.accepted)))
            for problem in sheet.problems
            if problem.solution
            for answer in problem.solution.answers
        ]
        who = self.plain(f"Version {sheet.version}") if sheet.version else self._who(sheet)
        return self.call("keyentry", self.plain(sheet.code), who, "".join(lines))

    def key(self, entries: Iterable[str]) -> str:
        title, course = self.plain(title_of(self.layout, "Key")), self.plain(self.layout.course)
        note = self.plain(
            "Part, answer and, where more than one answer is right, the range accepted."
        )
        return self.around("key", title, course, note, "".join(entries))

    def _sheet(self, sheet: Sheet, body: str) -> str:
        return self.around("sheet", self._dotted(sheet.student, f"Sheet {sheet.code}"), body)

    def _masthead(self, sheet: Sheet, kind: str, due: str, who: str) -> str:
        heads = map(self.plain, (title_of(self.layout, kind), self.layout.course, due))
        code = self._dotted(sheet.version and f"Version {sheet.version}", f"Sheet {sheet.code}")
        return self.call("masthead", *heads, who, code)

    def _signed(self, numbers: str) -> str:
        return self.plain(numbers.replace("-", "−"))

    def _dotted(self, *items: str) -> str:
        return self.plain(" · ".join(filter(None, items)))

    def _who(self, sheet: Sheet) -> str:
        name, student = one_line(sheet.name), one_line(sheet.student)
        if name and student and name != student:
            return self.student(name, student)
        return self.escape(student or name)

    def _problems(self, problems: Sequence[Problem]) -> Iterator[str]:
        rules = [[self.text(rule) for rule in problem.rules] for problem in problems]
        for at, problem in enumerate(problems):
            whole = ""
            for last, texts in _rules_from(at, rules):
                first, end = problem.number, problems[last].number
                label = f"For problems {first}–{end}" if last > at else f"For problem {first}"
                whole += self.call("rules", self.plain(label), "\n\n".join(texts))
            whole += self._problem(problem)
            # The first problem may break, as the page would otherwise hold only the title.
            yield self.around("together", whole) if at and not problem.solution else whole

    def _problem(self, problem: Problem) -> str:
        title = ". ".join(filter(None, (f"Problem {problem.number}", problem.title)))
        heading = self.call("problem", self.plain(title), self._points(problem.points))
        statement = self.around("statement", _paragraphs(map(self.text, problem.statement)))
        if solution := problem.solution:
            answers = {answer.label: answer for answer in solution.answers}
            fields = [self._answer(answers[part.label]) for part in problem.parts]
            working = _paragraphs(map(self.text, solution.working))
            ending = working and self.call("working") + working
            for figure in solution.figures:
                ending += self.call(
                    "illustration", self.drawing(figure), self.text(figure.description)
                )
        else:
            fields, ending = list(map(self._field, problem.parts)), self.call("workspace")
        parts = [self._part(*pair) for pair in zip(problem.parts, fields, strict=True)]
        return "".join([heading, statement, *parts, ending])

    def _points(self, points: str) -> str:
        return self.plain(f"{points} point{'s' * (points != '1')}")

    def _part(self, part: Part, field: str) -> str:
        letter, points = self.plain(f"({part.letter})"), self._points(part.points)
        return self.call("question", letter, self.text(part.prompt), points, field)

    def _field(self, part: Part) -> str:
        if part.kind != "number":
            mark = "choice" if part.kind == "choice" else "tick"
            options = [(self.plain(f"{o.letter}."), self.text(o.text)) for o in part.options]
            return "".join(self.call(mark, *option) for option in options)
        symbol = self.text(Text(f"${part.symbol.strip()} =$", {})) if part.symbol else ""
        places = f"{part.places} decimal place{'s' * (part.places != 1)}"
        return self.call("numberbox", symbol, self.plain(places if part.places else "whole number"))

    def _answer(self, answer: Answer) -> str:
        accepted = self._signed(f"Accepted: {answer.accepted}") if answer.accepted else ""
        reasons = "".join(self.call("reason", self.text(reason)) for reason in answer.reasons)
        return self.call("answer", self.text(answer.text), accepted) + reasons


def _paragraphs(blocks: Iterable[str]) -> str:
    return "".join(f"{block}\n\n" for block in blocks if block)


def _rules_from(at: int, rules: list[list[str]]) -> Iterator[tuple[int, list[str]]]:
    """The rules that come into force at a problem, grouped by the last problem that they govern."""

    def last(rule: str) -> int:
        return next((n for n in range(at, len(rules)) if rule not in rules[n]), len(rules)) - 1

    new = [rule for rule in rules[at] if not at or rule not in rules[at - 1]]
    for end, group in groupby(sorted(new, key=last, reverse=True), last):
        yield end, list(group)
