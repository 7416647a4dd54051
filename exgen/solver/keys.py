"""Finished variants for a batch of givens: their printed steps, keys and figures."""

from collections.abc import Iterator, Sequence
from typing import Any, assert_never

import numpy as np

from exgen.authoring.exercise import Exercise
from exgen.formulas.batch import Batch, Floats
from exgen.formulas.intervals import agree, hull
from exgen.formulas.rounding import round_half_away
from exgen.model.definition import (
    NONE_OF_THESE,
    ChoicePart,
    NumberPart,
    Part,
    TextPart,
    TicksPart,
    WrittenPart,
)
from exgen.model.variant import Draw, Key, Landing, Variant
from exgen.samples.unseen import seen_givens
from exgen.solver.formatted import Formatted, slots_in
from exgen.solver.windows import Result, Windows, batch_of, written


class Solver:
    def __init__(self, windows: Windows) -> None:
        self._windows = windows
        self._exercise = windows.exercise
        self._definition = windows.definition
        self._batch = windows.batch

    def variants(self, draws: Sequence[Draw]) -> list[Variant]:
        """Finish the draws, which are those of the batch, in its order."""
        definition, size = self._definition, len(draws)
        steps = [name for name in definition.steps if name in definition.symbols]
        values, rounded = [], []
        for name in steps:
            texts, ends = self._windows.printed(name)
            values.append(texts)
            rounded.append(np.where(ends, "", f"{name} ").tolist())
        for slot in slots_in(definition, self._exercise.texts):
            if ":" in slot:
                steps.append(slot)
                values.append(Formatted.of(self._batch, slot).texts())
        branches = [
            np.where(self._batch.holds(condition), "1", "0").tolist()
            for condition in definition.branches.values()
        ]
        keys = [self._keys(part, draws) for part in definition.parts]
        return [
            Variant(
                definition.name,
                case,
                draw.code,
                draw.story,
                draw.givens,
                dict(zip(steps, own_values, strict=True)),
                "".join(own_rounded).rstrip(),
                "".join(own_branches),
                own_keys,
                drawn,
            )
            for draw, case, drawn, own_values, own_rounded, own_branches, own_keys in zip(
                draws,
                self._cases(),
                self._drawn(),
                *(_rows(columns, size) for columns in (values, rounded, branches, keys)),
                strict=True,
            )
        ]

    def _cases(self) -> list[str]:
        names = np.full(self._batch.size, "", dtype=object)
        for name in reversed(self._exercise.case_list):
            names[self._batch.holds(self._exercise.in_case(name))] = name
        return list(names)

    def _drawn(self) -> list[str]:
        plots = self._definition.figures
        columns = [(self._batch.values(f) + 0.0).tolist() for p in plots for f in p.formulas()]
        pattern = " ".join(["%.8g"] * len(columns))
        return [pattern % row for row in _rows(columns, self._batch.size)]

    def _keys(self, part: Part, draws: Sequence[Draw]) -> list[Key]:
        match part:
            case NumberPart():
                keys = self._number_keys(part)
                return list(map(_offered, keys, draws)) if part.choices else keys
            case ChoicePart():
                return self._choice_keys(part, draws)
            case TicksPart():
                return self._tick_keys(part, draws)
            case TextPart():
                told = self._definition.told
                return [Key(part.id, told(part.accept[0], draw.story)) for draw in draws]
            case WrittenPart():
                return [Key(part.id, "") for _ in draws]
            case _:
                assert_never(part)

    def _number_keys(self, part: NumberPart) -> list[Key]:
        key, size = self._windows.result(part), self._batch.size
        mistakes = [
            result
            for mistake in self._definition.own_mistakes(part.id)
            for result in self._windows.mistaken(part, mistake)
        ]
        distinct = [
            m.where(~self._windows.is_accepted(part, m.window)).landings() for m in mistakes
        ]
        methods = [method.landings() for method in self._windows.methods(part)]
        detours = [
            np.where(agree(key.value, self._batch.values(route)), 0, position).tolist()
            for position, route in enumerate(self._definition.routes.get(part.id, ()), start=1)
        ]
        return [
            Key(part.id, *landing[1:], own_mistakes, own_methods, imprecise, (), own_detours)
            for landing, own_mistakes, own_methods, imprecise, own_detours in zip(
                filter(None, key.landings()),
                _present(distinct, size),
                _present(methods, size),
                _present(list(self._imprecise(part, mistakes)), size),
                _present(detours, size),
                strict=True,
            )
        ]

    def _imprecise(self, part: NumberPart, mistakes: list[Result]) -> Iterator[list[str]]:
        """The key at fewer places, where only the right work would round to it."""
        key = self._windows.result(part)
        rivals = seen_givens(self._definition, self._batch)
        rivals += [np.where(mistake.applies, mistake.value, np.nan) for mistake in mistakes]
        seen: list[Floats] = []
        for fewer in range(1, part.places + 1):
            places = key.places - fewer
            once = _round(key.value, places)
            # Rounding the rounded key again can end one unit higher; students do both.
            for units in (once, _round(key.answer / 10.0**key.places, places)):
                fine = units * 10**fewer
                fair = (np.abs(units) >= 10) & ~self._windows.is_accepted(part, hull(fine))
                for rival in rivals:
                    fair &= _round(rival, places) != units
                for earlier in seen:
                    fair &= earlier != fine
                seen.append(np.where(fair, fine, np.nan))
                if fair.any():
                    texts = written(units, places, part.figures and part.figures - fewer)
                    yield np.where(fair, texts, "").tolist()

    def _choice_keys(self, part: ChoicePart, draws: Sequence[Draw]) -> list[Key]:
        def chosen(batch: Batch) -> list[str]:
            positions = np.nan_to_num(batch.values(batch.steps[part.id]), nan=-1).astype(int)
            return list(np.array([*part.options, ""], dtype=object)[positions])

        answers, shown = chosen(self._batch), [draw.options[part.id] for draw in draws]
        for option, right in part.right.items():
            for row in np.flatnonzero(self._batch.holds(right)).tolist():
                answers[row] = option if option in shown[row] else answers[row]
        mistakes = [
            [
                Landing(mistake.id, option, "", "")
                if applies and option != key and option in offered
                else None
                for key, offered, option, applies in zip(
                    answers,
                    shown,
                    chosen(self._windows.worlds[mistake].batch),
                    self._batch.holds(mistake.when).tolist(),
                    strict=True,
                )
            ]
            for mistake in self._definition.own_mistakes(part.id)
        ]
        return [
            Key(part.id, answer, mistakes=own, options=draw.options[part.id])
            for draw, answer, own in zip(
                draws, answers, _present(mistakes, len(draws)), strict=True
            )
        ]

    def _tick_keys(self, part: TicksPart, draws: Sequence[Draw]) -> list[Key]:
        true = {name: self._batch.holds(claim.true) for name, claim in part.claims.items()}
        shown = [draw.options[part.id] for draw in draws]
        answers = (" ".join(n for n in claims if true[n][row]) for row, claims in enumerate(shown))
        return [
            Key(part.id, answer or NONE_OF_THESE * (NONE_OF_THESE in claims), options=claims)
            for answer, claims in zip(answers, shown, strict=True)
        ]


def _offered(key: Key, draw: Draw) -> Key:
    """A number's key, where it is asked as a single choice."""
    key.options, key.imprecise = draw.options[key.id], ()
    key.mistakes = tuple(mistake for mistake in key.mistakes if mistake.answer in key.options)
    return key


def solve(exercise: Exercise, draws: Sequence[Draw]) -> list[Variant]:
    batch = batch_of(exercise, [draw.givens for draw in draws])
    return Solver(Windows(exercise, batch)).variants(draws)


def _round(values: Floats, places: Floats | int) -> Floats:
    """In units of the last place. A tie that floats leave a little short is still a tie."""
    nudged: Floats = values * 10.0**places + np.copysign(1e-9, values)
    return round_half_away(nudged)


def _rows(columns: Sequence[Sequence[Any]], size: int) -> list[tuple[Any, ...]]:
    return list(zip(*columns, strict=True)) if columns else [()] * size


def _present(columns: Sequence[Sequence[Any]], size: int) -> list[tuple[Any, ...]]:
    return [tuple(filter(None, row)) for row in _rows(columns, size)]
