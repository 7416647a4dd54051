"""The manifest's schema changes only on purpose, and no meaning rests on the live classes."""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Annotated, Literal, get_args, get_origin, get_type_hints

import pytest
from pydantic import BaseModel

from exgen.model import format1
from exgen.model.definition import Definition
from exgen.model.manifest import Manifest, read_manifest
from exgen.model.plot import Plot

SCHEMA = Path(__file__).with_name("manifest-schema.txt")
RELEASED = Path(__file__).parents[1] / "released/course/output"


def described(kind, records):
    """A type in words. Each record that it reaches is described in `records`."""
    if get_origin(kind) is Annotated:
        return described(get_args(kind)[0], records)
    if get_origin(kind) is Literal:
        return " | ".join(map(repr, get_args(kind)))
    if origin := get_origin(kind):
        inner = [described(argument, records) for argument in get_args(kind)]
        is_union = origin.__name__.startswith("Union")
        return " | ".join(inner) if is_union else f"{origin.__name__}[{', '.join(inner)}]"
    if kind is ...:
        return "..."
    if (names := field_names(kind)) and kind.__name__ not in records:
        records[kind.__name__], hints = [], get_type_hints(kind)
        records[kind.__name__] = [f"{n}: {described(hints[n], records)}" for n in names]
    return kind.__name__


def field_names(kind):
    if is_dataclass(kind):
        return [field.name for field in fields(kind)]
    return list(kind.model_fields if issubclass(kind, BaseModel) else getattr(kind, "_fields", ()))


def test_the_schema_is_the_pinned_one():
    """Once a format is released, a change here needs a new format and an upgrade."""
    records = {}
    described(Manifest, records)
    lines = [f"{name}.{field}" for name in sorted(records) for field in records[name]]
    assert lines == SCHEMA.read_text().splitlines()


@pytest.mark.parametrize("name", ["homework", "exam"])
def test_the_upgrade_leaves_no_field_to_a_live_default(name):
    upgraded = format1.manifest(json.loads((RELEASED / name / "manifest.json").read_bytes()))
    read = json.loads(read_manifest(RELEASED / name).to_bytes())
    assert upgraded | {"format": 2, "identity": read["identity"]} == read


def test_an_upgraded_manifest_has_a_fixed_identity():
    assert read_manifest(RELEASED / "exam").identity == "90eddaf2ed92f0ee"


def test_positions_keep_their_meaning_when_the_code_finds_another_order(course, monkeypatch):
    def positions(folder):
        return [
            (list(definition.branches), [formula.as_data() for formula in plot.formulas()])
            for definition in read_manifest(folder).exercises.values()
            for plot in definition.figures
        ]

    course.build()
    folders = (course.out, RELEASED / "homework")
    before = list(map(positions, folders))
    for owner, name in ((Definition, "_text_conditions"), (Plot, "in_order")):
        walk = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda self, walk=walk: reversed(list(walk(self))))
    assert all(before) and list(map(positions, folders)) == before
