"""`exercises` and `show`: looking at the bank without issuing anything."""

import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, assert_never

from exgen.aliases import PathName, Warn
from exgen.authoring.bank import Bank
from exgen.authoring.exercise import Exercise
from exgen.errors import ExgenError
from exgen.generator.dealing import Generator
from exgen.generator.request import narrow
from exgen.model.definition import (
    ChoicePart,
    Definition,
    NumberPart,
    Part,
    TextPart,
    TicksPart,
    WrittenPart,
    filled,
)
from exgen.model.sample import shipped_sample
from exgen.model.variant import Key, Variant
from exgen.samples.written import cells
from exgen.tools.contents import Listing, contents

MOST_SHOWN = 10_000


def exercises(
    banks: Iterable[PathName] = (), *, topic: str | Iterable[str] = ()
) -> list[dict[str, Any]]:
    """Describe the built-in exercises and those in `banks`, as `exgen list --json` does.

    `topic` keeps only some topics or exercises.
    """
    bank = Bank(map(Path, banks))
    entries = contents(bank, [topic] if isinstance(topic, str) else list(topic))
    return [listed(entry, bank.find(entry.name)) for entry in sorted(entries, key=lambda e: e.name)]


def show(
    exercise: PathName,
    *,
    case: str | None = None,
    set: Mapping[str, Any] | None = None,
    seed: str | None = None,
    count: int = 1,
    warn: Warn = lambda note: None,
) -> list[dict[str, Any]]:
    """Draw and solve variants, as `exgen show --json` does. `set` is as in an assignment."""
    found = Bank().find(str(exercise))
    variants = sample(found, case, set or {}, seed, count, warn)
    return [describe(found.definition, variant) for variant in variants]


def sample(
    exercise: Exercise,
    case: str | None,
    settings: Mapping[str, Any],
    seed: str | None,
    count: int,
    warn: Warn,
) -> list[Variant]:
    check_count(count)
    seed = secrets.token_hex(8) if seed is None else str(seed)
    generator = Generator(narrow(exercise, settings), {case: 1} if case else {}, seed, "show", warn)
    return sorted(generator.pool(count, {""}), key=lambda variant: variant.code)


def check_count(count: int) -> None:
    if not 1 <= count <= MOST_SHOWN:
        raise ExgenError(f"the count must be from 1 to {MOST_SHOWN:,}, not {count}.")


def describe(definition: Definition, variant: Variant) -> dict[str, Any]:
    parts = zip(definition.parts, variant.keys, strict=True)
    data = {name: cells(definition, variant, model) for name, model in definition.samples.items()}
    return {
        "exercise": variant.exercise,
        "case": variant.case,
        "code": variant.code,
        "story": variant.story,
        "givens": variant.givens,
        "parts": [_described(definition, variant, part, key) for part, key in parts],
    } | ({"samples": data} if data else {})


def _described(definition: Definition, variant: Variant, part: Part, key: Key) -> dict[str, Any]:
    def told(text: str) -> str:
        return filled(definition.told(text, variant.story), variant.slots())

    common = {"id": part.id, "kind": part.kind, "answer": key.answer}
    match part:
        case NumberPart():
            return common | {
                "places": part.places_for(float(key.answer)),
                **({"figures": part.figures} if part.figures else {}),
                **({"options": [{"id": o, "text": o} for o in key.options]} if key.options else {}),
                "low": key.low,
                "high": key.high,
                "mistakes": [mistake._asdict() for mistake in key.mistakes],
                "methods": [method._asdict() for method in key.methods],
                "imprecise": list(key.imprecise),
            }
        case ChoicePart() | TicksPart():
            return common | {
                "options": [{"id": o, "text": told(part.options[o])} for o in key.options],
                "mistakes": [{"id": m.id, "answer": m.answer} for m in key.mistakes],
            }
        case TextPart():
            return common | {"accept": [definition.told(t, variant.story) for t in part.accept]}
        case WrittenPart():
            lines = [{"text": told(line.text), "weight": str(line.weight)} for line in part.rubric]
            return common | {"answer": told(part.answer), "rubric": lines}
        case _:
            assert_never(part)


def _ranges(exercise: Exercise) -> dict[str, str]:
    """What each given is drawn from, with a list as one given where its members are alike."""
    found = {name: str(grid) for name, grid in exercise.grids.items()}
    for name, members in exercise.lists.items():
        if len({found[member] for member in members}) == 1:
            each, *_ = [found.pop(member) for member in members]
            found[name] = f"{len(members)} values, each {each}"
    return found


def listed(entry: Listing, exercise: Exercise) -> dict[str, Any]:
    definition, facts = exercise.definition, entry.facts
    claims = (c for p in definition.parts if isinstance(p, TicksPart) for c in p.claims.values())
    return {
        "name": exercise.name,
        "title": definition.title,
        "cases": list(exercise.case_list),
        "on_request": [name for name, case in exercise.case_list.items() if case.on_request],
        "givens": _ranges(exercise),
        "parts": [part.id for part in definition.parts],
        "mistakes": list(dict.fromkeys(mistake.id for mistake in definition.mistakes)),
        "misconceptions": list(dict.fromkeys(claim.mistake for claim in claims if claim.mistake)),
        "methods": list(dict.fromkeys(method.id for method in definition.methods)),
        "data": _data(definition),
        "summary": facts.summary,
        "topic": facts.topic,
        "order": facts.order,
        "level": facts.level,
        "minutes": facts.minutes,
        "assumes": facts.assumes,
        "meanings": dict(facts.cases),
    }


def _data(definition: Definition) -> str | None:
    """Whether students get a CSV file."""
    if shipped_sample(definition.samples, asked=False):
        return "always"
    return "optional" if definition.data or shipped_sample(definition.samples, asked=True) else None
