"""What an exercise asks and how it is solved: all that printing and grading need of it."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from string import ascii_lowercase
from typing import Literal, assert_never

from exgen.formulas.intervals import Precision
from exgen.formulas.rounding import magnitude, padded_text, rounded_text
from exgen.formulas.tree import Data, Formula, reached, resting_on, written_out
from exgen.model.icon import DATA_URL, Icon
from exgen.model.plot import Plot
from exgen.model.sample import SampleModel
from exgen.model.slot_format import FORMAT, slot_name
from exgen.model.stored import Stored

SLOT = re.compile(rf"\{{\{{(\(?[A-Za-z]\w*(?:{FORMAT})?\)?)\}}\}}")
"""`{{rho}}` in a text stands for that value; `{{(rho)}}` brackets it when it is negative."""

GAP = re.compile(rf"\{{\{{\?([A-Za-z]\w*(?:{FORMAT})?)\}}\}}")
"""`{{?t}}` stands for the label of the part that asks for t, or for its value if none does."""

_EQUATED = re.compile(rf"=\s*(?={SLOT.pattern})")

DATA_FILE = "data_file"
NONE_OF_THESE = "none_of_these"  # the last claim of a list that may have no other true one
TABLE = "printed-table"  # names each method that reads one; an author's names have no hyphen
_FUNCTION_OPS = ("call", "frozen", "printed")


def filled(text: str, values: Mapping[str, str]) -> str:
    return SLOT.sub(lambda slot: values[slot[1]], with_bounds(text, values))


def with_bounds(text: str, values: Mapping[str, str]) -> str:
    """So that "p = {{p:.3p}}" can read "p < 0.001"."""
    return _EQUATED.sub(lambda found: "" if "<" in values.get(found[1], "") else found[0], text)


@dataclass(frozen=True, eq=False)
class NumberPart:
    id: str
    prompt: str
    places: int  # with `figures`, those of a number from 1 to 10
    least: Decimal | None  # outside these bounds an answer is impossible, and is not carried
    most: Decimal | None
    figures: int = 0  # significant figures, where it is asked to those
    choices: int = 0  # where it is asked as a single choice, how many numbers are offered
    kind: Literal["number"] = "number"

    def places_for(self, value: Decimal | Fraction | float) -> int:
        """The decimal places that are asked of this value: -2 for hundreds."""
        return self.places - magnitude(value) if self.figures else self.places

    def unit_for(self, value: Decimal | Fraction) -> Decimal:
        return Decimal(1).scaleb(-self.places_for(value))

    def written(self, value: Fraction) -> str:
        text = rounded_text(value, self.places_for(value))
        return padded_text(Decimal(text), self.figures) if self.figures else text


@dataclass(frozen=True, eq=False)
class ChoicePart:
    """The step of the same name gives the position of the right option, or of a pool's first."""

    id: str
    prompt: str
    options: dict[str, str]
    shuffle: bool
    reasons: dict[str, str] = field(default_factory=dict)
    count: int = 0  # of a pool, how many options are shown
    right: dict[str, Stored] = field(default_factory=dict)  # of a pool, when each option is right
    kind: Literal["choice"] = "choice"


@dataclass(frozen=True, eq=False)
class Claim:
    text: str
    reason: str
    true: Stored
    when: Stored
    topic: str  # a list shows one claim a topic, lest one give another away
    mistake: str  # the misconception behind misjudging it


@dataclass(frozen=True, eq=False)
class TicksPart:
    id: str
    prompt: str
    count: int
    claims: dict[str, Claim]
    true: tuple[int, int] | None = None  # the fewest and the most true claims, where it is stated
    kind: Literal["ticks"] = "ticks"

    @property
    def mostly_true(self) -> bool:
        """Whether the true claims can outnumber the false ones."""
        return self.true is not None and 2 * self.true[1] > self.count

    def cost(self, true: int) -> Fraction:
        """How many right ticks a wrong one cancels, so that ticking everything earns nothing."""
        false = max(self.count - true, 1)
        return Fraction(true, false) if self.true and true > false else Fraction(1)

    @property
    def options(self) -> dict[str, str]:
        return {name: claim.text for name, claim in self.claims.items()}


@dataclass(frozen=True, eq=False)
class TextPart:
    """Its answers are plain text, but for the words of a story."""

    id: str
    prompt: str
    accept: tuple[str, ...]
    reject: tuple[str, ...]
    kind: Literal["text"] = "text"


