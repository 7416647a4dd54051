"""`simulate`: made-up answers to a build, for trying `grade` before a class does."""

from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from exgen.aliases import PathName
from exgen.errors import ExgenError
from exgen.files.output import writing
from exgen.files.spreadsheet import csv_bytes
from exgen.formulas.rounding import rounded_text
from exgen.generator import streams
from exgen.grading.marking.marker import Marker, markers
from exgen.grading.review.history import SIMULATED
from exgen.model.definition import ChoicePart, NumberPart
from exgen.model.manifest import IssuedSheet, label, read_manifest
from exgen.model.variant import Key, Variant
from graders.choice import as_answered

_ERRORS = {"mistake": 7, "imprecise": 2, "slip": 2, "blank": 1}
_ABILITIES = {10: 2, 25: 3, 60: 3, 200: 2}  # the weight of a right answer, against those above


def simulate(build: PathName) -> Path:
    """Write `simulated-responses.csv` in a build's folder, and return its path."""
    folder = Path(build)
    manifest = read_manifest(folder)
    if not manifest.sheets:
        raise ExgenError(f"{folder}: this build has no sheets to answer.")
    marking = markers(manifest)
    labels = manifest.labels()

    def row(sheet: IssuedSheet) -> list[str]:
        habits = {"right": streams.pick(_ABILITIES, sheet.code), **_ERRORS}
        answers = {
            label(number, position): answer
            for number, variant in enumerate(sheet.variants, start=1)
            for position, answer in enumerate(
                _answers(marking[number, variant.exercise], variant, habits)
            )
        }
        student = f"simulated-{sheet.version}" if sheet.version else sheet.owner.id
        return [student, sheet.code, *(answers.get(part, "") for part in labels)]

    content = csv_bytes(["student", "sheet", *labels], map(row, manifest.sheets))
    with writing(folder, lambda note: None) as output:
        output.add("simulation", [(SIMULATED, content)])
        return output.commit(outdated=())[0]


def _answers(marker: Marker, variant: Variant, habits: dict[str, int]) -> Iterator[str]:
    """Mostly right; an earlier error is carried forward, as a careful student would."""
    typed, erred = dict[str, str](), False
    for position, (part, key) in enumerate(zip(marker.definition.parts, variant.keys, strict=True)):
        answer = _answer(key, habits, (variant.code, key.id))
        if erred and answer == key.answer:
            expected = marker.mark(variant, typed)[position].expected
            if expected is not None and isinstance(part, NumberPart):
                answer = rounded_text(expected, part.places)
            elif expected is not None and isinstance(part, ChoicePart):
                answer = list(part.options)[int(expected)]
        erred |= answer != key.answer
        typed[key.id] = as_answered(answer, key.options)
        yield typed[key.id]


def _answer(key: Key, habits: dict[str, int], labels: tuple[str, str]) -> str:
    habit = streams.pick(habits, *labels)
    if habit == "mistake" and key.mistakes:
        # Earlier mistakes are likelier, as authors tend to name the common one first.
        odds = {m.answer: len(key.mistakes) - place for place, m in enumerate(key.mistakes)}
        return streams.pick(odds, *labels, "which")
    if habit == "imprecise" and key.imprecise:
        return key.imprecise[0]
    if habit in ("slip", "mistake") and key.options:
        return streams.shuffled(key.options, *labels)[0]
    if habit == "slip":
        return str((Decimal(key.answer) * Decimal("1.1")).quantize(Decimal(key.answer)))
    return "" if habit == "blank" else key.answer
