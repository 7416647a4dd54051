"""Telling simulated answers from real ones by their content, so that the two never mix."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import PurePath

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.spreadsheet import read_points
from exgen.grading import habits
from exgen.grading.submissions.submission import Submission
from exgen.model.manifest import IssuedSheet, Manifest, label
from exgen.model.students import loosely
from exgen.model.variant import Key
from exgen.phrases import some
from graders.choice import as_answered

_BY_CHANCE = math.log(1e-5)


def sift(
    submissions: Sequence[Submission], manifest: Manifest, warn: Warn, mark_anyway: bool = False
) -> tuple[list[Submission], bool]:
    """Those to mark, and whether they are all simulated; otherwise none is.

    A simulated file beside real ones is left out. One that holds both kinds is refused.
    """
    files: dict[str, list[Submission]] = {}
    for row in submissions:
        if any(row.answers.values()):
            files.setdefault(row.source, []).append(row)
    sheets = {loosely(sheet.owner.id): sheet for sheet in manifest.sheets}
    sheets |= {sheet.code: sheet for sheet in manifest.sheets}
    made_up = []
    for source, rows in files.items():
        simulated = _simulated(rows, sheets, PurePath(source).name == habits.FILE_NAME)
        if len(simulated) == len(rows):
            made_up.append(source)
        elif simulated:
            places = some([row.place.removeprefix(f"{source}, ") for row in simulated], 40)
            found = f"{source}: among real answers are rows as `exgen simulate` makes them up"
            stamped = any(row.sheet.endswith(habits.STAMP) for row in simulated)
            if stamped or not mark_anyway:
                cure = f"delete{habits.STAMP} from their sheet codes"
                raise ExgenError(
                    f"{found}: {places}. Remove them. If they are real after all, "
                    f"{cure if stamped else 'give --mark-anyway'}."
                )
            warn(f"{found}: {places}. They are marked as real.")
    if not made_up:
        return list(submissions), False
    if len(made_up) < len(files):
        warn(f"Left out, as its answers are simulated: {some(made_up)}.")
        return [row for row in submissions if row.source not in made_up], False
    warn("These answers are simulated, so every mark is made up. Pass none of them on.")
    return [replace(r, sheet=r.sheet.removesuffix(habits.STAMP)) for r in submissions], True


def _simulated(
    rows: Sequence[Submission], sheets: dict[str, IssuedSheet], named: bool
) -> list[Submission]:
    """Rows that are stamped; and those that are as planned, if chance cannot explain them."""
    stamped, alike, chances = [], [], {}
    for row in rows:
        if row.sheet.endswith(habits.STAMP) and not row.uploader:
            stamped.append(row)
        elif not (row.state or row.uploader):
            sheet = sheets.get(row.sheet.upper()) or sheets.get(loosely(row.who.id))
            if sheet and (chance := _log_chance(row, sheet)) is not None:
                alike.append(row)
                chances[sheet.code] = chance  # once a sheet, as a version is shared
    # The k least likely rows together, allowing for the ways to choose k rows from the file.
    together = accumulate(sorted(chances.values()))
    choices = accumulate(math.log((len(rows) - k) / (k + 1)) for k in range(len(chances)))
    telling = any(total + ways < _BY_CHANCE for total, ways in zip(together, choices, strict=True))
    whole = named and len(stamped) + len(alike) == len(rows)
    return stamped + alike * (telling or whole)


def _log_chance(row: Submission, sheet: IssuedSheet) -> float | None:
    """Of a real student giving these answers; None if they are not those planned for the sheet."""
    found = 0.0
    for number, variant in enumerate(sheet.variants, start=1):
        erred = False
        for position, key in enumerate(variant.keys):
            plan = habits.planned(sheet, variant, key)
            typed, wrong = row.answers.get(label(number, position)), plan != key.answer
            # What is carried from an error depends on the marking rules, so it is not compared.
            if typed is not None and (wrong or not erred):
                if not _same(typed, plan, key):
                    return None
                found += math.log(habits.chance(key, plan)) if wrong else 0
            erred |= wrong
    return found


def _same(typed: str, plan: str, key: Key) -> bool:
    """A spreadsheet drops zeros and changes the decimal mark."""
    if typed == plan or not plan:
        return typed == plan
    if key.options:
        return typed == as_answered(plan, key.options)
    return (value := read_points(typed)) is not None and value == read_points(plan)