@dataclass(frozen=True, eq=False)
class RubricLine:
    text: str
    weight: Decimal


@dataclass(frozen=True, eq=False)
class WrittenPart:
    id: str
    prompt: str
    rubric: tuple[RubricLine, ...]
    answer: str  # a model
    lines: int  # of room
    kind: Literal["written"] = "written"


WorkedPart = NumberPart | ChoicePart | TicksPart
"""A part whose key follows from formulas, and which the marking rules know."""

Part = WorkedPart | TextPart | WrittenPart


def options_of(part: Part) -> dict[str, str]:
    match part:
        case ChoicePart() | TicksPart():
            return part.options
        case NumberPart() | TextPart() | WrittenPart():
            return {}
        case _:
            assert_never(part)


@dataclass(frozen=True, eq=False)
class Departure:
    """Other formulas for some steps: a named mistake, or another accepted method."""

    id: str
    replacements: dict[str, Stored]
    text: str
    when: Stored
    slip: bool = False  # a mistake that leaves the method whole, and so costs once in a problem


@dataclass(frozen=True, eq=False)
class Paragraph:
    """Prose, then a line of working for each of some steps."""

    text: str
    steps: tuple[str, ...]
    when: Stored


@dataclass(frozen=True, eq=False)
class DataSet:
    rows: Stored
    ddof: int  # each variable's sum of squares is the number of rows less this
    code: dict[str, str]  # by language


