"""A built QTI package read back, and attempts at it with the marks that exgen gives them."""

import re
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from random import Random
from string import ascii_uppercase
from typing import NamedTuple
from zipfile import ZipFile

import pytest
from lxml import etree

from exgen.exporters.lms.qti21.marking import item_peers
from exgen.exporters.lms.qti21.names import verdict
from exgen.formulas.rounding import rounded_text
from exgen.grading.marking.marker import Marker
from exgen.model.variant import Variant
from exgen.rules.constants import right_value
from graders import Mark
from tests.built_in import FEATURED
from tests.lms.attempts import attempts, reworks
from tests.lms.qti21_engine import QTI, Session

SAMPLES = Path(__file__).with_name("qti21_samples")
OPERATORS = f"[[problem]]\nexercise = '{SAMPLES / 'operators.py'}'\n"
BUILT_IN = {name: f'[[problem]]\nexercise = "{name}"\n' for name in FEATURED}


class Trial(NamedTuple):
    file: Path
    marker: Marker
    variant: Variant
    answers: dict[str, str]
    marks: list[Mark]

    @property
    def responses(self):
        return responses_of(self.marker.definition.parts, self.variant, self.answers)

    @property
    def carried(self):
        return any(mark.outcome == "carried" for mark in self.marks)

    def check(self, outcomes):
        """An engine's outcome variables against exgen's marks, part by part."""
        about = (self.variant.exercise, self.variant.givens, self.answers)
        for part, mark in zip(self.marker.definition.parts, self.marks, strict=True):
            expected = [mark.outcome, *mark.mistakes * (mark.outcome == "mistake")]
            if part.kind == "ticks":  # its feedback is the solution's reason for each claim
                expected = [mark.outcome.replace("mistake", "wrong")]
            assert outcomes[f"{part.id}-outcome"] == verdict(part.id, *expected), about
            assert float(outcomes[f"{part.id}-credit"]) == pytest.approx(float(mark.credit)), about
        points = sum(m.credit * p for m, p in zip(self.marks, self.marker.points, strict=True))
        assert float(outcomes["SCORE"]) == pytest.approx(float(points)), about


class Package:
    def __init__(self, course, problems, top="pool = 1"):
        build = course.build(problems, students=(), top=top, to="qti21")
        self.manifest = build.manifest
        self.folder = build.folder.parent / "unzipped"
        with ZipFile(build.folder / "lms/qti21.zip") as archive:
            self.names = archive.namelist()
            archive.extractall(self.folder)
        self.test = self.read("test.xml")
        references = self.test.iterfind(".//q:assessmentItemRef", QTI)
        self.items = {ref.get("href"): self.read(ref.get("href")) for ref in references}
        self._files = {item.get("title").split()[-1]: name for name, item in self.items.items()}

    def read(self, name):
        return etree.fromstring((self.folder / name).read_bytes())

    def item(self, variant):
        return self.items[self._files[variant.code]]

    def variants(self):
        return [variant for problem in self.manifest.problems for variant in problem.pool]

    def session(self, **answers):
        """An attempt at the first variant."""
        variant = self.variants()[0]
        parts = self.manifest.exercises[variant.exercise].parts
        return Session(self.item(variant), responses_of(parts, variant, answers))

    def trials(self, erratic=40):
        """One departure at a time, then `erratic` students a variant."""
        for problem in self.manifest.problems:
            for variant in problem.pool:
                name, chance = variant.exercise, Random(variant.code)
                seen = replace(
                    problem, peers={name: item_peers(problem.peers.get(name, {}), variant)}
                )
                marker = Marker(self.manifest.exercises[name], seen, self.manifest.settings.policy)
                tried = [attempt.responses for attempt in attempts(marker, variant)]
                tried += (erratic_answers(marker, variant, chance) for _ in range(erratic))
                file = self.folder / self._files[variant.code]
                for answers in map(_as_floats, tried):
                    yield Trial(file, marker, variant, answers, marker.mark(variant, answers))


def _as_floats(answers):
    """An engine does not see the zeros at the end of a number."""
    return {part: re.sub(r"(\.\d*?)0+$", r"\1", text).rstrip(".") for part, text in answers.items()}


def responses_of(parts, variant, answers):
    """As a delivery engine hands them over: floats, `<part>_<option>`, and no blanks."""
    responses = {}
    for part, key in zip(parts, variant.keys, strict=True):
        if (answer := answers.get(part.id)) and part.kind == "number" and key.options:
            place = list(map(float, key.options)).index(float(answer))
            responses[part.id] = f"{part.id}_{ascii_uppercase[place]}"
        elif answer:
            chosen = [f"{part.id}_{option}" for option in answer.split()]
            responses[part.id] = (
                float(answer)
                if part.kind == "number"
                else chosen
                if part.kind == "ticks"
                else chosen[0]
            )
    return responses


def erratic_answers(marker, variant, chance):
    """Several errors at once, each carried on exactly, nearly or not at all."""
    typed, parts = {}, marker.definition.parts
    for part, key in zip(parts, variant.keys, strict=True):
        own = {
            each.id: Fraction(right_value(each, variant)) if mark.value is None else mark.value
            for each, mark in zip(parts, marker.against_key(variant, typed), strict=True)
        }
        results = []
        for uses, compute in reworks(marker.definition, variant, part.id):
            with suppress(ArithmeticError):
                results.append(compute({use: own[use] for use in uses}))
        if part.kind == "number" and not key.options:
            typed[part.id] = _erratic_number(part, key, results, typed, chance)
        else:
            count = chance.randint(0, 3) if part.kind == "ticks" else chance.random() > 0.1
            typed[part.id] = " ".join(chance.sample(key.options, min(count, len(key.options))))
    return typed


def _erratic_number(part, key, results, typed, chance):
    answer = Decimal(key.answer)
    unit = part.unit_for(answer)
    if results and chance.random() < 0.7:
        off = chance.choice([0] * 8 + [1, 1, 2, 2, 3, 4, 10, 11, 30]) * chance.choice([-1, 1])
        result = chance.choice(results) * chance.choice([1] * 10 + [Fraction(1009, 1000)])
        if part.places and chance.random() < 0.15:
            fewer = part.places - chance.randrange(part.places)
            return rounded_text(result, part.places_for(result) - fewer)
        unit = part.unit_for(result)
        return f"{(round(result / Fraction(unit)) + off) * unit:f}"
    bounds = [bound for bound in (part.least, part.most) if bound is not None]
    slips = [(answer * chance.randint(50, 150) / 100).quantize(unit) for _ in range(4)]
    slips += [unit, (answer / 100).quantize(unit), (answer / 90).quantize(unit)]  # about negligible
    guesses = [
        *(f"{x:f}" for x in (*slips, -answer, *(b + n * unit for b in bounds for n in (-5, 0, 5)))),
        *("", "0", "1", key.answer, key.low, key.high, *key.imprecise[:1]),
        *(landing.answer for landing in (*key.mistakes, *key.methods)),
        *[text for text in typed.values() if text[-1:].isdigit() and text[0] in "-0123456789"][-1:],
    ]
    return chance.choice(guesses)
