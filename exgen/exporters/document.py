"""The neutral document from which every format is written."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, assert_never

# Wider than what an author may write: exgen's own slots, such as `{{_code}}`, start with _.
SLOT = re.compile(r"\{\{([\w()]+(?::[\w+,.%]+\)?)?)\}\}")

File = tuple[str, bytes]
"""A path inside the output folder, with forward slashes, and its content."""


class Text(NamedTuple):
    """Markdown with `$maths$`, `$$display maths$$` and `{{slots}}` for numbers.

    Variants share their sources, so a writer converts each source once and only fills the slots
    after that. A slot's name matches `[\\w()]+`; its value is a number such as `0.90`, `-0.19` or
    `(-0.19)`, in prose or in maths.
    """

    source: str
    values: Mapping[str, str]

    def frozen(self) -> "FrozenText":
        """The same for all variants in which the text reads the same, so it can key a cache."""
        source, values = self
        if "{{" not in source:
            return source, ()
        return source, tuple([(name, values[name]) for name in SLOT.findall(source)])


FrozenText = tuple[str, tuple[tuple[str, str], ...]]


class ShownOption(NamedTuple):
    id: str
    letter: str
    text: Text


class Part(NamedTuple):
    """What a student is asked. It holds no key."""

    id: str
    label: str  # as in the responses file: 1a
    letter: str
    kind: Literal["number", "choice", "ticks", "text", "written"]
    prompt: Text
    points: str
    symbol: str = ""  # TeX, to label the box of a number
    places: int = 0
    lines: int = 0  # of room for a written answer
    options: tuple[ShownOption, ...] = ()
    figures: int = 0  # significant figures, where they are asked in place of `places`

    @property
    def has_reasons(self) -> bool:
        """Whether its answer discusses each option, which even a right answer can learn from."""
        match self.kind:
            case "number" | "choice" | "text" | "written":
                return False
            case "ticks":
                return True
            case _:
                assert_never(self.kind)


class ShownAnswer(NamedTuple):
    """A part's key in words, for solutions and for marking by hand."""

    label: str
    letter: str
    short: str  # plain text: 0.3158, B, or "A, C"
    accepted: str  # plain text: "0.3157 to 0.3159"; empty where only `short` is right
    text: Text  # the answer in full, on one line
    reasons: tuple[Text, ...] = ()  # why each claim is true or false; or a rubric's lines


Point = tuple[float, float]


class Shape(NamedTuple):
    """Points are in typographic points, from the lower left corner of the figure."""

    kind: Literal["line", "dashes", "area", "dot", "ring", "curve", "markers"]
    points: tuple[Point, ...]
    colour: str  # RRGGBB
    weight: float = 1
    dashes: tuple[float, ...] = ()  # of a curve
    marker: tuple[tuple[Point, ...], ...] = ()  # the strokes that stand on each point

    @property
    def strokes(self) -> list[tuple[Point, ...]]:
        """Of a curve or of markers. Their ends are round, so a very short one is a dot."""
        return [
            tuple([(x + dx, y + dy) for dx, dy in stroke])
            for x, y in self.points
            for stroke in self.marker
        ] or [self.points]


class Label(NamedTuple):
    text: Text
    at: Point  # on the baseline
    anchor: Literal["start", "middle", "end"]
    colour: str


@dataclass(frozen=True, eq=False, slots=True)
class Layer:
    """Figures share a layer that they have in common, such as an axis, so it is written once."""

    shapes: Sequence[Shape]
    labels: Sequence[Label]
    written: dict[float, str] = field(default_factory=dict)  # as SVG, by the figure's height


class Drawing(NamedTuple):
    name: str  # a file name in ASCII that is no other figure's and cannot be guessed
    description: Text  # the caption, which also opens the alternative text
    width: float
    height: float
    layers: tuple[Layer, ...]
    alt: str = ""  # plain text: the rest of the alternative text

    @property
    def file_name(self) -> str:
        return f"{self.name}.svg"

    @property
    def shapes(self) -> list[Shape]:
        return [shape for layer in self.layers for shape in layer.shapes]

    @property
    def labels(self) -> list[Label]:
        return [label for layer in self.layers for label in layer.labels]


class Picture(NamedTuple):
    """An author's image. Its other fields are as a drawing's."""

    file_name: str  # the same wherever the image is used, and it cannot be guessed
    description: Text
    width: float
    height: float
    content: str  # PNG or JPEG, in base 64
    alt: str


Figure = Drawing | Picture


class Solution(NamedTuple):
    working: tuple[Text, ...]  # blocks: method, steps, check
    answers: tuple[ShownAnswer, ...]
    figures: tuple[Figure, ...] = ()  # shown after the working


class DataFile(NamedTuple):
    """A CSV file that students get with the problem. The statement names it."""

    name: str  # in ASCII, and no other variant's
    content: Callable[[], bytes]


class Problem(NamedTuple):
    number: int
    title: str  # plain text
    points: str
    rules: tuple[Text, ...]  # the convention and the rounding rule; neighbours often share them
    statement: tuple[Text | Figure, ...]  # blocks
    parts: tuple[Part, ...]
    solution: Solution | None = None  # None on whatever students are handed
    data: DataFile | None = None

    @property
    def figures(self) -> list[Figure]:
        """Those of the statement."""
        return [block for block in self.statement if not isinstance(block, Text)]


@dataclass(frozen=True, slots=True)
class Layout:
    """What all the sheets of an assignment share. Its strings are plain text."""

    title: str
    course: str = ""
    due: str = ""
    instructions: str = ""
    language: str = "en"
    paper: Literal["a4", "letter"] = "a4"
    work_space: float = 0  # centimetres left blank for working, a problem
    preamble: str = ""  # the instructor's own LaTeX
    decimal_mark: str = ""  # where the assignment states one
    answer_page: bool = False  # all the boxes of a PDF sheet are on its first page


class Sheet(NamedTuple):
    """One student's problems. Its strings are plain text."""

    stem: str  # a safe and distinct file name, without its ending
    student: str  # the id; empty on an unnamed copy, which gets lines for a name and an id
    name: str
    code: str
    problems: tuple[Problem, ...]
    version: str = ""  # the letter of an exam version
