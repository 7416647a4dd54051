"""The key and the responses template, as CSV."""

from collections.abc import Iterator
from typing import assert_never

from exgen.exporters.compose import Composer
from exgen.exporters.document import File, Part, ShownAnswer
from exgen.exporters.wording import marking_guide
from exgen.files.spreadsheet import csv_bytes, points_text
from exgen.model.manifest import Manifest, label
from exgen.model.variant import Key, Variant
from graders.choice import as_answered

_KEY_COLUMNS = "student code part exercise case id givens answer low high points guide"


def files(manifest: Manifest) -> Iterator[File]:
    yield "key.csv", csv_bytes(_KEY_COLUMNS.split(), _key_rows(manifest))
    labels = manifest.labels()
    if any(sheet.kind == "version" for sheet in manifest.sheets):
        owners = [(student.id, "") for student in manifest.students]
    else:
        owners = [(sheet.owner.id, sheet.code) for sheet in manifest.sheets if sheet.current]
    rows = ([*owner, *[""] * len(labels)] for owner in owners)
    yield "responses-template.csv", csv_bytes(["student", "sheet", *labels], rows)


def _guide(part: Part, key: Key, answer: ShownAnswer) -> str:
    match part.kind:
        case "choice" | "ticks":
            return ""
        case "number" if not key.methods:
            return ""  # `low` and `high` say it all
        case "number" | "text":
            return answer.accepted and f"Accepted: {answer.accepted}"
        case "written":
            return "\n".join(marking_guide(answer))
        case _:
            assert_never(part.kind)


def _key_rows(manifest: Manifest) -> Iterator[tuple[str, ...]]:
    parts = {
        (number, exercise): [
            (label(number, position), points_text(points))
            for position, points in enumerate(problem.part_points(exercise).values())
        ]
        for number, problem in enumerate(manifest.problems, start=1)
        for exercise in problem.weights
    }

    composers = Composer(manifest).problems

    def guides(number: int, v: Variant) -> list[str]:
        composer = composers[number - 1][v.exercise]
        if len(composer.definition.worked_parts) == len(v.keys) and not any(
            k.methods for k in v.keys
        ):
            return [""] * len(v.keys)
        problem = composer.problem(v)
        assert problem.solution is not None
        return list(map(_guide, problem.parts, v.keys, problem.solution.answers))

    def rows(student: str, code: str, number: int, v: Variant) -> Iterator[tuple[str, ...]]:
        givens = " ".join(f"{name}={value}" for name, value in v.givens.items())
        own = zip(parts[number, v.exercise], v.keys, guides(number, v), strict=True)
        for (part, points), k, guide in own:
            yield (
                student,
                code,
                part,
                v.exercise,
                v.case,
                k.id,
                givens,
                as_answered(k.answer, k.options),
                k.low,
                k.high,
                points,
                guide,
            )

    for sheet in manifest.sheets:
        for number, variant in enumerate(sheet.variants, start=1):
            yield from rows(sheet.owner.id, sheet.code, number, variant)
    for number, problem in enumerate(manifest.problems, start=1):
        for variant in problem.pool:
            yield from rows("", variant.code, number, variant)
