"""Every text in every format."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from exgen.authoring.source_lines import SourceLine
from exgen.errors import ExgenError
from exgen.exporters.compose import ProblemComposer
from exgen.exporters.document import Layout, Problem, Sheet, Solution, Text
from exgen.exporters.markup.html import to_html, to_mathml_html
from exgen.exporters.markup.latex import to_latex
from exgen.exporters.markup.plain import to_plain
from exgen.exporters.markup.typst import to_typst
from exgen.exporters.paper import pdf
from exgen.exporters.paper.shelf import LooseSheets
from exgen.model.definition import SLOT
from exgen.model.variant import Variant
from exgen.tools.checking.subject import Subject, nearby

FORMATS: dict[str, Callable[[Text], str]] = {
    "Typst": to_typst,
    "LaTeX": to_latex,
    "HTML": to_html,
    "MathML": to_mathml_html,
    "plain text": to_plain,
}
_AS_TYPED = re.compile(r"\\[A-Za-z]{2,}|\{\{[^{}]*\}\}")
_CODE = re.compile(r"(`+).*?\1", re.DOTALL)
# In maths these print without their braces, and so pass for symbols.
_ALMOST_A_SLOT = re.compile(
    r"\{\{\s*(?P<name>[A-Za-z]\w*)\s*(?:[:!|][^{}]*)?\}\}"
    r"|\{(?P<formatted>[A-Za-z]\w*):,?\d*\.\d+[efg%]?\}"
)


class _PlacedText(NamedTuple):
    text: Text
    place: SourceLine
    variant: Variant


def check_texts(subject: Subject, variants: Sequence[Variant]) -> None:
    """First as the author wrote them, for the sake of the line; then as they are put together."""
    texts = {found.text.source: found for found in _authors(subject, variants[0])}
    subject.report.texts = len(texts)
    sound = [_fills(subject, found) and _converts(subject, found) for found in texts.values()]
    if not all(sound):
        return
    problems = list(_problems(subject, variants))
    for problem, variant in problems:
        for text in _texts_of(problem):
            if text.source not in texts:
                texts[text.source] = _PlacedText(text, subject.exercise.place, variant)
                if not _converts(subject, texts[text.source]):
                    return
    subject.report.texts = len(texts)
    _compile(subject, list(texts.values()), problems[0][0])


def _authors(subject: Subject, variant: Variant) -> Iterator[_PlacedText]:
    exercise, values = subject.exercise, variant.slots()
    definition = exercise.definition
    files = filter(None, (definition.data, *definition.samples.values()))
    code = [lines for file in files for lines in file.code.values()]
    for source, place in exercise.texts.items():
        for story in definition.stories or [""]:
            if source and source not in code:
                yield _PlacedText(Text(definition.told(source, story), values), place, variant)
    for name, symbol in definition.symbols.items():
        yield _PlacedText(Text(f"${symbol.strip()}$", {}), subject.place(name), variant)


def _problems(subject: Subject, variants: Sequence[Variant]) -> Iterator[tuple[Problem, Variant]]:
    """One for each course that the working can take."""
    definition = subject.exercise.definition
    with_data = bool(definition.data) and not any(f.kind == "data" for f in subject.report.faults)
    issued = replace(ProblemComposer.alone(definition).issued, data=with_data)
    composer = ProblemComposer(1, issued, definition)
    for variant in {(v.branches, v.rounded): v for v in variants}.values():
        yield composer.problem(variant), variant


def _texts_of(problem: Problem) -> Iterator[Text]:
    assert problem.solution is not None
    yield from (*problem.rules, *problem.solution.working)
    yield from (b if isinstance(b, Text) else b.description for b in problem.statement)
    for answer in problem.solution.answers:
        yield from (answer.text, *answer.reasons)


def _fills(subject: Subject, found: _PlacedText) -> bool:
    """Whether all that is meant to show a value does."""
    for slot in _ALMOST_A_SLOT.finditer(SLOT.sub("", _CODE.sub("", found.text.source))):
        name = slot["name"] or slot["formatted"]
        if name in found.text.values:
            message = (
                f"{slot[0]} shows no value. Write {{{{{name}}}}}, or with a format "
                f"{{{{{name}:.2f}}}}, and nothing else in the braces."
            )
            subject.fault("text", found.place, message, subject.check_at(found.variant.givens))
            return False
    return True


def _converts(subject: Subject, found: _PlacedText) -> bool:
    failures: dict[str, list[str]] = {}
    for name, convert in FORMATS.items():
        try:
            convert(found.text)
        except ExgenError as error:
            failures.setdefault(str(error), []).append(name)
    command = subject.check_at(found.variant.givens)
    for cause, names in failures.items():
        # A text is tried with each story, and is reported for the first that fails.
        if not any(
            f.kind == "text" and f.place == nearby(found.place) for f in subject.report.faults
        ):
            message = f"this cannot be written as {', '.join(names)}. {cause}"
            subject.fault("text", found.place, message, command)
    checked = not failures and "`" not in found.text.source
    if checked and (raw := _AS_TYPED.search(to_plain(found.text))):
        message = (
            f"{raw[0]} is printed as it stands. Put maths in $...$, and a value in {{{{name}}}}."
        )
        subject.warn("text", found.place, message, command)
    return not failures


def _compile(subject: Subject, texts: Sequence[_PlacedText], problem: Problem) -> None:
    """All at once, on a sheet with its solution; one by one only to find which is to blame."""
    notes: list[str] = []

    def failure(problem: Problem) -> str:
        sheet = Sheet("check", "", "", "check", (problem,))
        try:
            pdf.write(Layout("Check"), LooseSheets([sheet]), notes.append)
        except ExgenError as error:
            return str(getattr(error.__cause__, "message", error))  # Typst's own words
        return ""

    assert problem.solution is not None
    solution = problem.solution._replace(working=tuple(found.text for found in texts))
    if cause := failure(problem._replace(solution=solution)):
        bare = problem._replace(rules=(), statement=(), parts=())
        alone = (t for t in texts if failure(bare._replace(solution=Solution((t.text,), ()))))
        _, place, variant = next(alone, texts[0]._replace(place=subject.exercise.place))
        message = f"Typst cannot typeset this: {cause.rstrip('.')}."
        subject.fault("text", place, message, subject.check_at(variant.givens))
    for note in notes:
        subject.warn("font", subject.exercise.place, note)
