"""The authoring interface: what an exercise says, asks and is checked against."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from exgen.authoring.figures import Figure, Scale, add_figure, add_icon, add_image
from exgen.authoring.matrices import Matrices
from exgen.authoring.printout import Printouts
from exgen.authoring.sampling import Sampling
from exgen.authoring.slots import check_formats, check_slots, expanded
from exgen.authoring.source_lines import authors_line
from exgen.authoring.special_steps import Choice
from exgen.authoring.words import MOST_LINES, Rubric, short_answers, weighted_lines
from exgen.authoring.working import NAME, Number, intact
from exgen.errors import ExgenError, unknown
from exgen.formulas.batch import decimal_places
from exgen.formulas.exact import evaluate
from exgen.formulas.matrix import Matrix
from exgen.formulas.tree import (
    Condition,
    Formula,
    Operand,
    as_decimal,
    as_formula,
    as_quantity,
    where,
)
from exgen.model.definition import (
    DATA_FILE,
    NONE_OF_THESE,
    SLOT,
    ChoicePart,
    Claim,
    DataSet,
    Definition,
    Departure,
    NumberPart,
    Paragraph,
    Part,
    RubricLine,
    TextPart,
    TicksPart,
    WrittenPart,
)
from graders.words import folded

Oracle = Callable[..., Mapping[str, float | str | Mapping[str, bool]]]
_Values = Sequence[Number]
# A number; a list or a matrix; a tick list's claims, or a sample's columns.
Stated = Number | _Values | Sequence[_Values] | Mapping[str, bool | _Values]

_MOST_PARTS = 26
_MOST_ACROSS = 10
_MOST_FIGURES = 8
_MOST_NUMBERS = 10  # offered as the options of one choice
_LARGEST_POOL = 500


@dataclass(frozen=True)
class Example:
    givens: dict[str, str]
    answers: dict[str, str | Mapping[str, bool]]
    place: str


class Exercise(Matrices, Printouts, Sampling):
    """Givens, working, question and solution, in the order in which one would teach them.

    Texts are Markdown with `$maths$`. In them, `{{name}}` stands for a given, a step or a word of
    the story that is already defined.
    """

    def __init__(
        self, name: str, title: str, *, convention: str = "", working_places: int = 6
    ) -> None:
        if not all(NAME.fullmatch(word) for word in name.split(".")):
            raise ExgenError(f"'{name}' cannot name an exercise. Use words joined by _ and dots.")
        if not 1 <= working_places <= 8:
            raise ExgenError("working_places must be from 1 to 8.")
        if SLOT.search(convention):
            raise ExgenError(
                "the convention is shared between problems, so it cannot show a {{value}}."
            )
        super().__init__(Definition(name, title, inspect.cleandoc(convention), working_places))
        self.name = name
        self.obvious: dict[str, Formula] = {}
        self.story_sets: list[tuple[Formula, list[str]]] = []  # the first that suits is used
        self.examples: list[Example] = []
        self.oracle_function: Oracle | None = None
        # The author's file and line for each.
        self.texts: dict[str, str] = {}
        self.departures: dict[Departure, str] = {}
        self._text(convention)

    def stories(
        self, stories: Mapping[str, Mapping[str, str]], *, when: Formula | None = None
    ) -> None:
        """Cover stories by id, each with the same words. One is drawn with each variant.

        A later call gives stories that replace these `when` the numbers would not suit them.
        """
        earlier = self.definition.stories
        if bool(earlier) == (when is None) or earlier.keys() & stories:
            raise ExgenError("give the usual stories in one call, and any others with when=.")
        if len({frozenset(words) for words in (*earlier.values(), *stories.values())}) != 1:
            raise ExgenError("every story must supply the same words.")
        for word in () if earlier else next(iter(stories.values())):
            self._declare(word)
        for words in stories.values():
            for text in words.values():
                check_formats(intact(text))
        earlier |= {name: dict(words) for name, words in stories.items()}
        self.story_sets.insert(0, (self._when(True if when is None else when), list(stories)))

    def data(self, rows: Operand, *, ddof: int, r: str = "", python: str = "") -> None:
        """Allow `data = true`: a CSV file of the variables that `correlations` names.

        Each is centred, with the sum of squares `rows - ddof`. The solution shows the code in `r`
        and `python`, where `{{data_file}}` is the file's name.
        """
        if not self.definition.variables:
            raise ExgenError('name the variables first: ex.correlations(..., of=["x1", "y"]).')
        code = {name: self._text(c, DATA_FILE) for name, c in (("R", r), ("Python", python)) if c}
        self.places[DATA_FILE] = authors_line()
        self.definition.data = DataSet(self._checked(rows), ddof, code)

    def question(self, text: str, *, when: Condition = True) -> None:
        """Add to the statement of the problem."""
        self.definition.statement.append(Paragraph(self._text(text), (), self._when(when)))

    def table(self, lists: Mapping[str, Sequence[Formula]], *, index: str = "$i$") -> None:
        """Add a table of lists of givens to the statement, each under its heading."""
        sizes = {len(values) for values in lists.values()}
        if len(sizes) != 1 or any(
            as_formula(v).op != "name" for values in lists.values() for v in values
        ):
            raise ExgenError("a table shows lists of givens or steps, all of the same length.")
        size = sizes.pop()
        lines = [[index, *map(str, range(1, size + 1))]]
        lines += [[head, *(_slot(v.value) for v in values)] for head, values in lists.items()]
        if size > _MOST_ACROSS:
            lines = list(map(list, zip(*lines, strict=True)))
        lines.insert(1, ["---", *["--:"] * (len(lines[0]) - 1)])
        self.question("\n".join(f"| {' | '.join(line)} |" for line in lines))

    def number(
        self,
        step: Formula,
        prompt: str,
        *,
        places: int | None = None,
        figures: int | None = None,
        options: int | None = None,
        least: Number | None = None,
        most: Number | None = None,
        obvious: Condition = False,
    ) -> None:
        """Ask for a step, to decimal `places` or to significant `figures`.

        With `options`, it is a single choice between so many numbers, its mistakes among them.
        An answer outside `least` and `most` is never carried forward.
        A variant whose answer is 0 or one of its givens is redrawn, except where `obvious` holds.
        """
        name = self._step_name(step)
        if (places is None) == (figures is None):
            raise ExgenError("give either places= or figures=, such as places=2 or figures=3.")
        if figures is None:
            places = _whole("places", places, 0, self.definition.working_places)
        else:
            places = _whole("figures", figures, 2, _MOST_FIGURES) - 1
        choices = 0 if options is None else _whole("options", options, 2, _MOST_NUMBERS)
        if name not in self.definition.symbols:
            raise ExgenError(f"the step '{name}' needs a symbol to label its answer box.")
        if (own := self.definition.steps[name]).op == "printed":  # the student does this rounding
            self.definition.steps[name] = Formula("rounded", *own.args)
            self._read_tables()
        low, high = (None if bound is None else as_decimal(bound) for bound in (least, most))
        self._ask(NumberPart(name, self._text(prompt), places, low, high, figures or 0, choices))
        self.obvious[name] = self._when(obvious)

    def choice(
        self,
        name: str,
        prompt: str,
        *,
        show: int | None = None,
        shuffle: bool = True,
        obvious: Condition = False,
        **options: tuple[str, Condition] | tuple[str, Condition, str],
    ) -> Choice:
        """Ask for one option, each given as its text, when it is right, and perhaps a reason.

        With `show`, the options are a pool: a variant shows so many, of which one is right.
        `check` objects to an option that is nearly always right, except where `obvious` holds.
        """
        if not all(isinstance(o, tuple) and len(o) in (2, 3) for o in options.values()):
            raise ExgenError('write each option as name=("Its text.", condition).')
        if not all(isinstance(reason, str) for o in options.values() for reason in o[2:]):
            raise ExgenError('write a reason as name=("Its text.", condition, "The reason.").')
        most = _MOST_PARTS if show is None else _LARGEST_POOL
        if not 2 <= len(options) <= most:
            raise ExgenError(f"a choice needs from 2 to {most} options.")
        count = 0 if show is None else _whole("show", show, 2, min(len(options), _MOST_PARTS))
        choice = Choice(name, options, sampled=bool(count))
        conditions = {option: self._when(o[1]) for option, o in options.items()}
        self.step(name, "", choice.rule(**conditions))
        right = reduce(Formula.__add__, (where(each, 1, 0) for each in conditions.values()))
        if count:
            self._check_pool(name, right, len(options) - count + 1)
        else:
            self.require(f"exactly one option of {name} is right (there is no tie)", right == 1)
        texts = {option: self._text(o[0]) for option, o in options.items()}
        reasons = {option: self._text(why) for option, o in options.items() for why in o[2:]}
        pool = conditions if count else {}
        self._ask(ChoicePart(name, self._text(prompt), texts, shuffle, reasons, count, pool))
        # A pool of facts has the same right options whatever the numbers.
        self.obvious[name] = self._when(True if count and not right.names() else obvious)
        return choice

    def ticks(
        self, name: str, prompt: str, *, count: int = 6, true: int | tuple[int, int] | None = None
    ) -> None:
        """Ask which of `count` claims are true. The calls to `claim` that follow fill its pool.

        `true` is how many are, or the fewest and the most. With 0 comes "None of these".
        """
        if not 2 <= count <= _MOST_PARTS:
            raise ExgenError(f"a tick list shows from 2 to {_MOST_PARTS} claims.")
        span, claims = None if true is None else _span(true, count), {}
        if span and not span[0]:
            _whole("with “None of these”, count", count, 2, _MOST_PARTS - 1)
            never, reason = self._when(False), "It is true only when all the others are false."
            claims[NONE_OF_THESE] = Claim("None of these", reason, never, never, NONE_OF_THESE, "")
        self._declare(name)
        self._ask(TicksPart(name, self._text(prompt), count, claims, span))

    def claim(
        self,
        name: str,
        text: str,
        reason: str = "",
        *,
        true: Condition,
        when: Condition = True,
        topic: str = "",
        mistake: str = "",
    ) -> None:
        """Add to the tick list's pool. A list shows at most one claim of a topic.

        `mistake` names the misconception of a student who misjudges the claim.
        """
        part = self.definition.parts[-1] if self.definition.parts else None
        if not isinstance(part, TicksPart):
            raise ExgenError("call ex.ticks() before its claims.")
        if name == NONE_OF_THESE:
            raise ExgenError("leave this claim out: ex.ticks(..., true=(0, 2)) adds and keys it.")
        self._declare(name)
        part.claims[name] = Claim(
            self._text(text),
            self._text(reason),
            self._when(true),
            self._when(when),
            topic or name,
            mistake,
        )

    def text(
        self, name: str, prompt: str, *, accept: Sequence[str], reject: Sequence[str] = ()
    ) -> None:
        """Ask for a word or a phrase. The answers are plain text, and may hold a story's words.

        One that is close to an accepted answer goes to review, unless it is in `reject`.
        """
        accepted, rejected = short_answers("accept", accept, 1), short_answers("reject", reject, 0)
        words = next(iter(self.definition.stories.values()), ())
        for text in (*accepted, *rejected):
            if any(slot not in words for slot in SLOT.findall(intact(text))):
                raise ExgenError(
                    f"'{text}' can show only a word of the story. "
                    "For an answer that depends on the numbers, use ex.number() or ex.choice()."
                )
        if both := [text for text in rejected if folded(text) in map(folded, accepted)]:
            raise ExgenError(f"'{both[0]}' is in accept= too, but for case or spacing. Remove one.")
        self._declare(name)
        self._ask(TextPart(name, self._text(prompt), accepted, rejected))

    def written(
        self, name: str, prompt: str, *, rubric: Rubric | None, answer: str = "", lines: int = 6
    ) -> None:
        """Ask for prose, which a person marks. `answer` is a model, and `lines` the room for it.

        The rubric's lines share the points equally, unless they are pairs of text and weight.
        """
        if type(lines) is not int or not 1 <= lines <= MOST_LINES:
            raise ExgenError(f"lines must be a whole number from 1 to {MOST_LINES}.")
        weighted = () if rubric is None else weighted_lines(rubric)
        own = tuple(RubricLine(self._text(text), weight) for text, weight in weighted)
        self._declare(name)
        self._ask(WrittenPart(name, self._text(prompt), own, self._text(answer), lines))

    def explain(self, text: str, *steps: Formula | Matrix, when: Condition = True) -> None:
        """Add to the solution: the text, then each step in symbols, in numbers, and its result."""
        for words, worked in self._passages(intact(text), steps):
            names = tuple(map(self._step_name, worked))
            if bare := [name for name in names if name not in self.definition.symbols]:
                raise ExgenError(f"the step '{bare[0]}' needs a symbol to be shown.")
            self.definition.solution.append(Paragraph(self._text(words), names, self._when(when)))

    def figure(
        self,
        description: str,
        *,
        x: Scale,
        y: Scale,
        when: Condition = True,
        in_question: bool = False,
    ) -> Figure:
        """Add a figure to the solution, or at this point of the question, with its caption.

        An axis is its title, low end and high end, or only its title, to fit what is drawn.
        """
        return add_figure(self, description, x, y, when, in_question)

    def image(
        self,
        file: str | Path,
        alt: str,
        *,
        caption: str = "",
        width: float | None = None,
        story: str = "",
        when: Condition = True,
        in_question: bool = False,
    ) -> None:
        """Like `figure`, for a PNG, JPEG or SVG beside the exercise. `width` is in centimetres."""
        add_image(self, file, alt, caption, width, story, when, in_question)

    def icon(self, name: str, file: str | Path, alt: str, *, width: float = 1) -> None:
        """A small image that `{{name}}` shows in any text, such as an option or a table's cell."""
        add_icon(self, name, file, alt, width)

    def mistake(
        self,
        name: str,
        steps: Formula | Sequence[Formula] | Matrix,
        formulas: Operand | Sequence[Operand] | Matrix,
        feedback: str,
        *,
        when: Condition = True,
        slip: bool = False,
    ) -> None:
        """What a student gets by using other formulas for one or more steps, and what to say.

        A `slip` leaves the method whole, and costs once however many parts of a problem repeat it.
        """
        if any(other.id == name and other.slip != slip for other in self.definition.mistakes):
            raise ExgenError(f"'{name}' must be a slip everywhere or nowhere.")
        mistake = self._departure(name, steps, formulas, feedback, when, slip=slip)
        self.definition.mistakes.append(mistake)

    def method(
        self,
        name: str,
        steps: Formula | Sequence[Formula] | Matrix,
        formulas: Operand | Sequence[Operand] | Matrix,
        description: str,
        *,
        when: Condition = True,
    ) -> None:
        """Another accepted method, such as a continuity correction, with windows of its own."""
        self.definition.methods.append(self._departure(name, steps, formulas, description, when))

    def example(self, **values: Stated) -> None:
        """A worked example from a trusted source: every given, and the answers that it prints.

        A tick list's answer maps claims to True or False.
        """
        stated = self._with_stated_data(self.itemized(values))
        parts = {part.id: part for part in self.definition.parts}
        for name in stated:
            if name not in self.grids and name not in parts:
                raise ExgenError(unknown("given or part", name, [*self.grids, *parts]))
        if missing := [name for name in self.grids if name not in stated]:
            raise ExgenError(f"the example must also give {', '.join(missing)}.")
        givens = {name: f"{as_decimal(stated[name]):f}" for name in self.grids}
        answers = {name: _answer(parts[name], stated[name]) for name in parts if name in stated}
        self.examples.append(Example(givens, answers, authors_line()))

    def oracle(self, function: Oracle) -> Oracle:
        """Decorate an independent solution, from the givens by name to answers by part."""
        self.oracle_function = function
        self.places["the oracle"] = authors_line()
        return function

    def _check_pool(self, name: str, right: Formula, most: int) -> None:
        """`right` is how many of its options are right. Beyond `most`, too few are wrong."""
        asked = {part.id for part in self.definition.parts}
        if used := sorted(asked.intersection(self.definition.reached(right))):
            raise ExgenError(
                f"'{name}' rests on the answer to '{used[0]}', and the option to which a student's "
                "own answer leads might not be shown. Leave out show=."
            )
        fixed = None if right.names() else evaluate(right, {}, {})
        if fixed == 0:
            raise ExgenError(f"no option of '{name}' is right. Give one the condition True.")
        if fixed and fixed > most:
            raise ExgenError(f"'{name}' cannot be filled: lower show=, or mark more as wrong.")
        if fixed is None:
            self.require(f"an option of {name} is right", right >= 1)
            self.require(f"enough options of {name} are wrong to fill its show=", right <= most)

    def _ask(self, part: Part) -> None:
        if any(part.id == other.id for other in self.definition.parts):
            raise ExgenError(f"'{part.id}' is already asked for.")
        if len(self.definition.parts) == _MOST_PARTS:
            raise ExgenError(f"an exercise has at most {_MOST_PARTS} parts.")
        self.definition.parts.append(part)

    def _departure(
        self,
        name: str,
        steps: Formula | Sequence[Formula] | Matrix,
        formulas: Operand | Sequence[Operand] | Matrix,
        text: str,
        when: Condition,
        *,
        slip: bool = False,
    ) -> Departure:
        if isinstance(steps, Matrix) or isinstance(formulas, Matrix):
            steps, formulas = self._entries(steps, formulas)
        targets = steps if isinstance(steps, Sequence) else [steps]
        others = formulas if isinstance(formulas, Sequence) else [formulas]
        if not NAME.fullmatch(name) or len(targets) != len(others):
            raise ExgenError("give a one-word name, and one formula for each step.")
        replacements = {}
        for step, formula in zip(map(self._step_name, targets), others, strict=True):
            # The step's own name stands for its right value, as in t -> -t.
            right = self.definition.steps[step]
            replacements[step] = as_quantity(self._checked(formula)).substituted(step, right)
        order = list(self.definition.steps).index
        for step, formula in replacements.items():
            for other in self.definition.reached(formula):
                if other in replacements and order(other) >= order(step):
                    raise ExgenError(f"what replaces '{step}' must not rest on '{other}'.")
        departure = Departure(name, replacements, self._text(text), self._when(when), slip)
        self.departures[departure] = authors_line()
        return departure

    def _text(self, text: str, *also: str) -> str:
        text = inspect.cleandoc(intact(text))
        text = expanded(text, self.lists, self.matrices)
        words = next(iter(self.definition.stories.values()), ())
        check_slots(text, self.definition, [*words, *also])
        self.texts.setdefault(text, authors_line())
        return text


def _whole(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= most:
        raise ExgenError(f"{name} must be from {least} to {most}.")
    return value


def _span(true: int | Sequence[int], count: int) -> tuple[int, int]:
    ends = true if isinstance(true, tuple | list) else (true, true)
    if len(ends) != 2:
        raise ExgenError("write true=2, or the fewest and the most, as in true=(1, 4).")
    fewest, most = sorted(_whole("true", end, 0, count) for end in ends)
    return fewest, most


def _slot(name: str) -> str:
    return "{{" + name + "}}"


def _answer(part: Part, stated: Any) -> str | Mapping[str, bool]:
    if isinstance(stated, Mapping):
        return stated
    if not isinstance(part, NumberPart):
        return str(stated)
    number = as_decimal(stated)
    # Python drops the zeros of 0.60, so only a string can say that a source printed fewer places.
    least = 0 if isinstance(stated, str) else part.places_for(number)
    places = max(decimal_places(number), least)
    return f"{number:.{places}f}"
