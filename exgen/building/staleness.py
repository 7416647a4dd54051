"""What a new manifest means for the files that were written from the one before."""

from dataclasses import replace
from typing import Literal

from exgen.model.manifest import Manifest

Staleness = Literal["current", "incomplete", "wrong"]

_ONLY_ON_SHEETS = ("course", "due", "paper", "work_space")
_ONLY_IN_BANKS = ("attempts", "time_limit", "canvas", "policy")


def of_sheets(old: Manifest, new: Manifest) -> Staleness:
    def shown(manifest: Manifest) -> bytes:
        problems = [replace(problem, mistakes={}) for problem in manifest.problems]
        return _common(replace(manifest, problems=problems), new, _ONLY_IN_BANKS)

    before, after = ({s.code: s.variants for s in m.sheets} for m in (old, new))
    if shown(old) != shown(new) or any(after.get(code) != own for code, own in before.items()):
        return "wrong"
    owners = [[(sheet.owner, sheet.current) for sheet in m.sheets] for m in (old, new)]
    return "current" if set(owners[0]) == set(owners[1]) else "incomplete"


def of_banks(old: Manifest, new: Manifest) -> Staleness:
    before, after = ({v.code: v for p in m.problems for v in p.pool} for m in (old, new))
    differs = _common(old, new, _ONLY_ON_SHEETS) != _common(new, new, _ONLY_ON_SHEETS)
    if differs or any(after.get(code) != variant for code, variant in before.items()):
        return "wrong"
    return "current" if len(before) == len(after) else "incomplete"


def _common(manifest: Manifest, new: Manifest, ignored: tuple[str, ...]) -> bytes:
    """All that the variants share, with the ignored settings taken from the new manifest."""
    same = {name: getattr(new.settings, name) for name in ignored}
    return replace(
        manifest,
        settings=manifest.settings.model_copy(update=same),
        students=[],
        problems=[replace(problem, request="", named=[], pool=[]) for problem in manifest.problems],
        sheets=[],
    ).to_bytes()
