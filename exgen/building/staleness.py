"""What a new manifest means for the files that were written from the one before."""

from dataclasses import fields, is_dataclass, replace
from typing import Literal

from exgen.formulas.tree import Formula
from exgen.model.manifest import Manifest
from exgen.model.stored import flattened

Staleness = Literal["current", "incomplete", "wrong"]

# What `pack` can make, and for where. Each is a group in the build's ledger.
PACKS = {
    "sheets": {target: f"sheets for {target}" for target in ("moodle", "page", "mail")},
    "feedback": {target: f"feedback for {target}" for target in ("moodle", "canvas", "mail")},
}

_ONLY_ON_SHEETS = {"course", "due", "paper", "work_space", "answer_page"}
_ONLY_IN_BANKS = {"attempts", "time_limit", "canvas", "policy", "deadline", "timezone"}


def of_sheets(old: Manifest, new: Manifest) -> Staleness:
    before, after = ({s.code: s.variants for s in m.sheets} for m in (old, new))
    differs = _common(old, _ONLY_IN_BANKS) != _common(new, _ONLY_IN_BANKS)
    if differs or any(after.get(code) != own for code, own in before.items()):
        return "wrong"
    owners = [
        {(sheet.owner._replace(other_ids=()), sheet.current) for sheet in m.sheets}
        for m in (old, new)
    ]
    return "current" if owners[0] == owners[1] else "incomplete"


def of_banks(old: Manifest, new: Manifest) -> Staleness:
    before, after = ({v.code: v for p in m.problems for v in p.pool} for m in (old, new))
    differs = _common(old, _ONLY_ON_SHEETS) != _common(new, _ONLY_ON_SHEETS)
    if differs or any(after.get(code) != variant for code, variant in before.items()):
        return "wrong"
    return "current" if len(before) == len(after) else "incomplete"


def _common(manifest: Manifest, ignored: set[str]) -> tuple[object, ...]:
    """All that the variants share, but for the ignored settings."""
    problems = [
        replace(
            p, request="", named=[], pool=[], mistakes={} if "policy" in ignored else p.mistakes
        )
        for p in manifest.problems
    ]
    settings = manifest.settings.model_dump(exclude=ignored)
    return manifest.seed_check, settings, problems, _content(manifest.exercises)


def _content(value: object) -> object:
    """Definitions compare by identity, and == on formulas makes a condition."""
    if isinstance(value, Formula):
        return flattened(value)
    if is_dataclass(value):
        return [_content(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, dict):
        return _content(list(value.items()))
    return list(map(_content, value)) if isinstance(value, list | tuple) else value
