"""The manifest of release 0.1.0, upgraded as plain JSON with no help from the live classes.

Format 1 leaves out each field that has its default, and does not say what `branches` and `drawn`
stand for. Those defaults and orders are frozen here. A field that is added to the manifest gets
an entry in its table: the value that keeps an old build's meaning.
"""

from collections.abc import Iterable, Iterator
from typing import Any

Json = Any

_MANIFEST: Json = {"identity": "", "source": "", "formerly": [], "files": {}}
_SETTINGS: Json = {
    "course": "",
    "deadline": None,
    "timezone": "",
    "due": "",
    "instructions": "",
    "language": "en",
    "paper": "a4",
    "work_space": 0,
    "answer_page": False,
    "figures": True,
    "attempts": 1,
    "time_limit": None,
    "canvas": "blanks",
}
_POLICY: Json = {
    "carried": "1",
    "imprecise": "0.5",
    "mistakes": {},
    "decimal_mark": None,
    "late": None,
}
_PROBLEM: Json = {"data": False, "named": [], "peers": {}, "title": ""}
_SHEET: Json = {}
_STUDENT: Json = ["", "", "", "", []]  # id, name, email, alias, other_ids
_VARIANT: Json = {"drawn": ""}
_KEY: Json = {
    "low": "",
    "high": "",
    "mistakes": [],
    "methods": [],
    "imprecise": [],
    "options": [],
    "detours": [],
}
_DEFINITION: Json = {
    "givens": [],
    "symbols": {},
    "steps": {},
    "routes": {},
    "stories": {},
    "statement": [],
    "parts": [],
    "solution": [],
    "mistakes": [],
    "methods": [],
    "figures": [],
    "images": {},
    "icons": {},
    "variables": {},
    "data": None,
    "samples": {},
}
_NUMBER: Json = {"figures": 0, "choices": 0, "kind": "number"}
_CHOICE: Json = {"reasons": {}, "count": 0, "right": {}, "kind": "choice"}
_TICKS: Json = {"true": None, "kind": "ticks"}
_CLAIM: Json = {}
_PARAGRAPH: Json = {}
_DEPARTURE: Json = {"slip": False}
_DATA: Json = {}
_PLOT: Json = {
    "marks": [],
    "remarks": [],
    "series": [],
    "readings": [],
    "after": None,
    "story": "",
    "image": "",
}
_AXIS: Json = {"fitted": False}
_REMARK: Json = {"unseen": False}
_MARK: Json = {"places": 0}


def manifest(old: Json) -> Json:
    policy = _POLICY | old["settings"].get("policy", {})
    return (_MANIFEST | old) | {
        "settings": _SETTINGS | old["settings"] | {"policy": policy},
        "students": list(map(_student, old["students"])),
        "exercises": {name: _definition(own) for name, own in old["exercises"].items()},
        "problems": [_PROBLEM | p | {"pool": _variants(p["pool"])} for p in old["problems"]],
        "sheets": list(map(sheet, old["sheets"])),
    }


def sheet(old: Json) -> Json:
    return _SHEET | old | {"owner": _student(old["owner"]), "variants": _variants(old["variants"])}


def _student(old: Json) -> Json:
    return old + _STUDENT[len(old) :]


def _variants(old: Json) -> Json:
    return [_VARIANT | own | {"keys": [_KEY | key for key in own["keys"]]} for own in old]


def _definition(old: Json) -> Json:
    old = _DEFINITION | old
    new = _flat(old, "steps", "routes", "variables")
    for name in ("statement", "solution"):
        new[name] = [_flat(_PARAGRAPH | paragraph, "when") for paragraph in old[name]]
    for name in ("mistakes", "methods"):
        new[name] = [_flat(_DEPARTURE | own, "replacements", "when") for own in old[name]]
    return new | {
        "parts": list(map(_part, old["parts"])),
        "figures": list(map(_plot, old["figures"])),
        "data": old["data"] and _flat(_DATA | old["data"], "rows"),
        "conditions": _each_once(_conditions(old)),
    }


def _part(old: Json) -> Json:
    if "claims" in old:
        claims = {name: _flat(_CLAIM | c, "true", "when") for name, c in old["claims"].items()}
        return _TICKS | old | {"claims": claims}
    return (_CHOICE if "options" in old else _NUMBER) | old


def _conditions(definition: Json) -> Iterator[Json]:
    """What the digits of a variant's `branches` stand for."""
    yield from (paragraph["when"] for paragraph in definition["statement"] + definition["solution"])
    choices = {part["id"] for part in definition["parts"] if "options" in part}
    waiting = [step for name, step in definition["steps"].items() if name not in choices][::-1]
    while waiting:
        op, *arguments = waiting.pop()
        if op == "where":
            yield arguments[0]
        waiting += (argument for argument in reversed(arguments) if isinstance(argument, list))


def _plot(old: Json) -> Json:
    old = _PLOT | old
    drawn = [old["when"], *(old[axis][end] for axis in "xy" for end in ("low", "high"))]
    drawn += (remark["when"] for remark in old["remarks"])
    for mark in old["marks"]:
        drawn += (mark["when"], *(number for point in mark["points"] for number in point))
    return _flat(old, "when") | {
        **{axis: _flat(_AXIS | old[axis], "low", "high") for axis in "xy"},
        "marks": [_flat(_MARK | mark, "points", "when") for mark in old["marks"]],
        "remarks": [_flat(_REMARK | remark, "when") for remark in old["remarks"]],
        "recorded": [f for f in _each_once(drawn) if any(w.startswith("name ") for w in f)],
    }


def _each_once(formulas: Iterable[Json]) -> Json:
    return list(map(list, dict.fromkeys(tuple(_formulas(formula)) for formula in formulas)))


def _flat(record: Json, *fields: str) -> Json:
    return record | {field: _formulas(record[field]) for field in fields}


def _formulas(old: Json) -> Json:
    """Flatten a nested formula, or each of those in a list or a table."""
    if isinstance(old, dict):
        return _flat(old, *old)
    if not old or isinstance(old[0], list):
        return list(map(_formulas, old))
    op, *rest = old
    if isinstance(rest[0], str):
        return [f"{op} {rest[0]}"]
    return [*(word for argument in rest for word in _formulas(argument)), f"{op} {len(rest)}"]
