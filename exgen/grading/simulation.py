"""`simulate`: made-up answers to a build, for trying `grade` before a class does."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path

from exgen.aliases import PathName
from exgen.errors import ExgenError
from exgen.files.output import writing
from exgen.files.spreadsheet import csv_bytes
from exgen.grading import habits
from exgen.grading.marking.marker import Marker, markers
from exgen.grading.marking.problem import Markers
from exgen.model.definition import ChoicePart, NumberPart
from exgen.model.manifest import IssuedSheet, label, read_manifest
from exgen.model.variant import Variant
from exgen.workers import in_order
from graders.choice import as_answered


def simulate(build: PathName) -> Path:
    """Write `simulated-responses.csv` in a build's folder, and return its path."""
    folder = Path(build)
    manifest = read_manifest(folder)
    if not manifest.sheets:
        raise ExgenError(f"{folder}: this build has no sheets to answer.")
    labels = manifest.labels()
    rows = in_order(partial(_row, markers(manifest), labels), manifest.sheets)
    content = csv_bytes(["student", "sheet", *labels], rows)
    with writing(folder, lambda note: None) as output:
        output.add("simulation", [(habits.FILE_NAME, content)])
        return output.commit(outdated=())[0]


def _row(marking: Markers, labels: list[str], sheet: IssuedSheet) -> list[str]:
    answers = {
        label(number, position): answer
        for number, variant in enumerate(sheet.variants, start=1)
        for position, answer in enumerate(
            _answers(marking[number, variant.exercise], sheet, variant)
        )
    }
    student = f"simulated-{sheet.version}" if sheet.version else sheet.owner.id
    return [student, sheet.code + habits.STAMP, *(answers.get(part, "") for part in labels)]


def _answers(marker: Marker, sheet: IssuedSheet, variant: Variant) -> Iterator[str]:
    """Mostly right; an earlier error is carried forward, as a careful student would."""
    typed, erred = dict[str, str](), False
    for position, (part, key) in enumerate(zip(marker.definition.parts, variant.keys, strict=True)):
        answer = habits.planned(sheet, variant, key)
        if erred and answer == key.answer:
            expected = marker.mark(variant, typed)[position].expected
            if expected is not None and isinstance(part, NumberPart):
                answer = part.written(expected)
                if key.options:
                    answer = min(key.options, key=lambda option: abs(Fraction(option) - expected))
            elif expected is not None and isinstance(part, ChoicePart):
                answer = list(part.options)[int(expected)]
        erred |= answer != key.answer
        typed[key.id] = as_answered(answer, key.options)
        yield typed[key.id]
