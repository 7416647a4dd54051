"""From the manifest to the neutral document."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache, partial
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any, NamedTuple, assert_never

from exgen.exporters.answers import shown_answer
from exgen.exporters.document import (
    DataFile,
    Figure,
    Layout,
    Part,
    Problem,
    Sheet,
    ShownOption,
    Solution,
    Text,
)
from exgen.exporters.figures import figures
from exgen.exporters.markup.formatted import with_exponents
from exgen.exporters.samples import with_samples
from exgen.exporters.stated_rules import stated_rules
from exgen.files.spreadsheet import points_text
from exgen.formulas.notation import with_relations, working_line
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
from exgen.model.issued import IssuedProblem, IssuedSheet, label
from exgen.model.sample import shipped_sample
from exgen.model.variant import Variant
from exgen.samples.written import sample_csv

if TYPE_CHECKING:
    from exgen.model.manifest import Manifest

_DATA = (
    "The file `%s` holds {{_rows}} observations of %s, already centred and scaled, with these "
    "correlations. If you use software, round its results to the places asked."
)


_Values = dict[str, str]


def as_told(definition: Definition, variant: Variant, source: str) -> Text:
    return Text(definition.told(source, variant.story), variant.slots())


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
        self.rules = cache(partial(stated_rules, definition))
        self._unfilled = lru_cache(maxsize=1024)(self._unfilled_part)
        self._sources: dict[tuple[str, str, str], _Sources] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """It travels to a worker without its caches."""
        make = partial(ProblemComposer, figures=self._illustrated)
        return make, (self.number, self.issued, self.definition)

    @staticmethod
    def alone(definition: Definition) -> "ProblemComposer":
        """For an exercise outside any assignment, at a point a part."""
        weights = {definition.name: {part.id: 1 for part in definition.parts}}
        issued = IssuedProblem("", "", Decimal(len(definition.parts)), weights, {}, [])
        return ProblemComposer(1, issued, definition)

    def problem(self, variant: Variant, stem: str = "", *, solved: bool = True) -> Problem:
        """`stem` is that of the sheet, which names the data file; a pool variant has none."""
        values, sources, data = variant.slots(), self._sources_of(variant), None
        # A slot keeps a pool's text to one source; a stem may hold what a slot cannot.
        name = f"{stem}-data{self.number}.csv" if stem else "data-{{_code}}.csv"
        content: Callable[[], bytes] | None = None
        if shipped := shipped_sample(self.definition.samples, self.issued.data):
            code = self._code(shipped.code, name, variant.story)
            sources = sources._replace(working=(*sources.working, *code))
            content = partial(sample_csv, self.definition, variant, shipped)
        elif self.issued.data:
            from exgen.generator.correlated_data import data_csv, row_count

            values["_rows"] = str(row_count(self.definition, variant))
            sources = self._with_data(sources, name, variant.story)
            content = partial(data_csv, self.definition, variant)
        if content:
            values["_code"] = variant.code
            data = DataFile(name.replace("{{_code}}", variant.code), content)
        parts = tuple(
            self._part(position, key.options, variant.story, values)
            for position, key in enumerate(variant.keys)
        )
        statement = self._statement(variant, sources.statement, values)
        if self.definition.samples:
            statement = list(with_samples(statement, self.definition, variant, shipped, name))
        return Problem(
            self.number,
            self.title,
            self._total,
            self.rules(or_more=True),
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
        answers = zip(
            parts, self.definition.parts, variant.keys, self.part_points.values(), strict=True
        )
        return Solution(
            tuple(with_exponents(working, values)),
            tuple(
                [shown_answer(self.definition, *each, variant.story, values) for each in answers]
            ),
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
        part, has_slots = self._unfilled(position, shown, story)
        if not has_slots:
            return part
        options = [
            ShownOption(name, letter, text if text.values else Text(text.source, values))
            for name, letter, text in part.options
        ]
        return part._replace(prompt=Text(part.prompt.source, values), options=tuple(options))

    def _unfilled_part(
        self, position: int, shown: tuple[str, ...], story: str
    ) -> tuple[Part, bool]:
        """With whether it has slots. If not, many variants share it."""
        part = self._asked(position, shown, story)
        texts = (part.prompt, *(option.text for option in part.options))
        return part, any("{{" in text.source for text in texts)

    def _asked(self, position: int, shown: tuple[str, ...], story: str) -> Part:
        def told(text: str) -> Text:
            return Text(self.definition.told(text, story), {})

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


class Composer:
    def __init__(self, manifest: "Manifest", preamble: str = "") -> None:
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
            s.answer_page,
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
