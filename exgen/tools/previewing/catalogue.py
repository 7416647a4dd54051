"""What the catalogue shows of each exercise: a solved sample, and what an assignment may set."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from exgen.authoring.bank import Bank
from exgen.errors import located
from exgen.exporters.compose import ProblemComposer
from exgen.exporters.document import Problem, Text
from exgen.tools.catalogue import listed, sample
from exgen.tools.contents import Listing, by_topic, contents


class Card(NamedTuple):
    about: dict[str, Any]  # as `exgen list --json` has it
    case: str  # of the sample
    problem: Problem
    feedback: dict[str, Text]  # by mistake
    block: str


def topics(folder: Path | None, seed: str) -> list[tuple[str, str, list[Card]]]:
    """The built-in exercises and those in `folder`, under each topic and its heading."""
    bank = Bank([folder] if folder else [])
    return [
        (topic, heading, [_card(bank, entry, seed, folder) for entry in entries])
        for topic, heading, entries in by_topic(contents(bank))
    ]


def _card(bank: Bank, entry: Listing, seed: str, folder: Path | None) -> Card:
    exercise = bank.find(entry.name)
    about, composer = listed(entry, exercise), ProblemComposer.alone(exercise.definition)
    case = next((name for name in about["cases"] if name not in about["on_request"]), None)
    with located(entry.name):  # one case, as finding that each can be dealt takes most of the time
        (variant,) = sample(exercise, case, {}, f"catalogue {seed}", 1, lambda note: None)
    feedback = {m.id: composer.feedback(variant, m.id) for m in exercise.definition.mistakes}
    block = "\n".join(_block(about, folder if entry.name in bank.own else None))
    return Card(about, variant.case, composer.problem(variant), feedback, block)


def _block(about: dict[str, Any], folder: Path | None) -> Iterator[str]:
    def toml(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    yield "[[problem]]"
    if folder:
        yield f"# The assignment needs banks = {toml([folder.as_posix()])} above its first problem."
    yield f"exercise = {toml(about['name'])}"
    if usual := [case for case in about["cases"] if case not in about["on_request"]]:
        yield f"cases = {toml(usual)}"
    if about["data"] == "optional":
        yield "# data = true"
