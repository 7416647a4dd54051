"""The options that several commands share."""

from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")


def _settings(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for setting in given:
        name, equals, value = (piece.strip() for piece in setting.partition("="))
        bounds = value.split(":")
        if not equals or len(bounds) > 3:
            raise click.BadParameter(f"write '{setting}' as NAME=VALUE or NAME=FROM:TO[:STEP].")
        if name in settings:
            raise click.BadParameter(f"{name} is set twice.")
        span = dict(zip(("from", "to", "step"), bounds, strict=False))
        settings[name] = span if len(bounds) > 1 else value
        # Only in brackets, as a bare 0,9 may be meant as a decimal.
        if value.startswith("[") and value.endswith("]"):
            settings[name] = [item.strip() for item in value[1:-1].split(",")]
    return settings


set_givens = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_settings,
    help="Fix a given, or narrow it with NAME=FROM:TO[:STEP] or NAME=[A,B,C].",
)
