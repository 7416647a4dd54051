"""What goes on a printed page, and in which order.

Both engines' templates define the commands called here, and decide only how each one looks.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol, assert_never

from exgen.exporters.document import (
    Drawing,
    Figure,
    Layout,
    Part,
    Picture,
    Problem,
    Sheet,
    ShownAnswer,
    Solution,
    Text,
)
from exgen.exporters.wording import (
    box_label,
    heading_of,
    marking_guide,
    new_rules,
    one_line,
    paragraphs,
    places_of,
    signed,
    title_of,
)
from exgen.phrases import counted

_LINES_KEPT = 8  # on the page of their question; a page may break among the rest


class Binder(Protocol):
    def add(self, pdf: bytes) -> None: ...

    def finish(self) -> bytes: ...


class Typesetter(ABC):
    batch: int  # how many sheets it typesets at once
    remembers = False  # whether a solution is quicker to typeset just after its sheet

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    @abstractmethod
    def typeset(self, bodies: Sequence[str], kind: str) -> list[bytes]:
        """A PDF for each composed body; `kind` ends its title. Several threads call it."""

    @abstractmethod
    def binder(self, *, two_sided: bool) -> Binder: ...

    @abstractmethod
    def call(self, command: str, *arguments: str) -> str: ...

    def around(self, command: str, *arguments: str) -> str:
        """Like `call`, where the last argument is a long body."""
        return self.call(command, *arguments)

    @abstractmethod
    def text(self, text: Text) -> str: ...

    @abstractmethod
    def drawing(self, figure: Drawing) -> str: ...

    @abstractmethod
    def picture(self, figure: Picture) -> str: ...

    @abstractmethod
    def escape(self, text: str) -> str: ...

    @abstractmethod
    def student(self, name: str, student: str) -> str:
        """A name and an id, or the id alone where no font has the name."""

    def finished(self, sheet: Sheet, pdf: bytes) -> tuple[bytes, bytes]:
        """A handout, once it is typeset, and anything to note of it."""
        return pdf, b""

    def is_repeatable(self, text: str) -> bool:
        """Whether it prints the same whatever fonts and programs the machine has."""
        return False

    def answer_page(self, sheet: Sheet) -> str:
        return ""

    def plain(self, text: str) -> str:
        return self.escape(one_line(text))

    def block(self, block: Text | Figure) -> str:
        if isinstance(block, Text):
            return self.text(block)
        shown = self.picture(block) if isinstance(block, Picture) else self.drawing(block)
        return self.call("illustration", shown, self.text(block.description))

    def handout(self, sheet: Sheet) -> str:
        problems = [problem._replace(solution=None) for problem in sheet.problems]
        due = f"Due {self.layout.due}" if self.layout.due else ""
        who = self.who(sheet.name, sheet.student) or self.call("blanks")
        masthead = self._masthead(sheet, "", due, who)
        instructions = _paragraphs(map(self.plain, paragraphs(self.layout.instructions)))
        opening = masthead + instructions + self.answer_page(sheet)
        return self._sheet(sheet, opening + "".join(self._problems(problems)))

    def solution(self, sheet: Sheet) -> str:
        masthead = self._masthead(sheet, "Solutions", "", self.who(sheet.name, sheet.student))
        return self._sheet(sheet, masthead + "".join(self._problems(sheet.problems)))

    def key_entry(self, sheet: Sheet) -> str:
        lines = [
            self._key_line(part, answer)
            for problem in sheet.problems
            if problem.solution
            for part, answer in zip(problem.parts, problem.solution.answers, strict=True)
        ]
        who = self.who(sheet.name, sheet.student)
        if sheet.version:
            who = self.plain(f"Version {sheet.version}")
        return self.call("keyentry", self.plain(sheet.code), who, "".join(lines))

    def key(self, entries: Iterable[str]) -> str:
        title, course = self.plain(title_of(self.layout, "Key")), self.plain(self.layout.course)
        note = self.plain(
            "Part, answer and, where more than one answer is right, the range accepted."
        )
        return self.around("key", title, course, note, "".join(entries))

    def who(self, name: str, student: str) -> str:
        name, student = one_line(name), one_line(student)
        if name and student and name != student:
            return self.student(name, student)
        return self.escape(student or name)

    def rules(self, problems: Sequence[Problem]) -> Iterator[str]:
        """For each problem, the rules that come into force there."""
        stated = [(problem.number, list(map(self.text, problem.rules))) for problem in problems]
        for at in range(len(problems)):
            yield "".join(
                self.call("rules", self.plain(run), "\n\n".join(texts))
                for run, texts in new_rules(stated, at)
            )

    def statement(self, problem: Problem, points: str) -> str:
        heading = self.call("problem", self.plain(heading_of(problem)), self.plain(points))
        return heading + self.around("statement", self._passage(problem.statement))

    def question(self, part: Part, points: str, field: str) -> str:
        letter = self.plain(f"({part.letter})")
        return self.call("question", letter, self.text(part.prompt), self.plain(points), field)

    def options(self, part: Part, command: str) -> str:
        return "".join(
            self.call(command, self.plain(f"{option.letter}."), self.text(option.text))
            for option in part.options
        )

    def answer(self, answer: ShownAnswer) -> str:
        accepted = self._signed(f"Accepted: {answer.accepted}") if answer.accepted else ""
        reasons = "".join(self.call("reason", self.text(reason)) for reason in answer.reasons)
        return self.call("answer", self.text(answer.text), accepted) + reasons

    def working(self, solution: Solution) -> str:
        steps = self._passage(solution.working)
        figures = map(self.block, solution.figures)
        return (steps and self.call("working") + steps) + "".join(figures)

    def _passage(self, blocks: Sequence[Text | Figure]) -> str:
        """Prose that leads into a formula, code, a table or a figure stays on its page."""
        shown = [
            not isinstance(block, Text) or block.source.startswith(("$$", "```", "~~~", "|"))
            for block in blocks
        ]
        return _paragraphs(
            self.call("lead", written) if next_shown and not is_shown else written
            for written, is_shown, next_shown in zip(
                map(self.block, blocks), shown, [*shown[1:], False], strict=False
            )
        )

    def _key_line(self, part: Part, answer: ShownAnswer) -> str:
        detail = " ".join(marking_guide(answer)) if part.lines else answer.accepted
        return self.call("keyline", *map(self._signed, (answer.label, answer.short, detail)))

    def _sheet(self, sheet: Sheet, body: str) -> str:
        return self.around("sheet", self._dotted(sheet.student, f"Sheet {sheet.code}"), body)

    def _masthead(self, sheet: Sheet, kind: str, due: str, who: str) -> str:
        heads = map(self.plain, (title_of(self.layout, kind), self.layout.course, due))
        code = self._dotted(sheet.version and f"Version {sheet.version}", f"Sheet {sheet.code}")
        return self.call("masthead", *heads, who, code)

    def _signed(self, numbers: str) -> str:
        return self.plain(signed(numbers))

    def _dotted(self, *items: str) -> str:
        return self.plain(" · ".join(filter(None, items)))

    def _problems(self, problems: Sequence[Problem]) -> Iterator[str]:
        for at, (rules, problem) in enumerate(zip(self.rules(problems), problems, strict=True)):
            whole = rules + self._problem(problem)
            # The first problem may break, as the page would otherwise hold only the title.
            yield self.around("together", whole) if at and not problem.solution else whole

    def _problem(self, problem: Problem) -> str:
        if solution := problem.solution:
            fields = [
                (self.field(part) if part.has_reasons else "") + self.answer(answer)
                for part, answer in zip(problem.parts, solution.answers, strict=True)
            ]
            ending = self.working(solution)
        else:
            fields, ending = list(map(self.beside_question, problem.parts)), self.call("workspace")
        parts = (
            self.question(part, counted(part.points, "point"), field)
            for part, field in zip(problem.parts, fields, strict=True)
        )
        return "".join([self.statement(problem, counted(problem.points, "point")), *parts, ending])

    def beside_question(self, part: Part) -> str:
        return self.field(part)

    def field(self, part: Part) -> str:
        match part.kind:
            case "number":
                symbol = self.text(box_label(part)) if part.symbol else ""
                return self.call("numberbox", symbol, self.plain(places_of(part)))
            case "choice":
                return self.options(part, "choice")
            case "ticks":
                return self.options(part, "tick")
            case "text":
                return self.call("textbox")
            case "written":
                kept = min(part.lines, _LINES_KEPT)
                return self.call("writingline") * kept + self.call("looseline") * (
                    part.lines - kept
                )
            case _:
                assert_never(part.kind)


def _paragraphs(blocks: Iterable[str]) -> str:
    return "".join(f"{block}\n\n" for block in blocks if block)
