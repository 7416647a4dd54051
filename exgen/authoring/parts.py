"""What an exercise asks: a call for each kind of part."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import reduce

from exgen.authoring.special_steps import Choice
from exgen.authoring.wording import Wording
from exgen.authoring.working import Number, intact
from exgen.errors import ExgenError
from exgen.formulas.exact import evaluate
from exgen.formulas.tree import Condition, Formula, as_decimal, where
from exgen.model.definition import (
    NONE_OF_THESE,
    SLOT,
    ChoicePart,
    Claim,
    Definition,
    NumberPart,
    Part,
    RubricLine,
    TextPart,
    TicksPart,
    WrittenPart,
)
from graders.words import folded

Rubric = Sequence[str | Sequence[object]] | Mapping[str, object]

_MOST_LINES = 40  # of room on paper
_MOST_IN_RUBRIC = 26
_LONGEST_ANSWER = 200
_MOST_PARTS = 26
_MOST_FIGURES = 8
_MOST_NUMBERS = 10  # offered as the options of one choice
_LARGEST_POOL = 500


class Parts(Wording):
    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        self.obvious: dict[str, Formula] = {}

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
        accepted, rejected = (
            _short_answers("accept", accept, 1),
            _short_answers("reject", reject, 0),
        )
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
        if type(lines) is not int or not 1 <= lines <= _MOST_LINES:
            raise ExgenError(f"lines must be a whole number from 1 to {_MOST_LINES}.")
        weighted = () if rubric is None else weighted_lines(rubric)
        own = tuple(RubricLine(self._text(text), weight) for text, weight in weighted)
        self._declare(name)
        self._ask(WrittenPart(name, self._text(prompt), own, self._text(answer), lines))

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


def weighted_lines(rubric: Rubric) -> list[tuple[str, Decimal]]:
    if not (isinstance(rubric, list | tuple | Mapping) and 1 <= len(rubric) <= _MOST_IN_RUBRIC):
        raise ExgenError(
            f'give the rubric as a list of 1 to {_MOST_IN_RUBRIC} lines: ["Names the bound."].'
        )
    lines = []
    for line in rubric.items() if isinstance(rubric, Mapping) else rubric:
        match (line, 1) if isinstance(line, str) else line:
            case (str(text), int() | float() | Decimal() as weight) if (
                text.strip() and weight is not True and 0 < float(weight) <= 1000
            ):
                lines.append((text, Decimal(str(weight))))
            case _:
                raise ExgenError(
                    f"line {len(lines) + 1} of the rubric must be a text, or a text with a weight "
                    'above 0 and up to 1000: ["Names the bound.", 2].'
                )
    return lines


def _short_answers(keyword: str, answers: Sequence[str], fewest: int) -> tuple[str, ...]:
    listed = [answers] if isinstance(answers, str) else answers
    if not (
        isinstance(listed, list | tuple)
        and len(listed) >= fewest
        and all(
            isinstance(text, str) and 0 < len(text.strip()) <= _LONGEST_ANSWER for text in listed
        )
    ):
        raise ExgenError(
            f'{keyword}= takes a list of texts, such as ["ridge"], each of 1 to {_LONGEST_ANSWER} '
            "characters. Ask for a number with ex.number(), and for prose with ex.written()."
        )
    for text in listed:
        if text.count("$") > 1 or "\\" in text:
            raise ExgenError(f"{keyword}= takes what a student would type, so no TeX: {text}")
    return tuple(dict.fromkeys(" ".join(text.split()) for text in listed))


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
