"""The other issues in a build's folder: `build --reissue` keeps each withdrawn one's manifest."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from exgen.errors import ExgenError
from exgen.grading.doubts import Doubt, Why
from exgen.model.manifest import FILE_NAME, Manifest, read_manifest

_WITHDRAWN = re.compile(r"manifest-(\d+)\.json")


@dataclass(frozen=True)
class OtherIssue:
    path: Path
    manifest: Manifest = field(compare=False, repr=False)

    @property
    def standing(self) -> str:
        return "current" if self.path.name == FILE_NAME else "withdrawn"

    @property
    def cure(self) -> str:
        name = f'"{self.path}"' if " " in str(self.path) else self.path
        return f"mark it with `exgen grade {name} RESPONSES`"


class OtherIssues:
    """Those beside the manifest at `path`. They are read only if something does not fit."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def all(self) -> list[OtherIssue]:
        """The newest first."""
        folder = self._path.parent
        names = (_WITHDRAWN.fullmatch(path.name) for path in folder.glob("manifest-*.json"))
        kept = sorted(filter(None, names), key=lambda found: int(found[1]), reverse=True)
        paths = [folder / FILE_NAME, *(folder / found[0] for found in kept)]
        try:
            return [
                OtherIssue(p, read_manifest(p)) for p in paths if p != self._path and p.is_file()
            ]
        except ExgenError as error:
            raise ExgenError(
                f"{error} If nobody answered its sheets, move it out of the folder instead."
            ) from None

    def foreign(self, code: str, shown: str) -> Doubt:
        """The doubt about a code that the manifest lacks."""
        if issue := self._by_code.get(code):
            return Why.REISSUED_CODE.of(code=shown, issue=issue)
        return Why.UNKNOWN_CODE.of(code=shown)

    def place(self, code: str) -> str:
        """What to say of a code that the manifest lacks, if another issue has it."""
        if issue := self._by_code.get(code):
            return f"belongs to the {issue.standing} issue; {issue.cure}"
        return ""

    @cached_property
    def _by_code(self) -> dict[str, OtherIssue]:
        codes: dict[str, OtherIssue] = {}
        for issue in reversed(self.all):
            pooled = (variant for problem in issue.manifest.problems for variant in problem.pool)
            codes |= {sheet.code: issue for sheet in issue.manifest.sheets}
            codes |= {variant.code: issue for variant in pooled}
        return codes
