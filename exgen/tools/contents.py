"""The bank's table of contents: what each exercise says of itself, in teaching order."""

import ast
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from exgen.authoring.bank import Bank, built_in_files, load
from exgen.authoring.facts import TOPICS, Facts
from exgen.errors import ExgenError, unknown

ESTIMATES = "Minutes are estimates of a prepared student's time."
_CALL = re.compile(r"^ex(?: = Exercise|\.about)\(.*(?:\n[ )].*)*", re.MULTILINE)


class Listing(NamedTuple):
    name: str
    title: str
    facts: Facts


def contents(bank: Bank, wanted: Sequence[str] = ()) -> list[Listing]:
    """`wanted` keeps only some topics or exercises."""
    entries = {name: _read(name, file) for name, file in built_in_files().items()}
    for name, exercise in bank.own.items():
        facts = replace(exercise.facts, topic=exercise.facts.topic or "own")
        entries[name] = Listing(name, exercise.definition.title, facts)
    topics = list(dict.fromkeys([*TOPICS, *sorted(e.facts.topic for e in entries.values())]))
    for word in wanted:
        if word not in topics and word not in entries:
            raise ExgenError(unknown("topic or exercise", word, entries if "." in word else topics))
    return sorted(
        (e for e in entries.values() if not wanted or {e.name, e.facts.topic} & set(wanted)),
        key=lambda entry: (topics.index(entry.facts.topic), entry.facts.order, entry.name),
    )


def by_topic(entries: Iterable[Listing]) -> list[tuple[str, str, list[Listing]]]:
    """Each topic, its heading and its exercises."""
    groups = groupby(entries, lambda entry: entry.facts.topic)
    return [(topic, TOPICS.get(topic, topic.capitalize()), list(own)) for topic, own in groups]


def _read(name: str, file: Path) -> Listing:
    """From the text of a built-in file, since running the whole bank is ten times as slow."""
    calls = ast.parse("\n".join(_CALL.findall(file.read_text(encoding="utf-8"))))
    try:
        made, about = (node for node in ast.walk(calls) if isinstance(node, ast.Call))
        options = {str(option.arg): ast.literal_eval(option.value) for option in about.keywords}
        facts = Facts(*map(ast.literal_eval, about.args), **options)
        return Listing(name, ast.literal_eval(made.args[1]), facts)
    except ValueError:  # they are worked out, and not written out
        exercise = load(file)
        return Listing(name, exercise.definition.title, exercise.facts)
