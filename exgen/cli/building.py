"""`init` and `build`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

import exgen
from exgen.cli.options import PATH
from exgen.cli.terminal import note, progress, table


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--example", metavar="NAME", help="Start from an example; `term` is a whole course.")
def init(folder: Path, example: str | None) -> None:
    """Start an assignment in DIR, with a fresh secret seed and a roster."""
    from exgen.building.assignment import read_assignment

    assignment = exgen.init(folder, example=example)
    written = f"{assignment} and the rest of the term" if example == "term" else assignment
    roster = read_assignment(assignment).roster
    first = f"Put your class in {folder / roster}, then run" if roster else "Now run"
    click.echo(f"Wrote {written}. {first}:")
    click.echo(f'  exgen build "{assignment}"')


@click.command()
@click.argument("assignment", type=PATH)
@click.option("--roster", type=PATH, help="The class, in place of the assignment's roster.")
@click.option(
    "--to", metavar="FORMATS", help="Some of pdf,latex,html,moodle-quiz,moodle,canvas,qti21."
)
@click.option("--engine", type=click.Choice(["typst", "latex"]), default="typst", help="For PDFs.")
@click.option("--out", type=PATH, help="The folder to write. Default: output/ASSIGNMENT.")
@click.option("--reissue", is_flag=True, help="Allow issued numbers or part labels to change.")
@click.option("--same-people", is_flag=True, help="Changed names and emails are not newcomers'.")
def build(assignment: Path, **options: Any) -> None:
    """Write sheets, solutions, LMS banks and the key for ASSIGNMENT."""
    with progress("Building") as report:
        built = exgen.build(assignment, progress=report, **options)
    manifest = built.manifest
    sheets = sum(sheet.current for sheet in manifest.sheets)
    pooled = sum(len(problem.pool) for problem in manifest.problems)
    click.echo(
        f"Built {built.folder} (problems: {len(manifest.problems)}, sheets: {sheets}, "
        f"pool variants: {pooled})"
    )
    tops = Counter(file.relative_to(built.folder).parts[0] for file in built.files)
    table(("written", "files"), ((name, str(count)) for name, count in sorted(tops.items())))
    if "handouts" in tops:
        click.echo(
            "Never post handouts/ or all.pdf, which hold everyone's sheets. Everything else may "
            "hold answers."
        )
    if "handouts" in tops and any(sheet.kind == "student" for sheet in manifest.sheets):
        click.echo(
            "To give each student their own with one upload (or --for moodle, or --for mail):\n"
            f'  exgen pack "{built.folder}" sheets --for page'
        )
    for text in built.notes:
        note(text)
