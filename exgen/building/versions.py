"""Whether the versions of an exam are alike."""

from collections import defaultdict
from collections.abc import Sequence

from exgen.aliases import Warn
from exgen.model.manifest import IssuedSheet


def warn_of_unequal(sheets: Sequence[IssuedSheet], warn: Warn) -> None:
    versions = [sheet for sheet in sheets if sheet.version and sheet.current]
    for number, variants in enumerate(zip(*(s.variants for s in versions), strict=True), start=1):
        key = "exercise" if len({variant.exercise for variant in variants}) > 1 else "case"
        letters = defaultdict(list)
        for sheet, variant in zip(versions, variants, strict=True):
            letters[getattr(variant, key)].append(sheet.version)
        if len(letters) > 1:
            groups = "; ".join(f"{', '.join(own)}: {name}" for name, own in letters.items())
            first = next(iter(letters))
            line = f'cases = ["{first}"]' if key == "case" else f'exercise = "{first}"'
            warn(
                f"Problem {number}: the versions differ in {key} ({groups}), and so may differ in "
                f"difficulty. To make them alike, give the problem just one, as in {line}, and "
                "build with --reissue before you hand any out."
            )
