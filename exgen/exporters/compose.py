"""From the manifest to the neutral document."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from itertools import starmap
from string import ascii_uppercase
from typing import NamedTuple, assert_never, overload

from exgen.exporters.document import (
    DataFile,
    Figure,
    Layout,
    Part,
    Problem,
    Sheet,
    ShownAnswer,
    ShownOption,
    Solution,
    Text,
)
from exgen.exporters.figures import figures
from exgen.exporters.samples import conventions, with_samples
from exgen.files.spreadsheet import points_text
from exgen.formulas.intervals import significant_digits
from exgen.formulas.notation import with_relations, working_line
from exgen.model import definition as model
from exgen.model.definition import (
    DATA_FILE,
    ChoicePart,
    Definition,
    NumberPart,
    Paragraph,
    TextPart,
    TicksPart,
    WrittenPart,
)
from exgen.model.manifest import IssuedProblem, IssuedSheet, Manifest, label
from exgen.model.sample import shipped_sample
from exgen.model.variant import Key, Variant
from exgen.phrases import counted
from exgen.samples.written import sample_csv

_ROUNDING = (
    "**Rounding.** Keep at least {} decimal places in intermediate results, and at least {} "
    "significant digits. You may reuse your answers to earlier parts. Give each answer to the "
    "{} asked, or to more."
)
_TABLES = (
    "**Tables.** You may use software, or printed tables for the normal distribution and for "
    "critical values. Take the nearest entry, or interpolate. Where a table lacks your degrees of "
    "freedom, take the next fewer."
)
_TICKS = "**Tick lists.** Each false statement that you tick cancels a true one, down to no marks."
_STATED_TICKS = (
    "**Tick lists.** Each false statement that you tick cancels a true one, down to no marks. "
    "Where fewer are false than true, it cancels more: ticking all the false ones leaves nothing."
)
_DATA = (
    "The file `%s` holds {{_rows}} observations of %s, already centred and scaled, with these "
    "correlations. If you use software, round its results to the places asked."
)

_MARKUP = re.compile(r"[!-/:-@\[-`{-~]")

_Values = dict[str, str]


class _Sources(NamedTuple):
    """The Markdown that all variants with one story and one course of working share."""

    statement: tuple[str, ...]
    working: tuple[str, ...]


class ProblemComposer:
    """Turns the variants of one exercise, in one place of an assignment, into problems."""

    def __init__(
        self, number: int, issued: IssuedProblem, definition: Definition, *, figures: bool = True
    ) -> None:
        self.number = number
        self.issued = issued
        self.definition = definition
        self.title = issued.title or definition.title
        self._illustrated = figures and any(not plot.in_question for plot in definition.figures)
        self.part_points = issued.part_points(definition.name)
        self._points = [points_text(points, 2) for points in self.part_points.values()]
        self._total = points_text(Fraction(issued.points), 2)
        self._sources: dict[tuple[str, str, str], _Sources] = {}

    @staticmethod
    def alone(definition: Definition) -> "ProblemComposer":
        """For an exercise outside any assignment, at a point a part."""
        weights = {definition.name: {part.id: 1 for part in definition.parts}}
        issued = IssuedProblem("", "", Decimal(len(definition.parts)), weights, {}, [])
        return ProblemComposer(1, issued, definition)

    @cached_property
    def rules(self) -> tuple[Text, ...]:
        parts = sorted(self.definition.parts, key=lambda part: part.kind)
        tables = _TABLES if self.definition.accepts_tables else ""
        stated = [self.definition.convention, tables, *conventions(self.definition)]
        rules = dict.fromkeys([*stated, *map(self._rule, parts)])
        return tuple(Text(rule, {}) for rule in rules if rule)

    def _rule(self, part: model.Part) -> str:
        match part:
            case NumberPart() if self._read_off(part.id):
                return ""  # the figure states its own tolerance
            case NumberPart():
                places = self.definition.working_places
                figures = any(number.figures for number in self.definition.numbers.values())
                asked = "places or significant figures" if figures else "decimal places"
                return _ROUNDING.format(places, significant_digits(places), asked)
            case ChoicePart() | TextPart() | WrittenPart():
                return ""
            case TicksPart():
                return _STATED_TICKS if part.mostly_true else _TICKS
            case _:
                assert_never(part)

    def _read_off(self, step: str) -> bool:
        """Whether it is a reading or a sum or difference of them, which leaves nothing to round."""
        if step in self.definition.readings:
            return True
        formula = self.definition.steps.get(step)
        return (
            formula is not None
            and formula.op in ("add", "sub")
            and all(term.op == "name" and self._read_off(term.value) for term in formula.args)
        )

    def problem(self, variant: Variant, stem: str = "", *, solved: bool = True) -> Problem:
        """`stem` is that of the sheet, which names the data file; a pool variant has none."""
        values, sources, data = variant.slots(), self._sources_of(variant), None
        # A slot keeps a pool's text to one source; a stem may hold what a slot cannot.
        name = f"{stem}-data{self.number}.csv" if stem else "data-{{_code}}.csv"
        if shipped := shipped_sample(self.definition.samples, self.issued.data):
            values["_code"] = variant.code
            code = self._code(shipped.code, name, variant.story)
            sources = sources._replace(working=(*sources.working, *code))
            content = partial(sample_csv, self.definition, variant, shipped)
            data = DataFile(name.replace("{{_code}}", variant.code), content)
        elif self.issued.data:
            from exgen.generator.sample_data import data_csv, row_count

            values |= {"_code": variant.code, "_rows": str(row_count(self.definition, variant))}
            sources = self._with_data(sources, name, variant.story)
            content = partial(data_csv, self.definition, variant)
            data = DataFile(name.replace("{{_code}}", variant.code), content)
        parts = tuple(
            self._part(position, key.options, variant.story, values)
            for position, key in enumerate(variant.keys)
        )
        statement = self._statement(variant, sources.statement, values)
        if self.definition.samples:
            statement = [
                block
                for own in statement
                for block in (
                    with_samples([own], self.definition, variant, shipped, name)
                    if isinstance(own, Text)
                    else iter([own])
                )
            ]
        return Problem(
            self.number,
            self.title,
            self._total,
            self.rules,
            tuple(statement),
            parts,
            self._solution(variant, parts, sources.working, values) if solved else None,
            data,
        )

    def _statement(
        self, variant: Variant, sources: Sequence[str], values: _Values
    ) -> list[Text | Figure]:
        blocks: list[Text | Figure] = [Text(source, values) for source in sources]
        if self.definition.question_figures:
            shown = figures(self.definition, variant, values, in_question=True)
            for plot, figure in reversed(list(shown)):
                before = self._blocks(self.definition.statement[: plot.after], variant)
                blocks.insert(len(list(before)), figure)
        return blocks

    def _solution(
        self, variant: Variant, parts: Sequence[Part], working: Sequence[str], values: _Values
    ) -> Solution:
        shown = figures(self.definition, variant, values, in_question=False)
        answers = zip(parts, self.definition.parts, variant.keys, strict=True)
        return Solution(
            tuple([Text(source, values) for source in working]),
            tuple([self._answer(*each, variant.story, values) for each in answers]),
            tuple([figure for _, figure in shown]) if self._illustrated else (),
        )

    def _with_data(self, sources: _Sources, name: str, story: str) -> _Sources:
        assert self.definition.data is not None
        columns = ", ".join(f"`{column}`" for column in self.definition.variables)
        code = self._code(self.definition.data.code, name, story)
        return _Sources((*sources.statement, _DATA % (name, columns)), (*sources.working, *code))

    def _code(self, by_language: dict[str, str], file: str, story: str) -> Iterator[str]:
        for language, lines in by_language.items():
            for block in (f"**With the data, in {language}.**", f"```\n{lines}\n```"):
                yield self.definition.told(block, story).replace("{{" + DATA_FILE + "}}", file)

    def feedback(self, variant: Variant, mistake: str) -> Text:
        source = self.definition.told(self.definition.feedback[mistake], variant.story)
        return Text(source, variant.slots() if "{{" in source else {})

    def _sources_of(self, variant: Variant) -> _Sources:
        course = (variant.story, variant.branches, variant.rounded)
        if course not in self._sources:
            self._sources[course] = _Sources(
                tuple(self._blocks(self.definition.statement, variant)),
                tuple(self._blocks(self.definition.solution, variant)),
            )
        return self._sources[course]

    def _blocks(self, paragraphs: Sequence[Paragraph], variant: Variant) -> Iterator[str]:
        bits = zip(self.definition.branches, variant.branches, strict=True)
        branches = {condition: bit == "1" for condition, bit in bits}
        rounded = set(variant.rounded.split())
        for paragraph in paragraphs:
            if branches[paragraph.when.as_data()]:
                if paragraph.text:
                    text = self.definition.told(paragraph.text, variant.story)
                    yield with_relations(text, rounded)
                for step in paragraph.steps:
                    yield working_line(self.definition, step, branches, rounded)

    def _part(self, position: int, shown: tuple[str, ...], story: str, values: _Values) -> Part:
        def told(text: str) -> Text:
            return Text(self.definition.told(text, story), values)

        part, own_label = self.definition.parts[position], label(self.number, position)
        asked = partial(
            Part,
            part.id,
            own_label,
            own_label[-1],
            part.kind,
            told(part.prompt),
            self._points[position],
        )
        match part:
            case NumberPart() if part.choices:
                numbers = (Text("${{_option}}$", {"_option": number}) for number in shown)
                offered = tuple(map(ShownOption, shown, ascii_uppercase, numbers))
                return asked(options=offered)._replace(kind="choice")
            case NumberPart() if part.figures:
                return asked(symbol=self.definition.symbols[part.id], figures=part.figures)
            case NumberPart():
                return asked(symbol=self.definition.symbols[part.id], places=part.places)
            case ChoicePart() | TicksPart():
                texts = part.options
                options = (told(texts[name]) for name in shown)
                return asked(options=tuple(map(ShownOption, shown, ascii_uppercase, options)))
            case TextPart():
                return asked()
            case WrittenPart():
                return asked(lines=part.lines)
            case _:
                assert_never(part)

    def _answer(
        self, asked: Part, part: model.Part, key: Key, story: str, values: _Values
    ) -> ShownAnswer:
        answer = partial(ShownAnswer, asked.label, asked.letter)
        right = [option for option in asked.options if option.id in key.answer.split()]
        letters = ", ".join([option.letter for option in right])
        match part:
            case NumberPart() if part.choices:
                source = f"**{letters}.** ${self.definition.symbols[part.id]} = {{{{answer}}}}$"
                return answer(letters, "", Text(source, {"answer": key.answer}))
            case NumberPart():
                windows = ", or ".join(starmap(_span, _joined(key.windows)))
                text = Text(f"${asked.symbol} = {{{{answer}}}}$", {"answer": key.answer})
                others = tuple(self._other_answers(key, story, values)) if key.methods else ()
                return answer(key.answer, "" if windows == key.answer else windows, text, others)
            case ChoicePart():
                reasons = (
                    Text(
                        f"**{option.letter} is {'right' if option in right else 'wrong'}** "
                        f"({option.text.source}). "
                        + self.definition.told(part.reasons[option.id], story),
                        values,
                    )
                    for option in asked.options
                    if part.reasons.get(option.id)
                )
                text = Text(f"**{letters}.** {right[0].text.source}", values)
                return answer(letters, "", text, tuple(reasons))
            case TicksPart():
                reasons = (
                    Text(
                        f"**{option.letter} is {'true' if option in right else 'false'}.** "
                        + self.definition.told(part.claims[option.id].reason, story),
                        values,
                    )
                    for option in asked.options
                )
                return answer(letters, "", Text(f"**{letters}**", values), tuple(reasons))
            case TextPart():
                every = "; ".join(self.definition.told(text, story) for text in part.accept)
                accepted = "" if every == key.answer else every
                return answer(key.answer, accepted, Text(_MARKUP.sub(r"\\\g<0>", key.answer), {}))
            case WrittenPart():
                example = self.definition.told(part.answer, story) or "Marked by your instructor."
                rubric = tuple(Text(line, values) for line in self._rubric(part, story))
                return answer("written", "", Text(example, values), rubric)
            case _:
                assert_never(part)

    def _rubric(self, part: WrittenPart, story: str) -> Iterator[str]:
        each = self.part_points[part.id] / Fraction(sum(line.weight for line in part.rubric) or 1)
        for letter, line in zip(ascii_uppercase, part.rubric, strict=False):
            worth = counted(points_text(each * Fraction(line.weight), 2), "point")
            yield f"**Rubric {letter}** ({worth}). {self.definition.told(line.text, story)}"

    def _other_answers(self, key: Key, story: str, values: _Values) -> Iterator[Text]:
        about = {m.id: self.definition.told(m.text, story) for m in self.definition.methods}
        for name, text in about.items():
            answers = {m.answer for m in key.methods if m.id == name} - {key.answer}
            if others := sorted(answers, key=Decimal):
                slots = {f"_answer{n}": answer for n, answer in enumerate(others)}
                shown = " or ".join(f"{{{{{slot}}}}}" for slot in slots)
                yield Text(f"Also accepted: {shown}. {text}", values | slots)


def _joined(windows: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """In order, with those that overlap as one."""
    found: list[tuple[str, str]] = []
    for low, high in sorted(windows, key=lambda window: Decimal(window[0])):
        if found and Decimal(low) <= Decimal(found[-1][1]):
            low, high = found[-1][0], max(found.pop()[1], high, key=Decimal)
        found.append((low, high))
    return found


def _span(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"


class Composer:
    def __init__(self, manifest: Manifest, preamble: str = "") -> None:
        self.manifest = manifest
        s = manifest.settings
        self.layout = Layout(
            s.title,
            s.course,
            s.due,
            s.instructions,
            s.language,
            s.paper,
            s.work_space,
            preamble,
            s.policy.decimal_mark or "",
        )
        self.problems = [
            {
                name: ProblemComposer(number, problem, manifest.exercises[name], figures=s.figures)
                for name in problem.weights
            }
            for number, problem in enumerate(manifest.problems, start=1)
        ]

    def sheet(self, issued: IssuedSheet, *, solved: bool = True) -> Sheet:
        problems = tuple(
            composers[variant.exercise].problem(variant, issued.stem, solved=solved)
            for composers, variant in zip(self.problems, issued.variants, strict=True)
        )
        student = issued.owner.id if issued.kind == "student" else ""
        return Sheet(issued.stem, student, issued.owner.name, issued.code, problems, issued.version)

    def sheets(self, *, solved: bool) -> "Sheets":
        current = [sheet for sheet in self.manifest.sheets if sheet.current]
        return Sheets(partial(self.sheet, solved=solved), current)


class Sheets(Sequence[Sheet]):
    """Composed as they are needed, so that a large class is never in memory at once."""

    def __init__(
        self, compose: Callable[[IssuedSheet], Sheet], issued: Sequence[IssuedSheet]
    ) -> None:
        self._compose = compose
        self._issued = issued

    def __len__(self) -> int:
        return len(self._issued)

    @overload
    def __getitem__(self, index: int) -> Sheet: ...
    @overload
    def __getitem__(self, index: slice) -> "Sheets": ...
    def __getitem__(self, index: int | slice) -> "Sheet | Sheets":
        if isinstance(index, slice):
            return Sheets(self._compose, self._issued[index])
        return self._compose(self._issued[index])