@dataclass(eq=False)
class Definition:
    name: str
    title: str
    convention: str
    working_places: int
    givens: list[str] = field(default_factory=list)
    symbols: dict[str, str] = field(default_factory=dict)  # a step without one is written out
    steps: dict[str, Stored] = field(default_factory=dict)
    routes: dict[str, list[Stored]] = field(default_factory=dict)
    stories: dict[str, dict[str, str]] = field(default_factory=dict)
    statement: list[Paragraph] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    solution: list[Paragraph] = field(default_factory=list)
    mistakes: list[Departure] = field(default_factory=list)
    methods: list[Departure] = field(default_factory=list)
    figures: list[Plot] = field(default_factory=list)
    images: dict[str, str] = field(default_factory=dict)  # by file name, in base 64
    icons: dict[str, Icon] = field(default_factory=dict)
    # Each variable's correlations with earlier ones.
    variables: dict[str, dict[str, Stored]] = field(default_factory=dict)
    data: DataSet | None = None
    samples: dict[str, SampleModel] = field(default_factory=dict)
    conditions: list[Stored] = field(default_factory=list)  # the branches, once it is issued

    def as_issued(self) -> "Definition":
        """A copy that lists what its variants record by position, so that the order is kept."""
        figures = [replace(plot, recorded=plot.formulas()) for plot in self.figures]
        return replace(self, figures=figures, conditions=list(self.branches.values()))

    @property
    def worked_parts(self) -> list[WorkedPart]:
        return [part for part in self.parts if isinstance(part, WorkedPart)]

    @property
    def asked_places(self) -> dict[str, int]:
        return {part.id: part.places for part in self.parts if isinstance(part, NumberPart)}

    @property
    def numbers(self) -> dict[str, NumberPart]:
        return {part.id: part for part in self.parts if isinstance(part, NumberPart)}

    @property
    def precisions(self) -> dict[str, Precision]:
        return {name: Precision(part.places, part.figures) for name, part in self.numbers.items()}

    @property
    def question_figures(self) -> list[Plot]:
        return [plot for plot in self.figures if plot.in_question]

    @property
    def readings(self) -> dict[str, Formula]:
        """The steps that are read off a figure, each with its tolerance."""
        return {own.step: own.within for plot in self.figures for own in plot.readings}

    def rests_on_reading(self, formula: Formula) -> bool:
        return bool(self.readings) and not self.readings.keys().isdisjoint(self.reached(formula))

    def question_texts(self) -> Iterator[str]:
        """All that a student may be shown before answering."""
        yield from (paragraph.text for paragraph in self.statement)
        yield from (text for plot in self.question_figures for text in plot.texts())
        for part in self.parts:
            yield part.prompt
            yield from options_of(part).values()

    def reached(self, formula: Formula, stop_at: Collection[str] = ()) -> list[str]:
        return reached(formula, self.steps, stop_at)

    def ways(self, step: str) -> list[Formula]:
        return [self.steps[step], *self.routes.get(step, ())]

    def own_mistakes(self, part_id: str) -> list[Departure]:
        """The mistakes that are made in a part itself, and do not reach it by way of another."""
        if part_id not in self.steps:
            return []
        parts = {part.id for part in self.parts} | set(self.printed_steps)
        own = {part_id, *set(self.reached(self.steps[part_id], stop_at=parts)) - parts}
        return [mistake for mistake in self.mistakes if not own.isdisjoint(mistake.replacements)]

    def carried_ways(self, part_id: str) -> Iterator[tuple[int, Formula, tuple[str, ...]]]:
        """Each way to a part that uses earlier answers: its place, its formula and those parts."""
        ids = [part.id for part in self.parts]
        earlier = tuple(ids[: ids.index(part_id)])
        ways = self.ways(part_id) if part_id in self.steps else []
        for position, way in enumerate(ways and [*ways, *self._by_tables(part_id, earlier)]):
            under = self.reached(way, stop_at=[*earlier, *self.function_steps])
            uses = tuple(name for name in earlier if name in under)
            if uses and way.op not in _FUNCTION_OPS:
                yield position, way, uses

    @lru_cache(maxsize=1024)  # noqa: B019
    def _by_tables(self, part_id: str, earlier: tuple[str, ...]) -> list[Formula]:
        """The part's formula under each reading of the tables that it consults itself."""
        stops, found = [*earlier, *self.function_steps], {}
        under = {part_id, *self.reached(self.steps[part_id], stops)}.difference(stops)
        usual = {name: [step] for name, step in self.steps.items() if name in under}
        for method in (method for method in self.methods if method.id == TABLE):
            if changed := resting_on(under & method.replacements.keys(), usual):
                own = {n: method.replacements.get(n, self.steps[n]) for n in changed}
                way = written_out(own[part_id], own)
                found[way.as_data()] = way
        return list(found.values())

    @property
    def accepts_tables(self) -> bool:
        return any(method.id == TABLE for method in self.methods)

    @property
    def printed_steps(self) -> list[str]:
        return [name for name, step in self.steps.items() if step.op == "printed"]

    @cached_property
    def function_steps(self) -> list[str]:
        return [name for name, step in self.steps.items() if step.op in _FUNCTION_OPS]

    @cached_property
    def feedback(self) -> dict[str, str]:
        """By mistake. Of several with one id, the first speaks for all."""
        return {mistake.id: mistake.text for mistake in reversed(self.mistakes)}

    @lru_cache(maxsize=16_384)  # noqa: B019
    def told(self, text: str, story: str) -> str:
        """The text with the story's words and the icons in it, and its gaps labelled."""
        words = self.stories.get(story, {})
        told = SLOT.sub(lambda slot: words.get(slot[1], slot[0]), text)
        return GAP.sub(self._gap, SLOT.sub(self._icon, told))

    def icons_in(self, text: str) -> bool:
        told = (self.told(text, story) for story in self.stories or [""])
        return bool(self.icons) and any(map(DATA_URL.search, told))

    def _icon(self, slot: re.Match[str]) -> str:
        return self.icons[slot[1]].markdown if slot[1] in self.icons else slot[0]

    def _gap(self, gap: re.Match[str]) -> str:
        ids = [part.id for part in self.parts]
        if slot_name(gap[1]) not in ids:
            return "{{" + gap[1] + "}}"
        # An LMS gives no letter to a part that stands alone.
        return f"({ascii_lowercase[ids.index(slot_name(gap[1]))] if len(ids) > 1 else '?'})"

    @cached_property
    def branches(self) -> dict[Data, Formula]:
        """The conditions that decide what the text shows. Each variant records their truth."""
        return {own.as_data(): own for own in self.conditions or self._text_conditions()}

    def _text_conditions(self) -> Iterator[Formula]:
        for paragraph in (*self.statement, *self.solution):
            yield paragraph.when
        choices = {part.id for part in self.parts if isinstance(part, ChoicePart)}
        for name, formula in self.steps.items():
            if name not in choices and name not in self.function_steps:
                yield from (node.args[0] for node in formula.nodes() if node.op == "where")
